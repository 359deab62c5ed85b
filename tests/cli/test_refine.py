"""axeb solve --method refine, against plain arithmetic."""

import math

from market import EPSILON, array_text, text, transposed
from ranks import OnRanks, needs_mpi
from support import DEVICE, DeviceTest, HostTest
from systems import ZERO_COLUMN_2, random_columns
from test_lu import SPARSE, SolveTest


def nearly_singular(n):
    """Half of its columns repeat the others to within 1e-11."""
    columns = random_columns(n, n)
    pairs = [*zip(columns[::2], columns[1::2])]
    return [u for u, _ in pairs] + [[p + 1e-11 * q for p, q in zip(u, v)] for u, v in pairs]


class RefineTest(SolveTest):
    def assert_refined(self, report, view=lambda a: a):
        """By dsgesv's test, with one epsilon more for the rounding of this residual."""
        told = report["method"], report["factor_precision"], report["fell_back"]
        self.assertEqual(told, ("refine", "single", False))
        self.assertRegex(report["account"][0], rf"single precision.* {report['iterations']} step")
        a, b, x = view(self.read("a.mtx")), self.read("b.mtx"), self.read("x.mtx")
        a_norm = max(sum(map(abs, row)) for row in zip(*map(a.column, range(a.cols))))
        for k in range(b.cols):
            bound = (math.sqrt(a.rows) / 2 + 1) * EPSILON * a_norm * max(map(abs, x.column(k)))
            for wanted, found in zip(b.column(k), a.times(x.column(k))):
                self.assertLessEqual(abs(wanted - found), bound)

    def assert_fell_back(self, report):
        told = report["method"], report["factor_precision"], report["fell_back"]
        self.assertEqual(told, ("lu", "double", True))
        self.assertRegex(" ".join(report["account"]), "single precision.*double precision")
        self.assertLess(self.worst_error(), 4 * EPSILON)


class Solving(RefineTest, DeviceTest):
    def test_several_right_hand_sides_reach_double_precision(self):
        report = self.solve(random_columns(70, 70), random_columns(70, 3), "--method=refine")
        self.assert_refined(report)
        self.assertTrue(report["device"].startswith(DEVICE))

    def test_a_complex_transpose_is_not_conjugated(self):
        a, b = random_columns(20, 20, True), random_columns(20, 2, True)
        self.assert_refined(self.solve(a, b, "--method=refine", "--transpose"), transposed)

    def test_a_matrix_beyond_single_precision_falls_back(self):
        a, b = nearly_singular(160), random_columns(160, 1)
        self.assert_fell_back(self.solve(a, b, "--method=refine"))


class Choices(HostTest):
    def test_the_report_gives_the_account(self):
        report = self.axeb("solve", "gen:random:50", "--method=refine").stdout
        for line in "strategy +LU in single", "method +refine with partial", r"after \d+ steps? of":
            self.assertRegex(report, line)

    def test_abandoned_steps_are_not_told_as_the_result(self):
        name = self.write("a.mtx", array_text(*nearly_singular(160)))
        report = self.axeb("solve", name, "--method=refine").stdout
        self.assertRegex(report, r"(?s)strategy .*given up.*method +lu .*result +solved\n")

    def test_other_methods_do_not_fall_back(self):
        for method in "lu", "qr", "gmres":
            report = self.json("solve", SPARSE, "--method", method)
            self.assertEqual((report["method"], report["fell_back"]), (method, False))
        self.assertEqual(self.json("solve", SPARSE, "--method=lu")["account"], [])

    def test_a_sparse_matrix_is_refined_when_asked(self):
        report = self.json("solve", SPARSE, "-o", "x.mtx", env={"AXEB_METHOD": "refine"})
        self.assertEqual(report["method"], "refine")
        self.assert_close(self.read("x.mtx").column(), [1] * 64, 1e-13)

    def test_an_empty_system_is_solved(self):
        name = self.write("a.mtx", text("array real general", "0 0"))
        self.assertEqual(self.json("solve", name, "--method=refine")["status"], "solved")

    def test_a_singular_matrix_gets_the_verdict_of_lu(self):
        name = self.write("a.mtx", ZERO_COLUMN_2)
        report = self.json("solve", name, "--method=refine", "-o", "x.mtx", exit_code=1)
        self.assertEqual((report["status"], report["fell_back"]), ("singular", True))
        self.assertIn("U(2, 2)", report["message"])
        self.assertEqual(self.files(), ["a.mtx"])

    def test_what_does_not_apply_is_refused(self):
        for cause, *arguments in [
            ("--max-iter does not apply to refined LU\n", SPARSE, "--max-iter=5"),
            ("--factor-precision does not apply", SPARSE, "--factor-precision=double"),
            ("use --method qr", "gen:random:9x4"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.refusal("solve", *arguments, "--method=refine"))


@needs_mpi
class AcrossRanks(RefineTest, OnRanks, DeviceTest):
    def solve_on_grid(self, a, b, *flags):
        files = self.write_system(a, b)
        return OnRanks.solve(self, 2, *files, "-o", "x.mtx", "--method=refine", *flags)

    def test_a_transposed_system_is_refined(self):
        a, b = random_columns(45, 45), random_columns(45, 2)
        report = self.solve_on_grid(a, b, "--grid=2x1", "--block=4", "--transpose")
        self.assert_refined(report, transposed)
        self.assertEqual(report["grid"], "2x1")

    def test_all_ranks_fall_back(self):
        self.assert_fell_back(self.solve_on_grid(nearly_singular(160), random_columns(160, 1)))
