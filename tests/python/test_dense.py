"""Dense systems and factors against SciPy's."""

import tracemalloc

import numpy as np
import pytest
import scipy.linalg as la
import scipy.sparse as sp
from systems import TYPES, assert_close, dense, random

import axeb

each_type = pytest.mark.parametrize("dtype", TYPES)
each_order = pytest.mark.parametrize("order", "CF")
each_shape = pytest.mark.parametrize("shape", [(40, 40), (70, 9), (9, 70)])


@each_type
@each_order
@each_shape
@pytest.mark.parametrize("sides", [(), (1,), (3,)])
def test_solve_matches_scipy(dtype, order, shape, sides):
    a = np.array(dense(*shape, dtype), order=order)
    b = np.array(random(shape[0], *sides, dtype=dtype), order=order)
    before = a.copy(), b.copy()
    assert_close(axeb.solve(a, b), la.lstsq(a, b)[0])
    assert np.array_equal(a, before[0]) and np.array_equal(b, before[1])


@each_order
@pytest.mark.parametrize("size", [400, 300])
def test_matrices_and_their_blocks_are_not_copied(order, size):
    whole = np.array(random(400, 400), order=order)
    a, b = whole[:size, :size], random(size)
    tracemalloc.start()
    x = axeb.solve(a, b)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < a.nbytes / 10
    assert_close(x, la.solve(a, b))


@pytest.mark.parametrize("of_a", [*TYPES, "int64", "uint8"])
@pytest.mark.parametrize("of_b", [*TYPES, "int32", "bool"])
def test_types_promote_as_in_numpy(of_a, of_b):
    a, b = np.array([[1, 4], [3, 2]], of_a), np.array([1, 0], of_b)
    assert_close(axeb.solve(a, b), np.linalg.solve(a, b))


def test_lists_and_halves_are_converted():
    assert_close(axeb.solve([[2, 0], [0, 4]], (1, 1)), np.array([0.5, 0.25]))
    halves = np.eye(2, dtype="float16"), np.ones(2, "float16")
    assert_close(axeb.solve(*halves), np.ones(2, "float32"))


@each_type
@each_shape
def test_lstsq_matches_numpy(dtype, shape):
    a, b = dense(*shape, dtype), random(shape[0], 2, dtype=dtype)
    x, residuals, rank, _ = axeb.lstsq(a, b)
    expected = np.linalg.lstsq(a, b)
    assert_close(x, expected[0])
    assert_close(residuals, expected[1])
    assert rank == expected[2]


def test_sparse_least_squares_is_solved_densely():
    a, b = dense(30, 5), random(30)
    assert_close(axeb.solve(sp.csr_array(a), b), la.lstsq(a, b)[0])


@each_type
@each_shape
def test_lu_matches_scipy(dtype, shape):
    a = random(*shape, dtype=dtype)
    for ours, theirs in zip(axeb.lu(a), la.lu(a), strict=True):
        assert_close(ours, theirs.astype(dtype))
    assert np.array_equal(axeb.lu(a, p_indices=True)[0], la.lu(a, p_indices=True)[0])


def test_lu_of_a_singular_matrix_is_complete():
    a = np.array([[1.0, 2], [2, 4]])
    p, lower, upper = axeb.lu(a)
    assert np.array_equal(p @ lower @ upper, a)


@each_type
@each_order
@each_shape
def test_qr_matches_scipy_but_for_signs(dtype, order, shape):
    a = np.array(dense(*shape, dtype), order=order)
    q, r = axeb.qr(a)
    their_q, their_r = la.qr(a, mode="economic")
    signs = np.sign(np.diag(r).real * np.diag(their_r).real)
    assert_close(q * signs, their_q)
    assert_close(signs[:, None] * r, their_r)


@each_type
@each_order
def test_solver_keeps_its_own_copy_and_transposes(dtype, order):
    a, b = dense(30, dtype=dtype), random(30, 2, dtype=dtype)
    given = np.array(a, order=order)
    solver = axeb.Solver(given)
    given[:] = 0
    for trans, matrix in ("N", a), ("T", a.T), ("H", a.conj().T):
        assert_close(solver.solve(b, trans), la.solve(matrix, b))


@each_order
def test_report_estimates_the_condition(order):
    a = np.array(dense(30) * np.arange(1, 31), order=order)
    _, report = axeb.solve(a, random(30), report=True, device="cpu")
    assert (report.status, report.method, report.device) == ("solved", "lu", "cpu")
    assert 0.3 < report.condition_estimate / np.linalg.cond(a, 1) < 1.01
    assert report.backward_error < 1e-15


def test_few_digits_warn_at_the_callers_line():
    a = la.hilbert(11)
    with pytest.warns(axeb.AccuracyWarning, match="digits") as caught:
        axeb.solve(a, a.sum(1))
    assert caught[0].filename == __file__


def test_empty_systems():
    assert axeb.solve(np.empty((0, 0)), np.empty(0)).shape == (0,)
    assert axeb.solve(sp.csr_array((0, 0)), np.empty(0)).shape == (0,)
    assert axeb.solve(np.eye(3), np.empty((3, 0))).shape == (3, 0)
    assert axeb.solve(sp.eye_array(3), np.empty((3, 0))).shape == (3, 0)
    assert [part.shape for part in axeb.qr(np.empty((3, 0)))] == [(3, 0), (0, 0)]
    assert [part.shape for part in axeb.lu(np.empty((0, 3)))] == [(0, 0), (0, 0), (0, 3)]


@each_order
@pytest.mark.parametrize("dtype", ["<f8", ">f8", "<f4", "<c16", "<c8", "<i2"])
@pytest.mark.parametrize("shape", [(333, 257), (3, 40001), (40001, 3), (1, 70000), (0, 3), (3, 0)])
def test_a_file_that_is_read_in_batches_keeps_each_entry_in_place(tmp_path, order, dtype, shape):
    a = 1000 * random(*shape) + (1j * random(*shape, seed=7) if "c" in dtype else 0)
    a = a.astype(dtype, order=order)
    np.save(tmp_path / "a.npy", a)
    assert np.array_equal(axeb.read(tmp_path / "a.npy"), a)


def test_options_last_for_one_call_whether_repeated_changed_or_refused():
    a, b = dense(20), random(20)
    for method in "qr", "qr", None, "refine", "qr", "refine":
        assert axeb.solve(a, b, method=method, report=True)[1].method == (method or "lu")
        if method == "refine":
            for _ in range(2):
                with pytest.raises(axeb.InputError, match="threads"):
                    axeb.solve(a, b, method="qr", threads="many")
            assert axeb.solve(a, b, method=method, report=True)[1].method == method
