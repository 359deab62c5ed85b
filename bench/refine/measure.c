#include "measure.h"

#include "common/contest.h"

enum { REHEARSAL_ROWS = 2048 };
#define CLOSE_BEHIND 1.1

/* One side of a contest. All share the task, as each run is checked before the next. */
typedef struct solver {
    const lu_problem *problem;
    const lu_task *task;
    axeb_context *context; /* NULL for the peer */
    axeb_report report;
    bool refines, must_fall_back;
    double a_norm; /* in the infinity norm, if it refines */
} solver;

static const gesv_peer *peer_of(const solver *s) {
    return s->problem->session->library->gesv;
}

/* The peer has its workspace for one run only, so the largest cases fit beside axeb's. */
static outcome closed_unless_done(const solver *s, outcome ending) {
    if (ending != DONE)
        peer_of(s)->close();
    return ending;
}

static outcome prepare(void *user) {
    const entrant *e = user;
    const solver *s = e->work;
    let_threads_rest(s->task->device);
    restore_b(s->problem, s->task);
    if (s->context)
        return DONE;
    restore_a(s->problem, s->task);
    return closed_unless_done(s, peer_of(s)->open(s->task, e->setting));
}

static outcome run(void *user) {
    entrant *e = user;
    solver *s = e->work;
    if (!s->context)
        return closed_unless_done(s,
                                  peer_of(s)->solve(s->task, e->setting, &e->figures.iterations));
    s->report = (axeb_report){.size = sizeof s->report};
    axeb_status status = axeb_dense_solve(s->context, AXEB_PLAIN, &s->problem->a, &s->problem->b,
                                          &s->task->x, &s->report);
    e->figures.iterations = (double)s->report.iterations;
    e->figures.factor_precision = s->report.factor_precision;
    return status == AXEB_SINGULAR ? ZERO_PIVOT : axeb_outcome(s->context, status);
}

static outcome check(void *user) {
    entrant *e = user;
    const solver *s = e->work;
    if (!s->context)
        peer_of(s)->close();
    if (!s->refines)
        return check_solution(s->problem, s->task, &e->figures.error);
    TRY(check_refined(s->problem, s->task, s->a_norm, &e->figures.error));
    return s->must_fall_back && !s->report.fell_back ? WRONG : DONE;
}

static outcome run_untimed(entrant *e) {
    TRY(prepare(e));
    TRY(run(e));
    ((const solver *)e->work)->task->device->memory->wait();
    return check(e);
}

/* The first entries of a matrix, as a smaller one. */
static axeb_dense shrunk(axeb_dense a) {
    a.rows = a.stride = a.rows < REHEARSAL_ROWS ? a.rows : REHEARSAL_ROWS;
    a.cols = a.cols < REHEARSAL_ROWS ? a.cols : REHEARSAL_ROWS;
    return a;
}

/* A small solve loads the peer's code. Its answer does not matter. */
static void rehearse(const solver *s, int way) {
    lu_problem p = *s->problem;
    lu_task task = *s->task;
    p.a = shrunk(p.a), p.b = shrunk(p.b), p.residual = shrunk(p.residual);
    task.lu = shrunk(task.lu), task.x = shrunk(task.x);
    entrant e = new_entrant(&(solver){.problem = &p, .task = &task}, way, NULL);
    run_untimed(&e);
}

static outcome warm_up(void *user) {
    entrant *e = user;
    const solver *s = e->work;
    if (s->context)
        return run_untimed(e);
    rehearse(s, e->setting);
    return DONE;
}

static const trial steps = {warm_up, prepare, run, check, .calls = 1};

static bool is_faster(const entrant *a, const entrant *b) {
    return a->figures.outcome == DONE &&
           (b->figures.outcome != DONE || a->figures.ms < b->figures.ms);
}

/* Times each of the peer's ways once. The fastest goes on, with the second if that is close. */
static int choose_ways(solver *theirs, entrant *chosen, refine_result *r) {
    const session *s = theirs->problem->session;
    const gesv_peer *who = peer_of(theirs);
    axeb_dense a = theirs->problem->a;
    bool refines = !s->args.no_irs && a.rows * a.cols <= who->most_refined_entries;
    int count = refines ? who->way_count : who->plain_count;
    chosen[0] = chosen[1] = new_entrant(theirs, 0, who->way_names[0]);
    if (count == 1)
        return 1;
    for (int way = 0; way < count; way++) {
        entrant e = new_entrant(theirs, way, who->way_names[way]);
        time_entrant(&s->device, steps, &e, 1);
        append_tried(r->tried, sizeof r->tried, e.figures.setting, e.figures);
        if (is_faster(&e, &chosen[0]))
            chosen[1] = chosen[0], chosen[0] = e;
        else if (is_faster(&e, &chosen[1]))
            chosen[1] = e;
    }
    return chosen[1].figures.ms < CLOSE_BEHIND * chosen[0].figures.ms ? 2 : 1;
}

static axeb_context *context_for(const device *d, const char *method) {
    axeb_context *context = context_on(d);
    require(context, axeb_set_option(context, "method", method));
    return context;
}

static int enter_rivals(solver *theirs, entrant *rivals, refine_result *r) {
    const session *s = theirs->problem->session;
    if (!s->peer)
        return 0;
    if (r->result.phase == TOTAL)
        return choose_ways(theirs, rivals, r);
    theirs->context = context_for(&s->device, "lu");
    r->result.peer_name = "axeb_dense_solve";
    rivals[0] = new_entrant(theirs, 0, "lu");
    return 1;
}

static void add_notes(const solver *ours, refine_result *r) {
    note_number(&r->result, "steps", r->result.ours.iterations);
    note_number(&r->result, "fell_back", ours->report.fell_back);
    if (r->tried[0])
        note_text(&r->result, "peer_tried", r->tried);
}

void refine_measure(const lu_problem *p, refine_result *r) {
    const device *d = &p->session->device;
    lu_task task = lu_task_new(p);
    solver theirs = {.problem = p, .task = &task};
    solver ours = {p,
                   &task,
                   context_for(d, "refine"),
                   .refines = true,
                   .must_fall_back = r->result.phase == FALLBACK,
                   .a_norm = infinity_norm(d, p->a)};
    entrant entrants[1 + MOST_SETTINGS] = {new_entrant(&ours, 0, NULL)};
    int rivals = enter_rivals(&theirs, entrants + 1, r);
    time_entrants(p->session, steps, entrants, 1 + rivals, &r->result);

    r->result.peak_bytes = peak_bytes(ours.context, d);
    add_notes(&ours, r);
    axeb_context_destroy(ours.context);
    axeb_context_destroy(theirs.context);
    lu_task_free(&task);
}
