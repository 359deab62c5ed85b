/* The public calls that factor and solve in place on a grid. */
#include "lu_call.h"

/* The caller's pivots pass through the host. */
static axeb_status equip(factor_call *c) {
    axeb_pivots *on_host = c->request->rest;
    TRY(lu_call_equip(c));
    c->tools.guard.lenient = c->base.grid->context->options.no_checks;
    if (!c->request->pivots)
        return AXEB_OK;
    on_host->bits = c->request->pivots->bits;
    return arena_take(&c->base.work.host, &on_host->rows, c->vector.length, c->vector.element_size);
}

static axeb_status deliver_factors(factor_call *c) {
    const grid_factors *f = &c->tools.factors;
    const axeb_pivots *on_host = c->request->rest;
    queue *cpu = c->base.grid->context->cpu;
    TRY(factor_call_deliver(c, &c->base.matrices[MATRIX_A]));
    if (!f->pivots)
        return AXEB_OK;
    TRY(dense_of(cpu)->export_pivots(cpu, (swaps){f->pivots, {0, step_count(&f->a)}, 0}, *on_host));
    return factor_call_copy_vector(c, c->request->pivots->rows, on_host->rows);
}

static axeb_status factor(factor_call *c, const spread *b) {
    TRY(grid_guard_input(&c->tools.guard, b));
    TRY(grid_lu_factor(&c->tools.lu));
    TRY(deliver_factors(c));
    return grid_guard_factors(&c->tools.guard);
}

static axeb_status take_factors(factor_call *c, const spread *b) {
    const axeb_pivots *on_host = c->request->rest;
    if (c->request->pivots)
        TRY(factor_call_copy_vector(c, on_host->rows, c->request->pivots->rows));
    return grid_guard_solve(&c->tools.guard, *on_host, b);
}

static axeb_status factor_and_solve(factor_call *c) {
    const factor_request *r = c->request;
    const spread *b = r->routine == AXEB_GETRF ? NULL : &c->base.matrices[MATRIX_B];
    TRY(factor_call_fetch_a(c));
    TRY(r->routine == AXEB_GETRS ? take_factors(c, b) : factor(c, b));
    if (!b)
        return AXEB_OK;
    TRY(grid_solve(&c->tools.solver, r->op, true, b));
    return grid_guard_solution(&c->tools.guard, b);
}

static axeb_status work(factor_call *c) {
    axeb_status status = factor_and_solve(c);
    if (c->request->info && !is_machine_fault(status))
        *c->request->info = c->tools.guard.ruling.info;
    return status;
}

static axeb_status work_alone(axeb_context *context, const factor_request *r, const view *m) {
    if (r->routine == AXEB_GETRF)
        return axeb_getrf(context, &m[MATRIX_A], r->pivots, r->info);
    if (r->routine == AXEB_GETRS)
        return axeb_getrs(context, r->op, &m[MATRIX_A], r->pivots, &m[MATRIX_B], r->info);
    return axeb_gesv(context, &m[MATRIX_A], r->pivots, &m[MATRIX_B], r->info);
}

static axeb_status run(factor_request r) {
    factor_routine in_place = {
        {"A", r.routine == AXEB_GETRF ? NULL : "B"}, lu_call_check, equip, work, work_alone};
    axeb_pivots on_host = {0};
    r.rest = &on_host;
    return factor_call_run(&r, &in_place);
}

axeb_status axeb_mpi_getrf(const axeb_distributed *a, const axeb_pivots *pivots, int *info) {
    return run((factor_request){AXEB_GETRF, AXEB_PLAIN, {a}, pivots, .info = info});
}

axeb_status axeb_mpi_getrs(axeb_op op, const axeb_distributed *lu, const axeb_pivots *pivots,
                           const axeb_distributed *b, int *info) {
    return run((factor_request){AXEB_GETRS, op, {lu, b}, pivots, .info = info});
}

axeb_status axeb_mpi_gesv(const axeb_distributed *a, const axeb_pivots *pivots,
                          const axeb_distributed *b, int *info) {
    return run((factor_request){AXEB_GESV, AXEB_PLAIN, {a, b}, pivots, .info = info});
}
