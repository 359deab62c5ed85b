"""Krylov methods with the signatures of scipy.sparse.linalg."""

from collections.abc import Callable
from typing import Any

from ._calls import Monitor
from ._operands import matrix, operand
from ._outcomes import ConvergenceError, InputError, SingularError
from ._solve import as_function, solve


def _vector(value: object, name: str) -> Any:
    v = operand(value, name)
    if len(v.shape) != 1 and v.shape[1:] != (1,):
        raise InputError(f"{name} must have the shape (n,) or (n, 1), not {v.shape}")
    return v.dense().reshape(-1)


def _iterate(
    A: object,
    b: object,
    x0: object,
    M: object,
    maxiter: int | None,
    options: dict[str, Any],
    cycle: int = 1,
) -> tuple[Any, int]:
    """`maxiter` and the `info` of a solve that falls short count cycles of that many iterations."""
    b = _vector(b, "b")
    if isinstance(x0, str) and x0 == "Mb":
        x0 = b if M is None else as_function(M)(b)
    x0 = None if x0 is None else _vector(x0, "x0")
    most = 10 * len(b) if maxiter is None else maxiter
    try:
        return solve(A, b, x0=x0, M=M, report=False, max_iter=most * cycle, **options), 0
    except ConvergenceError as error:
        if error.x is None or error.report is None:
            raise
        cycles = -(-error.report.iterations // cycle)
        return error.x, -1 if error.status == "breakdown" else max(cycles, 1)
    except SingularError as error:
        if error.status != "zero_pivot" or options.get("precond") is not None:
            raise
    # No preconditioner suits the method, and SciPy's would have run without one.
    return _iterate(A, b, x0, M, maxiter, options | {"precond": "none"}, cycle)


def _refuse_iterates(callback: object) -> None:
    if callback is not None:
        raise NotImplementedError(
            "axeb cannot give each iterate to a callback, since it forms x only when a cycle ends; "
            "pass monitor=f, which is called as f(iteration, relative_residual)"
        )


def cg(
    A: object,
    b: object,
    x0: object = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: object = None,
    callback: None = None,
    **options: object,
) -> tuple[Any, int]:
    """Conjugate gradients, for a Hermitian definite A. Without M, axeb chooses a preconditioner.

    Returns (x, info). info is 0 if the true residual meets the tolerance, -1 after a breakdown,
    and otherwise the number of iterations.
    """
    _refuse_iterates(callback)
    return _iterate(A, b, x0, M, maxiter, dict(method="cg", rtol=rtol, atol=atol, **options))


def bicgstab(
    A: object,
    b: object,
    x0: object = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: object = None,
    callback: None = None,
    **options: object,
) -> tuple[Any, int]:
    """BiCGStab, for any square A. Otherwise as `cg`."""
    _refuse_iterates(callback)
    return _iterate(A, b, x0, M, maxiter, dict(method="bicgstab", rtol=rtol, atol=atol, **options))


def _residuals_to(callback: Callable[[float], object]) -> Monitor:
    return lambda iteration, residual: callback(residual) if iteration > 0 else None


def gmres(
    A: object,
    b: object,
    x0: object = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    restart: int | None = None,
    maxiter: int | None = None,
    M: object = None,
    callback: Callable[[float], object] | None = None,
    callback_type: str | None = None,
    **options: object,
) -> tuple[Any, int]:
    """Restarted GMRES, for any square A. Otherwise as `cg`, but `maxiter` and info count restarts.

    `callback` gets the relative residual of each iteration. As in SciPy, they then count
    iterations, unless `callback_type` is "pr_norm".
    """
    if callback_type not in (None, "legacy", "pr_norm", "x"):
        raise InputError(f'callback_type must be "pr_norm" or "legacy", not {callback_type!r}')
    if callback_type == "x":
        _refuse_iterates(callback)
    restart = min(20 if restart is None else restart, max(matrix(A).shape[0], 1))
    options = dict(method="gmres", rtol=rtol, atol=atol, restart=restart, **options)
    if callback is not None:
        options["monitor"] = _residuals_to(callback)
    is_legacy = callback is not None and callback_type != "pr_norm"
    return _iterate(A, b, x0, M, maxiter, options, cycle=1 if is_legacy else restart)
