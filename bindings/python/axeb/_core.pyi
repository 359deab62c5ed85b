from collections.abc import Callable
from typing import Any, TypeAlias, final

# A buffer or a DLPack capsule, of a vector or of a matrix that lies by columns.
_Exported: TypeAlias = object

version: str

class Failure(Exception):
    """Its arguments are the library's status, the name of that, and the message."""

def end_threads() -> None:
    """Ends OpenMP's idle threads, for which a forked child would wait for ever."""

def option_at(index: int, /) -> tuple[str, str | None, str, str] | None:
    """The key, values, default and help of option 0, 1, ...; None after the last."""

@final
class Session:
    """A context of the library, with at most one matrix. `op` is an axeb_op."""

    def __new__(cls, gpu: int, /) -> Session:
        """For arrays on that GPU, or with -1 on the host."""

    def begin(self, options: dict[str, str], stream: int, /) -> None:
        """Replaces all earlier options, and takes up a CUDA stream."""

    def end(self, keeps_matrix: bool, /) -> None:
        """Lets go of the stream, and waits for it unless it is the default one."""

    def solve_dense(self, op: int, a: _Exported, b: _Exported, x: _Exported, /) -> None: ...
    def keep_dense(self, a: _Exported, /) -> None: ...
    def solve_kept(self, op: int, b: _Exported, x: _Exported, /) -> None: ...
    def factor_lu(self, a: _Exported, pivots: _Exported, /) -> None: ...
    def factor_qr(self, a: _Exported, q: _Exported, r: _Exported, /) -> None: ...
    def keep_sparse(
        self, rows: int, cols: int, offsets: _Exported, columns: _Exported, values: _Exported, /
    ) -> None: ...
    def keep_solver(self) -> None: ...
    def solve_sparse(
        self,
        op: int,
        b: _Exported,
        guess: _Exported | None,
        x: _Exported,
        monitor: Callable[[int, float], object] | None,
        observe: Callable[[], None] | None = ...,
        precondition: Callable[[], None] | None = ...,
        given: _Exported = ...,
        result: _Exported = ...,
        /,
    ) -> None:
        """`observe` and `precondition` find a vector in `given`. The second fills `result`."""

    def factor_ilu(self) -> None: ...
    def apply_ilu(self, r: _Exported, z: _Exported, /) -> None: ...
    def report(self) -> dict[str, Any] | None:
        """Of the solve since begin(), if there was one. The history is the bytes of doubles."""

    def warning(self) -> str: ...
    def load(
        self, name: bytes, /
    ) -> tuple[tuple[int, int], bool, bytearray, bytearray | None, bytearray | None]:
        """The shape, whether it is complex, the values, and for CSR the columns and offsets."""
