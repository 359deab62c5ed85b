/* The workspace of dense calls, and offsets beyond 32 bits. */
#include "dense_suite.h"
#include "ledger.h"

enum { N = 70, COLUMNS = 2 };

static axeb_status call_routine(void *which) {
    axeb_context *c = test.context;
    dense given = random_dense(N, N, 1);
    axeb_dense *a = placed(given), *b = placed(random_dense(N, COLUMNS, 2));
    axeb_pivots *pivots =
        placed_pivots(lapack_getrf(given).pivots, N, (layout){.wide_pivots = true});
    double results[3];
    switch (*(axeb_routine *)which) {
    case AXEB_GETRF:
        return axeb_getrf(c, a, pivots, NULL);
    case AXEB_GETRS:
        return axeb_getrs(c, AXEB_TRANSPOSE, a, pivots, b, NULL);
    case AXEB_GESV:
        return axeb_gesv(c, a, pivots, b, place(&(int){0}, sizeof(int)));
    case AXEB_LASWP:
        return axeb_laswp(c, a, pivots, 1, N, AXEB_FORWARD);
    case AXEB_LANGE:
        return axeb_lange(c, AXEB_NORM_INFINITY, a, results);
    case AXEB_GECON:
        return axeb_gecon(c, AXEB_NORM_ONE, a, 1, results);
    case AXEB_LOGDET:
        return axeb_logdet(c, a, pivots, results, results + 1);
    default:
        return axeb_dense_solve(c, AXEB_PLAIN, a, b, b, NULL);
    }
}

TEST(lu_takes_no_more_workspace_than_it_announces, IN_DOUBLE_TYPES) {
    for (axeb_routine routine = AXEB_GETRF; routine <= AXEB_DENSE_SOLVE; routine++) {
        set_subject("routine %d", (int)routine);
        ledger *l = start_counting(device_space());
        int64_t announced = -1;
        assert_ok(axeb_dense_workspace(test.context, routine, test.type, N, N, COLUMNS,
                                       test.gpu_arrays ? AXEB_GPU : AXEB_HOST, &announced));
        assert_ok(call_routine(&routine));
        assert_at_most(l->peak_bytes, announced);
        assert_at_most(announced, 2 * l->peak_bytes + 8192);
    }
}

/* B lies below A, with the same stride. */
static void check_stride(int64_t n, int64_t stride) {
    set_subject("n = %ld and a stride of %ld", n, stride);
    axeb_dense lu = axeb_submatrix(far_apart(2 * n, n, stride), 0, 0, n, n), x = lu;
    x.values = address_of(lu, n, 0);
    dense a = random_dense(n, n, 1);
    axeb_pivots *pivots = placed_pivots(NULL, n, PLAINLY);
    copy_columns(lu, a);
    assert_ok(axeb_getrf(test.context, &lu, pivots, NULL));
    assert_flawless(
        flaw_in_factors((factors){.lu = packed(lu), .pivots = read_pivots(pivots, n)}, a));

    for (int turn = 0; turn < 4; turn++) {
        axeb_op op = turn % 2 ? AXEB_CONJUGATE_TRANSPOSE : AXEB_PLAIN;
        dense b = random_dense(n, x.cols = turn < 2 ? n : 1, 2);
        copy_columns(x, b);
        assert_ok(axeb_getrs(test.context, op, &lu, pivots, &x, NULL));
        assert_flawless(flaw_in_solution(packed(x), op, a, b));
    }
}

TEST(lu_reaches_entries_beyond_32_bit_offsets, IN_ALL_TYPES | HOST_ARRAYS) {
    check_stride(140, (INT64_C(1) << 25) + 1);
}

TEST(lu_reaches_gpu_entries_beyond_32_bit_offsets, 1 << AXEB_FLOAT | GPU_ONLY | NATIVE_ARRAYS) {
    check_stride(140, (INT64_C(1) << 24) + 1);
}

/* BLAS takes a stride as an int. */
TEST(lu_takes_a_stride_beyond_32_bits, IN_DOUBLE | HOST_ARRAYS) {
    check_stride(70, (INT64_C(1) << 32) + 1);
}
