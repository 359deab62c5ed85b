/* How wide a pattern is. */
#include <math.h>
#include <string.h>

#include "arrange.h"

typedef struct search {
    const csr *a;
    int64_t dense;    /* a row or column with more entries leads nowhere */
    int64_t *offsets; /* of each column's rows */
    int32_t *rows;
    bool *has_row, *has_column;
    int32_t *listed, count;
} search;

/* Each offset falls from its column's end to its start. */
static void list_columns(const search *s) {
    const csr *a = s->a;
    memset(s->offsets, 0, ((size_t)a->rows + 1) * sizeof *s->offsets);
    for (int64_t p = 0; p < a->nnz; p++)
        s->offsets[a->columns[p]]++;
    for (int32_t j = 0; j < a->rows; j++)
        s->offsets[j + 1] += s->offsets[j];
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++)
            s->rows[--s->offsets[a->columns[p]]] = i;
}

static void meet_row(search *s, int32_t i) {
    if (!s->has_row[i] && s->a->offsets[i + 1] - s->a->offsets[i] <= s->dense)
        s->listed[s->count++] = i;
    s->has_row[i] = true;
}

static void meet_column(search *s, int32_t j) {
    if (!s->has_column[j] && s->offsets[j + 1] - s->offsets[j] <= s->dense)
        for (int64_t p = s->offsets[j]; p < s->offsets[j + 1]; p++)
            meet_row(s, s->rows[p]);
    s->has_column[j] = true;
}

static int32_t widest_from(search *s, int32_t root) {
    const csr *a = s->a;
    int32_t widest = 0, k = s->count;
    for (meet_row(s, root); k < s->count;) {
        widest = (int32_t)larger(widest, s->count - k);
        for (int32_t end = s->count; k < end; k++)
            for (int64_t p = a->offsets[s->listed[k]]; p < a->offsets[s->listed[k] + 1]; p++)
                meet_column(s, a->columns[p]);
    }
    return widest;
}

static axeb_status measure(arena *scratch, const csr *a, int32_t *width) {
    search s = {a, .dense = 16 + (int64_t)(2.5 * sqrt(a->rows))};
    TRY(TAKE(scratch, s.offsets, (int64_t)a->rows + 1));
    TRY(TAKE(scratch, s.rows, a->nnz));
    TRY(TAKE(scratch, s.listed, a->rows));
    TRY(TAKE(scratch, s.has_row, 2 * (int64_t)a->rows));
    memset(s.has_row, 0, 2 * (size_t)a->rows * sizeof *s.has_row);
    s.has_column = s.has_row + a->rows;
    list_columns(&s);
    *width = 0;
    for (int32_t root = 0; root < a->rows; root++)
        *width = (int32_t)larger(*width, widest_from(&s, root));
    return AXEB_OK;
}

axeb_status measure_front(heap *host, const csr *a, int32_t *width) {
    arena scratch = {.heap = host};
    axeb_status status = measure(&scratch, a, width);
    arena_clear(&scratch);
    return status;
}
