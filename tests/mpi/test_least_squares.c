/* axeb_mpi_solve() by QR: least squares, least norms, and what it refuses. */
#include "grid_suite.h"
#include "ledger.h"
#include "machine.h"
#include "qr_checks.h"
#include "qr_matrices.h"

enum { TALL = 45, THIN = 2 * BLOCK + 3 };

static dense sides_for(axeb_op op, dense a, int64_t columns) {
    return random_dense(op == AXEB_PLAIN ? a.rows : a.cols, columns, 2);
}

static void check_fit(checked c, axeb_op op, dense a, dense b) {
    assert_ok(c.status);
    assert_string_equal(c.report.method, "qr");
    if (steps_of(c.x) > 0 && steps_of(a) > 0)
        assert_flawless(flaw_in_minimizer(c.x, transformed(op, a), b));
    else
        assert_flawless(difference(c.x, zero_dense(c.x.rows, c.x.cols)));
}

/* Refinement would hide a solve that is wrong in a few entries. */
static void check_solve(axeb_op op, dense a, placing of_a, int64_t columns, int k) {
    size_t mark = mark_deferred();
    dense b = sides_for(op, a, columns);
    checked c = grid_solve(op, a, of_a, b, placing_at(2 * k), placing_at(3 * k + 1));
    check_fit(c, op, a, b);
    assert_at_most(c.report.iterations, 1);
    release_deferred(mark);
}

static dense tall_or_wide(bool is_wide) {
    return is_wide ? random_dense(THIN, TALL, 1) : random_dense(TALL, THIN, 1);
}

TEST(least_squares_take_any_layouts_and_more_columns_than_a_block, IN_DOUBLE) {
    const int64_t columns[] = {1, 3, BLOCK + 2};
    for (int k = 0; k < PLACINGS; k++)
        check_solve((axeb_op)(k / 2 % 2), tall_or_wide(k % 2), placing_at(k), columns[k % 3], k);
}

TEST(least_squares_take_each_op_of_a_complex_matrix, 1 << AXEB_COMPLEX_FLOAT | NATIVE_ARRAYS) {
    for (int k = 0; k < 6; k++)
        check_solve((axeb_op)(k % 3), tall_or_wide(k % 2), in_place(BLOCK), 2, k);
}

TEST(least_squares_take_square_tiny_and_empty_matrices, IN_DOUBLE | NATIVE_ARRAYS) {
    const int64_t shapes[][3] = {{THIN, THIN, 2}, {2, 1, 1}, {1, 2, 1}, {0, 3, 2},
                                 {3, 0, 2},       {0, 0, 1}, {9, 4, 0}};
    set_option("method", "qr");
    for (int k = 0; k < (int)COUNT(shapes); k++)
        check_solve(AXEB_PLAIN, random_dense(shapes[k][0], shapes[k][1], 1), placing_at(k),
                    shapes[k][2], k);
}

TEST(least_squares_report_what_one_device_does, IN_DOUBLE | ON_2X2) {
    dense a = tall_or_wide(false), b = sides_for(AXEB_PLAIN, a, 2);
    axeb_report alone = {.size = sizeof alone};
    set_option("profile", "on");
    checked c = solve_in_blocks(a, b);
    assert_ok(c.status);
    assert_ok(axeb_dense_solve(test.context, AXEB_PLAIN, &a, &b, &c.x, &alone));
    assert_at_most(fabs(c.report.condition_estimate / alone.condition_estimate - 1), 1e-6);
    assert_at_most(fabs(c.report.relative_residual / alone.relative_residual - 1), 1e-6);
    assert_string_equal(c.report.warning, "");
    assert_true(c.report.panel_seconds > 0 && c.report.update_seconds > 0);
    assert_true(c.report.communication_seconds > 0 && c.report.flop_rate > 0);
}

/* The powers of two that grade A's columns grade X's rows the other way. */
TEST(least_squares_take_columns_of_extreme_scales, IN_DOUBLE | NATIVE_ARRAYS | ON_2X2) {
    int far = extreme_exponent() / (THIN - 1) * (THIN - 1);
    dense a = tall_or_wide(false), b = sides_for(AXEB_PLAIN, a, 1);
    checked c = solve_in_blocks(grade(copy_of(a), -far, 0, 2 * far), b);
    grade(c.x, -far, 2 * far, 0);
    check_fit(c, AXEB_PLAIN, a, b);
}

TEST(least_squares_name_a_dependent_line, IN_DOUBLE | NATIVE_ARRAYS) {
    dense a = copy_column(tall_or_wide(false), BLOCK + 2, 1), b = random_dense(TALL, 1, 2);
    check_x_is_left(a, b, AXEB_RANK_DEFICIENT, "column 11 of A");
    check_x_is_left(transformed(AXEB_TRANSPOSE, clear_column(a, 4)), random_dense(THIN, 1, 2),
                    AXEB_RANK_DEFICIENT, "row 5 of A is zero");
}

TEST(least_squares_refuse_bad_values_and_methods, IN_DOUBLE | ON_2X2) {
    dense a = tall_or_wide(true), b = random_dense(THIN, 2, 2);
    check_x_is_left(with_error(a, 9, 30, NAN), b, AXEB_NON_FINITE, "A(10, 31)");
    check_x_is_left(a, with_error(b, 12, 1, INFINITY), AXEB_NON_FINITE, "B(13, 2)");
    check_x_is_left(a, random_dense(TALL, 2, 2), AXEB_BAD_ARGUMENT, "B has 45 rows");
    set_option("method", "lu");
    check_x_is_left(a, b, AXEB_BAD_ARGUMENT, "square");
    set_option("method", team.rank == 1 ? "qr" : "auto");
    check_x_is_left(dominant(THIN, THIN), b, AXEB_BAD_ARGUMENT,
                    "disagree on the option \"method\"");
}

/* What a solve takes of a new context's device, which must be no more than was announced. */
static int64_t peak_of_solve(dense a, placing p, int64_t columns) {
    size_t mark = mark_deferred();
    start_counting(device_space());
    set_option("transport", transport_under_test());
    renew_grid();
    set_number("block", (double)p.block);
    axeb_distributed given = deal(a, p)->part, b = deal(sides_for(AXEB_PLAIN, a, columns), p)->part;
    axeb_distributed x = deal(zero_dense(a.cols, columns), p)->part;
    axeb_space arrays = meet(!test.gpu_arrays) ? AXEB_HOST : AXEB_GPU;
    int64_t before = bytes_held(device_space()), announced = 0, peak = 0;
    assert_ok(axeb_grid_workspace(AXEB_DENSE_SOLVE, &given, columns, arrays, &announced));
    assert_ok(together(axeb_mpi_solve(AXEB_PLAIN, &given, &b, &x, NULL)));
    assert_ok(axeb_memory_use(test.context, device_space(), NULL, &peak));
    assert_at_most(peak - before, announced);
    release_deferred(mark);
    return peak - before;
}

TEST(least_squares_take_no_more_workspace_than_they_announce, IN_DOUBLE) {
    for (int k = 0; k < 4; k++)
        peak_of_solve(tall_or_wide(k % 2), placing_at(k / 2 * 3), k ? BLOCK + 2 : 1);
}

/* Beside the factors, a rank takes about ten times its part of a column. A whole column is six. */
TEST(least_squares_on_one_grid_column_hold_no_whole_column,
     IN_DOUBLE | NATIVE_ARRAYS | ON_ALL_RANKS) {
    enum { ROWS = 24000, COLS = 2 };
    const int64_t own_column = (int64_t)ROWS / team.size * (int64_t)type_size();
    team = arranged(team.size, 1, AXEB_ROW_MAJOR);
    assert_at_most(peak_of_solve(random_dense(ROWS, COLS, 1), in_place(BLOCK), 1),
                   (COLS + 11) * own_column);
}

TEST(full_size_least_squares, IN_DOUBLE | 1 << AXEB_COMPLEX_FLOAT) {
    placing p = {{50, 1, 3, 0}, {128, 1, 0, 0}, .margin = 1, .block = 128};
    check_solve(AXEB_PLAIN, random_dense(500, 140, 1), p, 2, 0);
    check_solve(AXEB_PLAIN, random_dense(40, 300, 1), p, 35, 0);
}
