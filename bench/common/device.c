#include "device.h"

#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void host_copy(void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
}

static void host_clear(void *block, size_t bytes) {
    memset(block, 0, bytes);
}

void draw_on_host(random_reals r) {
    for (uint64_t i = 0; i < r.count; i++)
        draw(r, i);
}

static void host_sum_rows(row_sums r) {
    for (int64_t j = 0; j < r.cols; j++)
        for (int64_t i = 0; i < r.rows; i++)
            r.sums[i] += modulus_at(r, i, j);
}

static void host_wait(void) {}

static const memory host_memory = {allocate,     free,          host_copy, host_clear,
                                   draw_on_host, host_sum_rows, host_wait};

void require(const axeb_context *context, axeb_status status) {
    if (status != AXEB_OK)
        die((int)status / 100, "%s", context ? axeb_message(context) : axeb_status_name(status));
}

axeb_context *new_context(void) {
    axeb_context *context = NULL;
    axeb_status status = axeb_context_create(&context);
    require(context, status);
    return context;
}

void set_count(axeb_context *context, const char *key, int count) {
    char text[16];
    snprintf(text, sizeof text, "%d", count);
    require(context, axeb_set_option(context, key, text));
}

axeb_context *context_on(const device *d) {
    axeb_context *context = new_context();
    require(context, axeb_set_option(context, "device", d->info.name));
    if (d->threads)
        set_count(context, "threads", d->threads);
    return context;
}

void set_options(axeb_context *context, const char *list) {
    char *copy = allocate(strlen(list) + 1);
    memcpy(copy, list, strlen(list) + 1);
    char *rest;
    for (char *key = strtok_r(copy, ",", &rest); key; key = strtok_r(NULL, ",", &rest)) {
        char *equals = strchr(key, '=');
        if (!equals)
            die(EXIT_USAGE, "--set takes KEY=VALUE, as in precond=jacobi, not \"%s\"", key);
        *equals = '\0';
        if (strcmp(key, "device") == 0)
            die(EXIT_USAGE, "--set cannot change the device; use --device");
        require(context, axeb_set_option(context, key, equals + 1));
    }
    free(copy);
}

/* The index that axeb_device_at() has for a valid name. */
static int index_of(axeb_context *context, const char *name) {
    axeb_device_info first_gpu = {.size = sizeof first_gpu};
    if (strcmp(name, "auto") == 0)
        return axeb_device_at(context, 1, &first_gpu) == AXEB_OK ? 1 : 0;
    if (strcmp(name, "cpu") == 0)
        return 0;
    const char *colon = strchr(name, ':');
    return colon ? (int)(1 + strtol(colon + 1, NULL, 10)) : 1;
}

device device_find(const char *name) {
    axeb_context *context = new_context();
    require(context, axeb_set_option(context, "device", name));
    int index = index_of(context, name);
    device d = {.info.size = sizeof d.info, .space = AXEB_HOST, .memory = &host_memory};
    require(context, axeb_device_at(context, index, &d.info));
    axeb_context_destroy(context);
    if (index > 0) {
#ifdef AXEB_BENCH_CUDA
        d.space = AXEB_GPU;
        d.ordinal = index - 1;
        d.memory = gpu_memory(d.ordinal);
#else
        die(EXIT_MACHINE, "this axeb-bench was built without CUDA; use --device cpu");
#endif
    }
    return d;
}

void *device_upload(const device *d, const void *host, size_t bytes) {
    void *block = d->memory->allocate(bytes);
    d->memory->copy(block, host, bytes);
    return block;
}

void *device_download(const device *d, const void *block, size_t bytes) {
    void *host = allocate(bytes);
    d->memory->copy(host, block, bytes);
    return host;
}

void device_release(const device *d, void *const *blocks, int count) {
    for (int i = 0; i < count; i++)
        d->memory->release(blocks[i]);
}

axeb_dense device_matrix(const device *d, axeb_type type, int64_t rows, int64_t cols) {
    axeb_dense a = {type, rows, cols, .stride = rows};
    a.values = d->memory->allocate(dense_bytes(a));
    return a;
}

axeb_dense device_random_matrix(const device *d, axeb_type type, int64_t rows, int64_t cols,
                                uint64_t first) {
    axeb_dense a = device_matrix(d, type, rows, cols);
    d->memory->draw((random_reals){a.values, is_single(type), dense_reals(a), first});
    return a;
}

axeb_dense device_read_matrix(const device *d, const char *source) {
    axeb_context *context = new_context();
    axeb_data *data = NULL;
    axeb_dense a;
    require(context, axeb_data_load(context, source, &data));
    require(context, axeb_data_dense(data, &a));
    a.values = device_upload(d, a.values, dense_bytes(a));
    axeb_data_destroy(data);
    axeb_context_destroy(context);
    return a;
}
