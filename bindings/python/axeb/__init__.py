"""Solves Ax = b, dense or sparse, on a CPU or a GPU, and checks the answer.

    x = axeb.solve(A, b)

The arrays may be NumPy's, SciPy's, CuPy's or PyTorch's. Keywords that a function does not name are
options, which hold for that call alone:

"""

from . import _core, _options
from ._calls import free_memory
from ._csr import CSR
from ._factors import ILU, ilu, lu, qr
from ._files import read
from ._krylov import bicgstab, cg, gmres
from ._outcomes import (
    AccuracyWarning,
    ConvergenceError,
    DeviceError,
    Error,
    InputError,
    NotSolvedError,
    OutOfMemoryError,
    Report,
    SingularError,
)
from ._solve import LeastSquares, Solver, lstsq, solve

__version__: str = _core.version
__doc__ = (__doc__ or "") + _options.listing()

__all__ = [
    "CSR",
    "ILU",
    "AccuracyWarning",
    "ConvergenceError",
    "DeviceError",
    "Error",
    "InputError",
    "LeastSquares",
    "NotSolvedError",
    "OutOfMemoryError",
    "Report",
    "SingularError",
    "Solver",
    "bicgstab",
    "cg",
    "free_memory",
    "gmres",
    "ilu",
    "lstsq",
    "lu",
    "qr",
    "read",
    "solve",
]

# Tracebacks and pickles then use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
