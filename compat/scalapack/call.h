/* The course of a routine that the whole grid calls: each rank checks its arguments and takes what
 * it needs, the ranks agree to go on, and all end with the same `info`. */
#ifndef AXEB_SCALAPACK_CALL_H
#define AXEB_SCALAPACK_CALL_H

#include "operand.h"
#include "report.h"

/* The entries of a short descriptor. */
enum { DTYPE = 1, CTXT, M, N, MB, NB, RSRC, CSRC, LLD };

enum { MOST_COMPARED = 24 };

typedef struct call {
    routine routine;
    blacs_grid blacs;
    MPI_Comm ranks;
    attachment *attached;
    int info;

    /* This rank's findings, until the ranks agree. */
    int bad_place;
    axeb_status status;
    const char *cause;
    int compared;
    int64_t values[MOST_COMPARED];
    int places[MOST_COMPARED];
} call;

/* Where a matrix's M, N and descriptor are among the arguments. IA and JA precede the last. */
typedef struct positions {
    int m, n, descriptor;
} positions;

/* Starts with the checks of the first matrix. False, with `info` set, outside its grid. */
bool call_begin(call *c, routine r, const operand *a, positions at);

void check_matrix(call *c, const operand *a, positions at);

/* ScaLAPACK's order of checks: this counts only if all before it have passed. */
void check_next(call *c, bool holds, int place);

/* The argument is bad unless every rank has this value. */
void check_same(call *c, int64_t value, int place);

/* NULL if the call has failed on this rank, or now does. The caller frees the block. */
void *call_allocate(call *c, int64_t count, size_t size);

/* Collective, in place. If MPI returns an error, the ranks have no way left to agree, so the job
 * ends. */
void call_reduce(const call *c, void *values, int count, MPI_Datatype type, MPI_Op op);

/* Collective. False, with `info` set, if any rank found anything wrong. */
bool call_agree(call *c);

/* These two take an outcome that every rank has. The first is true if there are results. */
bool call_accept(call *c, axeb_status status);
void call_fail(call *c, axeb_status status, const char *cause);

axeb_distributed call_matrix(const call *c, const operand *a);

/* Logs "axeb: pdgetrf m=5 n=5 on cpu" if AXEB_VERBOSE asks for it. */
void call_log(const call *c, bool had_work, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
