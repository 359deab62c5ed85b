"""What axeb solve chooses for a sparse system, its transpose, and the sides in A's file."""

import re

import samples
from market import Matrix, array_text, coordinate_text, text, transposed
from ranks import OnRanks, needs_mpi
from support import DEVICE, PLAIN, DeviceTest, HostTest
from systems import GRID, NO_SOLUTION, A, random_columns


def ring(rows, shift=0, value=-1):
    """Unsymmetric, and dominant once its rows are moved back by `shift`."""
    entries = {}
    for i in range(rows):
        for distance, entry in (0, 4 + i % 3), (1, value), (5, -1.5):
            entries[(i + shift) % rows, (i + distance) % rows] = entry
    return Matrix(rows, rows, entries, "")


def market_text(a):
    return coordinate_text(a.rows, a.cols, a.entries)


def with_sides(kind, rows, sides):
    header = f"{'F':14}{len(sides):14}{0:14}\n"
    return samples.boeing(kind, rows, header, samples.cards("%11.4E", 3, samples.flat(sides)))


class Choosing(DeviceTest):
    def test_a_matrix_without_a_diagonal_is_solved_with_nothing_named(self):
        a, b = ring(60, shift=20), random_columns(60, 2)
        files = self.write("a.mtx", market_text(a)), self.write("b.mtx", array_text(*b))
        for flags in [], ["--no-direct"]:
            report = self.json("solve", *files, "-o", "x.mtx", *flags)
            self.assert_solves(a, self.read("x.mtx"), b)
            self.assertTrue(report["device"].startswith(DEVICE))
            self.assertTrue(report["account"] and all(report["account"]))
        self.assertNotEqual(report["method"], "direct")

    def test_the_transpose_is_not_conjugated_and_takes_many_sides(self):
        a, b = ring(40, value=-1 + 1j), random_columns(40, 3)
        files = self.write("a.mtx", market_text(a)), self.write("b.mtx", array_text(*b))
        for flags in PLAIN, ["--method=direct"]:
            report = self.json("solve", *files, "-o", "x.mtx", "--transpose", *flags)
            self.assert_solves(transposed(a), self.read("x.mtx"), b)
            self.assert_has(report, right_hand_sides=3, b_source="argument")


class Methods(HostTest):
    def test_gmres_and_direct_take_an_array_too(self):
        name = self.write("a.mtx", A)
        for method in "gmres", "direct":
            report = self.json("solve", name, "-o", "x.mtx", "--method", method)
            self.assert_has(report, method=method, b_source="ones")
            self.assert_close(self.read("x.mtx").column(), [1, 1, 1], 1e-7)

    def test_without_b_a_transposed_system_is_solved_by_ones(self):
        name = self.write("a.mtx", market_text(ring(30)))
        self.assertIn(
            "A's transpose", self.axeb("solve", name, "--transpose", "-o", "x.mtx").stdout
        )
        self.assert_close(self.read("x.mtx").column(), [1] * 30, 1e-7)

    def test_one_guess_serves_every_side(self):
        b = self.write("b.mtx", array_text([8, 14, 11], [8, 14, 11]))
        guess = self.write("x0.mtx", array_text([1, 2, 3]))
        report = self.json("solve", self.write("a.mtx", A), b, "--x0", guess, *PLAIN)
        self.assert_has(report, iterations=0, right_hand_sides=2)

    def test_the_report_has_the_ordering_and_the_fill(self):
        flags = "--method=gmres", "--precond=iluk", "--ordering=rcm"
        report = self.json("solve", GRID, *flags)
        self.assert_has(report, method="gmres", precond="iluk", ordering="rcm")
        self.assertGreater(report["fill"], 1)
        line = f"rcm ordering, {report['fill']:.2f} times the entries of A"
        self.assertIn(line, self.axeb("solve", GRID, *flags).stdout)

    def test_a_direct_solve_estimates_the_condition_and_warns(self):
        lines = "2 2 4", "1 1 1", "1 2 1", "2 1 1", f"2 2 {1 + 2**-46!r}"
        name = self.write("a.mtx", text("coordinate real general", *lines))
        report = self.json("solve", name, "--method=direct")
        self.assertAlmostEqual(report["condition_estimate"] / 2**48, 1, delta=0.7)
        result = self.axeb("solve", name, "--method=direct")
        self.assertRegex(result.stdout, r"method +direct\b(.*\n)*condition +about \d\.\de\+14")
        self.assertIn(f"warning: {report['warning']}", result.stderr)

    def test_the_account_is_told_on_failure_too(self):
        files = self.write("a.mtx", NO_SOLUTION), self.write("b.mtx", array_text([1, 2]))
        account = self.json("solve", *files, exit_code=1)["account"]
        self.assertGreater(len(account), 1)
        told = "\nstrategy   " + "\n           ".join(account) + "\n"
        self.assertIn(told, self.axeb("solve", *files, exit_code=1).stdout)

    def test_options_that_would_be_ignored_are_refused(self):
        for cause, *arguments in [
            (
                "--precond does not apply to a sparse direct",
                GRID,
                "--method=direct",
                "--precond=ic0",
            ),
            (
                "--max-fill does not apply to a sparse direct",
                GRID,
                "--method=direct",
                "--max-fill=2",
            ),
            ("--no-direct does not apply to LU", "gen:flipped:3", "--no-direct"),
            ("a sparse direct solve needs a square matrix", "gen:random:3x2", "--method=direct"),
        ]:
            self.assertIn(cause, self.refusal("solve", *arguments))
        message = self.refusal("factor", "ilu0", GRID, "-o", "f", "--ordering=rcm")
        self.assertIn("--ordering does not apply", message)

    def test_help_gives_each_option_once_under_its_heading(self):
        help_text = self.axeb("solve", "--help").stdout
        keys = re.findall(r"^  (?:-o, )?--([\w-]+)", help_text, re.MULTILINE)
        self.assertEqual(len(keys), len(set(keys)))
        for heading, key in ("sparse solves", "no-direct"), ("incomplete factors", "max-fill"):
            self.assertRegex(help_text, rf"\nFor {heading}:\n(.+\n)*  --{key} ")


class SidesInTheFile(OnRanks, HostTest):
    def setUp(self):
        super().setUp()
        self.a, self.b = Matrix(4, 4, samples.nonzeros(samples.A), ""), samples.B
        self.write("a.rua", with_sides("RUA", samples.A, self.b))

    def test_they_are_used_by_every_kind_of_method_and_the_report_says_so(self):
        for method in "auto", "lu", "qr":
            report = self.json("solve", "a.rua", "-o", "x.mtx", "--method", method)
            self.assert_has(report, b_source="matrix_file", right_hand_sides=2)
            self.assert_solves(self.a, self.read("x.mtx"), self.b)
        self.assertIn("the right-hand sides in A's file", self.axeb("solve", "a.rua").stdout)

    def test_a_complex_guess_makes_them_complex(self):
        self.axeb("solve", "a.rua", "-o", "x.mtx", "--x0", self.write("g", array_text([1j] * 4)))
        self.assert_solves(self.a, self.read("x.mtx"), self.b)

    def test_b_takes_their_place(self):
        b = random_columns(4, 1)
        self.axeb("solve", "a.rua", self.write("b.mtx", array_text(*b)), "-o", "x.mtx")
        self.assert_solves(self.a, self.read("x.mtx"), b)

    def test_those_of_a_tall_matrix_serve_least_squares_but_not_its_transpose(self):
        self.write("a.rra", with_sides("RRA", [[1], [1]], [[1, 5]]))
        self.assert_has(self.json("solve", "a.rra", "-o", "x.mtx"), method="qr")
        self.assert_close(self.read("x.mtx").column(), [3], 1e-14)
        self.assert_has(self.json("solve", "a.rra", "--transpose"), b_source="ones")

    def test_info_counts_them_and_convert_writes_them(self):
        self.assert_has(self.json("info", "a.rua"), format="Harwell-Boeing", right_hand_sides=2)
        self.assert_has(self.json("info", GRID), format="generated", right_hand_sides=0)
        self.assertIn("--sides", self.axeb("convert", "a.rua", "a.mtx").stdout)
        self.axeb("convert", "a.rua", "b.mtx", "--sides")
        self.assertEqual([self.read("b.mtx").column(k) for k in range(2)], self.b)
        self.assertIn("no right-hand sides", self.refusal("convert", "a.mtx", "c.mtx", "--sides"))

    @needs_mpi
    def test_they_reach_the_ranks(self):
        for flags in PLAIN, ["--method=lu", "--grid=2x1", "--block=1"]:
            self.assert_has(self.solve(3, "a.rua", "-o", "x.mtx", *flags), b_source="matrix_file")
            self.assert_solves(self.a, self.read("x.mtx"), self.b)


class OtherOutputs(HostTest):
    def test_x_reads_back_exactly_from_each_format(self):
        b = self.write("b.mtx", array_text(*random_columns(216, 2, True)))
        for name in "x.mtx", "x.npy", "x.csv":
            self.axeb("solve", GRID, b, "-o", name, *PLAIN)
            self.assertEqual(self.load(name).entries, self.read("x.mtx").entries)
        self.assertEqual((self.folder / "x.npy").read_bytes()[:6], b"\x93NUMPY")

    def test_the_best_iterate_keeps_the_format(self):
        self.axeb("solve", GRID, "-o", "x.npy", "--max-iter=1", *PLAIN, exit_code=1)
        self.assertEqual(self.files(), ["x.unsolved.npy"])

    def test_convert_tells_the_form_that_it_wrote(self):
        name = self.write("a.mtx", text("coordinate real symmetric", "2 2 2", "1 1 3", "2 1 4"))
        for output, layout in ("a.csv", "array"), ("a.npy", "array"), ("a.npz", "coordinate"):
            self.assert_has(self.json("convert", name, output), layout=layout, symmetry="general")
            self.assertEqual(self.load(output).nonzeros(), {(0, 0): 3, (0, 1): 4, (1, 0): 4})
        message = self.refusal("convert", name, "b.csv", "--layout=coordinate")
        self.assertIn("only to Matrix Market", message)


@needs_mpi
class AcrossRanks(OnRanks, HostTest):
    def test_the_transpose_is_split_too(self):
        a, b = ring(23, value=-1 + 1j), random_columns(23, 2)
        files = self.write("a.mtx", market_text(a)), self.write("b.mtx", array_text(*b))
        report = self.solve(3, *files, "-o", "x.mtx", "--transpose")
        self.assert_solves(transposed(a), self.read("x.mtx"), b)
        self.assertTrue(report["account"])

    def test_a_transpose_with_fewer_rows_than_ranks_is_solved_by_ones(self):
        self.solve(4, self.write("a.mtx", A), "-o", "x.mtx", "--transpose", "--method=gmres")
        self.assert_close(self.read("x.mtx").column(), [1, 1, 1], 1e-7)

    def test_a_direct_solve_is_left_to_one_process(self):
        self.assertIn("one process", self.solve(2, GRID, "--method=direct", exit_code=2)["message"])
        files = self.write("a.mtx", NO_SOLUTION), self.write("b.mtx", array_text([1, 2]))
        message = self.solve(2, *files, exit_code=1)["message"]
        self.assertIn("one process can also factor the matrix directly", message)
