"""The caller's arrays, whichever library made them. None of those is imported but NumPy: a caller
that has its arrays has imported it."""

import sys
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np

from ._csr import CSR, sound
from ._outcomes import InputError

# A scalar type is these two bits, so | promotes.
DOUBLE, COMPLEX = 1, 2
TYPE_NAMES = ("float32", "float64", "complex64", "complex128")
HOST = -1
_INDEX_DTYPES = np.dtype(np.int32), np.dtype(np.int64)


@cache
def _scalar_type(dtype: object) -> int:
    name = str(getattr(dtype, "name", dtype)).removeprefix("torch.")
    if name.startswith(("bool", "int", "uint")):
        return DOUBLE
    name = {"float16": "float32", "bfloat16": "float32", "complex32": "complex64"}.get(name, name)
    return TYPE_NAMES.index(name) if name in TYPE_NAMES else -1


class Operand:
    """An array or a sparse matrix of NumPy or SciPy. The subclasses are for the other libraries.

    The methods that take an array want one of the operand's own library and device.
    """

    xp: Any = np
    dtypes: tuple[Any, ...] = tuple(map(np.dtype, TYPE_NAMES))
    gpu = HOST
    is_sparse = False

    def __init__(self, value: Any, name: str) -> None:
        self.name = name
        value = value if type(value) is np.ndarray else self.adopt(value)
        self.value: Any = value
        self.shape: tuple[int, ...] = tuple(value.shape)
        self.type = _scalar_type(value.dtype)
        if self.type < 0:
            raise TypeError(
                f"{name} has the dtype {value.dtype}; convert it to float32, float64, complex64 "
                "or complex128"
            )

    def adopt(self, value: Any) -> Any:
        """Finds its device and whether it is sparse."""
        masked = sys.modules.get("numpy.ma")
        if masked and masked.is_masked(value):
            raise TypeError(f"{self.name} has masked entries; fill them first")
        if hasattr(value, "matvec"):
            raise TypeError(f"{self.name} is an operator, and axeb needs the entries of a matrix")
        if hasattr(value, "__dlpack_device__") and value.__dlpack_device__()[0] != 1:
            raise TypeError(
                f"{self.name} is a {type(value).__name__} outside host memory; pass it through "
                "cupy.from_dlpack or torch.from_dlpack"
            )
        return np.asarray(value)

    @property
    def device(self) -> str:
        return "cpu" if self.gpu == HOST else f"cuda:{self.gpu}"

    def selected(self) -> AbstractContextManager[object]:
        """Makes its GPU the current one."""
        raise NotImplementedError

    def stream(self) -> int:
        """The current stream of its GPU."""
        raise NotImplementedError

    def export(self, array: Any, stream: int) -> object:
        """For the extension, which will use it on that stream."""
        return array

    def zeros(self, shape: tuple[int, ...], type: int) -> Any:
        return self.xp.zeros(shape, self.dtypes[type], "F")

    def from_host(self, array: Any) -> Any:
        return self.xp.asarray(array)

    def lies_by_columns(self, array: Any, type: int) -> bool:
        flags = array.flags  # CuPy's lack `aligned`
        if array.dtype != self.dtypes[type] or not getattr(flags, "aligned", True):
            return False
        return flags.f_contiguous or _are_columns(array.shape, array.strides, array.itemsize)

    def copy(self, array: Any, type: int) -> Any:
        """By columns."""
        return array.astype(self.dtypes[type], order="F")

    def by_columns(self, array: Any, type: int) -> Any:
        return array if self.lies_by_columns(array, type) else self.copy(array, type)

    def convertible(self) -> Any:
        """The sparse matrix, for its library to convert. axeb checks only what it reads itself."""
        return sound(self.value, self.name)

    def dense(self) -> Any:
        return self.convertible().toarray() if self.is_sparse else self.value

    def csr(self) -> tuple[Any, Any, Any]:
        """The offsets, columns and values. The first two are contiguous."""
        a = self.value
        if self.is_sparse:
            a = a if getattr(a, "format", "csr") == "csr" else self.convertible().tocsr()
            return _indices(a.indptr), _indices(a.indices), a.data
        rows, columns = self.xp.nonzero(a)
        offsets = self.xp.searchsorted(_indices(rows), self.xp.arange(a.shape[0] + 1))
        return offsets, _indices(columns), a[rows, columns]


class SparseOperand(Operand):
    is_sparse = True

    def adopt(self, value: Any) -> Any:
        return value


def _indices(array: Any) -> Any:
    """Integers that the library cannot read in place are copied."""
    flags = array.flags
    is_ready = array.dtype in _INDEX_DTYPES and flags.c_contiguous and getattr(flags, "aligned", 1)
    return array if is_ready or array.dtype.kind not in "iu" else array.astype(np.int64)


def _are_columns(shape: tuple[int, ...], strides: tuple[int, ...], unit: int) -> bool:
    """As those of a block within a larger matrix are."""
    if len(shape) != 2:
        return False
    return strides[0] == unit and strides[1] % unit == 0 and strides[1] >= shape[0] * unit


def _dlpack(array: Any, gpu: int, stream: int) -> object:
    """DLPack calls the default stream 1."""
    return array.__dlpack__(stream=None if gpu == HOST else stream or 1)


class CupyOperand(Operand):
    def adopt(self, value: Any) -> Any:
        self.xp = sys.modules["cupy"]
        self.is_sparse = not isinstance(value, self.xp.ndarray)
        if self.is_sparse and not hasattr(value, "tocsr"):
            raise TypeError(f"{self.name} is a {type(value).__name__}, not an array or a matrix")
        self.gpu = (value.data if self.is_sparse else value).device.id
        return value

    def selected(self) -> AbstractContextManager[object]:
        device: AbstractContextManager[object] = self.xp.cuda.Device(self.gpu)
        return device

    def stream(self) -> int:
        return int(self.xp.cuda.get_current_stream().ptr)

    def export(self, array: Any, stream: int) -> object:
        return _dlpack(array, self.gpu, stream)


class TorchOperand(Operand):
    def adopt(self, value: Any) -> Any:
        self.xp = torch = sys.modules["torch"]
        self.dtypes = torch.float32, torch.float64, torch.complex64, torch.complex128
        self.is_sparse = value.layout != torch.strided
        if value.is_cuda:
            self.gpu = value.device.index
        elif not value.is_cpu:
            raise InputError(f"{self.name} is on {value.device}, not on the CPU or a CUDA GPU")
        if not value.requires_grad:
            return value
        if torch.is_grad_enabled():
            raise InputError(f"{self.name} requires a gradient, and axeb records none; detach it")
        return value.detach()

    def selected(self) -> AbstractContextManager[object]:
        device: AbstractContextManager[object] = self.xp.cuda.device(self.gpu)
        return device

    def stream(self) -> int:
        return int(self.xp.cuda.current_stream().cuda_stream)

    def export(self, array: Any, stream: int) -> object:
        return _dlpack(array, self.gpu, stream)

    def zeros(self, shape: tuple[int, ...], type: int) -> Any:
        return self.xp.zeros(shape[::-1], dtype=self.dtypes[type], device=self.value.device).t()

    def from_host(self, array: Any) -> Any:
        return self.xp.from_numpy(array).to(self.value.device)

    def lies_by_columns(self, array: Any, type: int) -> bool:
        """A tensor may only have noted that it is conjugated or negated."""
        if array.dtype != self.dtypes[type] or array.is_conj() or array.is_neg():
            return False
        return array.t().is_contiguous() or _are_columns(array.shape, array.stride(), 1)

    def copy(self, array: Any, type: int) -> Any:
        return self.zeros(array.shape, type).copy_(array)

    def dense(self) -> Any:
        return self.value.to_dense() if self.is_sparse else self.value

    def csr(self) -> tuple[Any, Any, Any]:
        a = self.value.resolve_conj().resolve_neg()
        if self.is_sparse and a.dense_dim() > 0:
            a = a.to_dense()
        if a.layout != self.xp.sparse_csr:
            a = a.to_sparse_coo().coalesce().to_sparse_csr()
        return a.crow_indices().contiguous(), a.col_indices().contiguous(), a.values()


@cache
def _class_for(kind: type) -> type[Operand]:
    homes = {base.__module__.partition(".")[0] for base in kind.__mro__}
    if homes & {"cupy", "cupyx"}:
        return CupyOperand
    sparse, torch = sys.modules.get("scipy.sparse"), sys.modules.get("torch")
    if issubclass(kind, CSR) or (
        sparse and issubclass(kind, (sparse.spmatrix, getattr(sparse, "sparray", ())))
    ):
        return SparseOperand
    return TorchOperand if torch and issubclass(kind, torch.Tensor) else Operand


def operand(value: object, name: str) -> Operand:
    kind: type = type(value)
    return _class_for(kind)(value, name)


def matrix(value: object) -> Operand:
    a = operand(value, "A")
    if len(a.shape) != 2:
        raise InputError(f"A must have two dimensions, and its shape is {a.shape}")
    return a


def vectors(value: object, name: str, rows: int, gpu: int) -> Operand:
    """One vector, or several as columns, for a matrix of that many rows on that device."""
    b = operand(value, name)
    if not 1 <= len(b.shape) <= 2 or b.shape[0] != rows:
        raise InputError(f"{name} must have the shape ({rows},) or ({rows}, k), not {b.shape}")
    if b.gpu != gpu:
        home = "cpu" if gpu == HOST else f"cuda:{gpu}"
        raise InputError(f"A is on {home} and {name} is on {b.device}; put them on one device")
    return b


NOTHING = Operand(np.empty(0), "")  # for calls without arrays
