/* In the least orders, the rounding of a residual is as large as dsgesv lets the residual be. */
#include "refine_suite.h"

TEST(lu_refine_does_not_fall_back_from_rounding_in_tiny_systems, IN_DOUBLE_TYPES | HOST_ARRAYS) {
    for (int k = 0; k < 60; k++) {
        size_t mark = mark_deferred();
        int64_t n = 1 + k % 3 / 2;
        dense a = dominant(n, n), b = random_dense(n, 1, k);
        set_subject("n = %ld and seed %d", n, k);
        check_refined(solve_by("refine", AXEB_PLAIN, a, b), AXEB_PLAIN, a, b);
        release_deferred(mark);
    }
}
