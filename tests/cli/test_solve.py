"""axeb solve and axeb factor on small systems whose answers are known."""

import math

from market import array_text, parse, relative_residual, text
from support import DEVICE, PLAIN, DeviceTest, HostTest
from systems import GRID, A

METHODS = "bicgstab", "lu"
GAP_IN_ROW_2 = text("coordinate real general", "2 2 3", "1 1 1", "1 2 1", "2 1 1")


class Inputs(HostTest):
    def solve(self, a, b, *flags, method="bicgstab"):
        files = self.write("a.mtx", a), self.write("b.mtx", b)
        named = PLAIN if method == "bicgstab" else ("--method", method)
        report = self.json("solve", *files, "-o", "x.mtx", *named, *flags)
        return self.read("x.mtx"), report

    def test_row_sums_that_overflow_make_no_b(self):
        name = self.write("a.mtx", array_text([1, 1e308], [0, 1e308]))
        self.assertIn("sum of row 2", self.refusal("solve", name))

    def test_b_may_be_a_row_or_a_column_in_either_layout(self):
        for b in [
            array_text([8, 14, 11]),
            array_text([8], [14], [11]),
            text("coordinate real general", "3 1 3", "3 1 11", "1 1 8", "2 1 14"),
            text("coordinate integer general", "1 3 3", "1 1 8", "1 2 14", "1 3 11"),
        ]:
            x, _ = self.solve(A, b)
            self.assertEqual((x.form, x.cols), ("array real general", 1))
            self.assert_close(x.column(), [1, 2, 3], 1e-7)

    def test_one_complex_input_makes_the_system_complex(self):
        for method in METHODS:
            x, _ = self.solve(A, array_text([8j, 14j, 11j]), method=method)
            self.assert_close(x.column(), [1j, 2j, 3j], 1e-7)
            x, _ = self.solve(array_text([2j]), array_text([4]), method=method)
            self.assert_close(x.column(), [-2j], 1e-7)
        x, _ = self.solve(A, array_text([8, 14, 11]), "--x0", self.write("g", array_text([1j] * 3)))
        self.assert_close(x.column(), [1, 2, 3], 1e-7)

    def test_exact_guesses_need_no_iterations(self):
        self.write("x0.mtx", array_text([1, 2, 3], [1, 0, 0]))
        x, report = self.solve(A, array_text([8, 14, 11], [4, 1, 0]), "--x0=x0.mtx")
        self.assertEqual((report["iterations"], x), (0, self.read("x0.mtx")))

    def test_70000_right_hand_sides(self):
        b = array_text(*([2 * k] for k in range(70000)))
        for method in METHODS:
            x, report = self.solve(array_text([2]), b, method=method)
            self.assertEqual(report["right_hand_sides"], 70000)
            self.assert_close(list(x.entries.values()), range(70000), 1e-8)

    def test_sizes_must_agree(self):
        self.write("a.mtx", A)
        self.write("short.mtx", array_text([1, 2]))
        self.write("none.mtx", text("array real general", "3 0"))
        for cause, *arguments in [
            (
                "is 2 x 1, but the matrix is 3 x 3 and needs columns of length 3",
                "a.mtx",
                "short.mtx",
            ),
            ("none.mtx has no columns", "a.mtx", "none.mtx"),
            ("short.mtx is 2 x 1", "a.mtx", "--x0", "short.mtx"),
            ("a.mtx has 3 columns, but the right-hand side has 1", "a.mtx", "--x0", "a.mtx"),
            ("needs a square matrix", "short.mtx"),
        ]:
            self.assertIn(cause, self.refusal("solve", *arguments, "--method=bicgstab"))


class Reports(HostTest):
    def test_the_report_names_the_device_and_why_auto_chose_it(self):
        result = self.axeb("solve", GRID, *PLAIN, "--device=auto")
        self.assertRegex(result.stdout, r"device +cpu \(.+\)\n(.*\n)*result +solved in \d+ iter")
        self.assertEqual((result.stderr, self.files()), ("", []))

    def test_quiet_prints_nothing(self):
        result = self.axeb("solve", GRID, "--quiet")
        self.assertEqual(result.stdout + result.stderr, "")

    def test_x_on_standard_output_moves_the_report_aside(self):
        result = self.axeb("solve", GRID, "-o", "-")
        self.assert_close(parse(result.stdout).column(), [1] * 216, 1e-6)
        self.assertIn("solved in", result.stderr)

    def test_profile_adds_the_phases(self):
        self.assertGreater(self.json("solve", GRID, *PLAIN, "--profile")["seconds"]["apply"], 0)


class Checkers(HostTest):
    def test_they_fail_on_a_corrupted_x(self):
        a, b = parse(A), [8, 14, 11]
        self.assertEqual(relative_residual(a, [1, 2, 3], b), 0)
        for x in [1, 2, 3.00001], [1, math.nan, 3]:
            self.assertFalse(relative_residual(a, x, b) <= 1e-8)
            self.assertRaises(AssertionError, self.assert_close, x, [1, 2, 3], 1e-7)


class Solving(DeviceTest):
    def test_the_device_is_listed(self):
        names = [device["name"] for device in self.json("devices")["devices"]]
        self.assertIn(DEVICE, [name.partition(":")[0] for name in names])

    def test_each_column_of_x_meets_the_tolerance(self):
        a = self.load(GRID)
        columns = [[(i * k) % 7 - 2.5 for i in range(a.rows)] for k in (1, 2, 3)]
        self.write("b.mtx", array_text(*columns))
        report = self.json("solve", GRID, "b.mtx", "-o", "x.mtx", *PLAIN, "--rtol", "1e-11")
        x = self.read("x.mtx")
        worst = max(relative_residual(a, x.column(k), b) for k, b in enumerate(columns))
        self.assertLessEqual(worst, 1e-11)
        self.assertAlmostEqual(report["relative_residual"], worst, delta=1e-14)
        self.assertTrue(report["device"].startswith(DEVICE))
        self.assertEqual((report["rows"], report["nnz"]), (216, len(a.entries)))

    def test_falling_short_keeps_the_earlier_output_and_the_best_iterate_apart(self):
        self.write("x.mtx.gz", "earlier")
        report = self.json("solve", GRID, *PLAIN, "--max-iter", "2", "-o", "x.mtx.gz", exit_code=1)
        self.assertIn("x.unsolved.mtx.gz", report["message"])
        self.assertEqual((self.folder / "x.mtx.gz").read_text(), "earlier")
        a, best = self.load(GRID), self.read("x.unsolved.mtx.gz").column()
        residual = relative_residual(a, best, a.times([1] * a.rows))
        self.assertAlmostEqual(report["relative_residual"], residual, delta=1e-12)

    def test_a_zero_pivot_is_named_from_1_and_writes_nothing(self):
        self.write("a.mtx", GAP_IN_ROW_2)
        flags = *PLAIN, "-o", "x.mtx"
        message = self.refusal("solve", "a.mtx", *flags, exit_code=1)
        self.assertRegex(message, r"row 2\b.*set precond to auto")
        report = self.json("factor", "ilu0", "a.mtx", "-o", "f", exit_code=1)
        self.assertEqual((report["status"], report["zero_pivot_row"]), ("zero_pivot", 2))
        self.assertEqual(self.files(), ["a.mtx"])


class Factoring(DeviceTest):
    def factoring_error(self, source, *flags):
        """The largest entry of L U - A on A's pattern."""
        self.axeb("factor", "ilu0", source, "-o", "f", *flags)
        a = self.load(source)
        lower, upper, p = (self.read(f"f.{part}.mtx").entries for part in "LUP")
        self.assertEqual(p, {(i, i): 1 for i in range(a.rows)})
        self.assertEqual({place: lower[place] for place in p}, p)
        self.assertEqual(lower.keys(), {(i, j) for i, j in a.entries if i >= j})
        self.assertEqual(upper.keys(), {(i, j) for i, j in a.entries if i <= j})
        return max(
            abs(sum(lower.get((i, k), 0) * upper.get((k, j), 0) for k in range(i + 1)) - value)
            for (i, j), value in a.entries.items()
        )

    def test_real_factors(self):
        self.assertLess(self.factoring_error(GRID), 1e-14)

    def test_factors_beyond_single_precision_ignore_the_option_for_solves(self):
        entries = "1 1 1", "2 1 1e60", "2 2 1"
        name = self.write("a.mtx", text("coordinate real general", "2 2 3", *entries))
        self.assertEqual(self.factoring_error(name, "--factor-precision=single"), 0)

    def test_standard_output_is_no_prefix(self):
        self.assertIn("standard output", self.refusal("factor", "ilu0", GRID, "-o", "-"))
        self.assertEqual(self.files(), [])

    def test_complex_factors(self):
        name = self.write("a.mtx", array_text([3 + 1j, 1j], [2, 5 - 2j]))
        self.assertLess(self.factoring_error(name), 1e-14)
