/* "refine" at the orders from which "auto" takes it, and a GPU has other kernels for it. */
#include "refine_suite.h"

enum { ON_A_GPU = NATIVE_ARRAYS | GPU_ONLY };

/* Products of split halves leave a few more errors than those of floats. */
enum { MOST_STEPS = 2 * FEW_STEPS };

/* Without the copies and comparisons of dense_solve(). */
static checked solve_bare(const axeb_dense *a, dense b) {
    axeb_dense *x = placed(b);
    checked c = {.report.size = sizeof c.report};
    c.status = axeb_dense_solve(test.context, AXEB_PLAIN, a, x, x, &c.report);
    c.x = copy_of(*x);
    return c;
}

static void check_twice(dense a, layout l) {
    set_subject("n = %ld between margins of %ld and %ld", a.rows, l.before, l.after);
    dense b = random_dense(a.rows, 1, 2);
    window given = window_on(a, l);
    checked c = solve_bare(&given.part, b);
    check_refined(c, AXEB_PLAIN, a, b);
    assert_at_most(c.report.iterations, MOST_STEPS);
    assert_flawless(difference(solve_bare(&given.part, b).x, c.x));
}

/* Products are split from order 2048, or half of that if they are complex. */
TEST(lu_refine_splits_large_products, IN_DOUBLE_TYPES | ON_A_GPU) {
    int64_t even = type_is_complex() ? 1280 : 2048, odd = type_is_complex() ? 1501 : 2501;
    set_option("method", "refine");
    check_twice(random_dense(even, even, 1), PLAINLY);
    set_option("block", "333");
    check_twice(grade(random_dense(odd, odd, 1), -200, 20, 0), (layout){.before = 1});
}

/* What lies beyond the next panel is transposed while 8192 rows are left. Its swaps reach the
 * lower rows more than once, or not at all. */
TEST(lu_refine_swaps_in_a_large_transposed_trailing_matrix, IN_DOUBLE | ON_A_GPU) {
    set_option("method", "refine");
    check_twice(random_dense(10301, 10301, 1), PLAINLY);
    check_twice(dominant(9216, 9216), PLAINLY);
}

/* The last column of U grows to 2^20, which single precision holds and half precision does not. */
TEST(lu_refine_survives_growth_beyond_half_precision_in_large_products, IN_DOUBLE | ON_A_GPU) {
    enum { N = 2304, GROWTH = 21 };
    dense a = zero_dense(N, N), b = random_dense(N, 1, 2), corner = wilkinson(GROWTH + 1);
    for (int64_t k = 0; k < N; k++)
        put(a, k, k, 1), put(a, k, N - 1, 1);
    for (int64_t j = 0; j < GROWTH; j++)
        memcpy(address_of(a, 0, j), address_of(corner, 0, j), GROWTH * type_size());
    set_option("method", "refine"), set_option("block", "256");
    checked c = solve_bare(placed(a), b);
    assert_ok(c.status);
    assert_flawless(flaw_in_refined(c.x, AXEB_PLAIN, a, b));
}

/* From order 4096 the bands of a solve are taller. Up to four columns go in double arithmetic, in
 * pairs, and more in single. */
TEST(lu_refine_solves_large_systems_for_one_to_five_columns, IN_DOUBLE | ON_A_GPU) {
    dense a = random_dense(4225, 4225, 1);
    set_option("method", "refine");
    axeb_dense_solver *solver = new_dense_solver(placed(a));
    const int64_t cases[][2] = {{1, AXEB_PLAIN}, {1, AXEB_TRANSPOSE}, {2, AXEB_TRANSPOSE},
                                {3, AXEB_PLAIN}, {4, AXEB_TRANSPOSE}, {5, AXEB_PLAIN}};
    for (size_t k = 0; k < COUNT(cases); k++) {
        axeb_op op = (axeb_op)cases[k][1];
        set_subject("op %c and %ld right-hand sides", "NT"[op], cases[k][0]);
        dense b = random_dense(a.rows, cases[k][0], 2);
        checked c = solve_with_kept(solver, op, b);
        check_refined(c, op, a, b);
        assert_at_most(c.report.iterations, MOST_STEPS);
    }
}

/* One thread refines from order 640, or half of that if it is complex. */
TEST(lu_refine_is_what_auto_takes_for_a_large_system_on_the_cpu,
     1 << AXEB_COMPLEX_DOUBLE | HOST_ARRAYS) {
    dense a = random_dense(512, 512, 1), b = random_dense(a.rows, 3, 2);
    dense few = axeb_submatrix(b, 0, 0, b.rows, 2);
    set_option("device", "cpu"), set_option("threads", "1");
    check_refined(solve_bare(&a, few), AXEB_PLAIN, a, few);
    assert_string_equal(solve_bare(&a, b).report.method, "lu");
    a = axeb_submatrix(a, 0, 0, 300, 300);
    assert_string_equal(solve_bare(&a, random_dense(300, 1, 2)).report.method, "lu");
}
