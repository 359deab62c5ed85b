/* What a rank takes of its memory for a sparse solve. */
#include "grid_sparse_suite.h"
#include "ledger.h"
#include "machine.h"

enum { SHARE = 4000, WIDTH = 10 }; /* rows of a rank, and of a line of the mesh */

typedef struct peaks {
    int64_t device, host;
} peaks;

/* Of a new context and its grid. Complex matrices have overlap. */
static peaks peaks_for(matrix a) {
    size_t mark = mark_deferred();
    test.context = new_context(NULL);
    set_option("transport", transport_under_test());
    name_plain_recipe(test.context);
    set_option("rtol", "0.01");
    set_number("overlap", type_is_complex());
    renew_grid();
    vector b = random_vector(a.rows, 1);
    assert_solved_to(solve_once(share(a, EVENLY), b, NULL), a, b, 0.01);
    peaks p = {0};
    assert_ok(axeb_memory_use(test.context, device_space(), NULL, &p.device));
    assert_ok(axeb_memory_use(test.context, AXEB_HOST, NULL, &p.host));
    release_deferred(mark);
    return p;
}

static void free_communicator(void *ranks) {
    MPI_Comm_free(ranks);
}

/* The most that a rank takes in teams of up to that size, each with a matrix in proportion. */
static peaks peaks_in_teams_of(int size) {
    grid_team whole = team;
    MPI_Comm *ranks = scratch(1, sizeof(MPI_Comm));
    meet(0);
    MPI_Comm_split(whole.ranks, whole.rank / size, whole.rank, ranks);
    defer(free_communicator, ranks);
    MPI_Comm_size(*ranks, &team.size);
    team.ranks = *ranks, team.rank %= size, team.rows = team.size, team.cols = 1;
    peaks p = peaks_for(grid(WIDTH, (int64_t)SHARE / WIDTH * team.size, 1, false));
    team = whole;
    return (peaks){meet(p.device), meet(p.host)};
}

/* On five ranks, one vector of the whole order would add 7% to what a rank of a pair takes. Beside
 * a rank that is alone, one with neighbours has only its ghosts, and for overlap one more vector.
 */
TEST(sparse_memory_of_a_rank_follows_its_share, IN_DOUBLE_TYPES | NATIVE_ARRAYS | SEVERAL_RANKS) {
    peaks alone = peaks_in_teams_of(1), pair = peaks_in_teams_of(2);
    peaks all = peaks_in_teams_of(team.size);
    assert_at_most(all.device, 1.02 * (double)pair.device);
    assert_at_most(all.host, (double)pair.host + 0.02 * (double)pair.device);
    double for_overlap = type_is_complex() ? SHARE * (double)type_size() : 0;
    assert_at_most(all.device, 1.01 * (double)alone.device + for_overlap);
}

/* Returns whether the victim came to that allocation. */
static bool recovers_from_refusal(ledger *l, matrix a, int victim, int64_t call) {
    size_t mark = mark_deferred();
    set_subject("allocation %ld refused to rank %d", call, victim);
    grid_solver solver = new_grid_solver(share(a, UNEVENLY));
    vector b = random_vector(a.rows, 1);
    l->refused_call = team.rank == victim ? l->calls + call : 0;
    outcome o = solve_again(solver, b);
    bool was_refused = meet(team.rank == victim && l->calls >= l->refused_call);
    l->refused_call = 0;
    assert_status(o.status, was_refused ? AXEB_OUT_OF_MEMORY : AXEB_OK);
    assert_solved(solve_again(solver, b), a, b);
    release_deferred(mark);
    return was_refused;
}

TEST(sparse_solver_lives_on_after_each_refused_allocation, IN_DOUBLE | ON_2X2) {
    matrix a = with_diagonal_times(16, convection(5));
    ledger *l = start_counting(device_space());
    set_option("transport", transport_under_test());
    set_option("overlap", "1");
    renew_grid();
    int64_t call = 1;
    while (recovers_from_refusal(l, a, 1, call))
        call++;
    assert_at_most(2, call);
}

TEST(sparse_solves_after_the_first_take_no_more_memory, IN_DOUBLE | NATIVE_ARRAYS) {
    set_option("overlap", "1");
    shared_matrix s = share(convection(SIDE), UNEVENLY);
    grid_solver solver = new_grid_solver(s);
    vector b = random_vector(POINTS, 1);
    int64_t held[3];
    for (int step = 0; step < 3; step++) {
        assert_ok(set_values(s, s.a));
        assert_solved(solve_again(solver, b), s.a, b);
        assert_solved(solve_once(s, b, NULL), s.a, b);
        held[step] = bytes_held(AXEB_HOST) + bytes_held(device_space());
    }
    assert_equal(held[1], held[0]);
    assert_equal(held[2], held[0]);
}
