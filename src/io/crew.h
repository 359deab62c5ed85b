/* Host work in parts, on the threads of a CPU queue. Without a queue there is one part. */
#ifndef AXEB_CREW_H
#define AXEB_CREW_H

#include "backend.h"
#include "span.h"

enum { MOST_PARTS = 64 };

/* How many parts are worth making of `work`, counted in entries or bytes touched. */
static inline int crew_size(const queue *cpu, int64_t work) {
    return cpu ? (int)smaller(cpu->backend->count_threads(cpu, work), MOST_PARTS) : 1;
}

/* The parts may run in any order, or at once. */
static inline void crew_run(queue *cpu, int parts, host_task *run, void *job) {
    if (parts == 1)
        run(job, 0);
    else
        cpu->backend->run_parts(cpu, parts, run, job);
}

static inline span crew_share(int64_t count, int parts, int part) {
    return (span){count * part / parts, count * (part + 1) / parts};
}

#endif
