"""Sparse systems, Krylov methods, incomplete factors and files against SciPy's."""

import sys

import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp
import scipy.sparse.linalg as spla
from systems import TYPES, assert_close, grid, random, residual

import axeb

each_type = pytest.mark.parametrize("dtype", TYPES)
each_method = pytest.mark.parametrize("name", ["cg", "bicgstab", "gmres"])


@pytest.mark.parametrize("kind", ["array", "matrix"])
@pytest.mark.parametrize("format", ["csr", "csc", "coo", "bsr", "dia", "lil", "dok"])
def test_every_format(format, kind):
    a, b = grid(8, wind=0.5), random(64)
    assert_close(axeb.solve(getattr(sp, f"{format}_{kind}")(a), b), spla.spsolve(a, b))


@each_type
@pytest.mark.parametrize("sides", [(), (3,)])
def test_solve_matches_scipy(dtype, sides):
    a, b = grid(12, dtype, wind=0.5), random(144, *sides, dtype=dtype)
    assert_close(axeb.solve(a, b), spla.spsolve(a, b))


def test_wide_unsorted_and_repeated_indices_and_integer_values():
    a = sp.csr_array(([1, 2, 2, 3], np.array([1, 0, 0, 1]), np.array([0, 3, 4])))
    assert_close(axeb.solve(a, [5j, 3j]), np.array([1j, 1j]))
    assert list(a.indices) == [1, 0, 0, 1]


def test_methods_convert_between_sparse_and_dense():
    a, b = grid(5, wind=0.5), random(25)
    for given, method in (a, "lu"), (a.toarray(), "gmres"):
        x, report = axeb.solve(given, b, method=method, report=True)
        assert report.method == method
        assert_close(x, spla.spsolve(a, b))


def test_guess_monitor_and_history():
    a, b, heard = grid(12), random(144), []
    x, report = axeb.solve(a, b, monitor=lambda *step: heard.append(step), report=True)
    assert heard == list(enumerate(report.history)) and len(heard) == report.iterations + 1 > 2
    assert report.relative_residual == pytest.approx(residual(a, x, b), rel=1e-3)
    assert axeb.solve(a, b, x0=x, report=True)[1].iterations == 0


def test_options_last_for_one_call():
    a, b = grid(12), random(144)
    loose = axeb.solve(a, b, rtol=1e-2, precond="jacobi", no_direct=True, report=True)[1]
    with pytest.raises(ValueError, match='the nearest is "max_iter"'):
        axeb.solve(a, b, rtol=1e-2, maxiter=3)
    usual = axeb.solve(a, b, report=True)[1]
    assert loose.precond == "jacobi" != usual.precond
    assert usual.relative_residual <= 1e-8 < loose.relative_residual


@each_type
def test_solver_solves_again_and_transposes(dtype):
    a, b = grid(10, dtype, wind=0.5), random(100, dtype=dtype)
    solver = axeb.Solver(a)
    assert residual(a, solver.solve(b, rtol=0.5), b) > 1e-4
    for trans, matrix in ("N", a), ("T", a.T), ("H", a.conj().T):
        assert_close(solver.solve(b, trans), spla.spsolve(matrix, b))


@each_method
@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_plain_methods_take_scipys_steps(name, dtype):
    a, b = grid(12, dtype), random(144, 1, dtype=dtype)
    x, info = getattr(axeb, name)(a, b, rtol=1e-9, precond="none")
    assert info == 0
    assert_close(x, getattr(spla, name)(a, b, rtol=1e-9)[0])

    steps = {"rtol": 1e-14, "maxiter": 2} if name == "gmres" else {"maxiter": 9}
    x, info = getattr(axeb, name)(a, b, precond="none", **steps)
    theirs, their_info = getattr(spla, name)(a, b, **steps)
    assert info == their_info > 0
    assert_close(x, theirs)


@each_method
@pytest.mark.parametrize("form", ["operator", "function", "array", "matrix", "sparse", "factors"])
def test_an_exact_m_needs_one_iteration(name, form):
    a, b = grid(6), random(36)
    inverse = np.linalg.inv(a.toarray())
    m = {
        "operator": spla.aslinearoperator(inverse),
        "function": inverse.dot,
        "array": inverse,
        "matrix": inverse.view(np.matrix),
        "sparse": sp.csr_matrix(inverse),
        "factors": spla.splu(a.tocsc()),
    }[form]
    for x0, steps in (None, 1), ("Mb", 0):
        x, info = getattr(axeb, name)(a, b, x0, M=m, maxiter=steps)
        assert info == 0
        assert_close(x, inverse @ b)


def test_gmres_gives_its_callback_scipys_residuals():
    a, b, ours, theirs = grid(8, wind=0.5), random(64), [], []
    axeb.gmres(a, b, callback=ours.append, callback_type="pr_norm", precond="none")
    spla.gmres(a, b, callback=theirs.append, callback_type="pr_norm")
    assert_close(np.array(ours), np.array(theirs))


@each_method
@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_a_callback_gets_scipys_iterates(name, dtype):
    a, b, x0 = grid(8, dtype), random(64, dtype=dtype), random(64, dtype=dtype, seed=1)
    more = {"callback_type": "x", "restart": 3} if name == "gmres" else {}
    limits, ours, theirs = {"rtol": 1e-14, "maxiter": 8, **more}, [], []
    x, info = getattr(axeb, name)(a, b, x0, callback=ours.append, precond="none", **limits)
    getattr(spla, name)(a, b, x0, callback=lambda xk: theirs.append(xk.copy()), **limits)
    assert info == len(ours) == 8 and np.array_equal(x, ours[-1])
    assert_close(np.array(ours), np.array(theirs), 1e-10)


def test_a_callback_works_beside_m_and_cannot_spoil_the_solve():
    a, b, ours, theirs = grid(8), random(64), [], []
    m = sp.diags_array(1 + random(64) ** 2)
    x, _ = axeb.cg(a, b, M=m, callback=lambda xk: (ours.append(xk.copy()), xk.fill(np.nan)))
    spla.cg(a, b, M=m, callback=lambda xk: theirs.append(xk.copy()))
    assert_close(np.array(ours), np.array(theirs))
    assert np.array_equal(x, axeb.cg(a, b, M=m)[0])


def test_a_solver_calls_back_for_one_solve():
    solver, b, seen = axeb.Solver(grid(8)), random(64), []
    with pytest.raises(ZeroDivisionError):
        solver.solve(b, callback=lambda _: 1 / 0)
    x, report = solver.solve(b, callback=seen.append, report=True)
    assert np.array_equal(solver.solve(b), x) and np.array_equal(seen[-1], x)
    assert len(seen) == report.iterations


@each_method
@pytest.mark.parametrize("maxiter", [sys.maxsize, np.int32(2**30), np.inf])
def test_maxiter_may_be_endless(name, maxiter):
    assert getattr(axeb, name)(grid(4), random(16), maxiter=maxiter)[1] == 0


def test_cg_goes_on_without_a_preconditioner_if_none_can_be_made():
    a = sp.csr_array([[2.0, 1], [1, 0]])
    x, info = axeb.cg(a, [1, 2], maxiter=1e3)
    assert info == 0
    assert_close(x, np.array([2.0, -3]))


def test_breakdown_is_a_negative_info():
    a = sp.csr_array([[0.0, 1], [1, 0]])
    assert axeb.cg(a, [1, 0], precond="none")[1] < 0


@each_type
def test_ilu_of_a_tridiagonal_matrix_is_its_inverse(dtype):
    a = sp.diags_array([-1, 4, -2], offsets=[-1, 0, 1], shape=(30, 30), dtype=dtype, format="csr")
    r = random(30, 2, dtype=dtype)
    assert_close(axeb.ilu(a, factor_precision="double") @ r, spla.spsolve(a, r))


@each_method
@pytest.mark.parametrize("module", [spla, axeb])
def test_ilu_preconditions(name, module):
    a, b = grid(20), random(400)
    solve, limit = getattr(module, name), 1 if name == "gmres" else 15
    x, info = solve(a, b, M=axeb.ilu(a), maxiter=limit)
    assert info == 0 and residual(a, x, b) <= 1e-5
    assert solve(a, b, M=sp.eye_array(400), maxiter=limit)[1] > 0


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_read_matches_scipy(tmp_path, dtype):
    values = random(6, 4, dtype=dtype)
    values[[0, 3, 5]] = 0
    scipy.io.mmwrite(tmp_path / "array.mtx", values)
    assert np.array_equal(axeb.read(tmp_path / "array.mtx"), values)

    scipy.io.mmwrite(tmp_path / "sparse.mtx", sp.coo_array(values))
    a = axeb.read(str(tmp_path / "sparse.mtx"))
    assert np.array_equal(a.toarray(), values)
    assert np.array_equal(a.to_scipy().toarray(), values)
    for x in random(4), random(4, 2):
        assert_close(a @ x, values @ x)


def test_a_generated_problem_is_solved():
    a = axeb.read("gen:poisson7:8")
    assert_close(axeb.solve(a, a @ np.ones(512)), np.ones(512))
