"""Krylov methods with the signatures of scipy.sparse.linalg."""

from collections.abc import Callable
from typing import Any

from ._calls import Callback, Monitor
from ._operands import matrix, operand
from ._outcomes import ConvergenceError, InputError, SingularError
from ._solve import inverse_of, solve

_SETTLED = {
    "max_iter": "pass maxiter",
    "method": "call axeb.solve",
    "report": "call axeb.solve",
}
_ENDLESS = 1e15  # iterations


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
        x0 = b if M is None else inverse_of(M)(b)
    x0 = None if x0 is None else _vector(x0, "x0")
    most = min(float(10 * len(b) if maxiter is None else maxiter) * cycle, _ENDLESS)
    try:
        return solve(A, b, x0=x0, M=M, report=False, max_iter=most, **options), 0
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


def _options(method: str, given: dict[str, object], **own: object) -> dict[str, Any]:
    for key, advice in _SETTLED.items():
        if key in given:
            raise InputError(f"{method} does not take {key}; {advice}")
    return {"method": method, **own, **given}


def cg(
    A: object,
    b: object,
    x0: object = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: object = None,
    callback: Callback | None = None,
    **options: object,
) -> tuple[Any, int]:
    """Conjugate gradients, for a Hermitian definite A. Without M, axeb chooses a preconditioner.

    `callback(x)` gets a copy of each iterate. Other keywords are options, as for `solve`.

    Returns (x, info). info is 0 if the true residual meets the tolerance, -1 after a breakdown,
    and otherwise the number of iterations.
    """
    options = _options("cg", options, rtol=rtol, atol=atol, callback=callback)
    return _iterate(A, b, x0, M, maxiter, options)


def bicgstab(
    A: object,
    b: object,
    x0: object = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: object = None,
    callback: Callback | None = None,
    **options: object,
) -> tuple[Any, int]:
    """BiCGStab, for any square A. Otherwise as `cg`."""
    options = _options("bicgstab", options, rtol=rtol, atol=atol, callback=callback)
    return _iterate(A, b, x0, M, maxiter, options)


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
    callback: Callback | None = None,
    callback_type: str | None = None,
    **options: object,
) -> tuple[Any, int]:
    """Restarted GMRES, for any square A. Otherwise as `cg`, but `maxiter` and info count restarts.

    With `callback_type` "x", `callback` gets the iterate of each restart. Otherwise it gets the
    relative residual of each iteration; as in SciPy, they then count iterations, unless the type is
    "pr_norm".
    """
    if callback_type not in (None, "legacy", "pr_norm", "x"):
        raise InputError(f'callback_type must be "x", "pr_norm" or "legacy", not {callback_type!r}')
    restart = min(20 if restart is None else restart, max(matrix(A).shape[0], 1))
    options = _options("gmres", options, rtol=rtol, atol=atol, restart=restart)
    if callback_type == "x":
        options["callback"] = callback
    elif callback is not None:
        options["monitor"] = _residuals_to(callback)
    is_legacy = callback is not None and callback_type in (None, "legacy")
    return _iterate(A, b, x0, M, maxiter, options, cycle=1 if is_legacy else restart)
