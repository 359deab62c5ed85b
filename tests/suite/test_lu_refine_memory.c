/* The memory that "refine" takes. */
#include "ledger.h"
#include "refine_suite.h"

typedef struct job {
    dense a, b;
    bool keeps, falls_back;
} job;

static axeb_status run_job(void *argument) {
    const job *j = argument;
    axeb_dense *a = placed(j->a), *x = placed(j->b);
    axeb_dense_solver *solver = NULL;
    axeb_report report = {.size = sizeof report};
    set_option("method", "refine");
    axeb_status status = j->keeps ? axeb_dense_solver_create(test.context, a, &solver)
                                  : axeb_dense_solve(test.context, AXEB_PLAIN, a, x, x, &report);
    if (solver)
        status = axeb_dense_solver_solve(solver, AXEB_PLAIN, x, x, &report);
    axeb_dense_solver_destroy(solver);
    if (status == AXEB_OK)
        assert_equal(report.fell_back, j->falls_back);
    assert_flawless(status == AXEB_OK ? flaw_in_refined(copy_of(*x), AXEB_PLAIN, j->a, j->b)
                                      : difference(copy_of(*x), j->b));
    return status;
}

static job job_of(int64_t n, int64_t columns, bool keeps, bool falls_back) {
    set_subject("n = %ld, %ld right-hand sides, kept %d, fallback %d", n, columns, keeps,
                falls_back);
    dense b = falls_back ? too_large_to_refine(n, columns, 0) : random_dense(n, columns, 2);
    return (job){near_identity(n), b, keeps, falls_back};
}

static int64_t peak_bytes_of(job j) {
    ledger *l = start_counting(device_space());
    assert_ok(run_job(&j));
    return l->peak_bytes;
}

TEST(lu_refine_takes_no_more_workspace_than_it_announces, IN_DOUBLE_TYPES) {
    const int64_t cases[][2] = {{3, 1}, {70, 9}, {520, 3}};
    for (size_t k = 0; k < 2 * COUNT(cases); k++) {
        int64_t n = cases[k / 2][0], columns = cases[k / 2][1], announced = -1;
        int64_t peak = peak_bytes_of(job_of(n, columns, false, k % 2));
        assert_ok(axeb_dense_workspace(test.context, AXEB_DENSE_SOLVE, test.type, n, n, columns,
                                       test.gpu_arrays ? AXEB_GPU : AXEB_HOST, &announced));
        assert_at_most(peak, announced);
        assert_at_most(announced, 2 * peak + 8192);
    }
}

/* On a GPU, the order is one that needs room to split products in. */
TEST(lu_refine_takes_under_70_percent_of_a_large_matrix, IN_DOUBLE | NATIVE_ARRAYS) {
    int64_t n = test.on_gpu ? 2048 : 1536;
    for (int keeps = 0; keeps <= 1; keeps++)
        assert_at_most(peak_bytes_of(job_of(n, 1, keeps, false)),
                       0.7 * (double)(n * n) * (double)type_size());
}
