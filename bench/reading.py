"""Times the reading of Matrix Market files by axeb and by SciPy, on the same cores.

python3 bench/reading.py build/libaxeb.so [--megabytes 500] [--threads 1 16] [--order shuffled]

Every reading runs in a process of its own. axeb's time is that to the finished CSR arrays, and
its peak is the resident memory that reading adds to the process. The floor is the time that
as many threads take to fetch the file's bytes, without parsing them.
"""

from __future__ import annotations

import argparse
import ctypes
import hashlib
import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from pathlib import Path
from typing import Any, NamedTuple

ORDERS = (
    "rows",
    "columns",
    "shuffled",
    "symmetric",
    "symmetric-shuffled",
    "twice",
    "elements",
    "elements-shuffled",
)
ROW_LENGTH = 16
LINE_BYTES = 36
PIECE_BYTES = 1 << 18


class Reading(NamedTuple):
    seconds: float  # SciPy's are those of mmread alone
    seconds_to_csr: float
    peak_bytes: int
    csr_bytes: int
    digest: str


class Csr(ctypes.Structure):
    """axeb_csr"""

    _fields_ = (
        *((name, ctypes.c_int32) for name in ("type", "base", "offset_bits", "column_bits")),
        *((name, ctypes.c_int64) for name in ("rows", "cols", "nnz")),
        *((name, ctypes.c_void_p) for name in ("offsets", "columns", "values")),
    )


def random_positions(order: str, count: int, rng: Any) -> tuple[Any, Any]:
    """Distinct random columns in each row."""
    numpy, sparse = map(importlib.import_module, ("numpy", "scipy.sparse"))
    n = count // ROW_LENGTH
    rows = numpy.repeat(numpy.arange(n), ROW_LENGTH)
    cols = rng.integers(n, size=rows.size)
    if order.startswith("symmetric"):
        rows, cols = numpy.maximum(rows, cols), numpy.minimum(rows, cols)
    a = sparse.coo_matrix((numpy.ones(rows.size), (rows, cols)), shape=(n, n))
    a = (a.tocsr() if order in ("rows", "twice") else a.tocsc()).tocoo()
    return a.row, a.col


def element_positions(count: int) -> tuple[Any, Any]:
    """A cube of cells, each of six tetrahedra, whose 4 x 4 matrices are listed one by one.

    That lists an entry 4 or 6 times, and one on the diagonal 24 times.
    """
    numpy = importlib.import_module("numpy")
    side = round((count / 96) ** (1 / 3)) + 1
    cells = numpy.arange(side**3).reshape(side, side, side)[:-1, :-1, :-1].reshape(-1, 1, 1)
    corners = numpy.cumsum([(0, *steps) for steps in permutations((1, side, side**2))], axis=1)
    nodes = (cells + corners).reshape(-1, 4)
    return nodes.repeat(4, axis=1).ravel(), numpy.tile(nodes, 4).ravel()


def write_matrix(path: Path, order: str, megabytes: float) -> None:
    """Values have 17 digits. SciPy sums in another order, so their sums are made exact."""
    numpy, io, sparse = map(importlib.import_module, ("numpy", "scipy.io", "scipy.sparse"))
    rng = numpy.random.default_rng(1)
    count = int(megabytes * 1e6 / LINE_BYTES)
    if order.startswith("elements"):
        rows, cols = element_positions(count)
    elif order == "twice":
        rows, cols = numpy.tile(random_positions(order, count // 2, rng), 2)
    else:
        rows, cols = random_positions(order, count, rng)
    if order.endswith("shuffled"):
        k = rng.permutation(rows.size)
        rows, cols = rows[k], cols[k]
    values = rng.integers(-(2**47), 2**47, size=rows.size) / 2**47
    n = max(rows.max(), cols.max()) + 1
    a = sparse.coo_matrix((values, (rows, cols)), shape=(n, n))
    symmetry = "symmetric" if order.startswith("symmetric") else "general"
    io.mmwrite(path, a, precision=17, symmetry=symmetry)


def peak_bytes() -> int:
    """Of this process alone: getrusage() would count its parent's too."""
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def digest(arrays: list[Any]) -> str:
    return " ".join(hashlib.sha1(array).hexdigest() for array in arrays)


def read_with_axeb(library: str, path: str, threads: int) -> Reading:
    axeb = ctypes.CDLL(library)
    axeb.axeb_message.restype = ctypes.c_char_p
    context, data, a = ctypes.c_void_p(), ctypes.c_void_p(), Csr()

    def check(status: int) -> None:
        if status != 0:
            sys.exit(axeb.axeb_message(context).decode())

    check(axeb.axeb_context_create(ctypes.byref(context)))
    check(axeb.axeb_set_option(context, b"threads", str(threads).encode()))
    before, start = peak_bytes(), time.perf_counter()
    check(axeb.axeb_data_load(context, path.encode(), ctypes.byref(data)))
    check(axeb.axeb_data_csr(data, ctypes.byref(a)))
    seconds, peak = time.perf_counter() - start, peak_bytes() - before
    parts = (a.offsets, 8 * (a.rows + 1)), (a.columns, 4 * a.nnz), (a.values, 8 * a.nnz)
    arrays = [(ctypes.c_char * size).from_address(address) for address, size in parts]
    return Reading(seconds, seconds, peak, sum(map(len, arrays)), digest(arrays))


def read_with_scipy(path: str, threads: int) -> Reading:
    reader: Any = importlib.import_module("scipy.io._fast_matrix_market")
    importlib.import_module("scipy.sparse")
    reader.PARALLELISM = threads
    start = time.perf_counter()
    entries = reader.mmread(path)
    seconds = time.perf_counter() - start
    a = entries.tocsr()
    seconds_to_csr, peak = time.perf_counter() - start, peak_bytes()
    arrays = [a.indptr.astype("int64"), a.indices.astype("int32"), a.data]
    return Reading(seconds, seconds_to_csr, peak, sum(x.nbytes for x in arrays), digest(arrays))


def read_apart(library: str, side: str, path: Path, threads: int) -> Reading:
    cores = sorted(os.sched_getaffinity(0))[:threads]
    result = subprocess.run(
        [sys.executable, __file__, library, "--read", side, path, "--threads", str(threads)],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
        check=True,
    )
    return Reading(*json.loads(result.stdout))


def floor_seconds(path: Path, threads: int) -> float:
    places = range(0, path.stat().st_size, PIECE_BYTES)

    def fetch(first: int) -> None:
        piece = bytearray(PIECE_BYTES)
        with path.open("rb", buffering=0) as file:
            for place in places[first::threads]:
                os.preadv(file.fileno(), [piece], place)

    start = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(fetch, range(threads)))
    return time.perf_counter() - start


def compare(options: argparse.Namespace, order: str, path: Path, tenth: Path, threads: int) -> None:
    runs = ("axeb", path), ("scipy", path), ("axeb", tenth)
    rounds = [
        [read_apart(options.library, side, file, threads) for side, file in runs]
        for _ in range(options.repeat)
    ]
    if len({reading.digest for readings in rounds for reading in readings[:2]}) != 1:
        sys.exit(f"axeb and SciPy read different matrices ({order}, {threads} threads)")
    ours, theirs, small = (min(readings) for readings in zip(*rounds))
    to_csr = min(readings[1].seconds_to_csr for readings in rounds)
    peak = max(readings[0].peak_bytes for readings in rounds)
    floor = min(floor_seconds(path, threads) for _ in range(options.repeat))
    print(
        f"{order:18} {path.stat().st_size / 1e6:5.0f} {threads:7} {ours.seconds:7.3f}"
        f" {theirs.seconds:8.3f} {theirs.seconds / ours.seconds:6.2f} {to_csr / ours.seconds:10.2f}"
        f" {peak / ours.csr_bytes:8.2f} {ours.seconds / small.seconds:7.1f} {floor:7.3f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("library", help="the path of libaxeb.so")
    parser.add_argument("--megabytes", type=float, default=500)
    cores = len(os.sched_getaffinity(0))
    parser.add_argument("--threads", type=int, nargs="+", default=sorted({1, cores}))
    parser.add_argument("--order", nargs="+", choices=ORDERS, default=ORDERS)
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--read", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.read:
        (side, name), threads = options.read, options.threads[0]
        if side == "axeb":
            print(json.dumps(read_with_axeb(options.library, name, threads)))
        else:
            print(json.dumps(read_with_scipy(name, threads)))
        return

    print(
        "order                 MB threads  axeb s mmread s  ratio with tocsr peak/CSR scaling"
        " floor s"
    )
    with tempfile.TemporaryDirectory() as folder:
        path, tenth = Path(folder, "whole.mtx"), Path(folder, "tenth.mtx")
        for order in options.order:
            write_matrix(path, order, options.megabytes)
            write_matrix(tenth, order, options.megabytes / 10)
            for threads in options.threads:
                compare(options, order, path, tenth, threads)


if __name__ == "__main__":
    main()
