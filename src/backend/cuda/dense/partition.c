/* A product on FP16 tensor cores keeps its multiprocessors until it ends, so stream priorities
 * cannot make room for a panel beside it. A green context confines it to some of them instead. */
#include <cuda.h>
#include <stdlib.h>

#include "dense.h"

#if CUDA_VERSION >= 12040

typedef struct partition {
    CUgreenCtx context;
    int multiprocessors;
    CUresult (*get_device)(CUdevice *, int);
    CUresult (*get_resource)(CUdevice, CUdevResource *, CUdevResourceType);
    CUresult (*split)(CUdevResource *, unsigned *, const CUdevResource *, CUdevResource *, unsigned,
                      unsigned);
    CUresult (*describe)(CUdevResourceDesc *, CUdevResource *, unsigned);
    CUresult (*create)(CUgreenCtx *, CUdevResourceDesc, CUdevice, unsigned);
    CUresult (*create_stream)(CUstream *, CUgreenCtx, unsigned, int);
    CUresult (*destroy)(CUgreenCtx);
} partition;

static bool load(partition *p) {
    void *library = loaded_driver();
    return find_function(library, (void *)&p->get_device, "cuDeviceGet") &&
           find_function(library, (void *)&p->get_resource, "cuDeviceGetDevResource") &&
           find_function(library, (void *)&p->split, "cuDevSmResourceSplitByCount") &&
           find_function(library, (void *)&p->describe, "cuDevResourceGenerateDesc") &&
           find_function(library, (void *)&p->create, "cuGreenCtxCreate") &&
           find_function(library, (void *)&p->create_stream, "cuGreenCtxStreamCreate") &&
           find_function(library, (void *)&p->destroy, "cuGreenCtxDestroy");
}

static bool divide(partition *p, int ordinal, int spared) {
    CUdevice device = 0;
    CUdevResource whole = {0}, cluster = {0}, rest = {0};
    CUdevResourceDesc description = NULL;
    unsigned groups = 1;
    bool made = !p->get_device(&device, ordinal) &&
                !p->get_resource(device, &whole, CU_DEV_RESOURCE_TYPE_SM) &&
                !p->split(&cluster, &groups, &whole, &rest,
                          CU_DEV_SM_RESOURCE_SPLIT_MAX_POTENTIAL_CLUSTER_SIZE, (unsigned)spared) &&
                rest.sm.smCount >= 4 * cluster.sm.smCount && !p->describe(&description, &rest, 1) &&
                !p->create(&p->context, description, device, CU_GREEN_CTX_DEFAULT_STREAM);
    p->multiprocessors = (int)rest.sm.smCount;
    return made;
}

partition *partition_create(int ordinal, int spared) {
    partition *p = spared > 0 ? calloc(1, sizeof *p) : NULL;
    if (p && load(p) && divide(p, ordinal, spared))
        return p;
    free(p);
    return NULL;
}

void partition_destroy(partition *p) {
    if (p)
        (void)p->destroy(p->context);
    free(p);
}

void partition_confine(const partition *p, gpu *lane, int priority) {
    CUstream stream = NULL;
    lane->is_confined =
        p && !p->create_stream(&stream, p->context, CU_STREAM_NON_BLOCKING, priority);
    if (lane->is_confined)
        lane->base.stream = stream, lane->multiprocessors = p->multiprocessors;
}

#else

struct partition *partition_create(int ordinal, int spared) {
    (void)ordinal, (void)spared;
    return NULL;
}

void partition_destroy(struct partition *p) {
    (void)p;
}

void partition_confine(const struct partition *p, gpu *lane, int priority) {
    (void)p, (void)lane, (void)priority;
}

#endif
