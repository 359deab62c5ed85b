/* How a step's panel and X come together: either X goes from one grid column to the next, or it
 * goes in rounds, or each panel goes to all grid columns. */
#include "sweep_step.h"

span sweep_rows_of_steps(const sweep *s, span steps) {
    int64_t count = sweep_step_count(s), n = step_count(&s->factors->a);
    steps = (span){larger(0, smaller(steps.begin, count)), larger(0, smaller(steps.end, count))};
    if (!runs_downward(&s->kind))
        steps = (span){count - steps.end, count - steps.begin};
    return (span){smaller(steps.begin * s->step, n), smaller(steps.end * s->step, n)};
}

/* ---- X travels ---- */

/* The indices between `edge` and the nearest that a grid column holds, after it or before. */
static span gap(const sweep *s, int col, int64_t edge, bool after) {
    cyclic cols = s->factors->a.cols;
    int64_t local = cyclic_local(cols, col, edge);
    if (after)
        return (span){edge, local < cyclic_count(cols, col) ? cyclic_global(cols, col, local)
                                                            : cols.length};
    return (span){local > 0 ? cyclic_global(cols, col, local - 1) + 1 : 0, edge};
}

/* The rows that were solved since the receiver's last step, and the sender's part of the sums for
 * those that will be before its own next. */
typedef struct window {
    view solved, sums;               /* in X */
    view packed_solved, packed_sums; /* on their way */
    struct parcel parcel;
} window;

static window window_at(const sweep *s, int64_t edge, int sender, int receiver) {
    const spread *a = &s->factors->a;
    bool downward = runs_downward(&s->kind);
    int peer = grid_rank(a->shape, a->place.row, a->place.col == sender ? receiver : sender);
    window w = {.solved = sweep_rows_of_x(s, gap(s, receiver, edge, !downward)),
                .sums = sweep_rows_of_x(s, gap(s, sender, edge, downward))};
    w.packed_solved = view_packed(s->x.type, w.solved.rows, s->x.cols, s->room->window);
    w.packed_sums = view_packed(s->x.type, w.sums.rows, s->x.cols,
                                (char *)s->room->window + view_bytes(w.packed_solved));
    w.parcel =
        (parcel){peer, s->room->window, view_bytes(w.packed_solved) + view_bytes(w.packed_sums)};
    return w;
}

static axeb_status send_window(const sweep *s, window w) {
    queue *q = s->factors->a.queue;
    TRY(dense_of(q)->copy(q, w.packed_solved, w.solved));
    TRY(dense_of(q)->copy(q, w.packed_sums, w.sums));
    return send_parcel(s->factors, q, w.parcel);
}

static axeb_status receive_window(const sweep *s, window w) {
    queue *q = s->factors->a.queue;
    view own = view_packed(s->x.type, w.sums.rows, s->x.cols, s->room->own);
    TRY(dense_of(q)->copy(q, own, w.sums));
    TRY(receive_parcel(s->factors, q, w.parcel));
    TRY(add_packed(q, own, w.packed_sums));
    TRY(dense_of(q)->copy(q, w.sums, own));
    return dense_of(q)->copy(q, w.solved, w.packed_solved);
}

/* Passes X on at the edge between two steps, if they are in different grid columns. */
static axeb_status hand_over(const sweep *s, span from, span to) {
    const grid_factors *f = s->factors;
    if (span_length(from) == 0 || span_length(to) == 0)
        return AXEB_OK;
    int sender = place_of_step(f, from).col, receiver = place_of_step(f, to).col;
    if (sender == receiver)
        return AXEB_OK;
    window w = window_at(s, larger(from.begin, to.begin), sender, receiver);
    return f->a.place.col == sender ? send_window(s, w) : receive_window(s, w);
}

/* X passes from the step before and to the one after, unless they are empty. The panel's rows near
 * the diagonal belong to the steps of other grid columns, between this one and this column's next.
 * The far rows keep nobody waiting. */
static axeb_status take_step(const sweep *s, span before, span block, span after, view panel) {
    if (s->x.cols == 0)
        return AXEB_OK;
    const solve_step t = solve_step_of(s, block, panel);
    bool lower = is_lower(s->kind.triangle);
    span near =
        gap(s, place_of_step(s->factors, block).col, lower ? block.end : block.begin, lower);
    span far = lower ? (span){near.end, s->factors->a.rows.length} : (span){0, near.begin};
    if (s->kind.op == AXEB_PLAIN) {
        TRY(hand_over(s, before, block));
        TRY(step_solve_for_all(&t));
        TRY(step_subtract(&t, near));
        TRY(hand_over(s, block, after));
        return step_subtract(&t, far);
    }
    TRY(zero_packed(t.queue, t.x_block));
    TRY(step_subtract(&t, far));
    TRY(hand_over(s, before, block));
    TRY(step_subtract(&t, near));
    TRY(step_sum_and_solve(&t));
    return hand_over(s, block, after);
}

/* ---- The panels travel ---- */

static notice notice_of(const sweep *s, span block, void *room) {
    return notice_in(room, s->x.type, sweep_own_panel(s, block).rows, span_length(block));
}

static axeb_status post_panel(const sweep *s, span block) {
    const grid_factors *f = s->factors;
    queue *q = f->a.queue;
    if (span_length(block) == 0)
        return AXEB_OK;
    int author = place_of_step(f, block).col;
    void *room = NULL;
    if (f->a.place.col == author) {
        TRY(board_claim(f->board, &room));
        TRY(dense_of(q)->copy(q, notice_of(s, block, room).columns, sweep_own_panel(s, block)));
    }
    return board_post(f->board, q, author, notice_of(s, block, NULL).bytes);
}

/* ---- The whole ---- */

static axeb_status run_with_travelling_panels(const sweep *s) {
    const grid_factors *f = s->factors;
    TRY(post_panel(s, nth_step(s, 0)));
    for (int64_t k = 0; span_length(nth_step(s, k)) > 0; k++) {
        span block = nth_step(s, k), none = {0, 0};
        void *room = NULL;
        TRY(board_read(f->board, f->a.queue, &room));
        TRY(post_panel(s, nth_step(s, k + 1)));
        TRY(take_step(s, none, block, none, notice_of(s, block, room).columns));
    }
    return board_finish(f->board);
}

/* A GPU is through the near rows sooner than it could send the many messages of a round. But a
 * column cannot hand X on until the next has done with its far rows, so two would only take turns;
 * and their round is two messages. */
static bool goes_in_rounds(const sweep *s) {
    const spread *a = &s->factors->a;
    return suits_rounds(a, s->step) && (!is_on_gpu(a->queue) || a->shape.cols == 2);
}

static axeb_status run_with_travelling_x(const sweep *s) {
    const grid_factors *f = s->factors;
    queue *q = f->a.queue;
    if (f->a.place.col != place_of_step(f, nth_step(s, 0)).col && !view_is_empty(s->x))
        TRY(zero_packed(q, s->x));
    if (goes_in_rounds(s))
        return sweep_in_rounds(s);
    for (int64_t k = 0; span_length(nth_step(s, k)) > 0; k++) {
        span block = nth_step(s, k);
        if (f->a.place.col == place_of_step(f, block).col)
            TRY(take_step(s, nth_step(s, k - 1), block, nth_step(s, k + 1),
                          sweep_own_panel(s, block)));
    }
    return AXEB_OK;
}

axeb_status sweep_run(const sweep *s) {
    return s->panels_travel ? run_with_travelling_panels(s) : run_with_travelling_x(s);
}
