#include "measure.h"

enum { WARM_UP_ITERATIONS = 3, MAX_ITERATIONS = 2000, MAX_AUTO_ITERATIONS = 10000 };

static bool is_short(sparse_phase phase) {
    return phase == APPLY || phase == SPMV || phase == DROPIN_APPLY;
}

static const attempt *take_turn(const entrant *e) {
    const attempt *a = e->work;
    a->problem->task.setting = e->setting;
    return a;
}

/* So that no run passes on the result of an earlier one, or works on it in place. */
static void reset_x(const attempt *a) {
    const sparse_task *task = &a->problem->task;
    if (a->phase == DROPIN_APPLY)
        task->device->memory->copy(task->x, task->b, vector_bytes(&task->a));
    else
        task->device->memory->clear(task->x, vector_bytes(&task->a));
    task->device->memory->wait();
}

static outcome prepare(entrant *e, int max_iterations) {
    const attempt *a = take_turn(e);
    sparse_task *task = &a->problem->task;
    task->max_iterations = max_iterations;
    task->is_warm_up = max_iterations == WARM_UP_ITERATIONS;
    task->iterations = 0;
    task->factor_precision = NULL;
    reset_x(a);
    TRY(a->who->prepare(a->phase));
    if (a->phase != SPMV)
        e->figures.factor_precision = task->factor_precision;
    return DONE;
}

static outcome run(void *user) {
    entrant *e = user;
    const attempt *a = take_turn(e);
    outcome ending = a->who->run(a->phase);
    if (is_solve(a->phase)) {
        e->figures.iterations = (double)a->problem->task.iterations;
        e->figures.factor_precision = a->problem->task.factor_precision;
    }
    return ending;
}

static outcome warm_up(void *user) {
    TRY(prepare(user, WARM_UP_ITERATIONS));
    outcome ending = run(user);
    /* A low limit would change axeb's own choices, so its warm-up for AUTO is a whole solve. */
    const attempt *a = take_turn(user);
    bool is_whole = a->phase == AUTO && a->who == &axeb_contender;
    return ending == NOT_CONVERGED && !is_whole ? DONE : ending;
}

static outcome start_afresh(void *user) {
    const attempt *a = take_turn(user);
    if (!is_short(a->phase))
        return prepare(user, a->phase == AUTO ? MAX_AUTO_ITERATIONS : MAX_ITERATIONS);
    if (a->phase == DROPIN_APPLY) {
        /* Its one timed call would find the caches as the other side's check left them. */
        reset_x(a);
        TRY(run(user));
    }
    reset_x(a);
    return DONE;
}

static outcome check(void *user) {
    entrant *e = user;
    const attempt *a = take_turn(e);
    TRY(a->who->collect(a->phase));
    return problem_check(a->problem, a->phase, &e->figures.error);
}

trial sparse_steps(const device *d, sparse_phase phase) {
    int batch = d->space == AXEB_GPU ? 20 : 5;
    bool is_batched = phase == APPLY || phase == SPMV;
    return (trial){warm_up, start_afresh, run, check, .calls = is_batched ? batch : 1};
}

figures measure(const sparse_contender *who, sparse_problem *p, sparse_phase phase, int setting,
                int repeat) {
    attempt a = {who, p, phase};
    entrant e = new_entrant(&a, setting, NULL);
    time_entrant(p->task.device, sparse_steps(p->task.device, phase), &e, repeat);
    return e.figures;
}
