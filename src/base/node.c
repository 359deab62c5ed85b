#include "node.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "span.h"

/* The number with which a variable begins, or -1. */
static int leading_number(const char *variable) {
    const char *text = getenv(variable);
    char *end = NULL;
    long number = text ? strtol(text, &end, 10) : -1;
    return end == text || number < 0 || number >= INT32_MAX ? -1 : (int)number;
}

bool ask_launcher(int *node_rank, int *node_size) {
    static const char *const variables[][2] = {
        {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
        {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
        {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
        {"PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
        {"SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"}};
    for (size_t k = 0; k < sizeof variables / sizeof *variables; k++) {
        int rank = leading_number(variables[k][0]), size = leading_number(variables[k][1]);
        if (rank >= 0 && size > 0) {
            *node_rank = rank, *node_size = (int)larger(size, rank + 1);
            return true;
        }
    }
    return false;
}

static int cores_of(pid_t process) {
    cpu_set_t cores;
    return sched_getaffinity(process, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 0;
}

/* A rank may be bound to cores of its own, but its launcher has all that the job does. */
int share_of_threads(int node_size) {
    if (node_size <= 1 || getenv("OMP_NUM_THREADS"))
        return 0;
    int own = cores_of(0);
    return (int)larger(1, smaller(own, larger(own, cores_of(getppid())) / node_size));
}

/* Without a limit, the file is missing or holds "max". */
static int64_t container_memory(void) {
    char text[32] = "";
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "re");
    int64_t bytes = file && fgets(text, sizeof text, file) ? strtoll(text, NULL, 10) : 0;
    if (file)
        (void)fclose(file);
    return bytes > 0 ? bytes : INT64_MAX;
}

int64_t machine_memory(void) {
    return smaller((int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), container_memory());
}

int64_t share_of_memory(void) {
    int node_rank = 0, node_size = 1;
    (void)ask_launcher(&node_rank, &node_size);
    return machine_memory() / node_size;
}
