#include "threads.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>

typedef struct chain {
    int threads; /* from this one on */
    void (*work)(void *job);
    void *job;
    const pthread_attr_t *how;
} chain;

/* Each thread starts the next, so a refusal just ends the chain. */
static void *take_part(void *link) {
    chain rest = *(const chain *)link;
    pthread_t next;
    int has_next = --rest.threads > 0 && pthread_create(&next, rest.how, take_part, &rest) == 0;
    rest.work(rest.job);
    if (has_next)
        pthread_join(next, NULL);
    return NULL;
}

/* OMP_PROC_BIND ties the caller to one place, which its helpers would inherit. */
static void allow_all_places(pthread_attr_t *how) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (int place = 0; place < omp_get_num_places(); place++) {
        int ids[CPU_SETSIZE], count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE)
            return;
        omp_get_place_proc_ids(place, ids);
        for (int k = 0; k < count; k++)
            CPU_SET((size_t)ids[k], &cores);
    }
    if (CPU_COUNT(&cores) > 0)
        (void)pthread_attr_setaffinity_np(how, sizeof cores, &cores);
}

void run_on_threads(int threads, void (*work)(void *job), void *job) {
    pthread_attr_t how;
    pthread_attr_init(&how);
    allow_all_places(&how);
    take_part(&(chain){threads, work, job, &how});
    pthread_attr_destroy(&how);
}
