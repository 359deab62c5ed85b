"""Input past a limit is refused at once, and below it the cost follows the length.

The system enforces both, by limits on the memory and the processor time of the command.
"""

import gzip
import random
import resource
import struct
import unittest
import zlib

from market import text
from samples import boeing, npy, npz, pack, petsc_mat, scipy_arrays, tarred
from support import AXEB, PLAIN, HostTest

REAL = "coordinate real general"
MEGABYTE = 1 << 20
BAD_FILE, OUT_OF_MEMORY = 2, 3

not_sanitized = unittest.skipIf(
    b"__asan_init" in AXEB.read_bytes(), "ASan needs terabytes of address space"
)


def confine():
    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
    resource.setrlimit(resource.RLIMIT_CPU, (2, 2))


def forbid_threads():
    """A thread's stack is as large as the first one's may grow."""
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    resource.setrlimit(resource.RLIMIT_STACK, (2**31, 2**31))


def inflating(start, piece):
    """After the start, the piece over and over for 4 GB."""
    start = start.encode() if isinstance(start, str) else start
    return gzip.compress(start) + gzip.compress(piece * (MEGABYTE // len(piece))) * 4096


def inflating_npz(start):
    deflate = zlib.compressobj(wbits=-15)
    first = deflate.compress(start) + deflate.flush(zlib.Z_FULL_FLUSH)
    zeros = deflate.compress(bytes(MEGABYTE)) + deflate.flush(zlib.Z_FULL_FLUSH)
    header = b"PK\3\4" + struct.pack("<3H16x2H", 20, 8, 8, 5, 0) + b"A.npy"
    return header + first + zeros * 4096


@not_sanitized
class ConfinedTest(HostTest):
    def confined(self, *arguments, exit_code=0):
        env = {"OMP_NUM_THREADS": "2", "GOMP_SPINCOUNT": "0"}
        return self.axeb(*arguments, exit_code=exit_code, preexec_fn=confine, env=env)

    def assert_refused(self, exit_code, cases):
        for k, (cause, content) in enumerate(cases):
            with self.subTest(cause, k=k):
                result = self.confined("info", self.write("a", content), exit_code=exit_code)
                self.assertIn(cause, result.stderr)


class PastTheLimits(ConfinedTest):
    def test_sizes(self):
        most = 2**31 - 1
        coo = {"format": npy(b"coo", "|S3", ()), "data": npy([]), "shape": npy([most, 1], "<i8")}
        cases = [
            ("above the limit", inflating(text(REAL, f"{most + 1} 1 {most}"), b"1 1 1\n")),
            ("above the limit", text(REAL, f"2 2 {2**62}", "1 1 1")),
            ("too large for 1 entries", text(REAL, f"1 {2**24 + 33} 1", "1 1 1")),
            ("after 1 of the", text(REAL, f"{most} {most} {10**12}", "1 1 1")),
            ("after 1 of the", text("array complex general", f"{most} {most}", "1 1")),
            ("above the limit", f"T\n1 1 1 1\nRUA {most + 1} 1 {most}\n(1I2) (1I2) (1F2.0)\n"),
            (
                "before pointer 2",
                f"T\n1 1 1 1\nRUA {most} {most} {most}\n(1I2) (1I2) (1F2.0)\n 1\n",
            ),
            ("above the limit", inflating(npy(b"", "|u1", (most + 1,)), b"\0")),
            ("3 dimensions", inflating(npy(b"", "|u1", (999, 999, 999)), b"\0")),
            ("the file ends after", npy(bytes(8), shape=(10**6, 10**6))),
            ("too large for 0 entries", npz(coo)),
            ("above the limit", inflating(pack(">i8", [1211216, most + 1, 1, most]), b"\0")),
            ("its length is wrong", inflating(pack(">i8", [1211214, most + 1]), b"\0")),
        ]
        self.assert_refused(BAD_FILE, cases)

    def test_lines_fields_and_headers(self):
        cases = [
            ("longer than 262143", inflating("%%MatrixMarket ", b"x")),
            ("longer than 262143", inflating(text(REAL, "1 1 1"), b"1")),
            ("longer than 262143", inflating(text(REAL, "1 1 1"), b" ")),
            ("longer than 262143", inflating(boeing("RUA", [[1]]), b"1")),
            ("longer than 67108863", inflating("", b"1,")),
            ("longer than 67108863", inflating("1 2\n", b"3 ")),
            ("within 100 lines", inflating("", b"title\n")),
            ("is not like", boeing("RUA", [[1]]).replace("(3E11.4)", "(E101.4)")),
            ("more than 32 arrays", npz({f"a{k}": npy([1]) for k in range(33)})),
            ("too long", inflating(b"\x93NUMPY\2\0" + pack("<u4", [2**17]), b" ")),
        ]
        self.assert_refused(BAD_FILE, cases)

    def test_more_than_was_declared(self):
        cases = [
            ("more entries than", inflating(text(REAL, "1 1 1"), b"1 1 1\n")),
            ("follows all that", inflating(boeing("RUA", [[1]]), b"1\n")),
            ("bytes follow the array", inflating(npy([1]), b"\0")),
            ("bytes follow the array", inflating_npz(npy([1]))),
            ("cut short or damaged", inflating(petsc_mat([[1]]), b"\0")),
            ("not text", inflating("", b"\0")),
        ]
        self.assert_refused(BAD_FILE, cases)

    def test_more_than_the_memory(self):
        side = 20000
        member = tarred([("a.mtx", "")])[:512]
        header = member[:124] + b"77777777777\0" + member[136:148] + 8 * b" " + member[156:]
        header = header[:148] + b"%06o\0 " % sum(header) + header[156:]
        cases = [
            inflating(text("array real general", f"{side} {side}"), b"0\n"),
            inflating(text(REAL, f"{2**31 - 1} 1 {10**9}"), b"1 1 1\n"),
            inflating(npy(b"", shape=(side, side)), b"\0"),
            inflating(npy(b"", "|b1", (side, side)), b"\0"),
            inflating_npz(npy(b"", "|b1", (side, side))),
            inflating(header + npy(b"", shape=(side, side)), b"\0"),
            inflating(pack(">i4", [1211216, side, side, -1]), b"\0"),
            inflating(pack(">i4", [1211214, side * side]), b"\0"),
        ]
        self.assert_refused(OUT_OF_MEMORY, [("GB of memory or more", case) for case in cases])

    def test_generated_problems(self):
        self.confined("info", "gen:poisson7:1291", exit_code=BAD_FILE)
        for name in "poisson27:300", "sphere:400x400x400", "mesh:30000000", "random:20000":
            self.confined("info", f"gen:{name}", exit_code=OUT_OF_MEMORY)


class BelowTheLimits(ConfinedTest):
    def test_no_shape_takes_quadratic_time(self):
        n = 300_000
        shuffled = [f"1 {j} 1" for j in random.Random(1).sample(range(1, n + 1), n)]
        cases = {
            "a dense row": text(REAL, f"1 {n} {n}", *shuffled),
            "a dense row twice": text(REAL, f"1 {n} {2 * n}", *shuffled, *shuffled),
            "one position": text(REAL, f"1 1 {n}") + "1 1 1\n" * n,
            "a comment to each entry": text(REAL, f"1 1 {n}") + "1 1 1\n%\n" * n,
            "long numbers": text(REAL, "1 1 20") + f"1 1 1.{'0' * 250_000}\n" * 20,
            "a gzip member to each row": gzip.compress(b"1.5\n") * n,
            "a long row": "1.5," * n + "1.5\n",
            "a long row of brackets and quotes": '(1+2j);"1";' * n + "1\n",
            "a long title": '( "" % #N/A + ' * n + "\n1 2\n",
            "a long line of lone CRs": "1 2\n" + "3 4\r" * n,
        }
        for name, content in cases.items():
            with self.subTest(name):
                self.confined("info", self.write("a", content))

    def test_a_million_rows_are_solved_in_any_shape(self):
        n = 10**6
        diagonal, rest = [*range(n)], [*range(1, n)]
        for name, rows, cols, value in [
            ("a diagonal", [], [], 0),
            ("a level to each row", rest, diagonal[:-1], -1),
            ("a dense row", (n - 1) * [0], rest, 1 / n),
            ("a dense column", rest, (n - 1) * [0], -1),
        ]:
            values = n * [2] + len(rows) * [value]
            arrays = scipy_arrays("coo", (n, n), values, row=diagonal + rows, col=diagonal + cols)
            self.write("a", npz(arrays))
            for flags in [], PLAIN:
                with self.subTest(name, flags=flags):
                    self.confined("solve", "a", *flags)

    def test_a_delimiter_cannot_make_one_number_of_a_row(self):
        self.assert_refused(BAD_FILE, [("cannot be the delimiter", "sep=1\n" + "21" * 10**6)])


class WithoutRoomForThreads(HostTest):
    def test_stacks_of_openmp_that_cannot_be_had_leave_the_work_to_one_thread(self):
        for size in "900000G", " 900000000 m ", "900000000000":
            env = {"OMP_NUM_THREADS": "2", "OMP_STACKSIZE": size}
            self.axeb("solve", "gen:poisson7:40", env=env)

    @not_sanitized
    def test_the_errors_of_qr_are_the_same(self):
        for shape in "200x200", "20000x10":  # a tile to a thread, and threads that share a tile
            arguments = "factor", "qr", f"gen:random:{shape}", "-o", "f", "--threads=3"
            alone, helped = self.json(*arguments, preexec_fn=forbid_threads), self.json(*arguments)
            for key in "orthogonality_error", "relative_residual":
                self.assertEqual(alone[key], helped[key])

    @not_sanitized
    def test_a_large_pattern_is_drawn_the_same(self):
        arguments = "info", "gen:random:2100", "--plot", "-", "--threads=3"
        alone = self.axeb(*arguments, preexec_fn=forbid_threads)
        self.assertEqual(alone.stdout, self.axeb(*arguments).stdout)
