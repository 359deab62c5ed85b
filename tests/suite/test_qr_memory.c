/* The memory that the QR calls take, and the places and moments at which they find their arrays. */
#include "ledger.h"
#include "qr_suite.h"

enum { COLUMNS = 2 };

typedef struct job {
    axeb_routine routine;
    int64_t rows, cols;
} job;

static axeb_status run_job(void *argument) {
    const job *j = argument;
    dense a = random_dense(j->rows, j->cols, 1), b = random_dense(j->rows, COLUMNS, 2);
    reflected h = {.qr = a, .tau = zero_dense(steps_of(a), 1)};
    resize_ring(2, 1 << 16); /* each new context fills one */
    switch (j->routine) {
    case AXEB_GEQRF:
        return geqrf(a, PLAINLY).status;
    case AXEB_ORGQR:
        return orgqr(h, steps_of(a), steps_of(a), PLAINLY).status;
    case AXEB_ORMQR:
        return ormqr(AXEB_LEFT, AXEB_PLAIN, h, b, PLAINLY).status;
    case AXEB_QR:
        return thin_factors(THIN, a, PLAINLY).status;
    case AXEB_GELS:
        return gels(AXEB_PLAIN, &a, b, PLAINLY).status;
    default:
        return dense_solve(AXEB_PLAIN, a, b).status;
    }
}

/* Only a tall matrix holds a Q. */
static void for_each_job(int64_t rows, int64_t cols, void (*check)(job)) {
    for (axeb_routine routine = AXEB_DENSE_SOLVE; routine <= AXEB_GELS; routine++) {
        size_t mark = mark_deferred();
        axeb_context *original = test.context;
        set_subject("routine %d on %ld x %ld", (int)routine, rows, cols);
        check((job){routine, rows, routine == AXEB_ORGQR ? least(rows, cols) : cols});
        release_deferred(mark);
        test.context = original;
    }
}

static void check_refused_allocations(job j) {
    refuse_each_allocation(device_space(), run_job, &j);
}

TEST(qr_reports_each_refused_allocation_and_leaks_nothing, IN_DOUBLE) {
    for_each_job(70, 20, check_refused_allocations);
    refuse_each_allocation(device_space(), run_job, &(job){AXEB_QR, 1500, strip_width() + 9});
    refuse_each_allocation(device_space(), run_job, &(job){AXEB_GELS, 20, 70});
    refuse_each_allocation(device_space(), run_job, &(job){AXEB_DENSE_SOLVE, 20, 70});
}

TEST(qr_reports_each_refused_host_allocation_beside_a_gpu, IN_DOUBLE | GPU_ONLY | HOST_ARRAYS) {
    refuse_each_allocation(AXEB_HOST, run_job, &(job){AXEB_DENSE_SOLVE, 70, 20});
    refuse_each_allocation(AXEB_PINNED, run_job, &(job){AXEB_QR, 70, 20});
}

TEST(qr_leaves_a_as_it_was_after_a_refused_allocation, IN_DOUBLE) {
    dense a = random_dense(70, 20, 1);
    ledger *l = start_counting(device_space());
    axeb_status status = AXEB_OUT_OF_MEMORY;
    int64_t call = 0;
    while (status == AXEB_OUT_OF_MEMORY) {
        l->refused_call = l->calls + ++call;
        routed result = thin_factors(THIN_IN_PLACE, a, PLAINLY);
        status = result.status;
        assert_flawless(status == AXEB_OK ? flaw_in_qr(result.f, a) : difference(result.f.q, a));
    }
    assert_ok(status);
    assert_at_most(2, call);
}

static double announced_bytes(job j, axeb_space arrays) {
    int64_t bytes = -1;
    assert_ok(axeb_dense_workspace(test.context, j.routine, test.type, j.rows, j.cols, COLUMNS,
                                   arrays, &bytes));
    return (double)bytes;
}

static void check_peak(job j) {
    ledger *l = start_counting(device_space());
    double announced = announced_bytes(j, test.gpu_arrays ? AXEB_GPU : AXEB_HOST);
    assert_ok(run_job(&j));
    assert_at_most(l->peak_bytes, announced);
    assert_at_most(announced, 2 * l->peak_bytes + 8192);
}

TEST(qr_takes_no_more_workspace_than_it_announces, IN_DOUBLE_TYPES) {
    for_each_job(2100, 13, check_peak);
    for_each_job(strip_width() + 30, strip_width() + 9, check_peak);
    for_each_job(13, 700, check_peak);
    check_peak((job){AXEB_QR, 1500, strip_width() + 9});
}

/* The checked solve must keep A, so it has one copy beside that. */
static void check_share(job j) {
    double share = announced_bytes(j, AXEB_GPU) / (double)(j.rows * j.cols) / (double)type_size();
    assert_at_most(share - (j.routine == AXEB_DENSE_SOLVE), j.rows == j.cols ? 0.15 : 0.5);
}

TEST(qr_announces_under_a_copy_if_tall_and_15_percent_if_square, IN_ALL_TYPES | HOST_ARRAYS) {
    const int64_t shapes[][2] = {{1 << 20, 32}, {1 << 20, 128}, {1 << 18, 512}, {1 << 16, 2048},
                                 {100003, 77},  {60000000, 37}, {3000, 3000},   {4096, 4096},
                                 {8192, 8192},  {16384, 16384}, {50000, 50000}};
    for (size_t k = 0; k < COUNT(shapes); k++)
        for_each_job(shapes[k][0], shapes[k][1], check_share);
}

TEST(qr_of_a_few_long_rows_announces_two_copies, IN_ALL_TYPES | HOST_ARRAYS) {
    for (int64_t rows = 1; rows <= 8; rows++) {
        job j = {AXEB_GEQRF, rows, 100000};
        assert_at_most(announced_bytes(j, AXEB_GPU),
                       2.1 * (double)(rows * j.cols) * (double)type_size());
    }
}

/* A, Q and C lie below one another. */
static void check_stride(int64_t rows, int64_t cols, int64_t stride) {
    set_subject("%ld x %ld with a stride of %ld", rows, cols, stride);
    axeb_dense whole = far_apart(3 * rows, cols, stride),
               qr = axeb_submatrix(whole, 0, 0, rows, cols),
               q = axeb_submatrix(whole, rows, 0, rows, cols),
               c = axeb_submatrix(whole, 2 * rows, 0, rows, cols),
               r = axeb_submatrix(c, 0, 0, cols, cols);
    dense a = random_dense(rows, cols, 1);
    void *tau = blank_array(cols);
    copy_columns(qr, a);
    assert_ok(axeb_qr(test.context, &qr, &q, &r));
    assert_flawless(flaw_in_qr((thin_qr){packed(q), packed(r)}, a));

    assert_ok(axeb_geqrf(test.context, &qr, tau));
    dense upper = r_of((reflected){.qr = packed(qr)});
    copy_columns(c, resized(upper, rows, cols));
    assert_ok(axeb_ormqr(test.context, AXEB_LEFT, AXEB_PLAIN, &qr, tau, &c));
    assert_flawless(flaw_in_agreement(packed(c), a, THRESHOLD));
    assert_ok(axeb_orgqr(test.context, &qr, cols, tau));
    assert_flawless(flaw_in_qr((thin_qr){packed(qr), upper}, a));

    dense b = random_dense(rows, cols, 2);
    copy_columns(qr, a);
    copy_columns(c, b);
    assert_ok(axeb_gels(test.context, AXEB_PLAIN, &qr, &c));
    assert_flawless(flaw_in_minimizer(packed(r), a, b));
}

TEST(qr_reaches_entries_beyond_32_bit_offsets, IN_ALL_TYPES | HOST_ARRAYS) {
    check_stride(600, strip_width() + 12, (INT64_C(1) << 26) + 1);
}

TEST(qr_reaches_gpu_entries_beyond_32_bit_offsets, 1 << AXEB_FLOAT | GPU_ONLY | NATIVE_ARRAYS) {
    check_stride(600, 140, (INT64_C(1) << 24) + 1);
    check_stride(600, 35, (INT64_C(1) << 26) + 1);
}

/* BLAS takes a stride as an int. */
TEST(qr_takes_a_stride_beyond_32_bits, IN_DOUBLE | HOST_ARRAYS) {
    check_stride(600, 20, (INT64_C(1) << 32) + 1);
    check_stride(90, 40, (INT64_C(1) << 32) + 1);
}

static void check_stream_order(dense a) {
    axeb_context *context = test.context;
    reflected h = lapack_geqrf(a);
    dense b = random_dense(a.rows, COLUMNS, 2);
    axeb_dense *r = placed(blank_dense(a.cols, a.cols)), *tau = placed(h.tau), *v = placed(h.qr);
    axeb_dense given = late(a);
    assert_ok(axeb_qr(context, &given, &given, r));
    assert_flawless(flaw_in_qr((thin_qr){copy_of(given), copy_of(*r)}, a));
    given = late(a);
    assert_ok(axeb_geqrf(context, &given, blank_array(a.cols)));
    assert_flawless(flaw_in_agreement(copy_of(given), h.qr, THRESHOLD));
    given = late(h.qr);
    assert_ok(axeb_orgqr(context, &given, a.cols, tau->values));
    assert_flawless(flaw_in_qr((thin_qr){copy_of(given), r_of(h)}, a));
    given = late(b);
    assert_ok(axeb_ormqr(context, AXEB_LEFT, AXEB_PLAIN, v, tau->values, &given));
    assert_flawless(
        flaw_in_agreement(copy_of(given), lapack_ormqr(AXEB_LEFT, AXEB_PLAIN, h, b), THRESHOLD));
    v = placed(a), given = late(b);
    assert_ok(axeb_gels(context, AXEB_PLAIN, v, &given));
    assert_flawless(flaw_in_minimizer(resized(copy_of(given), a.cols, COLUMNS), a, b));
}

TEST(qr_follows_the_callers_stream_or_the_default_one, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    set_option("block", "32");
    check_stream_order(random_dense(300, 100, 1));
    assert_ok(axeb_set_stream(test.context, test.stream = NULL));
    check_stream_order(random_dense(300, 13, 1));
}

static axeb_dense *placed_if(int on_gpu, dense a) {
    return on_gpu ? placed(a) : memcpy(scratch(1, sizeof a), (dense[]){copy_of(a)}, sizeof a);
}

TEST(qr_takes_host_and_gpu_arrays_in_one_call, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    for (int turn = 0; turn < 16; turn++) {
        dense a = random_dense(turn & 8 ? 11 : 50, 18, 1);
        int64_t k = steps_of(a);
        axeb_dense *given = placed_if(turn & 1, a),
                   *q = placed_if(turn & 2, blank_dense(a.rows, k)),
                   *r = placed_if(turn & 4, blank_dense(k, a.cols)),
                   *tau = placed_if(turn & 2, blank_dense(k, 1));
        set_subject("turn %d", turn);
        assert_ok(axeb_qr(test.context, given, q, r));
        assert_flawless(flaw_in_qr((thin_qr){copy_of(*q), copy_of(*r)}, a));
        assert_ok(axeb_geqrf(test.context, given, tau->values));
        reflected h = {.qr = copy_of(*given), .tau = copy_of(*tau)};
        assert_flawless(flaw_in_qr((thin_qr){lapack_orgqr(h, k, k), r_of(h)}, a));
    }
}
