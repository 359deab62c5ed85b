#include "pacer.h"

#include "flops.h"

_Static_assert((int)PACER_MARKS <= (int)MOST_MARKS, "the back end has too few marks");

/* The fastest GPUs take a tenth of these times. */
static const double SECONDS_BETWEEN_MARKS = 0.02, SECONDS_OF_A_PANEL = 2e-4;

/* The marks are the pinned ring's too. Setting one later only makes the ring wait for more. */
static axeb_status trail(pacer *p, queue *q, double share) {
    const dense_backend *dense = q->backend->dense;
    int newest = (int)(p->marks % PACER_MARKS), oldest = (newest + 1) % PACER_MARKS;
    p->shares[newest] = share;
    TRY(dense->mark(q, newest));
    if (++p->marks < PACER_MARKS)
        return AXEB_OK;
    TRY(dense->wait_for_mark(q, oldest));
    return watch_tell(p->watch, AXEB_FACTORING, p->shares[oldest]);
}

axeb_status pacer_step(pacer *p, queue *q, double flops_left) {
    if (!p->watch)
        return AXEB_OK;
    double done = p->flops - flops_left;
    if (p->steps++ == 0 || !is_on_gpu(q))
        return watch_tell(p->watch, AXEB_FACTORING, done / p->flops);
    double seconds = done / flops_of_a_gpu + (double)p->steps * SECONDS_OF_A_PANEL;
    if (seconds < p->marked_seconds + SECONDS_BETWEEN_MARKS)
        return AXEB_OK;
    p->marked_seconds = seconds;
    return trail(p, q, done / p->flops);
}
