"""axeb solve --method lu and axeb factor lu, against plain arithmetic."""

import math
from fractions import Fraction

from market import EPSILON, array_text, norm, parse, text, transposed
from support import DEVICE, DeviceTest, HostTest
from systems import ZERO_COLUMN_2, hilbert, random_columns

SPARSE = "gen:convdiff7:4"


def wilkinson(n):
    """Partial pivoting doubles its last column at each step."""
    return [[1 if j in (i, n - 1) else -(i > j) for i in range(n)] for j in range(n)]


def backward_error(a, x, b):
    residual = norm(bi - yi for bi, yi in zip(b, a.times(x)))
    return residual / (norm(a.entries.values()) * norm(x) + norm(b))


def exact_condition(columns):
    """In the one norm, by Gauss and Jordan's elimination in fractions."""
    n = len(columns)
    rows = [[*map(Fraction, c), *(int(i == j) for i in range(n))] for j, c in enumerate(columns)]
    for k in range(n):
        pivot = [value / rows[k][k] for value in rows[k]]
        rows = [[v - row[k] * p for v, p in zip(row, pivot)] for row in rows]
        rows[k] = pivot
    return max(sum(map(abs, c)) for c in columns) * max(sum(map(abs, row[n:])) for row in rows)


def factoring_error(a, lower, upper, p):
    """|P A - L U| / (n |A| epsilon), in Frobenius norms."""
    differences = [
        pa - lu
        for j in range(a.cols)
        for pa, lu in zip(p.times(a.column(j)), lower.times(upper.column(j)))
    ]
    return norm(differences) / (max(a.rows, a.cols) * norm(a.entries.values()) * EPSILON)


class Checkers(HostTest):
    def test_they_fail_on_a_corrupted_result(self):
        a, identity = parse(array_text([2, 0], [1, 4])), parse(array_text([1, 0], [0, 1]))
        self.assertEqual(backward_error(a, [1, 1], [3, 4]), 0)
        self.assertEqual(factoring_error(a, identity, a, identity), 0)
        for wrong in 4 + 1e-12, math.nan:
            self.assertFalse(backward_error(a, [1, wrong / 4], [3, 4]) < 30 * EPSILON)
            upper = parse(array_text([2, 0], [1, wrong]))
            self.assertFalse(factoring_error(a, identity, upper, identity) < 30)


class SolveTest:
    def solve(self, a, b, *flags, exit_code=0):
        files = self.write_system(a, b)
        return self.json("solve", *files, "-o", "x.mtx", *flags, exit_code=exit_code)

    def worst_error(self, name="x.mtx", view=lambda a: a):
        a, b, x = view(self.read("a.mtx")), self.read("b.mtx"), self.read(name)
        self.assertEqual((x.rows, x.cols), (b.rows, b.cols))
        errors = [backward_error(a, x.column(k), b.column(k)) for k in range(b.cols)]
        self.assertTrue(all(map(math.isfinite, errors)))
        return max(errors)


class Solving(SolveTest, DeviceTest):
    def test_a_dense_file_takes_lu_for_all_its_right_hand_sides(self):
        report = self.solve(random_columns(70, 70), random_columns(70, 3), "--block=16")
        self.assertEqual((report["method"], report["right_hand_sides"]), ("lu", 3))
        self.assertTrue(report["device"].startswith(DEVICE))
        self.assertLess(self.worst_error(), 4 * EPSILON)
        self.assertLess(abs(math.log2(report["backward_error"] / self.worst_error())), 2)
        self.assertGreater(report["flop_rate"], 0)
        self.assertIsNone(report["warning"])

    def test_a_complex_transpose_is_not_conjugated(self):
        self.solve(random_columns(20, 20, True), random_columns(20, 2, True), "--transpose")
        self.assertLess(self.worst_error(view=transposed), 4 * EPSILON)

    def test_flipped_needs_pivoting(self):
        self.axeb("solve", "gen:flipped:300", "-o", "x.mtx")
        self.assert_close(self.read("x.mtx").column(), [1] * 300, 1e-10)
        report = self.json("solve", "gen:flipped:300", "--no-pivot", "-o", "y.mtx", exit_code=1)
        self.assertEqual((report["status"], self.files()), ("zero_pivot", ["x.mtx"]))
        self.assertRegex(report["message"], r"row 1\b.*leave out --no-pivot")

    def test_refinement_mends_moderate_growth(self):
        report = self.solve(wilkinson(50), random_columns(50, 1))
        self.assertGreater(report["iterations"], 0)
        self.assertLess(self.worst_error(), 8 * EPSILON)

    def test_growth_beyond_mending_is_named_and_leaves_the_best_iterate(self):
        report = self.solve(wilkinson(200), random_columns(200, 1), exit_code=1)
        self.assertEqual(report["status"], "inaccurate")
        self.assertNotIn("x.mtx", self.files())
        self.assertAlmostEqual(self.worst_error("x.unsolved.mtx") / report["backward_error"], 1, 3)

    def test_profile_gives_the_phases_of_lu(self):
        seconds = self.json("solve", "gen:random:300", "--profile", "--block=32")["seconds"]
        self.assertGreater(min(seconds[phase] for phase in ("panel", "swaps", "update")), 0)
        self.assertEqual(seconds["transfers"] > 0, DEVICE != "cpu")


class Verdicts(SolveTest, HostTest):
    def test_the_condition_estimate_is_a_close_lower_bound_at_any_scale(self):
        a = random_columns(8, 8)
        for flags, columns in ((), a), (("--transpose",), [*zip(*a)]):
            for scale in 1, 2.0**400, 2.0**-1000:
                scaled = [[scale * value for value in column] for column in a]
                estimate = self.solve(scaled, scaled, *flags)["condition_estimate"]
                self.assertTrue(0.5 < estimate / exact_condition(columns) < 1 + 1e-9)

    def test_few_digits_bring_a_warning(self):
        name = self.write("a.mtx", array_text(*hilbert(11)))
        self.assertIn("few digits", self.json("solve", name)["warning"])
        self.assertRegex(self.axeb("solve", name).stderr, "^axeb: warning: .*few digits")
        self.assertEqual(self.axeb("solve", name, "--quiet").stderr, "")

    def test_no_digits_mean_singular_unless_the_residual_meets_the_tolerance(self):
        report = self.solve(hilbert(20), random_columns(20, 1), exit_code=1)
        self.assertEqual(report["status"], "singular")
        self.assertIn("no digit", self.json("solve", "a.mtx")["warning"])
        self.solve([[1, 0], [0, 1e-30]], [[1, 1]])
        self.assert_close(self.read("x.mtx").column(), [1, 1e30], EPSILON)

    def test_a_residual_that_rounds_to_zero_does_not_hide_that_there_is_no_solution(self):
        a = [[1, 4, 7], [2, 5, 8], [3, 6, 9]]
        for b in [1, 0, 0], [8, 0, 0], [0, 16, 0], [0, 0, 1]:
            self.assertEqual(self.solve(a, [b], exit_code=1)["status"], "singular")

    def test_a_zero_column_is_singular_and_writes_nothing(self):
        report = self.json("solve", self.write("a.mtx", ZERO_COLUMN_2), "-o", "x.mtx", exit_code=1)
        self.assertEqual((report["status"], self.files()), ("singular", ["a.mtx"]))
        self.assertIn("U(2, 2)", report["message"])

    def test_a_solution_beyond_the_range_is_an_overflow(self):
        self.assertEqual(self.solve([[1e-300]], [[1e300]], exit_code=1)["status"], "overflow")


class Choices(HostTest):
    def test_the_report_gives_the_rate_the_condition_and_the_reason_for_the_cpu(self):
        report = self.axeb("solve", "gen:flipped:10", "--device=auto").stdout
        for line in r"device +cpu \(.*small", "lu with partial .* GFLOP/s", r"about 6\.0e\+01":
            self.assertRegex(report, line)

    def test_an_empty_system_is_solved_and_shows_no_values(self):
        report = self.axeb("solve", self.write("a.mtx", text("array real general", "0 0"))).stdout
        self.assertRegex(report, "result +solved")
        self.assertNotIn("\nx ", report)

    def test_a_sparse_matrix_takes_lu_when_asked(self):
        self.assertEqual(self.json("solve", SPARSE, env={"AXEB_METHOD": "lu"})["method"], "lu")
        self.axeb("solve", SPARSE, "--method=lu", "--precond=none", "--no-pivot", "-o", "x.mtx")
        self.assert_close(self.read("x.mtx").column(), [1] * 64, 1e-14)

    def test_without_b_a_transposed_system_is_solved_by_ones_too(self):
        for name in SPARSE, "gen:random:64":
            self.axeb("solve", name, "--method=lu", "--transpose", "-o", "x.mtx")
            self.assert_close(self.read("x.mtx").column(), [1] * 64, 1e-11)

    def test_a_sparse_matrix_too_large_for_lu_is_refused_at_once(self):
        message = self.refusal("solve", "gen:poisson5:1000", "--method=lu", exit_code=3)
        self.assertRegex(message, r"needs 800\d GB")

    def test_what_does_not_apply_is_refused(self):
        dense = "gen:flipped:5"
        for cause, *arguments in [
            ("--precond does not apply to LU, the default", "solve", dense, "--precond=ilu0"),
            ("--max-iter does not apply to LU", "solve", SPARSE, "--method=lu", "--max-iter=5"),
            ("add --method lu", "solve", SPARSE, "--no-pivot"),
            ("--block does not apply to a Krylov", "solve", dense, "--method=cg", "--block=2"),
            ("--transpose takes no value", "solve", dense, "--transpose=off"),
            ("--block does not apply", "factor", "ilu0", SPARSE, "-o", "f", "--block=8"),
            ("--rtol does not apply", "factor", "lu", dense, "-o", "f", "--rtol=1e-3"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.refusal(*arguments))


class FactorTest:
    def factor(self, source, *flags, exit_code=0):
        report = self.json("factor", "lu", source, "-o", "f", *flags, exit_code=exit_code)
        a, (lower, upper, p) = self.load(source), (self.read(report[part]) for part in "LUP")
        steps = min(a.rows, a.cols)
        self.assertEqual((lower.rows, lower.cols), (a.rows, steps))
        self.assertEqual((upper.rows, upper.cols), (steps, a.cols))
        self.assertTrue(all(v == (i == j) for (i, j), v in lower.entries.items() if i <= j))
        self.assertTrue(all(i <= j for i, j in upper.nonzeros()))
        self.assertEqual([*map(sorted, zip(*p.entries))], 2 * [[*range(a.rows)]])
        self.assertLess(factoring_error(a, lower, upper, p), 1)
        return report, lower, p


class Factoring(FactorTest, DeviceTest):
    def test_tall_and_wide_matrices_are_pivoted_on_their_largest_entries(self):
        for sizes in "45x20", "20x45":
            report, lower, _ = self.factor(f"gen:random:{sizes}", "--block=8")
            self.assertLessEqual(max(map(abs, lower.entries.values())), 1)
            self.assertTrue(report["device"].startswith(DEVICE))

    def test_a_singular_matrix_has_factors_too(self):
        report, _, _ = self.factor(self.write("a.mtx", ZERO_COLUMN_2), exit_code=1)
        self.assertEqual((report["status"], report["zero_pivot_row"]), ("singular", 2))


class FactorFiles(FactorTest, HostTest):
    def test_complex_factors_have_a_real_permutation(self):
        _, lower, p = self.factor(self.write("a.mtx", array_text(*random_columns(9, 9, True))))
        self.assertEqual((lower.form, p.form), ("array complex general", "coordinate real general"))

    def test_without_pivoting_p_is_the_identity(self):
        name = self.write(
            "a.mtx", text("coordinate real general", "2 2 3", "1 1 1", "2 1 3", "2 2 1")
        )
        self.assertEqual(self.factor(name)[2].entries, {(0, 1): 1, (1, 0): 1})
        self.assertEqual(self.factor(name, "--no-pivot")[2].entries, {(0, 0): 1, (1, 1): 1})

    def test_a_zero_pivot_or_an_overflow_writes_nothing(self):
        huge = [1e308, -1e308], [1e308, 1e308]
        after_a_zero = [0, 0, 0], *([0, *column] for column in huge)
        for status, source, *flags in [
            ("zero_pivot", "gen:flipped:4", "--no-pivot"),
            ("overflow", self.write("a.mtx", array_text(*huge))),
            ("overflow", self.write("b.mtx", array_text(*after_a_zero))),
        ]:
            report = self.json("factor", "lu", source, "-o", "f", *flags, exit_code=1)
            self.assertEqual(report["status"], status)
            self.assertEqual((report["L"], self.files()), (None, ["a.mtx", "b.mtx"]))
