/* A GPU ends each system as the CPU does, solved or not. */
#include <stdlib.h>

#include "awkward.h"
#include "dense_suite.h"
#include "suite.h"

static void check_sparse(const char *kind, matrix a, vector b) {
    set_subject("%s", kind);
    set_option("device", "cpu");
    outcome on_cpu = solve(a, b);
    set_option("device", test.device);
    outcome on_gpu = solve(a, b);
    assert_status(on_gpu.status, on_cpu.status);
    assert_at_most(llabs(on_gpu.report.iterations - on_cpu.report.iterations),
                   2 + (double)on_cpu.report.iterations / 8);
}

TEST(devices_agree_on_each_ending_of_a_sparse_solve, IN_ALL_TYPES | GPU_ONLY | HOST_ARRAYS) {
    matrix a = convection(12);
    vector b = random_vector(a.rows, 1);
    check_sparse("whole factors", upside_down(a), b);
    name_plain_recipe(test.context);
    check_sparse("incomplete factors", a, b);
    check_sparse("a gap in the diagonal", upside_down(a), b);
    check_sparse("a pivot that vanishes", MATRIX(2, 1, 2, 2, 4), VECTOR(1, 1));
    check_sparse("NaN", a, scaled(NAN, b));
    check_sparse("b = 0", a, zeros(a.rows));
    set_option("max-iter", "2");
    check_sparse("the limit", a, b);
    set_option("max-iter", NULL), set_option("method", "cg"), set_option("precond", "none");
    check_sparse("a breakdown", MATRIX(2, 0, 1, -1, 0), VECTOR(1, 0));
    set_option("method", "direct");
    check_sparse("no solution", MATRIX(2, 1, 2, 2, 4), VECTOR(1, 1));
}

static void check_dense(const char *kind, dense a, axeb_status expected) {
    const char *devices[] = {"cpu", test.device};
    for (size_t k = 0; k < COUNT(devices); k++) {
        set_subject("%s on %s", kind, devices[k]);
        set_option("device", devices[k]);
        assert_status(dense_solve(AXEB_PLAIN, a, random_dense(a.rows, 2, 2)).status, expected);
    }
}

TEST(devices_agree_on_each_ending_of_a_dense_solve, IN_ALL_TYPES | GPU_ONLY | HOST_ARRAYS) {
    check_dense("square", random_dense(70, 70, 1), AXEB_OK);
    check_dense("tall", random_dense(90, 70, 1), AXEB_OK);
    check_dense("singular", tied_and_singular(70, 70), AXEB_SINGULAR);
    check_dense("deficient", tied_and_singular(90, 70), AXEB_RANK_DEFICIENT);
    check_dense("NaN", poisoned(random_dense(70, 70, 1), 69, 3, 0), AXEB_NON_FINITE);
    check_dense("tiny", grade(tied(70, 70), subnormal_exponent(), 0, 0), AXEB_OVERFLOW);
}
