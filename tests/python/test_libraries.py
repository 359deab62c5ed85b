"""The arrays of CuPy and PyTorch. Each test is skipped without its library or without a GPU."""

import numpy as np
import pytest
import scipy.linalg as la
import scipy.sparse.linalg as spla
from systems import TYPES, assert_close, dense, grid, random, residual

import axeb

pytestmark = pytest.mark.filterwarnings("ignore:Sparse .* (beta state|invariant)")


class Torch:
    def __init__(self, device):
        self.xp, self.device = pytest.importorskip("torch"), device
        self.on_gpu = device != "cpu"
        if self.on_gpu and not self.xp.cuda.is_available():
            pytest.skip("PyTorch finds no GPU")

    def array(self, array):
        return self.xp.from_numpy(array).to(self.device)

    def sparse(self, a, format="csr"):
        return getattr(self.array(a.toarray()), f"to_sparse_{format}")()

    def host(self, x):
        assert isinstance(x, self.xp.Tensor) and str(x.device) == self.device
        return x.cpu().numpy()

    def new_stream(self):
        return self.xp.cuda.stream(self.xp.cuda.Stream())

    def stall(self):
        self.xp.cuda._sleep(10**8)


class Cupy:
    device, on_gpu = "cuda:0", True

    def __init__(self):
        self.xp = pytest.importorskip("cupy")
        if not self.xp.cuda.is_available():
            pytest.skip("CuPy finds no GPU")

    def array(self, array):
        return self.xp.asarray(array)

    def sparse(self, a, format="csr"):
        return getattr(pytest.importorskip("cupyx.scipy.sparse"), f"{format}_matrix")(a)

    def host(self, x):
        assert isinstance(x, self.xp.ndarray)
        return x.get()

    def new_stream(self):
        return self.xp.cuda.Stream(non_blocking=True)

    def stall(self):
        spin = "for (long long start = clock64(); clock64() - start < 100000000;);"
        self.xp.RawKernel(f'extern "C" __global__ void spin() {{ {spin} }}', "spin")((1,), (1,), ())


MAKERS = {"torch-cpu": lambda: Torch("cpu"), "torch-gpu": lambda: Torch("cuda:0"), "cupy": Cupy}


@pytest.fixture(params=MAKERS, scope="module")
def lib(request):
    return MAKERS[request.param]()


@pytest.fixture(params=["torch-gpu", "cupy"], scope="module")
def gpu(request):
    return MAKERS[request.param]()


@pytest.mark.parametrize("dtype", TYPES)
def test_dense_in_either_order_and_any_shape(lib, dtype):
    for shape in (40, 40), (70, 9), (9, 70):
        for order, sides in ("C", ()), ("F", (3,)):
            a = np.array(dense(*shape, dtype), order=order)
            b = np.array(random(shape[0], *sides, dtype=dtype), order=order)
            x, report = axeb.solve(lib.array(a), lib.array(b), report=True)
            assert report.device == lib.device
            assert_close(lib.host(x), la.lstsq(a, b)[0])


@pytest.mark.parametrize(
    ("format", "dtype"), [*(("csr", t) for t in TYPES), ("coo", "float64"), ("csc", "float64")]
)
def test_sparse(lib, format, dtype):
    a, b = grid(10, dtype, wind=0.5), random(100, dtype=dtype)
    x, report = axeb.solve(lib.sparse(a, format), lib.array(b), report=True)
    assert report.device == lib.device
    assert_close(lib.host(x), spla.spsolve(a, b))


def test_views_and_integers(lib):
    a, b = random(40, 40), np.arange(40)
    on_device = lib.array(a), lib.array(b)
    for part in slice(3, 23), slice(None, None, 2):
        x = axeb.solve(on_device[0][part, part], on_device[1][part])
        assert_close(lib.host(x), la.solve(a[part, part], b[part]))


def test_conjugated_views(lib):
    a, b = dense(20, dtype="complex128"), random(20, dtype="complex128")
    x = axeb.solve(lib.array(a).conj(), lib.array(b).conj().imag)
    assert_close(lib.host(x), la.solve(a.conj(), -b.imag))


def test_factors_and_least_squares(lib):
    a, b = random(30, 8), random(30)
    for ours, theirs in zip(axeb.lu(lib.array(a)), la.lu(a), strict=True):
        assert_close(lib.host(ours), theirs)
    q, r = map(lib.host, axeb.qr(lib.array(a)))
    assert_close(q @ np.triu(r), a)
    assert_close(q.T @ q, np.eye(8))
    found = axeb.lstsq(lib.array(a), lib.array(b))
    for ours, theirs in zip(found[:2], np.linalg.lstsq(a, b)[:2], strict=True):
        assert_close(lib.host(ours), theirs)


def test_solvers_and_preconditioners(lib):
    a, b = grid(20), random(400)
    sparse, side = lib.sparse(a), lib.array(b)
    for matrix in sparse, lib.array(a.toarray()):
        assert_close(lib.host(axeb.Solver(matrix).solve(side)), spla.spsolve(a, b))
    x, info = axeb.cg(sparse, side, M=axeb.ilu(sparse), maxiter=15)
    assert info == 0 and residual(a, lib.host(x), b) <= 1e-5
    inverse = lib.array(la.inv(a.toarray()))
    assert axeb.cg(sparse, side, "Mb", M=inverse, maxiter=0)[1] == 0


def test_a_solver_in_single_precision_checks_the_range_of_b(lib):
    a, b = dense(8, dtype="float32"), random(8, 2)
    solver = axeb.Solver(lib.array(a))
    assert_close(lib.host(solver.solve(lib.array(b))), la.solve(a, b.astype("float32")))
    with pytest.raises(ValueError, match="range of single"):
        solver.solve(lib.array(1e-60 * b[:, 0]))


@pytest.mark.parametrize("name", ["cg", "bicgstab", "gmres"])
def test_a_callback_gets_iterates_of_the_same_kind(lib, name):
    a, b, ours, theirs = grid(10), random(100), [], []
    more = {"callback_type": "x", "restart": 3} if name == "gmres" else {}
    limits = {"rtol": 1e-14, "maxiter": 8, **more}
    getattr(axeb, name)(lib.sparse(a), lib.array(b), callback=ours.append, precond="none", **limits)
    getattr(spla, name)(a, b, callback=lambda xk: theirs.append(xk.copy()), **limits)
    assert_close(np.array([lib.host(xk) for xk in ours]), np.array(theirs))


def test_an_error_carries_an_iterate_of_the_same_kind(lib):
    a, b = grid(20), random(400)
    with pytest.raises(axeb.ConvergenceError) as caught:
        axeb.solve(lib.sparse(a), lib.array(b), max_iter=3)
    assert residual(a, lib.host(caught.value.x), b) < 1


def test_host_and_gpu_arrays_do_not_mix(gpu):
    a, b = grid(2), random(4)
    for pair in (a, gpu.array(b)), (gpu.sparse(a), b), (gpu.array(a.toarray()), list(b)):
        with pytest.raises(ValueError, match="put them on one device"):
            axeb.solve(*pair)
    with pytest.raises(ValueError, match="cuda:0"):
        axeb.solve(gpu.sparse(a), gpu.array(b), device="cpu")


def test_work_follows_the_current_stream(gpu):
    """Until the stream's stall ends, any other would find zeros in b."""
    a, b = grid(10), random(100)
    sparse = gpu.sparse(a)
    solvers = axeb.Solver(sparse), axeb.Solver(gpu.array(a.toarray())), axeb.ilu(sparse)
    for solver in solvers:
        source = gpu.array(b)
        expected = gpu.host(solver.solve(source))
        with gpu.new_stream():
            late = gpu.array(np.zeros(100))
            gpu.stall()
            late[...] = source
            assert_close(gpu.host(solver.solve(late)), expected)


def test_ilu_preconditions_cupys_cg():
    cupy, (a, b) = Cupy(), (grid(20), random(400))
    cg, sparse = pytest.importorskip("cupyx.scipy.sparse.linalg").cg, cupy.sparse(a)
    x, info = cg(sparse, cupy.array(b), M=axeb.ilu(sparse), maxiter=15)
    assert info == 0 and residual(a, cupy.host(x), b) <= 1e-5


def test_x_is_of_the_library_of_b_on_a_gpu():
    torch, a, b = Torch("cuda:0"), grid(5), random(25)
    assert_close(torch.host(axeb.solve(Cupy().sparse(a), torch.array(b))), spla.spsolve(a, b))


def test_x_is_of_the_library_of_b_on_the_host():
    torch, a, b = Torch("cpu"), grid(5), random(25)
    assert_close(torch.host(axeb.solve(a, torch.array(b))), spla.spsolve(a, b))


def test_tensors_with_gradients_or_without_memory():
    torch = Torch("cpu").xp
    a, b = torch.eye(2, requires_grad=True), torch.ones(2)
    with pytest.raises(ValueError, match="gradient"):
        axeb.solve(a, b)
    with torch.no_grad():
        assert torch.equal(axeb.solve(a, b), b)
    with pytest.raises(ValueError, match="meta"):
        axeb.solve(torch.empty(2, 2, device="meta"), b)


def test_free_memory_gives_back_what_a_solve_took():
    cuda = Torch("cuda:0").xp.cuda
    a = Torch("cuda:0").array(dense(4096))
    axeb.solve(a, a[0], method="lu")
    cuda.synchronize()
    before = cuda.mem_get_info()[0]
    axeb.free_memory()
    cuda.synchronize()
    assert cuda.mem_get_info()[0] - before >= a.nbytes
