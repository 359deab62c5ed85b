/* Sparse calls on cases drawn by chance. */
#include "any_sparse.h"
#include "awkward.h"

/* ---- Products, triangles and ILU(0) ---- */

/* An array that has only the alignment of its elements. */
static void *anywhere(vector x) {
    int64_t skipped = any_between(0, 3);
    char *array = (char *)blank_array(skipped + x.length) + (size_t)skipped * type_size();
    write_array(array, x);
    return array;
}

static void check_product(const axeb_sparse *imported, matrix a) {
    vector x = random_vector(a.rows, 1), y = random_vector(a.rows, 2), by = random_vector(2, 3);
    const char *scalars = host_array(by);
    void *result = anywhere(y);
    assert_ok(axeb_sparse_multiply(imported, scalars, anywhere(x), scalars + type_size(), result));
    vector expected = plus(scaled(by.at[0], times(a, x)), by.at[1], y);
    assert_at_most(norm(plus(read_array(result, a.rows), -1, expected)),
                   ROUNDINGS * type_epsilon() * (norm(x) + norm(y)));
}

static void check_phases(void) {
    matrix a = any_pattern(one_in(8) ? 6000 : 400);
    bool is_scrambled = one_in(2);
    remark(" of %ld rows%s", a.rows, is_scrambled ? ", scrambled" : "");
    any_option("threads", "1|1|2|3");
    bool is_single = strcmp(any_option("factor-precision", "single|double"), "single") == 0;
    double tolerance = ROUNDINGS * (is_single ? 0x1p-23 : type_epsilon());
    axeb_triangle triangle = (axeb_triangle)any_between(AXEB_LOWER, AXEB_UNIT_UPPER);
    axeb_sparse *imported = import_csr(any_csr(is_scrambled ? scrambled(a) : a));
    axeb_triangular *triangular = new_triangular(imported, triangle);
    axeb_ilu *ilu = analysed(imported);

    for (int64_t rounds = any_between(1, 2); rounds > 0; rounds--) {
        a = revalued(a, any_seed());
        const void *values = anywhere((is_scrambled ? scrambled(a) : a).values);
        assert_ok(axeb_sparse_set_values(imported, values));
        assert_ok(axeb_triangular_update(triangular));
        assert_ok(one_in(2) ? axeb_ilu_factor(ilu) : axeb_ilu_refactor(ilu, values));
        check_product(imported, a);

        vector b = random_vector(a.rows, any_seed());
        void *given = anywhere(b), *x = one_in(2) ? given : anywhere(zeros(a.rows));
        assert_ok(axeb_triangular_solve(triangular, given, x));
        assert_close(x, substitute(a, triangle, b));
        write_array(given, b);
        assert_ok(axeb_ilu_apply(ilu, given, x));
        assert_near(x, lu_solve(ilu0(a), b), tolerance);
    }
}

TEST(sparse_property_each_phase_matches_the_textbook, IN_ALL_TYPES) {
    for_each_case(30, check_phases);
}

/* ---- Solves ---- */

enum { MOST_SIDES = 3 };

/* NaNs lie between the columns. */
static axeb_dense blank_block(int64_t rows, int64_t cols) {
    int64_t stride = rows + any_between(0, 3);
    return (axeb_dense){test.type, rows, cols, stride, blank_array(stride * cols)};
}

static void *column_of(axeb_dense a, int64_t j) {
    return (char *)a.values + (size_t)(j * a.stride) * type_size();
}

static void check_sides(axeb_solver *solver, sparse_specimen s, reach r) {
    goal g = any_goal();
    axeb_op op = any_op();
    matrix a = op == AXEB_PLAIN ? s.a : flipped(s.a, op);
    int64_t count = any_size(MOST_SIDES);
    bool has_guess = one_in(3), must_solve = true;
    remark(" op %c", "NTC"[op]);

    task tasks[MOST_SIDES];
    axeb_dense b = blank_block(a.rows, count), guess = blank_block(a.rows, count);
    axeb_dense x = has_guess && one_in(2) ? guess : blank_block(a.rows, count);
    for (int64_t j = 0; j < count; j++) {
        tasks[j] = any_task(a, s.exponent, has_guess);
        write_array(column_of(b, j), tasks[j].b);
        write_array(column_of(guess, j), tasks[j].guess);
        must_solve &= is_plainly_solvable(s, r, g, a, tasks[j]);
    }
    outcome o = {.report.size = sizeof o.report};
    o.status = axeb_solver_solve_many(solver, op, &b, has_guess ? &guess : NULL, &x, &o.report);
    for (int64_t j = 0; j < count; j++) {
        set_subject("column %ld", j + 1);
        o.x = read_array(column_of(x, j), x.stride);
        for (; o.x.length > a.rows; o.x.length--)
            assert_true(isnan(creal(o.x.at[o.x.length - 1])));
        assert_flawless(flaw_in_attempt(o, g, a, tasks[j], must_solve));
    }
}

static void check_sequence(void) {
    sparse_frame frame = any_frame(one_in(8) ? 600 : 150);
    sparse_specimen s = any_values(frame);
    reach r = any_recipe();
    bool is_scrambled = one_in(4);
    axeb_sparse *imported = import_csr(any_csr(is_scrambled ? scrambled(s.a) : s.a));
    axeb_solver *solver = new_solver(imported);
    check_sides(solver, s, r);
    for (int64_t more = any_between(0, 3); more > 0; more--) {
        remark("\n  then");
        if (one_in(2)) {
            s = any_values(frame);
            vector values = (is_scrambled ? scrambled(s.a) : s.a).values;
            assert_ok(axeb_sparse_set_values(imported, array_of(values)));
        }
        check_sides(solver, s, r);
    }
}

TEST(sparse_property_solved_is_true_and_failure_has_a_cause, IN_ALL_TYPES) {
    for_each_case(60, check_sequence);
}

/* In doubles, or in long doubles, the first row's residual is lost beside its terms. */
TEST(sparse_checker_sees_a_false_claim_and_a_needless_failure, IN_DOUBLE_TYPES | HOST_ARRAYS) {
    matrix a = MATRIX(3, 1, 1, -1, GAP, 0, GAP, GAP, GAP, 0);
    task t = {.b = VECTOR(1, 0, 0)};
    goal g = {.rtol = 1e-8};
    outcome o = {AXEB_OK, .report.account = "", .x = VECTOR(1, 0x1p80, 0x1p80)};
    assert_flawless(flaw_in_attempt(o, g, a, t, true));
    o.x.at[0] = 1 + 2e-8;
    assert_flaw(flaw_in_attempt(o, g, a, t, false), "it is solved");
    o.status = AXEB_STAGNATION;
    assert_flawless(flaw_in_attempt(o, g, a, t, false));
    assert_flaw(flaw_in_attempt(o, g, a, t, true), "ends with stagnation");
    o.x.at[0] = 3;
    assert_flaw(flaw_in_attempt(o, g, a, t, false), "best iterate");
}
