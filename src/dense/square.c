#include "square.h"

square square_on(queue *q, view a, int64_t columns, const options *o) {
    whole_task task = {a, .pivoting = !o->no_pivot, narrowing_is_wanted(q, a, columns, o),
                       o->block};
    return (square){workspace_on(q), workspace_on(q), task, .columns = columns};
}

void square_free(square *s) {
    workspace_free(&s->vectors);
    workspace_free(&s->factors);
    s->has_factors = false;
}

double square_bytes(view a, view b, const options *o) {
    double wide = whole_operand_bytes((whole_task){.a = a});
    double narrow =
        whole_operand_bytes((whole_task){a, .narrow = true}) + narrowed_bytes(a, b.cols, true);
    return checked_lu_bytes(b) + (o->method == METHOD_REFINE ? fmax(wide, narrow) : wide);
}

static axeb_status take_factors(square *s) {
    TRY(whole_operand_init(&s->whole, &s->factors, s->task));
    if (!s->task.narrow)
        return AXEB_OK;
    TRY(narrowed_init(&s->narrow, &s->factors, &s->whole.operand, s->columns));
    return narrowed_take_room(&s->narrow, &s->factors, true);
}

static axeb_status solve(square *s, const options *o, axeb_op op, axeb_report *report, view *x) {
    view b = s->task.b;
    factored_system system = {op, s->task.narrow ? &s->narrow.operand : &s->whole.operand, b,
                              s->task.narrow ? &s->narrow : NULL, s->account.fell_back};
    checked_lu c;
    workspace_free(&s->vectors);
    if (!s->has_factors) {
        workspace_free(&s->factors);
        TRY(take_factors(s));
    }
    TRY(checked_lu_init(&c, &s->vectors, o, system, report));
    if (s->has_factors) {
        report->flop_rate = s->flop_rate;
        TRY(guard_input(&s->whole.guard, (view){.type = b.type}, b));
    } else {
        TRY(checked_lu_factor(&c));
        s->has_factors = true, s->flop_rate = report->flop_rate;
    }
    return checked_lu_solve(&c, b, 0, x);
}

axeb_status square_solve(square *s, const options *o, axeb_op op, view b, axeb_report *report,
                         view *x) {
    s->task.b = b;
    axeb_status status = solve(s, o, op, report, x);
    if (s->task.narrow && calls_for_double(status)) {
        account_for_fallback(&s->account, report, s->factors.queue->message);
        s->task.narrow = s->has_factors = false, *x = (view){0};
        status = solve(s, o, op, report, x);
    }
    if (s->task.narrow || s->account.fell_back)
        account_conclude(&s->account, report, status);
    return status;
}
