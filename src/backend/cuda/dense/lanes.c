/* The streams, events and copies of dense work, and the table of its entries. */
#include <stdlib.h>
#include <string.h>

#include "qr/qr.h"

/* Made on first use, and kept until the queue closes. */
struct dense_state {
    gpu lanes[LANES];
    dense_tools tools[LANES + 1]; /* the last are the queue's own */
    cudaEvent_t marks[MOST_MARKS];
    int *mailboxes;

    /* Made for the first split products. A lane that is not confined keeps its usual stream. */
    gpu splitting[LANES];
    struct partition *partition;
};

static axeb_status create_event(queue *q, cudaEvent_t *out) {
    return gpu_check(q, cudaEventCreateWithFlags(out, cudaEventDisableTiming));
}

static int priority_of(int lane) {
    int lowest = 0, highest = 0;
    (void)cudaDeviceGetStreamPriorityRange(&lowest, &highest);
    return lane == URGENT ? highest : lowest - (lane == BULK);
}

static axeb_status equip(queue *q, struct dense_state *d) {
    int cluster_size = find_cluster_size(q);
    TRY(gpu_check(
        q, cudaHostAlloc((void **)&d->mailboxes, sizeof(int[LANES + 1]), cudaHostAllocMapped)));
    for (int k = 0; k <= LANES; k++) {
        d->tools[k].cluster_size = cluster_size, d->tools[k].mailbox = &d->mailboxes[k];
        TRY(gpu_check(q, cudaMalloc(&d->tools[k].scratch, SCRATCH_BYTES)));
        TRY(create_event(q, &d->tools[k].event));
        if (k != IDLE)
            TRY(blas_create(q, &d->tools[k].blas));
    }
    for (int k = 0; k < LANES; k++) {
        cudaStream_t stream = NULL;
        TRY(gpu_check(
            q, cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority_of(k))));
        d->lanes[k] = *gpu_of(q);
        d->lanes[k].base.stream = stream;
        d->lanes[k].tools = &d->tools[k];
    }
    for (int k = 0; k < MOST_MARKS; k++)
        TRY(create_event(q, &d->marks[k]));
    return AXEB_OK;
}

void gpu_release_dense(gpu *g) {
    struct dense_state *d = g->dense;
    if (!d)
        return;
    for (int k = 0; k <= LANES; k++) {
        blas_destroy(d->tools[k].blas);
        (void)cudaFree(d->tools[k].scratch);
        if (d->tools[k].event)
            (void)cudaEventDestroy(d->tools[k].event);
    }
    for (int k = 0; k < LANES; k++)
        if (d->splitting[k].is_confined)
            (void)cudaStreamDestroy(d->splitting[k].base.stream);
    partition_destroy(d->partition);
    for (int k = 0; k < LANES && d->lanes[k].base.stream; k++)
        (void)cudaStreamDestroy(d->lanes[k].base.stream);
    for (int k = 0; k < MOST_MARKS && d->marks[k]; k++)
        (void)cudaEventDestroy(d->marks[k]);
    (void)cudaFreeHost(d->mailboxes);
    free(d);
    g->dense = NULL, g->tools = NULL;
}

static axeb_status prepare(queue *q) {
    gpu *g = gpu_of(q);
    if (g->dense)
        return AXEB_OK;
    g->dense = calloc(1, sizeof *g->dense);
    if (!g->dense)
        return FAIL(q->message, AXEB_OUT_OF_MEMORY, "out of host memory");
    g->tools = &g->dense->tools[LANES];
    axeb_status status = equip(q, g->dense);
    if (status != AXEB_OK)
        gpu_release_dense(g);
    return status;
}

/* What the pool keeps unused is free too. */
static axeb_status free_memory(queue *q, int64_t *host_bytes) {
    cudaMemPool_t pool = gpu_of(q)->pool;
    size_t unclaimed = 0, total = 0;
    uint64_t kept = 0, used = 0;
    TRY(gpu_check(q, cudaMemGetInfo(&unclaimed, &total)));
    if (pool) {
        TRY(gpu_check(q, cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &kept)));
        TRY(gpu_check(q, cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used)));
    }
    *host_bytes = (int64_t)(unclaimed + kept - used);
    return AXEB_OK;
}

/* ---- Lanes ---- */

static axeb_status lead(queue *earlier, queue *const *later, int count) {
    cudaEvent_t passed = tools_of(earlier)->event;
    TRY(gpu_check(earlier, cudaEventRecord(passed, stream_of(earlier))));
    for (int k = 0; k < count; k++)
        TRY(gpu_check(earlier, cudaStreamWaitEvent(stream_of(later[k]), passed, 0)));
    return AXEB_OK;
}

static axeb_status follow(queue *later, queue *earlier) {
    return lead(earlier, &later, 1);
}

static axeb_status overlap_on(queue *q, gpu *these, lane_work *work, void *argument) {
    queue *lanes[LANES];
    for (int k = 0; k < LANES; k++)
        lanes[k] = &these[k].base;
    TRY(lead(q, lanes, LANES));
    axeb_status status = work(argument, lanes);
    for (int k = 0; k < LANES; k++) {
        axeb_status joined = follow(q, lanes[k]);
        status = status == AXEB_OK ? joined : status;
    }
    return status;
}

static axeb_status overlap(queue *q, lane_work *work, void *argument) {
    return overlap_on(q, gpu_of(q)->dense->lanes, work, argument);
}

/* Only the urgent lane may use the multiprocessors that a strip needs. */
static void make_splitting_lanes(struct dense_state *d) {
    for (int k = 0; k < LANES; k++)
        d->splitting[k] = d->lanes[k], d->splitting[k].splits_products = true;
    d->partition = partition_create(d->lanes[URGENT].ordinal, d->tools[URGENT].cluster_size);
    for (int k = URGENT + 1; k < LANES; k++)
        partition_confine(d->partition, &d->splitting[k], priority_of(k));
}

/* The urgent lane's products have few columns, so it takes a third of the room. cuBLASLt wants
 * more alignment than a caller's allocator gives. */
static axeb_status overlap_splitting(queue *q, loan room, lane_work *work, void *argument) {
    enum { ALIGNMENT = 1024 };
    struct dense_state *d = gpu_of(q)->dense;
    if (!d->splitting[URGENT].tools)
        make_splitting_lanes(d);
    int64_t skipped = (int64_t)(-(uintptr_t)room.address % ALIGNMENT);
    room = (loan){(char *)room.address + skipped, room.bytes - skipped};
    int64_t third = room.bytes / 3 / ALIGNMENT * ALIGNMENT;
    d->tools[URGENT].room = (loan){room.address, third};
    d->tools[BULK].room = (loan){(char *)room.address + third, room.bytes - third};
    return overlap_on(q, d->splitting, work, argument);
}

/* ---- Copies ---- */

/* CUDA takes no pitch of 2 GB or more. So few such columns fit in memory that they go singly. */
static axeb_status copy(queue *q, view to, view from) {
    size_t size = type_size(to.type), height = (size_t)to.rows * size, cols = (size_t)to.cols;
    size_t to_pitch = (size_t)to.stride * size, from_pitch = (size_t)from.stride * size;
    if (view_is_empty(to))
        return AXEB_OK;
    if (cols == 1 || (to_pitch == height && from_pitch == height))
        return gpu_check(q, cudaMemcpyAsync(to.values, from.values, height * cols,
                                            cudaMemcpyDefault, stream_of(q)));
    if (to_pitch <= INT32_MAX && from_pitch <= INT32_MAX)
        return gpu_check(q, cudaMemcpy2DAsync(to.values, to_pitch, from.values, from_pitch, height,
                                              cols, cudaMemcpyDefault, stream_of(q)));
    for (span column = {0, 1}; column.begin < to.cols; column.begin++, column.end++)
        TRY(copy(q, view_columns(to, column), view_columns(from, column)));
    return AXEB_OK;
}

static void *pin(void *user, size_t bytes) {
    void *block = NULL;
    return gpu_check(user, cudaMallocHost(&block, bytes)) == AXEB_OK ? block : NULL;
}

static void unpin(void *user, void *block, size_t bytes) {
    (void)user, (void)bytes;
    (void)cudaFreeHost(block);
}

static axeb_allocator pinned_allocator(queue *q) {
    return (axeb_allocator){.allocate = pin, .release = unpin, .user = q};
}

static bool is_pinned(queue *q, const void *host_address) {
    (void)q;
    return gpu_memory_type(host_address) == cudaMemoryTypeHost;
}

static axeb_status mark(queue *q, int which) {
    return gpu_check(q, cudaEventRecord(gpu_of(q)->dense->marks[which], stream_of(q)));
}

static axeb_status wait_for_mark(queue *q, int which) {
    return gpu_check(q, cudaEventSynchronize(gpu_of(q)->dense->marks[which]));
}

static axeb_status is_done(queue *q, bool *done) {
    cudaError_t state = cudaStreamQuery(stream_of(q));
    *done = state == cudaSuccess;
    return state == cudaErrorNotReady ? AXEB_OK : gpu_check(q, state);
}

static axeb_status identify(queue *q, device_id *id) {
    struct cudaDeviceProp card;
    _Static_assert(sizeof card.uuid == sizeof *id, "a device's name is its UUID");
    TRY(gpu_check(q, cudaGetDeviceProperties(&card, gpu_of(q)->ordinal)));
    memcpy(id, &card.uuid, sizeof *id);
    return AXEB_OK;
}

const dense_backend gpu_dense_backend = {
    .prepare = prepare,
    .free_memory = free_memory,
    .overlap = overlap,
    .overlap_splitting = overlap_splitting,
    .follow = follow,

    .copy = copy,
    .copy_selected = gpu_copy_selected,
    .pinned_allocator = pinned_allocator,
    .is_pinned = is_pinned,
    .mark = mark,
    .wait_for_mark = wait_for_mark,
    .is_done = is_done,
    .identify = identify,

    .plan = gpu_plan,
    .factor_strip = gpu_factor_strip,
    .update = gpu_update,
    .swap_rows = gpu_swap_rows,
    .transpose_border = gpu_transpose_border,
    .update_transposed = gpu_update_transposed,

    .plan_qr = gpu_plan_qr,
    .reflect_strip = gpu_reflect_strip,
    .form_t = gpu_form_t,
    .gram = gpu_gram,
    .factor_gram = gpu_factor_gram,
    .rebuild_reflectors = gpu_rebuild_reflectors,
    .divide_by_upper = gpu_divide_by_upper,
    .multiply_by_upper = gpu_multiply_by_upper,
    .multiply = gpu_multiply_dense,
    .compose = gpu_compose,

    .solve_triangle = gpu_solve_triangle,
    .keep_signs = gpu_keep_signs,

    .rescale = gpu_rescale,
    .project_out = gpu_project_out,

    .clear_findings = gpu_clear_findings,
    .find = gpu_find,
    .measure = gpu_measure,

    .import_pivots = gpu_import_pivots,
    .export_pivots = gpu_export_pivots,
    .export_info = gpu_export_info,
};
