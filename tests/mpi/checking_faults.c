/* What only the checking back end can show. */
#include "checking.h"
#include "grid_sparse_suite.h"
#include "ledger.h"
#include "workload.h"

/* Counts the victim's launches in a sound run, and then refuses some, first to last. */
static void refuse_launches(int workload, int victim) {
    enum { TURNS = 6 };
    int64_t before = checking_counted.kernels;
    assert_ok(run_workload(workload));
    int64_t launches = meet(team.rank == victim ? checking_counted.kernels - before : 0);
    for (int64_t turn = 0; turn < least(TURNS, launches); turn++) {
        int64_t launch = 1 + turn * (launches - 1) / (TURNS - 1);
        if (team.rank == victim)
            checking.refused_kernel = checking_counted.kernels + launch;
        axeb_status status = run_workload(workload);
        set_subject("launch %ld of %ld refused to rank %d in workload %d", launch, launches, victim,
                    workload);
        assert_fails(status, AXEB_DEVICE_ERROR, "refused a launch");
    }
    assert_ok(run_workload(workload));
}

static int64_t bytes_in_all_spaces(void) {
    int64_t sum = 0;
    assert_ok(axeb_trim_memory(test.context));
    for (axeb_space space = AXEB_HOST; space <= AXEB_PINNED; space++)
        sum += bytes_held(space);
    return sum;
}

TEST(a_refused_launch_on_one_rank_fails_every_rank_cleanly, IN_DOUBLE | GPU_ONLY) {
    assert_ok(run_workload(0));
    int64_t held = bytes_in_all_spaces();
    for (int k = 0; k < WORKLOADS; k++)
        refuse_launches(k, (k + 1) % team.size);
    assert_ok(run_workload(0));
    assert_equal(bytes_in_all_spaces(), held);
}

/* The other ranks hear of the failure within the inner call, after it, or in the solver's steps. */
TEST(sparse_refused_launch_ends_a_solve_whose_preconditioner_uses_the_grid,
     IN_DOUBLE | GPU_ONLY | SEVERAL_RANKS) {
    matrix a = with_diagonal_times(16, diffusion(5));
    vector b = random_vector(a.rows, 1);
    grid_solver solver = new_grid_solver(share(a, EVENLY));
    give_product(solver, solver.matrix);
    assert_solved(solve_again(solver, b), a, b);
    for (int launch = 1; launch <= 20; launch++) {
        set_subject("launch %d", launch);
        if (team.rank == 1)
            checking.refused_kernel = checking_counted.kernels + launch;
        assert_fails(solve_again(solver, b).status, AXEB_DEVICE_ERROR, "refused a launch");
    }
    assert_solved(solve_again(solver, b), a, b);
}

/* Each of four ranks has the entries of a square of half the order. */
enum { SHARE_ORDER = 512, ORDER = 2 * SHARE_ORDER };

static const char *automatic_method(int64_t narrowing_rows, int64_t columns) {
    dense a = dominant(ORDER, ORDER), b = random_dense(a.rows, columns, 2);
    checking.narrowing_rows = narrowing_rows;
    checked c = grid_solve(AXEB_PLAIN, a, in_place(256), b, placing_at(0), placing_at(0));
    assert_ok(c.status);
    return c.report.method;
}

TEST(auto_refines_only_if_that_pays_for_every_ranks_share,
     IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS | ON_2X2) {
    assert_string_equal(automatic_method(SHARE_ORDER + (team.rank == 2), 1), "lu");
    assert_string_equal(automatic_method(SHARE_ORDER, 2), "lu");
    assert_equal(checking_counted.splittings, 0);
    assert_string_equal(automatic_method(SHARE_ORDER, 1), "refine");
    assert_equal(checking_counted.splittings, 1);
}

/* Whichever launch is refused, the ranks must know the same of A when they solve again. */
TEST(dense_solver_serves_again_after_a_refused_launch,
     IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS | ON_2X2) {
    enum { TURNS = 5 };
    dense a = near_identity(2 * BLOCK + 3), b = random_dense(a.rows, 1, 2);
    set_option("method", "refine");
    kept_lu f = grid_keep_lu(a, placing_at(3));
    int64_t before = checking_counted.kernels;
    assert_ok(grid_solve_again(f, AXEB_TRANSPOSE, b, placing_at(0), placing_at(0)).status);
    int64_t launches = meet(team.rank == 0 ? checking_counted.kernels - before : 0);
    for (int turn = 1; turn <= TURNS; turn++) {
        f = grid_keep_lu(a, placing_at(3));
        if (team.rank == 0)
            checking.refused_kernel = checking_counted.kernels + launches * turn / TURNS;
        assert_fails(grid_solve_again(f, AXEB_TRANSPOSE, b, placing_at(0), placing_at(0)).status,
                     AXEB_DEVICE_ERROR, "refused a launch");
        checked c = grid_solve_again(f, AXEB_TRANSPOSE, b, placing_at(0), placing_at(0));
        assert_ok(c.status);
        assert_flawless(flaw_in_refined(c.x, AXEB_TRANSPOSE, a, b));
    }
}

/* A context learns its card when it opens the device. */
static const char *automatic_transport(char card) {
    checking.card = card;
    test.context = new_context(NULL);
    renew_grid();
    assert_ok(run_workload(0));
    return described(team.grid).transport;
}

TEST(nccl_is_chosen_only_if_no_card_is_shared, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS | ON_2X2) {
    assert_string_equal(automatic_transport((char)team.rank), "nccl");
    assert_string_equal(automatic_transport((char)(team.rank % 3)), "cuda-aware-mpi");
}
