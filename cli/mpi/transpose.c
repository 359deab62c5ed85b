#include "transpose.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Its row and column are those that it has in the transpose. */
typedef struct entry {
    int32_t row, column;
    double value[2];
} entry;

/* Entries that are grouped by the rank they go to, or came from. */
typedef struct mail {
    entry *entries;
    int *counts, *starts; /* one block */
    int64_t total;
} mail;

static int owner_of(int64_t row, int64_t rows, int count) {
    int64_t share = rows / count, longer = rows % count;
    return (int)(row < longer * (share + 1) ? row / (share + 1) : (row - longer) / share);
}

/* MPI counts in ints. */
static axeb_status check_count(cli *c, int64_t entries) {
    if (entries <= INT_MAX)
        return AXEB_OK;
    return FAIL(c, AXEB_BAD_ARGUMENT,
                "--transpose takes under 2^31 entries on each rank; start more ranks");
}

static axeb_status take_counts(cli *c, mail *m) {
    m->counts = allocate(c, 2 * (int64_t)c->ranks->count, sizeof *m->counts);
    TRY(all_have(c, m->counts));
    m->starts = m->counts + c->ranks->count;
    return AXEB_OK;
}

static axeb_status take_entries(cli *c, mail *m) {
    for (int rank = 0; rank < c->ranks->count; m->total += m->counts[rank++])
        m->starts[rank] = (int)m->total;
    TRY(agree(c, check_count(c, m->total)));
    m->entries = allocate(c, m->total, sizeof *m->entries);
    return all_have(c, m->entries);
}

static axeb_status address(cli *c, const matrix *a, int64_t first_row, mail *out) {
    int count = c->ranks->count;
    TRY(agree(c, check_count(c, a->nnz)));
    TRY(take_counts(c, out));
    for (int64_t k = 0; k < a->nnz; k++)
        out->counts[owner_of(a->columns[k], a->cols, count)]++;
    TRY(take_entries(c, out));
    memset(out->counts, 0, (size_t)count * sizeof *out->counts);
    for (int64_t i = 0; i < a->rows; i++)
        for (int64_t k = a->offsets[i]; k < a->offsets[i + 1]; k++) {
            int rank = owner_of(a->columns[k], a->cols, count);
            entry *e = &out->entries[out->starts[rank] + out->counts[rank]++];
            e->row = a->columns[k], e->column = (int32_t)(first_row + i);
            memcpy(e->value, a->values + k * a->width, (size_t)a->width * sizeof *e->value);
        }
    return AXEB_OK;
}

static axeb_status exchange(cli *c, const mail *out, mail *in) {
    TRY(take_counts(c, in));
    MPI_Alltoall(out->counts, 1, MPI_INT, in->counts, 1, MPI_INT, MPI_COMM_WORLD);
    TRY(take_entries(c, in));
    MPI_Datatype one;
    MPI_Type_contiguous(sizeof(entry), MPI_BYTE, &one);
    MPI_Type_commit(&one);
    MPI_Alltoallv(out->entries, out->counts, out->starts, one, in->entries, in->counts, in->starts,
                  one, MPI_COMM_WORLD);
    MPI_Type_free(&one);
    return AXEB_OK;
}

/* Entries come in the order of their columns, and filling each row from its end keeps that. */
static axeb_status sort_into_rows(cli *c, const mail *in, matrix *a, int64_t first_row,
                                  row_arrays *held) {
    size_t value_bytes = (size_t)a->width * sizeof *held->values;
    held->offsets = allocate(c, a->rows + 1, sizeof *held->offsets);
    held->columns = held->offsets ? allocate(c, in->total, sizeof *held->columns) : NULL;
    held->values = held->columns ? allocate(c, in->total, value_bytes) : NULL;
    TRY(all_have(c, held->values));
    for (int64_t k = 0; k < in->total; k++)
        held->offsets[in->entries[k].row - first_row]++;
    for (int64_t i = 0; i < a->rows; i++)
        held->offsets[i + 1] += held->offsets[i];
    for (int64_t k = in->total - 1; k >= 0; k--) {
        const entry *e = &in->entries[k];
        int64_t at = --held->offsets[e->row - first_row];
        held->columns[at] = e->column;
        memcpy(held->values + at * a->width, e->value, value_bytes);
    }
    a->nnz = in->total;
    a->offsets = held->offsets, a->columns = held->columns, a->values = held->values;
    return AXEB_OK;
}

axeb_status transpose_rows(cli *c, matrix *a, int64_t first_row, row_arrays *held) {
    mail out = {0}, in = {0};
    axeb_status status = address(c, a, first_row, &out);
    if (status == AXEB_OK)
        status = exchange(c, &out, &in);
    free(out.entries), free(out.counts);
    if (status == AXEB_OK)
        status = sort_into_rows(c, &in, a, first_row, held);
    free(in.entries), free(in.counts);
    return status;
}

void free_rows(row_arrays *held) {
    free(held->offsets), free(held->columns), free(held->values);
    *held = (row_arrays){0};
}
