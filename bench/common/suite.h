/* What a suite is, and what it is given. */
#ifndef BENCH_SUITE_H
#define BENCH_SUITE_H

#include "arguments.h"
#include "device.h"
#include "peer.h"

typedef struct session {
    arguments args;
    device device;
    const peer *peer;             /* NULL if there is none to time */
    const struct peer *library;   /* the same, but a dense suite has it with --no-peer too */
    const struct peer *auto_peer; /* that of the phase auto, or NULL */
    int ranks;                    /* the peer's */
} session;

struct output;

typedef struct suite {
    const char *name;
    bool is_dense;     /* Its checks need the peer's library, and its figures are rates. */
    bool has_no_rival; /* The peer is not timed. */
    const char *const *phases;
    int phase_count;
    const char *const *cpu_cases, *const *gpu_cases; /* Each list ends with NULL. */
    const char *source_prefix;              /* turns the name of such a case into its source */
    bool (*is_case_name)(const char *text); /* of any such case, listed or not; may be NULL */
    peer_module cpu_peer, gpu_peer;
    peer_module cpu_auto_peer; /* if the suite has the phase auto */

    /* Measures the wanted phases of one case, and prints their results. */
    void (*run_case)(const session *s, struct output *out, const char *name, const char *source);
} suite;

#define DENSE_SUITE                                                                                \
    .is_dense = true, .source_prefix = "", .cpu_peer = {"openblas", "OpenBLAS"},                   \
    .gpu_peer = {"cusolver", "cuSOLVER"}

extern const suite sparse_suite, lu_suite, qr_suite, refine_suite, panel_suite;

static inline const char *const *own_cases(const suite *s, const device *d) {
    return d->space == AXEB_GPU ? s->gpu_cases : s->cpu_cases;
}

#endif
