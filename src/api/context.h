/* What the public calls share. */
#ifndef AXEB_CONTEXT_H
#define AXEB_CONTEXT_H

#include <string.h>

#include "options.h"
#include "ring.h"

/* libaxeb_mpi has a copy of the code that works on a context, and reaches the back ends through it.
 */
struct axeb_context {
    const char *version; /* these two come first in every release */
    message message;
    const driver *cpu_driver;
    options options, first_options;
    heap host, gpu_memory;
    heap pinned; /* without an allocator until the caller or the ring gives it one */
    axeb_allocator callers_gpu_allocator;
    void *stream;
    watch watch;

    queue *cpu, *gpu; /* each opened on first use */
    int gpu_ordinal;
    const driver *cuda;                    /* loaded on first use */
    unsigned long long libraries_searched; /* how many had been loaded when CUDA was not */
    axeb_device_info cpu_info;             /* filled on first use */

    /* Set by a grid or axeb_share_node(). The rank is -1 if unknown, and 0 threads are all that
     * there are. */
    int node_rank, share_of_threads;

    char account[ACCOUNT_BYTES]; /* of the latest solve, which may outlast its solver */

    ring ring;
    const queue *dense_queue; /* of the latest dense call */
    message device_reason;    /* likewise */
};

/* Refuses a NULL argument by its name. */
#define REQUIRE(context, pointer)                                                                  \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return FAIL(&(context)->message, AXEB_BAD_ARGUMENT, "%s: %s is NULL", __func__,        \
                        #pointer);                                                                 \
    } while (0)

static inline int context_threads(const axeb_context *context) {
    return context->options.threads ? (int)context->options.threads : context->share_of_threads;
}

/* As much as fits. snprintf() would be a tenth of a small solve. */
static inline void copy_text(char *to, size_t room, const char *text) {
    size_t length = strnlen(text, room - 1);
    memmove(to, text, length);
    to[length] = '\0';
}

/* The GPU whose memory holds `address`, or -1 for host memory. */
int context_locate(axeb_context *context, const void *address);

/* Refuses an address in GPU memory by its name. */
axeb_status require_on_host(axeb_context *context, const char *name, const void *address);

axeb_status check_space(axeb_context *context, axeb_space space);

#endif
