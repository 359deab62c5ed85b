/* Every kernel that a GPU has for LU and for "refine", in few launches. */
#include "refine_suite.h"

enum { TOUR = GPU_ONLY | NATIVE_ARRAYS };

static void check_probed(dense a, layout l) {
    set_subject("n = %ld between margins of %ld and %ld", a.rows, l.before, l.after);
    factors f = getrf(a, l);
    assert_ok(f.status);
    assert_flawless(flaw_in_probed_factors(f, a));
}

/* Updates change kernels beyond 64 rows and 256 columns, and with the alignment of the columns. */
TEST(lu_tours_the_kernels_of_each_call, IN_ALL_TYPES | GPU_ONLY) {
    check_random_getrf(136, 70, (layout){.resident_info = test.gpu_arrays, .wide_pivots = true});
    check_random_getrf(70, 330, (layout){.before = 1, .no_pivots = true});
    check_getrf_equals_lapack(tied_and_singular(300, 40));
    set_option("block", "97");
    check_random_getrf(100, 400, (layout){.after = 1});
    check_random_getrf(104, 104, PLAINLY);

    dense a = random_dense(131, 131, 1), b = random_dense(a.rows, 2, 2);
    check_getrs(a, 1, PLAINLY);
    check_getrs(a, 4, (layout){.before = 1});
    checked c = dense_solve(AXEB_TRANSPOSE, a, b);
    assert_ok(c.status);
    assert_flawless(flaw_in_solution(c.x, AXEB_TRANSPOSE, a, b));
}

TEST(lu_tours_true_divisions_and_a_refusal, IN_ALL_TYPES | TOUR) {
    dense a = grade(tied(70, 70), subnormal_exponent(), 0, 0), x = tied(70, 1);
    factors f = {0};
    assert_flawless(difference(gesv(a, dense_times(AXEB_PLAIN, a, x), PLAINLY, &f).x, x));
    assert_status(getrf(poisoned(a, 69, 3, 0), PLAINLY).status, AXEB_NON_FINITE);
}

/* A full cluster, each count of rows to a thread, and the kernel for strips that are taller. */
TEST(lu_tours_strips_of_each_height, IN_ALL_TYPES | TOUR) {
    int64_t tallest_in_registers = test.type == AXEB_FLOAT ? 65536 : 32768;
    for (int64_t rows = 2048; rows <= tallest_in_registers; rows *= 2)
        check_random_getrf(rows + 1, 35, PLAINLY);
}

/* Products of over 2^19 entries, swaps joined into one permutation, and a wide block row. */
TEST(lu_tours_wide_updates, IN_ALL_TYPES | TOUR) {
    check_random_getrf(128, 8400, PLAINLY);
    check_random_getrf(128, 8400, (layout){.before = 1});
    set_option("block", "161");
    check_random_getrf(165, 4300, PLAINLY);
}

TEST(lu_tours_refinement_and_its_fallback, IN_DOUBLE_TYPES | TOUR) {
    dense a = grade(random_dense(140, 140, 1), -200, 20, 0), b = random_dense(a.rows, 3, 2);
    check_refined(solve_by("refine", AXEB_PLAIN, a, b), AXEB_PLAIN, a, b);
    b = random_dense(a.rows, 1, 3);
    check_refined(dense_solve(AXEB_CONJUGATE_TRANSPOSE, a, b), AXEB_CONJUGATE_TRANSPOSE, a, b);
    checked c = dense_solve(AXEB_PLAIN, tied_and_singular(40, 40), random_dense(40, 1, 2));
    assert_status(c.status, AXEB_SINGULAR);
    assert_true(c.report.fell_back);
}

/* ---- What only large matrices reach ---- */

TEST(lu_tours_look_ahead_in_a_large_matrix, IN_ALL_TYPES | TOUR) {
    int64_t n = type_is_complex() ? 520 : 780;
    check_probed(random_dense(n, n, 1), PLAINLY);
}

/* Unaligned doubles and complex ones have tiles of their own from 512 terms on. */
TEST(lu_tours_a_large_product_of_many_terms, IN_DOUBLE_TYPES | TOUR) {
    set_option("block", "512");
    check_random_getrf(642, 4800, (layout){.before = 1});
}

/* From order 4096, triangles of floats have taller bands. */
TEST(lu_tours_large_solves_of_floats, 1 << AXEB_FLOAT | TOUR) {
    dense a = random_dense(4100, 4100, 1), b = random_dense(a.rows, 2, 2);
    factors f = lapack_getrf(a);
    assert_flawless(flaw_in_solution(getrs(AXEB_PLAIN, f, b, PLAINLY).x, AXEB_PLAIN, a, b));
    b = random_dense(a.rows, 1, 3);
    assert_flawless(flaw_in_solution(getrs(AXEB_TRANSPOSE, f, b, PLAINLY).x, AXEB_TRANSPOSE, a, b));
}

/* Split products, and if it is real, a transposed trailing matrix and tall bands in double
 * arithmetic. */
TEST(lu_tours_refinement_of_a_large_system, IN_DOUBLE_TYPES | TOUR) {
    int64_t n = type_is_complex() ? 1280 : 8900;
    dense a = random_dense(n, n, 1), b = random_dense(n, 1, 2);
    set_option("method", "refine");
    check_refined(solve_with_kept(new_dense_solver(placed(a)), AXEB_PLAIN, b), AXEB_PLAIN, a, b);
}
