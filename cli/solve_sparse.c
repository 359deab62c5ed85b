/* Solves for all the right-hand sides with one sparse set-up. */
#include <inttypes.h>
#include <string.h>

#include "methods.h"
#include "options.h"
#include "ranks.h"

void put_guess_in_x(outcome *o) {
    const linear_system *s = &o->system;
    int64_t length = s->a.rows * s->a.width;
    for (int64_t k = 0; k < s->b.count && s->guess.values; k++)
        memcpy(o->x + k * length, system_column(s, &s->guess, k), (size_t)length * sizeof *o->x);
}

void explain_stop(cli *c, const outcome *o, int64_t column) {
    if (o->system.b.count > 1)
        explain(c,
                "that was at right-hand side %" PRId64 " of %" PRId64
                ", and any later ones keep their guess",
                column + 1, o->system.b.count);
}

/* One guess may serve all the columns, so they start in X. */
static axeb_status solve_columns(cli *c, outcome *o, axeb_solver *solver) {
    const linear_system *s = &o->system;
    put_guess_in_x(o);
    axeb_dense b = system_b(s), x = system_x(s, o->x);
    axeb_report report = {.size = sizeof report};
    axeb_status status =
        library(c, axeb_solver_solve_many(solver, system_op(s), &b, s->guess.values ? &x : NULL, &x,
                                          &report));
    if (status == AXEB_STOPPED)
        explain_stop(c, o, c->heard.column);
    outcome_add(o, &report);
    if (has_x(status, &report))
        o->columns_done = s->b.count;
    return status;
}

static axeb_status solve_here(cli *c, outcome *o) {
    linear_system *s = &o->system;
    axeb_sparse *a = NULL;
    TRY(outcome_take_x(c, o, unknowns(s)));
    double start = seconds_now();
    TRY(view_matrix(c, s->data, &s->a));
    TRY(send_to_device(c, &s->a, &a, &o->placement));
    o->total.setup_seconds = seconds_now() - start;
    system_drop_matrix(s);

    axeb_solver *solver = NULL;
    axeb_status status = library(c, axeb_solver_create(a, &solver));
    if (status == AXEB_OK)
        status = solve_columns(c, o, solver);
    axeb_solver_destroy(solver);
    axeb_sparse_destroy(a);
    return status;
}

axeb_status solve_sparse(cli *c, outcome *o) {
    bool on_ranks = is_spread(&o->system);
    axeb_status status = (on_ranks ? c->ranks->iterate : solve_here)(c, o);
    if (fell_short(status) && on_ranks && !is_named(c, "method"))
        explain(c, "without mpirun, one process can also factor the matrix directly");
    return status;
}
