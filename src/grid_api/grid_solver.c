/* Public calls that solve a sparse system on a grid and check the answer. */
#include "grid_partners.h"
#include "report.h"
#include "solver.h"
#include "sparse_call.h"

struct axeb_grid_solver {
    arena self;
    axeb_grid_sparse *a;
    int64_t number; /* the same on all ranks */
    grid_partners partners;
    solver solver; /* like the partners, it stays zeroed on a spare rank */
};

static axeb_context *context_of(const axeb_grid_solver *s) {
    return s->a->grid->context;
}

/* ---- Making one ---- */

static axeb_status new_solver(axeb_grid_sparse *a, axeb_grid_solver **s) {
    axeb_context *context = a->grid->context;
    const options *o = &context->options;
    if (!s)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT, "solver is NULL");
    TRY(require_sparse_method(context, "axeb_mpi_solve"));
    if (o->method == METHOD_DIRECT)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT,
                    "the method direct works in one process, and not across ranks");
    bool is_cg = o->method == METHOD_CG;
    if (is_cg && o->schwarz == SCHWARZ_RESTRICTED)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT,
                    "restricted Schwarz is not symmetric, which cg needs; set schwarz to additive, "
                    "or the method to bicgstab");
    TRY(NEW_OWNER(&context->host, *s));
    (*s)->a = a, (*s)->number = a->grid->handles + 1;
    if (is_spare(a->grid))
        return AXEB_OK;

    bool is_ilu = o->precond != PRECOND_NONE && o->precond != PRECOND_JACOBI;
    bool is_alone = grid_size(a->grid->comm->shape) == 1;
    grid_partners_init(&(*s)->partners, &a->slab, is_ilu ? o->overlap : 0,
                       !is_cg && o->schwarz != SCHWARZ_ADDITIVE);
    solver_init(&(*s)->solver, &a->slab.matrix, is_alone ? NULL : &(*s)->partners.base, NULL, o);
    return AXEB_OK;
}

/* `made` is how this rank's solver came out. */
static axeb_status agree_on_solver(axeb_grid_sparse *a, axeb_status made) {
    const options *o = &a->grid->context->options;
    terms t;
    terms_init(&t, o, CALL_SOLVER_CREATE);
    terms_add(&t, "which matrix to work on", NULL, a->number);
    terms_add(&t, "the option \"method\"", NULL, o->method);
    terms_add(&t, "the option \"precond\"", NULL, o->precond);
    terms_add(&t, "the option \"max-memory\"", NULL, o->max_memory);
    terms_add(&t, "the option \"restart\"", NULL, o->restart);
    terms_add(&t, "the option \"ordering\"", NULL, o->ordering);
    terms_add(&t, "the option \"matching\"", NULL, o->matching);
    terms_add(&t, "the option \"scaling\"", NULL, o->scaling);
    terms_add(&t, "the option \"fill-level\"", NULL, o->fill_level);
    terms_add_real(&t, "the option \"drop-tolerance\"", o->drop_tolerance);
    terms_add_real(&t, "the option \"max-fill\"", o->max_fill);
    terms_add_real(&t, "the option \"relaxation\"", o->relaxation);
    terms_add(&t, "the option \"factor-precision\"", NULL, o->factor_precision);
    terms_add(&t, "the option \"overlap\"", NULL, o->overlap);
    terms_add(&t, "the option \"schwarz\"", NULL, o->schwarz);
    TRY(terms_agree(&t, a->grid, made));
    return comm_conclude(a->grid->comm, AXEB_OK);
}

axeb_status axeb_mpi_solver_create(axeb_grid_sparse *a, axeb_grid_solver **s) {
    if (s)
        *s = NULL;
    if (!a)
        return AXEB_BAD_ARGUMENT;
    axeb_status status = new_solver(a, s);
    if (!is_spare(a->grid))
        status = agree_on_solver(a, status);
    if (status == AXEB_OK)
        a->grid->handles++;
    else if (s)
        axeb_grid_solver_destroy(*s), *s = NULL;
    return status;
}

static void release(void *handle) {
    axeb_grid_solver *s = handle;
    solver_free(&s->solver);
    grid_partners_free(&s->partners);
}

void axeb_grid_solver_destroy(axeb_grid_solver *s) {
    if (s)
        destroy_on(s, context_of(s), s->a->slab.matrix.queue, release);
}

axeb_status axeb_grid_solver_set_preconditioner(axeb_grid_solver *s, axeb_preconditioner apply,
                                                void *user) {
    if (!s)
        return AXEB_BAD_ARGUMENT;
    solver_set_preconditioner(&s->solver, apply, user);
    return AXEB_OK;
}

axeb_status axeb_grid_solver_set_monitor(axeb_grid_solver *s, axeb_monitor monitor, void *user) {
    if (!s)
        return AXEB_BAD_ARGUMENT;
    s->solver.history.monitor = monitor, s->solver.history.user = user;
    return AXEB_OK;
}

const double *axeb_grid_solver_history(const axeb_grid_solver *s, int64_t *count) {
    if (count)
        *count = s ? s->solver.history.count : 0;
    return s ? s->solver.history.residuals : NULL;
}

/* ---- Solving ---- */

enum { NEEDS_SET_UP, STARTS_OVER };

typedef struct solving {
    axeb_grid_solver *s;
    const void *b, *guess;
    void *x;
    terms terms;
    axeb_report found;
} solving;

static axeb_status check_vectors(call *c, const solving *v) {
    TRY(call_check(c, own_scalars(v->s->a, "b", v->b)));
    TRY(call_check(c, own_scalars(v->s->a, "x", v->x)));
    return v->guess ? call_check(c, own_scalars(v->s->a, "guess", v->guess)) : AXEB_OK;
}

/* Only the ranks that asked to stop bring that status, so that it is their message that all get. */
static axeb_status solve(call *c, void *argument) {
    solving *v = argument;
    solver *s = &v->s->solver;
    comm *ranks = v->s->a->grid->comm;
    TRY(comm_agree(ranks, check_vectors(c, v)));
    v->s->partners.transport = ranks->transport;
    if (v->terms.votes[NEEDS_SET_UP])
        s->version = 0;
    if (v->terms.votes[STARTS_OVER])
        solver_forget(s);
    v->found.device = c->queue->name, v->found.device_reason = v->s->a->device_reason.text;
    axeb_status status = solver_solve(s, &c->context->options, v->b, v->guess, v->x, &v->found);
    report_keep_account(c->context, &v->found);
    const partners *p = s->krylov.partners;
    return status == AXEB_STOPPED && p && !p->wants_stop ? AXEB_OK : status;
}

axeb_status axeb_mpi_solver_solve(axeb_grid_solver *s, const void *b, const void *guess, void *x,
                                  axeb_report *report) {
    if (!s)
        return report_deliver(AXEB_BAD_ARGUMENT, report_blank(), report);
    const options *o = &context_of(s)->options;
    solving v = {s, b, guess, x, .found = report_blank()};
    terms *t = &v.terms;
    terms_init(t, o, CALL_SOLVE);
    terms_add(t, "which solver to use", NULL, s->number);
    terms_add_real(t, "the option \"rtol\"", o->rtol);
    terms_add_real(t, "the option \"atol\"", o->atol);
    terms_add(t, "the option \"relative-to\"", NULL, o->relative_to);
    terms_add(t, "the option \"max-iter\"", NULL, o->max_iter);
    terms_add(t, "whether to use a preconditioner of their own", NULL,
              s->solver.krylov.precond.custom != NULL);
    t->votes[NEEDS_SET_UP] = s->solver.version != s->a->slab.matrix.version;
    t->votes[STARTS_OVER] = !solver_is_intact(&s->solver);
    axeb_status status = sparse_call_run(s->a, t, report_check(context_of(s), report), solve, &v);
    return report_deliver(status, v.found, report);
}

axeb_status axeb_mpi_sparse_solve(axeb_grid_sparse *a, const void *b, const void *guess, void *x,
                                  axeb_report *report) {
    axeb_grid_solver *s = NULL;
    axeb_status status = axeb_mpi_solver_create(a, &s);
    if (status != AXEB_OK)
        return report_deliver(status, report_blank(), report);
    status = axeb_mpi_solver_solve(s, b, guess, x, report);
    axeb_grid_solver_destroy(s);
    return status;
}
