#include "onlooker.h"

enum { MOST_HEARD = 12000 };

static int hear(void *user, const axeb_progress *progress) {
    onlooker *o = user;
    assert_true(o->count < MOST_HEARD);
    o->heard[o->count] = *progress;
    return o->count++ == o->stop_at;
}

onlooker *look_on(int64_t stop_at) {
    onlooker *o = scratch(1, sizeof *o);
    *o = (onlooker){scratch(MOST_HEARD, sizeof *o->heard), 0, stop_at};
    assert_ok(axeb_set_watcher(test.context, hear, o));
    return o;
}

int64_t times_heard(const onlooker *o, axeb_stage stage) {
    int64_t count = 0;
    for (int64_t k = 0; k < o->count; k++)
        count += o->heard[k].stage == stage;
    return count;
}

double last_share(const onlooker *o, axeb_stage stage) {
    double share = 0;
    for (int64_t k = 0; k < o->count; k++)
        if (o->heard[k].stage == stage) {
            assert_at_most(share, o->heard[k].share);
            share = o->heard[k].share;
        }
    assert_at_most(share, 1);
    return share;
}
