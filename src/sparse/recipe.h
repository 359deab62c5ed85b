/* One way to solve a sparse system, with every choice made. */
#ifndef AXEB_RECIPE_H
#define AXEB_RECIPE_H

#include "options.h"

/* The whole factors of a direct solver. No option names it: the method "direct" implies it. */
enum { PRECOND_DIRECT = -1 };

typedef struct recipe {
    int64_t method, precond, ordering; /* none of them auto */
    int64_t precision;                 /* a PRECISION_* */
    int64_t restart;                   /* of GMRES */

    bool matched, scaled;
    bool is_hermitian; /* the matrix is known to be, so IC(0) need not look */
    bool mends_pivots; /* ILUT replaces vanishing pivots even where the matrix is singular */
    bool cg_is_named, precond_is_named; /* by the options; only advice reads these */
    int64_t fill_level;
    double drop_tolerance, max_fill, relaxation;
} recipe;

/* What the options name, and for the rest BiCGStab with plain ILU(0). */
static inline recipe recipe_as_named(const options *o) {
    int64_t precond = o->precond == PRECOND_AUTO ? PRECOND_ILU0 : o->precond;
    return (recipe){.method = o->method == METHOD_AUTO ? METHOD_BICGSTAB : o->method,
                    .precond = o->method == METHOD_DIRECT ? PRECOND_DIRECT : precond,
                    .ordering = o->ordering == ORDERING_AUTO ? ORDERING_NATURAL : o->ordering,
                    .precision = o->factor_precision,
                    .restart = o->restart,
                    .matched = o->matching == CHOICE_ON,
                    .scaled = o->scaling == CHOICE_ON,
                    .cg_is_named = o->method == METHOD_CG,
                    .precond_is_named = o->precond != PRECOND_AUTO,
                    .fill_level = o->fill_level,
                    .drop_tolerance = o->drop_tolerance,
                    .max_fill = o->max_fill,
                    .relaxation = o->relaxation};
}

/* These two are as the options have them. */
static inline const char *method_name(const recipe *r) {
    static const char *const names[] = {[METHOD_CG] = "cg",
                                        [METHOD_BICGSTAB] = "bicgstab",
                                        [METHOD_GMRES] = "gmres",
                                        [METHOD_DIRECT] = "direct"};
    return names[r->method];
}

static inline const char *ordering_name(const recipe *r) {
    static const char *const names[] = {[ORDERING_NATURAL] = "natural",
                                        [ORDERING_RCM] = "rcm",
                                        [ORDERING_MULTICOLOR] = "multicolor"};
    return names[r->method == METHOD_DIRECT ? ORDERING_NATURAL : r->ordering];
}

static inline bool recipes_agree(const recipe *a, const recipe *b) {
    return a->method == b->method && a->precond == b->precond && a->ordering == b->ordering &&
           a->precision == b->precision && a->restart == b->restart && a->matched == b->matched &&
           a->scaled == b->scaled && a->mends_pivots == b->mends_pivots &&
           a->fill_level == b->fill_level && a->drop_tolerance == b->drop_tolerance &&
           a->max_fill == b->max_fill && a->relaxation == b->relaxation;
}

#endif
