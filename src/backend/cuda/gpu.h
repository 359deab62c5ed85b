/* The CUDA queue, and the back-end entries that its files provide. */
#ifndef AXEB_GPU_H
#define AXEB_GPU_H

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "backend.h"
#include "span.h"

enum { MOST_SUMMING_BLOCKS = 2048, MOST_PIECES = 8192, FINDINGS = 8 };

/* Device memory that kernels on one queue use in turn. */
typedef struct scratchpad {
    double partial[MOST_SUMMING_BLOCKS][3];
    double total[3];
    scalar pieces[MOST_PIECES];
    unsigned long long findings[FINDINGS]; /* see gpu_expect_faults() */
    unsigned ticket;                       /* zero between kernels */
} scratchpad;

typedef struct gpu {
    queue base;
    int ordinal;
    int (*get_context)(void **), (*set_context)(void *); /* the driver's cuCtx...Current() */
    void *callers_context;
    int open_calls; /* more than one inside a callback */
    int multiprocessors, threads_per_multiprocessor;
    size_t shared_bytes;  /* the most that a block may ask for */
    bool splits_products; /* a lane of overlap_splitting() */
    bool is_confined;     /* such a lane that runs in a partition */
    bool fast_paths;      /* clusters, and launching a kernel while the last one runs */
    bool fast_doubles;    /* FP64 tensor cores that outrun even its FP32 units */
    bool slow_doubles;    /* FP64 units at a small fraction of FP32's rate */
    bool fast_halves;     /* FP16 tensor cores at well over three times that rate */
    cudaMemPool_t pool;   /* NULL if the device has no pools */
    const axeb_allocator *callers_allocator;
    scratchpad *pad;
    struct dense_state *dense; /* NULL before the first dense call */
    struct dense_tools *tools;
} gpu;

static inline gpu *gpu_of(queue *q) {
    return (gpu *)q;
}

static inline cudaStream_t stream_of(const queue *q) {
    return (cudaStream_t)q->stream;
}

/* Turns CUDA's result into a status and a message. */
axeb_status gpu_check(const queue *q, cudaError_t error);

/* Stores the address of a library's function in *slot, and tells whether there is one. */
bool find_function(void *library, void *slot, const char *name);

/* NVIDIA's driver, if someone has loaded it. They keep it, so there is nothing to close. */
void *loaded_driver(void);

/* cudaMemoryTypeUnregistered for pageable host memory. */
enum cudaMemoryType gpu_memory_type(const void *address);

/* Sets every bit: -1 in integers, and "pending" in scalars. */
axeb_status gpu_fill_ones(queue *q, void *to, size_t bytes);

/* Kernels lower pad->findings[k] to the first place where they meet fault k. This readies the
 * findings, and gpu_read_faults() waits for them and turns "none" into NOWHERE. */
axeb_status gpu_expect_faults(queue *q);
axeb_status gpu_read_faults(queue *q, int count, int64_t *host_places);

enum { FOUND_ZERO_PIVOT, FOUND_OVERFLOW, FOUND_UNDERFLOW, VALUE_FAULTS };
axeb_status gpu_read_value_faults(queue *q, value_faults *host_faults);

/* ---- Entries of struct backend ---- */

axeb_status gpu_copy(queue *q, void *to, const void *from, size_t bytes);
axeb_status gpu_zero(queue *q, void *to, size_t bytes);

axeb_status gpu_norm(queue *q, axeb_type type, int64_t length, const void *x, double *host_norm);
axeb_status gpu_find_non_finite(queue *q, axeb_type type, int64_t length, const void *x,
                                int64_t *host_position);
axeb_status gpu_gather(queue *q, axeb_type type, int64_t length, const int32_t *order, double scale,
                       const void *x, void *y);
axeb_status gpu_scatter_add(queue *q, axeb_type type, int64_t length, const int32_t *order,
                            const void *x, void *y);
axeb_status gpu_convert(queue *q, int64_t length, axeb_type x_type, const void *x, axeb_type y_type,
                        void *y);
axeb_status gpu_randomize(queue *q, axeb_type type, int64_t length, uint64_t seed, void *x);
axeb_status gpu_scale(queue *q, axeb_type type, int64_t length, const void *d, const int32_t *order,
                      const void *x, void *y, const int32_t *gate);
axeb_status gpu_look_up(queue *q, int64_t count, const int32_t *table, int32_t *indices);
axeb_status gpu_combine(queue *q, const combination *c, const step *s);
axeb_status gpu_project(queue *q, const basis *b, const void *w, const void *z, const step *s);
axeb_status gpu_expand(queue *q, const basis *b, const void *w, void *y, const step *s);

axeb_status gpu_import_pattern(queue *q, const axeb_csr *source, numbering columns, csr *a,
                               pattern_faults *host_faults);
axeb_status gpu_sort_pattern(queue *q, csr *a, const merge *m, int64_t *host_gap);
axeb_status gpu_merge_values(queue *q, const csr *a, const merge *m, const void *from, void *to);
axeb_status gpu_multiply(queue *q, const csr *a, scalar alpha, const void *x, scalar beta, void *y);
axeb_status gpu_residual(queue *q, const csr *a, const void *b, const void *x, void *r);
axeb_status gpu_invert_diagonal(queue *q, const csr *a, void *d, value_faults *host_faults);

axeb_status gpu_survey(queue *q, const csr *a, traits *host_traits);
axeb_status gpu_order_by_colour(queue *q, const csr *a, int32_t *order);
axeb_status gpu_rearrange(queue *q, const csr *a, const int32_t *order, axeb_op op, const csr *to);

axeb_status gpu_list_foreign(queue *q, const axeb_csr *source, span own, int64_t *list,
                             int64_t *host_count);
axeb_status gpu_measure_excerpt(queue *q, const excerpt *e, int64_t start, int64_t *offsets);
axeb_status gpu_copy_excerpt(queue *q, const excerpt *e, const csr *to);

axeb_status gpu_product_create(queue *q, const csr *a, const int32_t *order, product **out);
axeb_status gpu_product_step(queue *q, const product *p, const void *x, void *y, const step *s);
void gpu_product_destroy(product *p);

axeb_status gpu_count_levels(queue *q, const csr *a, int32_t *host_levels);
axeb_status gpu_sweeps_create(queue *q, const csr *a, sweep_kind kind, sweeps **out);
const int32_t *gpu_sweeps_order(const sweeps *s);
axeb_status gpu_sweeps_place(queue *q, const sweeps *s, int64_t count, int32_t *rows);
axeb_status gpu_eliminate(queue *q, const sweeps *s, adjustment how, void *values);
axeb_status gpu_sweeps_load(queue *q, sweeps *s, const void *values, bool narrow,
                            value_faults *host_faults);
axeb_status gpu_sweeps_solve(queue *q, sweeps *s, const void *b, void *x, bool ordered,
                             const int32_t *gate);
void gpu_sweeps_destroy(sweeps *s);

/* ---- For the driver ---- */

extern const backend gpu_backend;
extern const dense_backend gpu_dense_backend;
void gpu_release_dense(gpu *g);

/* What the kernels that this GPU runs were compiled for, which may be older than the GPU. */
axeb_status gpu_capability_of_code(queue *q, int *capability);

/* Memory from the queue's pool, in stream order, or from the caller's allocator. */
axeb_allocator gpu_allocator(gpu *g);

#ifdef __cplusplus
}
#endif

#endif
