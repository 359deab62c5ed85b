/* What libaxeb_superlu.so offers: orderings that keep fill low, and a sparse LU. All is in host
 * memory. Patterns need not be sorted, but have a row or more, and keep to the limits below. */
#ifndef AXEB_SPARSE_LU_H
#define AXEB_SPARSE_LU_H

#include "arena.h"
#include "sparse_rows.h"

/* SuperLU counts in ints: the bytes of its work arrays, and several times the entries of A. */
enum { LU_MOST_ROWS = 1 << 25, LU_MOST_ENTRIES = 1 << 28, LU_MOST_FILL = 2000000000 };

/* Of both factors, in real arithmetic. */
typedef struct fill {
    double entries, flops;
} fill;

/* L and U by columns. A supernode is a run of columns with one list of rows, which starts with
 * their own. Its values are a dense block, with U's part on and above the diagonal. */
typedef struct supernodes {
    int32_t count;
    const int32_t *starts;                      /* the first column of each, and the end */
    const int32_t *row_offsets, *value_offsets; /* by column */
    const int32_t *rows;
    const void *values;

    /* The rest of U. */
    const int32_t *upper_offsets, *upper_rows;
    const void *upper_values;

    const int32_t *places; /* the row of L U that each row of the matrix has become */
    int64_t entries;
} supernodes;

typedef struct lu_task {
    const csr *b;     /* its pattern must have a full diagonal in some order of rows */
    double threshold; /* the diagonal is the pivot if it is this part of the largest on offer */
    fill expected;
    int64_t budget;
} lu_task;

typedef struct sparse_lu {
    const char *version;

    /* Minimum degree, for a symmetric pattern without a diagonal. If it tells the fill, each
     * subtree of the elimination is consecutive; if not, it leaves *result alone. */
    axeb_status (*order_graph)(heap *host, const csr *graph, int32_t *order, fill *result);
    /* An order of rows that keeps fill low whichever columns give their pivots. */
    axeb_status (*order_rows)(heap *host, const csr *a, int32_t *order);

    /* Factors the transpose of B, so that B's rows are eliminated in turn. It calls BLAS. If one
     * has no pivot, the status is AXEB_SINGULAR, and the caller names *stuck in a message. */
    axeb_status (*factor)(heap *host, const lu_task *task, supernodes **out, int32_t *stuck);
    void (*destroy)(supernodes *factors);
} sparse_lu;

#endif
