/* The arguments of sparse calls, on one device or on a grid. */
#ifndef AXEB_SPARSE_ARGUMENTS_H
#define AXEB_SPARSE_ARGUMENTS_H

#include "context.h"

/* Starting CUDA takes about as long as the CPU needs for a system of this many entries. */
enum { WORTH_A_GPU = 1000000 };

/* Checks what can be checked of a caller's CSR without reading its arrays. */
axeb_status check_csr_shape(axeb_context *context, const axeb_csr *source);

/* A NULL leaves *value as it is. */
axeb_status read_scalar(axeb_context *context, axeb_type type, const char *name, const void *given,
                        scalar *value);

/* Refuses the dense methods, and names the call that takes them. */
axeb_status require_sparse_method(axeb_context *context, const char *dense_call);

#endif
