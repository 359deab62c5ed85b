/* Sparse matrices across ranks: what they hold, their products, and the traffic of those. */
#include "grid_sparse_suite.h"

static bool is_below(int64_t i, int64_t j) {
    return j < i;
}

static bool is_above(int64_t i, int64_t j) {
    return j > i;
}

enum { PATTERNS = 9 };

static matrix pattern_at(int k) {
    switch (k) {
    case 0:
        return grid(7, 5, 6, true);
    case 1:
        return ragged(300, false);
    case 2: /* Each rank needs those before it, and none of them needs it. */
        return thinned(lagged(200, 70), is_below);
    case 3: /* A dense row. */
        return thinned(arrow(150, 0), is_above);
    case 4: /* A dense column. */
        return thinned(arrow(150, 0), is_below);
    case 5: /* No rank needs another. */
        return banded(40, 0);
    case 6: /* Every rank needs everything. */
        return banded(20, 20);
    case 7: /* Fewer rows than ranks. */
        return banded(2, 1);
    default:
        return banded(1, 0);
    }
}

/* Doubles take every pair, and the other types a cut for each pattern. */
static void for_each_pattern_and_cut(void (*check)(shared_matrix)) {
    for (int k = 0; k < PATTERNS; k++)
        for (row_cut cut = EVENLY; cut < ROW_CUTS; cut++) {
            if (test.type != AXEB_DOUBLE && (k + (int)test.type) % ROW_CUTS != (int)cut)
                continue;
            size_t mark = mark_deferred();
            set_subject("pattern %d, %s", k, name_of_cut(cut));
            matrix a = pattern_at(k);
            int form = k + (int)cut;
            shared_matrix s = share_from(form % 2, form % 3 ? a : scrambled(a), cut);
            s.a = a;
            check(s);
            release_deferred(mark);
        }
}

/* Of one product, as the pattern says that it must be. */
static axeb_grid_info needed_traffic(shared_matrix s) {
    axeb_grid_info t = {0};
    for (int rank = 0; rank < team.size; rank++) {
        if (rank == team.rank)
            continue;
        row_range theirs = rows_of(rank, s.cut, s.a.rows);
        int64_t in = columns_used(s.a, s.own, theirs), out = columns_used(s.a, theirs, s.own);
        t.messages_received += in > 0, t.bytes_received += in * (int64_t)type_size();
        t.messages_sent += out > 0, t.bytes_sent += out * (int64_t)type_size();
    }
    return t;
}

static void check_description(shared_matrix s) {
    axeb_grid_sparse_info info = {.size = sizeof info};
    assert_ok(axeb_grid_sparse_describe(s.handle, &info));
    assert_equal(info.rows, s.a.rows);
    assert_equal(info.nnz, s.a.values.length);
    assert_equal(info.first_row, s.own.first);
    assert_equal(info.own_rows, s.own.count);
    assert_equal(info.ghosts * (int64_t)type_size(), needed_traffic(s).bytes_received);
    assert_equal(info.neighbours, needed_traffic(s).messages_received);
    assert_string_equal(info.device, test.device);
}

static void check_product(shared_matrix s) {
    axeb_grid_info before = described(team.grid);
    check_grid_product(s, 1);
    axeb_grid_info t = traffic_since(before), needed = needed_traffic(s);
    assert_equal(t.messages_sent, needed.messages_sent);
    assert_equal(t.bytes_sent, needed.bytes_sent);
    assert_equal(t.messages_received, needed.messages_received);
    assert_equal(t.bytes_received, needed.bytes_received);
}

static void check_matrix(shared_matrix s) {
    check_description(s);
    check_product(s);
    vector b = random_vector(s.a.rows, 2);
    assert_solved(solve_once(s, b, NULL), s.a, b);
}

TEST(sparse_patterns_in_any_cut_are_solved_and_send_only_their_ghosts, IN_ALL_TYPES) {
    for_each_pattern_and_cut(check_matrix);
}

TEST(sparse_matrix_without_rows_is_solved, IN_DOUBLE) {
    shared_matrix s = share(banded(0, 0), EVENLY);
    check_matrix(s);
    set_option("overlap", "1");
    assert_ok(set_values(s, s.a));
    check_matrix(s);
}

/* No diagonal to speak of, and rows without entries. */
TEST(sparse_product_takes_alpha_and_beta, IN_ALL_TYPES) {
    const number pairs[][2] = {{0.5 - 2 * I, -1.5 + I}, {-2, 0}, {0, 3 + I}, {1, 1}};
    shared_matrix s = share(rectangle(90, 90), MIDDLE_EMPTY);
    for (size_t k = 0; k < COUNT(pairs); k++) {
        set_subject("pair %zu", k);
        number alpha = rounded(pairs[k][0]), beta = rounded(pairs[k][1]);
        vector x = random_vector(90, 1 + (int64_t)k), start = random_vector(90, 9);
        void *y = own_array(s, beta == 0 ? unwritten(90) : start);
        assert_ok(together(axeb_mpi_sparse_multiply(s.handle, host_array(VECTOR(alpha)),
                                                    own_array(s, x), host_array(VECTOR(beta)), y)));
        assert_at_most(distance(joined(s, y), plus(scaled(beta, start), alpha, times(s.a, x))),
                       ROUNDINGS * type_epsilon());
    }
}

TEST(sparse_product_may_overwrite_x, IN_DOUBLE) {
    shared_matrix s = share(convection(SIDE), UNEVENLY);
    vector x = random_vector(POINTS, 1);
    void *both = own_array(s, x);
    assert_ok(
        together(axeb_mpi_sparse_multiply(s.handle, NULL, both, host_array(VECTOR(2)), both)));
    assert_at_most(distance(joined(s, both), plus(times(s.a, x), 2, x)),
                   ROUNDINGS * type_epsilon());
}

TEST(sparse_rows_may_have_all_their_entries_on_other_ranks, IN_DOUBLE) {
    matrix a = banded(30, 0);
    for (int64_t i = 0; i < a.rows; i++)
        a.columns[i] = a.rows - 1 - i;
    shared_matrix s = share(a, EVENLY);
    check_description(s);
    check_product(s);
}

TEST(sparse_matrix_is_a_copy_of_the_callers_arrays, IN_DOUBLE) {
    matrix a = ragged(100, false);
    shared_matrix s = {NULL, a, UNEVENLY, rows_of(team.rank, UNEVENLY, a.rows)};
    axeb_csr csr = own_csr(a, s.cut, 1);
    assert_ok(try_to_share(csr, &s.handle));
    const void *nothing = zeros(csr.rows + 1 + csr.nnz).at;
    copy_bytes((void *)csr.offsets, nothing, (size_t)((csr.rows + 1) * csr.offset_bits / 8));
    copy_bytes((void *)csr.columns, nothing, (size_t)(csr.nnz * csr.column_bits / 8));
    write_array((void *)csr.values, zeros(csr.nnz));
    set_option("overlap", "1");
    vector b = random_vector(a.rows, 2);
    assert_solved(solve_once(s, b, NULL), a, b);
}

/* The bad value lies in the rank's own block, and then beside it. */
TEST(sparse_values_that_one_rank_refuses_leave_the_old_ones_on_all, IN_ALL_TYPES) {
    matrix a = banded(60, 2), next = revalued(a, 1);
    for (int is_scrambled = 0; is_scrambled < 2; is_scrambled++) {
        shared_matrix s = share(is_scrambled ? scrambled(a) : a, EVENLY);
        s.a = a;
        int64_t row = rows_of(team.size - 1, EVENLY, a.rows).first;
        for (int64_t column = row; column >= 0 && column >= row - 1; column--) {
            matrix bad = scaled_matrix(1, next);
            *entry(bad, row, column) = INFINITY;
            assert_fails(set_values(s, is_scrambled ? scrambled(bad) : bad), AXEB_NON_FINITE, "");
            check_product(s);
        }
        assert_ok(set_values(s, is_scrambled ? scrambled(next) : next));
        s.a = next;
        check_product(s);
    }
}

static axeb_grid_info cost_of(grid_solver solver, vector b, int64_t iterations) {
    set_number("max-iter", (double)iterations);
    axeb_grid_info before = described(team.grid);
    assert_fails(solve_again(solver, b).status, AXEB_ITERATION_LIMIT, "");
    return traffic_since(before);
}

/* What a solve takes before and after its iterations is the same for few of them as for more. */
static void check_cost_of_iterations(trial t) {
    enum { FEW = 2, MORE = 6 };
    const int64_t halves = strcmp(t.method, "bicgstab") == 0 ? 2 : 1;
    const int64_t products = halves * MORE;
    grid_solver solver = new_grid_solver(share(t.a, UNEVENLY));
    set_option("rtol", "1e-14");
    cost_of(solver, t.b, FEW);
    axeb_grid_info few = cost_of(solver, t.b, FEW), more = cost_of(solver, t.b, FEW + MORE);
    axeb_grid_info each = needed_traffic(solver.matrix);
    assert_equal(more.messages_sent - few.messages_sent, products * each.messages_sent);
    assert_equal(more.bytes_sent - few.bytes_sent, products * each.bytes_sent);
    assert_at_most(more.reductions - few.reductions, (halves + 1) * MORE);
    assert_at_most(MORE, more.reductions - few.reductions);
}

TEST(sparse_iterations_take_three_sums_in_bicgstab_and_else_two, IN_DOUBLE | SEVERAL_RANKS) {
    for_each_solver_on(SIDE, check_cost_of_iterations);
}
