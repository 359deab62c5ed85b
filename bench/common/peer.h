/* The library that axeb is compared with, loaded from a module beside the executable. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "device.h"
#include "support.h"

#include <limits.h>

/* The ways in which a peer may run a phase. */
enum { MOST_SETTINGS = 2 };

typedef struct peer {
    const char *name;

    /* Returns the number of MPI ranks, which is 1 without MPI, or 0 if the peer cannot start.
     * If the peer starts MPI, only rank 0 returns; the others follow its calls until stop(). */
    int (*start)(const device *d);
    void (*stop)(void);

    /* The peer's ways to run the sparse suite, FP64 first. */
    const struct sparse_contender *sparse;
    int sparse_count;

    /* For that suite's phases of the drop-in, or for those on ranks, where it runs OUR_SIDE too. */
    const struct sparse_contender *dropin, *on_ranks;
    const char *sparse_settings[MOST_SETTINGS];

    /* For its phase auto. */
    const struct sparse_racer *racer;

    const struct grid_contender *grid;
    const struct lu_contender *lu;
    const struct qr_peer *qr;
    const struct gesv_peer *gesv;

    /* For the checks and floors of the dense suites, in the device's memory: c -= a b, c += a^H b,
     * and the Frobenius norm, which is not finite if an entry is not. */
    outcome (*subtract_product)(axeb_dense a, axeb_dense b, axeb_dense c);
    outcome (*add_adjoint_product)(axeb_dense a, axeb_dense b, axeb_dense c);
    outcome (*norm)(axeb_dense a, double *result);

    /* For a floor, where there is FP16: c -= a b in floats, but with each float of a and b read as
     * two halves, which doubles the depth. */
    outcome (*subtract_half_product)(axeb_dense a, axeb_dense b, axeb_dense c);
} peer;

typedef struct peer_module {
    const char *stem; /* of axeb-bench-STEM.so */
    const char *library;
} peer_module;

/* The one symbol that a module exports. */
extern __attribute__((visibility("default"))) const peer axeb_bench_peer;

/* The path of a file in the folder of this executable. */
void path_beside(char path[PATH_MAX], const char *name);

/* Loads and starts a peer, and sets *ranks. If there is none, says why on standard
 * error and returns NULL. */
const peer *peer_start(peer_module module, const device *d, int *ranks);

#endif
