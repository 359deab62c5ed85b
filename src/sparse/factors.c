#include "factors.h"

#include <inttypes.h>

#include "options.h"

axeb_status refuse_pivot(const matrix *a, const char *who, axeb_pivot pivot, int64_t row,
                         const char *advice) {
    return FAIL(a->queue->message, AXEB_ZERO_PIVOT,
                "%s met a zero pivot in row %" PRId64 " (%s); %s", who, row_name(a, row),
                pivot == AXEB_PIVOT_STRUCTURAL ? "structural: the row has no diagonal entry"
                                               : "numerical: the entry is stored but comes to 0",
                advice);
}

static axeb_status note_pivot(factors *f, axeb_pivot pivot, int64_t row) {
    f->pivot = pivot;
    f->pivot_row = row_name(f->a, row);
    return refuse_pivot(f->a, f->name, pivot, row, f->advice);
}

axeb_status factors_analyse(factors *f, const matrix *a, sweep_kind kind, int64_t precision) {
    *f = (factors){.a = a,
                   .kind = kind,
                   .precision = precision,
                   .name = kind == SWEEP_BOTH ? "ILU(0)" : "the triangular solve",
                   .advice = "reorder the rows so that the diagonal holds large entries"};
    TRY(matrix_require_square(a, f->name));
    bool unit = kind == SWEEP_UNIT_LOWER || kind == SWEEP_UNIT_UPPER;
    if (a->gap != NOWHERE && !unit)
        return AXEB_OK;
    return a->queue->backend->sweeps_create(a->queue, &a->csr, kind, &f->sweeps);
}

void factors_free(factors *f) {
    if (f->sweeps)
        f->a->queue->backend->sweeps_destroy(f->sweeps);
    f->sweeps = NULL;
}

axeb_status factors_require_diagonal(factors *f) {
    return f->sweeps ? AXEB_OK : note_pivot(f, AXEB_PIVOT_STRUCTURAL, f->a->gap);
}

static axeb_status load_as(factors *f, const void *values, bool narrow, bool *underflow) {
    queue *q = f->a->queue;
    f->loaded = false, f->narrow = narrow, f->pivot = AXEB_PIVOT_FINE;

    value_faults faults;
    TRY(q->backend->sweeps_load(q, f->sweeps, values, narrow, &faults));
    *underflow = faults.underflow;
    /* Dividing by a zero pivot overflows its own row and later ones. */
    bool divided_by_zero = f->kind != SWEEP_BOTH || faults.zero_pivot <= faults.overflow;
    if (faults.zero_pivot != NOWHERE && divided_by_zero)
        return note_pivot(f, AXEB_PIVOT_NUMERICAL, faults.zero_pivot);
    if (faults.overflow != NOWHERE)
        return FAIL(q->message, AXEB_OVERFLOW, "%s overflowed in row %" PRId64 "; %s", f->name,
                    row_name(f->a, faults.overflow),
                    narrow ? "set factor-precision to auto or double"
                           : "a pivot is tiny beside the entries around it");
    f->loaded = true;
    return AXEB_OK;
}

axeb_status factors_load(factors *f, const void *values) {
    TRY(factors_require_diagonal(f));
    bool narrow = !type_is_single(f->a->csr.type) && f->precision != PRECISION_DOUBLE;
    bool underflow = false;
    axeb_status status = load_as(f, values, narrow, &underflow);
    /* However tiny an entry of L is, it may be all that a tiny row has. */
    bool misfits = status == AXEB_OVERFLOW || (status == AXEB_OK && underflow);
    if (misfits && narrow && f->precision == PRECISION_AUTO)
        return load_as(f, values, false, &underflow);
    return status;
}

axeb_status factors_eliminate(factors *f, void *values) {
    TRY(factors_require_diagonal(f));
    f->loaded = false;
    TRY(f->a->queue->backend->eliminate(f->a->queue, f->sweeps, f->adjustment, values));
    return factors_load(f, values);
}

const char *factors_precision_name(const factors *f) {
    if (!f->loaded)
        return "";
    return factors_are_single(f) ? "single" : "double";
}
