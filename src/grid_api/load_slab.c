/* The sparse form: each rank's run of rows. */
#include "assembly/assemble.h"
#include "grid_data.h"

/* The first `longer` ranks have one row more than the rest. */
typedef struct row_split {
    int64_t each, longer;
} row_split;

static row_split split_of(const axeb_grid_data *d) {
    int ranks = grid_size(d->grid->comm->shape);
    return (row_split){d->info.rows / ranks, d->info.rows % ranks};
}

static int64_t first_row_of(row_split s, int rank) {
    return rank * s.each + smaller(rank, s.longer);
}

span slab_rows(const axeb_grid_data *d) {
    int rank = d->grid->comm->rank;
    return (span){first_row_of(split_of(d), rank), first_row_of(split_of(d), rank + 1)};
}

static void empty_slab(axeb_grid_data *d) {
    grid_data_reset(d, &d->slab, AXEB_COORDINATE);
    d->slab.rows = span_length(slab_rows(d));
}

axeb_status slab_generate(axeb_grid_data *d, const char *name) {
    empty_slab(d);
    return comm_agree(d->grid->comm,
                      generate_rows(&d->slab, name, slab_rows(d).begin, share_of_machine(d)));
}

/* ---- From entries ---- */

typedef struct collection {
    axeb_data *slab;
    row_split split;
    int64_t first_row;
    assembly assembly;
} collection;

static int row_owner(const void *state, entry e) {
    row_split s = ((const collection *)state)->split;
    bool is_in_longer = e.row < s.longer * (s.each + 1);
    return (int)(is_in_longer ? e.row / (s.each + 1) : (e.row - s.longer) / s.each);
}

static axeb_status keep_in_list(void *state, entry e) {
    collection *c = state;
    e.row -= c->first_row;
    return assembly_add(c->slab, &c->assembly, e);
}

axeb_status slab_collect(axeb_grid_data *d, entry_source from) {
    empty_slab(d);
    int64_t even_share = from.count / grid_size(d->grid->comm->shape);
    collection c = {&d->slab, split_of(d), slab_rows(d).begin,
                    .assembly.expected = even_share + even_share / 8};
    TRY(deal_entries(d->grid, from, (entry_sink){row_owner, keep_in_list, &c}));
    return comm_agree(d->grid->comm, assemble(&d->slab, &c.assembly));
}

static axeb_status next_in_slab(void *state, entry *e) {
    slab_walk *w = state;
    const axeb_data *slab = w->slab;
    while (w->row < slab->rows && w->next == slab->offsets[w->row + 1])
        w->row++;
    *e = NO_ENTRY;
    if (w->row == slab->rows)
        return AXEB_OK;
    int64_t k = w->next++;
    *e = (entry){w->first_row + w->row, slab->columns[k], value_at(slab->width, slab->values, k)};
    return AXEB_OK;
}

entry_source slab_entries(const axeb_grid_data *d, slab_walk *walk) {
    *walk = (slab_walk){&d->slab, .first_row = slab_rows(d).begin};
    return (entry_source){next_in_slab, walk, grid_size(d->grid->comm->shape), d->info.nnz};
}

axeb_status slab_deal(axeb_grid_data *d, const axeb_data *whole) {
    int64_t count = whole ? data_csr(whole).nnz : 0;
    TRY(share_from(d->grid->comm, 0, &count, 1));
    return slab_collect(d, (entry_source){next_in_slab, &(slab_walk){.slab = whole}, 1, count});
}

/* ---- From a file ---- */

typedef struct file_walk {
    market_reader *file;
    entry mirror; /* of the latest, until it has been given */
} file_walk;

/* A mirror image follows its entry, so duplicates add up in the order that one process has. */
static axeb_status next_in_file(void *state, entry *e) {
    file_walk *w = state;
    *e = w->mirror, w->mirror = NO_ENTRY;
    if (e->row >= 0)
        return AXEB_OK;
    if (w->file->count == w->file->header.entries)
        return market_require_end(w->file);
    TRY(market_take_entry(w->file, e));
    axeb_symmetry symmetry = w->file->data->format.symmetry;
    if (symmetry != AXEB_GENERAL && e->row != e->col)
        w->mirror = (entry){e->col, e->row, value_mirrored(symmetry, e->value)};
    return AXEB_OK;
}

static axeb_status check_sums(const axeb_grid_data *d, const market_reader *file) {
    comm *c = d->grid->comm;
    int64_t cols = d->info.cols, first = INT64_MAX;
    entry sum;
    if (data_find_non_finite(&d->slab, &sum))
        first = (slab_rows(d).begin + sum.row) * cols + sum.col;
    TRY(comm_minimum(c, &first, 1));
    if (first == INT64_MAX)
        return AXEB_OK;
    return hear_from(c, 0,
                     c->rank == 0 ? market_refuse_sum(file, first / cols, first % cols) : AXEB_OK);
}

axeb_status slab_read(axeb_grid_data *d, market_reader *file) {
    int64_t declared = smaller(file->header.entries, INT64_MAX / 4);
    TRY(share_from(d->grid->comm, 0, &declared, 1));
    file_walk walk = {file, NO_ENTRY};
    int64_t count = d->info.format.symmetry == AXEB_GENERAL ? declared : 2 * declared;
    TRY(slab_collect(d, (entry_source){next_in_file, &walk, 1, count}));
    return check_sums(d, file);
}
