/* Every kernel that a GPU has for sparse work on one device, in few launches. */
#include "awkward.h"
#include "precond_checks.h"

enum { TOUR = GPU_ONLY | NATIVE_ARRAYS };

static void check_solved(matrix a) {
    vector b = random_vector(a.rows, 1);
    assert_solved(solve(a, b), a, b);
}

TEST(sparse_tours_import_and_products, IN_ALL_TYPES | GPU_ONLY) {
    const matrix patterns[] = {rectangle(700, 300), arrow(600, 300)};
    for (size_t k = 0; k < COUNT(patterns); k++) {
        matrix a = patterns[k], later = revalued(a, 1);
        vector x = random_vector(a.cols, 1);
        axeb_sparse *imported = import_csr(csr_with(scrambled(a), 1, 32, 64));
        assert_close(multiplied(imported, x), times(a, x));
        assert_ok(axeb_sparse_set_values(imported, array_of(scrambled(later).values)));
        assert_close(multiplied(imported, x), times(later, x));
    }

    const float singles[] = {0.5F, -3, 4};
    axeb_csr csr = csr_of(MATRIX(2, 0, GAP, 0, 0));
    csr.type = AXEB_FLOAT, csr.values = place(singles, sizeof singles);
    axeb_sparse *converted = NULL;
    assert_ok(axeb_sparse_create_as(test.context, &csr, test.type, &converted));
    assert_exact(multiplied(converted, VECTOR(2, 1)), VECTOR(1, -2));
    axeb_sparse_destroy(converted);
}

static void check_apply(const axeb_sparse *imported, matrix a) {
    vector r = random_vector(a.rows, 1), expected = lu_solve(ilu0(a), r);
    set_option("factor-precision", "single");
    assert_near(applied(factored(imported), r), expected, ROUNDINGS * 0x1p-23);
}

/* U with a schedule of its own, several tiles with teams of two warps, long rows, and a hub. */
TEST(sparse_tours_triangles_and_factors, IN_ALL_TYPES | TOUR) {
    const matrix patterns[] = {ragged(700, false), grid(23, 19, 21, false), banded(150, 45),
                               arrow(600, 300)};
    for (size_t k = 0; k < COUNT(patterns); k++) {
        set_subject("pattern %zu", k);
        matrix a = patterns[k];
        axeb_sparse *imported = import(a);
        check_apply(imported, a);
        axeb_triangle triangle = (axeb_triangle)(AXEB_LOWER + k);
        vector b = random_vector(a.rows, 2);
        void *x = array_of(b);
        assert_ok(axeb_triangular_solve(new_triangular(imported, triangle), x, x));
        assert_close(x, substitute(a, triangle, b));
    }
}

/* A row of thousands of entries is summed in pieces, and surveyed by a whole warp. */
TEST(sparse_tours_a_long_row, IN_ALL_TYPES | TOUR) {
    matrix a = arrow(4500, 2300);
    vector x = random_vector(a.cols, 1);
    axeb_sparse *imported = import(a);
    assert_close(multiplied(imported, x), times(a, x));
    check_apply(imported, a);
    set_option("precond", "jacobi");
    check_solved(a);

    /* Exact factors end the solve at a half step, so the next product's input is never written. */
    name_plain_recipe(test.context);
    set_option("factor-precision", "double");
    check_solved(arrow(a.rows, a.rows - 1));
}

/* The whole GPU takes a row of over 8192 entries, in the elimination and in each sweep. */
TEST(sparse_tours_hubs, IN_ALL_TYPES | TOUR) {
    matrix a = with_dense_lines(grid(23, 19, 21, false), 0, -1);
    a = with_dense_lines(a, a.rows - 9, a.rows - 9);
    check_apply(import(a), a);
    set_option("relaxation", "0.5");
    use_precond("ilu0", "");
    check_solved(a);
    use_precond("ilu0", "multicolor");
    check_solved(a);
}

static void check_trial(trial t) {
    check_solved(with_diagonal_times(1.5, t.a));
}

TEST(sparse_tours_each_method, IN_ALL_TYPES | TOUR) {
    for_each_solver_on(17, check_trial);
}

TEST(sparse_tours_each_preconditioner, IN_ALL_TYPES | TOUR) {
    matrix hermitian = with_diagonal_times(2, diffusion(12));
    set_option("relaxation", "0.5");
    use_precond("ic0", "multicolor");
    check_solved(hermitian);
    use_precond("ilu0", "multicolor"); /* more colours than a palette holds, and long rows */
    check_solved(banded(140, 70));
    use_precond("iluk", "rcm");
    check_solved(ragged(200, false));
    use_precond("ilut", "matching scaling");
    check_solved(upside_down(hermitian));
}

TEST(sparse_tours_the_strategy_a_transpose_and_a_restart, IN_ALL_TYPES | TOUR) {
    matrix a = banded(700, 2), adjoint = flipped(a, AXEB_CONJUGATE_TRANSPOSE);
    vector b = random_vector(a.rows, 1);
    axeb_dense x = {test.type, a.rows, 1, a.rows, array_of(b)};
    outcome o = {.report.size = sizeof o.report};
    o.status = axeb_solver_solve_many(new_solver(import(a)), AXEB_CONJUGATE_TRANSPOSE, &x, NULL, &x,
                                      &o.report);
    o.x = read_array(x.values, a.rows);
    assert_solved(o, adjoint, b);
    check_solved(upside_down(ragged(60, false)));

    a = MATRIX(3, 0, 1, 0, -1, 2, 1, 0, 1, 3), b = VECTOR(1, 0, 0);
    set_option("method", "bicgstab"), set_option("precond", "none");
    assert_solved(solve(a, b), a, b);
}

/* From 2^18 rows, vectors are permuted apart from the sweeps, and threads take several turns. */
TEST(sparse_tours_a_large_mesh, IN_DOUBLE | TOUR) {
    matrix a = with_diagonal_times(8, grid(67, 61, 65, false));
    check_apply(import(a), a);
    name_plain_recipe(test.context);
    check_solved(a);
    set_option("method", "gmres");
    check_solved(a);
}
