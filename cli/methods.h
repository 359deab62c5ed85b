/* The two ways of axeb solve. Each finds the system loaded, and fills in the rest. */
#ifndef CLI_METHODS_H
#define CLI_METHODS_H

#include <math.h>

#include "outcome.h"

axeb_status solve_sparse(cli *c, outcome *o);
axeb_status solve_dense(cli *c, outcome *o);

/* For sparse solves, here or on ranks: a stop leaves the later columns of X with their guess. */
void put_guess_in_x(outcome *o);
void explain_stop(cli *c, const outcome *o, int64_t column);

static inline bool is_unsolved(axeb_status status) {
    return status / 100 == 1;
}

/* Through the method's fault, so that advice is due. */
static inline bool fell_short(axeb_status status) {
    return is_unsolved(status) && status != AXEB_STOPPED;
}

/* Whether a solve that ended so has left a solution or a best iterate. */
static inline bool has_x(axeb_status status, const axeb_report *report) {
    return status == AXEB_OK || (is_unsolved(status) && !isnan(report->relative_residual));
}

#endif
