/* Generated problems, named like "gen:poisson7:100". */
#ifndef AXEB_GENERATE_H
#define AXEB_GENERATE_H

#include "cyclic.h"
#include "data.h"

bool names_generator(const char *name);

/* True of "poisson7:100". */
bool lacks_generator_prefix(const char *name);

/* Fills a matrix that is empty but for its arena and its CPU. */
axeb_status generate(axeb_data *d, const char *name);

/* Gives it only its format and sizes. */
axeb_status generate_outline(axeb_data *d, const char *name);

/* Which entries of a matrix one rank holds. */
typedef struct portion {
    cyclic rows, cols;
    grid_place place;
} portion;

/* Fills the dense form of `part` with those entries of a dense problem. */
axeb_status generate_portion(axeb_data *part, const char *name, const portion *p);

/* Fills the sparse form of `part`, which has its sizes, with the rows of a sparse problem from
 * `first` on. This machine is to hold that fraction of the whole. */
axeb_status generate_rows(axeb_data *part, const char *name, int64_t first, double fraction);

/* The sparse generators. Each finds its sizes as named, and makes d->rows rows of d->cols. */
axeb_status generate_poisson5(axeb_data *d, const int64_t *sizes, int64_t first);
axeb_status generate_poisson7(axeb_data *d, const int64_t *sizes, int64_t first);
axeb_status generate_poisson27(axeb_data *d, const int64_t *sizes, int64_t first);
axeb_status generate_convdiff7(axeb_data *d, const int64_t *sizes, int64_t first);
axeb_status generate_sphere(axeb_data *d, const int64_t *sizes, int64_t first);
axeb_status generate_mesh(axeb_data *d, const int64_t *sizes, int64_t first);

/* The dense ones. */
axeb_status generate_random(axeb_data *part, const portion *p);
axeb_status generate_flipped(axeb_data *part, const portion *p);

#endif
