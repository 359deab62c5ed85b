/* A selection for real kernels. Ranks that share a GPU take turns at each wait, so these have few
 * calls of few steps each. */
#include "grid_qr_suite.h"
#include "machine.h"

enum { WIDE = 128, SIZE = 2 * WIDE + 45 };

static placing shifted(void) {
    return (placing){{WIDE, 1, WIDE, 0}, {WIDE, 1, 0, 0}, .margin = 3, .block = WIDE};
}

static placing uneven(void) {
    return (placing){{50, 1, 3, 0}, {33, 0, 7, 5}, .margin = 1, .block = WIDE, .wide_pivots = true};
}

TEST(full_size_moves, IN_DOUBLE | 1 << AXEB_COMPLEX_FLOAT) {
    dense a = random_dense(SIZE, 200, 1);
    placing of_y = shifted();
    check_scatter_and_gather(a, uneven(), team.size - 1);
    check_redistribution(a, team, uneven(), team, shifted());
    check_swap(SIZE, (line){60, 1, true}, uneven(), (line){2, 130, false}, &of_y);
}

TEST(full_size_gesv, IN_ALL_TYPES) {
    check_grid_gesv(random_dense(SIZE, SIZE, 1), shifted(), type_is_complex() ? 70 : 3, shifted());
    if (team.size > 1)
        check_transport(transport_under_test());
}

TEST(full_size_getrf_of_3000_rows, IN_DOUBLE | NATIVE_ARRAYS | ON_2X2) {
    dense a = random_dense(3001, 3001, 1);
    factors f = grid_getrf(a, in_place(512));
    assert_ok(f.status);
    if (team.rank == 0)
        assert_flawless(flaw_in_probed_factors(f, a));
    check_transport(transport_under_test());
}

TEST(full_size_redistributed_gesv, IN_DOUBLE) {
    check_grid_gesv(random_dense(SIZE, SIZE, 1), uneven(), 150, uneven());
}

TEST(full_size_transposed_getrs, 1 << AXEB_COMPLEX_DOUBLE) {
    dense a = random_dense(SIZE, SIZE, 1);
    check_grid_getrs(AXEB_TRANSPOSE, a, shifted(), 2, uneven());
    check_grid_getrs(AXEB_CONJUGATE_TRANSPOSE, a, shifted(), 70, shifted());
}

TEST(full_size_ties_and_zero_pivots, IN_DOUBLE | NATIVE_ARRAYS) {
    dense a = tied_and_singular(900, 200);
    assert_flawless(difference_in_factors(grid_getrf(a, shifted()), lapack_getrf(a)));
}

TEST(full_size_refusal_of_nan, IN_DOUBLE | NATIVE_ARRAYS) {
    dense a = random_dense(SIZE, SIZE, 1);
    put(a, 140, 270, NAN);
    factors f = grid_getrf(a, shifted());
    assert_fails(f.status, AXEB_NON_FINITE, "A(141, 271)");
    assert_flawless(difference(f.lu, a));
}

TEST(full_size_checked_solve, IN_DOUBLE) {
    check_grid_solve(AXEB_PLAIN, random_dense(200, 200, 1), shifted(), 2, uneven());
}

/* Its updates are large enough for a GPU to split them. */
TEST(full_size_refinement_of_2500_rows, IN_DOUBLE_TYPES | NATIVE_ARRAYS | SEVERAL_RANKS) {
    int64_t n = type_is_complex() ? 1251 : 2501;
    dense a = random_dense(n, n, 1), b = random_dense(n, 1, 2);
    set_option("method", "refine");
    checked c = grid_solve(AXEB_PLAIN, a, in_place(512), b, shifted(), uneven());
    assert_ok(c.status);
    assert_string_equal(c.report.method, "refine");
    assert_at_most(c.report.iterations, 8);
    if (team.rank == 0)
        assert_flawless(flaw_in_refined(c.x, AXEB_PLAIN, a, b));
}

TEST(full_size_refinement_with_scales_and_a_fallback, IN_DOUBLE) {
    dense a = grade(random_dense(200, 200, 1), -200, 400, 0);
    dense b = dense_times(AXEB_PLAIN, a, random_dense(200, 1, 2));
    set_option("method", "refine");
    checked c = grid_solve_again(grid_keep_lu(a, uneven()), AXEB_PLAIN, b, shifted(), uneven());
    assert_ok(c.status);
    assert_string_equal(c.report.method, "refine");
    assert_flawless(flaw_in_refined(c.x, AXEB_PLAIN, a, b));
    c = grid_solve(AXEB_PLAIN, clear_column(a, 150), shifted(), b, shifted(), uneven());
    assert_fails(c.status, AXEB_SINGULAR, "151");
    assert_true(c.report.fell_back);
}

/* Two steps. The first one's top straddles the grid rows. */
static placing straddling(void) {
    return (placing){{50, 1, 3, 0}, {WIDE, 1, 0, 0}, .margin = 1, .block = WIDE};
}

TEST(full_size_qr_factors, IN_ALL_TYPES | NATIVE_ARRAYS) {
    check_grid_geqrf(random_dense(700, WIDE + 21, 1), straddling());
    if (team.size > 1)
        check_transport(transport_under_test());
}

TEST(full_size_qr_uses, IN_DOUBLE_TYPES | NATIVE_ARRAYS) {
    reflected h = lapack_geqrf(random_dense(SIZE, WIDE + 21, 1));
    if (!type_is_complex())
        check_grid_orgqr(h, h.tau.rows, h.tau.rows + 9, straddling());
    check_grid_ormqr(type_is_complex(), h, straddling(), 70, straddling());
}

TEST(full_size_qr_hard_panels, IN_DOUBLE) {
    placing p = straddling();
    dense ill = with_spectrum(random_bases(2503, 77), GEOMETRIC, 1e14);
    check_grid_qr(ill, p, NULL, p);
    check_grid_geqrf(clear_column(random_dense(2503, 37, 1), 5), p);
}

/* Three steps, so the second panel is factored beside an update. */
TEST(full_size_qr_of_3000_rows, IN_DOUBLE | NATIVE_ARRAYS | ON_2X2) {
    dense a = random_dense(3001, 700, 1);
    reflected h = grid_geqrf(a, in_place(256));
    assert_ok(h.status);
    if (team.rank == 0)
        assert_flawless(flaw_in_probed_qr(thin_factors_of(h), a));
}
