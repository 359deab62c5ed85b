/* The method "refine" meets dsgesv's test, or else ends as "lu" does. */
#include "qr_matrices.h"
#include "refine_suite.h"

enum { N = 150 };

static checked refined(axeb_op op, dense a, dense b) {
    checked c = solve_by("refine", op, a, b);
    check_refined(c, op, a, b);
    return c;
}

static void check_refined_soon(axeb_op op, dense a, int64_t columns) {
    size_t mark = mark_deferred();
    set_subject("n = %ld, op %c and %ld right-hand sides", a.rows, "NTC"[op], columns);
    assert_at_most(refined(op, a, random_dense(a.rows, columns, 2)).report.iterations, FEW_STEPS);
    release_deferred(mark);
}

/* A solution may have been corrected further. Gives the report of "refine". */
static axeb_report ended_as_lu(dense a, dense b, axeb_status status) {
    char message[256] = {0};
    checked expected = solve_by("lu", AXEB_PLAIN, a, b);
    assert_status(expected.status, status);
    strncpy(message, status ? axeb_message(test.context) : "", sizeof message - 1);
    checked c = solve_by("refine", AXEB_PLAIN, a, b);
    assert_fails(c.status, status, message);
    assert_flawless(status ? difference(c.x, expected.x) : flaw_in_refined(c.x, AXEB_PLAIN, a, b));
    assert_string_equal(c.report.warning, expected.report.warning);
    assert_memory_equal(&c.report.condition_estimate, &expected.report.condition_estimate,
                        sizeof(double));
    return c.report;
}

TEST(lu_refine_checker_sees_an_error_of_a_few_roundings, IN_DOUBLE_TYPES | HOST_ARRAYS) {
    dense a = dominant(30, 30), x = random_dense(30, 2, 2);
    for (axeb_op op = AXEB_PLAIN; op <= AXEB_CONJUGATE_TRANSPOSE; op++) {
        dense b = dense_times(op, a, x);
        assert_flawless(flaw_in_refined(x, op, a, b));
        assert_flaw(flaw_in_refined(with_error(x, 29, 1, 2e-15), op, a, b), "(30, 2)");
        for (int kind = 0; kind < POISONS; kind++)
            assert_non_null(flaw_in_refined(poisoned(x, 7, 0, kind), op, a, b));
    }
}

/* ---- Shapes ---- */

static void check_order(int64_t n) {
    check_refined_soon((axeb_op)(n % 3), random_dense(n, n, 1), 1);
}

TEST(lu_refine_solves_at_block_edges, IN_DOUBLE_TYPES | NATIVE_ARRAYS) {
    for_each_edge(8, 256, check_order);
}

/* The aim is then about one rounding, so they may fall back. */
TEST(lu_refine_solves_empty_and_tiny_systems, IN_DOUBLE_TYPES) {
    for (int64_t n = 0; n <= 3; n++) {
        dense a = random_dense(n, n, 1), b = random_dense(n, 2, 2);
        checked c = solve_by("refine", AXEB_PLAIN, a, b);
        assert_ok(c.status);
        assert_flawless(flaw_in_solution(c.x, AXEB_PLAIN, a, b));
    }
}

/* At this order the columns go three at a time, and at first the probe is one of them. */
TEST(lu_refine_takes_any_op_and_number_of_columns, IN_DOUBLE_TYPES) {
    const int64_t counts[] = {0, 2, 3, 6};
    dense small = random_dense(40, 40, 1), a = random_dense(520, 520, 1);
    for (size_t k = 0; k < COUNT(counts); k++)
        check_refined_soon((axeb_op)(k % 3), a, counts[k]);
    for (axeb_op op = AXEB_PLAIN; op <= AXEB_CONJUGATE_TRANSPOSE; op++)
        check_refined_soon(op, small, 1 + 22 * (int64_t)op);
}

TEST(lu_refine_takes_columns_of_any_size_side_by_side, IN_DOUBLE_TYPES | NATIVE_ARRAYS) {
    dense a = random_dense(520, 520, 1);
    dense b = clear_column(grade(random_dense(a.rows, 5, 2), -900, 0, 2200), 1);
    assert_at_most(refined(AXEB_PLAIN, a, b).report.iterations, FEW_STEPS);
}

/* The first step is exact, which leaves 0 / 0 for a second. */
TEST(lu_refine_solves_with_the_identity, IN_DOUBLE_TYPES) {
    dense a = identity_dense(9);
    assert_flawless(difference(refined(AXEB_PLAIN, a, a).x, a));
}

TEST(lu_refine_may_overwrite_b_whether_or_not_it_falls_back, IN_DOUBLE_TYPES) {
    dense a = near_identity(20);
    set_option("method", "refine");
    for (int falls_back = 0; falls_back <= 1; falls_back++) {
        dense b = falls_back ? too_large_to_refine(20, 5, 4) : random_dense(20, 5, 2);
        window x = window_on(b, (layout){.before = 1});
        axeb_report report = {.size = sizeof report};
        assert_ok(axeb_dense_solve(test.context, AXEB_PLAIN, placed(a), &x.part, &x.part, &report));
        assert_equal(report.fell_back, falls_back);
        assert_flawless(flaw_in_refined(read_window(x), AXEB_PLAIN, a, b));
    }
}

TEST(lu_refine_heeds_the_options_of_lu, IN_DOUBLE) {
    set_option("block", "40"), set_option("profile", "on"), set_option("no-pivot", "on");
    dense a = dominant(N, N), b = random_dense(N, 1, 2);
    axeb_report report = refined(AXEB_PLAIN, a, b).report;
    assert_true(report.panel_seconds > 0 && report.update_seconds > 0 && report.flop_rate > 0);
    put(a, 0, 0, 0);
    check_fell_back(ended_as_lu(a, b, AXEB_ZERO_PIVOT), "pivot 1 vanished");
}

TEST(lu_refine_gives_the_same_bits_twice, IN_DOUBLE_TYPES) {
    dense a = grade(random_dense(300, 300, 1), 0, 9, -9), b = random_dense(a.rows, 3, 2);
    for (axeb_op op = AXEB_PLAIN; op <= AXEB_TRANSPOSE; op++)
        assert_flawless(difference(refined(op, a, b).x, refined(op, a, b).x));
}

TEST(lu_refine_refuses_single_precision_and_oblong_matrices, IN_ALL_TYPES) {
    dense a = random_dense(9, type_is_single() ? 9 : 5, 1);
    assert_fails(solve_by("refine", AXEB_PLAIN, a, random_dense(9, 1, 2)).status, AXEB_BAD_ARGUMENT,
                 type_is_single() ? "single precision" : "square");
}

/* ---- Conditions ---- */

/* With a b that A has made, even the worst of these has a solution to the default tolerance. */
static void check_condition(bases singular, spectrum kind, int digits) {
    size_t mark = mark_deferred();
    axeb_op op = (axeb_op)(digits % 3);
    set_subject("spread %d, condition 1e%d and op %c", (int)kind, digits, "NTC"[op]);
    dense a = with_spectrum(singular, kind, pow(10, digits)), b = random_dense(N, 2, 2);
    if (digits > 13)
        b = dense_times(op, a, b);
    checked c = solve_by("refine", op, a, b);
    assert_ok(c.status);
    assert_flawless(flaw_in_refined(c.x, op, a, b));
    if (digits <= 6)
        check_refined(c, op, a, b);
    assert_at_most(fabs(log10(c.report.condition_estimate) - digits - 1), 2);
    assert_true(digits < 13 || strstr(c.report.warning, "digit"));
    release_deferred(mark);
}

TEST(lu_refine_meets_its_bound_for_conditions_up_to_1e15, IN_DOUBLE_TYPES | NATIVE_ARRAYS) {
    bases singular = random_bases(N, N);
    for (spectrum kind = 0; kind < SPECTRA; kind++)
        for (int digits = 2; digits <= 15; digits++)
            check_condition(singular, kind, digits);
}

/* Both its singular vectors for 2^-20 are (0, ..., 0, 1, -1), so a probe of ones misses them. */
TEST(lu_refine_estimates_a_condition_that_symmetry_hides, IN_DOUBLE_TYPES) {
    dense a = zero_dense(8, 8), b = random_dense(8, 1, 2);
    for (int64_t k = 0; k < a.rows; k++)
        put(a, k, k, k < 6 ? 1 : 0.5 + 0x1p-21);
    put(a, 6, 7, 0.5 - 0x1p-21), put(a, 7, 6, 0.5 - 0x1p-21);
    set_option("method", "refine");
    axeb_dense_solver *solver = new_dense_solver(placed(a));
    for (axeb_op op = AXEB_PLAIN; op <= AXEB_TRANSPOSE; op++) {
        checked c = solve_with_kept(solver, op, b);
        check_refined(c, op, a, b);
        assert_in_range((int64_t)c.report.condition_estimate, 1 << 14, 1 << 21);
    }
}

/* Solves with its factors in single precision are wrong by up to 2^-24 times the growth. */
TEST(lu_refine_estimates_a_condition_that_growth_hides, IN_DOUBLE_TYPES) {
    for (int64_t n = 40; n <= 52; n += 4) {
        dense a = wilkinson(n), b = random_dense(n, 1, 2);
        for (int64_t j = 0; j < n - 1; j++)
            for (int64_t i = j + 1; i < n; i++)
                put(a, i, j, -0.9);
        for (axeb_op op = AXEB_PLAIN; op <= AXEB_TRANSPOSE; op++) {
            set_subject("n = %ld and op %c", n, "NT"[op]);
            checked c = solve_by("refine", op, a, b);
            assert_ok(c.status);
            assert_at_most(c.report.condition_estimate, 10 * n * n);
        }
    }
}

TEST(lu_refine_does_not_stall_on_a_nearly_diagonal_matrix, IN_DOUBLE_TYPES) {
    dense a = near_identity(12), b = random_dense(a.rows, 100, 2);
    checked c = solve_by("refine", AXEB_PLAIN, a, b);
    assert_ok(c.status);
    assert_false(c.report.fell_back);
    assert_flawless(flaw_in_refined(c.x, AXEB_PLAIN, a, b));
}

/* LU's own test, in 2-norms, overlooks this much growth. */
TEST(lu_refine_holds_a_fallback_to_its_own_bound, IN_DOUBLE_TYPES) {
    dense a = grade(wilkinson(10), -1016, 0, 0), b = grade(random_dense(a.rows, 50, 2), -500, 0, 0);
    assert_non_null(flaw_in_refined(solve_by("lu", AXEB_PLAIN, a, b).x, AXEB_PLAIN, a, b));
    check_fell_back(ended_as_lu(a, b, AXEB_OK), "cannot be scaled");
}

TEST(lu_refine_sees_early_that_it_will_not_converge, IN_DOUBLE_TYPES) {
    dense a = with_spectrum(random_bases(N, N), GEOMETRIC, 1e12);
    axeb_report report = ended_as_lu(a, random_dense(N, 2, 2), AXEB_OK);
    check_fell_back(report, "its aim");
    assert_in_range(report.iterations, 1, 6);
}

TEST(lu_refine_falls_back_if_its_factors_overflow, IN_DOUBLE_TYPES) {
    dense a = wilkinson(200), b = random_dense(a.rows, 1, 2);
    check_fell_back(ended_as_lu(a, b, solve_by("lu", AXEB_PLAIN, a, b).status), "grew");
}

/* ---- Scales ---- */

/* A norm of the scaled system sees only its largest lines, so X is judged without the scales. */
static void check_scales(axeb_op op, int first, int down, int across) {
    size_t mark = mark_deferred();
    set_subject("op %c, with exponents from %d, by %d down and %d across", "NTC"[op], first, down,
                across);
    int of_b = op == AXEB_PLAIN ? down : across, of_x = op == AXEB_PLAIN ? across : down;
    dense a = random_dense(N, N, 1), b = random_dense(N, 2, 2);
    checked c =
        refined(op, grade(copy_of(a), first, down, across), grade(copy_of(b), first, of_b, 0));
    assert_at_most(c.report.iterations, FEW_STEPS);
    assert_flawless(flaw_in_solution(grade(c.x, 0, of_x, 0), op, a, b));
    release_deferred(mark);
}

TEST(lu_refine_equilibrates_rows_and_columns, IN_DOUBLE_TYPES) {
    const int grades[][2] = {{40, 0}, {0, -40}, {25, 25}, {-500, 0}, {0, 500}, {300, -300}};
    for (size_t k = 0; k < COUNT(grades); k++)
        for (axeb_op op = AXEB_PLAIN; op <= AXEB_CONJUGATE_TRANSPOSE; op += 2)
            check_scales(op, 0, grades[k][0], grades[k][1]);
}

/* Half precision ends at 2^16 and 2^-24, and single precision at 2^128 and 2^-149. */
TEST(lu_refine_gives_the_same_bits_beyond_half_and_single_range, IN_DOUBLE_TYPES) {
    const int exponents[] = {20, -30, 140, -160, 900, -900};
    dense a = random_dense(N, N, 1), b = random_dense(N, 1, 2);
    dense expected = refined(AXEB_PLAIN, a, b).x;
    for (size_t k = 0; k < COUNT(exponents); k++) {
        set_subject("A and B times 2^%d", exponents[k]);
        checked c = refined(AXEB_PLAIN, grade(copy_of(a), exponents[k], 0, 0),
                            grade(copy_of(b), exponents[k], 0, 0));
        assert_flawless(difference(c.x, expected));
    }
}

TEST(lu_refine_falls_back_at_once_at_the_ends_of_the_range, IN_DOUBLE_TYPES) {
    for (int sign = -1; sign <= 1; sign += 2) {
        dense a = grade(dominant(20, 20), sign * 1016, 0, 0);
        axeb_report report =
            ended_as_lu(a, grade(random_dense(20, 1, 2), sign * 500, 0, 0), AXEB_OK);
        check_fell_back(report, "cannot be scaled");
        assert_equal(report.iterations, 0);
    }
}

/* ---- Input that has no solution ---- */

TEST(lu_refine_names_non_finite_input_as_lu_does, IN_DOUBLE_TYPES) {
    dense a = random_dense(70, 70, 1), b = random_dense(70, 3, 2);
    for (int kind = 0; kind < POISONS; kind++) {
        ended_as_lu(poisoned(a, 69 - kind, 20 * (int64_t)kind, kind), b, AXEB_NON_FINITE);
        assert_false(ended_as_lu(a, poisoned(b, 11, 2, kind), AXEB_NON_FINITE).fell_back);
    }
}

TEST(lu_refine_names_a_zero_pivot_as_lu_does, IN_DOUBLE_TYPES) {
    dense b = random_dense(70, 2, 2), holed = clear_column(random_dense(70, 70, 1), 66);
    ended_as_lu(holed, b, AXEB_SINGULAR);
    ended_as_lu(transformed(AXEB_TRANSPOSE, holed), b, AXEB_SINGULAR);
    ended_as_lu(zero_dense(70, 70), b, AXEB_SINGULAR);
    check_fell_back(ended_as_lu(tied_and_singular(70, 70), b, AXEB_SINGULAR), "vanished");
}

/* Rounded to single precision it is regular, and a b in its range leaves no residual to see. */
TEST(lu_refine_is_not_fooled_by_a_rank_of_one_less, IN_DOUBLE_TYPES) {
    for (int64_t seed = 1; seed <= 8; seed++) {
        size_t mark = mark_deferred();
        set_subject("seed %ld", seed);
        dense a = random_dense(10 * seed, 10 * seed, seed), b = random_dense(a.rows, 1, 20);
        for (int64_t i = 0; i < a.rows; i++)
            put(a, i, a.cols - 1, get(a, i, 0) / 3 + get(a, i, 1) / 7);
        check_fell_back(ended_as_lu(a, b, AXEB_SINGULAR), "");

        b = dense_times(AXEB_PLAIN, a, b);
        axeb_status status = solve_by("lu", AXEB_PLAIN, a, b).status;
        axeb_report report = ended_as_lu(a, b, status);
        check_fell_back(report, "");
        assert_true(status == AXEB_SINGULAR || strstr(report.warning, "digit"));
        release_deferred(mark);
    }
}
