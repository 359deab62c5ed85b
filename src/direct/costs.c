#include "costs.h"

#include "flops.h"
#include "workspace.h"

/* Of the scaled copy that is factored. */
static double copy_bytes(const csr *a) {
    return (double)a->nnz * (double)(type_size(a->type) + sizeof *a->columns) +
           (double)a->rows * sizeof *a->offsets;
}

/* What one operation on this type costs, in those on doubles. */
static double weight_of(axeb_type type) {
    return (type_is_complex(type) ? 4 : 1) * (type_is_single(type) ? 0.5 : 1);
}

forecast dense_cost(const queue *q, const csr *a) {
    static const double seconds_to_load_cublas = 0.3, gpu_seconds_a_column = 5e-6;
    static const double cpu_seconds_a_byte = 5e-10;
    view whole = view_packed(a->type, a->rows, a->rows, NULL);
    double flops = factor_flops(whole) / (type_is_single(a->type) ? 2 : 1);
    double seconds = 0, bytes = padded_bytes(whole);
    if (is_on_gpu(q))
        seconds = seconds_to_load_cublas + gpu_seconds_a_column * a->rows + flops / flops_of_a_gpu;
    else
        seconds = cpu_seconds_a_byte * bytes +
                  flops / flops_of_a_thread / q->backend->dense->count_threads(q);
    return (forecast){seconds, bytes + copy_bytes(a)};
}

forecast sparse_cost(const csr *a, fill f) {
    static const double seconds_a_row = 2.5e-7, seconds_an_entry = 2.2e-8, flops_a_second = 12e9;
    static const double bytes_a_row = 100;
    double size = (double)type_size(a->type);
    return (forecast){seconds_a_row * a->rows + seconds_an_entry * f.entries +
                          weight_of(a->type) * f.flops / flops_a_second,
                      copy_bytes(a) + (bytes_a_row + 8 * size) * a->rows +
                          f.entries * (1.4 * size + 4)};
}

double seconds_to_order(const csr *a) {
    return 2e-7 * a->rows + 3e-8 * (double)a->nnz;
}
