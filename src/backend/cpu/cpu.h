/* The entries of the CPU back end. backend.h says what each one does. */
#ifndef AXEB_CPU_H
#define AXEB_CPU_H

#include "backend.h"

extern const dense_backend cpu_dense;

bool cpu_uses_avx2(const queue *q);

/* avx2_NAME if the queue uses that instruction set, and otherwise portable_NAME. */
#ifdef __x86_64__
#define FOR_PROCESSOR(q, name) (cpu_uses_avx2(q) ? avx2_##name : portable_##name)
#else
#define FOR_PROCESSOR(q, name) ((void)(q), portable_##name)
#endif

static inline bool gate_is_shut(const int32_t *gate) {
    return gate && *gate;
}

axeb_status cpu_copy(queue *q, void *to, const void *from, size_t bytes);
axeb_status cpu_zero(queue *q, void *to, size_t bytes);

axeb_status cpu_norm(queue *q, axeb_type type, int64_t length, const void *x, double *norm);
axeb_status cpu_find_non_finite(queue *q, axeb_type type, int64_t length, const void *x,
                                int64_t *position);
axeb_status cpu_gather(queue *q, axeb_type type, int64_t length, const int32_t *order, double scale,
                       const void *x, void *y);
axeb_status cpu_scatter_add(queue *q, axeb_type type, int64_t length, const int32_t *order,
                            const void *x, void *y);
axeb_status cpu_convert(queue *q, int64_t length, axeb_type x_type, const void *x, axeb_type y_type,
                        void *y);
axeb_status cpu_randomize(queue *q, axeb_type type, int64_t length, uint64_t seed, void *x);
axeb_status cpu_scale(queue *q, axeb_type type, int64_t length, const void *d, const int32_t *order,
                      const void *x, void *y, const int32_t *gate);
axeb_status cpu_look_up(queue *q, int64_t count, const int32_t *table, int32_t *indices);
axeb_status cpu_combine(queue *q, const combination *c, const step *s);
axeb_status cpu_project(queue *q, const basis *b, const void *w, const void *z, const step *s);
axeb_status cpu_expand(queue *q, const basis *b, const void *w, void *y, const step *s);

axeb_status cpu_import_pattern(queue *q, const axeb_csr *source, numbering columns, csr *a,
                               pattern_faults *faults);
axeb_status cpu_sort_pattern(queue *q, csr *a, const merge *m, int64_t *gap);
axeb_status cpu_merge_values(queue *q, const csr *a, const merge *m, const void *from, void *to);
axeb_status cpu_multiply(queue *q, const csr *a, scalar alpha, const void *x, scalar beta, void *y);
axeb_status cpu_residual(queue *q, const csr *a, const void *b, const void *x, void *r);
axeb_status cpu_invert_diagonal(queue *q, const csr *a, void *d, value_faults *faults);

axeb_status cpu_survey(queue *q, const csr *a, traits *found);
axeb_status cpu_order_by_colour(queue *q, const csr *a, int32_t *order);
axeb_status cpu_rearrange(queue *q, const csr *a, const int32_t *order, axeb_op op, const csr *to);

axeb_status cpu_list_foreign(queue *q, const axeb_csr *source, span own, int64_t *list,
                             int64_t *count);
axeb_status cpu_measure_excerpt(queue *q, const excerpt *e, int64_t start, int64_t *offsets);
axeb_status cpu_copy_excerpt(queue *q, const excerpt *e, const csr *to);

axeb_status cpu_product_create(queue *q, const csr *a, const int32_t *order, product **out);
axeb_status cpu_product_step(queue *q, const product *p, const void *x, void *y, const step *s);
void cpu_product_destroy(product *p);

axeb_status cpu_sweeps_create(queue *q, const csr *a, sweep_kind kind, sweeps **out);
const int32_t *cpu_sweeps_order(const sweeps *s);
axeb_status cpu_sweeps_place(queue *q, const sweeps *s, int64_t count, int32_t *rows);
axeb_status cpu_eliminate(queue *q, const sweeps *s, adjustment how, void *values);
axeb_status cpu_sweeps_load(queue *q, sweeps *s, const void *values, bool narrow,
                            value_faults *faults);
axeb_status cpu_sweeps_solve(queue *q, sweeps *s, const void *b, void *x, bool ordered,
                             const int32_t *gate);
void cpu_sweeps_destroy(sweeps *s);

#endif
