/* What a rank takes of its memory, and what all ranks hear when one is refused. */
#include <stdio.h>

#include "grid_qr_suite.h"
#include "ledger.h"
#include "machine.h"
#include "workload.h"

static ledger *count_in_new_context(axeb_space space) {
    ledger *l = start_counting(space);
    set_option("transport", transport_under_test());
    resize_ring(2, 1 << 16);
    return l;
}

/* Returns whether the victim came to that allocation, which may be one of the grid's own. */
static bool survives_refusal(axeb_space space, int workload, int victim, int64_t call) {
    size_t mark = mark_deferred();
    ledger *l = count_in_new_context(space);
    l->refused_call = team.rank == victim ? call : 0;
    axeb_status status = together(
        axeb_grid_create(test.context, team.ranks, team.rows, team.cols, team.order, &team.grid));
    if (status == AXEB_OK)
        defer_grid(team.grid), status = run_workload(workload);
    set_subject("allocation %ld in space %d refused to rank %d in workload %d", call, (int)space,
                victim, workload);
    bool was_refused = meet(team.rank == victim && l->calls >= call);
    assert_fails(status, was_refused ? AXEB_OUT_OF_MEMORY : AXEB_OK, was_refused ? "memory" : "");
    if (was_refused && team.grid)
        assert_ok(run_workload(workload));
    /* All but the ledger itself. */
    release_deferred(mark + 1);
    assert_equal(l->bytes, 0);
    release_deferred(mark);
    return was_refused;
}

static void refuse_each_on_one_rank(axeb_space space) {
    int64_t refusals = 0;
    for (int k = 0; k < WORKLOADS; k++)
        for (int64_t call = 1; survives_refusal(space, k, (3 * k + 1) % team.size, call); call++)
            refusals++;
    assert_at_most(1, refusals);
}

TEST(each_refused_host_allocation_fails_every_rank_cleanly, IN_DOUBLE | HOST_ARRAYS | ON_2X2) {
    refuse_each_on_one_rank(AXEB_HOST);
}

TEST(each_refused_gpu_allocation_fails_every_rank_cleanly, IN_DOUBLE | GPU_ONLY | ON_2X2) {
    refuse_each_on_one_rank(AXEB_GPU);
}

TEST(each_refused_pinned_allocation_fails_every_rank_cleanly,
     IN_DOUBLE | GPU_ONLY | HOST_ARRAYS | ON_2X2) {
    refuse_each_on_one_rank(AXEB_PINNED);
}

/* The working copy is only there for speed. */
TEST(lu_keeps_the_callers_layout_if_one_rank_has_no_room, IN_DOUBLE | NATIVE_ARRAYS | ON_2X2) {
    placing p = {.rows.block = 10, .cols.block = 10};
    dense a = random_dense(150, 150, 1);
    ledger *l = count_in_new_context(device_space());
    renew_grid();
    check_grid_getrf(a, p);
    assert_equal(described(team.grid).block, axeb_grid_block(team.grid, 150, 150, device_space()));
    int64_t before = l->calls;
    check_grid_getrf(a, p);
    if (team.rank == 2)
        l->refused_call = l->calls + (l->calls - before) / 2;
    check_grid_getrf(a, p);
    assert_equal(described(team.grid).block, 10);
}

enum { LARGE = 400, COLUMNS = 3 };

typedef struct use {
    int64_t announced, peak;
} use;

/* B is the right-hand sides, C or R. */
static axeb_status make(axeb_routine routine, const axeb_distributed *a,
                        const axeb_distributed *b) {
    int64_t n = a->cols.length;
    int *rows = scratch(n, sizeof *rows);
    for (int k = 0; k < n; k++)
        rows[k] = (int)n - k / 2;
    axeb_pivots *pivots = placed_pivots(rows, n, PLAINLY);
    void *tau = placed(zero_dense(n, 1))->values;
    switch (routine) {
    case AXEB_GETRF:
        return axeb_mpi_getrf(a, pivots, NULL);
    case AXEB_GETRS:
        return axeb_mpi_getrs(AXEB_PLAIN, a, pivots, b, NULL);
    case AXEB_GESV:
        return axeb_mpi_gesv(a, pivots, b, NULL);
    case AXEB_GEQRF:
        return axeb_mpi_geqrf(a, tau);
    case AXEB_ORGQR:
        return axeb_mpi_orgqr(a, n, tau);
    case AXEB_ORMQR:
        return axeb_mpi_ormqr(AXEB_LEFT, AXEB_PLAIN, a, tau, b);
    case AXEB_QR:
        return axeb_mpi_qr(a, a, b);
    default:
        return axeb_mpi_solve(AXEB_PLAIN, a, b, b, NULL);
    }
}

/* Of a new context's device, beyond what the grid itself holds. */
static use use_by_method(const char *method, axeb_routine routine, placing p, int64_t m, int64_t n,
                         int64_t columns) {
    size_t mark = mark_deferred();
    set_subject("routine %d, %ld x %ld, %ld columns, %s", (int)routine, m, n, columns,
                words_for(p));
    count_in_new_context(device_space());
    renew_grid();
    set_option("method", method);
    set_number("block", (double)p.block);
    axeb_distributed a = deal(dominant(m, n), p)->part;
    axeb_distributed b =
        deal(routine == AXEB_QR ? zero_dense(n, n) : dominant(m, columns), p)->part;
    use u = {-1, -1};
    int64_t before = bytes_held(device_space());
    axeb_space arrays = meet(!test.gpu_arrays) ? AXEB_HOST : AXEB_GPU;
    assert_ok(axeb_grid_workspace(routine, &a, columns, arrays, &u.announced));
    assert_ok(together(make(routine, &a, &b)));
    assert_ok(axeb_memory_use(test.context, device_space(), NULL, &u.peak));
    u.peak -= before;
    release_deferred(mark);
    return u;
}

static use use_for_shape(axeb_routine routine, placing p, int64_t m, int64_t n, int64_t columns) {
    return use_by_method(NULL, routine, p, m, n, columns);
}

static use use_of_refine(placing p, int64_t n, int64_t columns) {
    return use_by_method("refine", AXEB_DENSE_SOLVE, p, n, n, columns);
}

static use use_of(axeb_routine routine, placing p, int64_t n, int64_t columns) {
    return use_for_shape(routine, p, n, n, columns);
}

TEST(calls_take_no_more_workspace_than_they_announce, IN_DOUBLE) {
    const axeb_routine routines[] = {AXEB_GETRF, AXEB_GETRS, AXEB_GESV, AXEB_DENSE_SOLVE};
    for (int k = 0; k < 3 * (int)COUNT(routines); k++) {
        placing p = placing_at(k % 3 * 3);
        p.block = k % 4 ? 24 : 0, p.rows.block *= 3, p.cols.block *= 3;
        use u = use_of(routines[k / 3], p, 130, k % 2 ? 1 : 60);
        assert_at_most(u.peak, u.announced);
    }
}

/* The matrix is 50 panels wide. The checked solve keeps A, so its factors are a copy, and it has
 * whole vectors for its norms, its refinement and its condition estimate. */
TEST(lu_takes_a_few_panels_and_one_share_more_to_redistribute,
     IN_DOUBLE | NATIVE_ARRAYS | SEVERAL_RANKS) {
    const int64_t panel = (int64_t)LARGE * BLOCK * (int64_t)type_size(), few = 7 * panel;
    const int64_t vectors = 40 * panel / BLOCK;
    axeb_axis axis = {LARGE, BLOCK, 0, 0};
    int64_t share = hand_of(axis, team.rows, 0).count * hand_of(axis, team.cols, 0).count *
                    (int64_t)type_size();
    assert_at_most(use_of(AXEB_GESV, in_place(BLOCK), LARGE, COLUMNS).peak, few);
    assert_at_most(use_of(AXEB_GETRF, placing_at(3), LARGE, 0).peak, share + few);
    assert_at_most(use_of(AXEB_DENSE_SOLVE, in_place(BLOCK), LARGE, 1).peak, share + few + vectors);
}

TEST(refine_takes_no_more_workspace_than_it_announces, IN_DOUBLE | SEVERAL_RANKS) {
    for (int k = 0; k < 4; k++) {
        placing p = placing_at(3 * k);
        p.block = k % 2 ? 24 : 0, p.rows.block *= 3, p.cols.block *= 3;
        use u = use_of_refine(p, k ? 130 : 30, k % 3 ? 1 : 30);
        assert_at_most(u.peak, u.announced);
    }
}

typedef struct large_case {
    int rows, cols;
    int64_t order, block, columns; /* a block of 0 is axeb's own */
    bool by_messages;              /* which take more than shared memory does */
} large_case;

/* The matrix with 2 on its diagonal, of which no rank ever holds more than its share. */
static axeb_distributed twice_identity(int64_t rows, int64_t cols, int64_t block) {
    axeb_distributed a = {team.grid, test.type, .rows = {rows, .block = block},
                          .cols = {cols, .block = block}};
    hand down = hand_of(a.rows, team.rows, team.row), across = hand_of(a.cols, team.cols, team.col);
    dense own = zero_dense(down.count, across.count);
    for (int64_t i = 0, j = 0; i < own.rows && j < own.cols;) {
        int64_t ahead = down.indices[i] - across.indices[j];
        if (ahead == 0)
            put(own, i, j, 2);
        i += ahead <= 0, j += ahead >= 0;
    }
    own = *placed(own);
    a.stride = own.stride, a.values = own.values;
    return a;
}

static int shared_boards(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    int count = 0;
    assert_non_null(maps);
    for (char text[256]; fgets(text, sizeof text, maps);)
        count += strstr(text, "memfd:axeb") != NULL;
    (void)fclose(maps);
    return count;
}

/* What this rank takes to solve with it, over its share. It is 0 on a spare rank. */
static double shares_to_refine(large_case c) {
    size_t mark = mark_deferred();
    set_subject("%dx%d, order %ld, block %ld", c.rows, c.cols, c.order, c.block);
    count_in_new_context(device_space());
    set_option("method", "refine");
    if (!test.on_gpu)
        set_option("transport", c.by_messages ? "mpi" : "auto");
    team = with_new_grid(c.rows, c.cols, AXEB_ROW_MAJOR);
    int64_t block =
        c.block ? c.block : axeb_grid_block(team.grid, c.order, c.order, device_space());
    axeb_distributed a = twice_identity(c.order, c.order, block);
    axeb_distributed b = twice_identity(c.order, c.columns, block);
    axeb_report report = {.size = sizeof report};
    int64_t peak = 0;
    int boards = shared_boards();
    assert_ok(together(axeb_mpi_solve(AXEB_PLAIN, &a, &b, &b, &report)));
    assert_ok(axeb_memory_use(test.context, device_space(), NULL, &peak));
    assert_equal(shared_boards(), boards); /* the peak would leave out one that was kept */
    dense share = axeb_local_part(a);
    axeb_grid_info used = described(team.grid);
    if (team.rows == 1 && team.row == 0 && c.block == 0 && !strcmp(used.transport, "shared-memory"))
        assert_equal(used.block, block); /* it need not give up any speed */
    release_deferred(mark);
    assert_false(report.fell_back);
    return team.row < 0 ? 0 : (double)peak / (double)(share.rows * share.cols) / sizeof(double);
}

/* Each order is near the least for which it holds. */
TEST(refine_takes_under_70_percent_of_a_share, IN_DOUBLE | NATIVE_ARRAYS | ON_ALL_RANKS) {
    const large_case on_cpus[] = {{1, 2, 2000, 0, 5, false}, {1, 2, 2200, 0, 1, true},
                                  {1, 2, 2200, 5, 1, true},  {1, 3, 2982, 32, 1, false},
                                  {2, 2, 3300, 0, 1, false}, {2, 3, 4500, 0, 1, true},
                                  {1, 6, 4700, 0, 1, false}};
    if (test.on_gpu)
        assert_at_most(shares_to_refine((large_case){1, 2, 3584, 0, 1, false}), 0.7);
    for (size_t k = 0; k < COUNT(on_cpus) && !test.on_gpu; k++)
        if ((int64_t)on_cpus[k].rows * on_cpus[k].cols <= meet(team.rank) + 1)
            assert_at_most(shares_to_refine(on_cpus[k]), 0.7);
}

TEST(refine_takes_no_more_for_many_columns_than_for_a_batch, IN_DOUBLE | NATIVE_ARRAYS | ON_2X2) {
    const placing p = in_place(BLOCK);
    assert_equal(use_of_refine(p, 20, 60).peak, use_of_refine(p, 20, 2).peak);
}

TEST(qr_takes_no_more_workspace_than_it_announces, IN_DOUBLE | SEVERAL_RANKS) {
    for (int k = 0; k < 8; k++) {
        placing p = placing_at(k % 2 * 3);
        p.block = k % 3 ? 24 : 0, p.rows.block *= 3, p.cols.block *= 3;
        use u = use_for_shape((axeb_routine)(AXEB_GEQRF + k / 2), p, 130, 60, 40);
        assert_at_most(u.peak, u.announced);
    }
}

TEST(qr_takes_a_few_panels, IN_DOUBLE | NATIVE_ARRAYS | ON_2X2) {
    const int64_t panel = (int64_t)LARGE / team.rows * BLOCK * (int64_t)type_size();
    for (axeb_routine routine = AXEB_GEQRF; routine <= AXEB_QR; routine++)
        assert_at_most(use_of(routine, in_place(BLOCK), LARGE, COLUMNS).peak, 11 * panel);
}

/* All that grows with the rows is the mover's buffers and lists. */
TEST(qr_of_a_tall_matrix_on_one_grid_column_stays_in_any_blocks,
     IN_DOUBLE | NATIVE_ARRAYS | ON_ALL_RANKS) {
    enum { ROWS = 6000, COLS = 64 };
    const int64_t share = (int64_t)ROWS / team.size * COLS * (int64_t)type_size();
    team = arranged(team.size, 1, AXEB_ROW_MAJOR);
    placing p = {{7, 1, 3, 0}, {5, 0, 1, 0}, .block = BLOCK};
    for (axeb_routine routine = AXEB_GEQRF; routine <= AXEB_QR; routine++)
        assert_at_most(2 * use_for_shape(routine, p, ROWS, COLS, COLUMNS).peak, share);
}
