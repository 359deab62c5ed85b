"""Reports, exceptions and the warning."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, kw_only=True)
class Report:
    """How a solve went. Its residuals are recomputed from A and b, and NaN if there is no x."""

    status: str
    method: str
    precond: str
    device: str
    iterations: int
    relative_residual: float
    backward_error: float
    condition_estimate: float
    setup_seconds: float
    solve_seconds: float
    warning: str
    account: str
    history: NDArray[np.float64] = field(repr=False, compare=False)
    device_reason: str = field(repr=False)
    ordering: str = field(repr=False)
    factor_precision: str = field(repr=False)
    fill: float = field(repr=False)
    restarts: int = field(repr=False)
    fell_back: bool = field(repr=False)
    flop_rate: float = field(repr=False)
    spmv_seconds: float = field(repr=False)
    apply_seconds: float = field(repr=False)
    vector_seconds: float = field(repr=False)
    panel_seconds: float = field(repr=False)
    swap_seconds: float = field(repr=False)
    update_seconds: float = field(repr=False)
    transfer_seconds: float = field(repr=False)


class Error(Exception):
    """`status` names the cause, and `x` is the best iterate if there is one."""

    status: str = "bad_argument"
    x: Any = None
    report: Report | None = None


class InputError(Error, ValueError):
    """A shape, a value, an option or a file is at fault."""


class NotSolvedError(Error, np.linalg.LinAlgError):
    """The input is valid, but was not solved."""


class SingularError(NotSolvedError):
    """The matrix is singular or rank deficient, or a pivot is zero."""


class ConvergenceError(NotSolvedError):
    """An iteration reached its limit, stagnated or broke down."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the GPU has too little memory."""


class DeviceError(Error, RuntimeError):
    """A GPU, or a library that the work needs, is missing or has failed."""


class AccuracyWarning(RuntimeWarning):
    """The system was solved, but under three digits of x can be trusted."""


_BY_NAME: dict[str, type[Error]] = {
    **dict.fromkeys(["singular", "rank_deficient", "zero_pivot"], SingularError),
    **dict.fromkeys(["iteration_limit", "stagnation", "breakdown"], ConvergenceError),
    "out_of_memory": OutOfMemoryError,
}
_BY_HUNDREDS: dict[int, type[Error]] = {1: NotSolvedError, 2: InputError, 3: DeviceError}


def error_of(status: int, name: str, message: str) -> Error:
    error = _BY_NAME.get(name, _BY_HUNDREDS[status // 100])(message)
    error.status = name
    return error
