/* Preloaded, this slightly changes a result, chosen by SPOIL. */
#include <axeb/axeb_mpi.h>
#include <axeb/axeb_pot3d.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static void find_real(const char *name, void *slot) {
    void *address = dlsym(RTLD_NEXT, name);
    memcpy(slot, &address, sizeof address);
}

static bool is_chosen(const char *name) {
    const char *chosen = getenv("SPOIL");
    return chosen && strcmp(chosen, name) == 0;
}

static axeb_status spoil(const char *name, double *entry, axeb_status status) {
    if (is_chosen(name))
        *entry += 1e-6;
    return status;
}

axeb_status axeb_mpi_getrf(const axeb_distributed *a, const axeb_pivots *pivots, int *info) {
    __typeof__(axeb_mpi_getrf) *real;
    find_real(__func__, &real);
    return spoil(__func__, a->values, real(a, pivots, info));
}

axeb_status axeb_mpi_getrs(axeb_op op, const axeb_distributed *lu, const axeb_pivots *pivots,
                           const axeb_distributed *b, int *info) {
    __typeof__(axeb_mpi_getrs) *real;
    find_real(__func__, &real);
    return spoil(__func__, b->values, real(op, lu, pivots, b, info));
}

axeb_status axeb_mpi_sparse_solve(axeb_grid_sparse *matrix, const void *b, const void *guess,
                                  void *x, axeb_report *report) {
    __typeof__(axeb_mpi_sparse_solve) *real;
    find_real(__func__, &real);
    return spoil(__func__, x, real(matrix, b, guess, x, report));
}

axeb_status axeb_sparse_solve(const axeb_sparse *matrix, const void *b, const void *guess, void *x,
                              axeb_report *report) {
    __typeof__(axeb_sparse_solve) *real;
    find_real(__func__, &real);
    return spoil(__func__, x, real(matrix, b, guess, x, report));
}

void external_lu_solver(double *x) {
    __typeof__(external_lu_solver) *real;
    find_real(__func__, &real);
    real(x);
    if (is_chosen(__func__))
        x[0] *= 1.1;
}

axeb_status axeb_geqrf(axeb_context *context, const axeb_dense *a, void *tau) {
    __typeof__(axeb_geqrf) *real;
    find_real(__func__, &real);
    return spoil(__func__, a->values, real(context, a, tau));
}

axeb_status axeb_dense_solve(axeb_context *context, axeb_op op, const axeb_dense *a,
                             const axeb_dense *b, const axeb_dense *x, axeb_report *report) {
    __typeof__(axeb_dense_solve) *real;
    find_real(__func__, &real);
    if (is_chosen("never_refines"))
        axeb_set_option(context, "method", "lu");
    axeb_status status = real(context, op, a, b, x, report);
    if (is_chosen("x_is_a_little_off"))
        *(double *)x->values += 1e-11;
    return status;
}

static void scale(const axeb_dense *a, double factor) {
    for (int64_t k = 0; k < a->rows * a->cols; k++)
        ((double *)a->values)[k] *= factor;
}

axeb_status axeb_qr(axeb_context *context, const axeb_dense *a, const axeb_dense *q,
                    const axeb_dense *r) {
    __typeof__(axeb_qr) *real;
    find_real(__func__, &real);
    axeb_status status = real(context, a, q, r);
    if (is_chosen("q_is_too_long")) {
        scale(q, 1.000001);
        scale(r, 1 / 1.000001);
    }
    return spoil("r_is_not_upper", (double *)r->values + 1, status);
}
