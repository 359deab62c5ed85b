/* The one table of options, which feeds C, the command line and the environment. */
#ifndef AXEB_OPTIONS_H
#define AXEB_OPTIONS_H

#include "status.h"

/* Each enum follows the order of its option's words in the table. */
enum { DEVICE_AUTO = -3, DEVICE_CPU = -2, DEVICE_ANY_GPU = -1 }; /* or K, for cuda:K */
enum {
    METHOD_AUTO,
    METHOD_CG,
    METHOD_BICGSTAB,
    METHOD_GMRES,
    METHOD_DIRECT,
    METHOD_LU,
    METHOD_QR,
    METHOD_REFINE
};
enum {
    PRECOND_AUTO,
    PRECOND_NONE,
    PRECOND_JACOBI,
    PRECOND_ILU0,
    PRECOND_IC0,
    PRECOND_ILUK,
    PRECOND_ILUT
};
enum { ORDERING_AUTO, ORDERING_NATURAL, ORDERING_RCM, ORDERING_MULTICOLOR };
enum { CHOICE_AUTO, CHOICE_OFF, CHOICE_ON };
enum { PRECISION_AUTO, PRECISION_DOUBLE, PRECISION_SINGLE };
enum { RELATIVE_TO_RHS, RELATIVE_TO_INITIAL };
enum { SCHWARZ_AUTO, SCHWARZ_ADDITIVE, SCHWARZ_RESTRICTED };
enum { TRANSPORT_AUTO, TRANSPORT_NCCL, TRANSPORT_MPI, TRANSPORT_RING };

enum { MOST_RING_FRAGMENTS = 16 };

typedef struct options {
    int64_t device, method, precond, ordering, factor_precision, relative_to;
    int64_t max_iter, threads, profile;
    int64_t block, no_pivot, no_checks, ring_fragments, ring_fragment_bytes;
    int64_t transport, message_bytes, overlap, schwarz;
    int64_t matching, scaling, fill_level, restart, no_direct, max_memory;
    double drop_tolerance, max_fill, relaxation;
    double rtol, atol; /* a negative rtol stands for the default of the matrix's type */
} options;

/* The defaults, and then what the environment sets. */
axeb_status options_init(options *o, message *m);

/* A NULL value restores the default. On failure nothing changes. */
axeb_status options_set(options *o, const char *key, const char *value, message *m);

/* The residual norm that meets "rtol", as a part of `reference`, or "atol". */
double options_tolerance(const options *o, axeb_type type, double reference);
double options_default_rtol(axeb_type type);

const axeb_option_info *options_describe(int index);

#endif
