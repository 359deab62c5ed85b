/* The arguments of sparse calls, on one device or on a grid. */
#ifndef AXEB_SPARSE_ARGUMENTS_H
#define AXEB_SPARSE_ARGUMENTS_H

#include "call.h"

/* Starting CUDA takes about as long as the CPU needs for a system of this many entries. */
enum { WORTH_A_GPU = 1000000 };

enum { CSR_ARRAYS = 3 };

typedef struct csr_arrays {
    array of[CSR_ARRAYS];
} csr_arrays;

/* Of a CSR whose shape has been checked. */
csr_arrays arrays_of(const axeb_csr *source);

/* Points `source` to its arrays in the queue's memory: themselves or copies. */
axeb_status call_csr_input(call *c, axeb_csr *source);

/* A NULL leaves *value as it is. */
axeb_status read_scalar(axeb_context *context, axeb_type type, const char *name, const void *given,
                        scalar *value);

/* Refuses the dense methods, and names the call that takes them. */
axeb_status require_sparse_method(axeb_context *context, const char *dense_call);

#endif
