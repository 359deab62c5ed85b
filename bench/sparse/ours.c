/* axeb as a contender, through its public interface. */
#include "calls.h"

#include <stdlib.h>

static struct ours {
    sparse_task *task;
    axeb_context *context;
    axeb_sparse *matrix;
    axeb_ilu *ilu;
    int32_t *order;  /* the factors' row order, on the host */
    void *ordered_b; /* on the device */
} self;

#define AXEB(call) TRY(solver_outcome(self.context, call))

static outcome open_ours(sparse_task *task) {
    self = (struct ours){.task = task, .context = context_on(task->device)};
    if (task->options)
        set_options(self.context, task->options);
    return DONE;
}

static void discard(void) {
    axeb_ilu_destroy(self.ilu);
    axeb_sparse_destroy(self.matrix);
    free(self.order);
    self.task->device->memory->release(self.ordered_b);
    self = (struct ours){.task = self.task, .context = self.context};
}

static void close_ours(void) {
    discard();
    axeb_context_destroy(self.context);
}

static outcome import(void) {
    return solver_outcome(self.context,
                          axeb_sparse_create(self.context, &self.task->a, &self.matrix));
}

static outcome set_up(void) {
    TRY(import());
    AXEB(axeb_ilu_analyse(self.matrix, &self.ilu));
    return solver_outcome(self.context, axeb_ilu_factor(self.ilu));
}

/* Any matrix may come to AUTO, so no named failure to solve it is an error. */
static outcome auto_outcome(axeb_status status) {
    if (status == AXEB_ZERO_PIVOT || status == AXEB_SINGULAR)
        return ZERO_PIVOT;
    return status / 100 == 1 ? NOT_CONVERGED : solver_outcome(self.context, status);
}

static outcome solve(sparse_phase phase) {
    sparse_task *task = self.task;
    axeb_report report = {.size = sizeof report};
    double start = now_ms();
    TRY(import());
    double import_ms = now_ms() - start;
    axeb_status status = axeb_sparse_solve(self.matrix, task->b, NULL, task->x, &report);
    task->iterations = report.iterations;
    task->factor_precision = report.factor_precision;
    task->method = report.method;
    task->precond = report.precond;
    task->ordering = report.ordering;
    task->setup_ms = import_ms + 1e3 * report.setup_seconds;
    return phase == AUTO ? auto_outcome(status) : solver_outcome(self.context, status);
}

typedef enum direction { INTO_ORDER, OUT_OF_ORDER } direction;

/* Permutes a vector of the device by way of the host. `to` may be `from`. */
static void permute(direction way, const void *from, void *to) {
    const axeb_csr *a = &self.task->a;
    size_t reals = scalar_bytes(a) / sizeof(double);
    double *before = allocate(vector_bytes(a));
    double *after = allocate(vector_bytes(a));
    self.task->device->memory->copy(before, from, vector_bytes(a));
    for (size_t k = 0; k < (size_t)a->rows; k++) {
        size_t row = (size_t)self.order[k];
        size_t source = way == INTO_ORDER ? row : k;
        size_t target = way == INTO_ORDER ? k : row;
        for (size_t part = 0; part < reals; part++)
            after[target * reals + part] = before[source * reals + part];
    }
    self.task->device->memory->copy(to, after, vector_bytes(a));
    free(before);
    free(after);
}

static outcome order_b(void) {
    const sparse_task *task = self.task;
    self.order = allocate((size_t)task->a.rows * sizeof *self.order);
    AXEB(axeb_ilu_order(self.ilu, self.order));
    for (int64_t k = 0; k < task->a.rows; k++)
        if (self.order[k] < 0 || self.order[k] >= task->a.rows)
            return WRONG;
    self.ordered_b = task->device->memory->allocate(vector_bytes(&task->a));
    permute(INTO_ORDER, task->b, self.ordered_b);
    return DONE;
}

static outcome prepare(sparse_phase phase) {
    discard();
    if (phase != AUTO)
        AXEB(choose_solver(self.context, self.task, phase));
    switch (phase) {
    case APPLY:
        TRY(set_up());
        return order_b();
    case SPMV:
        return import();
    default:
        return DONE;
    }
}

static outcome run(sparse_phase phase) {
    const sparse_task *task = self.task;
    switch (phase) {
    case SETUP:
        return set_up();
    case APPLY:
        return solver_outcome(self.context,
                              axeb_ilu_apply_ordered(self.ilu, self.ordered_b, task->x));
    case SPMV:
        return solver_outcome(self.context,
                              axeb_sparse_multiply(self.matrix, NULL, task->b, NULL, task->x));
    default:
        return solve(phase);
    }
}

static outcome collect(sparse_phase phase) {
    sparse_task *task = self.task;
    if (phase == SETUP)
        AXEB(axeb_ilu_apply(self.ilu, task->b, task->x));
    AXEB(axeb_wait(self.context));
    if (phase == APPLY)
        permute(OUT_OF_ORDER, task->x, task->x);
    return solver_outcome(
        self.context, axeb_memory_use(self.context, task->device->space, NULL, &task->peak_bytes));
}

const sparse_contender axeb_contender = {open_ours, prepare, run, collect, close_ours};
