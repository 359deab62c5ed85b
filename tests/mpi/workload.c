#include "workload.h"

#include "grid_qr_suite.h"

enum { SIZE = 2 * BLOCK + 3 };

static axeb_status solve(int k, dense a) {
    dense b = random_dense(SIZE, k % 2 ? 1 : BLOCK + 1, 2);
    axeb_op op = k == 2 ? AXEB_TRANSPOSE : AXEB_PLAIN;
    answer s;
    if (k < 2) {
        s = grid_gesv(a, placing_at(3 * k), b, placing_at(k), &(factors){0});
    } else if (k == 2) {
        s = grid_getrs(op, lapack_getrf(a), placing_at(1), b, placing_at(3));
    } else {
        checked c = grid_solve(op, a, placing_at(0), b, placing_at(0), placing_at(3));
        s = (answer){c.status, 0, c.x};
    }
    if (s.status == AXEB_OK)
        assert_flawless(flaw_in_solution(s.x, op, a, b));
    return s.status;
}

/* It factors in single precision, refines a block of columns, and then falls back. */
static axeb_status refine(void) {
    dense a = near_identity(SIZE), b = too_large_to_refine(SIZE, BLOCK + 1, BLOCK);
    set_option("method", "refine");
    kept_lu f = grid_keep_lu(a, placing_at(3));
    set_option("method", NULL);
    if (f.status != AXEB_OK)
        return f.status;
    checked c = grid_solve_again(f, AXEB_PLAIN, b, placing_at(0), placing_at(0));
    if (c.status == AXEB_OK) {
        assert_true(c.report.fell_back);
        assert_flawless(flaw_in_refined(c.x, AXEB_PLAIN, a, b));
    }
    return c.status;
}

/* Between them, these two take every kind of room and of step that QR has. */
static axeb_status reflect(int k, dense a) {
    if (k == 0) {
        routed result = grid_qr(a, placing_at(3), NULL, placing_at(1));
        if (result.status == AXEB_OK)
            assert_flawless(flaw_in_qr(result.f, a));
        return result.status;
    }
    reflected h = lapack_geqrf(a);
    overwritten c = grid_ormqr(AXEB_RIGHT, AXEB_PLAIN, h, placing_at(0), a, placing_at(3));
    if (c.status == AXEB_OK)
        assert_flawless(
            flaw_in_agreement(c.a, lapack_ormqr(AXEB_RIGHT, AXEB_PLAIN, h, a), THRESHOLD));
    return c.status;
}

/* Each of the three brings `a` into the other matrix. */
static axeb_status move(int k, dense a) {
    dealt *from = deal(a, placing_at(1)), *to = deal(zero_dense(a.rows, a.cols), placing_at(3));
    axeb_dense *whole = placed(a);
    axeb_status status = together(k == 0   ? axeb_mpi_scatter(&to->part, whole, team.size - 1)
                                  : k == 1 ? axeb_mpi_redistribute(&from->part, &to->part)
                                           : axeb_mpi_swap(&from->part, &to->part));
    if (status == AXEB_OK)
        assert_flawless(flaw_in_share(to, a));
    return status;
}

axeb_status run_workload(int k) {
    size_t mark = mark_deferred();
    dense a = random_dense(k == DENSE_WORKLOADS - 1 ? 1 : SIZE, SIZE, 1);
    axeb_status status = k < 4                 ? solve(k, a)
                         : k < 6               ? reflect(k - 4, a)
                         : k == 6              ? refine()
                         : k < DENSE_WORKLOADS ? move(k - 7, a)
                                               : run_sparse_workload(k - DENSE_WORKLOADS);
    release_deferred(mark);
    return status;
}
