#include "call.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "blacs.h"

static int rank_of(const call *c) {
    return c->blacs.row * c->blacs.cols + c->blacs.col;
}

static void blame(call *c, int place) {
    if (place < c->bad_place)
        c->bad_place = place;
}

bool call_begin(call *c, routine r, const operand *a, positions at) {
    *c = (call){.routine = r, .blacs = blacs_grid_of(a->context), .bad_place = NOWHERE};
    if (c->blacs.rows < 0) {
        c->info = report_bad_argument(r, a->context, entry_at(at.descriptor, CTXT));
        return false;
    }
    c->ranks = blacs_ranks(a->context);
    c->status = attach(c->blacs, &c->attached, &c->cause);
    check_matrix(c, a, at);
    return true;
}

/* ---- Checks on one rank ---- */

static int first_bad_value(const operand *a, positions at) {
    blacs_grid g = blacs_grid_of(a->context);
    int d = at.descriptor;
    return a->descriptor_type != SHORT_DESCRIPTOR           ? entry_at(d, DTYPE)
           : a->m < 0                                       ? argument_at(at.m)
           : a->n < 0                                       ? argument_at(at.n)
           : a->row < 0                                     ? argument_at(d - 2)
           : a->col < 0                                     ? argument_at(d - 1)
           : a->rows.block < 1                              ? entry_at(d, MB)
           : a->cols.block < 1                              ? entry_at(d, NB)
           : a->rows.source < 0 || a->rows.source >= g.rows ? entry_at(d, RSRC)
           : a->cols.source < 0 || a->cols.source >= g.cols ? entry_at(d, CSRC)
           : stride_is_short(a, g)                          ? entry_at(d, LLD)
                                                            : NOWHERE;
}

/* An empty submatrix may start anywhere. */
static int first_bad_extent(const operand *a, positions at) {
    int d = at.descriptor, least = is_empty(a) ? 0 : 1;
    return a->rows.length < least           ? entry_at(d, M)
           : a->cols.length < least         ? entry_at(d, N)
           : is_empty(a)                    ? NOWHERE
           : a->row >= a->rows.length       ? argument_at(d - 2)
           : a->col >= a->cols.length       ? argument_at(d - 1)
           : a->row + a->m > a->rows.length ? argument_at(at.m)
           : a->col + a->n > a->cols.length ? argument_at(at.n)
                                            : NOWHERE;
}

void check_matrix(call *c, const operand *a, positions at) {
    blame(c, first_bad_value(a, at));
    blame(c, first_bad_extent(a, at));

    int d = at.descriptor;
    check_same(c, a->m, argument_at(at.m));
    check_same(c, a->n, argument_at(at.n));
    check_same(c, a->row, argument_at(d - 2));
    check_same(c, a->col, argument_at(d - 1));
    check_same(c, a->rows.length, entry_at(d, M));
    check_same(c, a->cols.length, entry_at(d, N));
    check_same(c, a->rows.block, entry_at(d, MB));
    check_same(c, a->cols.block, entry_at(d, NB));
    check_same(c, a->rows.source, entry_at(d, RSRC));
    check_same(c, a->cols.source, entry_at(d, CSRC));
}

void check_next(call *c, bool holds, int place) {
    if (!holds && c->bad_place == NOWHERE)
        c->bad_place = place;
}

void check_same(call *c, int64_t value, int place) {
    c->values[c->compared] = value;
    c->places[c->compared++] = place;
}

void *call_allocate(call *c, int64_t count, size_t size) {
    if (c->bad_place != NOWHERE || c->status != AXEB_OK)
        return NULL;
    void *block = malloc(count > 0 ? (size_t)count * size : 1);
    if (!block) {
        c->status = AXEB_OUT_OF_MEMORY;
        c->cause = "out of host memory";
    }
    return block;
}

/* ---- Agreement ---- */

void call_reduce(const call *c, void *values, int count, MPI_Datatype type, MPI_Op op) {
    int code = MPI_Allreduce(MPI_IN_PLACE, values, count, type, op, c->ranks), length = 0;
    if (code == MPI_SUCCESS)
        return;
    char cause[MPI_MAX_ERROR_STRING] = "";
    MPI_Error_string(code, cause, &length);
    report(c->routine, ": MPI failed: %s", cause);
    blacs_abort_(&c->blacs.context, &(int){AXEB_DEVICE_ERROR / 100});
}

/* One reduction to the minimum carries it all. A value and its negative give both extremes. */
typedef struct findings {
    int64_t bad_place;
    int64_t failure; /* a rank above its status, so that the lowest rank wins */
    int64_t least[MOST_COMPARED], negated_most[MOST_COMPARED];
} findings;

enum { STATUSES = 1000 };

static findings pooled_findings(const call *c) {
    findings f = {.bad_place = c->bad_place, .failure = INT64_MAX};
    if (c->status != AXEB_OK)
        f.failure = (int64_t)rank_of(c) * STATUSES + c->status;
    for (int k = 0; k < c->compared; k++) {
        f.least[k] = c->values[k];
        f.negated_most[k] = -c->values[k];
    }
    call_reduce(c, &f, sizeof f / sizeof f.failure, MPI_INT64_T, MPI_MIN);
    return f;
}

bool call_agree(call *c) {
    findings f = pooled_findings(c);
    blame(c, (int)f.bad_place);
    for (int k = 0; k < c->compared; k++)
        if (f.least[k] != -f.negated_most[k])
            blame(c, c->places[k]);

    if (c->bad_place != NOWHERE) {
        c->info = report_bad_argument(c->routine, c->blacs.context, c->bad_place);
        return false;
    }
    if (f.failure != INT64_MAX) {
        if (f.failure / STATUSES == rank_of(c))
            report(c->routine, ": process (%d, %d): %s", c->blacs.row, c->blacs.col, c->cause);
        c->info = failure_info((axeb_status)(f.failure % STATUSES));
        return false;
    }
    note_collective_use(c->attached);
    return true;
}

/* ---- The work, and its outcome ---- */

axeb_distributed call_matrix(const call *c, const operand *a) {
    return distributed(a, c->routine.type, c->blacs, c->attached->grid);
}

void call_fail(call *c, axeb_status status, const char *cause) {
    if (rank_of(c) == 0)
        report(c->routine, ": %s", cause);
    c->info = failure_info(status);
}

bool call_accept(call *c, axeb_status status) {
    bool has_results = status == AXEB_OK || status == AXEB_SINGULAR;
    if (!has_results)
        call_fail(c, status, axeb_message(c->attached->context));
    return has_results;
}

void call_log(const call *c, bool had_work, const char *format, ...) {
    if (!c->attached->verbose || rank_of(c) != 0 || c->info < 0)
        return;
    char sizes[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sizes, sizeof sizes, format, arguments);
    va_end(arguments);
    report(c->routine, " %s on %s", sizes,
           had_work ? axeb_dense_device(c->attached->context) : "cpu");
}
