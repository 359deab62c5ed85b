// How the blocks of a cluster agree on a pivot, on compute capability 9.0 and up. Each offers its
// best row to all the others. An offer is written straight into the receiver's shared memory, and
// counted there by a barrier, so there is one trip and no fence.
#pragma once

#include "pivoting.cuh"

constexpr int MOST_BLOCKS = 16;

using packet = uint4;

struct alignas(4) place {
    uint16_t position, row;
};

// A candidate for the pivot, with all that eliminating by it needs.
template <class V, int WIDTH>
struct alignas(packet) offer {
    V inverse;
    unsigned rough; // of its claim
    place where;
    alignas(packet) V entries[WIDTH];
};

__device__ inline unsigned shared_address(const void *local) {
    return __cvta_generic_to_shared(local);
}

// The same variable in another block.
__device__ inline unsigned address_in(int block, const void *local) {
    unsigned address;
    asm("mapa.shared::cluster.u32 %0, %1, %2;"
        : "=r"(address)
        : "r"(shared_address(local)), "r"(block));
    return address;
}

// Lives in shared memory. Each round, one thread says how much to expect, and all may wait.
struct mail_counter {
    uint64_t barrier;

    __device__ void open() {
        asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(shared_address(this)) : "memory");
    }

    __device__ void expect(int packets) {
        asm volatile(
            "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(this)),
            "r"(packets * int(sizeof(packet)))
            : "memory");
    }

    __device__ void send(int block, packet *to, packet p) {
        asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32"
                     " [%0], {%1, %2, %3, %4}, [%5];" ::"r"(address_in(block, to)),
                     "r"(p.x), "r"(p.y), "r"(p.z), "r"(p.w), "r"(address_in(block, this))
                     : "memory");
    }

    __device__ void wait(unsigned round) {
        for (int arrived = 0; !arrived;)
            asm volatile(
                "{ .reg .pred p; mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [%1], %2;"
                " selp.b32 %0, 1, 0, p; }"
                : "=r"(arrived)
                : "r"(shared_address(this)), "r"(round % 2)
                : "memory");
    }
};

// Sends the first LIVE entries of an offer. They still lack the last step of elimination, which a
// thread makes on its one packet as it passes.
template <class V, int WIDTH, int LIVE>
class courier {
    using offer = ::offer<V, WIDTH>;
    static constexpr int PER_PACKET = sizeof(packet) / sizeof(V);
    static constexpr int HEADER = sizeof(offer) / sizeof(packet) - WIDTH / PER_PACKET;
    static constexpr int PACKETS = HEADER + LIVE / PER_PACKET;
    static constexpr int TEAM = PACKETS > WARP / 2 ? WARP : WARP / 2; // threads for each receiver

    int k = min(threadIdx.x % TEAM, PACKETS - 1);
    V above[PER_PACKET];
    packet mine;

  public:
    __device__ explicit courier(const offer &last_pivot) {
#pragma unroll
        for (int e = 0; e < PER_PACKET; e++)
            above[e] =
                last_pivot.entries[min(max((k - HEADER) * PER_PACKET + e + 1, 0), WIDTH - 1)];
    }

    __device__ void pick_up(const offer &from, V multiplier) {
        V entries[PER_PACKET];
        mine = reinterpret_cast<const packet *>(&from)[k];
        memcpy(entries, &mine, sizeof mine);
#pragma unroll
        for (int e = 0; e < PER_PACKET; e++)
            entries[e] = k >= HEADER ? minus_product(entries[e], multiplier, above[e]) : entries[e];
        memcpy(&mine, entries, sizeof mine);
    }

    __device__ void deliver(offer *slot, mail_counter &mail) const {
        if (threadIdx.x % TEAM < PACKETS)
#pragma unroll 1
            for (int block = threadIdx.x / TEAM; block < gridDim.x; block += blockDim.x / TEAM)
                mail.send(block, reinterpret_cast<packet *>(slot) + k, mine);
        if (threadIdx.x == 0)
            mail.expect(gridDim.x * PACKETS);
    }
};
