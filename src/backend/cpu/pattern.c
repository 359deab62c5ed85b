/* Checking, copying and sorting a caller's pattern. */
#include "cpu.h"
#include "sort.h"
#include "team.h"

enum { BAD_INDEX, UNSORTED, GAP };

typedef struct pattern_job {
    const axeb_csr *source;
    const csr *a;
    numbering columns;
    int64_t *sources;
} pattern_job;

static void import_offsets(const void *job, span items, tally *found) {
    const axeb_csr source = *((const pattern_job *)job)->source;
    int64_t *offsets = ((const pattern_job *)job)->a->offsets;
    for (int64_t k = items.begin; k < items.end; k++) {
        int64_t offset = index_at(source.offset_bits, source.offsets, k);
        bool sound = k == 0 ? offset == source.base
                            : offset >= index_at(source.offset_bits, source.offsets, k - 1);
        if (!sound || (k == source.rows && offset != source.nnz + source.base))
            tally_fault(found, BAD_INDEX, k);
        offsets[k] = offset < source.base ? 0 : offset - source.base;
    }
}

/* Sets `lower`, and notes a row that is not sorted or has no diagonal entry. */
static inline void survey_row(const csr *a, int32_t row, tally *found) {
    int64_t begin = a->offsets[row], end = a->offsets[row + 1];
    int32_t lower = 0, previous = -1, own = a->first_own + row;
    bool sorted = true;
    for (int64_t p = begin; p < end; p++) {
        lower += a->columns[p] < own;
        sorted &= a->columns[p] > previous;
        previous = a->columns[p];
    }
    a->lower[row] = lower;
    if (!sorted)
        tally_fault(found, UNSORTED, row);
    if (begin + lower == end || a->columns[begin + lower] != own)
        tally_fault(found, GAP, row);
}

static void import_columns(const void *job, span entries, tally *found) {
    const axeb_csr source = *((const pattern_job *)job)->source;
    int32_t *columns = ((const pattern_job *)job)->a->columns;
    const numbering numbers = ((const pattern_job *)job)->columns;
    for (int64_t p = entries.begin; p < entries.end; p++) {
        columns[p] = numbering_local(numbers, source_column(&source, p));
        if (columns[p] == UNNUMBERED) {
            tally_fault(found, BAD_INDEX, p);
            return;
        }
    }
}

static void survey_rows(const void *job, span rows, tally *found) {
    const csr a = *((const pattern_job *)job)->a;
    for (int64_t row = rows.begin; row < rows.end; row++)
        survey_row(&a, (int32_t)row, found);
}

axeb_status cpu_import_pattern(queue *q, const axeb_csr *source, numbering columns, csr *a,
                               pattern_faults *faults) {
    pattern_job job = {.source = source, .a = a, .columns = columns};
    tally offsets = team_share(q, source->rows + 1, source->rows, import_offsets, &job);
    *faults = (pattern_faults){offsets.first[BAD_INDEX], NOWHERE, NOWHERE, NOWHERE};
    if (faults->bad_offset != NOWHERE)
        return AXEB_OK;

    faults->bad_column = team_share(q, a->nnz, a->nnz, import_columns, &job).first[BAD_INDEX];
    if (faults->bad_column != NOWHERE)
        return AXEB_OK;

    tally rows = team_share(q, a->rows, a->nnz, survey_rows, &job);
    faults->unsorted = rows.first[UNSORTED];
    faults->gap = rows.first[GAP];
    return AXEB_OK;
}

static void sort_rows(const void *job, span rows, tally *found) {
    (void)found;
    const csr *a = ((const pattern_job *)job)->a;
    int64_t *sources = ((const pattern_job *)job)->sources;
    for (int64_t row = rows.begin; row < rows.end; row++) {
        int64_t begin = a->offsets[row], end = a->offsets[row + 1];
        for (int64_t p = begin; p < end; p++)
            sources[p] = p;
        sort_row(a->columns + begin, sources + begin, end - begin);
    }
}

axeb_status cpu_sort_pattern(queue *q, csr *a, const merge *m, int64_t *gap) {
    pattern_job job = {.a = a, .sources = m->sources};
    team_share(q, a->rows, a->nnz, sort_rows, &job);

    int64_t kept = 0, p = 0;
    for (int32_t row = 0; row < a->rows; row++) {
        for (; p < a->offsets[row + 1]; p++) {
            if (kept > a->offsets[row] && a->columns[kept - 1] == a->columns[p])
                continue;
            a->columns[kept] = a->columns[p];
            m->runs[kept++] = p;
        }
        a->offsets[row + 1] = kept;
    }
    m->runs[kept] = p;
    a->nnz = kept;
    *gap = team_share(q, a->rows, a->nnz, survey_rows, &job).first[GAP];
    return AXEB_OK;
}
