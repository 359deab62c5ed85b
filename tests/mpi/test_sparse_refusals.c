/* What is wrong on one rank gives every rank the same error, and the grid works afterwards. */
#include "grid_sparse_suite.h"

enum { ORDER = 60 };

static bool is_last(void) {
    return team.rank == team.size - 1;
}

static void check_still_works(shared_matrix s) {
    vector b = random_vector(s.a.rows, 1);
    assert_solved(solve_once(s, b, NULL), s.a, b);
}

static axeb_status creation(axeb_csr csr) {
    axeb_grid_sparse *handle = NULL;
    return try_to_share(csr, &handle);
}

/* Calls `check` with the second row of each rank in turn. */
static void for_each_victim(void (*check)(int rank, int64_t row, int base)) {
    for (int k = 0; k < 2 * team.size; k++) {
        size_t mark = mark_deferred();
        int64_t row = rows_of(k / 2, UNEVENLY, ORDER).first + 1;
        set_subject("row %ld of rank %d, base %d", row, k / 2, k % 2);
        check(k / 2, row, k % 2);
        release_deferred(mark);
    }
    check_still_works(share(banded(ORDER, 1), UNEVENLY));
}

/* ---- Patterns ---- */

/* A cut to 32 bits would make one of them good. */
static void check_bad_columns(int rank, int64_t row, int base) {
    const int64_t columns[] = {-1, ORDER, (INT64_C(1) << 32) + 8, INT64_MIN};
    for (size_t k = 0; k < COUNT(columns); k++) {
        matrix a = banded(ORDER, 1);
        a.columns[a.offsets[row] + (int64_t)k % 3] = columns[k];
        axeb_csr csr = own_csr(a, UNEVENLY, base);
        if (team.rank == rank)
            csr = csr_with(slice(a, rows_of(rank, UNEVENLY, ORDER)), base, 32, k < 2 ? 32 : 64);
        assert_fails(creation(csr), AXEB_BAD_ARGUMENT, "column");
        assert_names_row(row + base);
    }
}

TEST(sparse_bad_column_on_one_rank_is_named_with_its_global_row, IN_DOUBLE) {
    for_each_victim(check_bad_columns);
}

/* The offset ends `row` and starts the next, so either may be named. */
static void check_bad_offsets(int rank, int64_t row, int base) {
    const int64_t offsets[] = {-7, 1};
    for (size_t k = 0; k < COUNT(offsets); k++) {
        matrix own = slice(banded(ORDER, 1), rows_of(team.rank, UNEVENLY, ORDER));
        if (team.rank == rank)
            own.offsets[2] = offsets[k];
        assert_fails(creation(csr_with(own, base, 64, 32)), AXEB_BAD_ARGUMENT, "offset");
        if (!names_row(axeb_message(test.context), row + 1 + base))
            assert_names_row(row + base);
    }
}

TEST(sparse_bad_offset_on_one_rank_is_named_with_its_global_row, IN_DOUBLE) {
    for_each_victim(check_bad_offsets);
}

TEST(sparse_offsets_that_lead_outside_the_arrays_are_refused, IN_DOUBLE) {
    const int64_t faults[][2] = {{0, 1}, {0, -1}, {1, INT32_MAX}, {1, (INT64_C(1) << 32) + 3}};
    for (size_t k = 0; k < COUNT(faults); k++) {
        set_subject("fault %zu", k);
        matrix own = slice(banded(ORDER, 1), rows_of(team.rank, UNEVENLY, ORDER));
        if (is_last())
            own.offsets[faults[k][0]] = faults[k][1];
        assert_fails(creation(csr_of(own)), AXEB_BAD_ARGUMENT, "offset");
    }
}

#define spoil_if(condition, change, words)                                                         \
    do {                                                                                           \
        axeb_csr csr = own_csr(banded(ORDER, 1), UNEVENLY, 0);                                     \
        if (condition)                                                                             \
            csr.change;                                                                            \
        set_subject(#change);                                                                      \
        assert_fails(creation(csr), AXEB_BAD_ARGUMENT, words);                                     \
    } while (0)

TEST(sparse_bad_description_on_one_rank_is_refused_on_all, IN_DOUBLE) {
    spoil_if(is_last(), type = 0, "type");
    spoil_if(is_last(), base = 2, "base");
    spoil_if(is_last(), offset_bits = 16, "bits");
    spoil_if(is_last(), column_bits = 0, "bits");
    spoil_if(is_last(), rows = -1, "");
    spoil_if(is_last(), rows = INT64_C(1) << 31, "");
    spoil_if(is_last(), cols = -1, "");
    spoil_if(is_last(), nnz = -1, "nnz");
    spoil_if(is_last(), nnz--, "");
    spoil_if(is_last(), offsets = NULL, "offsets");
    spoil_if(is_last(), columns = NULL, "columns");
    spoil_if(is_last(), values = NULL, "values");

    axeb_csr csr = own_csr(banded(ORDER, 1), UNEVENLY, 0);
    axeb_grid_sparse *handle = NULL;
    assert_refused(together(axeb_mpi_sparse_create(team.grid, &csr, is_last() ? NULL : &handle)));
    assert_null(handle);
    check_still_works(share(banded(ORDER, 1), UNEVENLY));
}

TEST(sparse_rows_must_add_up_to_the_columns, IN_DOUBLE) {
    spoil_if(true, cols = ORDER + 1, "60");
    spoil_if(true, cols = INT64_C(1) << 33, "60");
    matrix a = banded(ORDER, 1);
    row_range twice = rows_of(team.rank, UNEVENLY, ORDER);
    if (team.size > 1 && is_last())
        twice.first--, twice.count++;
    if (team.size > 1)
        assert_fails(creation(csr_of(slice(a, twice))), AXEB_BAD_ARGUMENT, "61");
}

TEST(sparse_descriptions_that_differ_between_ranks_are_refused, IN_DOUBLE | SEVERAL_RANKS) {
    spoil_if(is_last(), type = AXEB_FLOAT, "disagree");
    spoil_if(is_last(), cols = ORDER + 1, "disagree");
    assert_fails(creation(own_csr(banded(ORDER, 1), UNEVENLY, is_last())), AXEB_BAD_ARGUMENT,
                 "disagree");
}

/* ---- Values ---- */

static void check_pivot(matrix a, int64_t row, int base, const char *precond, const char *kind) {
    set_option("precond", precond);
    outcome o = solve_once(share_from(base, a, UNEVENLY), random_vector(ORDER, 1), NULL);
    assert_fails(o.status, AXEB_ZERO_PIVOT, kind);
    assert_names_row(row + base);
    assert_true(is_unwritten(o.x) && isnan(o.report.relative_residual));
}

static void check_zero_pivots(int rank, int64_t row, int base) {
    matrix gap = banded(ORDER, 1), cancels = banded(ORDER, 1), zero = banded(ORDER, 1);
    gap.columns[gap.offsets[row] + 1] = row - 1;
    *entry(cancels, row - 1, row - 1) = 1, *entry(cancels, row, row) = 4;
    *entry(cancels, row - 1, row) = *entry(cancels, row, row - 1) = 2;
    *entry(zero, row, row) = *entry(zero, row, row - 1) = 0;
    set_option("overlap", "0");
    check_pivot(gap, row, base, "jacobi", "structural");
    check_pivot(zero, row, base, "jacobi", "numerical");
    check_pivot(gap, row, base, "ilu0", "structural");
    check_pivot(cancels, row, base, "ilu0", "numerical");
    set_number("overlap", 1 + rank % 2 * 2);
    check_pivot(gap, row, base, "ilu0", "structural");
    check_pivot(zero, row, base, "ilu0", "numerical");
}

TEST(sparse_zero_pivot_on_one_rank_is_named_with_its_global_row, IN_ALL_TYPES) {
    for_each_victim(check_zero_pivots);
}

TEST(sparse_first_of_several_zero_pivots_is_named_and_new_values_recover, IN_DOUBLE) {
    matrix sound = banded(ORDER, 1), a = scaled_matrix(1, sound);
    for (int64_t row = 25; row < ORDER; row += 7)
        *entry(a, row, row) = *entry(a, row, row - 1) = 0;
    vector b = random_vector(ORDER, 1);
    grid_solver solver = new_grid_solver(share(a, UNEVENLY));
    for (int turn = 0; turn < 2; turn++) {
        assert_fails(solve_again(solver, b).status, AXEB_ZERO_PIVOT, "numerical");
        assert_names_row(25);
    }
    assert_ok(set_values(solver.matrix, sound));
    assert_solved(solve_again(solver, b), sound, b);
}

static void check_non_finite(int rank, int64_t row, int base) {
    matrix a = banded(ORDER, 1);
    shared_matrix s = share_from(base, a, UNEVENLY);
    vector good = random_vector(ORDER, 1), bad = scaled(1, good);
    bad.at[row] = rank % 2 ? INFINITY : NAN;
    outcome o = solve_once(s, bad, NULL);
    assert_fails(o.status, AXEB_NON_FINITE, "b");
    assert_true(is_unwritten(o.x) && isnan(o.report.relative_residual));
    o = solve_once(s, good, own_array(s, bad));
    assert_fails(o.status, AXEB_NON_FINITE, "guess");
    assert_true(is_unwritten(o.x));

    *entry(a, row, row + 1) = bad.at[row];
    assert_fails(creation(own_csr(a, UNEVENLY, base)), AXEB_NON_FINITE, "");
}

TEST(sparse_nan_on_one_rank_is_refused_on_all, IN_ALL_TYPES) {
    for_each_victim(check_non_finite);
}

/* ---- Calls ---- */

TEST(sparse_bad_argument_on_one_rank_is_refused_on_all, IN_DOUBLE) {
    shared_matrix s = share(banded(ORDER, 1), UNEVENLY);
    axeb_grid_solver *solver = new_grid_solver(s).handle, *other = NULL;
    void *b = own_array(s, random_vector(ORDER, 1)), *x = own_array(s, unwritten(ORDER));
    void *no_b = is_last() ? NULL : b, *no_x = is_last() ? NULL : x;
    axeb_report report = {.size = is_last() ? 0 : sizeof report};
    const void *values = own_csr(s.a, s.cut, 0).values;
    assert_refused(together(axeb_mpi_sparse_set_values(s.handle, is_last() ? NULL : values)));
    assert_refused(together(axeb_mpi_sparse_multiply(s.handle, NULL, no_b, NULL, x)));
    assert_refused(together(axeb_mpi_sparse_multiply(s.handle, NULL, b, NULL, no_x)));
    assert_refused(together(axeb_mpi_sparse_solve(s.handle, no_b, NULL, x, NULL)));
    assert_refused(together(axeb_mpi_sparse_solve(s.handle, b, NULL, no_x, NULL)));
    assert_refused(together(axeb_mpi_sparse_solve(s.handle, b, NULL, x, &report)));
    assert_refused(together(axeb_mpi_solver_create(s.handle, is_last() ? NULL : &other)));
    assert_refused(together(axeb_mpi_solver_solve(solver, no_b, NULL, x, NULL)));
    assert_refused(together(axeb_mpi_solver_solve(solver, b, NULL, no_x, NULL)));
    assert_refused(together(axeb_mpi_solver_solve(solver, b, NULL, x, &report)));
    assert_true(!other && is_unwritten(joined(s, x)));
    check_still_works(s);
}

TEST(sparse_null_handles_fail_on_their_rank_alone_and_may_be_destroyed,
     IN_DOUBLE | NATIVE_ARRAYS | ON_ALL_RANKS) {
    axeb_csr csr = own_csr(banded(ORDER, 1), EVENLY, 0);
    axeb_grid_sparse *handle = NULL;
    axeb_grid_solver *solver = NULL;
    axeb_grid_solver_destroy(NULL);
    axeb_grid_sparse_destroy(NULL);
    if (!is_last())
        return;
    const axeb_status statuses[] = {
        axeb_mpi_sparse_create(NULL, &csr, &handle),
        axeb_grid_sparse_describe(NULL, &(axeb_grid_sparse_info){.size = sizeof(size_t)}),
        axeb_mpi_sparse_set_values(NULL, csr.values),
        axeb_mpi_sparse_multiply(NULL, NULL, NULL, NULL, NULL),
        axeb_mpi_sparse_solve(NULL, NULL, NULL, NULL, NULL),
        axeb_mpi_solver_create(NULL, &solver),
        axeb_grid_solver_set_preconditioner(NULL, NULL, NULL),
        axeb_grid_solver_set_monitor(NULL, NULL, NULL),
        axeb_mpi_solver_solve(NULL, NULL, NULL, NULL, NULL)};
    for (size_t k = 0; k < COUNT(statuses); k++) {
        set_subject("call %zu", k);
        assert_equal(statuses[k], AXEB_BAD_ARGUMENT);
    }
}

TEST(sparse_options_that_differ_between_ranks_are_refused, IN_DOUBLE | SEVERAL_RANKS) {
    const struct {
        const char *key, *odd;
        bool shapes_the_solver;
    } options[] = {{"method", "cg", true},         {"precond", "jacobi", true},
                   {"overlap", "1", true},         {"factor-precision", "double", true},
                   {"schwarz", "additive", true},  {"rtol", "0.5", false},
                   {"atol", "0.5", false},         {"max-iter", "3", false},
                   {"message-bytes", "64", false}, {"relative-to", "initial", false},
                   {"restart", "7", true},         {"ordering", "rcm", true},
                   {"matching", "on", true},       {"scaling", "on", true},
                   {"fill-level", "3", true},      {"drop-tolerance", "0.5", true},
                   {"max-fill", "3", true},        {"relaxation", "0.5", true}};
    shared_matrix s = share(banded(ORDER, 1), UNEVENLY);
    grid_solver solver = new_grid_solver(s);
    vector b = random_vector(ORDER, 1);
    for (size_t k = 0; k < COUNT(options); k++) {
        set_subject("%s", options[k].key);
        if (is_last())
            set_option(options[k].key, options[k].odd);
        assert_fails(solve_once(s, b, NULL).status, AXEB_BAD_ARGUMENT, options[k].key);
        assert_fails(options[k].shapes_the_solver ? try_new_solver(s, &(grid_solver){0})
                                                  : solve_again(solver, b).status,
                     AXEB_BAD_ARGUMENT, "disagree");
        set_option(options[k].key, NULL);
        name_plain_recipe(test.context);
    }
    set_number("threads", 1 + team.rank % 2);
    assert_solved(solve_again(solver, b), s.a, b);
}

TEST(sparse_ranks_that_make_different_calls_are_refused, IN_DOUBLE | SEVERAL_RANKS) {
    shared_matrix s = share(banded(ORDER, 1), UNEVENLY);
    vector b = random_vector(ORDER, 1);
    void *given = own_array(s, b), *x = own_array(s, b);
    assert_fails(together(is_last() ? axeb_mpi_sparse_multiply(s.handle, NULL, given, NULL, x)
                                    : axeb_mpi_sparse_solve(s.handle, given, NULL, x, NULL)),
                 AXEB_BAD_ARGUMENT, "disagree");

    shared_matrix other = share(ragged(ORDER, false), UNEVENLY);
    assert_fails(solve_once(is_last() ? other : s, b, NULL).status, AXEB_BAD_ARGUMENT, "disagree");

    shared_matrix twin = share(banded(ORDER, 1), UNEVENLY);
    assert_fails(set_values(is_last() ? twin : s, s.a), AXEB_BAD_ARGUMENT, "which matrix");

    grid_solver solver = new_grid_solver(s), second = new_grid_solver(s);
    assert_fails(solve_again(is_last() ? second : solver, b).status, AXEB_BAD_ARGUMENT,
                 "which solver");
    assert_fails(try_new_solver(is_last() ? twin : s, &second), AXEB_BAD_ARGUMENT, "which matrix");
    if (is_last())
        give_whole_ilu(solver);
    assert_fails(solve_again(solver, b).status, AXEB_BAD_ARGUMENT, "disagree");
    check_still_works(s);
}
