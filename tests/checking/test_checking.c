/* What only the checking back end can show: that each wait is needed, and that no other is made. */
#include "behaviour.h"
#include "ledger.h"
#include "onlooker.h"
#include "qr_matrices.h"
#include "refine_suite.h"

enum { SEEDS = 24, N = 61 };
enum {
    ON_DEVICE = IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS,
    FROM_HOST = IN_DOUBLE | GPU_ONLY | HOST_ARRAYS
};

/* Never panel_bound, always, and from half way. */
static const int64_t bound_rows[] = {0, INT64_MAX, N / 2};

static checking_settings narrow_panels(int64_t panel_bound_rows) {
    checking_restart(0);
    checking_settings settings = checking;
    settings.panel_width = 7, settings.strip_width = 2;
    settings.panel_bound_rows = panel_bound_rows;
    return settings;
}

/* The number of seeds under which `settings` give other factors than the sound ones. */
static int count_wrong(checking_settings settings, dense a, factors sound) {
    int wrong = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        size_t mark = mark_deferred();
        behave(settings, seed);
        wrong += difference_in_factors(getrf(a, PLAINLY), sound) != NULL;
        release_deferred(mark);
    }
    return wrong;
}

static factors sound_factors(checking_settings settings, dense a) {
    behave(settings, SEEDS);
    factors f = getrf(a, PLAINLY);
    assert_ok(f.status);
    assert_flawless(flaw_in_factors(f, a));
    return f;
}

TEST(checking_lu_gives_the_same_bits_in_every_legal_order, IN_DOUBLE_TYPES | GPU_ONLY) {
    /* The last is wide enough for the swaps on the left to be made in two rounds. */
    const int64_t shapes[][2] = {{N, N}, {N + 20, N}, {N, N + 20}, {300, 300}};
    resize_ring(3, 2000);
    for (size_t k = 0; k < COUNT(shapes) * COUNT(bound_rows); k++) {
        int64_t bound = bound_rows[k / COUNT(shapes)];
        dense a = random_dense(shapes[k % COUNT(shapes)][0], shapes[k % COUNT(shapes)][1], 1);
        set_subject("%ld x %ld, panel_bound from %ld rows", a.rows, a.cols, bound);
        checking_settings settings = narrow_panels(bound);
        assert_equal(count_wrong(settings, a, sound_factors(settings, a)), 0);
    }
}

static checking_counts counts_of_getrf(int64_t n) {
    behave(narrow_panels(0), 1);
    assert_ok(getrf(random_dense(n, n, 1), PLAINLY).status);
    return checking_counted;
}

TEST(checking_lu_too_small_to_look_ahead_uses_no_lanes, ON_DEVICE) {
    enum { URGENT_LANE, IDLE_LANE = 2 };
    const int64_t largest = 3 * narrow_panels(0).panel_width;
    assert_equal(counts_of_getrf(largest).follows[IDLE_LANE][URGENT_LANE], 0);
    assert_at_most(1, counts_of_getrf(largest + 1).follows[IDLE_LANE][URGENT_LANE]);
}

TEST(checking_watcher_adds_no_wait_but_for_the_marks_of_long_work, ON_DEVICE) {
    set_option("block", "1");
    checking_counts unwatched = counts_of_getrf(N);
    onlooker *o = look_on(NEVER);
    checking_counts brief = counts_of_getrf(N);
    assert_true(brief.host_waits == unwatched.host_waits && brief.mark_waits == 0);

    o->count = 0;
    checking_counts lengthy = counts_of_getrf(620);
    assert_equal(lengthy.host_waits, unwatched.host_waits);
    assert_true(lengthy.mark_waits > 0 && lengthy.mark_waits == o->count - 1);
}

TEST(checking_catches_each_removed_wait_between_lanes, ON_DEVICE) {
    dense a = random_dense(N, N, 1);
    for (size_t k = 0; k < COUNT(bound_rows); k++) {
        checking_settings settings = narrow_panels(bound_rows[k]);
        factors sound = sound_factors(settings, a);
        checking_counts made = checking_counted;
        assert_true(made.follows[0][1] > 0 && made.follows[1][0] > 0);
        for (int later = 0; later < CHECKED_LANES; later++)
            for (int earlier = 0; earlier < CHECKED_LANES; earlier++) {
                set_subject("lane %d not waiting for %d, panel_bound from %ld rows", later, earlier,
                            bound_rows[k]);
                checking_settings careless = settings;
                careless.ignores_follow[later][earlier] = true;
                if (made.follows[later][earlier] > 0)
                    assert_at_most(1, count_wrong(careless, a, sound));
            }
    }
}

TEST(checking_catches_a_removed_wait_for_a_fragment_of_the_ring, FROM_HOST) {
    dense a = random_dense(N, N, 1);
    resize_ring(3, 2000);
    checking_settings settings = narrow_panels(0);
    factors sound = sound_factors(settings, a);
    settings.ignores_marks = true;
    assert_at_most(1, count_wrong(settings, a, sound));
}

/* Of getrf, getrs and gesv together. */
static checking_counts counts_for(int64_t n, layout l) {
    dense a = random_dense(n, n, 1), b = random_dense(n, 2, 2);
    behave(narrow_panels(N), 0);
    factors f = getrf(a, l);
    assert_flawless(flaw_in_solution(getrs(AXEB_TRANSPOSE, f, b, l).x, AXEB_TRANSPOSE, a, b));
    assert_flawless(flaw_in_solution(gesv(a, b, l, &f).x, AXEB_PLAIN, a, b));
    return checking_counted;
}

TEST(checking_host_waits_do_not_grow_with_n, IN_DOUBLE | GPU_ONLY) {
    checking_counts small = counts_for(5, PLAINLY), large = counts_for(200, PLAINLY);
    assert_at_most(10 * small.kernels, large.kernels);
    assert_at_most(1, small.host_waits);
    assert_equal(large.host_waits, small.host_waits);
    assert_equal(large.mark_waits, small.mark_waits);
}

TEST(checking_host_never_waits_with_info_on_the_device, ON_DEVICE) {
    checking_counts counts = counts_for(200, (layout){.resident_info = true});
    assert_equal(counts.host_waits + counts.mark_waits, 0);
}

TEST(checking_lu_survives_each_refused_allocation_of_the_device, IN_DOUBLE | GPU_ONLY) {
    dense a = random_dense(N, N, 1), b = random_dense(N, 2, 2);
    checking_settings settings = narrow_panels(N / 2);
    checked c = {.status = AXEB_OUT_OF_MEMORY};
    while (c.status != AXEB_OK) {
        assert_ok(axeb_trim_memory(test.context));
        settings.refused_allocation++;
        behave(settings, (uint64_t)settings.refused_allocation);
        c = dense_solve(AXEB_PLAIN, a, b);
        bool was_refused = checking_counted.allocations >= settings.refused_allocation;
        assert_status(c.status, was_refused ? AXEB_OUT_OF_MEMORY : AXEB_OK);
        assert_equal(bytes_held(AXEB_GPU), 0);
    }
    assert_at_most(2, settings.refused_allocation);
    assert_flawless(flaw_in_solution(c.x, AXEB_PLAIN, a, b));
}

TEST(checking_refines_in_double_arithmetic_for_as_many_columns_as_the_plan_allows, ON_DEVICE) {
    dense a = random_dense(N, N, 1), b = random_dense(N, 1, 2);
    checking_settings settings = narrow_panels(N / 2);
    set_option("method", "refine");
    for (settings.wide_columns = 1; settings.wide_columns <= 2; settings.wide_columns++) {
        behave(settings, 0);
        checked c = dense_solve(AXEB_PLAIN, a, b);
        check_refined(c, AXEB_PLAIN, a, b);
        /* The probe is a second column, and a step has two triangles. */
        assert_equal(checking_counted.wide_solves,
                     settings.wide_columns == 2 ? 2 * c.report.iterations : 0);
        assert_equal(checking_counted.splittings, 1);
    }
}

/* Classical refinement would diverge. */
TEST(checking_double_arithmetic_mends_a_singular_value_beyond_single_precision, ON_DEVICE) {
    dense a = with_spectrum(random_bases(N, N), ONE_SMALL, 1e9), b = random_dense(N, 1, 2);
    check_refined(solve_by("refine", AXEB_PLAIN, a, b), AXEB_PLAIN, a, b);
}

static const char *automatic_method(int64_t n, int64_t columns) {
    checked c = dense_solve(AXEB_PLAIN, dominant(n, n), random_dense(n, columns, 2));
    assert_ok(c.status);
    return c.report.method;
}

TEST(checking_auto_refines_doubles_where_the_plan_says_and_columns_are_few,
     ON_DEVICE | 1 << AXEB_FLOAT) {
    checking_settings settings = checking;
    settings.narrowing_rows = 300;
    behave(settings, 0);
    assert_string_equal(automatic_method(300, 1), type_is_single() ? "lu" : "refine");
    assert_string_equal(automatic_method(299, 1), "lu");
    assert_string_equal(automatic_method(300, 2), "lu");
    set_option("no-pivot", "on");
    assert_string_equal(automatic_method(300, 1), "lu");
}

TEST(checking_auto_takes_the_cpu_for_a_matrix_that_does_not_fit, FROM_HOST) {
    dense a = worth_a_gpu(), b = random_dense(a.rows, 1, 2);
    checking_settings settings = narrow_panels(0);
    settings.memory_bytes = a.rows * a.cols * (int64_t)type_size() / 2;
    behave(settings, 0);
    checked c = dense_solve(AXEB_PLAIN, a, b);
    assert_ok(c.status);
    assert_flawless(flaw_in_solution(c.x, AXEB_PLAIN, a, b));
    assert_string_equal(c.report.device, "cpu");
    assert_non_null(strstr(c.report.device_reason, "does not fit"));
    check_getrf(a, PLAINLY);
    assert_equal(checking_counted.kernels, 0);

    set_option("device", "cuda");
    assert_fails(getrf(a, PLAINLY).status, AXEB_OUT_OF_MEMORY, "GPU memory");
}

TEST(checking_catches_a_matrix_that_overruns_its_memory, ON_DEVICE) {
    axeb_dense a = *placed(dominant(N, N));
    a.stride++;
    assert_fails(axeb_getrf(test.context, &a, NULL, NULL), AXEB_DEVICE_ERROR, "outside its memory");
}
