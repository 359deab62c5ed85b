#include "kernels.h"

#include <stdlib.h>
#include <string.h>

/* The CPU takes only a triangle of b's own type. */
static axeb_status solve_triangle(queue *cpu, view t, axeb_triangle triangle, axeb_op op, view b) {
    const dense_backend *dense = cpu->backend->dense;
    if (t.type == b.type)
        return dense->solve_triangle(cpu, t, triangle, op, b);
    view wide = view_packed(b.type, t.rows, t.cols, NULL);
    wide.values = malloc((size_t)view_bytes(wide));
    axeb_status status =
        wide.values ? dense->rescale(cpu, wide, t, (scaling){0}) : AXEB_OUT_OF_MEMORY;
    if (status == AXEB_OK)
        status = dense->solve_triangle(cpu, wide, triangle, op, b);
    free(wide.values);
    return status;
}

static axeb_status transpose_border(view square, int64_t width) {
    size_t size = type_size(square.type);
    for (int64_t i = 0; i < width; i++)
        for (int64_t j = i + 1; j < square.cols; j++) {
            void *above = view_part(square, i, j, 1, 1).values;
            void *below = view_part(square, j, i, 1, 1).values;
            scalar held;
            memcpy(&held, above, size), memcpy(above, below, size), memcpy(below, &held, size);
        }
    return AXEB_OK;
}

static axeb_status run_on(queue *cpu, const kernel *k) {
    const dense_backend *dense = cpu->backend->dense;
    switch (k->name) {
    case GATHER:
        return cpu->backend->gather(cpu, k->a.type, k->a.rows, k->order, k->scale, k->a.values,
                                    k->b.values);
    case SCATTER_ADD:
        return cpu->backend->scatter_add(cpu, k->a.type, k->a.rows, k->order, k->a.values,
                                         k->b.values);
    case SCALE:
        return cpu->backend->scale(cpu, k->a.type, k->a.rows, k->a.values, k->order, k->b.values,
                                   k->c.values, k->result);
    case NORM:
        return cpu->backend->norm(cpu, k->a.type, k->a.rows, k->a.values, k->norm);
    case COPY:
        return dense->copy(cpu, k->a, k->b);
    case COPY_SELECTED:
        return dense->copy_selected(cpu, (selection){k->a, k->lists[0], k->lists[1]},
                                    (selection){k->b, k->lists[2], k->lists[3]}, k->c.rows,
                                    k->c.cols);
    case FACTOR_STRIP:
        return dense->factor_strip(cpu, k->a, k->strip, k->swaps);
    case UPDATE:
        return dense->update(cpu, k->a, k->b, k->swaps);
    case SWAP_ROWS:
        return dense->swap_rows(cpu, k->a, k->swaps, k->choice);
    case TRANSPOSE_BORDER:
        return transpose_border(k->a, k->choice);
    case REFLECT_STRIP:
        return dense->reflect_strip(cpu, k->a, k->tau, k->b);
    case FORM_T:
        return dense->form_t(cpu, k->a, k->tau);
    case GRAM:
        return dense->gram(cpu, k->a, k->b);
    case FACTOR_GRAM:
        return dense->factor_gram(cpu, k->a, k->verdict);
    case REBUILD_REFLECTORS:
        return dense->rebuild_reflectors(cpu, k->a, k->b, k->choice, k->tau, k->c);
    case DIVIDE_BY_UPPER:
        return dense->divide_by_upper(cpu, k->a, k->b);
    case MULTIPLY_BY_UPPER:
        return dense->multiply_by_upper(cpu, k->a, k->b);
    case MULTIPLY:
        return dense->multiply(cpu, k->c, (assignment)k->choice, (multiplicand){k->a, k->op},
                               (multiplicand){k->b, k->op_b});
    case COMPOSE:
        return dense->compose(cpu, k->a, k->parts, (multiplicand){k->b, k->op_b});
    case SOLVE_TRIANGLE:
        return solve_triangle(cpu, k->a, (axeb_triangle)k->choice, k->op, k->b);
    case KEEP_SIGNS:
        return dense->keep_signs(cpu, k->a);
    case RESCALE:
        return dense->rescale(cpu, k->a, k->b, k->by);
    case PROJECT_OUT:
        return dense->project_out(cpu, (iterate){k->a, k->b}, (iterate){k->c, k->d}, k->by.rows);
    case CLEAR_FINDINGS:
        return dense->clear_findings(cpu, k->result);
    case FIND:
        return dense->find(cpu, k->a, (oddity)k->choice, k->result);
    case MEASURE:
        return dense->measure(cpu, k->a, k->choice, k->choice ? k->by.cols : k->by.rows, k->result);
    case IMPORT_PIVOTS:
        return dense->import_pivots(cpu, k->pivots, k->choice, k->swaps, k->result);
    case EXPORT_PIVOTS:
        return dense->export_pivots(cpu, k->swaps, k->pivots);
    case EXPORT_INFO:
        return dense->export_info(cpu, k->findings, k->result);
    }
    return AXEB_DEVICE_ERROR;
}

static memory_kind kind_of_view(view a) {
    if (view_is_empty(a))
        return DEVICE;
    return kind_of(a.values, (size_t)((a.cols - 1) * a.stride + a.rows) * type_size(a.type));
}

static bool is_reachable(const void *array, int64_t length, size_t size) {
    return !array || length == 0 || kind_of(array, (size_t)length * size) == DEVICE;
}

static bool arrays_are_reachable(const kernel *k) {
    int64_t steps = k->swaps.steps.end, lines = k->choice ? k->a.rows : k->a.cols;
    return is_reachable(k->swaps.with, steps, sizeof(int32_t)) &&
           is_reachable(k->pivots.rows, steps, (size_t)k->pivots.bits / 8) &&
           is_reachable(k->order, k->a.rows, sizeof(int32_t)) &&
           is_reachable(k->tau, k->a.cols, type_size(k->a.type)) &&
           is_reachable(k->by.rows, k->a.rows, sizeof(double)) &&
           is_reachable(k->by.cols, k->a.cols, sizeof(double)) &&
           is_reachable(k->findings, 1, sizeof(lu_findings)) &&
           (k->name == MEASURE ? is_reachable(k->result, lines, sizeof(line_measure))
                               : is_reachable(k->result, 1, sizeof(int)));
}

static bool swaps_stay_within(swaps s, view a) {
    for (int64_t k = s.steps.begin; s.with && !view_is_empty(a) && k < s.steps.end; k++)
        if (s.with[k] < s.origin || s.with[k] >= s.origin + a.rows)
            return false;
    return true;
}

static bool list_stays_within(const int32_t *list, int64_t length, int64_t limit) {
    if (!list || !is_reachable(list, length, sizeof *list))
        return !list && length <= limit;
    for (int64_t k = 0; k < length; k++)
        if (list[k] < 0 || list[k] >= limit)
            return false;
    return true;
}

static bool is_selectable(view a, const int32_t *const *lists, view shape) {
    return view_is_empty(shape) ||
           (kind_of_view(a) == DEVICE && list_stays_within(lists[0], shape.rows, a.rows) &&
            list_stays_within(lists[1], shape.cols, a.cols));
}

/* A vector that is reached through a list is as long as that list needs. */
static view listed(view x, const int32_t *order) {
    int64_t length = x.rows;
    if (!order || !is_reachable(order, length, sizeof *order))
        return x;
    x.rows = 0;
    for (int64_t k = 0; k < length; k++)
        x.rows = larger(x.rows, (int64_t)(uint32_t)order[k] + 1);
    return x;
}

static const char *fault_in(const kernel *k) {
    memory_kind a = kind_of_view(listed(k->a, k->name == GATHER ? k->order : NULL));
    memory_kind b = kind_of_view(listed(k->b, k->name == SCATTER_ADD ? k->order : NULL));
    if (k->name == COPY)
        return a == PAGEABLE || b == PAGEABLE ? "a copy with memory that is not pinned" : NULL;
    if (k->name == COPY_SELECTED)
        return is_selectable(k->a, k->lists, k->c) && is_selectable(k->b, k->lists + 2, k->c)
                   ? NULL
                   : "a selection outside its matrix";
    if (a != DEVICE || b != DEVICE || kind_of_view(k->c) != DEVICE || kind_of_view(k->d) != DEVICE)
        return "a matrix outside its memory";
    if (!arrays_are_reachable(k))
        return "an array outside its memory";
    if ((k->name == UPDATE || k->name == SWAP_ROWS) &&
        !swaps_stay_within(k->swaps, k->name == UPDATE ? k->b : k->a))
        return "a swap with a row outside the matrix";
    return NULL;
}

/* The arguments are checked when the kernel's turn comes, by which time memory may be gone. */
static void run(void *argument) {
    const kernel *k = argument;
    const char *fault = fault_in(k);
    if (!fault && run_on(k->device->cpu, k) != AXEB_OK)
        fault = "a kernel that failed";
    if (!k->device->fault)
        k->device->fault = fault;
}

axeb_status launch(queue *q, kernel k) {
    k.device = device_of(q);
    if (k.name >= FIRST_DENSE_KERNEL && !k.device->is_prepared)
        return FAIL(q->message, AXEB_DEVICE_ERROR, "a dense launch came before prepare()");
    TRY(device_admit(q));
    stream_submit(q->stream, run, &k, sizeof k);
    return AXEB_OK;
}
