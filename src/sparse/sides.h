/* Solves for many right-hand sides, with a matrix or its transposes, on one set-up. */
#ifndef AXEB_SIDES_H
#define AXEB_SIDES_H

#include "solver.h"
#include "view.h"

/* A transpose has a copy of the matrix and a solver of its own, made on first use. The factors of a
 * direct solve serve all. It stays where it is from init to free. */
typedef struct solver_set {
    whole_factors whole;
    solver plain;
    struct transposed *transposed[2]; /* without and with conjugation */
    const solver *latest;
} solver_set;

void solver_set_init(solver_set *s, const matrix *a, queue *cpu, const options *o);
void solver_set_free(solver_set *s);

/* As axeb_solver_solve_many(). A guess without values is zero. */
axeb_status solver_set_solve(solver_set *s, const options *o, axeb_op op, view b, view guess,
                             view x, axeb_report *report);

#endif
