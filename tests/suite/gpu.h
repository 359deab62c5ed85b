/* What a caller does with the CUDA runtime. A CUDA error fails the test. */
#ifndef AXEB_TEST_GPU_H
#define AXEB_TEST_GPU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Why no GPU can be tested, or NULL. It does not ask axeb, so a back end that will not load fails
 * the tests and does not skip them. */
const char *gpu_absence(void);

bool gpu_holds(const void *address);

/* Every bit of the new memory is set. */
void *gpu_allocate(size_t bytes);
void *gpu_allocate_managed(size_t bytes);
void gpu_free(void *block);
void *gpu_allocate_pinned(size_t bytes);
void gpu_free_pinned(void *block);
int64_t gpu_free_bytes(void); /* of the whole device */

/* Non-blocking: the default stream does not wait for it. */
void *gpu_stream_create(void);
void gpu_stream_destroy(void *stream);

/* Queues a copy between any two memories. */
void gpu_copy(void *to, const void *from, size_t bytes, void *stream);
/* Queues a pause, long enough for work on another stream to overtake this one. */
void gpu_pause(void *stream);
void gpu_wait(void *stream);

/* Work between the two goes into a graph, and does not run. The checking back end has no graphs. */
void gpu_capture_begin(void *stream);
void *gpu_capture_end(void *stream);
void gpu_graph_launch(void *graph, void *stream);
void gpu_graph_destroy(void *graph);

#endif
