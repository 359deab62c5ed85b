/* Grids place their ranks as the header says, and refuse what cannot be one. */
#include <limits.h>

#include "grid_suite.h"
#include "machine.h"

enum { ONCE = IN_DOUBLE | NATIVE_ARRAYS | ON_ALL_RANKS };

static void check_place(grid_team t) {
    axeb_grid_info info = described(t.grid);
    assert_equal(info.rows, t.rows);
    assert_equal(info.cols, t.cols);
    assert_equal(info.rank, t.rank);
    assert_equal(info.row, t.row);
    assert_equal(info.col, t.col);
}

TEST(grid_tells_each_rank_its_place, IN_DOUBLE | NATIVE_ARRAYS) {
    check_place(team);
}

TEST(grid_tells_the_transport_and_the_block_of_the_latest_call, IN_DOUBLE | SEVERAL_RANKS) {
    check_grid_getrf(random_dense(20, 20, 1), placing_at(6));
    check_transport(transport_under_test());
    assert_equal(described(team.grid).block, placing_at(6).block);
}

/* The products of the busiest grid column in LU of a square, over those of the mean one. */
static double imbalance(int64_t order, int64_t block, int cols) {
    double most = 0, all = 0;
    for (int col = 0; col < cols; col++) {
        double work = 0;
        for (int64_t j = col * block; j < order; j += cols * block)
            for (int64_t k = 0; k <= j; k += block)
                work += (double)(least(block, order - j) * (order - k)) * (k < j ? 1 : 0.5);
        most = fmax(most, work), all += work;
    }
    return most * cols / all;
}

/* In blocks of 240, the busier of two ranks has up to 3.3% more than its part at these orders. */
TEST(grid_block_evens_out_the_work_of_a_grid_row, ONCE) {
    grid_team t = with_new_grid(1, 2, AXEB_ROW_MAJOR);
    for (int64_t order = 5000; order < 9000; order += 50) {
        int64_t block = axeb_grid_block(t.grid, order, order, AXEB_HOST);
        set_subject("order %ld, block %ld", order, block);
        assert_in_range(block, 210, 240);
        assert_at_most(imbalance(order, block, 2), 1.015);
    }
}

TEST(grid_without_a_shape_takes_every_rank, ONCE) {
    axeb_grid *grid = NULL;
    assert_ok(together(axeb_grid_create(test.context, team.ranks, 0, 0, AXEB_ROW_MAJOR, &grid)));
    axeb_grid_info info = described(defer_grid(grid));
    assert_equal((int64_t)info.rows * info.cols, team.size);
    team = arranged(info.rows, info.cols, AXEB_ROW_MAJOR);
    team.grid = grid;
    check_place(team);
    check_grid_gesv(random_dense(N, N, 1), placing_at(0), 1, placing_at(0));
}

static void check_filled_in(int rows, int cols, grid_team expected) {
    set_subject("%dx%d", rows, cols);
    assert_ok(together(
        axeb_grid_create(test.context, team.ranks, rows, cols, expected.order, &expected.grid)));
    defer_grid(expected.grid);
    check_place(expected);
}

TEST(grid_with_one_side_given_is_as_long_as_the_ranks_allow, ONCE) {
    check_filled_in(0, 1, arranged(team.size, 1, AXEB_ROW_MAJOR));
    check_filled_in(2, 0, arranged(2, team.size / 2, AXEB_COLUMN_MAJOR));
    check_filled_in(0, team.size - 1, arranged(1, team.size - 1, AXEB_ROW_MAJOR));
}

TEST(spare_ranks_succeed_and_do_nothing, ONCE) {
    grid_team t = with_new_grid(1, 3, AXEB_COLUMN_MAJOR);
    check_place(t);
    dense whole = random_dense(N, N, 1);
    dealt *a = deal_to(t, whole, placing_at(0)), *b = deal_to(t, dominant(N, 1), placing_at(0));
    dealt *x = deal_to(t, dominant(N, 1), placing_at(3));
    axeb_pivots *pivots = placed_pivots(NULL, N, PLAINLY);
    axeb_dense *root = placed(whole);
    assert_ok(together(axeb_mpi_scatter(&a->part, root, 2)));
    assert_ok(together(axeb_mpi_solve(AXEB_PLAIN, &a->part, &b->part, &x->part, NULL)));
    assert_ok(together(axeb_mpi_swap(&b->part, &x->part)));
    assert_ok(together(axeb_mpi_redistribute(&x->part, &b->part)));
    assert_ok(together(axeb_mpi_gesv(&a->part, pivots, &b->part, NULL)));
    assert_ok(together(axeb_mpi_getrs(AXEB_PLAIN, &a->part, pivots, &x->part, NULL)));
    int info = -7;
    assert_ok(together(axeb_mpi_getrf(&a->part, pivots, &info)));
    assert_equal(info, 0);
    assert_ok(together(axeb_mpi_gather(&a->part, root, 0)));
    bool is_spare = t.row < 0;
    assert_equal(read_pivots(pivots, N)[0] == -1, is_spare);
    assert_equal(described(t.grid).messages_sent == 0, is_spare);
    assert_equal(axeb_local_part(a->part).rows, is_spare ? 0 : N);
}

/* The caller's messages on the same communicator must neither be taken nor be overtaken. */
TEST(attached_grid_leaves_the_callers_messages_alone, ONCE) {
    enum { THEIRS = 3, OURS = 4 };
    int next = (team.rank + 1) % team.size, previous = (team.rank + team.size - 1) % team.size;
    int received = -1;
    team = arranged(2, team.size / 2, AXEB_COLUMN_MAJOR);
    assert_ok(together(axeb_grid_attach(test.context, team.ranks, OURS, team.rows, team.cols,
                                        team.order, &team.grid)));
    defer_grid(team.grid);
    check_place(team);
    MPI_Request request;
    MPI_Isend(&team.rank, 1, MPI_INT, next, THEIRS, team.ranks, &request);

    dense a = random_dense(N, 1, 1), b = random_dense(N, 1, 2);
    dealt *x = deal(a, placing_at(0)), *y = deal(b, placing_at(1));
    axeb_status swapped = axeb_swap_among_owners(&x->part, &y->part);
    MPI_Recv(&received, 1, MPI_INT, previous, THEIRS, team.ranks, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert_ok(swapped);
    assert_equal(received, previous);
    assert_flawless(flaw_in_share(x, b));
    assert_flawless(flaw_in_share(y, a));
    if (team.rows * team.cols == team.size)
        check_grid_gesv(random_dense(N, N, 1), placing_at(1), 1, placing_at(0));
}

TEST(new_grids_are_not_disturbed_by_a_receive_for_any_message, ONCE) {
    int received = -1;
    MPI_Request request;
    MPI_Comm ranks;
    axeb_grid *with_spares = NULL, *attached = NULL;
    MPI_Comm_dup(team.ranks, &ranks);
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, ranks, &request);
    const axeb_status statuses[] = {
        axeb_grid_create(test.context, ranks, 1, 3, AXEB_ROW_MAJOR, &with_spares),
        axeb_grid_attach(test.context, ranks, 1, 0, 1, AXEB_ROW_MAJOR, &attached)};
    axeb_status connected = axeb_mpi_agree(attached, AXEB_OK);
    axeb_grid_destroy(with_spares), axeb_grid_destroy(attached);
    MPI_Send(&team.rank, 1, MPI_INT, team.rank, 0, ranks);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&ranks);
    assert_ok(statuses[0]);
    assert_ok(statuses[1]);
    assert_ok(connected);
    assert_equal(received, team.rank);
}

TEST(attached_grid_refuses_a_tag_that_mpi_lacks, ONCE) {
    int *bound = NULL, is_known = 0;
    axeb_grid *grid = NULL;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *)&bound, &is_known);
    const int tags[] = {-1, *bound < INT_MAX ? *bound + 1 : INT_MIN};
    for (size_t k = 0; k < COUNT(tags); k++)
        assert_fails(
            axeb_grid_attach(test.context, team.ranks, tags[k], 1, 1, AXEB_ROW_MAJOR, &grid),
            AXEB_BAD_ARGUMENT, "tag");
}

static void check_no_grid(int rows, int cols, axeb_grid_order order, const char *words) {
    set_subject("%dx%d in order %d", rows, cols, (int)order);
    axeb_grid *grid = team.grid;
    assert_fails(together(axeb_grid_create(test.context, team.ranks, rows, cols, order, &grid)),
                 AXEB_BAD_ARGUMENT, words);
    assert_null(grid);
}

TEST(grid_needs_as_many_ranks_as_it_has_places, ONCE) {
    check_no_grid(2, team.size, AXEB_ROW_MAJOR, "ranks");
    check_no_grid(team.size + 1, 1, AXEB_COLUMN_MAJOR, "ranks");
    check_no_grid(0, team.size + 1, AXEB_ROW_MAJOR, "ranks");
    check_no_grid(65536, 65536, AXEB_ROW_MAJOR, "ranks");
    axeb_grid *grid = NULL;
    assert_fails(axeb_grid_attach(test.context, team.ranks, 1, 2, team.size, AXEB_ROW_MAJOR, &grid),
                 AXEB_BAD_ARGUMENT, "ranks");
}

TEST(grid_refuses_a_bad_shape_or_one_that_differs_between_ranks, ONCE) {
    bool is_last = team.rank == team.size - 1;
    check_no_grid(0, -2, AXEB_ROW_MAJOR, "cannot be 0 x -2");
    check_no_grid(-1, -1, AXEB_ROW_MAJOR, "");
    check_no_grid(2, 2, (axeb_grid_order)2, "order");
    check_no_grid(is_last ? -2 : 2, 2, AXEB_ROW_MAJOR, "rank");
    check_no_grid(is_last ? 1 : 2, 2, AXEB_ROW_MAJOR, "disagree");
    check_no_grid(is_last ? 0 : 2, is_last ? 0 : 1, AXEB_ROW_MAJOR, "disagree");
    check_no_grid(2, 2, is_last ? AXEB_COLUMN_MAJOR : AXEB_ROW_MAJOR, "disagree");
}

TEST(missing_grids_and_matrices_fail_on_their_rank_alone, ONCE) {
    axeb_grid *grid = NULL;
    axeb_distributed a = deal(dominant(3, 3), placing_at(0))->part;
    a.grid = NULL;
    int64_t bytes = 0;
    axeb_grid_destroy(NULL);
    if (team.rank != 1)
        return;
    assert_refused(axeb_grid_create(test.context, MPI_COMM_NULL, 1, 1, AXEB_ROW_MAJOR, &grid));
    assert_refused(axeb_grid_describe(team.grid, &(axeb_grid_info){0}));
    const axeb_status statuses[] = {
        axeb_grid_create(NULL, MPI_COMM_SELF, 1, 1, AXEB_ROW_MAJOR, &grid),
        axeb_grid_describe(NULL, &(axeb_grid_info){.size = sizeof(axeb_grid_info)}),
        axeb_grid_workspace(AXEB_GETRF, &a, 0, AXEB_HOST, &bytes),
        axeb_mpi_getrf(NULL, NULL, NULL),
        axeb_mpi_getrf(&a, NULL, NULL),
        axeb_mpi_getrs(AXEB_PLAIN, NULL, NULL, &a, NULL),
        axeb_mpi_gesv(&a, NULL, &a, NULL),
        axeb_mpi_solve(AXEB_PLAIN, NULL, &a, &a, NULL),
        axeb_mpi_scatter(NULL, NULL, 0),
        axeb_mpi_gather(&a, NULL, 0),
        axeb_mpi_redistribute(NULL, &a),
        axeb_mpi_swap(&a, &a),
        axeb_swap_among_owners(NULL, &a)};
    for (size_t k = 0; k < COUNT(statuses); k++) {
        set_subject("call %zu", k);
        assert_equal(statuses[k], AXEB_BAD_ARGUMENT);
    }
}

TEST(grid_names_the_gpu_on_which_it_works, ONCE | GPU_ONLY) {
    int ordinal = -1;
    assert_ok(axeb_grid_gpu(team.grid, &ordinal));
    test.gpu_arrays = false;
    check_grid_getrf(random_dense(N, N, 1), placing_at(0));
    assert_string_equal(axeb_dense_device(test.context), flaw("cuda:%d", ordinal));
}
