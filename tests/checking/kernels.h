/* A call of one of the CPU's dense kernels, kept for later. */
#ifndef AXEB_TEST_KERNELS_H
#define AXEB_TEST_KERNELS_H

#include "device.h"

typedef enum kernel_name {
    GATHER,
    SCATTER_ADD,
    SCALE,
    NORM,
    COPY,
    COPY_SELECTED,
    FACTOR_STRIP,
    UPDATE,
    SWAP_ROWS,
    TRANSPOSE_BORDER,
    REFLECT_STRIP,
    FORM_T,
    GRAM,
    FACTOR_GRAM,
    REBUILD_REFLECTORS,
    DIVIDE_BY_UPPER,
    MULTIPLY_BY_UPPER,
    MULTIPLY,
    COMPOSE,
    SOLVE_TRIANGLE,
    KEEP_SIGNS,
    RESCALE,
    PROJECT_OUT,
    CLEAR_FINDINGS,
    FIND,
    MEASURE,
    IMPORT_PIVOTS,
    EXPORT_PIVOTS,
    EXPORT_INFO
} kernel_name;

static const kernel_name FIRST_DENSE_KERNEL = COPY;

/* The arguments that a kernel does not take stay zero. */
typedef struct kernel {
    kernel_name name;
    view a, b, c, d;
    scaling by; /* of a's rows and columns */
    swaps swaps;
    span strip;
    const int32_t *order, *lists[4]; /* a's rows and columns, then b's; c gives their lengths */
    double scale;
    axeb_pivots pivots;
    axeb_op op, op_b;
    origins parts;
    void *tau; /* one for each of a's columns */
    gram_verdict *verdict;
    double *norm;
    int64_t choice; /* a flag, a triangle, an oddity, an assignment or a number of rows */
    const lu_findings *findings;
    void *result;
    device *device;
} kernel;

axeb_status launch(queue *q, kernel k);

#endif
