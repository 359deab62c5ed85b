#include "narrowing.h"

enum { MISFIT, REST };

/* Up to it, A x / unit stays in range for any x that a solve meets. */
static const double widest_unit = 0x1p512;

typedef struct narrowing_job {
    csr a;
    narrowing narrowing;
} narrowing_job;

/* Volatile, since GCC 12 can drop a conversion to single precision that is followed by one back. */
static double rest_of(double value, double unit) {
    volatile float held = (float)(value * (1 / unit));
    return value - unit * held;
}

static scalar rest_at(const csr *a, int64_t p, double unit) {
    scalar value = scalar_at(a->type, a->values, p);
    return (scalar){rest_of(value.re, unit), value.im == 0 ? 0 : rest_of(value.im, unit)};
}

/* Most matrices end this at their first row. */
static void look_for_rests(const void *job, span rows, tally *found) {
    const narrowing_job j = *(const narrowing_job *)job;
    for (int64_t row = rows.begin; row < rows.end && found->first[MISFIT] == NOWHERE; row++)
        for (int64_t p = j.a.offsets[row]; p < j.a.offsets[row + 1]; p++) {
            double rest = scalar_size(rest_at(&j.a, p, j.narrowing.unit));
            if (rest != 0)
                tally_fault(found,
                            j.a.columns[p] - j.a.first_own == row && isfinite(rest) ? REST : MISFIT,
                            row);
        }
}

static void keep_rests(const void *job, span rows, tally *found) {
    (void)found;
    const narrowing_job j = *(const narrowing_job *)job;
    for (int32_t row = (int32_t)rows.begin; row < rows.end; row++) {
        int64_t p = find_entry(&j.a, row, j.a.first_own + row);
        set_scalar(j.a.type, j.narrowing.rests, row,
                   p == NO_ENTRY ? (scalar){0, 0} : rest_at(&j.a, p, j.narrowing.unit));
    }
}

/* That of the first entry which is not zero, or else 0. */
static double unit_of(const csr *a) {
    for (int64_t p = 0; p < a->nnz; p++) {
        scalar value = scalar_at(a->type, a->values, p);
        if (scalar_size(value) != 0)
            return ldexp(1, ilogb(fmax(fabs(value.re), fabs(value.im))));
    }
    return 0;
}

axeb_status find_narrowing(queue *q, arena *owner, const csr *a, narrowing *found) {
    narrowing_job job = {*a, {.unit = unit_of(a)}};
    *found = (narrowing){0};
    if (job.narrowing.unit > widest_unit || job.narrowing.unit < 1 / widest_unit)
        return AXEB_OK;
    tally rests = team_share(q, a->rows, a->nnz, look_for_rests, &job);
    if (rests.first[MISFIT] != NOWHERE)
        return AXEB_OK;
    if (rests.first[REST] != NOWHERE) {
        TRY(arena_take(owner, &job.narrowing.rests, a->rows, type_size(a->type)));
        team_share(q, a->rows, a->nnz, keep_rests, &job);
    }
    *found = job.narrowing;
    return AXEB_OK;
}
