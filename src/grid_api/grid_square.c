#include "grid_square.h"

#include "lu_call.h"

static axeb_status begin_narrow(grid_square *s, factor_call *c) {
    operand *inner = &s->operand.operand;
    TRY(narrowed_init(&s->narrow, factor_call_lasting_room(c), inner,
                      plan_refined_columns(&c->task, c->plan)));
    inner->room = (loan){NULL, c->plan.splitting_bytes};
    if (inner->room.bytes == 0)
        return AXEB_OK;
    return arena_take(&c->factoring.device, &inner->room.address, inner->room.bytes, 1);
}

/* It takes the place of the factoring's. */
static axeb_status take_room_to_refine(grid_square *s, factor_call *c) {
    TRY(factor_call_end_factoring(c));
    return comm_agree(c->base.grid->comm,
                      narrowed_take_room(&s->narrow, factor_call_lasting_room(c), false));
}

static axeb_status begin(grid_square *s, factor_call *c, const spread *original) {
    s->operand = grid_operand_of(original);
    return c->plan.narrow ? begin_narrow(s, c) : AXEB_OK;
}

axeb_status grid_square_equip(grid_square *s, factor_call *c, const spread *original,
                              axeb_report *report) {
    workspace *w = &c->base.work;
    const spread *b = &c->base.matrices[MATRIX_B];
    view whole = view_packed(b->local.type, b->rows.length, plan_columns(&c->task, c->plan), NULL);
    if (!factor_call_has_factors(c))
        TRY(begin(s, c, original));
    TRY(lu_call_equip(c));
    TRY(workspace_take_packed(w, whole, &s->b));
    TRY(grid_operand_equip(&s->operand, w, &c->tools, b, plan_vectors(&c->task, c->plan)));
    s->narrow.operand.ruling = s->operand.operand.ruling;
    factored_system system = {c->request->op, &s->operand.operand, .b = s->b,
                              .fell_back = s->account.fell_back};
    if (c->plan.narrow)
        system.a = &s->narrow.operand, system.narrow = &s->narrow;
    return checked_lu_init(&s->checked, w, c->options, system, report);
}

axeb_status grid_square_factor(grid_square *s, factor_call *c) {
    axeb_report *report = s->checked.report;
    if (factor_call_has_factors(c)) {
        report->flop_rate = s->flop_rate;
        return grid_guard_matrix(&c->tools.guard, "B", &s->operand.b);
    }
    if (plan_copies_original(&c->task, c->plan))
        TRY(mover_copy(&c->base.mover, &s->operand.a, &c->base.matrices[MATRIX_A]));
    TRY(checked_lu_factor(&s->checked));
    if (c->plan.narrow)
        TRY(take_room_to_refine(s, c));
    s->flop_rate = report->flop_rate;
    factor_call_keep_factors(c, true);
    return AXEB_OK;
}

axeb_status grid_square_solve(grid_square *s, factor_call *c, const spread *b, int64_t first,
                              spread *x) {
    spread whole = grid_operand_vectors(&s->operand, view_columns(s->b, (span){0, b->cols.length}));
    view best = {0};
    TRY(mover_copy(&c->base.mover, &whole, b));
    axeb_status status = checked_lu_solve(&s->checked, whole.local, first, &best);
    *x = grid_operand_vectors(&s->operand, best);
    return status;
}
