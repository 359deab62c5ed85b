// Taking one rank's rows apart: the columns that are other ranks', and blocks of the rest.
#include "primitives.h"
#include "rows.cuh"

namespace {

__global__ void list_foreign(axeb_csr source, span own, int64_t *list, scratchpad *pad) {
    for (int64_t p = thread_index(); p < source.nnz; p += thread_count()) {
        int64_t column = source_column(&source, p);
        if (span_has(own, column))
            continue;
        int64_t place = count_finding(pad);
        if (list)
            list[place] = column;
    }
}

__global__ void measure_excerpt(excerpt e, int64_t start, int64_t *lengths) {
    int64_t k = thread_index();
    if (k <= e.rows)
        lengths[k] = k < e.rows ? excerpt_row_length(&e, k) + (k == 0 ? start : 0) : 0;
}

template <class V>
__global__ void copy_excerpt(excerpt e, csr to) {
    int64_t k = thread_index();
    if (k >= e.rows)
        return;
    span entries = excerpt_entries(&e, k);
    for (int64_t p = entries.begin, at = to.offsets[k]; p < entries.end; p++)
        if (int32_t column = excerpt_column(&e, p); column != UNNUMBERED) {
            to.columns[at] = column;
            static_cast<V *>(to.values)[at++] = static_cast<const V *>(e.a.values)[p];
        }
}

} // namespace

axeb_status gpu_list_foreign(queue *q, const axeb_csr *source, span own, int64_t *list,
                             int64_t *host_count) {
    int64_t last = NOWHERE;
    TRY(gpu_expect_faults(q));
    TRY(launch(q, striding(q, source->nnz, 8), list_foreign, *source, own, list, gpu_of(q)->pad));
    TRY(gpu_read_faults(q, 1, &last));
    *host_count = last == NOWHERE ? 0 : last + 1;
    return AXEB_OK;
}

// The first row's length carries `start` into all later offsets.
axeb_status gpu_measure_excerpt(queue *q, const excerpt *e, int64_t start, int64_t *offsets) {
    TRY(launch(q, int64_t(e->rows) + 1, measure_excerpt, *e, start, offsets));
    TRY(sum_prefixes(q, int64_t(e->rows) + 1, offsets));
    return gpu_copy(q, offsets, &start, sizeof start);
}

axeb_status gpu_copy_excerpt(queue *q, const excerpt *e, const csr *to) {
    return with_type(
        e->a.type, [&](auto v) { return launch(q, e->rows, copy_excerpt<decltype(v)>, *e, *to); });
}
