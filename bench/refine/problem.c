#include "problem.h"

#include <math.h>
#include <stdlib.h>

static char *entry_at(axeb_dense a, int64_t row, int64_t col) {
    return (char *)a.values + (size_t)(row + col * a.stride) * entry_bytes(a.type);
}

static int64_t *random_permutation(int64_t n) {
    int64_t *order = allocate((size_t)n * sizeof *order);
    for (int64_t j = 0; j < n; j++) {
        int64_t other = (int64_t)((uniform((uint64_t)j) + 0.5) * (double)(j + 1));
        order[j] = order[other];
        order[other] = j;
    }
    return order;
}

/* Each real of G has the variance 1/12. Marchenko and Pastur's law then gives |G^H G|. */
static double expected_gram_norm(axeb_dense g) {
    double variance = (is_complex(g.type) ? 2.0 : 1.0) / 12;
    return variance * pow(sqrt((double)g.rows) + sqrt((double)g.cols), 2);
}

outcome make_nearly_singular(lu_problem *p, double condition) {
    const device *d = &p->session->device;
    axeb_dense a = p->a;
    axeb_dense g = device_random_matrix(d, a.type, a.rows - a.rows / 4, a.cols, 0);
    axeb_dense permuted = device_matrix(d, g.type, g.rows, g.cols);
    int64_t *order = random_permutation(a.cols);
    double least = expected_gram_norm(g) / condition;

    d->memory->clear(a.values, dense_bytes(a));
    for (int64_t j = 0; j < a.cols; j++) {
        d->memory->copy(entry_at(permuted, 0, j), entry_at(g, 0, order[j]),
                        (size_t)g.rows * entry_bytes(g.type));
        d->memory->copy(entry_at(a, order[j], j), &least, sizeof least);
    }
    outcome ending = p->session->library->add_adjoint_product(g, permuted, a);

    free(order);
    void *blocks[] = {g.values, permuted.values};
    device_release(d, blocks, COUNT(blocks));
    return ending == DONE ? p->session->library->norm(a, &p->a_norm) : ending;
}

double infinity_norm(const device *d, axeb_dense a) {
    size_t bytes = (size_t)a.rows * sizeof(double);
    row_sums job = {a.values, is_complex(a.type), a.rows, a.cols, d->memory->allocate(bytes)};
    d->memory->clear(job.sums, bytes);
    d->memory->sum_rows(job);
    double *sums = device_download(d, job.sums, bytes), norm = 0;
    for (int64_t i = 0; i < a.rows && !isnan(norm); i++)
        norm = norm >= sums[i] ? norm : sums[i];
    free(sums);
    d->memory->release(job.sums);
    return norm;
}

outcome check_refined(const lu_problem *p, const lu_task *task, double a_norm, double *error) {
    TRY(check_solution(p, task, error));
    const device *d = task->device;
    *error = infinity_norm(d, p->residual) / (a_norm * infinity_norm(d, task->x));
    return *error <= sqrt((double)p->a.rows) * DBL_EPSILON / 2 ? DONE : WRONG;
}
