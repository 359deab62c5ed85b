/* Importing, sorting and renumbering CSR matrices on the device. */
#include "csr.h"

#include "primitives.h"

axeb_status gpu_import_pattern(queue *q, const axeb_csr *source, numbering columns, csr *a,
                               pattern_faults *host_faults) {
    int64_t found[PATTERN_FAULTS];
    TRY(gpu_expect_faults(q));
    TRY(launch_convert_pattern(q, source, columns, a));
    TRY(launch_survey_rows(q, a));
    TRY(gpu_read_faults(q, PATTERN_FAULTS, found));
    a->has_long_rows = found[FOUND_LONG_ROW] != NOWHERE;
    *host_faults = (pattern_faults){.bad_offset = found[FOUND_BAD_OFFSET],
                                    .bad_column = found[FOUND_BAD_COLUMN],
                                    .unsorted = found[FOUND_UNSORTED],
                                    .gap = found[FOUND_GAP]};
    return AXEB_OK;
}

axeb_status sort_entries(queue *q, const csr *a, const int32_t *position, bool transposes,
                         arena *scratch, sorted_entries *sorted) {
    uint64_t *keys = NULL, bound = (uint64_t)a->rows * (uint64_t)a->cols;
    int64_t *entries = NULL;
    TRY(TAKE(scratch, keys, a->nnz));
    TRY(TAKE(scratch, entries, a->nnz));
    TRY(TAKE(scratch, sorted->keys, a->nnz));
    TRY(TAKE(scratch, sorted->entries, a->nnz));
    TRY(launch_key_entries(q, a, position, transposes, keys, entries));
    return sort_entries_by_key(q, a->nnz, bound, keys, entries, sorted->keys, sorted->entries);
}

/* One stable sort of all entries by (row, column) does not mind how long any row is. */
static axeb_status sort_pattern(queue *q, csr *a, const merge *m, arena *scratch) {
    int64_t given = a->nnz, *listed = NULL;
    uint64_t *keys = NULL, *sorted = NULL, bound = (uint64_t)a->rows * (uint64_t)a->cols;
    bool *flags = NULL;
    TRY(TAKE(scratch, keys, given));
    TRY(TAKE(scratch, sorted, given));
    TRY(TAKE(scratch, flags, given + 1));
    TRY(TAKE(scratch, listed, 1));

    TRY(launch_key_entries(q, a, NULL, false, keys, m->runs));
    TRY(sort_entries_by_key(q, given, bound, keys, m->runs, sorted, m->sources));
    TRY(launch_flag_runs(q, given, sorted, flags));
    TRY(list_flagged(q, given + 1, flags, m->runs, listed));
    TRY(gpu_copy(q, &a->nnz, listed, sizeof a->nnz));
    a->nnz--;
    return launch_merge_pattern(q, a, sorted, m->runs);
}

axeb_status gpu_sort_pattern(queue *q, csr *a, const merge *m, int64_t *host_gap) {
    arena scratch = {.heap = q->memory};
    axeb_status status = sort_pattern(q, a, m, &scratch);
    arena_clear(&scratch);
    TRY(status);

    int64_t found[PATTERN_FAULTS];
    TRY(gpu_expect_faults(q));
    TRY(launch_survey_rows(q, a));
    TRY(gpu_read_faults(q, PATTERN_FAULTS, found));
    *host_gap = found[FOUND_GAP];
    return AXEB_OK;
}

struct product {
    arena self, memory;
    csr matrix;    /* with its columns in no order */
    int64_t *runs; /* those of the interior and then the rim; NULL without ghosts */
    int64_t interior, all;
};

static axeb_status renumber(queue *q, const csr *a, const int32_t *order, product *p) {
    csr *to = &p->matrix;
    int32_t *position = NULL;
    TRY(TAKE(&p->memory, to->offsets, (int64_t)a->rows + 1));
    TRY(TAKE(&p->memory, to->columns, a->nnz));
    TRY(arena_take(&p->memory, &to->values, a->nnz, type_size(a->type)));
    TRY(TAKE(&p->memory, position, a->rows));
    to->lower = NULL;

    TRY(launch_measure_rows(q, a, order, position, to->offsets));
    TRY(sum_prefixes(q, (int64_t)a->rows + 1, to->offsets));
    TRY(launch_renumber(q, a, order, position, to));
    arena_drop(&p->memory, position);
    return AXEB_OK;
}

static axeb_status find_rim(queue *q, const csr *a, const int32_t *order, product *p) {
    bool *flags = NULL;
    int64_t *listed = NULL;
    TRY(TAKE(&p->memory, p->runs, p->all));
    TRY(TAKE(&p->memory, flags, 2 * p->all));
    TRY(TAKE(&p->memory, listed, 1));
    TRY(launch_flag_interior(q, a, order, flags, flags + p->all));
    TRY(list_flagged(q, p->all, flags, p->runs, listed));
    TRY(gpu_copy(q, &p->interior, listed, sizeof p->interior));
    return list_flagged(q, p->all, flags + p->all, p->runs + p->interior, listed);
}

static axeb_status fill(queue *q, const csr *a, const int32_t *order, product *p) {
    p->memory.heap = q->memory, p->matrix = *a;
    p->interior = p->all = divide_up(a->rows, rows_in_a_run(q, a));
    if (order)
        TRY(renumber(q, a, order, p));
    return a->cols > a->rows ? find_rim(q, a, order, p) : AXEB_OK;
}

axeb_status gpu_product_create(queue *q, const csr *a, const int32_t *order, product **out) {
    product *p = NULL;
    TRY(NEW_OWNER(q->host, p));
    axeb_status status = fill(q, a, order, p);
    if (status == AXEB_OK)
        *out = p;
    else
        gpu_product_destroy(p);
    return status;
}

axeb_status gpu_product_step(queue *q, const product *p, const void *x, void *y, const step *s) {
    span part = region_of(s->rows, p->interior, p->all);
    runs chosen = {p->runs ? p->runs + part.begin : NULL, span_length(part)};
    /* Long rows are summed all at once, so they are the rim's, and wait for the ghosts. */
    csr a = p->matrix;
    if (chosen.count == 0 || (p->runs && s->rows == INTERIOR))
        a.has_long_rows = false;
    return launch_product_step(q, &a, chosen, x, y, s);
}

void gpu_product_destroy(product *p) {
    arena_clear(&p->memory);
    arena_clear(&p->self);
}
