// What packing a triangle and solving with it agree on.
#pragma once

#include "triangle.h"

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
