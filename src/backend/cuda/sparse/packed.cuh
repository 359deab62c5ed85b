// What packing a triangle and solving with it agree on.
#pragma once

#include "rows.cuh"
#include "triangle.h"

// See hubs.h.
__device__ inline bool is_hub(const csr &a, half_row entries) {
    constexpr int64_t LONGEST_FOR_A_WARP = 8192, MOST_HUBS = 256;
    return entries.count > larger(LONGEST_FOR_A_WARP, a.nnz / MOST_HUBS);
}

// The entries of a row that its slice has.
__device__ inline half_row sliced_entries(const csr &a, const triangle &t, int32_t row) {
    half_row entries(a, row, t.upper);
    if (!is_hub(a, entries))
        return entries;
    int64_t tile_first = row - row % t.schedule.tile_rows;
    int32_t edge = smaller(tile_first + (t.upper ? t.schedule.tile_rows : 0), a.rows);
    int64_t at_edge = first_entry_from(&a, row, edge);
    entries.count = t.upper ? at_edge - entries.nearest : entries.nearest + 1 - at_edge;
    return entries;
}

template <class Stored>
struct alignas(16) near_values {
    Stored of[NEAR_ENTRIES];
};

template <class Stored>
struct alignas(2 * sizeof(Stored) < 16 ? 8 : 16) far_entry {
    int32_t source = NO_SOURCE; // a slot
    Stored value = Stored(0);
};

// Where a slot's result is in the ring, in bytes.
template <class V>
__device__ uint32_t ring_place(int32_t slot) {
    return uint32_t(slot) * uint32_t(sizeof(V)) % RING_BYTES + uint32_t(sizeof(V));
}

// One lane's part in a slice.
struct seat {
    bool taken;
    int lane;   // the first, for one that is idle
    int member; // among the row's lanes
    int32_t slot;

    __device__ seat(const slice &cut, int own_lane, int direction)
        : taken(own_lane < cut.lanes), lane(taken ? own_lane : 0),
          member(own_lane & ((1 << cut.shift) - 1)),
          slot(cut.first_slot + direction * (lane >> cut.shift)) {}

    __device__ bool owns_row() const { return taken && member == 0; }
};
