/* The device that a run measures, and its memory, reached without axeb. */
#ifndef BENCH_DEVICE_H
#define BENCH_DEVICE_H

#include "dense.h"
#include "random.h"
#include "row_sums.h"

/* A failure of any of these ends the program. */
typedef struct memory {
    void *(*allocate)(size_t bytes);
    void (*release)(void *block);
    void (*copy)(void *to, const void *from, size_t bytes); /* Either may be on the host. */
    void (*clear)(void *block, size_t bytes);
    void (*draw)(random_reals r);
    void (*sum_rows)(row_sums r);
    void (*wait)(void); /* Returns when the device is idle. */
} memory;

typedef struct device {
    axeb_device_info info;
    axeb_space space;
    int ordinal; /* K of cuda:K */
    int threads; /* axeb's, on the CPU; 0 on a GPU */
    const memory *memory;
    double bytes_per_ms; /* of a large copy, reads and writes together */
} device;

/* Finds the device that a value of --device names, and makes it current. */
device device_find(const char *name);

/* A new block of the device's memory that holds a copy of `host`. */
void *device_upload(const device *d, const void *host, size_t bytes);

/* The reverse, for free(). */
void *device_download(const device *d, const void *block, size_t bytes);

void device_release(const device *d, void *const *blocks, int count);

/* New matrices in the device's memory. The second holds the seeded sequence from `first` on. */
axeb_dense device_matrix(const device *d, axeb_type type, int64_t rows, int64_t cols);
axeb_dense device_random_matrix(const device *d, axeb_type type, int64_t rows, int64_t cols,
                                uint64_t first);

/* One that holds what axeb_data_load() reads, in double precision. */
axeb_dense device_read_matrix(const device *d, const char *source);

/* Makes cuda:`ordinal` current. Only in builds with CUDA. */
const memory *gpu_memory(int ordinal);

/* Returns if `status` is AXEB_OK, and otherwise exits with the context's message. */
void require(const axeb_context *context, axeb_status status);

/* A context with the options of the environment. */
axeb_context *new_context(void);

/* The same, set to work on this device with its threads. */
axeb_context *context_on(const device *d);

/* Sets an option that is a whole number, and exits if it is refused. */
void set_count(axeb_context *context, const char *key, int count);

/* Sets options given as "method=cg,precond=ic0", and exits if one is bad. */
void set_options(axeb_context *context, const char *list);

#endif
