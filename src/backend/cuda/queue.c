/* The CUDA queue: errors, memory and copies, and the table of entries. */
#include <stdlib.h>

#include "gpu.h"

axeb_status gpu_check(const queue *q, cudaError_t error) {
    if (error == cudaSuccess)
        return AXEB_OK;
    (void)cudaGetLastError();
    return FAIL(q->message,
                error == cudaErrorMemoryAllocation ? AXEB_OUT_OF_MEMORY : AXEB_DEVICE_ERROR,
                "the GPU failed: %s (CUDA error %d)", cudaGetErrorString(error), error);
}

/* It is the caller's context that is restored, which may be none. Going back by cudaSetDevice()
 * would create one on a GPU that nobody asked for. */
static axeb_status enter(queue *q) {
    gpu *g = gpu_of(q);
    void *context = NULL;
    int ordinal = 0;
    (void)g->get_context(&context);
    TRY(gpu_check(q, cudaGetDevice(&ordinal)));
    if (!context || ordinal != g->ordinal)
        TRY(gpu_check(q, cudaSetDevice(g->ordinal)));
    if (g->open_calls++ == 0)
        g->callers_context = context;
    return AXEB_OK;
}

static void leave(queue *q) {
    gpu *g = gpu_of(q);
    if (--g->open_calls == 0)
        (void)g->set_context(g->callers_context);
}

static axeb_status refuse_capture(queue *q) {
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    TRY(gpu_check(q, cudaStreamIsCapturing(stream_of(q), &capture)));
    if (capture != cudaStreamCaptureStatusNone)
        return FAIL(q->message, AXEB_BAD_ARGUMENT,
                    "the stream is being captured into a graph, which can hold only sparse "
                    "products, triangular solves and ILU applies on GPU arrays");
    return AXEB_OK;
}

static axeb_status wait_for(queue *q) {
    return gpu_check(q, cudaStreamSynchronize(stream_of(q)));
}

/* The caller's stream may be gone by now. CUDA puts off each release until its work is done. */
static void close_queue(queue *q) {
    gpu *g = gpu_of(q);
    if (enter(q) == AXEB_OK) {
        gpu_release_dense(g);
        if (g->pad) /* for a capture forbids even freeing nothing */
            (void)cudaFree(g->pad);
        if (g->pool)
            (void)cudaMemPoolDestroy(g->pool);
        leave(q);
    }
    free(g);
}

/* ---- Memory ---- */

/* A pool's memory has no IPC handle. cudaFreeAsync() takes either kind. */
static void *allocate(void *user, size_t bytes) {
    gpu *g = user;
    if (g->callers_allocator->allocate)
        return g->callers_allocator->allocate(g->callers_allocator->user, bytes);
    void *block = NULL;
    cudaError_t error = g->pool && !g->base.exports_memory
                            ? cudaMallocFromPoolAsync(&block, bytes, g->pool, stream_of(&g->base))
                            : cudaMalloc(&block, bytes);
    return gpu_check(&g->base, error) == AXEB_OK ? block : NULL;
}

static void release(void *user, void *block, size_t bytes) {
    gpu *g = user;
    if (g->callers_allocator->release) {
        (void)cudaStreamSynchronize(stream_of(&g->base));
        g->callers_allocator->release(g->callers_allocator->user, block, bytes);
    } else {
        (void)(g->pool ? cudaFreeAsync(block, stream_of(&g->base)) : cudaFree(block));
    }
}

static axeb_status trim(queue *q) {
    TRY(wait_for(q));
    return gpu_of(q)->pool ? gpu_check(q, cudaMemPoolTrimTo(gpu_of(q)->pool, 0)) : AXEB_OK;
}

axeb_allocator gpu_allocator(gpu *g) {
    return (axeb_allocator){.allocate = allocate, .release = release, .user = g};
}

enum cudaMemoryType gpu_memory_type(const void *address) {
    struct cudaPointerAttributes found;
    bool known = cudaPointerGetAttributes(&found, address) == cudaSuccess;
    return known ? found.type : cudaMemoryTypeUnregistered;
}

axeb_status gpu_copy(queue *q, void *to, const void *from, size_t bytes) {
    if (bytes == 0)
        return AXEB_OK;
    bool within_device = gpu_memory_type(to) == cudaMemoryTypeDevice &&
                         gpu_memory_type(from) == cudaMemoryTypeDevice;
    TRY(gpu_check(q, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(q))));
    return within_device ? AXEB_OK : wait_for(q);
}

axeb_status gpu_zero(queue *q, void *to, size_t bytes) {
    return gpu_check(q, cudaMemsetAsync(to, 0, bytes, stream_of(q)));
}

axeb_status gpu_fill_ones(queue *q, void *to, size_t bytes) {
    return gpu_check(q, cudaMemsetAsync(to, 0xFF, bytes, stream_of(q)));
}

/* ---- Faults that kernels find ---- */

axeb_status gpu_expect_faults(queue *q) {
    scratchpad *pad = gpu_of(q)->pad;
    return gpu_fill_ones(q, pad->findings, sizeof pad->findings);
}

axeb_status gpu_read_faults(queue *q, int count, int64_t *host_places) {
    TRY(gpu_copy(q, host_places, gpu_of(q)->pad->findings, (size_t)count * sizeof *host_places));
    for (int k = 0; k < count; k++)
        if (host_places[k] < 0)
            host_places[k] = NOWHERE;
    return AXEB_OK;
}

axeb_status gpu_read_value_faults(queue *q, value_faults *host_faults) {
    int64_t rows[VALUE_FAULTS] = {0};
    TRY(gpu_read_faults(q, VALUE_FAULTS, rows));
    *host_faults = (value_faults){rows[FOUND_ZERO_PIVOT], rows[FOUND_OVERFLOW],
                                  rows[FOUND_UNDERFLOW] != NOWHERE};
    return AXEB_OK;
}

const backend gpu_backend = {
    .dense = &gpu_dense_backend,
    .close = close_queue,
    .enter = enter,
    .leave = leave,
    .refuse_capture = refuse_capture,
    .wait = wait_for,
    .trim = trim,
    .copy = gpu_copy,
    .zero = gpu_zero,

    .norm = gpu_norm,
    .find_non_finite = gpu_find_non_finite,
    .gather = gpu_gather,
    .scatter_add = gpu_scatter_add,
    .convert = gpu_convert,
    .randomize = gpu_randomize,
    .scale = gpu_scale,
    .look_up = gpu_look_up,
    .combine = gpu_combine,
    .project = gpu_project,
    .expand = gpu_expand,

    .import_pattern = gpu_import_pattern,
    .sort_pattern = gpu_sort_pattern,
    .merge_values = gpu_merge_values,
    .multiply = gpu_multiply,
    .residual = gpu_residual,
    .invert_diagonal = gpu_invert_diagonal,
    .survey = gpu_survey,
    .order_by_colour = gpu_order_by_colour,
    .rearrange = gpu_rearrange,
    .list_foreign = gpu_list_foreign,
    .measure_excerpt = gpu_measure_excerpt,
    .copy_excerpt = gpu_copy_excerpt,
    .product_create = gpu_product_create,
    .product_step = gpu_product_step,
    .product_destroy = gpu_product_destroy,

    .count_levels = gpu_count_levels,
    .sweeps_create = gpu_sweeps_create,
    .sweeps_order = gpu_sweeps_order,
    .sweeps_place = gpu_sweeps_place,
    .eliminate = gpu_eliminate,
    .sweeps_load = gpu_sweeps_load,
    .sweeps_solve = gpu_sweeps_solve,
    .sweeps_destroy = gpu_sweeps_destroy,
};
