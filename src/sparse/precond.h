/* The preconditioner of a Krylov method. */
#ifndef AXEB_PRECOND_H
#define AXEB_PRECOND_H

#include "factors.h"
#include "partners.h"
#include "recipe.h"

typedef struct precond {
    const matrix *a; /* with partners, this becomes their block */
    partners *partners;
    int64_t kind;               /* a PRECOND_*, but not auto */
    int64_t precision;          /* a PRECISION_* */
    axeb_preconditioner custom; /* if set, it stands in for `kind` */
    void *user;
    arena memory;
    void *inverse_diagonal;
    factors ilu;
} precond;

void precond_init(precond *m, const matrix *a, partners *p, const recipe *r);
void precond_free(precond *m);

const char *precond_name(const precond *m);
/* Whether it has incomplete factors, and in which precision. */
bool precond_is_single(const precond *m);
bool precond_is_double(const precond *m);

/* Follows the matrix's present values. The pattern is analysed only once. */
axeb_status precond_update(precond *m);

/* Whether factors were narrowed by axeb's own choice; precond_widen() takes that back. */
bool precond_can_widen(const precond *m);
axeb_status precond_widen(precond *m);

/* The order of the vectors that it works on, and the sweeps that chose it. NULL is the matrix's. */
const sweeps *precond_ordered_by(const precond *m);
const int32_t *precond_order(const precond *m);

/* Sets *z to M^-1 r, which is in `space` or, without a preconditioner, is r itself. */
axeb_status precond_apply(precond *m, void *r, void *space, const int32_t *gate, void **z);

#endif
