/* A sweep in rounds, in which each of the Q grid columns has one turn. They all work at once on the
 * rows outside the round. Within it, a step's rows go straight to where they are needed, so a step
 * waits for one square block of the step before, and not for Q - 1 of them.
 *
 * The blocks of a panel within the round are taken in runs of 1, 2, 4, ... from the diagonal: long
 * runs read memory faster, and a run at distance d is not needed for d turns. Every receiver is
 * waiting by the time that it is sent to, so nothing relies on MPI to buffer a message. */
#include "sweep_step.h"

typedef struct sweep_round {
    const struct sweep *sweep;
    queue *queue;
    int64_t first; /* its first step */
    int64_t turns, own_turn;
} sweep_round;

static sweep_round round_from(const sweep *s, int64_t first) {
    const spread *a = &s->factors->a;
    int64_t turns = a->shape.cols;
    int64_t ahead = a->place.col - place_of_step(s->factors, nth_step(s, 0)).col;
    return (sweep_round){s, a->queue, first, turns,
                         (turns + (runs_downward(&s->kind) ? ahead : -ahead)) % turns};
}

static span rows_of_turns(const sweep_round *r, span turns) {
    return sweep_rows_of_steps(r->sweep, span_shifted(turns, r->first));
}

static span block_of_turn(const sweep_round *r, int64_t turn) {
    return nth_step(r->sweep, r->first + turn);
}

static view x_of_turn(const sweep_round *r, int64_t turn) {
    return sweep_rows_of_x(r->sweep, block_of_turn(r, turn));
}

/* ---- Messages ---- */

static parcel parcel_for_turn(const sweep_round *r, int64_t turn, view packed) {
    const grid_factors *f = r->sweep->factors;
    int col = place_of_step(f, nth_step(r->sweep, turn)).col;
    return (parcel){grid_rank(f->a.shape, f->a.place.row, col), packed.values, view_bytes(packed)};
}

/* Each turn has a place in the room, which holds rows like those. */
static view place_in(const sweep_round *r, void *room, int64_t turn, view like) {
    view before = view_packed(like.type, turn * r->sweep->step, like.cols, NULL);
    return view_packed(like.type, like.rows, like.cols, (char *)room + view_bytes(before));
}

static view outgoing(const sweep_round *r, int64_t turn) {
    return place_in(r, r->sweep->room->window, turn, x_of_turn(r, turn));
}

static view incoming(const sweep_round *r, int64_t from, int64_t rows_of_turn) {
    return place_in(r, r->sweep->room->own, from, x_of_turn(r, rows_of_turn));
}

static axeb_status copy(const sweep_round *r, view to, view from) {
    return dense_of(r->queue)->copy(r->queue, to, from);
}

/* For a plain solve, parcels hold the rows of their receiver's turn; for a transpose, their
 * sender's. Those that arrive are left in incoming(). */
static axeb_status trade(const sweep_round *r, span receivers, span senders) {
    bool plain = r->sweep->kind.op == AXEB_PLAIN;
    parcel *out = r->sweep->room->parcels, *in = out + r->turns;
    int sent = 0, received = 0;
    for (int64_t turn = 0; turn < r->turns; turn++) {
        if (turn != r->own_turn && span_has(receivers, turn))
            out[sent++] = parcel_for_turn(r, turn, outgoing(r, plain ? turn : r->own_turn));
        if (turn != r->own_turn && span_has(senders, turn))
            in[received++] =
                parcel_for_turn(r, turn, incoming(r, turn, plain ? r->own_turn : turn));
    }
    return comm_exchange(r->sweep->factors->comm, r->queue, (parcels){out, sent},
                         (parcels){in, received});
}

static axeb_status pack(const sweep_round *r, span turns) {
    for (int64_t turn = turns.begin; turn < turns.end; turn++)
        TRY(copy(r, outgoing(r, turn), x_of_turn(r, turn)));
    return AXEB_OK;
}

/* ---- A plain round: every grid column's sums for a step go to its owner ---- */

/* The columns with later turns have theirs from earlier rounds, and can send them at once. */
static axeb_status collect_sums(const sweep_round *r) {
    span earlier = {0, r->own_turn};
    view x = x_of_turn(r, r->own_turn), total = incoming(r, r->own_turn, r->own_turn);
    TRY(pack(r, earlier));
    TRY(trade(r, earlier, (span){0, r->turns}));
    TRY(copy(r, total, x));
    for (int64_t turn = 0; turn < r->turns && !view_is_empty(x); turn++)
        if (turn != r->own_turn)
            TRY(add_packed(r->queue, total, incoming(r, turn, r->own_turn)));
    return copy(r, x, total);
}

static axeb_status run_plain(const sweep_round *r, const solve_step *t) {
    TRY(collect_sums(r));
    if (span_length(t->block) == 0)
        return AXEB_OK;
    TRY(step_solve_for_all(t));
    for (int64_t distance = 1; r->own_turn + distance < r->turns; distance *= 2) {
        span run = {r->own_turn + distance, smaller(r->own_turn + 2 * distance, r->turns)};
        TRY(step_subtract(t, rows_of_turns(r, run)));
        TRY(pack(r, run));
        TRY(trade(r, run, (span){0, 0}));
    }
    return step_subtract(t, rows_of_turns(r, (span){r->turns, sweep_step_count(r->sweep)}));
}

/* ---- A transposed round: a step's rows of X go to every grid column ---- */

static axeb_status trade_solved(const sweep_round *r, span receivers, span senders) {
    TRY(trade(r, receivers, senders));
    for (int64_t turn = senders.begin; turn < senders.end; turn++)
        TRY(copy(r, x_of_turn(r, turn), incoming(r, turn, turn)));
    return AXEB_OK;
}

static axeb_status run_transposed(const sweep_round *r, const solve_step *t) {
    span own = {r->own_turn, r->own_turn + 1}, none = {0, 0};
    if (span_length(t->block) == 0)
        return trade_solved(r, none, (span){0, own.begin});
    TRY(zero_packed(r->queue, t->x_block));
    TRY(step_subtract(t, rows_of_turns(r, (span){-r->first, 0})));
    for (int64_t distance = own.begin; distance > 0; distance /= 2) {
        span run = {own.begin - distance, own.begin - distance / 2};
        TRY(trade_solved(r, none, run));
        TRY(step_subtract(t, rows_of_turns(r, run)));
    }
    TRY(step_sum_and_solve(t));
    TRY(pack(r, own));
    return trade_solved(r, (span){0, r->turns}, (span){own.end, r->turns});
}

/* ---- The whole ---- */

/* Sends or receives the rows of X that one turn has in all the rounds. */
static axeb_status pass_rows(const sweep_round *r, int64_t turn, int64_t peer, bool sending) {
    const sweep *s = r->sweep;
    int64_t rows = 0;
    for (int64_t k = turn; k < sweep_step_count(s); k += r->turns)
        rows += x_of_turn(r, k).rows;
    view packed = view_packed(s->x.type, rows, s->x.cols, s->room->window);
    if (!sending)
        TRY(receive_parcel(s->factors, r->queue, parcel_for_turn(r, peer, packed)));
    for (span at = {0, 0}; at.end < rows; turn += r->turns) {
        view x = x_of_turn(r, turn);
        at = (span){at.end, at.end + x.rows};
        TRY(sending ? copy(r, view_rows(packed, at), x) : copy(r, x, view_rows(packed, at)));
    }
    return sending ? send_parcel(s->factors, r->queue, parcel_for_turn(r, peer, packed)) : AXEB_OK;
}

/* Between the grid column of the hub's turn, which has all of X, and each step's own. */
static axeb_status move_x(const sweep_round *r, int64_t hub, bool outward) {
    if (r->own_turn != hub)
        return pass_rows(r, r->own_turn, hub, !outward);
    for (int64_t turn = 0; turn < r->turns; turn++)
        if (turn != hub)
            TRY(pass_rows(r, turn, turn, outward));
    return AXEB_OK;
}

axeb_status sweep_in_rounds(const sweep *s) {
    const sweep_round first = round_from(s, 0);
    bool plain = s->kind.op == AXEB_PLAIN;
    if (!plain)
        TRY(move_x(&first, 0, true));
    for (sweep_round r = first; r.first < sweep_step_count(s); r.first += r.turns) {
        span block = block_of_turn(&r, r.own_turn);
        solve_step t = solve_step_of(s, block, sweep_own_panel(s, block));
        TRY(plain ? run_plain(&r, &t) : run_transposed(&r, &t));
    }
    return plain ? move_x(&first, (sweep_step_count(s) - 1) % first.turns, false) : AXEB_OK;
}
