/* Finding and opening GPUs. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu.h"

enum { OLDEST_CAPABILITY = 75 };

static axeb_status require_device(int ordinal, message *m) {
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    (void)cudaGetLastError();
    if (error == cudaErrorInsufficientDriver)
        return FAIL(m, AXEB_NO_DEVICE, "there is no NVIDIA driver for CUDA %d (CUDA error %d)",
                    CUDART_VERSION / 1000, error);
    if (error != cudaSuccess)
        return FAIL(m, AXEB_NO_DEVICE, "no GPU can be used: %s (CUDA error %d)",
                    cudaGetErrorString(error), error);
    if (ordinal >= count)
        return FAIL(m, AXEB_NO_DEVICE, "there is no cuda:%d; the last GPU is cuda:%d", ordinal,
                    count - 1);
    return AXEB_OK;
}

static int attribute(int ordinal, enum cudaDeviceAttr which) {
    int value = 0;
    (void)cudaDeviceGetAttribute(&value, which, ordinal);
    return value;
}

static int capability_of(int ordinal) {
    return 10 * attribute(ordinal, cudaDevAttrComputeCapabilityMajor) +
           attribute(ordinal, cudaDevAttrComputeCapabilityMinor);
}

static axeb_status describe(int ordinal, axeb_device_info *info, message *m) {
    TRY(require_device(ordinal, m));
    struct cudaDeviceProp card;
    TRY(gpu_check(&(queue){.message = m}, cudaGetDeviceProperties(&card, ordinal)));
    *info = (axeb_device_info){.memory_bytes = (int64_t)card.totalGlobalMem,
                               .units = card.multiProcessorCount,
                               .capability = capability_of(ordinal)};
    (void)snprintf(info->name, sizeof info->name, "cuda:%d", (int16_t)ordinal);
    (void)snprintf(info->model, sizeof info->model, "%.*s", (int)sizeof info->model - 1, card.name);
    return AXEB_OK;
}

static int locate(const void *address) {
    struct cudaPointerAttributes found;
    if (cudaPointerGetAttributes(&found, address) != cudaSuccess) {
        (void)cudaGetLastError();
        return -1;
    }
    bool on_device = found.type == cudaMemoryTypeDevice || found.type == cudaMemoryTypeManaged;
    return on_device ? found.device : -1;
}

static int current(void) {
    int ordinal = 0;
    return cudaGetDevice(&ordinal) == cudaSuccess ? ordinal : 0;
}

static int count_devices(void) {
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    (void)cudaGetLastError();
    return error == cudaSuccess ? count : 0;
}

/* Calls of NVIDIA's driver, which unlike the runtime can tell of a GPU without starting it. */
typedef struct driver_calls {
    int (*get_context)(void **), (*set_context)(void *);
    int (*get_count)(int *), (*get_device)(int *device, int ordinal);
    int (*get_state)(int device, unsigned *flags, int *is_started);
} driver_calls;

bool find_function(void *library, void *slot, const char *name) {
    return library && (*(void **)slot = dlsym(library, name)) != NULL;
}

void *loaded_driver(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    if (library)
        (void)dlclose(library);
    return library;
}

static bool find_driver_calls(driver_calls *cu) {
    void *library = loaded_driver();
    return find_function(library, (void *)&cu->get_context, "cuCtxGetCurrent") &&
           find_function(library, (void *)&cu->set_context, "cuCtxSetCurrent") &&
           find_function(library, (void *)&cu->get_count, "cuDeviceGetCount") &&
           find_function(library, (void *)&cu->get_device, "cuDeviceGet") &&
           find_function(library, (void *)&cu->get_state, "cuDevicePrimaryCtxGetState");
}

static cudaError_t finish_other_devices(const driver_calls *cu, int finished) {
    cudaError_t error = cudaSuccess;
    int count = 0;
    if (cu->get_count(&count) != 0)
        return error;
    for (int k = 0, device = 0; !error && k < count && cu->get_device(&device, k) == 0; k++) {
        unsigned flags = 0;
        int is_started = false;
        if (k == finished || cu->get_state(device, &flags, &is_started) != 0 || !is_started)
            continue;
        error = cudaSetDevice(k);
        error = error ? error : cudaDeviceSynchronize();
    }
    return error;
}

static axeb_status finish(message *m) {
    driver_calls cu;
    void *context = NULL;
    if (!find_driver_calls(&cu) || cu.get_context(&context) != 0)
        return AXEB_OK;
    if (context)
        TRY(require_device(0, m));
    cudaError_t error = context ? cudaDeviceSynchronize() : cudaSuccess;
    error = error ? error : finish_other_devices(&cu, context ? current() : -1);
    (void)cu.set_context(context);
    return gpu_check(&(queue){.message = m}, error);
}

/* The pool keeps what is freed until the queue closes: mapping memory costs more than a set-up. */
static axeb_status create_pool(gpu *g) {
    if (!attribute(g->ordinal, cudaDevAttrMemoryPoolsSupported))
        return AXEB_OK;
    struct cudaMemPoolProps where = {
        .allocType = cudaMemAllocationTypePinned,
        .location = {.type = cudaMemLocationTypeDevice, .id = g->ordinal}};
    uint64_t keep = UINT64_MAX;
    TRY(gpu_check(&g->base, cudaMemPoolCreate(&g->pool, &where)));
    return gpu_check(&g->base,
                     cudaMemPoolSetAttribute(g->pool, cudaMemPoolAttrReleaseThreshold, &keep));
}

static axeb_status equip(gpu *g) {
    queue *q = &g->base;
    void *pad = NULL;
    const char *path = getenv("AXEB_CUDA_PATH");
    int capability = 0;
    TRY(gpu_backend.refuse_capture(q));
    TRY(gpu_capability_of_code(q, &capability));
    bool portable = path && strcmp(path, "portable") == 0;
    int card = capability_of(g->ordinal);
    g->fast_paths = capability >= 90 && !portable;
    g->shared_bytes =
        portable ? 1 << 16 : (size_t)attribute(g->ordinal, cudaDevAttrMaxSharedMemoryPerBlockOptin);
    g->slow_doubles = attribute(g->ordinal, cudaDevAttrSingleToDoublePrecisionPerfRatio) > 2;
    g->fast_doubles = g->fast_paths && card == 90 && !g->slow_doubles;
    g->fast_halves = !portable && (card == 80 || (card >= 90 && card < 120));
    TRY(create_pool(g));
    TRY(gpu_check(q, cudaMalloc(&pad, sizeof *g->pad)));
    g->pad = pad;
    return gpu_zero(q, g->pad, sizeof *g->pad);
}

static axeb_status open_queue(int ordinal, const queue *shared, const axeb_allocator *callers,
                              queue **out) {
    message *m = shared->message;
    TRY(require_device(ordinal, m));
    if (capability_of(ordinal) < OLDEST_CAPABILITY)
        return FAIL(m, AXEB_NO_DEVICE, "cuda:%d has compute capability %.1f, and axeb needs %.1f",
                    ordinal, capability_of(ordinal) / 10.0, OLDEST_CAPABILITY / 10.0);
    driver_calls cu;
    if (!find_driver_calls(&cu))
        return FAIL(m, AXEB_NO_DEVICE, "the NVIDIA driver's libcuda.so.1 cannot be found");
    gpu *g = malloc(sizeof *g);
    if (!g)
        return FAIL(m, AXEB_OUT_OF_MEMORY, "out of host memory");
    *g = (gpu){.base = *shared,
               .ordinal = ordinal,
               .get_context = cu.get_context,
               .set_context = cu.set_context,
               .multiprocessors = attribute(ordinal, cudaDevAttrMultiProcessorCount),
               .threads_per_multiprocessor =
                   attribute(ordinal, cudaDevAttrMaxThreadsPerMultiProcessor),
               .callers_allocator = callers};
    queue *q = &g->base;
    q->backend = &gpu_backend;
    q->memory->allocator = gpu_allocator(g);
    (void)snprintf(q->name, sizeof q->name, "cuda:%d", (int16_t)ordinal);

    axeb_status status = gpu_backend.enter(q);
    if (status == AXEB_OK) {
        status = equip(g);
        gpu_backend.leave(q);
    }
    if (status == AXEB_OK)
        *out = q;
    else
        gpu_backend.close(q);
    return status;
}

AXEB_API const driver axeb_cuda_driver = {.version = AXEB_VERSION,
                                          .describe = describe,
                                          .locate = locate,
                                          .current = current,
                                          .count = count_devices,
                                          .finish = finish,
                                          .open = open_queue};
