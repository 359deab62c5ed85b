/* Solves for all the right-hand sides with one dense factorization, LU or QR. */
#include "methods.h"
#include "options.h"
#include "ranks.h"

static axeb_status solve_here(cli *c, linear_system *s, double *values, axeb_report *report) {
    axeb_dense a, b = system_b(s), x = system_x(s, values);
    TRY(library(c, axeb_data_dense(s->data, &a)));
    return library(c, axeb_dense_solve(c->context, system_op(s), &a, &b, &x, report));
}

axeb_status solve_dense(cli *c, outcome *o) {
    linear_system *s = &o->system;
    axeb_report *report = &o->total;
    TRY(outcome_take_x(c, o, unknowns(s)));
    axeb_status status = (is_spread(s) ? c->ranks->solve : solve_here)(c, s, o->x, report);
    place(c, &o->placement, report->device, report->device_reason);
    outcome_keep_words(o, report);
    o->skips_pivoting = o->method == BY_LU && option_is(c, "no-pivot", "on");
    if (has_x(status, report))
        o->columns_done = s->b.count;
    if (fell_short(status) && o->skips_pivoting)
        explain(c, "leave out --no-pivot");
    return status;
}
