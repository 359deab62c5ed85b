#include "outlook.h"

#include "arrange.h"
#include "costs.h"
#include "on_host.h"

typedef axeb_status host_measure(heap *host, const csr *a, int32_t *result);

static axeb_status measure_on_host(const matrix *a, bool with_values, host_measure *measure,
                                   int32_t *result) {
    arena host = {.heap = a->queue->host};
    csr there;
    axeb_status status = bring_to_host(a, with_values, &host, &there);
    if (status == AXEB_OK)
        status = measure(host.heap, &there, result);
    arena_clear(&host);
    return status;
}

/* Unless even the widest front would be ordered within that time. */
static axeb_status find_front(strategy *s, double seconds) {
    if (s->front > 0 || !(ordering_seconds(s->facts.rows) > seconds))
        return AXEB_OK;
    return measure_on_host(s->a, false, measure_front, &s->front);
}

/* ---- Direct solves ---- */

bool may_go_direct(const strategy *s) {
    if (!s->whole || s->wishes.no_direct || s->wishes.method != METHOD_AUTO ||
        !strategy_picks_precond(s))
        return false;
    for (int k = 0; k < s->count; k++)
        if (s->tried[k].recipe.method == METHOD_DIRECT)
            return false;
    return true;
}

/* A wide front does not prove that the order is dear, so it counts only until ILUT has had a try.
 */
static bool front_counts(const strategy *s) {
    return s->rung <= LOOSE_THRESHOLD;
}

double direct_seconds(const strategy *s) {
    if (!may_go_direct(s))
        return INFINITY;
    if (whole_is_current(s->whole))
        return 0;
    if (s->whole->direct)
        return direct_forecast(s->whole->direct).seconds;
    return fmax(least_direct_seconds(&s->facts), front_counts(s) ? ordering_seconds(s->front) : 0);
}

axeb_status study_direct(strategy *s, double seconds) {
    int64_t budget = 0;
    if (front_counts(s) && direct_seconds(s) < seconds && !s->whole->direct)
        TRY(find_front(s, seconds));
    if (!(direct_seconds(s) < seconds))
        return AXEB_OK;
    TRY(strategy_budget(s, &budget));
    return whole_analyse(s->whole, budget);
}

/* ---- Matching without fill ---- */

axeb_status is_merely_shuffled(const strategy *s, bool *is) {
    int32_t columns = 0;
    TRY(measure_on_host(s->a, true, count_peak_columns, &columns));
    *is = columns >= 0.99 * s->facts.rows;
    return AXEB_OK;
}

axeb_status is_tangled(strategy *s, bool *is) {
    double usual = threshold_seconds(&s->facts, USUAL_FILL);
    TRY(find_front(s, usual));
    *is = ordering_seconds(s->front) > usual;
    return AXEB_OK;
}
