/* A caller's sparse matrix, checked and put in order on one device. */
#ifndef AXEB_MATRIX_H
#define AXEB_MATRIX_H

#include "backend.h"

typedef struct matrix {
    queue *queue;
    arena memory;
    csr csr;
    merge merge; /* NULLs if the caller's entries were in order already */
    int64_t given_nnz;
    int base;
    numbering names;  /* of its rows in the whole system; the ghosts are on the host */
    int64_t gap;      /* the first row without a diagonal entry, or NOWHERE */
    uint64_t version; /* counts the changes of values, from 1 */

    /* Of a rearranged copy */
    const struct matrix *original;
    const int32_t *order;
    axeb_op op;
} matrix;

/* The arrays of `source`, like all arrays in this layer, are in the queue's memory.
 * matrix_free() follows, whatever the result. */
axeb_status matrix_init(matrix *a, queue *q, const axeb_csr *source);
void matrix_free(matrix *a);

/* The same for the rows that `columns` calls its own, out of a larger system. */
axeb_status matrix_init_slab(matrix *a, queue *q, const axeb_csr *source, numbering columns);

/* A square block of such a system comes in two steps. Between them the caller fills its offsets,
 * its sorted columns and its values. */
axeb_status matrix_reserve_block(matrix *block, const matrix *slab, numbering names,
                                 int64_t most_nnz);
axeb_status matrix_survey_block(matrix *block, int64_t nnz);

/* Makes op(B), where B(k, l) = a(order[k], order[l]) and `a` is square. A NULL order is the
 * identity. Both outlive the copy, whose rows keep their names. matrix_free() follows. */
axeb_status matrix_init_rearranged(matrix *copy, const matrix *a, const int32_t *order, axeb_op op);

/* Gives such a copy the values and the version of its original, if it is behind. */
axeb_status matrix_refresh(matrix *copy);

axeb_csr matrix_view(const matrix *a);

/* A row, counted from 0, as the caller knows it. */
int64_t row_name(const matrix *a, int64_t row);

/* Takes a vector, with room on both sides for a's ghosts. with_ghosts() is where that begins. */
axeb_status take_vector(const matrix *a, arena *memory, void **x);

static inline const void *with_ghosts(const matrix *a, const void *x) {
    return (const char *)x - (size_t)a->csr.first_own * type_size(a->csr.type);
}

/* Checks values that are in the caller's order, and then brings them to a's pattern in `to`. */
axeb_status matrix_arrange(const matrix *a, const void *values, void *to);

axeb_status matrix_set_values(matrix *a, const void *values);

/* Fails unless `a` is square. `purpose` begins the message. */
axeb_status matrix_require_square(const matrix *a, const char *purpose);

/* Fails if an element is NaN or infinite, and names it as name[k]. */
axeb_status require_finite(queue *q, axeb_type type, int64_t length, const void *x,
                           const char *name);

static inline size_t vector_bytes(const matrix *a) {
    return (size_t)a->csr.rows * type_size(a->csr.type);
}

static inline size_t value_bytes(const matrix *a) {
    return (size_t)a->csr.nnz * type_size(a->csr.type);
}

#endif
