/* Stands in for gpu_cuda.c in a build without CUDA, where no test reaches for a GPU. */
#include <stdlib.h>

#include "gpu.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

const char *gpu_absence(void) {
    return "this build has no CUDA back end";
}

bool gpu_holds(const void *address) {
    return false;
}

/* clang-format off */
void *gpu_allocate(size_t bytes) { abort(); }
void *gpu_allocate_managed(size_t bytes) { abort(); }
void gpu_free(void *block) { abort(); }
void *gpu_allocate_pinned(size_t bytes) { abort(); }
void gpu_free_pinned(void *block) { abort(); }
int64_t gpu_free_bytes(void) { abort(); }
void *gpu_stream_create(void) { abort(); }
void gpu_stream_destroy(void *stream) { abort(); }
void gpu_copy(void *to, const void *from, size_t bytes, void *stream) { abort(); }
void gpu_pause(void *stream) { abort(); }
void gpu_wait(void *stream) { abort(); }
void gpu_capture_begin(void *stream) { abort(); }
void *gpu_capture_end(void *stream) { abort(); }
void gpu_graph_launch(void *graph, void *stream) { abort(); }
void gpu_graph_destroy(void *graph) { abort(); }
/* clang-format on */

/* NOLINTEND(misc-unused-parameters) */
