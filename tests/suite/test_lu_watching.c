/* What a watcher hears of an LU, and what a stop leaves. */
#include "dense_suite.h"
#include "ledger.h"
#include "onlooker.h"

/* A GPU is waited for only if its work is long, which so many panels make it. */
static dense long_work(void) {
    set_option("block", test.on_gpu ? "1" : "32");
    return random_dense(720, 720, 1);
}

TEST(lu_watcher_hears_the_share_grow_and_changes_nothing, IN_DOUBLE | NATIVE_ARRAYS) {
    dense a = long_work();
    factors unwatched = getrf(a, PLAINLY);
    onlooker *o = look_on(NEVER);
    factors watched = getrf(a, PLAINLY);
    assert_ok(watched.status);
    assert_true(same_bits(watched.lu.values, unwatched.lu.values, a.rows * a.cols));
    assert_true(o->count > 2 && o->heard[0].share == 0 && o->heard[0].attempt == 0);
    assert_at_most(0.5, last_share(o, AXEB_FACTORING));
}

TEST(lu_watcher_stops_gesv_before_it_touches_b, IN_DOUBLE) {
    dense a = long_work(), b = random_dense(a.rows, 1, 2);
    axeb_dense *x = placed(b);
    int info = 77;
    onlooker *o = look_on(1);
    assert_fails(axeb_gesv(test.context, placed(a), placed_pivots(NULL, a.rows, PLAINLY), x, &info),
                 AXEB_STOPPED, "watcher");
    assert_true(o->count == 2 && info == 77);
    assert_true(same_bits(x->values, b.values, b.rows));
    assert_equal(bytes_held(device_space()), 0);
}

TEST(lu_watcher_hears_nothing_of_a_call_that_does_not_wait, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    onlooker *o = look_on(0);
    assert_ok(getrf(random_dense(70, 70, 1), (layout){.resident_info = true}).status);
    assert_equal(o->count, 0);
}

TEST(lu_watcher_stops_a_checked_solve_at_any_point_with_no_fallback, IN_DOUBLE) {
    dense a = random_dense(130, 130, 1), b = random_dense(a.rows, 1, 2);
    const char *methods[] = {"lu", "refine", "qr"};
    for (size_t m = 0; m < COUNT(methods); m++) {
        set_option("method", methods[m]);
        onlooker *whole = look_on(NEVER);
        assert_ok(dense_solve(AXEB_PLAIN, a, b).status);
        assert_true(times_heard(whole, AXEB_FACTORING) && times_heard(whole, AXEB_REFINING));
        for (int64_t k = 0; k < whole->count; k++) {
            onlooker *o = look_on(k);
            checked c = dense_solve(AXEB_PLAIN, a, b);
            assert_fails(c.status, AXEB_STOPPED, "watcher");
            assert_true(o->count == k + 1 && !c.report.fell_back);
            assert_equal(bytes_held(device_space()), 0);
        }
    }
}

TEST(lu_watcher_stops_refinement_at_its_best_iterate_and_the_factors_stay, IN_DOUBLE) {
    dense a = wilkinson(50), b = random_dense(a.rows, 1, 2);
    axeb_dense *x = placed(zero_dense(a.rows, 1));
    axeb_dense_solver *solver = NULL;
    axeb_report report = {.size = sizeof report};
    assert_ok(axeb_dense_solver_create(test.context, placed(a), &solver));
    onlooker *o = look_on(1);
    assert_fails(axeb_dense_solver_solve(solver, AXEB_PLAIN, placed(b), x, &report), AXEB_STOPPED,
                 "watcher");
    assert_true(report.relative_residual == o->heard[1].relative_residual);
    dense best = copy_of(*x);

    assert_ok(axeb_dense_solver_solve(solver, AXEB_PLAIN, placed(b), x, NULL));
    assert_equal(times_heard(o, AXEB_FACTORING), 0);
    double error = distance(entries_of(best), entries_of(copy_of(*x)));
    assert_true(error > 0 && error < 0.5);
    axeb_dense_solver_destroy(solver);
}
