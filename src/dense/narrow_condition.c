#include "narrow_condition.h"

#include "minimal_residual.h"

/* An operand that only solves, and refines each solution. */
typedef struct refining {
    struct operand operand;
    narrowed *n;
} refining;

static axeb_status solve(operand *a, axeb_op op, bool swapping, view b) {
    (void)swapping;
    int64_t steps = 0;
    return minimize_residuals(((refining *)a)->n, op, b, (iterate){b, b}, &steps);
}

/* Solves cost much of the whole here, so they are few and unrefined. But growth in the factors can
 * leave them with errors far larger than the solution, which shows against the random probe.
 * If refinement cannot mend those either, the solve falls back. */
axeb_status narrow_condition(narrowed *n, probes p, const gauge *g, axeb_op op, double *condition) {
    static const operand_entries entries = {.solve = solve};
    axeb_norm norm = op == AXEB_PLAIN ? AXEB_NORM_ONE : AXEB_NORM_INFINITY;
    double a_norm = fmin(unknowns_of(&n->equilibration, op)->norm, DBL_MAX), rcond = 0;
    double least = n->least_conditions[op != AXEB_PLAIN];
    p.hasty = true;
    TRY(condition_estimate(&p, g, &n->operand, norm, a_norm, &rcond));
    *condition = fmax(n->understatement / rcond, least);
    if (*condition <= n->most_credible_conditions[op != AXEB_PLAIN])
        return AXEB_OK;

    refining exact = {{&entries, .shape = n->operand.shape}, n};
    TRY(condition_estimate(&p, g, &exact.operand, norm, a_norm, &rcond));
    *condition = fmax(1 / rcond, least);
    return AXEB_OK;
}
