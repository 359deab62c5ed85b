/* The checked solve: it makes what the strategy chooses, and goes on until an answer passes. */
#ifndef AXEB_SOLVER_H
#define AXEB_SOLVER_H

#include "account.h"
#include "converge.h"

/* It stays where it is from solver_init() to solver_free(). */
typedef struct solver {
    strategy strategy;
    axeb_op op; /* the matrix is this of the one that the strategy's whole factors are of */
    krylov krylov;
    stock stock;
    history history;
    account account;

    /* The versions of the matrix's values that each follows, or 0. */
    uint64_t version, krylov_version;

    arena memory;
    void *b, *best; /* in the caller's order */
    double matrix_norm;
} solver;

/* `whole` is NULL with partners, and else outlives the solver. */
void solver_init(solver *s, const matrix *a, partners *p, whole_factors *whole, const options *o);
void solver_free(solver *s);

void solver_set_preconditioner(solver *s, axeb_preconditioner apply, void *user);

/* A failure can leave partners at different steps. Unless all are intact, all must forget their
 * choices. */
bool solver_is_intact(const solver *s);
void solver_forget(solver *s);

/* As axeb_solver_solve(). b, the guess and x may each be on the host or in the queue's memory. The
 * report's account is the solver's own. With partners, a failure of the machine still has to be
 * agreed on. */
axeb_status solver_solve(solver *s, const options *o, const void *b, const void *guess, void *x,
                         axeb_report *report);

#endif
