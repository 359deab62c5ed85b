/* One rank's watcher stops a call on all ranks, and the grid lives on. */
#include "grid_suite.h"
#include "onlooker.h"

/* The other ranks have no watcher. */
static void look_on_from_last_rank(int64_t stop_at) {
    look_on(stop_at);
    if (team.rank != team.size - 1)
        assert_ok(axeb_set_watcher(test.context, NULL, NULL));
}

TEST(watcher_of_one_rank_stops_a_dense_solve_at_any_step, IN_DOUBLE | SEVERAL_RANKS) {
    const char *methods[] = {"lu", "refine", "qr"};
    dense a = random_dense(N, N, 1), b = random_dense(N, 1, 2);
    set_number("block", BLOCK);
    for (size_t m = 0; m < COUNT(methods); m++) {
        set_option("method", methods[m]);
        for (int64_t step = 0; step <= N / BLOCK; step += 2) {
            look_on_from_last_rank(step);
            checked c = solve_in_blocks(a, b);
            assert_fails(c.status, AXEB_STOPPED, "watcher");
            assert_true(!c.report.fell_back && isnan(c.report.relative_residual));
        }
        onlooker *o = look_on(NEVER);
        checked c = solve_in_blocks(a, b);
        assert_ok(c.status);
        assert_flawless(flaw_in_solution(c.x, AXEB_PLAIN, a, b));
        assert_at_most(0.9, last_share(o, AXEB_FACTORING));
    }
}
