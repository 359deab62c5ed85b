/* NumPy's .npy: a short Python dictionary that gives the type and the shape, and then the items. */
#ifndef AXEB_NPY_H
#define AXEB_NPY_H

#include "data.h"
#include "numbers.h"

#define NPY_MAGIC "\x93NUMPY"

enum { NPY_AXES = 3 };

typedef struct npy_array {
    char name[48]; /* for messages */
    char type[16]; /* as the file spells it */
    numbers items;
    int axes;
    int64_t shape[NPY_AXES]; /* of the first axes; 1 for those that it lacks */
    bool by_columns;
    bool is_left;    /* in an archive, and its items have no bytes */
    int64_t left_at; /* the position of its member */
} npy_array;

/* Reads the header of an input that holds one array of any kind of item. */
axeb_status npy_begin(npy_array *array, input *in);

/* Follows that, and reads to the end. The items go into `a`. */
axeb_status npy_take_items(npy_array *array, arena *a, input *in);

/* For a caller who has taken the items itself. */
axeb_status npy_end(input *in);

/* The length of the array that comes next, with its header. Takes nothing. */
axeb_status npy_length(input *in, int64_t *bytes);

/* The place of an item among the rest. */
int64_t npy_place(const npy_array *array, int64_t i, int64_t j, int64_t k);

axeb_status npy_require_numbers(const npy_array *array, const input *in);
axeb_status npy_fill_dense(const npy_array *array, const input *in, axeb_data *d);

axeb_status npy_read(axeb_data *d, input *in);

#endif
