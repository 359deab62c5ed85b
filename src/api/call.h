/* One public call on a device: it makes the device current, and lends GPU copies of host arrays. */
#ifndef AXEB_CALL_H
#define AXEB_CALL_H

#include "context.h"
#include "matrix.h"

struct axeb_sparse {
    arena self;
    axeb_context *context;
    matrix matrix;
    message device_reason;
};

typedef struct call {
    axeb_context *context;
    queue *queue;
    bool takes_host_arrays; /* and no others, as its caller has already found */
    arena copies;
    struct {
        void *host, *copy;
        size_t bytes;
    } result;
} call;

/* One of the caller's arrays. */
typedef struct array {
    const char *name;
    const void *address;
    int64_t length;
    size_t element_size;
} array;

static inline array scalars(const axeb_sparse *a, const char *name, const void *address,
                            int64_t length) {
    return (array){name, address, length, type_size(a->matrix.csr.type)};
}

enum { CSR_ARRAYS = 3 };

typedef struct csr_arrays {
    array of[CSR_ARRAYS];
} csr_arrays;

/* Of a CSR whose shape has been checked. */
csr_arrays arrays_of(const axeb_csr *source);

/* Once call_begin() has succeeded, call_end() follows. It delivers the result if `status` is
 * AXEB_OK, and returns the call's status. */
axeb_status call_begin(call *c, axeb_context *context, queue *q);
axeb_status call_end(call *c, axeb_status status);

static inline axeb_status call_on(call *c, const axeb_sparse *a) {
    return a ? call_begin(c, a->context, a->matrix.queue) : AXEB_BAD_ARGUMENT;
}

/* The same, but it also takes a stream that is being captured into a graph. That is for work that
 * neither waits nor allocates. Staging an array still fails then. */
axeb_status call_capturable(call *c, const axeb_sparse *a);

/* Fails unless the queue can copy to and from the array. */
axeb_status call_check(call *c, array a);

/* The same, and tells whether it is in the queue's own memory. */
axeb_status call_locate(call *c, array a, bool *resident);

/* The array in the queue's memory: itself or a copy. call_end() delivers an output, of which a call
 * has at most one; what is only staged is left to call_export(). */
axeb_status call_stage(call *c, array a, bool is_read, void **address);
axeb_status call_input(call *c, array a, const void **resident);
axeb_status call_output(call *c, array a, bool is_read_too, void **resident);

/* Points `source` to its arrays in the queue's memory: themselves or copies. */
axeb_status call_csr_input(call *c, axeb_csr *source);

/* Fills the array from the queue's memory. */
axeb_status call_export(call *c, array a, const void *from);

/* Destroys a handle that starts with its arena, after `release` has freed what it holds in the
 * queue's memory. The queue may be NULL if that is nothing. */
void destroy_on(void *handle, axeb_context *context, queue *q, void (*release)(void *handle));

static inline void destroy_handle(void *handle, const axeb_sparse *a, void (*release)(void *)) {
    destroy_on(handle, a->context, a->matrix.queue, release);
}

/* Fills the caller's size-prefixed struct, which may be shorter or longer than this release's. */
void fill_sized(void *callers, const void *ours, size_t our_size);

#endif
