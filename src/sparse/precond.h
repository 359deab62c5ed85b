/* The preconditioner of a Krylov method: a core of incomplete factors, a diagonal or nothing, made
 * of the matrix as the recipe arranges it. */
#ifndef AXEB_PRECOND_H
#define AXEB_PRECOND_H

#include "ilu.h"
#include "partners.h"
#include "passage.h"

/* It stays where it is from precond_init() to precond_free(). */
typedef struct precond {
    const matrix *a; /* with partners, this becomes their block */
    partners *partners;
    recipe recipe;
    axeb_preconditioner custom; /* if set, it stands in for the recipe */
    void *user;

    arrangement arrangement;
    ilu ilu;
    passage passage;
    arena memory;
    double gain;    /* a power of two, which is all that the core does if the recipe has none */
    void *diagonal; /* of a core that multiplies by Jacobi's inverses or by the gain */
    int32_t *order; /* the arrangement's and then the sweeps', if that takes a passage's place */
} precond;

void precond_init(precond *m, const matrix *a, partners *p, const recipe *r);
void precond_free(precond *m);

/* As the option "precond" has it, or "custom". */
const char *precond_name(const precond *m);
/* Whether it has incomplete factors, and in which precision. */
bool precond_is_single(const precond *m);
bool precond_is_double(const precond *m);
/* The entries of those factors over the matrix's, and the shift that IC(0) took. Otherwise 0. */
double precond_fill(const precond *m);
double precond_shift(const precond *m);

/* Follows the matrix's present values, which have that norm over all ranks. What rests on the
 * pattern alone is done only once. */
axeb_status precond_update(precond *m, double matrix_norm);

/* Whether factors were narrowed by axeb's own choice; precond_widen() takes that back, and keeps
 * the order. */
bool precond_can_widen(const precond *m);
axeb_status precond_widen(precond *m);

/* The order of the vectors that it works on. NULL is the matrix's. With partners, any other is that
 * of these sweeps. */
const int32_t *precond_order(const precond *m);
const sweeps *precond_ordered_by(const precond *m);

/* Whether M^-1 is the identity, and its elements if it is a diagonal, or else NULL. */
bool precond_is_identity(const precond *m);
const void *precond_diagonal(const precond *m);

/* Sets *z to M^-1 r, which is in `space` or, without a preconditioner, is r itself. */
axeb_status precond_apply(precond *m, void *r, void *space, const int32_t *gate, void **z);

#endif
