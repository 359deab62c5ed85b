"""A sparse matrix for programs that have NumPy alone."""

import importlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._outcomes import InputError


def _lie_within(indices: Any, count: int) -> bool:
    return len(indices) == 0 or bool(indices.min() >= 0 and indices.max() < count)


def _is_sound(a: Any) -> bool:
    rows, cols = (1, *a.shape)[-2:]
    layout = getattr(a, "format", "csr")
    if layout == "coo":
        is_even = len(a.row) == len(a.col) == len(a.data)
        return is_even and _lie_within(a.row, rows) and _lie_within(a.col, cols)
    if layout not in ("csr", "csc", "bsr"):
        return True
    height, width = getattr(a, "blocksize", (1, 1))
    lines, length = (cols, rows) if layout == "csc" else (rows // height, cols // width)
    offsets = a.indptr
    return (
        len(offsets) == lines + 1
        and offsets[0] == 0
        and (offsets[1:] >= offsets[:-1]).all()
        and offsets[-1] <= min(len(a.indices), len(a.data))
        and _lie_within(a.indices[: int(offsets[-1])], length)
    )


def sound(a: Any, name: str) -> Any:
    """Returns a sparse matrix if its indices are in order. SciPy's conversions trust
    them, and its constructors do not check them all."""
    if not _is_sound(a):
        raise InputError(f"{name} is corrupt: its indices do not fit its shape, {tuple(a.shape)}")
    return a


@dataclass(frozen=True, eq=False)
class CSR:
    """Compressed sparse rows, with SciPy's names for the arrays."""

    data: NDArray[Any]
    indices: NDArray[Any]
    indptr: NDArray[Any]
    shape: tuple[int, int]

    def __post_init__(self) -> None:
        for name in "data", "indices", "indptr":
            object.__setattr__(self, name, np.asarray(getattr(self, name)))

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
