"""axeb factor qr, and axeb solve by QR, against exact arithmetic and LAPACK."""

import math
from fractions import Fraction

from lapack import gelsd
from market import EPSILON, Matrix, array_text, norm, parse, text, transposed
from support import DEVICE, SOLVE_KEYS, DeviceTest, HostTest
from systems import REPEATED_COLUMN, hilbert, random_columns


def exact(values):
    """Integers that are 2^1074 times the real parts, and those of the imaginary parts."""
    parts = [value.real for value in values], [value.imag for value in values]
    return [[int(Fraction(value) * 2**1074) for value in part] for part in parts]


def dot(x, y):
    return sum(a * b for a, b in zip(x, y))


def exact_distance(target, lefts, rights):
    """The square of the Frobenius norm of the target minus all the products left . right."""
    total, lefts = 0, [*map(exact, lefts)]
    for column, (c, d) in zip(target, map(exact, rights)):
        for re, im, (a, b) in zip(*exact(column), lefts):
            total += ((re << 1074) - dot(a, c) + dot(b, d)) ** 2
            total += ((im << 1074) - dot(a, d) - dot(b, c)) ** 2
    return Fraction(total, 2 ** (4 * 1074))


def columns(a):
    return [a.column(j) for j in range(a.cols)]


def exact_errors(a, q, r):
    identity = [[int(i == j) for i in range(q.cols)] for j in range(q.cols)]
    conjugates = [[value.conjugate() for value in column] for column in columns(q)]
    size = exact_distance(columns(a), a.rows * [[]], a.cols * [[]]) or 1
    return (
        math.sqrt(exact_distance(identity, conjugates, columns(q))),
        math.sqrt(exact_distance(columns(a), columns(transposed(q)), columns(r)) / size),
    )


def scaled(matrix, scale):
    return [[scale * value for value in column] for column in matrix]


class Checkers(HostTest):
    def test_they_measure_a_corrupted_result(self):
        a, q = parse(array_text([3j, 0, 0], [4j, 0, 12])), parse(array_text([1j, 0, 0], [0, 0, 1]))
        r = parse(array_text([3, 0], [4, 12]))
        self.assertEqual(exact_errors(a, q, r), (0, 0))
        q.entries[1, 0] = 2**-40
        self.assertEqual(exact_errors(a, q, r), (2**-80, math.sqrt(Fraction(25, 169 * 2**80))))


class FactorTest:
    def factor(self, source, *flags):
        """The errors are small, and the reported ones are right to four digits."""
        report = self.json("factor", "qr", source, "-o", "f", *flags)
        a, q, r = self.load(source), self.read("f.Q.mtx"), self.read("f.R.mtx")
        steps = min(a.rows, a.cols)
        self.assertEqual((report["Q"], report["R"]), ("f.Q.mtx", "f.R.mtx"))
        self.assertEqual((q.rows, q.cols, r.rows, r.cols), (a.rows, steps, steps, a.cols))
        self.assertTrue(all(i <= j for i, j in r.nonzeros()))
        for key, error in zip(("orthogonality_error", "relative_residual"), exact_errors(a, q, r)):
            self.assertLessEqual(error, 10 * steps * EPSILON)
            self.assertAlmostEqual(report[key], error, delta=1e-4 * error + 1e-22)
        return report

    def factor_columns(self, matrix):
        return self.factor(self.write("a.mtx", array_text(*matrix)))


class Factoring(FactorTest, DeviceTest):
    def test_tall_and_wide_matrices_have_thin_factors(self):
        for sizes in "53x50", "7x100":
            self.assertTrue(self.factor(f"gen:random:{sizes}")["device"].startswith(DEVICE))

    def test_so_have_complex_ones(self):
        self.factor_columns(random_columns(29, 26, complex_too=True))


class FactorFiles(FactorTest, HostTest):
    def test_the_rounding_of_long_sums_does_not_drown_the_errors(self):
        self.factor("gen:random:5000x2", "--threads=1")

    def test_threads_may_share_a_long_sum(self):
        name = self.write("a.mtx", array_text(*random_columns(2305, 2, complex_too=True)))
        self.factor(name, "--threads=3")

    def test_any_scale_and_rank_will_do(self):
        a = random_columns(9, 4)
        for scale in 1e150, 1e-150, 1e300, 1e-290, 0:
            with self.subTest(scale):
                self.factor_columns(scaled(a, scale))
        self.factor_columns([a[0], *scaled(a[1:3], 1e-200), *scaled(a[3:], 1e100)])
        self.factor_columns(REPEATED_COLUMN)
        self.factor_columns(hilbert(14))

    def test_sparse_and_empty_matrices_are_taken(self):
        self.factor("gen:poisson5:3", "--block=2")
        for sizes in "0 3", "3 0":
            self.factor(self.write("a.mtx", text("array real general", sizes)))

    def test_the_readable_report_gives_both_errors(self):
        report = self.axeb("factor", "qr", "gen:random:30x20", "-o", "f").stdout
        self.assertRegex(
            report, r"\|I - Q\^H Q\| = \d\.\d\de-1\d, \|A - Q R\| / \|A\| = \d\.\d\de-1"
        )

    def test_an_overflow_writes_nothing(self):
        name = self.write("a.mtx", array_text(4 * [1e308]))
        report = self.json("factor", "qr", name, "-o", "f", exit_code=1)
        self.assertEqual((report["status"], self.files()), ("overflow", ["a.mtx"]))
        self.assertEqual((report["Q"], report["orthogonality_error"]), (None, None))


def as_real(a):
    """The real matrix that does to (re x, im x) what A does to x."""
    entries = {}
    for (i, j), value in a.entries.items():
        entries[i, j] = entries[i + a.rows, j + a.cols] = value.real
        entries[i + a.rows, j], entries[i, j + a.cols] = value.imag, -value.imag
    return Matrix(2 * a.rows, 2 * a.cols, entries, a.form)


def parts(values):
    return [value.real for value in values] + [value.imag for value in values]


class SolveTest:
    def assert_as_lapack(self, transpose=False):
        a, b, x = map(self.read, ("a.mtx", "b.mtx", "x.mtx"))
        a = transposed(a) if transpose else a
        self.assertEqual((x.rows, x.cols), (a.cols, b.cols))
        for k in range(b.cols):
            self.assert_close(parts(x.column(k)), gelsd(as_real(a), parts(b.column(k))), 1e-12)

    def solve_alone(self, a, b, *flags):
        report = self.json("solve", *self.write_system(a, b), "-o", "x.mtx", *flags)
        self.assertEqual((report["status"], report["method"]), ("solved", "qr"))
        self.assert_as_lapack("--transpose" in flags)
        return report


class Solving(SolveTest, DeviceTest):
    def test_a_tall_matrix_gives_least_squares_for_all_its_right_hand_sides(self):
        report = self.solve_alone(random_columns(70, 20), random_columns(70, 3), "--profile")
        self.assertTrue(report["device"].startswith(DEVICE))
        self.assertEqual((report["rows"], report["cols"], report["right_hand_sides"]), (70, 20, 3))
        a, b, x = map(self.read, ("a.mtx", "b.mtx", "x.mtx"))
        residuals = [
            norm(bi - yi for bi, yi in zip(b.column(k), a.times(x.column(k)))) / norm(b.column(k))
            for k in range(3)
        ]
        self.assertAlmostEqual(report["relative_residual"], max(residuals), 12)
        self.assertLess(report["backward_error"], 10 * EPSILON)
        self.assertGreater(report["seconds"]["panel"], 0)
        self.assertNotIn("swaps", report["seconds"])

    def test_a_wide_matrix_gives_the_least_norm(self):
        self.solve_alone(random_columns(12, 40, complex_too=True), random_columns(12, 2))

    def test_rank_deficiency_is_named_and_writes_nothing(self):
        for a in REPEATED_COLUMN, [*zip(*REPEATED_COLUMN)]:
            name = self.write("a.mtx", array_text(*a))
            report = self.json("solve", name, "-o", "x.mtx", exit_code=1)
            self.assertEqual((report["status"], self.files()), ("rank_deficient", ["a.mtx"]))
            self.assertRegex(report["message"], r"column [13]\b" if len(a) == 3 else r"row [13]\b")
            self.assertLessEqual(SOLVE_KEYS, report.keys())


class Choices(SolveTest, HostTest):
    def test_a_transpose_changes_the_shape_and_is_not_conjugated(self):
        for rows, cols in (9, 4), (4, 9):
            self.solve_alone(
                random_columns(rows, cols, True), random_columns(cols, 2), "--transpose"
            )

    def test_a_square_matrix_takes_qr_when_asked(self):
        self.solve_alone(random_columns(11, 11), random_columns(11, 2), "--method=qr", "--block=4")
        report = self.json("solve", "gen:poisson5:4", env={"AXEB_METHOD": "qr"})
        self.assertEqual(report["method"], "qr")

    def test_a_sparse_matrix_that_is_not_square_takes_it_unasked(self):
        entries = "1 1 1", "2 2 2", "3 1 1", "3 2 1"
        name = self.write("a.mtx", text("coordinate real general", "3 2 4", *entries))
        report = self.axeb("solve", name).stdout
        self.assertRegex(report, r"(?s)method +qr for least squares.*\nx +1, 1 \(")
        self.assertIn("qr for the least norm", self.axeb("solve", name, "--transpose").stdout)

    def test_without_b_a_tall_system_is_solved_by_ones(self):
        for arguments in ["gen:random:40x7"], ["gen:random:7x40", "--transpose"]:
            self.axeb("solve", *arguments, "-o", "x.mtx")
            self.assert_close(self.read("x.mtx").column(), 7 * [1], 1e-14)

    def test_one_that_is_too_large_is_refused_at_once(self):
        name = self.write("a.mtx", text("coordinate real general", "2000000 500000 1", "1 1 1"))
        for command in ["solve"], ["factor", "qr", "-o", "f"]:
            self.assertRegex(self.refusal(*command, name, exit_code=3), r"needs 800\d GB")

    def test_what_does_not_apply_is_refused(self):
        tall, b = "gen:random:3x2", self.write("b.mtx", array_text([1, 2]))
        for cause, *arguments in [
            ("3 x 2, but LU needs a square matrix; use --method qr", "solve", tall, "--method=lu"),
            ("but a Krylov method needs a square matrix", "solve", tall, "--method=cg"),
            ("is 2 x 1, but the matrix is 3 x 2 and needs columns of length 3", "solve", tall, b),
            ("the transposed matrix is 3 x 2", "solve", "gen:random:2x3", b, "--transpose"),
            ("--no-pivot does not apply to QR, the method for", "solve", tall, "--no-pivot"),
            ("--rtol does not apply to QR", "solve", "gen:random:2", "--method=qr", "--rtol=1e-3"),
            ("--x0 does not apply to QR", "solve", tall, "--x0", b),
            ("--x0 does not apply to QR", "solve", "gen:random:2x3", "--x0", b),
            ("--no-pivot does not apply", "factor", "qr", tall, "-o", "f", "--no-pivot"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.refusal(*arguments))
