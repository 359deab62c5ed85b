/* axeb factor qr */
#include <stdlib.h>

#include "defect.h"
#include "factor.h"
#include "options.h"

static axeb_status take_room(cli *c, const matrix *a, axeb_dense parts[2]) {
    int64_t steps = a->rows < a->cols ? a->rows : a->cols;
    size_t size = (size_t)a->width * sizeof(double);
    parts[ORTHOGONAL] = packed(a, a->rows, steps, allocate(c, a->rows * steps, size));
    if (!parts[ORTHOGONAL].values)
        return AXEB_OUT_OF_MEMORY;
    parts[TRIANGLE] = packed(a, steps, a->cols, allocate(c, steps * a->cols, size));
    return parts[TRIANGLE].values ? AXEB_OK : AXEB_OUT_OF_MEMORY;
}

static void measure(cli *c, factoring *f, axeb_dense a, axeb_dense q, axeb_dense r) {
    double start = seconds_now();
    int threads = cpu_threads(c);
    f->orthogonality_error = orthogonality_defect(q, threads);
    f->relative_residual = product_defect(a, q, r, threads);
    f->check_seconds = seconds_now() - start;
    report_line(c, "errors", "|I - Q^H Q| = %.2e, |A - Q R| / |A| = %.2e, in the Frobenius norm",
                f->orthogonality_error, f->relative_residual);
    report_line(c, "seconds", "factor %.3f, check %.3f", f->factor_seconds, f->check_seconds);
}

static axeb_status factor_and_write(cli *c, factoring *f, axeb_dense parts[2]) {
    axeb_dense a;
    TRY(view_dense(c, f, &a));
    TRY(take_room(c, &f->a, parts));

    double start = seconds_now();
    axeb_status status = library(c, axeb_qr(c->context, &a, &parts[ORTHOGONAL], &parts[TRIANGLE]));
    f->factor_seconds = seconds_now() - start;
    place(c, &f->placement, axeb_dense_device(c->context), axeb_dense_device_reason(c->context));
    TRY(status);

    measure(c, f, a, parts[ORTHOGONAL], parts[TRIANGLE]);
    for (int p = ORTHOGONAL; p <= TRIANGLE; p++) {
        TRY(library(c, axeb_write_dense(c->context, f->paths[p], &parts[p], NULL)));
        f->written[p] = true;
    }
    return AXEB_OK;
}

axeb_status factor_qr(cli *c, factoring *f) {
    axeb_dense parts[2] = {0};
    axeb_status status = factor_and_write(c, f, parts);
    free(parts[ORTHOGONAL].values), free(parts[TRIANGLE].values);
    return status;
}
