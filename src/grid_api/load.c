/* The public call that reads or generates a matrix on a grid. */
#include "devices.h"
#include "grid_data.h"
#include "random.h"
#include "source.h"
#include "terms.h"

typedef struct loading {
    axeb_grid_data *data;
    const char *name;
    input in;
    market_reader file;
    axeb_data *source; /* on rank 0: the format and the sizes, or the whole matrix */
} loading;

/* Only Matrix Market lists whole entries one by one, so rank 0 reads any other format whole. */
static axeb_status open_source(loading *l) {
    axeb_context *context = l->data->grid->context;
    if (names_generator(l->name)) {
        TRY(data_create(&context->host, NULL, &l->source));
        return generate_outline(l->source, l->name);
    }
    line ahead;
    queue *cpu = NULL;
    TRY(open_cpu(context, &cpu));
    TRY(input_open(&l->in, &context->host, l->name));
    TRY(input_peek(&l->in, &ahead));
    if (!source_is_market(ahead))
        return source_read(&l->in, cpu, &l->source);
    TRY(data_create(&context->host, cpu, &l->source));
    l->source->file = FILE_MARKET;
    return market_open(&l->file, l->source, &l->in);
}

static bool is_sparse(const axeb_grid_data *d) {
    return d->info.format.layout == AXEB_COORDINATE;
}

/* `s` is NULL but on rank 0. */
static axeb_status share_outline(axeb_grid_data *d, const axeb_data *s) {
    const axeb_data none = {0};
    s = s ? s : &none;
    int64_t facts[] = {s->format.layout, s->format.field, s->format.symmetry,
                       s->rows,          s->cols,         s->file};
    TRY(share_from(d->grid->comm, 0, facts, sizeof facts / sizeof *facts));
    axeb_format format = {(axeb_layout)facts[0], (axeb_field)facts[1], (axeb_symmetry)facts[2]};
    d->info = (axeb_grid_data_info){sizeof d->info, format, facts[3], facts[4], 0};
    d->file = (file_format)facts[5];
    d->has_slab = is_sparse(d), d->has_part = !is_sparse(d);
    return AXEB_OK;
}

/* What only the whole source shows. `s` is NULL but on rank 0. */
static axeb_status share_totals(axeb_grid_data *d, const axeb_data *s) {
    int64_t nnz = d->has_slab ? data_csr(&d->slab).nnz : data_count_nonzeros(&d->part);
    double totals[] = {(double)nnz, s ? s->doubt : NO_DOUBT};
    TRY(comm_sum(d->grid->comm, AXEB_DOUBLE, totals, 2));
    d->info.nnz = (int64_t)totals[0], d->doubt = (file_doubt)totals[1];
    return AXEB_OK;
}

/* Deals out a matrix that rank 0 holds, and then its sides. */
static axeb_status deal(axeb_grid_data *d, const axeb_data *whole) {
    comm *c = d->grid->comm;
    const axeb_data *sides = whole ? whole->sides : NULL;
    int64_t block = d->block, has_sides = sides != NULL;
    TRY((is_sparse(d) ? slab_deal : part_deal)(d, whole));
    TRY(share_totals(d, whole));
    TRY(share_from(c, 0, &has_sides, 1));
    if (!has_sides)
        return AXEB_OK;
    TRY(comm_agree(c, NEW_OWNER(&d->grid->context->host, d->sides)));
    d->sides->grid = d->grid, d->sides->block = block;
    TRY(share_outline(d->sides, sides));
    return deal(d->sides, sides);
}

static axeb_status load(loading *l) {
    axeb_grid_data *d = l->data;
    comm *c = d->grid->comm;
    TRY(hear_from(c, 0, c->rank == 0 ? open_source(l) : AXEB_OK));
    TRY(share_outline(d, l->source));
    int64_t is_streamed = l->file.in != NULL;
    TRY(share_from(c, 0, &is_streamed, 1));
    if (d->file == FILE_NONE)
        TRY((is_sparse(d) ? slab_generate : part_generate)(d, l->name));
    else if (is_streamed)
        TRY((is_sparse(d) ? slab_read : part_read)(d, &l->file));
    else
        return deal(d, l->source);
    return share_totals(d, l->source);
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
    data_destroy(l.source);
    if (status == AXEB_OK && data)
        *data = l.data;
    else
        axeb_grid_data_destroy(l.data);
    return status;
}
