/* QR in every legal order of its lanes, and on a device that refuses work. */
#include "behaviour.h"
#include "ledger.h"
#include "qr_suite.h"

enum { SEEDS = 12, N = 45 };

/* Each panel has two Gram strips. */
static checking_settings narrow_strips(int64_t panel_bound_rows) {
    checking_restart(0);
    checking_settings settings = checking;
    settings.panel_width = 7, settings.gram_width = 4, settings.strip_width = 8;
    settings.panel_bound_rows = panel_bound_rows;
    return settings;
}

static thin_qr sound_factors(checking_settings settings, route way, dense a) {
    behave(settings, SEEDS);
    routed result = thin_factors(way, a, PLAINLY);
    assert_ok(result.status);
    assert_flawless(flaw_in_qr(result.f, a));
    return result.f;
}

static bool some_order_differs(checking_settings settings, route way, dense a, thin_qr sound) {
    bool differs = false;
    for (uint64_t seed = 0; seed < SEEDS && !differs; seed++) {
        size_t mark = mark_deferred();
        behave(settings, seed);
        routed result = thin_factors(way, a, PLAINLY);
        differs = result.status != AXEB_OK || difference(result.f.q, sound.q) ||
                  difference(result.f.r, sound.r);
        release_deferred(mark);
    }
    return differs;
}

/* A Gram pass makes the host wait, which hides much, so every second turn has none. */
TEST(checking_qr_gives_the_same_bits_in_every_legal_order, IN_DOUBLE | GPU_ONLY) {
    const dense matrices[] = {random_dense(N, N, 1), random_dense(N, N + 20, 1),
                              clear_column(vandermonde(N + 20, N), 9), vandermonde(N, 4)};
    const int64_t bound_rows[] = {0, INT64_MAX, N / 2};
    resize_ring(3, 2000);
    for (size_t k = 0; k < 6 * COUNT(matrices); k++) {
        dense a = matrices[k / 6];
        route way = (route)((k + k / 6) % ROUTES);
        checking_settings settings = narrow_strips(bound_rows[k % 3]);
        settings.gram_width *= (int64_t)k % 2;
        name_qr(k % 2 ? "Gram strips" : "plain strips", way, a, PLAINLY);
        assert_equal(some_order_differs(settings, way, a, sound_factors(settings, way, a)), false);
    }
}

TEST(checking_catches_each_removed_wait_of_a_qr, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    dense a = random_dense(N, N, 1);
    for (int turn = 0; turn < 4; turn++) {
        int later = turn % 2, earlier = 1 - later;
        checking_settings settings = narrow_strips(turn < 2 ? 0 : INT64_MAX);
        settings.gram_width = 0;
        set_subject("lane %d not waiting, panel_bound from %ld rows", later,
                    settings.panel_bound_rows);
        thin_qr sound = sound_factors(settings, BY_REFLECTORS, a);
        settings.ignores_follow[later][earlier] = true;
        assert_true(some_order_differs(settings, BY_REFLECTORS, a, sound));
    }
}

static int64_t kernels_for(dense a) {
    sound_factors(narrow_strips(0), THIN_IN_PLACE, a);
    return checking_counted.kernels;
}

/* Otherwise the tests of accuracy could pass with no Gram pass ever kept. */
TEST(checking_qr_does_more_work_only_as_a_strip_gets_worse, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    bases b = random_bases(N, 4);
    int64_t last = 0;
    for (int digits = 0; digits <= 12; digits += 6) {
        int64_t kernels = kernels_for(with_spectrum(b, GEOMETRIC, pow(10, digits)));
        assert_at_most(last + 1, kernels);
        last = kernels;
    }
    assert_at_most(kernels_for(b.u) + 1, kernels_for(clear_column(copy_of(b.u), 2)));
}

/* Householder's method takes some kernels for each column, and a Gram pass as many for a strip. */
TEST(checking_qr_keeps_gram_passes_for_the_halves_without_a_zero_column,
     IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    dense a = clear_column(random_dense(400, 64, 1), 37);
    for (int way = 0; way < ROUTES; way++) {
        checking_settings settings = narrow_strips(0);
        settings.panel_width = 64, settings.gram_width = 0;
        sound_factors(settings, (route)way, a);
        int64_t by_columns = checking_counted.kernels;
        settings.gram_width = 64;
        sound_factors(settings, (route)way, a);
        assert_at_most(2 * checking_counted.kernels, by_columns);
    }
}

TEST(checking_qr_reports_each_refused_kernel, IN_DOUBLE | GPU_ONLY) {
    dense a = clear_column(vandermonde(24, 17), 9);
    checking_settings settings = narrow_strips(0);
    for (axeb_status status = AXEB_DEVICE_ERROR; status != AXEB_OK;) {
        size_t mark = mark_deferred();
        set_subject("kernel %ld refused", ++settings.refused_kernel);
        behave(settings, (uint64_t)settings.refused_kernel);
        status = thin_factors(THIN, a, PLAINLY).status;
        bool was_refused = checking_counted.kernels >= settings.refused_kernel;
        assert_status(status, was_refused ? AXEB_DEVICE_ERROR : AXEB_OK);
        assert_equal(bytes_held(AXEB_GPU), 0);
        release_deferred(mark);
    }
    assert_at_most(50, settings.refused_kernel);
}
