#include "devices.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "module.h"
#include "node.h"

const char too_small_to_start[] = "a system this small is solved before a GPU has started";

/* Only a static archive has the back end within it. */
extern const driver axeb_cuda_driver __attribute__((weak, visibility("hidden")));

/* Otherwise it lies beside this library, and stays loaded: CUDA does not survive unloading. */
static axeb_status load_cuda(axeb_context *context) {
    if (&axeb_cuda_driver)
        context->cuda = &axeb_cuda_driver;
    if (context->cuda)
        return AXEB_OK;
    static const module back_end = {"CUDA back end", "libaxeb_cuda.so", "axeb_cuda_driver", NULL};
    const void *cuda = NULL;
    TRY(module_load(back_end, context->cpu_driver, &context->message, &cuda));
    context->cuda = cuda;
    return AXEB_OK;
}

typedef struct driver_search {
    unsigned long long searched_before, loaded;
    bool found;
} driver_search;

static int find_nvidia_driver(struct dl_phdr_info *library, size_t size, void *argument) {
    (void)size;
    driver_search *s = argument;
    s->loaded = library->dlpi_adds;
    s->found = strstr(library->dlpi_name, "libcuda.so") != NULL;
    return s->found || s->loaded == s->searched_before;
}

/* A process without NVIDIA's driver has no GPU memory, and need not start CUDA to learn that. */
static bool may_use_cuda(axeb_context *context) {
    if (context->cuda)
        return true;
    driver_search search = {.searched_before = context->libraries_searched};
    (void)dl_iterate_phdr(find_nvidia_driver, &search);
    if (!search.found)
        context->libraries_searched = search.loaded;
    return search.found;
}

int context_locate(axeb_context *context, const void *address) {
    if (!may_use_cuda(context))
        return -1;
    if (!context->cuda) {
        message kept = context->message;
        if (load_cuda(context) != AXEB_OK) {
            context->message = kept;
            return -1;
        }
    }
    return context->cuda->locate(address);
}

/* MPI may load the driver into a process that never uses it. */
static bool thread_uses_cuda(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), *current = NULL;
    if (!library)
        return false;
    int (*get_context)(void **) = NULL;
    *(void **)&get_context = dlsym(library, "cuCtxGetCurrent");
    bool uses = get_context && get_context(&current) == 0 && current;
    (void)dlclose(library);
    return uses;
}

axeb_status axeb_wait_for_gpus(axeb_context *context) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    if (!may_use_cuda(context))
        return AXEB_OK;
    message *m = &context->message;
    if (load_cuda(context) == AXEB_OK)
        return context->cuda->finish(m);
    if (thread_uses_cuda())
        return FAIL(m, AXEB_NO_DEVICE, "the program uses a GPU, but %s", m->text);
    return AXEB_OK;
}

axeb_status axeb_share_node(axeb_context *context) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    int node_size = 1;
    if (ask_launcher(&context->node_rank, &node_size))
        context->share_of_threads = share_of_threads(node_size);
    return AXEB_OK;
}

axeb_status require_on_host(axeb_context *context, const char *name, const void *address) {
    if (address && context_locate(context, address) >= 0)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT, "%s must be in host memory", name);
    return AXEB_OK;
}

axeb_status check_space(axeb_context *context, axeb_space space) {
    if (space != AXEB_HOST && space != AXEB_GPU && space != AXEB_PINNED)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT, "%d is not a memory space", (int)space);
    return AXEB_OK;
}

axeb_status open_cpu(axeb_context *context, queue **opened) {
    queue shared = {.message = &context->message, .host = &context->host, .memory = &context->host};
    if (!context->cpu)
        TRY(context->cpu_driver->open(0, &shared, NULL, &context->cpu));
    context->cpu->threads = context_threads(context);
    *opened = context->cpu;
    return AXEB_OK;
}

/* By the context's rank on its node, or if it has none, the calling thread's. */
static axeb_status default_gpu(axeb_context *context, int *ordinal) {
    TRY(load_cuda(context));
    int count = context->node_rank < 0 ? 0 : context->cuda->count();
    *ordinal = count > 0 ? context->node_rank % count : context->cuda->current();
    return AXEB_OK;
}

axeb_status open_gpu(axeb_context *context, int64_t ordinal, queue **opened) {
    if (context->gpu && ordinal != DEVICE_ANY_GPU && ordinal != context->gpu_ordinal)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT,
                    "this context already works on %s; make another for cuda:%d",
                    context->gpu->name, (int)ordinal);
    if (!context->gpu) {
        queue shared = {.message = &context->message,
                        .host = &context->host,
                        .memory = &context->gpu_memory,
                        .stream = context->stream};
        context->gpu_ordinal = (int)ordinal;
        TRY(ordinal == DEVICE_ANY_GPU ? default_gpu(context, &context->gpu_ordinal)
                                      : load_cuda(context));
        TRY(context->cuda->open(context->gpu_ordinal, &shared, &context->callers_gpu_allocator,
                                &context->gpu));
    }
    *opened = context->gpu;
    return AXEB_OK;
}

axeb_status ready_ring(axeb_context *context) {
    queue *gpu = context->gpu, *cpu = NULL;
    TRY(open_cpu(context, &cpu));
    if (!context->pinned.allocator.allocate)
        context->pinned.allocator = gpu->backend->dense->pinned_allocator(gpu);
    return ring_configure(&context->ring, gpu, cpu, context->options.ring_fragments,
                          context->options.ring_fragment_bytes);
}

const axeb_device_info *cpu_info(axeb_context *context) {
    if (context->cpu_info.units == 0)
        (void)context->cpu_driver->describe(0, &context->cpu_info, &context->message);
    return &context->cpu_info;
}

int home_of(axeb_context *context, const array *arrays, int count) {
    int home = -1;
    if (!may_use_cuda(context))
        return home;
    for (int k = 0; k < count && home < 0; k++)
        if (arrays[k].length > 0)
            home = context_locate(context, arrays[k].address);
    return home;
}

axeb_status choose_queue(axeb_context *context, int home, const char *objection, queue **chosen,
                         message *reason) {
    int64_t wanted = context->options.device;
    reason->text[0] = '\0';
    if (wanted == DEVICE_CPU)
        return open_cpu(context, chosen);
    if (wanted >= 0)
        return open_gpu(context, wanted, chosen);
    if (home >= 0 || wanted == DEVICE_ANY_GPU)
        return open_gpu(context, home >= 0 ? home : DEVICE_ANY_GPU, chosen);

    if (objection)
        copy_text(reason->text, sizeof reason->text, objection);
    else if (open_gpu(context, DEVICE_ANY_GPU, chosen) == AXEB_OK)
        return AXEB_OK;
    else
        *reason = context->message;
    return open_cpu(context, chosen);
}

axeb_status axeb_device_at(axeb_context *context, int index, axeb_device_info *info) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(context, info);
    if (index < 0 || info->size < sizeof info->size)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT,
                    "axeb_device_at needs an index of 0 or more, and info->size set");
    axeb_device_info found = {0};
    if (index == 0) {
        TRY(context->cpu_driver->describe(0, &found, &context->message));
    } else {
        TRY(load_cuda(context));
        TRY(context->cuda->describe(index - 1, &found, &context->message));
    }
    fill_sized(info, &found, sizeof found);
    return AXEB_OK;
}
