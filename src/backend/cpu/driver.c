/* The CPU's queue, on which all work runs at once. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cpu.h"
#include "inner.h"

typedef struct cpu_queue {
    team_queue team;
    bool uses_avx2;
} cpu_queue;

static bool may_use_avx2(void) {
#ifdef __x86_64__
    const char *path = getenv("AXEB_CPU_PATH");
    bool forced = path && strcmp(path, "portable") == 0;
    return !forced && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return false;
#endif
}

bool cpu_uses_avx2(const queue *q) {
    return ((const cpu_queue *)q)->uses_avx2;
}

inner_loops loops_for(const queue *q, axeb_type type) {
    return FOR_PROCESSOR(q, loops)(type);
}

static void close_queue(queue *q) {
    free(q);
}

static axeb_status succeed(queue *q) {
    (void)q;
    return AXEB_OK;
}

static void leave(queue *q) {
    (void)q;
}

static const backend cpu_backend = {
    .dense = &cpu_dense,
    .close = close_queue,
    .enter = succeed,
    .leave = leave,
    .wait = succeed,
    .count_threads = team_size,
    .run_parts = team_run_parts,
    .copy = cpu_copy,
    .zero = cpu_zero,
    .norm = cpu_norm,
    .find_non_finite = cpu_find_non_finite,
    .gather = cpu_gather,
    .scatter_add = cpu_scatter_add,
    .convert = cpu_convert,
    .randomize = cpu_randomize,
    .scale = cpu_scale,
    .look_up = cpu_look_up,
    .combine = cpu_combine,
    .project = cpu_project,
    .expand = cpu_expand,
    .import_pattern = cpu_import_pattern,
    .sort_pattern = cpu_sort_pattern,
    .merge_values = cpu_merge_values,
    .multiply = cpu_multiply,
    .residual = cpu_residual,
    .invert_diagonal = cpu_invert_diagonal,
    .survey = cpu_survey,
    .order_by_colour = cpu_order_by_colour,
    .rearrange = cpu_rearrange,
    .list_foreign = cpu_list_foreign,
    .measure_excerpt = cpu_measure_excerpt,
    .copy_excerpt = cpu_copy_excerpt,
    .product_create = cpu_product_create,
    .product_step = cpu_product_step,
    .product_destroy = cpu_product_destroy,
    .sweeps_create = cpu_sweeps_create,
    .sweeps_order = cpu_sweeps_order,
    .sweeps_place = cpu_sweeps_place,
    .eliminate = cpu_eliminate,
    .sweeps_load = cpu_sweeps_load,
    .sweeps_solve = cpu_sweeps_solve,
    .sweeps_destroy = cpu_sweeps_destroy,
};

/* Leaves `model` as it is on a system that does not name its processor. */
static void read_model(axeb_device_info *info) {
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char line[256];
    while (fgets(line, sizeof line, file))
        if (sscanf(line, "model name : %111[^\n]", info->model) == 1)
            break;
    (void)fclose(file);
}

static axeb_status describe(int ordinal, axeb_device_info *info, message *m) {
    (void)ordinal, (void)m;
    *info = (axeb_device_info){
        .size = info->size,
        .name = "cpu",
        .model = "CPU",
        .memory_bytes = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
        .units = omp_get_max_threads(),
    };
    read_model(info);
    return AXEB_OK;
}

static axeb_status open_queue(int ordinal, const queue *shared, const axeb_allocator *callers,
                              queue **out) {
    (void)ordinal, (void)callers;
    /* Like its context, a queue outlives any one allocator, so it is not taken from the heap. */
    cpu_queue *cpu = malloc(sizeof *cpu);
    if (!cpu)
        return FAIL(shared->message, AXEB_OUT_OF_MEMORY, "out of host memory for the CPU's queue");
    *cpu = (cpu_queue){
        .team.queue = {.backend = &cpu_backend,
                       .name = "cpu",
                       .message = shared->message,
                       .host = shared->host,
                       .memory = shared->host,
                       .threads = shared->threads},
        .uses_avx2 = may_use_avx2(),
    };
    *out = &cpu->team.queue;
    return AXEB_OK;
}

const driver cpu_driver = {.version = AXEB_VERSION, .describe = describe, .open = open_queue};
