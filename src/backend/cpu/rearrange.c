/* Ordering rows by colour, and copying a matrix in another order. */
#include <string.h>

#include "cpu.h"
#include "reorder.h"
#include "team.h"

/* Returns the number of colours. barred[c] is the last row that found colour c taken. */
static int32_t colour_rows(const csr *a, int32_t *colour, int32_t *barred) {
    int32_t colours = 0;
    for (int32_t row = 0; row < a->rows; row++) {
        const int32_t *columns = a->columns + a->offsets[row];
        for (int32_t k = 0, lower = a->lower[row]; k < lower; k++)
            barred[colour[columns[k]]] = row;
        int32_t lowest = 0;
        while (lowest < colours && barred[lowest] == row)
            lowest++;
        if (lowest == colours)
            barred[colours++] = row;
        colour[row] = lowest;
    }
    return colours;
}

static axeb_status order_by_colour(arena *scratch, const csr *a, int32_t *order) {
    int32_t *colour = NULL, *next = NULL;
    TRY(TAKE(scratch, colour, a->rows));
    TRY(TAKE(scratch, next, (int64_t)a->rows + 1));
    int32_t colours = colour_rows(a, colour, next);

    memset(next, 0, ((size_t)colours + 1) * sizeof *next);
    for (int32_t row = 0; row < a->rows; row++)
        next[colour[row] + 1]++;
    for (int32_t c = 0; c < colours; c++)
        next[c + 1] += next[c];
    for (int32_t row = 0; row < a->rows; row++)
        order[next[colour[row]]++] = row;
    return AXEB_OK;
}

axeb_status cpu_order_by_colour(queue *q, const csr *a, int32_t *order) {
    arena scratch = {.heap = q->host};
    axeb_status status = order_by_colour(&scratch, a, order);
    arena_clear(&scratch);
    return status;
}

typedef struct rearrange_job {
    csr a, to;
    const int32_t *order;
    int32_t *position;
    int shares;
    int64_t *sources, room; /* so many for each share */
} rearrange_job;

static void permute_share(const void *job, span share, tally *found) {
    (void)found;
    const rearrange_job j = *(const rearrange_job *)job;
    int64_t *sources = j.sources + share.begin * j.room;
    span rows = team_span(j.a.rows, share.begin, j.shares);
    for (int64_t k = rows.begin; k < rows.end; k++) {
        int64_t first = j.to.offsets[k], end = j.to.offsets[k + 1];
        renumber_row(&j.a, row_at(j.order, k), j.position, j.to.columns + first, sources);
        for (int64_t p = first; p < end; p++)
            set_scalar(j.a.type, j.to.values, p,
                       scalar_at(j.a.type, j.a.values, sources[p - first]));
    }
}

static axeb_status permute(queue *q, arena *scratch, rearrange_job *j) {
    enum { APART = 16 }; /* so that no two threads write to one cache line */
    j->shares = team_size(q, j->a.nnz);
    j->room = measure_in_order(&j->a, j->order, j->to.offsets) + APART;
    TRY(TAKE(scratch, j->sources, j->shares * j->room));
    team_each(q, j->a.nnz, permute_share, j);
    return AXEB_OK;
}

/* Rows are dealt out from the last, and each offset falls from its row's end to its start. */
static void transpose(rearrange_job j, bool conjugates) {
    int64_t *offsets = j.to.offsets;
    memset(offsets, 0, ((size_t)j.a.rows + 1) * sizeof *offsets);
    for (int64_t p = 0; p < j.a.nnz; p++)
        offsets[j.position[j.a.columns[p]]]++;
    for (int32_t k = 0; k < j.a.rows; k++)
        offsets[k + 1] += offsets[k];

    for (int32_t k = j.a.rows - 1; k >= 0; k--) {
        int32_t row = row_at(j.order, k);
        for (int64_t p = j.a.offsets[row]; p < j.a.offsets[row + 1]; p++) {
            int64_t place = --offsets[j.position[j.a.columns[p]]];
            scalar x = scalar_at(j.a.type, j.a.values, p);
            j.to.columns[place] = k;
            set_scalar(j.a.type, j.to.values, place, (scalar){x.re, conjugates ? -x.im : x.im});
        }
    }
}

static axeb_status rearrange(queue *q, arena *scratch, rearrange_job *j, axeb_op op) {
    TRY(TAKE(scratch, j->position, j->a.rows));
    invert_order(j->a.rows, j->order, j->position);
    if (op == AXEB_PLAIN)
        return permute(q, scratch, j);
    transpose(*j, op == AXEB_CONJUGATE_TRANSPOSE);
    return AXEB_OK;
}

axeb_status cpu_rearrange(queue *q, const csr *a, const int32_t *order, axeb_op op, const csr *to) {
    arena scratch = {.heap = q->host};
    axeb_status status = rearrange(q, &scratch, &(rearrange_job){*a, *to, .order = order}, op);
    arena_clear(&scratch);
    return status;
}
