"""LU, QR and incomplete factors."""

from typing import Any

import numpy as np

from ._calls import Call, Kept
from ._operands import Operand, matrix
from ._options import require_among
from ._outcomes import InputError


def _dense_matrix(A: object) -> Operand:
    a = matrix(A)
    if a.is_sparse:
        raise TypeError(
            'A is sparse; make it dense, or keep its factors with axeb.Solver(A, method="direct")'
        )
    return a


def _places_of_rows(pivots: list[int], rows: int) -> Any:
    """Where LAPACK's swaps take each row."""
    order = list(range(rows))
    for step, pivot in enumerate(pivots):
        order[step], order[pivot - 1] = order[pivot - 1], order[step]
    return np.argsort(order)


def lu(A: object, *, p_indices: bool = False, **options: object) -> tuple[Any, Any, Any]:
    """P, L and U with A = P @ L @ U, by partial pivoting, for a dense A of any shape and rank.

    With `p_indices`, P is a vector and A = L[P] @ U. To solve with the factors, use `Solver`.
    """
    if options.get("no_pivot"):
        raise InputError("lu always pivots; no_pivot is for solve and Solver")
    a = _dense_matrix(A)
    rows, steps = a.shape[0], min(a.shape)
    pivots = np.empty(steps, np.int32)
    with Call(a, options) as call:
        factors = a.copy(a.value, a.type)
        call.session.factor_lu(a.export(factors, call.stream), pivots.data)
        lower, upper = a.xp.tril(factors[:, :steps], -1), a.xp.triu(factors[:steps])
        counting = a.from_host(np.arange(rows))
        lower[counting[:steps], counting[:steps]] = 1
        places = a.from_host(_places_of_rows(pivots.tolist(), rows))
        if p_indices:
            return places, lower, upper
        permutation = a.zeros((rows, rows), a.type)
        permutation[counting, places] = 1
        return permutation, lower, upper


def qr(A: object, **options: object) -> tuple[Any, Any]:
    """Thin Q and R with A = Q @ R, for a dense A of any shape and rank."""
    a = _dense_matrix(A)
    (rows, cols), steps = a.shape, min(a.shape)
    with Call(a, options) as call:
        copy, r = a.copy(a.value, a.type), a.zeros((steps, cols), a.type)
        q = copy if rows >= cols else a.zeros((rows, steps), a.type)
        call.session.factor_qr(*(a.export(array, call.stream) for array in (copy, q, r)))
    return q, r


class ILU(Kept):
    """The ILU(0) factors of a square matrix. As an operator it is the inverse of their product,
    which is what M= takes in the solvers of SciPy, CuPy and axeb.
    """

    def __init__(self, A: object, **options: object) -> None:
        require_among(options, ("device", "threads", "factor_precision"), "ilu, which is ILU(0),")
        a = matrix(A)
        super().__init__(a)
        self._options = options
        with Call(a, options, keeps=True) as call:
            self._session = call.session
            call.keep_sparse(a, a.type)
            call.session.factor_ilu()

    def solve(self, r: object) -> Any:
        """Solves L U z = r in the dtype of A, for a vector or for each column."""
        sides, type = self._vectors(r, "r"), self._type
        with self._lock, Call(sides, self._options, self._session) as call:
            call.session.apply_ilu(call.input(sides, type), call.output(self.shape[0], type))
        return call.x

    matvec = __matmul__ = solve


def ilu(A: object, **options: object) -> ILU:
    """Factors A incompletely, on its own pattern and in its own order.

    The options may be device, threads and factor_precision.
    """
    return ILU(A, **options)
