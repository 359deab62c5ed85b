"""axeb solve --plot. The curves are read back through the picture's own axes."""

import math
import signal

from market import array_text, coordinate_text
from picture import Picture
from ranks import OnRanks, needs_mpi
from support import DeviceTest, HostTest
from systems import NO_SOLUTION, random_columns
from test_progress import RunTest

CG = "--method=cg", "--precond=none"


def diagonal(values):
    return coordinate_text(len(values), len(values), {(i, i): v for i, v in enumerate(values)})


def textbook_cg(values, steps):
    """The relative residuals for a diagonal matrix, and b = A times ones."""
    r = p = values
    squares = [sum(v * v for v in r)]
    for _ in range(steps):
        alpha = squares[-1] / sum(a * v * v for a, v in zip(values, p))
        r = [u - alpha * a * v for u, a, v in zip(r, values, p)]
        squares.append(sum(v * v for v in r))
        p = [u + squares[-1] / squares[-2] * v for u, v in zip(r, p)]
    return [math.sqrt(square / squares[0]) for square in squares]


class Drawing:
    def draw(self, *arguments, ranks=0, **options):
        arguments = *arguments, "--plot", "p.svg"
        if ranks:
            report = self.solve(ranks, *arguments, **options)
        else:
            report = self.json("solve", *arguments, **options)
        self.assertEqual(report["plot"], "p.svg")
        return report, Picture((self.folder / "p.svg").read_bytes())

    def assert_near(self, found, expected):
        self.assertAlmostEqual(math.log10(found), math.log10(expected), delta=0.02)

    def assert_check_is_marked(self, report, picture):
        _, residual = picture.marks("diamond")[0][1][0]
        self.assert_near(residual, report["relative_residual"])

    def lengths(self, picture):
        return [round(points[-1][0]) for _, points in picture.marks("curve")]

    def graded_columns(self, count):
        """On the matrix diag(1, 2, ...), CG takes k iterations for column k."""
        columns = [[int(i <= k) for i in range(count)] for k in range(count)]
        a = self.write("a.mtx", diagonal(range(1, count + 1)))
        return a, self.write("b.mtx", array_text(*columns)), *CG


class Curves(Drawing, DeviceTest):
    def test_the_curve_is_that_of_a_textbook_method(self):
        values = list(range(1, 101))
        report, picture = self.draw(self.write("a.mtx", diagonal(values)), *CG, "--rtol=1e-6")
        [(_, points)] = picture.marks("curve")
        expected = textbook_cg(values, report["iterations"])
        self.assertEqual([round(k) for k, _ in points], list(range(len(expected))))
        for (_, found), residual in zip(points, expected):
            self.assert_near(found, residual)
        self.assert_near(picture.marks("tolerance")[0][1][0][1], 1e-6)
        self.assert_check_is_marked(report, picture)


class Cases(Drawing, HostTest):
    def test_each_attempt_has_its_number_and_colour(self):
        files = self.write("a.mtx", NO_SOLUTION), self.write("b.mtx", array_text([1, 2]))
        report, picture = self.draw(*files, "--no-direct", exit_code=1)
        tried = [line.split()[1] for line in report["account"] if line.startswith("tried")]
        self.assertGreater(len(tried), 1)
        for number, method in enumerate(tried, 1):
            self.assertIn(f"{number}: {method}", picture.words)
        colours = [colour for colour, _ in picture.marks("curve")]
        self.assertEqual(colours, [colour for colour, _ in picture.marks("sign")])
        self.assertEqual(len(set(colours)), len(tried))
        self.assertIn(f"Not solved: {report['message']}", picture.words)

    def test_a_long_run_makes_a_small_file_with_both_its_ends(self):
        a = self.write("a.mtx", diagonal([1.1**k for k in range(200)]))
        flags = "--method=gmres", "--precond=none", "--restart=2", "--rtol=1e-12"
        report, picture = self.draw(a, *flags, "--max-iter=50000", exit_code=1)
        [(_, points)] = picture.marks("curve")
        self.assertEqual(report["iterations"], 50000)
        self.assertLess(picture.size, 25_000)
        self.assertAlmostEqual(points[-1][0], 50000, delta=20)
        self.assert_near(points[0][1], 1)
        self.assert_near(points[-1][1], report["relative_residual"])

    def test_of_many_columns_the_slowest_are_drawn(self):
        _, picture = self.draw(*self.graded_columns(12))
        self.assertEqual(sorted(self.lengths(picture)), list(range(5, 13)))
        self.assertIn("the 8 right-hand sides that took the most", picture.words)

    def test_an_absolute_tolerance_is_drawn_as_a_relative_one(self):
        _, picture = self.draw(self.write("a.mtx", diagonal([3, 4])), *CG, "--atol=0.05")
        self.assert_near(picture.marks("tolerance")[0][1][0][1], 0.01)

    def test_residuals_of_zero(self):
        a = self.write("a.mtx", diagonal([2, 2]))
        for files in [a], [a, self.write("b.mtx", array_text([0, 0]))]:
            self.assertIn("A and b: 0.00e+00", self.draw(*files)[1].words)

    def test_a_direct_solve_shows_its_steps(self):
        report, picture = self.draw("gen:mesh:50", "--method=direct")
        self.assertEqual(self.lengths(picture), [report["iterations"]])
        self.assertIn("a solve with the factors", picture.words)

    def test_a_dense_solve_shows_only_its_check(self):
        report, picture = self.draw("gen:random:50", "--method=refine")
        self.assertEqual(picture.marks("curve") + picture.marks("tolerance"), [])
        self.assertIn(f"{report['relative_residual']:.2e}", picture.words)
        self.assertIn("has no curve", self.draw("gen:random:50x5")[1].words)

    def test_a_solve_that_cannot_start_says_so(self):
        a = self.write("a.mtx", diagonal([0, 1]))
        for flags in ["--method=cg", "--precond=ilu0"], ["--method=lu"]:
            report, picture = self.draw(a, *flags, exit_code=1)
            self.assertIn(f"{report['message']} It ended before", picture.words)

    def test_bad_input_gives_no_picture(self):
        report = self.json("solve", self.write("a.mtx", "?"), "--plot", "p.svg", exit_code=2)
        self.assertEqual((report["plot"], self.files()), (None, ["a.mtx"]))

    def test_the_picture_replaces_neither_b_nor_the_guess_nor_x(self):
        a, v = self.write("a.mtx", diagonal([1, 2])), self.write("v.svg", array_text([1, 1]))
        for flags in [v], ["--x0", v]:
            self.assertIn("overwrite", self.refusal("solve", a, *flags, "--plot", v))
        self.assertIn("share", self.refusal("solve", a, "-o", "-", "--plot", "-"))


@needs_mpi
class AcrossRanks(Drawing, OnRanks, HostTest):
    def test_each_column_has_its_curve(self):
        _, picture = self.draw(*self.graded_columns(4), ranks=2)
        self.assertEqual(self.lengths(picture), [1, 2, 3, 4])

    def test_a_dense_solve(self):
        b = self.write("b.mtx", array_text(*random_columns(90, 1)))
        report, picture = self.draw("gen:random:90", b, "--block=8", ranks=2)
        self.assertIn(f"{report['relative_residual']:.2e}", picture.words)


class Interrupted(RunTest):
    def test_what_was_done_is_drawn(self):
        run = self.iterating("--plot", "p.svg", "--json")
        self.assertEqual(run.stop(), -signal.SIGINT)
        report, picture = run.report(), Picture((self.folder / "p.svg").read_bytes())
        [(_, points)] = picture.marks("curve")
        self.assertAlmostEqual(points[-1][0] / report["iterations"], 1, delta=0.05)
        self.assertIn("Not solved: interrupted", picture.words)
