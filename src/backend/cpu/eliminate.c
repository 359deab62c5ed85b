/* ILU(0), row by row. */
#include "eliminate.h"

#include "cpu.h"

/* A row that is this many times longer than the one it is subtracted from is searched, not read
 * through. One dense row would otherwise make the work quadratic. */
enum { WORTH_SEARCHING = 16 };

typedef struct elimination {
    const tiling *lower;
    adjustment how;
    void *values;
    void *dense;    /* a full row for each thread */
    void *row_sums; /* of U; NULL unless the pivots are adjusted */
} elimination;

/* The first of `entries` whose column is not less than `column`. */
static int64_t seek(const int32_t *columns, span entries, int32_t column) {
    while (entries.begin < entries.end) {
        int64_t middle = entries.begin + span_length(entries) / 2;
        if (columns[middle] < column)
            entries.begin = middle + 1;
        else
            entries.end = middle;
    }
    return entries.begin;
}

#define KERNELS "eliminate.inc"
#include "each_type.h"

axeb_status eliminate(queue *q, const tiling *lower, adjustment how, void *values) {
    const csr *a = lower->a;
    /* Together, the threads' full rows take no more memory than the values. */
    tiling shared = *lower;
    if (shared.threads > 1 && shared.threads > a->nnz / a->rows)
        shared.threads = (int)(a->nnz / a->rows);
    int64_t length = (int64_t)tiling_threads(q, &shared) * a->rows;

    arena scratch = {.heap = q->host};
    elimination job = {.lower = lower, .how = how, .values = values};
    size_t size = type_size(a->type);
    TRY(arena_take(&scratch, &job.dense, length + (adjusts(how) ? a->rows : 0), size));
    job.row_sums = adjusts(how) ? (char *)job.dense + (size_t)length * size : NULL;
    cpu_zero(q, job.dense, (size_t)length * size);
    tiling_run(q, &shared, FOR_TYPE(a->type, eliminate_tile), &job);
    arena_clear(&scratch);
    return AXEB_OK;
}
