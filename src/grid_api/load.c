/* The public call that reads or generates a matrix on a grid. */
#include "grid_data.h"
#include "random.h"
#include "terms.h"

typedef struct loading {
    axeb_grid_data *data;
    const char *name;
    axeb_data outline; /* rank 0 finds the format and the sizes */
    input in;
    market_reader file;
} loading;

static axeb_status open_source(loading *l) {
    l->outline.arena.heap = &l->data->grid->context->host;
    if (names_generator(l->name))
        return generate_outline(&l->outline, l->name);
    TRY(input_open(&l->in, l->outline.arena.heap, l->name));
    return market_open(&l->file, &l->outline, &l->in);
}

static axeb_status share_outline(axeb_grid_data *d, const axeb_data *s) {
    int64_t facts[] = {s->format.layout, s->format.field, s->format.symmetry, s->rows, s->cols};
    TRY(share_from(d->grid->comm, 0, facts, sizeof facts / sizeof *facts));
    axeb_format format = {(axeb_layout)facts[0], (axeb_field)facts[1], (axeb_symmetry)facts[2]};
    d->info = (axeb_grid_data_info){sizeof d->info, format, facts[3], facts[4], 0};
    return AXEB_OK;
}

static axeb_status count_entries(axeb_grid_data *d) {
    double count = (double)(d->has_slab ? data_csr(&d->slab).nnz : data_count_nonzeros(&d->part));
    TRY(comm_sum(d->grid->comm, AXEB_DOUBLE, &count, 1));
    d->info.nnz = (int64_t)count;
    return AXEB_OK;
}

static axeb_status load(loading *l) {
    axeb_grid_data *d = l->data;
    comm *c = d->grid->comm;
    TRY(hear_from(c, 0, c->rank == 0 ? open_source(l) : AXEB_OK));
    TRY(share_outline(d, &l->outline));
    d->file = names_generator(l->name) ? FILE_NONE : FILE_MARKET;
    bool is_sparse = d->info.format.layout == AXEB_COORDINATE;
    if (names_generator(l->name))
        TRY((is_sparse ? slab_generate : part_generate)(d, l->name));
    else
        TRY((is_sparse ? slab_read : part_read)(d, &l->file));
    d->has_slab = is_sparse, d->has_part = !is_sparse;
    return count_entries(d);
}

static int64_t fingerprint(const char *text) {
    uint64_t sum = 0;
    for (; *text; text++)
        sum = random_skip(0, sum + (unsigned char)*text);
    return (int64_t)sum;
}

static axeb_status begin(axeb_grid *grid, loading *l, int64_t block, const void *data, terms *t) {
    axeb_context *context = grid->context;
    message *m = &context->message;
    if (!l->name || !data)
        return FAIL(m, AXEB_BAD_ARGUMENT, "axeb_mpi_load: %s is NULL", data ? "name" : "data");
    if (block < 0 || block > INT32_MAX)
        return FAIL(m, AXEB_BAD_ARGUMENT, "the block is %lld, but must be from 0 to %d",
                    (long long)block, INT32_MAX);
    TRY(NEW_OWNER(&context->host, l->data));
    l->data->grid = grid;
    l->data->block = block ? block : context->options.block;
    terms_add(t, "the name of the matrix", NULL, fingerprint(l->name));
    terms_add(t, "the matrix", "block", l->data->block);
    return AXEB_OK;
}

axeb_status axeb_mpi_load(axeb_grid *grid, const char *name, int64_t block, axeb_grid_data **data) {
    if (data)
        *data = NULL;
    if (!grid || is_spare(grid))
        return grid ? AXEB_OK : AXEB_BAD_ARGUMENT;
    loading l = {.name = name};
    terms t;
    terms_init(&t, &grid->context->options, CALL_LOAD);
    axeb_status status = terms_agree(&t, grid, begin(grid, &l, block, data, &t));
    if (status == AXEB_OK && l.data)
        status = load(&l);
    input_close(&l.in);
    if (status == AXEB_OK && data)
        *data = l.data;
    else
        axeb_grid_data_destroy(l.data);
    return status;
}
