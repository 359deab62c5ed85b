/* The dense entries of the CPU back end. dense_backend.h says what each one does. */
#ifndef AXEB_CPU_DENSE_ENTRIES_H
#define AXEB_CPU_DENSE_ENTRIES_H

#include "dense_backend.h"

axeb_status cpu_load_blas(queue *q);
axeb_status cpu_with_serial_blas(axeb_status (*work)(void *), void *argument);

axeb_status cpu_overlap(queue *q, lane_work *work, void *argument);
axeb_status cpu_follow(queue *later, queue *earlier);

axeb_status cpu_copy_view(queue *q, view to, view from);
axeb_status cpu_copy_selected(queue *q, selection to, selection from, int64_t rows, int64_t cols);

lu_plan cpu_plan(const queue *q, axeb_type type, int64_t rows, int64_t cols);
axeb_status cpu_factor_strip(queue *q, view panel, span strip, swaps s);
axeb_status cpu_update(queue *q, view l, view b, swaps s);
axeb_status cpu_swap_rows(queue *q, view a, swaps s, bool backward);

qr_plan cpu_plan_qr(const queue *q, axeb_type type, int64_t rows, int64_t cols);
axeb_status cpu_reflect_strip(queue *q, view a, void *tau, view r);
axeb_status cpu_form_t(queue *q, view t, const void *tau);
axeb_status cpu_reflect_singly(queue *q, multiplicand qr, const void *tau, view c);
axeb_status cpu_gram(queue *q, view a, view g);
axeb_status cpu_factor_gram(queue *q, view g, gram_verdict *found);
axeb_status cpu_rebuild_reflectors(queue *q, view top, view g, bool ends, void *tau, view r);
axeb_status cpu_divide_by_upper(queue *q, view a, view u);
axeb_status cpu_multiply_by_upper(queue *q, view a, view u);
axeb_status cpu_multiply_views(queue *q, view c, assignment how, multiplicand a, multiplicand b);
axeb_status cpu_compose(queue *q, view to, origins parts, multiplicand from);

axeb_status cpu_solve_triangle(queue *q, view t, axeb_triangle triangle, axeb_op op, view b);
axeb_status cpu_keep_signs(queue *q, view a);

axeb_status cpu_rescale(queue *q, view to, view from, scaling by);
axeb_status cpu_project_out(queue *q, iterate target, iterate direction, const double *weights);

axeb_status cpu_clear_findings(queue *q, lu_findings *found);
axeb_status cpu_find(queue *q, view a, oddity what, int64_t *first);
axeb_status cpu_measure(queue *q, view a, bool by_rows, const double *weights, line_measure *lines);

axeb_status cpu_import_pivots(queue *q, axeb_pivots from, int64_t rows, swaps s,
                              int64_t *first_bad);
axeb_status cpu_export_pivots(queue *q, swaps s, axeb_pivots to);
axeb_status cpu_export_info(queue *q, const lu_findings *found, int *info);

#endif
