"""Times the Python package against the C library, SciPy, CuPy and PyTorch.

    python3 bench/python.py [overhead] [scipy] [cupy] [torch] [--json]

Each contender is warmed up and then timed in turns with the others; its best time counts. A time
covers all that a caller waits for, set-up included, and each answer is checked outside it.
"""

import argparse
import ctypes
import importlib
import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import axeb

Row = dict[str, Any]
Contenders = dict[str, Callable[[], Any]]

RTOL = 1e-8
DOUBLE = 2  # of axeb_type


def race(
    contenders: Contenders,
    rounds: int,
    error_of: Callable[[Any], float],
    wait: Callable[[], object] = lambda: None,
) -> dict[str, tuple[float, float]]:
    """The least seconds and the largest error of each. The first round only warms up."""
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    errors: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(1 + rounds):
        for name, solve in contenders.items():
            wait()
            start = time.perf_counter()
            x = solve()
            wait()
            seconds[name].append(time.perf_counter() - start)
            errors[name].append(error_of(x))
    return {name: (min(seconds[name][1:]), float(np.max(errors[name]))) for name in contenders}


def rows_of(case: str, results: dict[str, tuple[float, float]], limit: float) -> Iterator[Row]:
    ours, error = results.pop("axeb")
    best = min(results, key=lambda peer: results[peer][0])
    for peer, (theirs, peer_error) in results.items():
        yield {
            "case": case,
            "ms": 1e3 * ours,
            "peer": peer,
            "peer_ms": 1e3 * theirs,
            "ratio": theirs / ours,
            "is_best_peer": peer == best,
            "error": error,
            "peer_error": peer_error,
            "ok": error <= limit and peer_error <= limit,
        }


def relative_residual(a: Any, b: Any, x: Any) -> float:
    r = b - a @ x
    return float((r @ r / (b @ b)) ** 0.5)


# ---- Overhead ----


class Dense(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int),
        *((name, ctypes.c_int64) for name in ("rows", "cols", "stride")),
        ("values", ctypes.c_void_p),
    )


class Csr(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int) for name in ("type", "base", "offset_bits", "column_bits")),
        *((name, ctypes.c_int64) for name in ("rows", "cols", "nnz")),
        *((name, ctypes.c_void_p) for name in ("offsets", "columns", "values")),
    )


def dense_in_c(c: Any, context: Any, a: Any, b: Any, x: Any) -> Callable[[], Any]:
    views = [Dense(DOUBLE, len(v), v.size // len(v), len(v), v.ctypes.data) for v in (a, b, x)]
    return partial(c.axeb_dense_solve, context, 0, *map(ctypes.pointer, views), None)


def sparse_in_c(c: Any, context: Any, a: Any, b: Any, x: Any) -> Callable[[], Any]:
    arrays = (array.ctypes.data for array in (a.indptr, a.indices, a.data))
    csr = ctypes.pointer(Csr(DOUBLE, 0, 32, 32, len(b), len(b), a.nnz, *arrays))
    matrix = ctypes.c_void_p()
    place, vectors = ctypes.pointer(matrix), [ctypes.c_void_p(v.ctypes.data) for v in (b, x)]

    def solve() -> None:
        c.axeb_sparse_create(context, csr, place)
        c.axeb_sparse_solve(matrix, vectors[0], None, vectors[1], None)
        c.axeb_sparse_destroy(matrix)

    return solve


def repeated(call: Callable[[], Any], times: int) -> None:
    for _ in range(times):
        call()


def overhead(_: argparse.Namespace) -> Iterator[Row]:
    """C's time is that through ctypes, less that of the same calls refused for a NULL context."""
    c, context, times = ctypes.CDLL(axeb._core.__file__), ctypes.c_void_p(), 50
    c.axeb_context_create(ctypes.byref(context))
    sparse, b = axeb.read("gen:poisson5:3").to_scipy(), np.ones(9)
    dense = np.asfortranarray(sparse.toarray())
    cases: list[tuple[str, Any, Any, dict[str, Any]]] = [
        ("dense", dense, dense_in_c, {}),
        ("dense, an option", dense, dense_in_c, {"rtol": RTOL}),
        ("sparse", sparse, sparse_in_c, {}),
    ]
    for case, a, in_c, options in cases:
        x = np.zeros(9)
        calls: Contenders = {
            "axeb": partial(axeb.solve, a, b, **options),
            "C": in_c(c, context, a, b, x),
            "ctypes": in_c(c, None, a, b, x),
        }
        batches: Contenders = {name: partial(repeated, call, times) for name, call in calls.items()}
        us = {name: 1e6 * best[0] / times for name, best in race(batches, 200, bool).items()}
        yield {
            "case": f"overhead, 9 rows, {case}",
            "us": us["axeb"],
            "c_us": us["C"] - us["ctypes"],
            "overhead_us": us["axeb"] - (us["C"] - us["ctypes"]),
            "ok": np.array_equal(x, calls["axeb"]()) and relative_residual(a, b, x) <= RTOL,
        }
    c.axeb_context_destroy(context)


# ---- Peers ----


def krylov_peers(package: str, names: list[str], a: Any, b: Any) -> Contenders:
    """Jacobi is a product of two vectors, which is quicker than one with a diagonal matrix."""
    linalg = importlib.import_module(f"{package}.sparse.linalg")

    def solve(name: str, with_jacobi: bool) -> Any:
        m = None
        if with_jacobi:
            inverse = 1 / a.diagonal()
            m = linalg.LinearOperator(a.shape, matvec=lambda r: inverse * r, dtype=a.dtype)
        return getattr(linalg, name)(a, b, rtol=RTOL, M=m)[0]

    return {
        f"{package} {name}{', Jacobi' * with_jacobi}": partial(solve, name, with_jacobi)
        for name in names
        for with_jacobi in (False, True)
    }


def sparse_rows(
    case: str, a: Any, b: Any, peers: Contenders, rounds: int, wait: Any, **options: Any
) -> Iterator[Row]:
    """The peers stop by their recurrence, so their true residual may be a little over."""
    contenders: Contenders = {"axeb": partial(axeb.solve, a, b, rtol=RTOL, **options), **peers}
    results = race(contenders, rounds, partial(relative_residual, a, b), wait)
    return rows_of(case, results, limit=1.1 * RTOL)


def poisson(side: int) -> tuple[str, Any, Any]:
    """b is that of a random x, and so has all of A's eigenvectors in it."""
    a = axeb.read(f"gen:poisson7:{side}").to_scipy()
    return f"poisson7:{side}", a, a @ np.random.default_rng(0).random(a.shape[0])


def scipy(arguments: argparse.Namespace) -> Iterator[Row]:
    case, a, b = poisson(arguments.side or 100)
    peers = krylov_peers("scipy", ["cg", "bicgstab"], a, b)
    return sparse_rows(case, a, b, peers, arguments.rounds, lambda: None, device="cpu")


def cupy(arguments: argparse.Namespace) -> Iterator[Row]:
    cp, sparse = map(importlib.import_module, ("cupy", "cupyx.scipy.sparse"))
    case, a, b = poisson(arguments.side or 200)
    a, b = sparse.csr_matrix(a), cp.asarray(b)
    peers = krylov_peers("cupyx.scipy", ["cg"], a, b)
    return sparse_rows(case, a, b, peers, arguments.rounds, cp.cuda.Device().synchronize)


def torch(arguments: argparse.Namespace) -> Iterator[Row]:
    t, n = importlib.import_module("torch"), arguments.order
    t.manual_seed(0)
    a, b = (t.rand(shape, dtype=t.float64, device="cuda") - 0.5 for shape in ((n, n), (n,)))
    norm = t.linalg.norm

    def backward_error(x: Any) -> float:
        return float(norm(b - a @ x) / (norm(a) * norm(x) + norm(b)))

    contenders: Contenders = {
        "axeb": partial(axeb.solve, a, b),
        "torch.linalg.solve": partial(t.linalg.solve, a, b),
    }
    results = race(contenders, arguments.rounds, backward_error, t.cuda.synchronize)
    return rows_of(f"random:{n}, by rows", results, limit=8 * n**0.5 * 2.0**-53)


def as_text(row: Row) -> str:
    return ", ".join(
        f"{key} {value:.4g}" if isinstance(value, float) else f"{key} {value}"
        for key, value in row.items()
    )


def main() -> int:
    parts = {part.__name__: part for part in (overhead, scipy, cupy, torch)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["overhead", "scipy"], help=", ".join(parts))
    parser.add_argument("--side", type=int, help="of the grid: 100 for scipy, 200 for cupy")
    parser.add_argument("--order", type=int, default=16384, help="of the dense matrix")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--json", action="store_true", help="print an object on each line")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - parts.keys():
        parser.error(f"there is no part {unknown.pop()}")

    ok = True
    for name in arguments.parts:
        for row in parts[name](arguments):
            print(json.dumps(row) if arguments.json else as_text(row), flush=True)
            ok = ok and row["ok"]
    return 0 if ok else 1


if __name__ == "__main__":
    sys.exit(main())
