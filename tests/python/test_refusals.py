"""Awkward input works, and bad input raises an error that names the cause."""

import pickle
import sys
from unittest.mock import MagicMock, Mock

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as spla
from systems import assert_close, dense, grid, random, residual

import axeb

A, B, S = dense(4), random(4), grid(2)


def read_only(array):
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


def misaligned(array):
    return np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


def in_records(array):
    records = np.zeros(array.shape, [("value", array.dtype), ("tag", "i4")])
    records["value"] = array
    return records["value"]


VIEWS = {
    "read-only": read_only,
    "misaligned": misaligned,
    "in records": in_records,
    "strided": lambda array: np.repeat(array, 2, axis=0)[::2],
    "reversed": lambda array: np.flip(np.flip(array).copy()),
    "byte-swapped": lambda array: array.astype(array.dtype.newbyteorder()),
    "memoryview": memoryview,
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_views_work(view):
    assert_close(axeb.solve(view(A), view(B)), np.linalg.solve(A, B))
    assert_close(axeb.solve(view(A), view(A)), np.eye(4))
    sparse = axeb.CSR(np.asarray(view(S.data)), np.asarray(view(S.indices)), S.indptr, S.shape)
    assert_close(axeb.solve(sparse, view(B)), spla.spsolve(S, B))


def test_broadcast_and_overlapping_views_work():
    b = np.broadcast_to(B[:, None], (4, 3))
    assert_close(axeb.solve(A, b), np.linalg.solve(A, b))
    hankel = np.lib.stride_tricks.sliding_window_view(random(7), 4)
    assert_close(axeb.solve(hankel, B), np.linalg.solve(hankel, B))


def csr(**changes):
    parts = {"data": S.data, "indices": S.indices, "indptr": S.indptr, "shape": S.shape}
    return axeb.CSR(**parts | changes)


class Elsewhere:
    def __dlpack_device__(self):
        return 2, 0


REFUSALS = [
    (ValueError, "two dimensions", lambda: axeb.solve(B, B)),
    (ValueError, "two dimensions", lambda: axeb.solve(A[None], B)),
    (ValueError, "two dimensions", lambda: axeb.solve(sp.coo_array(B), B)),
    (ValueError, r"\(4,\) or \(4, k\), not \(3,\)", lambda: axeb.solve(A, B[:3])),
    (ValueError, r"not \(\)", lambda: axeb.solve(S, 1.0)),
    (ValueError, r"not \(4, 4, 1\)", lambda: axeb.solve(S, A[..., None])),
    (ValueError, "x0 must have the shape of b", lambda: axeb.solve(S, B, x0=A)),
    (ValueError, "x0 is for sparse", lambda: axeb.solve(A, B, x0=B)),
    (ValueError, r"\(n, 1\)", lambda: axeb.cg(S, A)),
    (ValueError, "square", lambda: axeb.cg(S[:, :3], B)),
    (ValueError, "square", lambda: axeb.ilu(S[:3])),
    (ValueError, "square", lambda: axeb.Solver(A[:3])),
    (ValueError, "r must have the shape", lambda: axeb.ilu(S) @ B[:3]),
    (ValueError, "trans", lambda: axeb.Solver(A).solve(B, "X")),
    (ValueError, "not take precond", lambda: axeb.Solver(S).solve(B, precond="none")),
    (ValueError, "not take drop_tolerance", lambda: axeb.ilu(S, drop_tolerance=0.1)),
    (ValueError, "whole number", lambda: axeb.solve(S, B, max_iter=2.5)),
    (ValueError, "rtol takes a number", lambda: axeb.solve(S, B, rtol=-1)),
    (ValueError, "M turned the shape", lambda: axeb.cg(S, B, M=A[:3])),
    (ValueError, "one offset more", lambda: axeb.solve(csr(indptr=S.indptr[:-1]), B)),
    (ValueError, "each value", lambda: axeb.solve(csr(data=S.data[:-1]), B)),
    (ValueError, "offset", lambda: axeb.solve(csr(indptr=S.indptr * 1000), B)),
    (ValueError, "column", lambda: axeb.solve(csr(indices=S.indices + 1), B)),
    (ValueError, "indices", lambda: axeb.solve(csr(indices=S.data), B)),
    (ValueError, "finite|NaN", lambda: axeb.solve(S, B * np.nan)),
    (ValueError, r"x0\[0\] is NaN", lambda: axeb.solve(S, B, x0=B * np.nan)),
    (ValueError, "absent.mtx", lambda: axeb.read("absent.mtx")),
    (TypeError, "dtype object", lambda: axeb.solve(A.astype(object), B)),
    (TypeError, "dtype object", lambda: axeb.solve(None, B)),
    (TypeError, "dtype <U1", lambda: axeb.solve(A, list("abcd"))),
    (TypeError, "dtype float128", lambda: axeb.solve(A.astype(np.longdouble), B)),
    (TypeError, "masked", lambda: axeb.solve(np.ma.masked_less(A, 0), B)),
    (TypeError, "operator", lambda: axeb.cg(spla.aslinearoperator(S), B)),
    (TypeError, "outside host memory", lambda: axeb.solve(A, Elsewhere())),
    (TypeError, "A was real", lambda: axeb.Solver(A).solve(B * 1j)),
    (TypeError, "M is complex", lambda: axeb.cg(S, B, M=A * 1j)),
    (TypeError, "M must be", lambda: axeb.cg(S, B, M="ilu0")),
    (TypeError, "sparse", lambda: axeb.lu(S)),
    (TypeError, "not callable", lambda: axeb.cg(S, B, callback=3)),
    (ValueError, "callback is for sparse", lambda: axeb.solve(A, B, callback=print)),
    (ValueError, "pass maxiter", lambda: axeb.cg(S, B, max_iter=3)),
    (ValueError, "always pivots", lambda: axeb.lu(A, no_pivot=True)),
    (ValueError, 'option "assume_a"', lambda: axeb.solve(A, B, assume_a="pos")),
    (ValueError, "open max-iter:", lambda: axeb.read("max-iter")),
    (ValueError, "range of single", lambda: axeb.Solver(A.astype("f4")).solve(B * 1e-60)),
    (ValueError, "range of single", lambda: axeb.Solver(S.astype("f4")).solve(A * [1, 1e60, 1, 1])),
    (ValueError, "corrupt", lambda: axeb.solve(csr(indices=S.indices - 1), B, method="lu")),
    (axeb.ConvergenceError, "raise max_iter", lambda: axeb.solve(S, B, max_iter=0)),
    (axeb.DeviceError, "(?i)cuda|GPU", lambda: axeb.solve(S, B, device="cuda:99")),
    (axeb.SingularError, "row 0", lambda: axeb.ilu(sp.csr_array([[0.0, 1], [1, 0]]))),
]


@pytest.mark.parametrize(("kind", "words", "call"), REFUSALS)
def test_is_refused(kind, words, call):
    with pytest.raises(kind, match=words):
        call()


@pytest.mark.parametrize("wrong", [-1, 10**9])
@pytest.mark.parametrize(
    ("format", "part"),
    [(format, part) for format in ("csr", "csc", "bsr") for part in ("indices", "indptr")]
    + [("coo", "row"), ("coo", "col")],
)
def test_corrupt_indices_do_not_reach_scipys_conversions(format, part, wrong):
    a = grid(3).asformat(format)
    getattr(a, part)[1] = wrong
    for call in (
        lambda: axeb.solve(a, random(9)),
        lambda: axeb.solve(a, random(9), method="qr"),
        lambda: axeb.solve(grid(3), a),
    ):
        with pytest.raises(axeb.InputError, match=r"corrupt|offsets|columns"):
            call()


def test_a_solver_in_single_precision_takes_doubles_that_fit():
    b = np.column_stack([B * 1e-20, [1, 1e-60, 0, 0], np.zeros(4)])
    assert_close(axeb.Solver(A.astype("f4")).solve(b), np.linalg.solve(A, b).astype("f4"))


def test_lists_make_a_csr():
    assert_close(axeb.solve(axeb.CSR([2], [0], [0, 1], (1, 1)), [1]), np.array([0.5]))


def test_a_file_that_may_be_cut_warns_at_the_callers_line(tmp_path):
    (tmp_path / "a.mtx").write_text("%%MatrixMarket matrix array real general\n1 1\n2")
    with pytest.warns(RuntimeWarning, match="a.mtx: no line break") as caught:
        assert axeb.read(tmp_path / "a.mtx") == 2
    assert caught[0].filename == __file__


def test_help_lists_the_options():
    assert "max_iter=N, by default 10000" in axeb.__doc__


def test_the_memory_of_a_gpu_out_of_reach_is_not_touched(monkeypatch):
    """As with CuPy's arrays and a wheel that was built without nvcc."""
    members = {"__module__": "cupy", "shape": (2, 2), "dtype": A.dtype, "device": Mock(id=99)}
    cupy = MagicMock(ndarray=type("ndarray", (), members))
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    with pytest.raises(ValueError, match="A is on cuda:99 and b is on cpu"):
        axeb.solve(cupy.ndarray(), B[:2])
    with pytest.raises(axeb.DeviceError, match=r"(?i)cuda|GPU"):
        axeb.solve(cupy.ndarray(), cupy.ndarray())
    cupy.cuda.Device.assert_called_once_with(99)
    cupy.cuda.Device(99).__exit__.assert_called_once()


@pytest.mark.parametrize("order", "CF")
def test_messages_name_the_callers_rows_and_columns(order):
    a = np.array(dense(6, 3), order=order)
    a[:, 1] = 0
    with pytest.raises(axeb.SingularError, match="column 2 of A") as caught:
        axeb.solve(a, random(6))
    assert caught.value.status == "rank_deficient"
    a[4, 1] = np.inf
    with pytest.raises(axeb.InputError, match=r"A\(5, 2\)"):
        axeb.solve(a, random(6))


def test_singular_is_numpys_error_without_an_iterate():
    with pytest.raises(np.linalg.LinAlgError, match="singular") as caught:
        axeb.solve(np.ones((3, 3)), [1, 2, 3])
    assert (caught.value.status, caught.value.x) == ("singular", None)


def test_a_direct_solve_counts_rows_from_zero():
    a = grid(2).tolil()
    a[2] = 0
    with pytest.raises(axeb.SingularError, match=r"row 2\b"):
        axeb.solve(a, np.ones(4), method="direct")


def test_an_error_carries_the_best_iterate_also_through_pickle():
    a, b = grid(20), random(400)
    with pytest.raises(axeb.ConvergenceError) as caught:
        axeb.solve(a, b, max_iter=3)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.status, error.report.iterations) == ("iteration_limit", 3)
    assert error.report.relative_residual == pytest.approx(residual(a, error.x, b))
    assert error.report.relative_residual < 1


def test_too_little_memory_is_a_memory_error():
    with pytest.raises(MemoryError) as caught:
        axeb.read("gen:random:100000000")
    assert caught.value.status == "out_of_memory"
