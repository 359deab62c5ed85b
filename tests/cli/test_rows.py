"""axeb solve by a Krylov method, with the rows split over MPI ranks."""

import gzip
import random

from market import array_text, parse, relative_residual, text
from ranks import ALONE, OnRanks, needs_mpi
from support import DEVICE, PLAIN, SOLVE_KEYS, DeviceTest, HostTest
from systems import GRID, A, random_columns


def shuffled_hermitian(rows):
    """Positive definite, with each diagonal entry in two halves and the lines in no order."""
    lines = 2 * [f"{i} {i} 2.5 0" for i in range(1, rows + 1)]
    lines += [f"{i} {i - 1} -1 0.5" for i in range(2, rows + 1)]
    lines += [f"{i} {i - rows // 2} 0 1" for i in range(rows // 2 + 1, rows + 1)]
    random.Random(1).shuffle(lines)
    return text("coordinate complex hermitian", f"{rows} {rows} {len(lines)}", *lines)


@needs_mpi
class Solving(OnRanks, DeviceTest):
    def test_the_rows_go_to_all_ranks_whatever_the_grid(self):
        flags = *PLAIN, "--grid=2x2", "--overlap=1", "--profile"
        report = self.solve(5, "gen:convdiff7:7", "-o", "x.mtx", *flags)
        a = self.load("gen:convdiff7:7", "--device=cpu")
        self.assert_solves(a, self.read("x.mtx"))
        self.assertLessEqual(SOLVE_KEYS, report.keys())
        self.assert_has(report, ranks=5, grid=None, block=None, rows=343, nnz=len(a.entries))
        self.assertTrue(report["device"].startswith(DEVICE))
        self.assertTrue(report["transport"])
        for phase in "spmv", "apply", "communication":
            self.assertGreater(report["seconds"][phase], 0)

    def test_a_gzipped_triangle_on_standard_input_with_real_columns_and_a_guess(self):
        a, b = shuffled_hermitian(41), random_columns(41, 3)
        packed = gzip.compress(a.encode()).decode(errors="surrogateescape")
        guess = self.write("x0.mtx", text("coordinate real general", "1 41 1", "1 40 3"))
        arguments = "-", self.write("b.mtx", array_text(*b)), "--x0", guess, "-o", "-"
        flags = "--method=cg", "--precond=ilu0", "--message-bytes=512"
        result = self.mpirun(2, "solve", *arguments, *flags, input=packed)
        self.assert_solves(parse(a), parse(result.stdout), b)
        self.assertEqual(result.stderr.count("2 of 2, each with a run of rows"), 1)
        self.assertEqual(result.stderr.count("\ndevice "), 1)


@needs_mpi
class Choices(OnRanks, HostTest):
    def test_one_rank_gives_the_report_of_one_process(self):
        alone = self.json("solve", GRID, *PLAIN)
        report = self.json("solve", GRID, *PLAIN, "--grid=1x1", "-o", "x.mtx", env=ALONE)
        self.assert_solves(self.load(GRID), self.read("x.mtx"))
        self.assertEqual(list(report), list(alone))
        for key in "ranks", "grid", "transport", "nnz", "method", "precond", "right_hand_sides":
            self.assertEqual(report[key], alone[key])

    def test_an_array_with_fewer_rows_than_ranks_keeps_exact_complex_guesses(self):
        b = self.write("b.mtx", array_text([8j, 14j, 11j], [4, 1, 0]))
        guess = self.write("x0.mtx", array_text([1j, 2j, 3j], [1, 0, 0]))
        arguments = self.write("a.mtx", A), b, "--x0", guess, "-o", "x.mtx", *PLAIN
        self.assert_has(self.solve(5, *arguments), ranks=5, iterations=0, right_hand_sides=2)
        self.assertEqual(self.read("x.mtx"), self.read("x0.mtx"))

    def test_the_first_values_come_from_several_ranks(self):
        a = text("coordinate real general", "5 5 5", *(f"{i} {i} 2" for i in range(1, 6)))
        files = self.write("a.mtx", a), self.write("b.mtx", array_text([2, 4, 6, 8, 10]))
        result = self.axeb("solve", *files, *PLAIN, program=self.launcher(3))
        self.assertRegex(result.stdout, r"\nx +1, 2, 3, 4, \.\.\.")


@needs_mpi
class Failures(OnRanks, HostTest):
    def test_falling_short_keeps_the_earlier_output_and_the_best_iterate_apart(self):
        self.write("x.mtx", "earlier")
        report = self.solve(3, GRID, *PLAIN, "--max-iter=2", "-o", "x.mtx", exit_code=1)
        self.assert_has(report, status="iteration_limit", output="x.unsolved.mtx", ranks=3)
        self.assertEqual((self.folder / "x.mtx").read_text(), "earlier")
        a, best = self.load(GRID), self.read("x.unsolved.mtx").column()
        residual = relative_residual(a, best, a.times([1] * a.rows))
        self.assertAlmostEqual(report["relative_residual"], residual, delta=1e-12)

    def test_a_fault_in_the_last_rows_ends_all_ranks_with_one_message(self):
        for exit_code, cause, *last_lines in [
            (1, r"row 4\b.*set precond to auto", "4 1 1", "4 2 1"),
            (2, "the sum of row 4 overflows", "4 3 1e308", "4 4 1e308"),
            (2, "^a.mtx:7: column 5 is outside", "4 4 1", "4 5 1"),
        ]:
            with self.subTest(cause):
                lines = "4 4 5", "1 1 1", "2 2 1", "3 3 1", *last_lines
                name = self.write("a.mtx", text("coordinate real general", *lines))
                flags = *PLAIN, "-o", "x.mtx"
                report = self.solve(2, name, *flags, exit_code=exit_code)
                self.assertRegex(report["message"], cause)
                self.assertLessEqual(SOLVE_KEYS, report.keys())
                self.assertEqual(self.files(), ["a.mtx"])
