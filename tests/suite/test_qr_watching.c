/* What a watcher hears of a QR, and that it can stop one. */
#include "dense_suite.h"
#include "ledger.h"
#include "onlooker.h"

TEST(qr_watcher_stops_the_reflectors_and_the_forming_of_q, IN_DOUBLE) {
    dense a = random_dense(300, 300, 1);
    void *tau = blank_array(a.cols);
    set_option("block", "32");
    onlooker *o = look_on(0);
    assert_fails(axeb_geqrf(test.context, placed(a), tau), AXEB_STOPPED, "watcher");
    assert_equal(o->count, 1);

    axeb_dense *qr = placed(a);
    o = look_on(NEVER);
    assert_ok(axeb_geqrf(test.context, qr, tau));
    assert_at_most(test.on_gpu ? 0 : 0.9, last_share(o, AXEB_FACTORING));

    look_on(0);
    assert_fails(axeb_orgqr(test.context, qr, a.cols, tau), AXEB_STOPPED, "watcher");
    assert_equal(bytes_held(device_space()), 0);
}
