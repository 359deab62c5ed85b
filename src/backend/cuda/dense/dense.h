/* The GPU's dense entries, and what they keep between calls. */
#ifndef AXEB_GPU_DENSE_H
#define AXEB_GPU_DENSE_H

#include "gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "dense_backend.h"

enum { SCRATCH_BYTES = 11 << 20 };

/* What a queue or a lane needs to itself, since they may run at once. */
typedef struct dense_tools {
    struct blas *blas;
    void *scratch;     /* for one entry at a time */
    int *mailbox;      /* host memory that kernels can write */
    cudaEvent_t event; /* for others to follow it by */
    int cluster_size;  /* the most blocks that factor a strip in registers; 0 if none can */
    loan room;         /* for the halves of a product, while overlap_splitting() runs */
} dense_tools;

static inline dense_tools *tools_of(const queue *q) {
    return ((const gpu *)q)->tools;
}

/* ---- cuBLAS ---- */

axeb_status blas_create(queue *q, struct blas **out);
void blas_destroy(struct blas *b);

axeb_status blas_multiply(queue *q, view c, assignment how, multiplicand a, multiplicand b);
axeb_status blas_divide_by_upper(queue *q, view a, view u);
axeb_status blas_multiply_by_upper(queue *q, view a, view u);

/* op(target) += alpha left right, for a real target in single precision. Whatever their tags, the
 * factors hold FP16 numbers, in columns that align to 128 bytes. */
axeb_status blas_add_halves(queue *q, multiplicand target, float alpha, view left, view right);

/* ---- All of a GPU but the multiprocessors of one cluster ---- */

/* NULL if the driver cannot spare so many, or they are a large part. */
struct partition *partition_create(int ordinal, int spared);
void partition_destroy(struct partition *p);
/* Gives the lane a new stream that runs there, if it can. */
void partition_confine(const struct partition *p, gpu *lane, int priority);

/* The order of the real, square matrix whose update takes as long. */
static inline double real_order(axeb_type type, int64_t rows, int64_t cols) {
    return sqrt((type_is_complex(type) ? 3 : 1) * (double)rows * (double)cols);
}

/* ---- The two ways to factor a strip ---- */

int find_cluster_size(queue *q);
/* 0 if the strip is too tall. */
int64_t cluster_strip_width(const queue *q, axeb_type type, int64_t rows);
axeb_status factor_in_cluster(queue *q, view panel, span strip, swaps s);

enum { GRID_STRIP_WIDTH = 16 };
axeb_status factor_in_grid(queue *q, view panel, span strip, swaps s);

/* ---- The parts of an update ---- */

enum { SMALL_TRIANGLE = 128 };
/* Makes the swaps in b, and solves its top rows with the unit lower triangle atop l, which has no
 * more columns than that. */
axeb_status solve_swapped_row(queue *q, view l, view b, swaps s);

/* The same without swaps, and sooner for thousands of columns. It needs much shared memory. */
bool takes_wide_row(const queue *q, axeb_type type);
axeb_status solve_wide_row(queue *q, view l, view b);

/* c -= a b, by cuBLAS or a kernel of our own. */
axeb_status subtract_in_update(queue *q, view a, view b, view c);

/* A matrix whose lower rows are stored transposed. Only one of floats has such rows. */
typedef struct folded {
    view upper, lower;
} folded;

static inline folded fold_at(view a, int64_t row) {
    folded f = {view_part(a, 0, 0, row, a.cols), view_part(a, row, 0, a.cols, a.rows - row)};
    return f;
}

/* c -= l u by cuBLAS, and the same by FP16 halves for a lane with room, in single precision. */
axeb_status blas_subtract(queue *q, view l, view u, folded c);
axeb_status subtract_by_halves(queue *q, view l, view u, folded c);

/* The steps are those of a plan's panel, among the upper rows. The matrix has at most so many rows.
 */
enum { MOST_JOINED_ROWS = SCRATCH_BYTES / 64 };
axeb_status swap_folded_rows(queue *q, folded a, swaps s);
axeb_status exchange_rows_with_columns(queue *q, view rows, view columns, const int *partners);

/* ---- Entries of struct dense_backend ---- */

axeb_status gpu_copy_selected(queue *q, selection to, selection from, int64_t rows, int64_t cols);
axeb_status gpu_compose(queue *q, view to, origins parts, multiplicand from);

lu_plan gpu_plan(const queue *q, axeb_type type, int64_t rows, int64_t cols);
axeb_status gpu_factor_strip(queue *q, view panel, span strip, swaps s);
axeb_status gpu_update(queue *q, view l, view b, swaps s);
axeb_status gpu_swap_rows(queue *q, view a, swaps s, bool backward);
axeb_status gpu_transpose_border(queue *q, view square, int64_t width);
axeb_status gpu_update_transposed(queue *q, view l, view b, swaps s);

int64_t gpu_wide_columns(const queue *q, axeb_type type, int64_t order);
axeb_status gpu_solve_triangle(queue *q, view t, axeb_triangle triangle, axeb_op op, view b);
axeb_status gpu_multiply_dense(queue *q, view c, assignment how, multiplicand a, multiplicand b);
axeb_status gpu_keep_signs(queue *q, view a);

axeb_status gpu_rescale(queue *q, view to, view from, scaling by);
axeb_status gpu_project_out(queue *q, iterate target, iterate direction, const double *weights);

axeb_status gpu_clear_findings(queue *q, lu_findings *found);
axeb_status gpu_find(queue *q, view a, oddity what, int64_t *first);
axeb_status gpu_measure(queue *q, view a, bool by_rows, const double *weights, line_measure *lines);

axeb_status gpu_import_pivots(queue *q, axeb_pivots from, int64_t rows, swaps s,
                              int64_t *first_bad);
axeb_status gpu_export_pivots(queue *q, swaps s, axeb_pivots to);
axeb_status gpu_export_info(queue *q, const lu_findings *found, int *info);

#ifdef __cplusplus
}
#endif

#endif
