/* The dense entries, which only queue their work. */
#include "kernels.h"

static axeb_status prepare(queue *q) {
    device *d = device_of(q);
    d->is_prepared = true;
    return d->cpu->backend->dense->prepare(d->cpu);
}

static lu_plan plan(const queue *q, axeb_type type, int64_t rows, int64_t cols) {
    (void)q, (void)cols;
    return (lu_plan){.panel_width = checking.panel_width,
                     .strip_width = checking.strip_width,
                     .panel_bound = rows <= checking.panel_bound_rows,
                     .no_look_ahead = rows <= 3 * checking.panel_width,
                     .transposing_pays = type == AXEB_FLOAT && rows > 5 * checking.panel_width,
                     .narrowing_pays = checking.narrowing_rows && rows >= checking.narrowing_rows,
                     .splitting_pays = rows > 3 * checking.panel_width,
                     .wide_columns = type == AXEB_FLOAT ? checking.wide_columns : 0};
}

static int64_t reflected_together(void) {
    return divide_up(checking.strip_width, 4);
}

static qr_plan plan_qr(const queue *q, axeb_type type, int64_t rows, int64_t cols) {
    lu_plan lu = plan(q, type, rows, cols);
    return (qr_plan){lu.panel_width, smaller(checking.gram_width, widest_gram(type)),
                     reflected_together(), lu.panel_bound,
                     .no_look_ahead = rows <= 3 * lu.panel_width / 2};
}

/* ---- Waits ---- */

static axeb_status overlap(queue *q, lane_work *work, void *argument) {
    queue *lanes[LANES];
    for (int k = 0; k < LANES; k++) {
        lanes[k] = &device_of(q)->lanes[k].base;
        stream_follow(lanes[k]->stream, stream_end(q->stream));
    }
    axeb_status status = work(argument, lanes);
    for (int k = 0; k < LANES; k++)
        stream_follow(q->stream, stream_end(lanes[k]->stream));
    return status;
}

/* It only spoils the room, as a GPU would. */
static axeb_status overlap_splitting(queue *q, loan room, lane_work *work, void *argument) {
    view all = view_packed(AXEB_FLOAT, room.bytes / (int64_t)sizeof(float), 1, room.address);
    TRY(launch(q, (kernel){COMPOSE, all, .parts = {ONES, ONES, ONES}}));
    checking_counted.splittings++;
    return overlap(q, work, argument);
}

static axeb_status follow(queue *later, queue *earlier) {
    int i = ((lane *)later)->index, j = ((lane *)earlier)->index;
    checking_counted.follows[i][j]++;
    if (!checking.ignores_follow[i][j])
        stream_follow(later->stream, stream_end(earlier->stream));
    return AXEB_OK;
}

static axeb_status mark(queue *q, int which) {
    device_of(q)->marks[which] = stream_end(q->stream);
    return AXEB_OK;
}

static axeb_status wait_for_mark(queue *q, int which) {
    checking_counted.mark_waits++;
    return checking.ignores_marks ? AXEB_OK : device_wait(q, device_of(q)->marks[which]);
}

static axeb_status is_done(queue *q, bool *done) {
    *done = true;
    return q->backend->wait(q);
}

static axeb_status identify(queue *q, device_id *id) {
    (void)q;
    *id = (device_id){{checking.card}};
    return AXEB_OK;
}

static bool is_pinned(queue *q, const void *address) {
    (void)q;
    return kind_of(address, 1) == PINNED;
}

/* ---- Kernels ---- */

static axeb_status copy(queue *q, view to, view from) {
    return launch(q, (kernel){COPY, .a = to, .b = from});
}

static axeb_status copy_selected(queue *q, selection to, selection from, int64_t rows,
                                 int64_t cols) {
    return launch(q, (kernel){COPY_SELECTED, to.a, from.a, .c = {.rows = rows, .cols = cols},
                              .lists = {to.rows, to.cols, from.rows, from.cols}});
}

static axeb_status factor_strip(queue *q, view panel, span strip, swaps s) {
    if (span_length(strip) > smaller(checking.strip_width, panel.rows))
        return FAIL(q->message, AXEB_DEVICE_ERROR, "a strip is wider than the plan allows");
    return launch(q, (kernel){FACTOR_STRIP, .a = panel, .strip = strip, .swaps = s});
}

static axeb_status update(queue *q, view l, view b, swaps s) {
    return launch(q, (kernel){UPDATE, .a = l, .b = b, .swaps = s});
}

static axeb_status swap_rows(queue *q, view a, swaps s, bool backward) {
    return launch(q, (kernel){SWAP_ROWS, .a = a, .swaps = s, .choice = backward});
}

/* QR's kernels have rules for their lanes and shapes, which a CPU would let pass. */
static axeb_status launch_if(bool shapes_fit, queue *q, kernel k) {
    if (!shapes_fit)
        return FAIL(q->message, AXEB_DEVICE_ERROR, "a kernel does not take these shapes");
    if (((lane *)q)->index == IDLE)
        return FAIL(q->message, AXEB_DEVICE_ERROR, "the idle lane does not take this kernel");
    return launch(q, k);
}

static bool is_square(view a, int64_t order) {
    return a.rows == order && a.cols == order;
}

static axeb_status transpose_border(queue *q, view square, int64_t width) {
    return launch_if(is_square(square, larger(width, square.rows)), q,
                     (kernel){TRANSPOSE_BORDER, .a = square, .choice = width});
}

static axeb_status update_transposed(queue *q, view l, view b, swaps s) {
    view square = view_rows(b, (span){b.rows - b.cols, b.rows});
    TRY(transpose_border(q, square, b.cols));
    TRY(update(q, l, b, s));
    return transpose_border(q, square, b.cols);
}

static bool is_gram(view g, int64_t order) {
    return is_square(g, order) && order <= widest_gram(g.type);
}

static view shape_of(multiplicand m) {
    return m.op == AXEB_PLAIN ? m.a : (view){.rows = m.a.cols, .cols = m.a.rows};
}

static axeb_status reflect_strip(queue *q, view a, void *tau, view r) {
    return launch_if(a.cols <= smaller(reflected_together(), a.rows) && is_square(r, a.cols), q,
                     (kernel){REFLECT_STRIP, .a = a, .b = r, .tau = tau});
}

static axeb_status form_t(queue *q, view t, const void *tau) {
    return launch_if(is_gram(t, t.cols), q, (kernel){FORM_T, .a = t, .tau = (void *)tau});
}

static axeb_status gram(queue *q, view a, view g) {
    return launch_if(is_gram(g, a.cols), q, (kernel){GRAM, .a = a, .b = g});
}

static axeb_status factor_gram(queue *q, view g, gram_verdict *found) {
    TRY(launch_if(is_gram(g, g.cols), q, (kernel){FACTOR_GRAM, .a = g, .verdict = found}));
    return q->backend->wait(q);
}

static axeb_status rebuild_reflectors(queue *q, view top, view g, bool ends, void *tau, view r) {
    return launch_if(is_gram(top, g.cols) && is_gram(g, g.cols) && is_gram(r, g.cols), q,
                     (kernel){REBUILD_REFLECTORS, top, g, r, .choice = ends, .tau = tau});
}

static axeb_status divide_by_upper(queue *q, view a, view u) {
    return launch_if(is_gram(u, a.cols), q, (kernel){DIVIDE_BY_UPPER, .a = a, .b = u});
}

static axeb_status multiply_by_upper(queue *q, view a, view u) {
    return launch_if(is_square(u, a.cols), q, (kernel){MULTIPLY_BY_UPPER, .a = a, .b = u});
}

static axeb_status multiply(queue *q, view c, assignment how, multiplicand a, multiplicand b) {
    view x = shape_of(a), y = shape_of(b);
    bool changes_nothing =
        view_is_empty(c) || (x.cols == 0 && y.rows == 0 && (how == GAINS || how == LOSES));
    return launch_if(changes_nothing || (x.rows == c.rows && x.cols == y.rows && y.cols == c.cols),
                     q, (kernel){MULTIPLY, a.a, b.a, c, .op = a.op, .op_b = b.op, .choice = how});
}

static axeb_status compose(queue *q, view to, origins parts, multiplicand from) {
    bool copies = parts.below == COPIED || parts.diagonal == COPIED || parts.above == COPIED;
    view source = shape_of(from);
    return launch_if(!copies || (source.rows == to.rows && source.cols == to.cols), q,
                     (kernel){COMPOSE, to, from.a, .op_b = from.op, .parts = parts});
}

static axeb_status solve_triangle(queue *q, view t, axeb_triangle triangle, axeb_op op, view b) {
    if (t.type != b.type && b.cols > plan(q, t.type, t.rows, t.cols).wide_columns)
        return FAIL(q->message, AXEB_DEVICE_ERROR, "more wide columns than the plan allows");
    checking_counted.wide_solves += t.type != b.type;
    return launch(q, (kernel){SOLVE_TRIANGLE, .a = t, .b = b, .op = op, .choice = triangle});
}

static axeb_status keep_signs(queue *q, view a) {
    return launch(q, (kernel){KEEP_SIGNS, .a = a});
}

static axeb_status rescale(queue *q, view to, view from, scaling by) {
    return launch_if(to.rows == from.rows && to.cols == from.cols, q,
                     (kernel){RESCALE, to, from, .by = by});
}

static axeb_status project_out(queue *q, iterate target, iterate direction, const double *weights) {
    return launch_if(
        target.r.cols == direction.r.cols, q,
        (kernel){PROJECT_OUT, target.x, target.r, direction.x, direction.r, .by.rows = weights});
}

static axeb_status clear_findings(queue *q, lu_findings *found) {
    return launch(q, (kernel){CLEAR_FINDINGS, .result = found});
}

static axeb_status find(queue *q, view a, oddity what, int64_t *first) {
    return launch(q, (kernel){FIND, .a = a, .choice = what, .result = first});
}

static axeb_status measure(queue *q, view a, bool by_rows, const double *weights,
                           line_measure *lines) {
    scaling by = {by_rows ? NULL : weights, by_rows ? weights : NULL};
    return launch(q, (kernel){MEASURE, .a = a, .by = by, .choice = by_rows, .result = lines});
}

static axeb_status import_pivots(queue *q, axeb_pivots from, int64_t rows, swaps s,
                                 int64_t *first_bad) {
    return launch(q, (kernel){IMPORT_PIVOTS, .pivots = from, .choice = rows, .swaps = s,
                              .result = first_bad});
}

static axeb_status export_pivots(queue *q, swaps s, axeb_pivots to) {
    return launch(q, (kernel){EXPORT_PIVOTS, .swaps = s, .pivots = to});
}

static axeb_status export_info(queue *q, const lu_findings *found, int *info) {
    return launch(q, (kernel){EXPORT_INFO, .findings = found, .result = info});
}

const dense_backend deferred_dense = {
    .prepare = prepare,
    .free_memory = device_free_memory,
    .overlap = overlap,
    .overlap_splitting = overlap_splitting,
    .follow = follow,
    .copy = copy,
    .copy_selected = copy_selected,
    .pinned_allocator = device_pinned_allocator,
    .is_pinned = is_pinned,
    .mark = mark,
    .wait_for_mark = wait_for_mark,
    .is_done = is_done,
    .identify = identify,
    .plan = plan,
    .factor_strip = factor_strip,
    .update = update,
    .swap_rows = swap_rows,
    .transpose_border = transpose_border,
    .update_transposed = update_transposed,
    .plan_qr = plan_qr,
    .reflect_strip = reflect_strip,
    .form_t = form_t,
    .gram = gram,
    .factor_gram = factor_gram,
    .rebuild_reflectors = rebuild_reflectors,
    .divide_by_upper = divide_by_upper,
    .multiply_by_upper = multiply_by_upper,
    .multiply = multiply,
    .compose = compose,
    .solve_triangle = solve_triangle,
    .keep_signs = keep_signs,
    .rescale = rescale,
    .project_out = project_out,
    .clear_findings = clear_findings,
    .find = find,
    .measure = measure,
    .import_pivots = import_pivots,
    .export_pivots = export_pivots,
    .export_info = export_info,
};
