#include "minimal_residual.h"

#include "refinement.h"
#include "vectors.h"

/* So many steps cost about as much as factoring again in double precision. */
enum { MOST_STEPS = 30, STEPS_FOR_A_RATE = 3 };

/* A singular matrix passes if the probe's part outside its range, which is about as large as one of
 * its entries, is under this share of that. */
static const double probe_residual = 0x1p-18;
static const uint64_t probe_seed = 8;

/* A first solve that is too large by more than this tells of growth, and hardly ever of chance. */
static const double most_overstatement = 32;

/* Some columns of B, and after them the probe if there is one. */
typedef struct descent {
    narrowed *n;
    queue *queue;
    axeb_op op;
    const line_scales *equations, *unknowns;
    int64_t given; /* columns of B */
    view b;
    iterate now;
    int64_t steps;
    int64_t in_cycle;              /* steps since now.r was computed from A and B */
    double excess[MOST_STEPS + 1]; /* after each step: the worst ratio of an error to its aim */
    double typical_probe_entry, first_probe_size;
} descent;

/* A right-hand side v, some x, and r = -A x. */
typedef struct direction {
    view v;
    iterate iterate;
} direction;

/* The room begins with B and the iterate, which count as direction -1. */
static direction direction_of(const descent *d, int64_t k) {
    view vectors[3];
    for (int i = 0; i < 3; i++)
        vectors[i] = view_part(d->b, 0, (3 * (k + 1) + i) * d->b.cols, d->b.rows, d->b.cols);
    return (direction){vectors[0], {vectors[1], vectors[2]}};
}

static bool has_probe(const descent *d) {
    return d->b.cols > d->given;
}

static axeb_status measure(const descent *d, view a, const double *weights, line_measure *lines) {
    gauge weighted = gauge_weighted(d->n->gauge, weights);
    return gauge_lines(&weighted, a, false, lines);
}

/* ---- Steps ---- */

static axeb_status subtract_product(const descent *d, iterate from) {
    return d->n->operand.entries->subtract_product(&d->n->operand, d->op, from.x, from.r);
}

static axeb_status begin_cycle(descent *d) {
    const dense_backend *dense = d->queue->backend->dense;
    d->in_cycle = 0;
    TRY(dense->copy(d->queue, d->now.r, d->b));
    if (d->steps > 0)
        TRY(subtract_product(d, d->now));
    return dense->copy(d->queue, direction_of(d, 0).v, d->now.r);
}

static axeb_status measure_probe(const descent *d, view x, double *size) {
    line_measure line;
    TRY(measure(d, view_column(x, d->given), d->unknowns->inverses, &line));
    *size = line.sum;
    return AXEB_OK;
}

static axeb_status project_out(const descent *d, iterate target, iterate along) {
    return d->queue->backend->dense->project_out(d->queue, target, along, d->equations->scales);
}

/* Arnoldi's next vector holds only what the last solve got wrong. The residual would also hold what
 * it got right, and solving for that again would bring new rounding errors as large as the last. */
static axeb_status extend_basis(const descent *d, view image) {
    view next = direction_of(d, d->in_cycle).v;
    TRY(d->queue->backend->dense->copy(d->queue, next, image));
    for (int64_t k = d->in_cycle - 1; k >= 0; k--)
        TRY(project_out(d, (iterate){.r = next}, (iterate){.r = direction_of(d, k).v}));
    return AXEB_OK;
}

static axeb_status take_step(descent *d) {
    direction fresh = direction_of(d, d->in_cycle);
    TRY(d->queue->backend->dense->copy(d->queue, fresh.iterate.x, fresh.v));
    TRY(narrowed_precondition(d->n, d->op, fresh.iterate.x));
    TRY(zero_packed(d->queue, fresh.iterate.r));
    TRY(subtract_product(d, fresh.iterate));
    if (d->steps++ == 0 && has_probe(d))
        TRY(measure_probe(d, fresh.iterate.x, &d->first_probe_size));
    if (++d->in_cycle < STEPS_IN_A_CYCLE)
        TRY(extend_basis(d, fresh.iterate.r));
    for (int64_t k = 0; k < d->in_cycle - 1; k++)
        TRY(project_out(d, fresh.iterate, direction_of(d, k).iterate));
    return project_out(d, d->now, fresh.iterate);
}

/* ---- Progress ---- */

static double worse(double a, double b) {
    return a > b || isnan(a) ? a : b;
}

/* The checked solve has a test of its own too, in 2-norms. */
static double excess_of(const descent *d, bool scaled, line_measure r, line_measure x) {
    const line_scales *rows = d->equations;
    if (!isfinite(r.sum) || !isfinite(x.sum))
        return NAN;
    if (scaled)
        return excess_in_dsgesv(d->b, r.largest, rows->scaled_norm, x.largest);
    double error = backward_error(squares_norm(r.squares), d->n->operand.frobenius_norm,
                                  squares_norm(x.squares), 0);
    return fmax(excess_in_dsgesv(d->b, r.largest, rows->norm, x.largest),
                error / rounding_level(d->b));
}

static double excess_of_probe(descent *d, line_measure r) {
    double length = isnan(r.sum) ? NAN : squares_norm(r.squares);
    if (d->steps == 0)
        d->typical_probe_entry = length / sqrt((double)d->b.rows);
    return length / d->typical_probe_entry / probe_residual;
}

static axeb_status raise_excess(descent *d, bool scaled, double *excess) {
    line_measure r[MOST_NARROWED_COLUMNS], x[MOST_NARROWED_COLUMNS];
    TRY(measure(d, d->now.r, scaled ? d->equations->scales : NULL, r));
    TRY(measure(d, d->now.x, scaled ? d->unknowns->inverses : NULL, x));
    for (int64_t j = 0; j < d->given; j++)
        *excess = worse(*excess, excess_of(d, scaled, r[j], x[j]));
    if (has_probe(d) && scaled != d->n->equilibration.is_even)
        *excess = worse(*excess, excess_of_probe(d, r[d->given]));
    return AXEB_OK;
}

/* The test on A alone would pass an x whose small rows or columns have only single precision. */
static axeb_status note_excess(descent *d) {
    double *excess = &d->excess[d->steps];
    *excess = 0;
    TRY(raise_excess(d, false, excess));
    return d->n->equilibration.is_even ? AXEB_OK : raise_excess(d, true, excess);
}

/* The first cycle cannot get below the rounding of B, which is about the aim if A is nearly
 * diagonal. */
static bool has_reached_rounding(const descent *d) {
    static const double near_the_aim = 4;
    double excess = d->excess[d->steps];
    return d->steps > 0 && d->in_cycle == d->steps && excess <= near_the_aim &&
           excess > d->excess[d->steps - 1] / 2;
}

/* The first step says nothing of the rate. */
static axeb_status require_hope(const descent *d) {
    message *m = d->queue->message;
    double excess = d->excess[d->steps];
    if (isnan(excess))
        return FAIL(m, AXEB_OVERFLOW, "an iterate or its residual overflowed");
    if (d->steps <= STEPS_FOR_A_RATE)
        return AXEB_OK;
    double rate = pow(excess / d->excess[d->steps - STEPS_FOR_A_RATE], 1.0 / STEPS_FOR_A_RATE);
    if (excess * pow(rate, (double)(MOST_STEPS - d->steps)) <= 1)
        return AXEB_OK;
    return FAIL(m, AXEB_STAGNATION,
                "the error was still %.2g times its aim, and a step left %.2g of it", excess, rate);
}

/* ---- The whole ---- */

/* The probe is random in the rows of R A C. */
static axeb_status start(descent *d, view b) {
    queue *q = d->queue;
    TRY(q->backend->dense->copy(q, view_columns(d->b, (span){0, b.cols}), b));
    if (has_probe(d)) {
        view probe = view_column(d->b, d->given);
        TRY(q->backend->randomize(q, b.type, b.rows, probe_seed, probe.values));
        TRY(q->backend->dense->rescale(q, probe, probe, (scaling){d->equations->inverses, NULL}));
    }
    d->now = direction_of(d, -1).iterate;
    TRY(zero_packed(q, d->now.x));
    return begin_cycle(d);
}

static axeb_status descend(descent *d) {
    for (;;) {
        TRY(note_excess(d));
        bool passes = d->excess[d->steps] <= 1;
        if (passes && d->in_cycle == 0)
            return AXEB_OK;
        if (!passes)
            TRY(require_hope(d));
        bool cycle_ends = passes || d->in_cycle == STEPS_IN_A_CYCLE || has_reached_rounding(d);
        TRY(cycle_ends ? begin_cycle(d) : take_step(d));
    }
}

/* The probe's entries are about a quarter of their rows' sizes, so this is small for any. */
static double small_probe_entry(const descent *d) {
    double largest_scale = 0;
    for (int64_t i = 0; i < d->b.rows; i++)
        largest_scale = fmax(largest_scale, d->equations->host[i]);
    return 1 / largest_scale / 16;
}

/* A hasty estimate is blind to a small singular value whose vectors sum to zero. A random probe is
 * not. The infinity norm of op(A) is the one norm of its transpose. */
static axeb_status learn_from_probe(const descent *d) {
    double size = 0, *least = d->n->least_conditions, *most = d->n->most_credible_conditions;
    double entry = small_probe_entry(d);
    line_measure b, x;
    TRY(measure_probe(d, d->now.x, &size));
    TRY(measure(d, view_column(d->b, d->given), NULL, &b));
    TRY(measure(d, view_column(d->now.x, d->given), NULL, &x));
    least[d->op != AXEB_PLAIN] = d->unknowns->norm / b.sum * x.sum;
    least[d->op == AXEB_PLAIN] = d->equations->norm / b.largest * x.largest;
    most[d->op != AXEB_PLAIN] = d->unknowns->norm / entry * x.sum;
    most[d->op == AXEB_PLAIN] = d->equations->norm / entry * x.largest * sqrt((double)d->b.rows);
    if (d->first_probe_size > most_overstatement * size)
        most[0] = most[1] = 0;
    d->n->understatement = fmax(size / d->first_probe_size, 1);
    return AXEB_OK;
}

static axeb_status finish(const descent *d, iterate result) {
    queue *q = d->queue;
    span given = {0, d->given};
    if (has_probe(d))
        TRY(learn_from_probe(d));
    TRY(q->backend->dense->copy(q, result.r, view_columns(d->now.r, given)));
    return q->backend->dense->copy(q, result.x, view_columns(d->now.x, given));
}

axeb_status minimize_residuals(narrowed *n, axeb_op op, view b, iterate result, int64_t *steps) {
    for (span batch = {0, 0}; batch.end < b.cols || n->understatement == 0;) {
        bool probes = n->understatement == 0;
        batch = (span){batch.end, smaller(batch.end + n->singles.cols - probes, b.cols)};
        descent d = {n,
                     n->gauge.queue,
                     op,
                     equations_of(&n->equilibration, op),
                     unknowns_of(&n->equilibration, op),
                     .given = span_length(batch)};
        d.b = view_packed(b.type, b.rows, d.given + probes, n->room.address);
        TRY(start(&d, view_columns(b, batch)));
        axeb_status status = descend(&d);
        *steps = larger(*steps, d.steps);
        TRY(status);
        TRY(finish(&d, (iterate){view_columns(result.x, batch), view_columns(result.r, batch)}));
    }
    return AXEB_OK;
}
