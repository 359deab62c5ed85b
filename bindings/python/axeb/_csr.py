"""A sparse matrix for programs that have NumPy alone."""

import importlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class CSR:
    """Compressed sparse rows, with SciPy's names for the arrays."""

    data: NDArray[Any]
    indices: NDArray[Any]
    indptr: NDArray[Any]
    shape: tuple[int, int]

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.data.dtype

    def __matmul__(self, x: ArrayLike) -> NDArray[Any]:
        x = np.asarray(x)
        if x.shape[:1] != self.shape[1:]:
            raise ValueError(f"a matrix of shape {self.shape} cannot multiply {x.shape}")
        terms = (self.data * x[self.indices].T).T
        product = np.zeros((self.shape[0], *x.shape[1:]), terms.dtype)
        filled = np.flatnonzero(np.diff(self.indptr))
        product[filled] = np.add.reduceat(terms, self.indptr[filled])
        return product

    def toarray(self) -> NDArray[Any]:
        dense = np.zeros(self.shape, self.dtype)
        rows = np.repeat(np.arange(self.shape[0]), np.diff(self.indptr))
        np.add.at(dense, (rows, self.indices), self.data)
        return dense

    def to_scipy(self) -> Any:
        """A scipy.sparse.csr_array that shares the values."""
        sparse = importlib.import_module("scipy.sparse")
        # With wide offsets, SciPy would widen the indices too.
        offsets = self.indptr.astype(np.int32) if len(self.data) < 2**31 else self.indptr
        return sparse.csr_array((self.data, self.indices, offsets), shape=self.shape)
