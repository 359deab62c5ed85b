/* Finding, choosing and opening devices. */
#ifndef AXEB_DEVICES_H
#define AXEB_DEVICES_H

#include "call.h"

axeb_status open_cpu(axeb_context *context, queue **opened);
/* The ordinal may be DEVICE_ANY_GPU, for the one that is open or else the default. */
axeb_status open_gpu(axeb_context *context, int64_t ordinal, queue **opened);

/* Sets up the ring of a context whose GPU is open, as the options say. */
axeb_status ready_ring(axeb_context *context);

const axeb_device_info *cpu_info(axeb_context *context);

/* The GPU that holds any of the arrays, or -1. */
int home_of(axeb_context *context, const array *arrays, int count);

/* The queue for arrays with that home, by the option "device". "auto" sends host arrays to a GPU
 * unless there is an `objection`. If it takes the CPU, `reason` says why, and is otherwise empty.
 */
axeb_status choose_queue(axeb_context *context, int home, const char *objection, queue **chosen,
                         message *reason);

extern const char too_small_to_start[];

#endif
