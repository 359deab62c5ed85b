/* Sparse triangular solves. */
#include "suite.h"

static const axeb_triangle triangles[] = {AXEB_LOWER, AXEB_UPPER, AXEB_UNIT_LOWER, AXEB_UNIT_UPPER};

/* Each seed gives another b, so that a result left over from an earlier solve shows. */
static void assert_solves(axeb_triangular *triangular, matrix a, axeb_triangle triangle, int seed) {
    size_t mark = mark_deferred();
    vector b = random_vector(a.rows, seed);
    void *given = array_of(b), *x = blank_array(a.rows);
    assert_ok(axeb_triangular_solve(triangular, given, x));
    assert_close(x, substitute(a, triangle, b));
    assert_exact(given, b);

    assert_ok(axeb_triangular_solve(triangular, given, given));
    assert_true(same_bits(given, x, a.rows));
    release_deferred(mark);
}

static void check_triangles(matrix a, size_t count, int solves) {
    axeb_sparse *imported = import(a);
    for (size_t k = 0; k < count; k++) {
        axeb_triangular *triangular = new_triangular(imported, triangles[k]);
        for (int seed = 1; seed <= solves; seed++)
            assert_solves(triangular, a, triangles[k], seed);
    }
}

static void check_all_triangles(matrix a) {
    check_triangles(a, COUNT(triangles), 2);
}

static void check_lower_and_upper(matrix a) {
    check_triangles(a, 2, 1);
}

TEST(triangles_are_solved_apart_and_in_place, IN_ALL_TYPES) {
    check_all_triangles(ragged(700, false));
}

TEST(triangles_are_solved_on_every_pattern, IN_ALL_TYPES | NATIVE_ARRAYS) {
    for_each_pattern(check_all_triangles);
}

TEST(triangles_are_solved_on_large_patterns, IN_ALL_TYPES | NATIVE_ARRAYS) {
    for_each_large_pattern(check_lower_and_upper);
}

TEST(triangles_of_an_empty_matrix_are_solved, IN_DOUBLE) {
    check_all_triangles(banded(0, 0));
}

static void check_updates(matrix first) {
    matrix second = revalued(first, 1);
    for (size_t k = 0; k < COUNT(triangles); k++) {
        axeb_sparse *a = import(scrambled(first));
        axeb_triangular *triangular = new_triangular(a, triangles[k]);
        assert_ok(axeb_sparse_set_values(a, array_of(scrambled(second).values)));
        assert_solves(triangular, first, triangles[k], 1);
        assert_ok(axeb_triangular_update(triangular));
        assert_solves(triangular, second, triangles[k], 1);
    }
}

TEST(triangle_keeps_its_values_until_it_is_updated, IN_ALL_TYPES) {
    check_updates(ragged(700, false));
}

TEST(dense_rows_of_a_triangle_are_updated_too, IN_DOUBLE | NATIVE_ARRAYS) {
    check_updates(bordered_mesh());
}

/* Two rows hold the lower half of the columns and two the upper, and none has its diagonal. */
TEST(dense_rows_of_a_unit_triangle_need_no_diagonal, IN_DOUBLE | NATIVE_ARRAYS) {
    enum { HALF = 10000, ROWS = 2 * HALF, ENTRIES = 4 * HALF };
    matrix a = {ROWS, ROWS, scratch(ROWS + 1, sizeof(int64_t)), scratch(ENTRIES, sizeof(int64_t)),
                scaled(1.0 / HALF, random_vector(ENTRIES, 3))};
    for (int64_t i = 0, p = 0; i < ROWS; a.offsets[++i] = p)
        for (int64_t k = 0; (i < 2 || i >= ROWS - 2) && k < HALF; k++)
            a.columns[p++] = i < 2 ? HALF + k : k;
    axeb_sparse *imported = import(a);
    assert_solves(new_triangular(imported, AXEB_UNIT_LOWER), a, AXEB_UNIT_LOWER, 1);
    assert_solves(new_triangular(imported, AXEB_UNIT_UPPER), a, AXEB_UNIT_UPPER, 1);
}

TEST(unit_triangles_ignore_gaps_and_zeros_on_the_diagonal, IN_ALL_TYPES) {
    matrix cases[] = {MATRIX(3, GAP, 2, GAP, 3, 0, 4, 5, 6, GAP), rectangle(500, 500)};
    for (size_t k = 0; k < COUNT(cases); k++) {
        axeb_sparse *a = import(cases[k]);
        assert_solves(new_triangular(a, AXEB_UNIT_LOWER), cases[k], AXEB_UNIT_LOWER, 1);
        assert_solves(new_triangular(a, AXEB_UNIT_UPPER), cases[k], AXEB_UNIT_UPPER, 1);
    }
}

TEST(gap_or_zero_on_a_diagonal_is_named_by_its_row, IN_ALL_TYPES) {
    matrix cases[] = {MATRIX(3, 1, 2, 3, 4, GAP, 6, 7, 8, 9), MATRIX(3, 1, 2, 3, 4, 0, 6, 7, 8, 0)};
    for (size_t k = 0; k < COUNT(cases); k++) {
        axeb_triangular *none = NULL;
        axeb_sparse *from_0 = import(cases[k]), *from_1 = import_csr(csr_with(cases[k], 1, 32, 32));
        assert_fails(axeb_triangular_create(from_0, AXEB_LOWER, &none), AXEB_ZERO_PIVOT, "row 1");
        assert_fails(axeb_triangular_create(from_1, AXEB_UPPER, &none), AXEB_ZERO_PIVOT, "row 2");
        assert_null(none);
    }
}

TEST(triangle_recovers_from_an_update_with_a_zero_pivot, IN_ALL_TYPES) {
    matrix good = banded(200, 2), bad = revalued(good, 1);
    *entry(bad, 123, 123) = 0;
    axeb_sparse *a = import(good);
    axeb_triangular *triangular = new_triangular(a, AXEB_UPPER);
    assert_ok(axeb_sparse_set_values(a, array_of(bad.values)));
    assert_fails(axeb_triangular_update(triangular), AXEB_ZERO_PIVOT, "row 123");
    assert_ok(axeb_sparse_set_values(a, array_of(good.values)));
    assert_ok(axeb_triangular_update(triangular));
    assert_solves(triangular, good, AXEB_UPPER, 1);
}

/* A kernel that polls x might take the NaN with every bit set for "not yet written". */
TEST(nan_passes_through_a_triangle_without_a_hang, IN_ALL_TYPES) {
    matrix a = grid(70, 80, 1, false);
    axeb_sparse *imported = import(a);
    for (size_t k = 0; k < COUNT(triangles); k++) {
        axeb_triangular *triangular = new_triangular(imported, triangles[k]);
        void *x = array_of(zeros(a.rows));
        assert_ok(axeb_triangular_solve(triangular, blank_array(a.rows), x));
        assert_true(isnan(norm(read_array(x, a.rows))));
        assert_solves(triangular, a, triangles[k], 1);
    }
}
