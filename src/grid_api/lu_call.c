#include "lu_call.h"

static axeb_status check_together(const factor_call *c, const dense_request *whole) {
    message *m = &c->base.grid->context->message;
    const spread *a = &c->base.matrices[MATRIX_A], *b = a + MATRIX_B;
    TRY(check_system(m, whole->op, whole->a, whole->b));
    return check_apart(m, "A and B", a->local, b->local);
}

axeb_status lu_call_check(factor_call *c, terms *t, dense_request *whole) {
    const axeb_pivots *pivots = c->request->pivots;
    if (whole->routine != AXEB_GETRF)
        TRY(check_together(c, whole));
    TRY(check_pivots(&c->base.grid->context->message, pivots));
    terms_add(t, "whether to pivot", NULL, pivots != NULL);
    c->vector = dense_pivots(
        &(dense_request){.pivots = pivots, .steps = step_count(&c->base.matrices[MATRIX_A])});
    c->task.columns = whole->b.cols;
    return AXEB_OK;
}

axeb_status lu_call_equip(factor_call *c) {
    workspace *w = &c->base.work;
    grid_tools *t = &c->tools;
    grid_factors *f = &t->factors;
    bool will_factor = c->task.routine != AXEB_GETRS && !factor_call_has_factors(c);
    bool pivoting =
        c->task.routine == AXEB_DENSE_SOLVE ? !c->options->no_pivot : c->request->pivots != NULL;
    if (pivoting && !factor_call_has_factors(c))
        TRY(TAKE(&factor_call_lasting_room(c)->host, f->pivots, step_count(&f->a)));
    TRY(TAKE(&w->host, f->numbers, f->a.rows.length));
    TRY(grid_guard_init(&t->guard, w, f));
    if (will_factor)
        TRY(grid_lu_init(&t->lu, &c->factoring, f));
    if (c->task.routine != AXEB_GETRF)
        TRY(grid_solver_init(&t->solver, w, f, plan_vectors(&c->task, c->plan)));
    return AXEB_OK;
}
