// Filling a triangle's slices with its entries.
#include "packed.cuh"

namespace {

// A warp fills a slice. The lanes of a row read it from the diagonal outward, and deal out its near
// and its far entries among themselves in turn.
template <class V, class Stored>
__global__ void __launch_bounds__(BLOCK) pack(csr a, const V *values, triangle t, scratchpad *pad) {
    __shared__ near_sources sources[BLOCK];
    __shared__ near_values<Stored> factors[BLOCK];
    const int64_t index = thread_index() / WARP;
    if (index >= t.slice_count)
        return;
    const slice cut = t.slices[index];
    const seat me(cut, lane_index(), t.upper ? -1 : 1);
    const int lanes = 1 << cut.shift, first_lane = lane_index() - me.member;
    const unsigned row_lanes = ALL_LANES >> (WARP - lanes) << first_lane;
    const unsigned lanes_before = row_lanes & ((1u << lane_index()) - 1);

    const int32_t row = me.taken ? t.schedule.order[me.slot] : 0;
    const int32_t reach = me.taken ? t.reach[me.slot] : 0;
    const half_row entries = me.taken ? sliced_entries(a, t, row) : half_row();
    const V inverse = t.unit || !me.taken ? V(1) : invert_pivot(values, a, row, pad);
    if (!t.unit && me.owns_row())
        static_cast<V *>(t.inverses)[me.slot] = inverse;

    auto far_place = [&](uint32_t rank) {
        return cut.far + (rank >> cut.shift) * cut.lanes + first_lane + (rank & (lanes - 1));
    };
    auto *far_entries = static_cast<far_entry<Stored> *>(t.far_entries);
    sources[threadIdx.x] = {}, factors[threadIdx.x] = {};
    __syncwarp();

    uint32_t near = 0, far = 0;
    for (int64_t k = me.member; __any_sync(ALL_LANES, k < entries.count); k += lanes) {
        bool exists = k < entries.count;
        int32_t source = exists ? t.schedule.slot[a.columns[entries[int32_t(k)]]] : NO_SOURCE;
        V exact = exists ? values[entries[int32_t(k)]] * inverse : V(0);
        Stored value = Stored(exact);
        if (is_below_single(number<V>::widen(exact)))
            report_fault(pad, FOUND_UNDERFLOW, row);
        if (!is_finite(value))
            report_fault(pad, FOUND_OVERFLOW, row);

        bool is_near = exists && k < WARP * NEAR_ENTRIES && abs(source - me.slot) <= reach;
        unsigned nears = __ballot_sync(ALL_LANES, is_near);
        unsigned fars = __ballot_sync(ALL_LANES, exists && !is_near);
        if (is_near) {
            uint32_t rank = near + __popc(nears & lanes_before);
            uint32_t holder = threadIdx.x - me.member + (rank & (lanes - 1));
            sources[holder].of[rank >> cut.shift] = uint16_t(ring_place<V>(source));
            factors[holder].of[rank >> cut.shift] = value;
        } else if (exists) {
            far_entries[far_place(far + __popc(fars & lanes_before))] = {source, value};
        }
        near += __popc(nears & row_lanes), far += __popc(fars & row_lanes);
    }
    __syncwarp();

    if (!me.taken)
        return;
    for (far += me.member; far_place(far) < t.slices[index + 1].far; far += lanes)
        far_entries[far_place(far)] = {};
    t.near_sources[cut.near + lane_index()] = sources[threadIdx.x];
    static_cast<near_values<Stored> *>(t.near_values)[cut.near + lane_index()] =
        factors[threadIdx.x];
}

} // namespace

axeb_status launch_pack(queue *q, const csr *a, const void *values, const triangle *t) {
    return with_storage(a->type, t->narrow, [&](auto v, auto stored) {
        return launch(q, t->slice_count * WARP, pack<decltype(v), decltype(stored)>, *a, values, *t,
                      gpu_of(q)->pad);
    });
}
