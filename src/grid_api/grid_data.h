/* A loaded matrix on a grid, and the ways in which the ranks come by their shares of it. */
#ifndef AXEB_GRID_DATA_H
#define AXEB_GRID_DATA_H

#include "generate/generate.h"
#include "load_deal.h"
#include "market/read.h"

struct axeb_grid_data {
    arena self;
    axeb_grid *grid;
    axeb_grid_data_info info;
    int64_t block;  /* 0 until it is chosen */
    axeb_data part; /* this rank's blocks, as a dense matrix of their own */
    axeb_data slab; /* this rank's rows, as a sparse one with all the columns */
    bool has_part, has_slab;
    file_format file;
    file_doubt doubt;
    axeb_grid_data *sides; /* owned, or NULL */
};

static inline int stored_width(const axeb_grid_data *d) {
    return d->info.format.field == AXEB_FIELD_COMPLEX ? 2 : 1;
}

/* Empties one of the two forms, and gives it the sizes of the whole. */
static inline void grid_data_reset(const axeb_grid_data *d, axeb_data *form, axeb_layout layout) {
    arena_clear(&form->arena);
    *form = (axeb_data){{.heap = &d->grid->context->host},
                        .format = {layout, d->info.format.field, AXEB_GENERAL},
                        d->info.rows,
                        d->info.cols,
                        stored_width(d)};
}

/* The ranks on one machine draw on the same memory. */
static inline double share_of_machine(const axeb_grid_data *d) {
    int ranks = grid_size(d->grid->comm->shape);
    return (double)smaller(d->grid->comm->node_size, ranks) / ranks;
}

axeb_distributed grid_data_view(const axeb_grid_data *d);
span slab_rows(const axeb_grid_data *d);

/* These fill a form. They are collective, with an outcome that is agreed. Rank 0 alone has
 * `file` and `whole`. */
axeb_status part_generate(axeb_grid_data *d, const char *name);
axeb_status part_read(axeb_grid_data *d, market_reader *file);
axeb_status part_deal(axeb_grid_data *d, const axeb_data *whole);
axeb_status part_collect(axeb_grid_data *d, entry_source from);

axeb_status slab_generate(axeb_grid_data *d, const char *name);
axeb_status slab_read(axeb_grid_data *d, market_reader *file);
axeb_status slab_deal(axeb_grid_data *d, const axeb_data *whole);
axeb_status slab_collect(axeb_grid_data *d, entry_source from);

/* The entries of one form, for the other to collect. The walk keeps the place among them. */
typedef struct part_walk {
    const axeb_data *part;
    portion own;
    int64_t next;
} part_walk;

typedef struct slab_walk {
    const axeb_data *slab;
    int64_t first_row, row, next;
} slab_walk;

entry_source part_entries(const axeb_grid_data *d, part_walk *walk);
entry_source slab_entries(const axeb_grid_data *d, slab_walk *walk);

#endif
