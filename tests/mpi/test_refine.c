/* The method "refine" meets dsgesv's test, or else ends as "lu" does. */
#include "grid_qr_suite.h"

static checked solve_by(const char *method, axeb_op op, dense a, int way, dense b) {
    set_option("method", method);
    return grid_solve(op, a, placing_at(way), b, placing_at(2 * way), placing_at(way + 1));
}

/* Steps beyond a few would hide factors that are wrong in some entries. */
static void check_refined(axeb_op op, dense a, int way, dense b) {
    size_t mark = mark_deferred();
    checked c = solve_by("refine", op, a, way, b);
    assert_ok(c.status);
    assert_string_equal(c.report.method, "refine");
    assert_string_equal(c.report.factor_precision, "single");
    assert_false(c.report.fell_back);
    assert_non_null(strstr(c.report.account, "refined to double"));
    assert_at_most(c.report.iterations, 4);
    assert_flawless(flaw_in_refined(c.x, op, a, b));
    release_deferred(mark);
}

TEST(refine_takes_any_layouts_and_ops, IN_DOUBLE_TYPES) {
    const int64_t columns[] = {1, 2, 0, 1, BLOCK + 1};
    for (int k = 0; k < PLACINGS; k++)
        check_refined((axeb_op)(k % 3), random_dense(20, 20, k), k,
                      random_dense(20, columns[k % 5], 2));
    check_refined(AXEB_PLAIN, near_identity(1), 1, near_identity(1));
    assert_ok(solve_by("refine", AXEB_PLAIN, zero_dense(0, 0), 0, zero_dense(0, 2)).status);
}

/* The second column waits while the probe has its place. The last two go together. */
TEST(refine_takes_several_columns_at_a_time, IN_DOUBLE | NATIVE_ARRAYS | ON_2X2) {
    dense a = dominant(600, 600), b = random_dense(a.rows, 4, 2);
    set_option("method", "refine");
    checked c = grid_solve(AXEB_TRANSPOSE, a, in_place(64), b, placing_at(0), placing_at(3));
    assert_ok(c.status);
    assert_string_equal(c.report.method, "refine");
    assert_flawless(flaw_in_refined(axeb_submatrix(c.x, 0, team.rank, a.rows, 1), AXEB_TRANSPOSE, a,
                                    axeb_submatrix(b, 0, team.rank, a.rows, 1)));
}

/* Each rank checks one column of X. */
static int64_t messages_to_refine(dealt *given, dense a, int64_t columns) {
    dense b = random_dense(a.rows, columns, 2);
    dealt *x = deal(b, in_place(BLOCK));
    axeb_report report = {.size = sizeof report};
    axeb_grid_info before = described(team.grid);
    int64_t j = team.rank % columns;
    assert_ok(together(axeb_mpi_solve(AXEB_TRANSPOSE, &given->part, &x->part, &x->part, &report)));
    assert_false(report.fell_back);
    assert_flawless(flaw_in_refined(axeb_submatrix(collect(x), 0, j, a.rows, 1), AXEB_TRANSPOSE, a,
                                    axeb_submatrix(b, 0, j, a.rows, 1)));
    return meet(traffic_since(before).messages_sent);
}

/* A grid takes one column at a time for each 512 rows that a rank accounts for. So here the second
 * shares the messages of the first and of the probe, and the third cannot. */
TEST(refine_takes_several_columns_beside_the_probe, IN_DOUBLE | NATIVE_ARRAYS | ON_2X2) {
    dense a = dominant(2050, 2050);
    team = with_new_grid(1, 2, AXEB_ROW_MAJOR);
    dealt *given = deal(a, in_place(256));
    set_option("method", "refine");
    int64_t for_one = messages_to_refine(given, a, 1);
    assert_equal(messages_to_refine(given, a, 2), for_one);
    assert_at_most(for_one + 1, messages_to_refine(given, a, 4));
}

TEST(refine_equilibrates_rows_and_columns_beyond_single_precision, IN_DOUBLE_TYPES) {
    const int grades[][3] = {{400, 0, 0}, {-300, 500, 0}, {200, 0, -500}, {-100, 300, -300}};
    for (int k = 0; k < (int)COUNT(grades); k++) {
        axeb_op op = (axeb_op)(k % 3);
        dense a = grade(shuffle_rows(dominant(20, 20)), grades[k][0], grades[k][1], grades[k][2]);
        dense b = dense_times(op, a, random_dense(20, 1, 2));
        check_refined(op, a, 3 * k, b);
    }
}

static void check_ends_as_lu(dense a, int way, dense b, axeb_status status, bool falls_back) {
    char message[256] = {0};
    checked expected = solve_by("lu", AXEB_PLAIN, a, way, b);
    assert_status(expected.status, status);
    strncpy(message, status ? axeb_message(test.context) : "", sizeof message - 1);
    checked c = solve_by("refine", AXEB_PLAIN, a, way, b);
    assert_fails(c.status, status, message);
    assert_flawless(difference(c.x, expected.x));
    assert_equal(c.report.fell_back, falls_back);
    assert_string_equal(c.report.method, falls_back ? "lu" : "refine");
    assert_equal(strstr(c.report.account, "given up") != NULL, falls_back);
    assert_memory_equal(&c.report.backward_error, &expected.report.backward_error, sizeof(double));
}

TEST(refine_falls_back_if_single_precision_will_not_do, IN_DOUBLE_TYPES) {
    dense b = random_dense(N, 2, 2);
    check_ends_as_lu(with_spectrum(random_bases(N, N), GEOMETRIC, 1e13), 3, b, AXEB_OK, true);
    check_ends_as_lu(grade(dominant(N, N), 1010, 0, 0), 0, grade(b, 500, 0, 0), AXEB_OK, true);
}

TEST(refine_names_singular_and_non_finite_input_as_lu_does, IN_DOUBLE_TYPES) {
    dense a = random_dense(20, 20, 1), b = random_dense(20, BLOCK + 1, 2);
    dense dependent = copy_of(a);
    for (int64_t i = 0; i < a.rows; i++)
        put(dependent, i, 19, (get(a, i, 0) + 2 * get(a, i, 1)) / 3);
    check_ends_as_lu(dependent, 0, axeb_submatrix(b, 0, 0, 20, 1), AXEB_SINGULAR, true);
    check_ends_as_lu(clear_column(copy_of(a), 13), 3, b, AXEB_SINGULAR, true);
    check_ends_as_lu(poisoned(a, 9, 12, 0), 1, b, AXEB_NON_FINITE, true);
    check_ends_as_lu(poisoned(a, 17, 3, 3), 8, b, AXEB_NON_FINITE, true);
    check_ends_as_lu(a, 2, poisoned(b, 11, BLOCK, 1), AXEB_NON_FINITE, false);
}

/* The first block of B has become X by then. */
TEST(refine_falls_back_in_a_later_block_of_a_b_that_it_overwrites, IN_DOUBLE_TYPES) {
    dense a = near_identity(20), b = too_large_to_refine(20, 2 * BLOCK + 1, BLOCK + 2);
    dense first = axeb_submatrix(b, 0, 0, 20, BLOCK);
    checked start = solve_by("refine", AXEB_PLAIN, a, 0, first);
    dealt *given = deal(a, placing_at(0)), *x = deal(b, placing_at(3));
    axeb_report report = {.size = sizeof report};
    assert_ok(together(axeb_mpi_solve(AXEB_PLAIN, &given->part, &x->part, &x->part, &report)));
    assert_true(report.fell_back);
    dense solution = collect(x);
    assert_flawless(flaw_in_refined(solution, AXEB_PLAIN, a, b));
    if (team.size == 1)
        return;
    assert_flawless(difference(axeb_submatrix(solution, 0, 0, 20, BLOCK), start.x));
    assert_at_most(start.report.backward_error, report.backward_error);
}

TEST(refine_gives_the_same_bits_again_with_unlike_threads, IN_DOUBLE_TYPES | NATIVE_ARRAYS) {
    dense a = grade(random_dense(N, N, 1), 0, 9, 0), b = random_dense(N, 2, 2);
    set_number("threads", 1 + team.rank % 2);
    checked first = solve_by("refine", AXEB_PLAIN, a, 3, b);
    assert_ok(first.status);
    assert_false(first.report.fell_back);
    assert_flawless(difference(solve_by("refine", AXEB_PLAIN, a, 3, b).x, first.x));
}

TEST(refine_refuses_single_precision_and_oblong_matrices, 1 << AXEB_FLOAT | IN_DOUBLE | ON_2X2) {
    dense a = random_dense(9, type_is_single() ? 9 : 5, 1);
    assert_fails(solve_by("refine", AXEB_PLAIN, a, 0, random_dense(9, 1, 2)).status,
                 AXEB_BAD_ARGUMENT, type_is_single() ? "single precision" : "square");
}
