// Kernels that find a triangle's hubs, and pack and subtract their distant entries.
#include "hubs.h"
#include "packed.cuh"

namespace {

__global__ void list_hubs(csr a, triangle t, hub *list, scratchpad *pad) {
    const schedule &s = t.schedule;
    if (thread_index() >= a.rows)
        return;
    const int32_t place = int32_t(thread_index()), row = s.by_level[place];
    if (!is_hub(a, half_row(a, row, t.upper)))
        return;
    const half_row own = sliced_entries(a, t, row);
    const span all = {a.offsets[row], a.offsets[row + 1]};
    const int32_t tile = row / s.tile_rows;
    list[count_finding(pad)] = {
        row,   s.slot[row],
        place, t.upper ? s.tiles - 1 - tile : tile,
        all,   t.upper ? span{own[own.count], all.end} : span{all.begin, own[own.count] + 1}};
}

template <class V>
__global__ void pack_hub(csr a, const V *values, const int32_t *slot, hub h, far_entry<V> *entries,
                         scratchpad *pad) {
    const int64_t p = h.distant.begin + thread_index();
    if (p >= h.distant.end)
        return;
    entries[thread_index()] = {slot[a.columns[p]], values[p]};
    if (!is_finite(values[p]))
        report_fault(pad, FOUND_OVERFLOW, h.row);
}

template <class V>
__global__ void __launch_bounds__(BLOCK)
    subtract_hub(hub h, const far_entry<V> *entries, sweep s, V *input, scratchpad *pad) {
    follow_last_kernel();
    if (s.gate && *s.gate)
        return;
    double sum[3] = {};
#pragma unroll 4
    for (int64_t k = thread_index(); k < span_length(h.distant); k += thread_count()) {
        const far_entry<V> entry = load_once(entries + k);
        scalar term = number<V>::widen(entry.value * static_cast<V *>(s.results)[entry.source]);
        sum[0] += term.re, sum[1] += term.im;
    }
    if (grid_sum(sum, pad))
        input[s.input_at ? s.input_at[h.slot] : h.slot] -= number<V>::from({sum[0], sum[1]});
}

} // namespace

axeb_status launch_list_hubs(queue *q, const csr *a, const triangle *t, hub *list) {
    TRY(gpu_expect_faults(q));
    return launch(q, a->rows, list_hubs, *a, *t, list, gpu_of(q)->pad);
}

axeb_status launch_pack_hub(queue *q, const csr *a, const void *values, const triangle *t,
                            const hub *h, void *entries) {
    return with_type(a->type, [&](auto v) {
        return launch(q, span_length(h->distant), pack_hub<decltype(v)>, *a, values,
                      t->schedule.slot, *h, entries, gpu_of(q)->pad);
    });
}

axeb_status launch_subtract_hub(queue *q, axeb_type type, const hub *h, const void *entries,
                                const sweep *s, void *input) {
    grid shape = early(striding(q, span_length(h->distant) / 4, 4));
    return with_type(type, [&](auto v) {
        return launch(q, shape, subtract_hub<decltype(v)>, *h, entries, *s, input, gpu_of(q)->pad);
    });
}
