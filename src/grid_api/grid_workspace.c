/* The public call that tells how much memory another takes. */
#include "dense_arguments.h"
#include "dense_costs.h"
#include "plan.h"

/* B, X, R and C may lie in any way, even whole on this rank. */
static grid_task largest_task(axeb_routine routine, spread a, int64_t columns, const options *o) {
    int64_t lines = local_lines_of(&a);
    if (routine == AXEB_QR)
        lines = larger(lines, step_count(&a) + a.cols.length);
    if (routine == AXEB_DENSE_SOLVE)
        lines = larger(lines, larger(a.rows.length, a.cols.length) + columns);
    if (routine == AXEB_ORMQR)
        lines = larger(lines, a.rows.length + columns),
        a = spread_columns(a, (span){0, step_count(&a)});
    bool has_b = is_qr(routine) ? routine == AXEB_ORMQR : routine != AXEB_GETRF;
    return settled_task(
        (grid_task){routine, a, has_b ? columns : 0, .local_lines = lines, .may_narrow = true}, o);
}

static axeb_status check_query(axeb_context *context, axeb_routine routine,
                               const axeb_distributed *a, int64_t columns, axeb_space arrays) {
    message *m = &context->message;
    if (routine != AXEB_GETRF && routine != AXEB_GETRS && routine != AXEB_GESV &&
        routine != AXEB_DENSE_SOLVE && !is_qr(routine))
        return FAIL(m, AXEB_BAD_ARGUMENT, "routine %d does not run on a grid", (int)routine);
    TRY(check_space(context, arrays));
    TRY(check_layout(m, "A", a));
    return check_dense_sizes(m, "B", view_packed(a->type, a->rows.length, columns, NULL));
}

axeb_status axeb_grid_workspace(axeb_routine routine, const axeb_distributed *a,
                                int64_t right_hand_sides, axeb_space arrays, int64_t *bytes) {
    if (!a || !a->grid)
        return AXEB_BAD_ARGUMENT;
    axeb_context *context = a->grid->context;
    const options *o = &context->options;
    REQUIRE(context, bytes);
    TRY(check_query(context, routine, a, right_hand_sides, arrays));
    *bytes = 0;
    if (is_spare(a->grid))
        return AXEB_OK;
    if (grid_size(a->grid->comm->shape) == 1)
        return axeb_dense_workspace(context, routine, a->type, a->rows.length, a->cols.length,
                                    right_hand_sides, arrays, bytes);

    grid_task t = largest_task(routine, spread_of(a), right_hand_sides, o);
    t.a.all_on_gpu = arrays == AXEB_GPU;
    bool may_use_gpu = t.a.all_on_gpu || o->device != DEVICE_CPU;
    bool may_use_cpu = !t.a.all_on_gpu && o->device < DEVICE_ANY_GPU;
    double most = fmax(may_use_gpu ? most_bytes_for(&t, true) : 0,
                       may_use_cpu ? most_bytes_for(&t, false) : 0);
    return whole_bytes(&context->message, most, bytes);
}
