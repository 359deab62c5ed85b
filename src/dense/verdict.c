#include "verdict.h"

#include <inttypes.h>

void report_factoring(axeb_report *report, const stopwatch *phases, double flops, double start) {
    report->flop_rate = flops / (clock_seconds() - start);
    report->panel_seconds = phases->seconds[PANEL_PHASE];
    report->swap_seconds = phases->seconds[SWAP_PHASE];
    report->update_seconds = phases->seconds[UPDATE_PHASE];
}

static void report_errors(const refinement *r, bool is_first, axeb_report *report) {
    report->iterations = larger(report->iterations, r->corrections);
    if (is_first)
        report->relative_residual = report->backward_error = 0;
    double residual = 0, error = 0;
    refinement_worst(r, &residual, &error);
    report->relative_residual = fmax(report->relative_residual, residual);
    report->backward_error = fmax(report->backward_error, error);
}

static axeb_status require_rounding_level(const refinement *r, const column_errors *e,
                                          int64_t number, const char *suspect) {
    message *m = r->queue->message;
    if (e->b_norm > 0 && !is_checkable(r->best.type, e->b_norm))
        return FAIL(m, AXEB_INACCURATE,
                    "column %" PRId64 " of B has a norm of only %.1e, so its residual underflows "
                    "and X cannot be checked; scale B up",
                    number, e->b_norm);
    if (e->backward <= SLACK * r->aim)
        return AXEB_OK;
    if (!e->was_finite)
        return FAIL(m, AXEB_OVERFLOW, "column %" PRId64 " of X, or its residual, overflowed",
                    number);
    return FAIL(m, AXEB_INACCURATE,
                "column %" PRId64 " of X has a backward error of %.2e after refinement, where "
                "rounding explains %.2e: %s, or X underflowed",
                number, e->backward, SLACK * r->aim, suspect);
}

axeb_status verdict_on_errors(const refinement *r, int64_t first_column, const char *suspect,
                              axeb_report *report) {
    report_errors(r, first_column == 0, report);
    if (r->was_stopped)
        return AXEB_STOPPED;
    for (int64_t j = 0; j < r->best.cols; j++)
        TRY(require_rounding_level(r, &r->columns[j], first_column + j + 1, suspect));
    return AXEB_OK;
}
