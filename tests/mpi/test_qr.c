/* QR is as accurate as LAPACK's and has its reflectors, whatever the shape and the layout. */
#include "grid_qr_suite.h"

TEST(qr_takes_any_layout, IN_ALL_TYPES) {
    for (int k = 0; k < PLACINGS; k++)
        check_all_of_qr(random_dense(N + 8, N - 10, k), placing_at(k), placing_at(3 * k + 1), k);
}

TEST(qr_takes_square_wide_thin_and_empty_matrices, IN_DOUBLE | NATIVE_ARRAYS) {
    const int64_t shapes[][2] = {{0, 0},   {0, 9},   {9, 0},   {1, 1},  {1, 30}, {30, 1},
                                 {8, 8},   {9, 8},   {70, 5},  {5, 70}, {90, 8}, {17, 15},
                                 {16, 16}, {15, 17}, {16, 50}, {N, N}};
    for (int k = 0; k < (int)COUNT(shapes); k++)
        check_all_of_qr(random_dense(shapes[k][0], shapes[k][1], k), placing_at(k % 4),
                        placing_at(k), k + k / 4);
}

TEST(qr_reflectors_are_lapacks_to_rounding, IN_ALL_TYPES) {
    dense a = random_dense(74, 20, 1);
    reflected h = grid_geqrf(a, placing_at(1)), expected = lapack_geqrf(a);
    assert_ok(h.status);
    assert_flawless(flaw_in_agreement(h.qr, expected.qr, THRESHOLD));
    assert_flawless(flaw_in_agreement(h.tau, expected.tau, THRESHOLD));
}

/* The last block of each is whole, ragged or missing, and columns may follow it. */
TEST(orgqr_takes_fewer_reflectors_than_columns, IN_DOUBLE) {
    const int64_t cases[][2] = {{0, 9}, {3, 3}, {8, 20}, {11, 12}, {19, N}};
    reflected h = lapack_geqrf(random_dense(N, 19, 1));
    for (int k = 0; k < (int)COUNT(cases); k++)
        check_grid_orgqr(h, cases[k][0], cases[k][1], placing_at(k));
}

/* C lies as the reflectors do, so on the left it stays where it is. */
TEST(ormqr_takes_each_side_and_op, IN_ALL_TYPES) {
    reflected h = lapack_geqrf(random_dense(N, 19, 1));
    for (int turn = 0; turn < 4; turn++)
        check_grid_ormqr(turn, h, placing_at(1), 21, placing_at(1));
    check_grid_ormqr(0, h, placing_at(0), 1, placing_at(0));
    check_grid_ormqr(1, h, placing_at(0), 0, placing_at(0));
}

/* Updates are cut, to let MPI move the next panel and to keep their products small. */
TEST(qr_updates_very_many_columns_in_parts, IN_DOUBLE | NATIVE_ARRAYS | ON_2X2) {
    check_grid_geqrf(random_dense(12, 2500, 1), placing_at(1));
    check_grid_ormqr(1, lapack_geqrf(random_dense(64, 64, 1)), in_place(64), 8300, in_place(64));
}

/* They hold more than one Gram matrix, and their sums are long enough to be shared out. */
TEST(qr_takes_wide_panels, IN_DOUBLE_TYPES | NATIVE_ARRAYS | ON_ALL_RANKS) {
    int64_t width = strip_width() + 7;
    team = with_new_grid(team.size, 1, AXEB_ROW_MAJOR);
    placing p = {{.block = 50}, {.block = width}, .block = width};
    check_all_of_qr(random_dense(4 * width, width + 70, 1), p, p, 0);
}

static void check_hard(dense a, int k) {
    placing p = placing_at(k % 2);
    check_grid_geqrf(a, p);
    check_grid_qr(axeb_submatrix(a, 0, 0, a.rows, BLOCK), p, NULL, p);
}

static void check_hard_matrices(int64_t rows) {
    enum { COLS = 2 * BLOCK + 3 };
    int far = type_is_single() ? 60 : 500;
    double condition = type_is_single() ? 1e8 : 1e16;
    const dense hard[] = {zero_dense(rows, COLS),
                          clear_column(clear_column(random_dense(rows, COLS, 1), 0), BLOCK + 2),
                          copy_column(copy_column(random_dense(rows, COLS, 1), 5, 2), BLOCK + 1, 2),
                          repeat_rows(random_dense(rows, COLS, 1), 3),
                          keep_band(random_dense(rows, COLS, 1), 1, COLS),
                          with_spectrum(random_bases(rows, COLS), GEOMETRIC, condition),
                          with_spectrum(random_bases(rows, COLS), ONE_LARGE, condition),
                          grade(random_dense(rows, COLS, 1), far, 0, 0),
                          grade(random_dense(rows, COLS, 1), -far, 0, 0),
                          grade(random_dense(rows, COLS, 1), -far / 2, far, 0),
                          grade(random_dense(rows, COLS, 1), far / 2, 0, -far)};
    for (int k = 0; k < (int)COUNT(hard); k++)
        check_hard(hard[k], k);
}

TEST(qr_is_accurate_at_any_rank_condition_and_scale, IN_ALL_TYPES | NATIVE_ARRAYS | SEVERAL_RANKS) {
    check_hard_matrices(111);
}

/* Each rank has rows enough for Gram passes. The singular values straddle what one pass accepts. */
TEST(qr_is_accurate_by_gram_passes, IN_ALL_TYPES | NATIVE_ARRAYS | ON_2X2) {
    enum { ROWS = 1100 };
    dense u = random_bases(ROWS, 32).u;
    check_hard_matrices(ROWS);
    for (int k = 1; k <= 4; k++) {
        dense a = with_one_singular_value(u, ldexp(1, -k));
        placing p = in_place(32);
        check_grid_geqrf(a, p);
        check_grid_qr(a, p, NULL, p);
    }
}

/* Some ranks have more rows than a panel is wide, some fewer and some none. */
TEST(qr_climbs_a_tree_of_two_levels, IN_DOUBLE_TYPES | NATIVE_ARRAYS | ON_ALL_RANKS) {
    team = with_new_grid(team.size, 1, AXEB_ROW_MAJOR);
    for (int k = 0; k < 4; k++) {
        placing p = {{1 + 5 * k, k, k, 0}, {.block = BLOCK}, .block = BLOCK};
        check_all_of_qr(random_dense(61, 27, k), p, p, k);
        check_grid_qr(random_dense(61, BLOCK, k), p, NULL, p);
    }
    check_hard_matrices(74);
}

TEST(qr_chooses_a_block_of_its_own_for_tiny_ones, IN_DOUBLE | NATIVE_ARRAYS | ON_2X2) {
    placing p = in_place(2);
    p.block = 0;
    check_grid_geqrf(random_dense(200, 100, 1), p);
    assert_at_most(BLOCK, described(team.grid).block);
}

/* ---- Values that are not finite ---- */

TEST(qr_names_the_first_entry_that_is_not_finite, IN_DOUBLE) {
    dense a = with_error(with_error(random_dense(N, 20, 1), 30, 9, NAN), 2, 17, INFINITY);
    placing p = placing_at(1), other = placing_at(3);
    reflected h = grid_geqrf(a, p);
    assert_fails(h.status, AXEB_NON_FINITE, "A(31, 10)");
    assert_flawless(difference(h.qr, a));
    routed thin = grid_qr(a, other, NULL, p);
    assert_fails(thin.status, AXEB_NON_FINITE, "A(31, 10)");
    assert_flawless(difference(thin.f.q, a));

    h = lapack_geqrf(random_dense(N, 20, 1));
    overwritten c = grid_ormqr(AXEB_LEFT, AXEB_PLAIN, h, p, a, other);
    assert_fails(c.status, AXEB_NON_FINITE, "C(31, 10)");
    assert_flawless(difference(c.a, a));
    reflected bad_v = {.qr = with_error(with_error(h.qr, 12, 11, NAN), 3, 3, NAN), .tau = h.tau};
    assert_fails(grid_orgqr(bad_v, 20, 20, p).status, AXEB_NON_FINITE, "A(13, 12)");
    reflected bad_tau = {.qr = h.qr, .tau = with_error(h.tau, 4, 0, NAN)};
    assert_fails(grid_orgqr(team.rank == team.size - 1 ? bad_tau : h, 20, 20, p).status,
                 AXEB_NON_FINITE, "tau(5)");
}

TEST(qr_reads_no_reflector_on_or_above_the_diagonal, IN_DOUBLE) {
    reflected h = lapack_geqrf(random_dense(N, 20, 1)),
              blurred = {.qr = copy_of(h.qr), .tau = h.tau};
    for (int64_t j = 0; j < 20; j++)
        for (int64_t i = 0; i <= j; i++)
            put(blurred.qr, i, j, NAN);
    placing p = placing_at(2);
    overwritten q = grid_orgqr(blurred, 20, 20, p);
    overwritten c = grid_ormqr(AXEB_LEFT, AXEB_PLAIN, blurred, p, h.qr, p);
    assert_ok(q.status);
    assert_ok(c.status);
    assert_flawless(flaw_in_agreement(q.a, lapack_orgqr(h, 20, 20), THRESHOLD));
    assert_flawless(
        flaw_in_agreement(c.a, lapack_ormqr(AXEB_LEFT, AXEB_PLAIN, h, h.qr), THRESHOLD));
}

TEST(qr_reports_an_overflow_unless_checks_are_off, IN_DOUBLE) {
    dense huge = grade(random_dense(148, 12, 1), 1023, 0, 0);
    dense odd = with_error(random_dense(N, 12, 1), 20, 3, NAN);
    placing p = placing_at(1);
    assert_fails(grid_geqrf(huge, p).status, AXEB_OVERFLOW, "R overflowed");
    assert_fails(grid_qr(huge, p, NULL, p).status, AXEB_OVERFLOW, "R overflowed");
    set_option("no-checks", "on");
    assert_ok(grid_qr(huge, p, NULL, p).status);
    reflected h = grid_geqrf(odd, p);
    assert_ok(h.status);
    assert_true(isnan(creal(get(h.qr, 3, 11))));
    assert_ok(grid_ormqr(AXEB_LEFT, AXEB_PLAIN, h, p, odd, p).status);
}
