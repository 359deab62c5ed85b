#include "factor_call.h"

#include "dense_costs.h"
#include "devices.h"

enum { VECTOR_ON_GPU = FIRST_FREE_VOTE, CPU_IS_QUICKER, HOST_IS_FULL, VOTES };
_Static_assert((int)VOTES <= (int)MOST_VOTES, "each vote needs a place");

/* ---- Arguments ---- */

static axeb_status add_matrices(factor_call *c, terms *t, const char *const *names,
                                dense_request *whole) {
    message *m = &c->base.grid->context->message;
    view *shapes[] = {&whole->a, &whole->b, &whole->x};
    for (int k = 0; k < MOST_MATRICES && names[k]; k++) {
        const axeb_distributed *given = c->request->matrices[k];
        TRY(check_distributed(m, names[k], given));
        if (given->grid != c->base.grid)
            return FAIL(m, AXEB_BAD_ARGUMENT, "%s must be on the grid of A", names[k]);
        terms_add_matrix(t, names[k], given);
        grid_call_add(&c->base, names[k], spread_of(given));
        *shapes[k] = spread_shape(&c->base.matrices[k]);
    }
    return AXEB_OK;
}

static axeb_status add_vector(factor_call *c, terms *t) {
    axeb_context *context = c->base.grid->context;
    if (c->vector.length > 0 && !c->vector.address)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT, "%s is NULL", c->vector.name);
    int home = home_of(context, &c->vector, 1);
    t->votes[VECTOR_ON_GPU] = home >= 0;
    c->base.home = c->base.home < 0 ? home : c->base.home;
    return AXEB_OK;
}

static void add_options(terms *t, const options *o) {
    terms_add(t, "the option \"device\"", NULL, smaller(o->device, DEVICE_ANY_GPU));
    terms_add(t, "the option \"block\"", NULL, o->block);
    terms_add(t, "the option \"no-pivot\"", NULL, o->no_pivot);
    terms_add(t, "the option \"no-checks\"", NULL, o->no_checks);
    terms_add_real(t, "the option \"rtol\"", o->rtol);
    terms_add_real(t, "the option \"atol\"", o->atol);
}

/* The system may grant a second share that it cannot hold, and then kill the job that fills it. */
static void vote(const factor_call *c, terms *t, const dense_request *whole) {
    axeb_context *context = c->base.grid->context;
    const comm *ranks = c->base.grid->comm;
    crowd all = {grid_size(ranks->shape), (int)larger(ranks->node_size, 1)};
    const char *objection = why_not_a_gpu(context, whole, all);
    double memory = (double)cpu_info(context)->memory_bytes;
    message_set(&context->device_reason, "%s",
                objection ? objection : "another rank's CPU is quicker");
    t->votes[CPU_IS_QUICKER] = objection != NULL;
    t->votes[HOST_IS_FULL] =
        memory > 0 && packed_bytes(whole->a) / all.all * all.on_node > memory / 3;
}

static axeb_status state_terms(factor_call *c, terms *t, const factor_routine *routine) {
    const factor_request *r = c->request;
    dense_request whole = {.routine = r->routine, .op = r->op};
    terms_add(t, "whether to transpose", NULL, r->op);
    add_options(t, c->options);
    TRY(add_matrices(c, t, routine->names, &whole));
    TRY(routine->check(c, t, &whole));
    TRY(add_vector(c, t));
    TRY(require_on_host(c->base.grid->context, "info", r->info));
    vote(c, t, &whole);
    return AXEB_OK;
}

/* ---- Room ---- */

axeb_status factor_call_take_matrix(factor_call *c, spread layout, spread *taken) {
    *taken = layout;
    taken->queue = c->base.call.queue, taken->all_on_gpu = c->plan.on_gpu;
    return workspace_take_padded(factor_call_lasting_room(c), taken->local, &taken->local);
}

axeb_status factor_call_fetch_a(factor_call *c) {
    if (!plan_copies_factors(&c->task, c->plan))
        return AXEB_OK;
    return mover_copy(&c->base.mover, &c->tools.factors.a, &c->base.matrices[MATRIX_A]);
}

axeb_status factor_call_deliver(factor_call *c, const spread *to) {
    spread from = spread_columns(c->tools.factors.a, (span){0, to->cols.length});
    return plan_copies_factors(&c->task, c->plan) ? mover_copy(&c->base.mover, to, &from) : AXEB_OK;
}

axeb_status factor_call_copy_vector(const factor_call *c, void *to, const void *from) {
    queue *q = c->base.call.queue;
    if (c->vector.length == 0)
        return AXEB_OK;
    return q->backend->copy(q, to, from, (size_t)c->vector.length * c->vector.element_size);
}

void factor_call_keep_factors(const factor_call *c, bool are_usable) {
    kept_factors *k = c->request->kept;
    const grid_factors *f = &c->tools.factors;
    if (k)
        *k = (kept_factors){are_usable, k->room,  c->plan, c->base.grid->context->device_reason,
                            f->a,       f->pivots};
}

static axeb_status find_factors(factor_call *c, grid_factors *f) {
    kept_factors *kept = c->request->kept;
    if (factor_call_has_factors(c)) {
        f->a = kept->a, f->pivots = kept->pivots;
        return AXEB_OK;
    }
    if (kept)
        kept->room = workspace_on(c->base.work.queue);
    if (!plan_copies_factors(&c->task, c->plan))
        return AXEB_OK;
    return factor_call_take_matrix(c, plan_factors(&c->task, c->plan), &f->a);
}

static axeb_status equip(factor_call *c, const factor_routine *routine) {
    queue *q = c->base.work.queue;
    grid_factors *f = &c->tools.factors;
    c->factoring = workspace_on(q);
    TRY(call_check(&c->base.call, c->vector));
    TRY(dense_of(q)->prepare(q));
    TRY(grid_call_equip(&c->base, plan_mover(&c->task, c->plan)));
    *f = (grid_factors){c->base.grid->comm, &c->base.mover, .a = c->base.matrices[c->factored],
                        .block = c->plan.block};
    TRY(find_factors(c, f));
    return routine->equip(c);
}

/* Ranks may differ in their threads or cards, and a rank that gains nothing holds up the others. */
static axeb_status agree_on_precision(factor_call *c) {
    enum { FAVOURED, BLOCK, WISHES };
    queue *q = c->base.call.queue;
    view a = spread_shape(&c->task.a);
    if (!c->task.may_narrow || factor_call_has_factors(c))
        return AXEB_OK;
    grid_plan narrow = c->plan;
    narrow.narrow = true;
    narrow.shares_board = c->base.grid->comm->transport == BY_SHARED_MEMORY;
    int64_t all[WISHES] = {favours_narrowing(&c->task, c->plan, q, c->options),
                           thrifty_block(&c->task, narrow)};
    TRY(comm_minimum(c->base.grid->comm, all, WISHES));
    narrow.block = all[BLOCK];
    if (dense_of(q)->plan(q, a.type, a.rows, a.cols).splitting_pays)
        narrow.splitting_bytes = thrifty_splitting_bytes(&c->task, narrow);
    c->plan = all[FAVOURED] ? narrow : c->plan;
    return AXEB_OK;
}

/* The outcome is agreed, and nothing of the caller's has changed yet. */
static axeb_status set_up(factor_call *c, const factor_routine *routine) {
    axeb_grid *grid = c->base.grid;
    TRY(grid_connect(grid));
    TRY(grid_call_choose_transport(&c->base, grid_call_open(&c->base, c->plan.on_gpu),
                                   c->plan.on_gpu));
    grid->context->dense_queue = c->base.call.queue;
    TRY(agree_on_precision(c));
    TRY(comm_agree(grid->comm, equip(c, routine)));
    int64_t notice_bytes = plan_notice(&c->task, c->plan);
    if (notice_bytes < 0)
        return AXEB_OK;
    return board_open(grid->comm, c->base.call.queue, notice_bytes, &c->tools.factors.board);
}

static void close_board(factor_call *c) {
    board_close(c->tools.factors.board);
    c->tools.factors.board = NULL;
}

axeb_status factor_call_end_factoring(factor_call *c) {
    queue *q = c->base.call.queue;
    TRY(comm_agree(c->base.grid->comm, q->backend->wait(q)));
    workspace_free(&c->factoring);
    if (!plan_solves_on_board(&c->task, c->plan))
        close_board(c);
    boards_release_spare(c->base.grid->comm);
    return AXEB_OK;
}

static void clean_up(factor_call *c) {
    close_board(c);
    workspace_free(&c->factoring);
    if (c->request->kept && !c->request->kept->exist)
        workspace_free(&c->request->kept->room);
    grid_call_close(&c->base);
}

/* ---- Plans ---- */

/* From the quickest to the last resort, for when the machine refuses one. */
static int list_plans(const factor_call *c, const terms *t, grid_plan *plans) {
    int64_t device = c->base.grid->context->options.device;
    bool is_optional = device == DEVICE_AUTO && !c->base.any_on_gpu && !t->votes[VECTOR_ON_GPU];
    bool may_use[] = {is_optional || device == DEVICE_CPU,
                      is_optional ? !t->votes[CPU_IS_QUICKER] : device != DEVICE_CPU};
    int count = 0;
    for (int on_gpu = 1; on_gpu >= 0; on_gpu--) {
        grid_plan quick = quickest_plan(&c->task, on_gpu), lean = leanest_plan(&c->task, on_gpu);
        bool lean_saves = lean.block && !plan_copies_factors(&c->task, lean);
        if (may_use[on_gpu] && !(lean_saves && !on_gpu && t->votes[HOST_IS_FULL]))
            plans[count++] = quick;
        if (may_use[on_gpu] && lean_saves && (!quick.keeps_layout || t->votes[HOST_IS_FULL]))
            plans[count++] = lean;
    }
    if (!is_optional || may_use[true])
        c->base.grid->context->device_reason.text[0] = '\0';
    return count;
}

static int list_kept_plan(const factor_call *c, grid_plan *plans) {
    c->base.grid->context->device_reason = c->request->kept->device_reason;
    plans[0] = c->request->kept->plan;
    return 1;
}

/* Once the ranks know of each other's memories. */
static void complete_task(factor_call *c) {
    c->task.routine = c->request->routine;
    c->task.is_kept = c->request->kept != NULL;
    c->task.has_factors = factor_call_has_factors(c);
    c->task.a = c->base.matrices[c->factored];
    for (int k = 0; k < c->base.count; k++)
        c->task.local_lines = larger(c->task.local_lines, local_lines_of(&c->base.matrices[k]));
    c->task = settled_task(c->task, c->options);
}

static axeb_status set_up_somehow(factor_call *c, const terms *t, const factor_routine *routine) {
    axeb_context *context = c->base.grid->context;
    grid_plan plans[4] = {0};
    int count = factor_call_has_factors(c) ? list_kept_plan(c, plans) : list_plans(c, t, plans);
    for (int k = 0;; k++) {
        c->plan = plans[k];
        axeb_status status = set_up(c, routine);
        if (!is_machine_fault(status) || k + 1 >= count)
            return status;
        if (plans[k].on_gpu && !plans[k + 1].on_gpu)
            context->device_reason = context->message;
        clean_up(c);
    }
}

static axeb_status work_and_wait(factor_call *c, const factor_routine *routine) {
    queue *q = c->base.call.queue;
    axeb_status status = routine->work(c);
    if (!is_machine_fault(status))
        TRY(q->backend->wait(q));
    return status;
}

/* A fault may stop the ranks at different steps, so that they know different things of A. */
static axeb_status work_and_conclude(factor_call *c, const factor_routine *routine) {
    axeb_status status = comm_conclude(c->base.grid->comm, work_and_wait(c, routine));
    if (is_machine_fault(status))
        factor_call_keep_factors(c, false);
    return status == ABANDONED ? AXEB_STOPPED : status;
}

/* The one-device calls leave their results in GPU memory to the stream. */
static axeb_status run_alone(const factor_call *c, const factor_routine *routine) {
    axeb_context *context = c->base.grid->context;
    view matrices[MOST_MATRICES] = {0};
    for (int k = 0; k < c->base.count; k++)
        matrices[k] = c->base.matrices[k].local;
    c->base.grid->comm->transport = BY_NOTHING;
    axeb_status status = routine->work_alone(context, c->request, matrices);
    if (c->base.home >= 0 && !is_machine_fault(status))
        TRY(axeb_wait(context));
    return status;
}

static axeb_status stand_by(const axeb_grid *spare, int *info) {
    TRY(require_on_host(spare->context, "info", info));
    if (info)
        *info = 0;
    return AXEB_OK;
}

axeb_status factor_call_run(const factor_request *r, const factor_routine *routine) {
    axeb_grid *grid = r->matrices[MATRIX_A] ? r->matrices[MATRIX_A]->grid : NULL;
    if (!grid)
        return AXEB_BAD_ARGUMENT;
    if (is_spare(grid))
        return stand_by(grid, r->info);
    factor_call c = {r, grid_call_on(grid),
                     .options = r->options ? r->options : &grid->context->options};
    terms t;
    terms_init(&t, &grid->context->options, (int)r->routine);
    axeb_status checked = r->fault != AXEB_OK ? r->fault : state_terms(&c, &t, routine);
    if (grid_size(grid->comm->shape) == 1)
        return checked == AXEB_OK ? run_alone(&c, routine) : checked;

    grid->context->dense_queue = NULL;
    TRY(grid_call_agree(&c.base, &t, checked));
    complete_task(&c);
    axeb_status status = set_up_somehow(&c, &t, routine);
    grid->block = c.plan.block;
    if (status == AXEB_OK)
        status = work_and_conclude(&c, routine);
    clean_up(&c);
    return status;
}
