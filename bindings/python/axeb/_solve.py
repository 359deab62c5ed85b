"""Checked solves."""

import math
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, overload

from ._calls import CONJUGATE_TRANSPOSE, PLAIN, TRANSPOSE, Call, Callback, Kept, Monitor
from ._operands import COMPLEX, DOUBLE, Operand, matrix, operand, vectors
from ._options import require_among
from ._outcomes import InputError, Report

_DENSE_METHODS = ("lu", "qr", "refine")
_SPARSE_METHODS = ("cg", "bicgstab", "gmres", "direct")
_OPS = {"N": PLAIN, "T": TRANSPOSE, "H": CONJUGATE_TRANSPOSE}
_OPTIONS_OF_EACH_SOLVE = ("rtol", "atol", "relative_to", "max_iter", "threads", "profile")


def _goes_sparse(a: Operand, method: object) -> bool:
    if a.is_sparse and a.shape[0] == a.shape[1]:
        return method not in _DENSE_METHODS
    return method in _SPARSE_METHODS


def _refuse_for_dense(**given: object) -> None:
    for name, value in given.items():
        if value is not None:
            raise InputError(f"{name} is for sparse solves, and this one is dense")


def _guess(x0: object, b: Operand) -> Operand | None:
    if x0 is None:
        return None
    guess = vectors(x0, "x0", b.shape[0], b.gpu)
    if guess.shape != b.shape:
        raise InputError(f"x0 must have the shape of b, {b.shape}, not {guess.shape}")
    return guess


def _solve_dense(call: Call, a: Operand, type: int) -> Any:
    """Returns A as it was used. If it lies by rows, the library gets its transpose by columns."""
    array = a.dense()
    if not a.lies_by_columns(array, type):
        call.is_transposed = a.lies_by_columns(array.T, type)
        array = array if call.is_transposed else a.copy(array, type)
    call.session.solve_dense(
        TRANSPOSE if call.is_transposed else PLAIN,
        a.export(array.T if call.is_transposed else array, call.stream),
        call.input(call.leader, type),
        call.output(a.shape[1], type),
    )
    return array


def _as_function(m: Any) -> Callable[[Any], Any]:
    if hasattr(m, "__matmul__") and not hasattr(m, "matvec"):
        return lambda r: m @ r
    function: object = getattr(m, "matvec", getattr(m, "solve", m))
    if not callable(function):
        raise TypeError(f"M must be a matrix, an operator or a function, not {type(m).__name__}")
    return function


def inverse_of(m: object) -> Callable[[Any], Any]:
    """M as a function from a vector to one of the same shape and library."""
    apply = _as_function(m)

    def checked(r: Any) -> Any:
        z = operand(apply(r), "the result of M")
        if z.shape not in ((len(r),), (len(r), 1), (1, len(r))):
            raise InputError(f"M turned the shape {tuple(r.shape)} into {z.shape}")
        return operand(r, "r").xp.asarray(z.value).reshape(-1)

    return checked


def _hooks(call: Call, type: int, callback: Callback | None, m: object) -> tuple[Any, ...]:
    """What the session needs to show each iterate, and to apply M."""
    b, apply = call.leader, None if m is None else inverse_of(m)
    given = b.zeros(b.shape[:1], type)
    result = b.zeros(b.shape[:1], type) if apply else given

    def precondition(z: Any) -> None:
        if operand(z, "the result of M").type & COMPLEX > type & COMPLEX:
            raise TypeError("M is complex and the system is real; convert b to a complex dtype")
        result[...] = z

    return (
        None if callback is None else lambda: callback(b.copy(given, type)),
        None if apply is None else lambda: precondition(apply(given)),
        b.export(given, call.stream),
        b.export(result, call.stream),
    )


def _solve_sparse(
    call: Call,
    type: int,
    op: int,
    guess: Operand | None,
    monitor: Monitor | None,
    callback: Callback | None,
    m: object = None,
) -> None:
    b = call.leader
    call.session.solve_sparse(
        op,
        call.input(b, type),
        guess and call.input(guess, type),
        call.output(b.shape[0], type),
        monitor,
        *(() if callback is m is None else _hooks(call, type, callback, m)),
    )


def _require_single_range(b: Operand) -> None:
    """Else the solve would be of another b, and pass its check."""
    least, most = 2.0**-102, 2.0**128
    if 0 in b.shape:
        return
    peaks = b.xp.amax(abs(b.by_columns(b.dense(), b.type)), 0)
    if (((peaks > 0) & (peaks < least)) | ((peaks >= most) & (peaks < math.inf))).any():
        raise InputError("b is beyond the range of single precision, which is A's; convert A")


@overload
def solve(
    A: object,
    b: object,
    *,
    x0: object = ...,
    M: object = ...,
    monitor: Monitor | None = ...,
    callback: Callback | None = ...,
    report: Literal[False] = ...,
    **options: object,
) -> Any: ...
@overload
def solve(
    A: object,
    b: object,
    *,
    x0: object = ...,
    M: object = ...,
    monitor: Monitor | None = ...,
    callback: Callback | None = ...,
    report: Literal[True],
    **options: object,
) -> tuple[Any, Report]: ...
def solve(
    A: object,
    b: object,
    *,
    x0: object = None,
    M: object = None,
    monitor: Monitor | None = None,
    callback: Callback | None = None,
    report: bool = False,
    **options: object,
) -> Any:
    """Solves A x = b, or if A is not square finds the least-squares or least-norm x.

    b is a vector, or has one in each column. x is of b's library and on its device, and is
    returned only if its residual, recomputed from A and b, passes. With `report` the result is
    (x, Report).

    A sparse solve starts from `x0`. `M`, an approximate inverse of A, replaces the preconditioner
    that axeb would choose. `monitor(iteration, relative_residual)` hears of each iteration, and
    `callback(x)` gets a copy of each iterate.

    Other keywords are options, such as rtol, max_iter, method, precond and device; help(axeb) lists
    them. A system that is not solved raises NotSolvedError, and bad input InputError.
    """
    a = matrix(A)
    sides = vectors(b, "b", a.shape[0], a.gpu)
    type = a.type | sides.type
    with Call(sides, options) as call:
        if _goes_sparse(a, options.get("method")):
            guess = _guess(x0, sides)
            type |= guess.type & COMPLEX if guess else 0
            call.keep_sparse(a, type)
            call.session.keep_solver()
            _solve_sparse(call, type, PLAIN, guess, monitor, callback, M)
        else:
            if not (x0 is M is monitor is None and callback is None):
                _refuse_for_dense(x0=x0, M=M, monitor=monitor, callback=callback)
            _solve_dense(call, a, type)
        return call.answer(report)


class LeastSquares(NamedTuple):
    """As the lstsq of NumPy, SciPy and PyTorch give it. QR finds no singular values."""

    solution: Any
    residuals: Any
    rank: int
    singular_values: None = None


def lstsq(A: object, b: object, **options: object) -> LeastSquares:
    """Minimizes |b - Ax| by QR, or |x| if A is wide. A must have full rank.

    The residuals are the squares of |b - Ax| for each column of b, and are empty unless A is tall.
    """
    a = matrix(A)
    sides = vectors(b, "b", a.shape[0], a.gpu)
    type = a.type | sides.type
    with Call(sides, {**options, "method": "qr"}) as call:
        array = _solve_dense(call, a, type)
        x = call.answer(wants_report=False)
        squares = sides.zeros((0,), type & DOUBLE)
        if a.shape[0] > a.shape[1]:
            residual = sides.by_columns(sides.dense(), type) - sides.xp.asarray(array) @ x
            squares = (abs(residual) ** 2).sum(0).reshape(-1)
    return LeastSquares(x, squares, min(a.shape))


class Solver(Kept):
    """A copy of a square matrix with its factors or its preconditioner, for many solves."""

    def __init__(self, A: object, **options: object) -> None:
        a = matrix(A)
        super().__init__(a)
        self._options = options
        self._is_sparse = _goes_sparse(a, options.get("method"))
        with Call(a, options, keeps=True) as call:
            self._session = call.session
            if self._is_sparse:
                call.keep_sparse(a, a.type)
                call.session.keep_solver()
            else:
                call.session.keep_dense(a.export(a.copy(a.dense(), a.type), call.stream))

    def solve(
        self,
        b: object,
        trans: Literal["N", "T", "H"] = "N",
        *,
        x0: object = None,
        monitor: Monitor | None = None,
        callback: Callback | None = None,
        report: bool = False,
        **options: object,
    ) -> Any:
        """As `axeb.solve`, in the dtype of A, and with A, its transpose or its conjugate transpose.

        The options may be rtol, atol, relative_to, max_iter, threads and profile.
        """
        if trans not in _OPS:
            raise InputError(f'trans must be "N", "T" or "H", not {trans!r}')
        require_among(options, _OPTIONS_OF_EACH_SOLVE, "Solver.solve")
        sides, type = self._vectors(b, "b"), self._type
        guess = _guess(None if x0 is None else self._vectors(x0, "x0").value, sides)
        with self._lock, Call(sides, self._options | options, self._session) as call:
            if sides.type & DOUBLE > type & DOUBLE:
                _require_single_range(sides)
            if self._is_sparse:
                _solve_sparse(call, type, _OPS[trans], guess, monitor, callback)
            else:
                _refuse_for_dense(x0=x0, monitor=monitor, callback=callback)
                call.session.solve_kept(
                    _OPS[trans], call.input(sides, type), call.output(self.shape[0], type)
                )
            return call.answer(report)
