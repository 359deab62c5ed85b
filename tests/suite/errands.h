/* Errands are short jobs that between them make every public call. Tests run them short of memory,
 * from many threads, and over and over, and compare the bits of what they leave.
 *
 * An errand asserts nothing and uses nothing that the harness defers, so any thread may run it. */
#ifndef AXEB_TEST_ERRANDS_H
#define AXEB_TEST_ERRANDS_H

#include "dense_matrices.h"
#include "ledger.h"
#include "matrices.h"

/* ---- What errands work on ---- */

/* In host memory. Errands only read them. */
typedef struct supplies {
    axeb_csr definite, general, ragged;
    axeb_csr awkward, tiny;      /* these two have next to nothing on the diagonal */
    axeb_csr arrow, chain, trap; /* small: one fills in, one takes long, and one stops ILU(0) */
    dense square, near_identity, tall, wide;
    dense sides;           /* two columns, as long as any matrix here */
    dense too_large_sides; /* for "refine" */
    size_t room_bytes;     /* that any errand's arrays fit in */
    char folder[32];       /* for files; it ends with the test */
} supplies;

/* Sparse matrices have about side^2 rows, and dense ones that order. */
const supplies *supplies_of(int64_t side, int64_t order);
const supplies *small_supplies(void);

/* ---- Running them ---- */

/* What one thread needs for that. */
typedef struct runner {
    const supplies *has;
    const char *options; /* "key=value ...", for each errand before its own */
    axeb_context *context;
    void *stream;
    char *room, *mirror; /* one block in the memory under test, and its image on the host */
    size_t used;

    const struct errand *errand;
    bool expects_refusal; /* a call may run out of memory once, and is then made again */
    uint64_t digest;
    char flaw[1400]; /* the first; no call is made after it */
} runner;

typedef struct errand {
    const char *name;
    void (*run)(runner *r);
    const char *options;
    const char *account; /* words that its reports must have, to show that it took its route */
    bool has_other_ways; /* for want of memory it may solve otherwise, and so get other bits */
} errand;

/* Each ends with an errand that has no name. */
extern const errand sparse_errands[], dense_errands[], file_errands[];
/* Errand 0, 1, ... of all those; NULL after the last. */
const errand *errand_at(int index);
const errand *errand_named(const char *name);
enum { MOST_ERRANDS = 64 };

/* A runner starts without a context, and is used on the thread that started it. */
void runner_start(runner *r, const supplies *has, const char *options);
void runner_renew_context(runner *r);
void runner_stop(runner *r);
/* One that works in the test's context and on its stream, and ends with the test. */
runner *new_runner(const supplies *has, const char *options);

/* Returns a digest of every array and result, or leaves a flaw. */
uint64_t run_errand(runner *r, const errand *e);
void repeat_errand(runner *r, const errand *e, uint64_t digest);

#define assert_unflawed(r) assert_flawless((r)->flaw[0] ? (r)->flaw : NULL)

/* Runs the errand with allocation 1, 2, ... refused, until it needs no more. Returns how many there
 * were. On a grid one rank is the victim, and `anywhere` finds the largest of the ranks' values. */
int64_t sweep_errand(runner *r, const errand *e, ledger *l, bool is_victim,
                     int64_t (*anywhere)(int64_t));

/* ---- Writing them ---- */

/* The call must succeed, if need be at the second attempt. */
#define CALL(r, call) while (is_on_course(r) && must_repeat(r, call, #call))
bool is_on_course(runner *r);
bool must_repeat(runner *r, axeb_status status, const char *call);
void leave_flaw(runner *r, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* These give copies in the memory under test. Their last state goes into the digest. */
void *bring(runner *r, const void *host, size_t bytes);
void *bring_blank(runner *r, int64_t count, size_t size);
axeb_dense bring_dense(runner *r, dense a);
axeb_dense bring_blank_dense(runner *r, int64_t rows, int64_t cols);
axeb_dense bring_sides(runner *r, int64_t rows);
axeb_csr bring_csr(runner *r, axeb_csr a);

/* These put what is in host memory into the digest. */
void note(runner *r, const void *host, size_t bytes);
void note_report(runner *r, const axeb_report *report);

#endif
