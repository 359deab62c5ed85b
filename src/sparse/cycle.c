#include "cycle.h"

enum { FIRST_BATCH = 3, LONGEST_BATCH = RECENT_RESIDUALS / 2 };

static bool is_heard(const history *h) {
    return !h->callback_asked && !h->stop_asked;
}

static void ask_to_stop(history *h) {
    h->callback_asked = true;
    *(h->partners ? &h->partners->wants_stop : &h->stop_asked) = true;
}

void history_tell(history *h, double relative) {
    watch *w = h->memory.heap->watch;
    axeb_progress *p = &h->progress;
    if (!w || !is_heard(h))
        return;
    p->iteration = h->count - 1, p->relative_residual = relative;
    if (relative < h->least)
        h->least = relative, p->share = share_of_descent(h->residuals[0], relative, p->tolerance);
    if (watch_is_asked_to_stop(w, p))
        ask_to_stop(h);
}

axeb_status history_add(history *h, double norm) {
    if (h->count == h->capacity) {
        int64_t capacity = h->capacity ? 2 * h->capacity : 256;
        TRY(arena_resize(&h->memory, &h->residuals, capacity, sizeof *h->residuals));
        h->capacity = capacity;
    }
    double relative = norm == 0 ? 0 : norm / h->reference;
    h->residuals[h->count++] = relative;
    if (h->monitor && is_heard(h) && h->monitor(h->user, h->count - 1, relative) != 0) {
        ask_to_stop(h);
        message_set(h->memory.heap->message, "the monitor asked to stop");
    }
    history_tell(h, relative);
    return AXEB_OK;
}

void history_show(history *h, const queue *q, const void *x) {
    const observer *o = &h->observer;
    if (o->see && is_heard(h) && o->see(o->user, h->count - 1, x, q->stream) != 0) {
        ask_to_stop(h);
        message_set(q->message, "the observer asked to stop");
    }
}

double history_forecast(const history *h, int64_t first, double target) {
    int64_t last = h->count - 1, middle = first + (last - first) / 2;
    double earlier = INFINITY, best = INFINITY;
    for (int64_t k = smaller(first + 1, last); k <= last; k++) {
        best = fmin(best, h->residuals[k]);
        earlier = k <= middle ? best : earlier;
    }
    double gained = log(earlier / best), wanted = log(best * h->reference / target);
    return wanted <= 0  ? 0
           : gained > 0 ? (double)(last - middle) * wanted / gained
                        : (double)INFINITY;
}

/* Iterations queued past the verdict are cheap but not free, and so is each look at the state. So a
 * batch is what the rate so far says is left, within what has been seen to be needed. */
static int64_t next_batch(const krylov *k, const recurrence *first, const recurrence *now) {
    if (!is_on_gpu(k->a->queue) || k->precond.custom || k->profile || k->partners)
        return 1;
    double done = (double)(now->iteration - first->iteration);
    if (done == 0)
        return FIRST_BATCH;
    double gained = log(first->best_norm / now->best_norm);
    double left = gained > 0 ? done * log(now->best_norm / now->target) / gained : LONGEST_BATCH;
    return (int64_t)fmax(1, fmin(ceil(left), fmin(3 * done, LONGEST_BATCH)));
}

static axeb_status queue_batch(krylov *k, int64_t iterations) {
    for (int64_t i = 0; i < iterations; i++)
        TRY(krylov_iterate(k));
    return AXEB_OK;
}

static axeb_status show_iterate(krylov *k, history *h, const void *origin, recurrence *state) {
    const void *x = NULL;
    if (state->stop != RUNNING)
        TRY(krylov_finish(k, state));
    TRY(krylov_form_iterate(k, state, origin, &x));
    if (x)
        history_show(h, k->a->queue, x);
    return AXEB_OK;
}

axeb_status cycle_run(krylov *k, history *h, const void *origin, recurrence *state) {
    queue *q = k->a->queue;
    const recurrence first = *state;
    while (state->stop == RUNNING && !h->stop_asked && !h->is_left) {
        int64_t before = state->iteration;
        int64_t batch = smaller(next_batch(k, &first, state), krylov_until_pause(k, state));
        axeb_status status = queue_batch(k, h->observer.see ? 1 : batch);
        if (status != AXEB_OK && status != AXEB_STOPPED)
            return status;
        h->stop_asked = status == AXEB_STOPPED;

        TRY(q->backend->copy(q, state, k->state, sizeof *state));
        while (h->count <= state->iteration)
            TRY(history_add(h, state->unit * state->recent[h->count % RECENT_RESIDUALS]));
        if (state->stop == PAUSED)
            TRY(krylov_finish(k, state));
        if (h->observer.see && state->iteration > before)
            TRY(show_iterate(k, h, origin, state));
        if (state->stop == RUNNING && !h->stop_asked)
            TRY(h->review(h->reviewer, &h->is_left));
    }
    return krylov_finish(k, state);
}
