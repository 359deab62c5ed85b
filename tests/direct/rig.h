/* Queues with heaps that can refuse, and matrices to factor on them. */
#ifndef AXEB_TEST_DIRECT_RIG_H
#define AXEB_TEST_DIRECT_RIG_H

#include <complex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "direct.h"

#define assert_ok(call) assert_int_equal(call, AXEB_OK)
#define EACH_TYPE(type) for (axeb_type type = AXEB_FLOAT; type_is_known(type); (type)++)

extern const driver *gpu_driver; /* NULL to run on the CPU */

typedef struct rig {
    message message;
    heap host, device;
    axeb_allocator no_allocator;
    int64_t allocations, refused; /* on the host, counted from 1 */
    queue *q, *cpu;
    arena on_host, on_device;
    csr a, resident; /* one matrix, in both memories */
} rig;

void rig_open(rig *r);
void rig_close(rig *r);

/* NAN where nothing is stored. */
typedef double complex formula(int32_t n, int32_t i, int32_t j);

/* The rows are a square mesh. It is not symmetric, but has a dominant diagonal. */
formula mesh;
/* The same with its rows shuffled, and scaled far apart. */
formula shuffled_mesh;
formula full;

/* The second needs the same pattern. A real type takes the real parts. */
void rig_matrix(rig *r, axeb_type type, int32_t n, formula *entry);
void rig_values(rig *r, formula *entry);

direct *rig_factor(rig *r);

/* Solves op(A) x = b in place, for a known x. *error is the largest in an entry of x. */
axeb_status rig_solve(rig *r, direct *d, axeb_op op, double *error);
void assert_solves(rig *r, direct *d);
void assert_says(const rig *r, const char *words);

int run_solve_tests(void);
int run_failure_tests(void);
int run_fill_tests(void);

#endif
