/* Preconditioners of a matrix that is matched, scaled or ordered first. */
#include <stdlib.h>

#include "ledger.h"
#include "precond_checks.h"

static const char *const KINDS[] = {"none", "jacobi", "ilu0", "ic0", "iluk", "ilut"};
static const char *const STEPS[] = {
    "", "rcm", "multicolor", "scaling", "scaling multicolor", "matching", "matching scaling rcm"};

/* Calls `check` with each recipe named, and a matrix that needs the matching if there is one. */
static void for_each_recipe(int64_t side, void (*check)(matrix)) {
    for (size_t k = 0; k < COUNT(KINDS); k++)
        for (size_t s = 0; s < COUNT(STEPS); s++) {
            bool matched = strstr(STEPS[s], "matching"), hermitian = strcmp(KINDS[k], "ic0") == 0;
            if (matched && hermitian)
                continue;
            size_t mark = mark_deferred();
            use_precond(KINDS[k], STEPS[s]);
            matrix a = hermitian ? diffusion(side) : convection(side);
            check(matched && side > 0 ? rearranged(a, shuffle(a.rows, 1), NULL) : a);
            release_deferred(mark);
        }
}

static void check_solve(matrix a) {
    vector b = random_vector(a.rows, 1);
    assert_solved(solve(a, b), a, b);
    set_option("method", "bicgstab"), set_option("factor-precision", "auto");
    assert_solved(solve(a, b), a, b);
}

TEST(precond_of_every_recipe_solves, IN_ALL_TYPES) {
    for_each_recipe(12, check_solve);
}

TEST(precond_of_every_recipe_takes_no_rows_or_one, IN_DOUBLE) {
    for_each_recipe(0, check_solve);
    for_each_recipe(1, check_solve);
}

static vector in_order(vector x, const int64_t *order) {
    vector y = zeros(x.length);
    for (int64_t k = 0; k < x.length; k++)
        y.at[k] = x.at[order[k]];
    return y;
}

TEST(precond_in_colours_is_that_of_the_red_black_matrix, IN_ALL_TYPES) {
    matrix a = convection(7);
    int64_t *order = scratch(a.rows, sizeof *order);
    for (int64_t k = 0; k < a.rows; k++)
        order[k] = 2 * k % a.rows;
    vector b = random_vector(a.rows, 1);
    vector expected = lu_solve(ilu0(rearranged(a, order, order)), in_order(b, order));
    for (int scaling = 0; scaling < 2; scaling++) {
        use_precond("ilu0", scaling ? "scaling multicolor" : "multicolor");
        assert_true(is_parallel(in_order(first_step(new_solver(import(a)), b), order), expected));
    }
}

TEST(precond_in_rcm_order_is_exact_for_a_shuffled_chain, IN_ALL_TYPES) {
    const int64_t *order = shuffle(100, 2);
    matrix a = rearranged(banded(100, 1), order, order);
    vector b = random_vector(a.rows, 1);
    use_precond("ilu0", "");
    assert_true(solve(a, b).report.iterations > 1);
    use_precond("ilu0", "rcm");
    outcome o = solve(a, b);
    assert_solved(o, a, b);
    assert_equal(o.report.iterations, 1);
}

TEST(precond_with_matching_undoes_a_shuffle_of_the_rows, IN_ALL_TYPES) {
    matrix a = convection(7);
    const int64_t *order = shuffle(a.rows, 3);
    axeb_sparse *shuffled = import(rearranged(a, order, NULL));
    vector b = random_vector(a.rows, 1);
    for (int k = 0; k < 4; k++) {
        const char *kind = k < 2 ? "jacobi" : "ilu0";
        use_precond(kind, k % 2 ? "matching scaling" : "matching");
        assert_true(is_parallel(first_step(new_solver(shuffled), in_order(b, order)),
                                lu_solve(preconditioner(a, kind), b)));
    }
}

/* CG would lose its pace with a preconditioner that is not Hermitian. */
TEST(precond_of_a_scaled_hermitian_matrix_suits_cg, IN_DOUBLE_TYPES) {
    matrix a = badly_scaled(diffusion(12), 8);
    vector b = random_vector(a.rows, 1);
    for (size_t k = 0; k + 1 < COUNT(KINDS); k++) {
        use_precond(KINDS[k], "scaling");
        outcome fewest = solve(a, b);
        set_option("method", "cg");
        outcome o = solve(a, b);
        assert_solved(o, a, b);
        assert_at_most(o.report.iterations, 1.25 * (double)fewest.report.iterations + 2);
    }
}

TEST(precond_names_rows_as_the_caller_does, IN_DOUBLE) {
    const char *steps[] = {"rcm", "multicolor", "scaling rcm", "scaling multicolor"};
    matrix a = convection(5);
    for (int64_t p = a.offsets[7]; p < a.offsets[8]; p++)
        a.values.at[p] = 0;
    vector b = random_vector(a.rows, 1);
    for (size_t k = 0; k < 3 * COUNT(steps); k++) {
        use_precond((const char *[]){"ilu0", "iluk", "ilut"}[k % 3], steps[k / 3]);
        axeb_status status = solve_with(new_solver(import_csr(csr_with(a, 1, 32, 32))), b).status;
        assert_fails(status, AXEB_ZERO_PIVOT, "in row 8 (");
        assert_fails(status, AXEB_ZERO_PIVOT, "set precond to auto");
    }
    use_precond("ilu0", "matching");
    assert_fails(solve(a, b).status, AXEB_SINGULAR, "such as row 7");
}

/* Each new matrix has the pattern of the old, and the second wants another matching. */
static void check_new_values(matrix mesh) {
    matrix a = diffusion(llround(sqrt((double)mesh.rows))),
           others[] = {badly_scaled(a, 4), scaled_matrix(1, a), a};
    for (int64_t i = 0; i < 4; i += 2)
        *entry(others[1], i, i + 1) = *entry(others[1], i + 1, i) = 200;
    vector b = random_vector(a.rows, 1);
    axeb_sparse *imported = import(a);
    axeb_solver *solver = new_solver(imported);
    assert_solved(solve_with(solver, b), a, b);
    int64_t held = bytes_held(AXEB_HOST) + bytes_held(device_space());
    for (size_t k = 0; k < COUNT(others); k++) {
        size_t mark = mark_deferred();
        assert_ok(axeb_sparse_set_values(imported, array_of(others[k].values)));
        vector fresh = first_step(new_solver(import(others[k])), b);
        assert_true(is_parallel(first_step(solver, b), fresh));
        assert_solved(solve_with(solver, b), others[k], b);
        release_deferred(mark);
    }
    assert_at_most(bytes_held(AXEB_HOST) + bytes_held(device_space()), held);
}

TEST(precond_follows_new_values_and_keeps_no_more_memory, IN_DOUBLE_TYPES | NATIVE_ARRAYS) {
    for_each_recipe(4, check_new_values);
}

static void check_scale(matrix a) {
    vector b = random_vector(a.rows, 1);
    set_option("factor-precision", "single");
    outcome usual = solve(a, b);
    for (int sign = -1; sign <= 1; sign += 2) {
        double factor = ldexp(1, sign * (type_is_single() ? 40 : 400));
        outcome o = solve(scaled_matrix(factor, a), scaled(factor, b));
        assert_solved(o, a, b);
        assert_equal(o.report.iterations, usual.report.iterations);
    }
}

TEST(precond_does_not_depend_on_the_scale, IN_ALL_TYPES | NATIVE_ARRAYS) {
    for_each_recipe(6, check_scale);
}

/* No factors meet a tolerance of 0, so the solver goes on with wider ones. */
TEST(precond_of_each_kind_is_widened_when_single_falls_short, IN_DOUBLE) {
    matrix a = banded(400, 2);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            a.values.at[p] = (const double[]){6, -4, 1}[llabs(a.columns[p] - i)];
    vector b = times(a, random_vector(a.rows, 1));
    set_number("drop-tolerance", 0), set_number("rtol", 0), set_number("max-iter", 2000);
    for (int k = 0; k < 4 * 3; k++) {
        use_precond(KINDS[2 + k / 3], (const char *[]){"", "rcm", "scaling rcm"}[k % 3]);
        set_option("factor-precision", "auto");
        outcome o = solve(a, b);
        assert_string_equal(o.report.factor_precision, "double");
        assert_at_most(residual(a, b, o.x), 1e-14 * norm(b));
    }
}
