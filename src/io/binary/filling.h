/* A matrix made from the numbers of a binary file. Messages count from 0, as such files do. */
#ifndef AXEB_FILLING_H
#define AXEB_FILLING_H

#include "assembly/assemble.h"
#include "numbers.h"

typedef struct filling {
    const input *in;
    axeb_data *data;
    numbers values;
    assembly assembly; /* if the values are in memory, one piece with room for them all */
} filling;

/* Gives the matrix its format and sizes. The values have all been read, or else have no bytes. */
axeb_status filling_begin(filling *f, axeb_layout layout, int64_t rows, int64_t cols);

/* Makes value k an entry of a sparse matrix. */
axeb_status filling_add(filling *f, int64_t row, int64_t col, int64_t k);

/* The same where the values have no bytes. */
axeb_status filling_add_value(filling *f, int64_t row, int64_t col, int64_t k, scalar value);

/* Needs the indices no more, so free them first: values may only now take their room. */
axeb_status filling_copy_values(filling *f);

/* Follows that, and does not need the values either. */
axeb_status filling_assemble(filling *f);

/* All of that for a dense matrix. */
axeb_status fill_dense(filling f, int64_t rows, int64_t cols, bool by_columns);

/* The same for values that come next in `in`. It allocates for all of them at once, so the input
 * must be known to be long enough. */
axeb_status fill_dense_from(input *in, filling f, int64_t rows, int64_t cols, bool by_columns);

#endif
