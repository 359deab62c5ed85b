// Greedy colouring. Each row needs the colours of its lower columns, which makes long chains of
// waits. But if two colours do, they can be guessed without waiting, and one pass checks the guess.
#include "pending.cuh"
#include "primitives.h"
#include "rows.cuh"

namespace {

enum { FOUND_CLASH };

// ---- Two colours ----

// Rows form a forest, in which a row's parent is its first lower column. A link holds the number of
// an ancestor, doubled, plus one if their colours differ. A root links to itself.
__global__ void link_to_parents(csr a, uint32_t *links, int32_t *rows) {
    int64_t row = thread_index();
    if (row >= a.rows)
        return;
    links[row] = a.lower[row] > 0 ? uint32_t(a.columns[a.offsets[row]]) * 2 + 1 : uint32_t(row) * 2;
    rows[row] = int32_t(row);
}

// Pointer jumping. A link is true however stale it is, so no thread waits for another.
__global__ void link_to_roots(int32_t rows, uint32_t *links) {
    int64_t row = thread_index();
    if (row >= rows)
        return;
    for (uint32_t mine = peek(links + row); mine / 2 > 0;) {
        uint32_t above = peek(links + mine / 2);
        if (above / 2 == mine / 2)
            break;
        mine = above ^ (mine & 1);
        *const_cast<volatile uint32_t *>(links + row) = mine;
    }
}

__global__ void check_guess(csr a, const uint32_t *links, uint32_t *colours, scratchpad *pad) {
    int64_t row = thread_index();
    bool clashes = false;
    if (row < a.rows) {
        const uint32_t mine = links[row] & 1;
        for (int64_t p = a.offsets[row], end = p + a.lower[row]; p < end && !clashes; p++)
            clashes = (links[a.columns[p]] & 1) == mine;
        colours[row] = mine;
    }
    if (__syncthreads_or(clashes) && threadIdx.x == 0)
        report_fault(pad, FOUND_CLASH, 0);
}

// ---- Any number ----

constexpr uint32_t NO_COLOUR = ~0u, PALETTE = 64;

// A set of the colours from `first` to first + PALETTE - 1.
__device__ uint64_t only(uint32_t colour, uint32_t first = 0) {
    return colour - first < PALETTE ? uint64_t(1) << (colour - first) : 0;
}

// PALETTE if there is none.
__device__ uint32_t lowest_outside(uint64_t taken) {
    return ~taken == 0 ? PALETTE : __ffsll(static_cast<long long>(~taken)) - 1;
}

// The whole warp waits for the colours of some entries' columns, which are not its own to find.
__device__ uint64_t taken_among(const csr &a, span entries, const uint32_t *colours,
                                uint32_t first) {
    uint64_t taken = 0;
    for (int64_t p = entries.begin + lane_index(); p < entries.end; p += WARP) {
        uint32_t seen = NO_COLOUR;
        while (seen == NO_COLOUR)
            seen = peek(colours + a.columns[p]);
        taken |= only(seen, first);
    }
    return over_warp(taken, [](uint64_t x, uint64_t y) { return x | y; });
}

// Goes through a row whose lower columns all have colours, once for each palette.
__device__ uint32_t lowest_beyond_palette(const csr &a, int64_t row, const uint32_t *colours) {
    __syncwarp();
    const span entries = {a.offsets[row], a.offsets[row] + a.lower[row]};
    for (uint32_t first = PALETTE;; first += PALETTE)
        if (uint32_t free = lowest_outside(taken_among(a, entries, colours, first)); free < PALETTE)
            return first + free;
}

// A thread takes a row, and polls the colours of earlier warps. Within a warp, rows are settled one
// at a time as they become ready, and pass their colours on by shuffles.
__global__ void __launch_bounds__(BLOCK) colour_rows(csr a, uint32_t *colours, unsigned *ticket) {
    const int64_t row = int64_t(take_ticket(ticket)) * BLOCK + threadIdx.x;
    const int64_t first_of_warp = row - lane_index();
    int64_t next = 0, end = 0; // the entries to poll
    if (row < a.rows)
        next = a.offsets[row], end = next + a.lower[row];
    unsigned needed = 0; // the lanes that hold the other lower columns
    while (end > next && a.columns[end - 1] >= first_of_warp)
        needed |= 1u << (a.columns[--end] - first_of_warp);

    uint64_t taken = 0;
    for (unsigned left = __ballot_sync(ALL_LANES, end - next > LONG_ROW); left; left &= left - 1) {
        const int owner = __ffs(left) - 1;
        const span entries = {from_lane(next, owner), from_lane(end, owner)};
        if (uint64_t its = taken_among(a, entries, colours, 0); lane_index() == owner)
            taken = its, next = end;
    }
    for (unsigned done = __ballot_sync(ALL_LANES, row >= a.rows); done != ALL_LANES;) {
        for (uint32_t seen; next < end && (seen = peek(colours + a.columns[next])) != NO_COLOUR;)
            taken |= only(seen), next++;
        while (unsigned ready =
                   __ballot_sync(ALL_LANES, next == end && !(needed & ~done)) & ~done) {
            const int lane = __ffs(ready) - 1;
            uint32_t colour = __shfl_sync(ALL_LANES, lowest_outside(taken), lane);
            if (colour == PALETTE)
                colour = lowest_beyond_palette(a, first_of_warp + lane, colours);
            if (lane == lane_index())
                *const_cast<volatile uint32_t *>(colours + row) = colour;
            taken |= needed >> lane & 1 ? only(colour) : 0;
            done |= 1u << lane;
        }
    }
}

axeb_status order_by_colour(queue *q, const csr *a, arena *scratch, int32_t *order) {
    scratchpad *pad = gpu_of(q)->pad;
    uint32_t *links = nullptr, *colours = nullptr;
    int32_t *rows = nullptr;
    TRY(TAKE(scratch, links, a->rows));
    TRY(TAKE(scratch, colours, a->rows));
    TRY(TAKE(scratch, rows, a->rows));

    int64_t clash = NOWHERE;
    TRY(gpu_expect_faults(q));
    TRY(launch(q, a->rows, link_to_parents, *a, links, rows));
    TRY(launch(q, a->rows, link_to_roots, a->rows, links));
    TRY(launch(q, a->rows, check_guess, *a, links, colours, pad));
    TRY(gpu_read_faults(q, 1, &clash));
    if (clash != NOWHERE) {
        TRY(gpu_fill_ones(q, colours, size_t(a->rows) * sizeof *colours));
        TRY(launch(q, a->rows, colour_rows, *a, colours, &pad->ticket));
    }

    // A row of colour c has c lower columns, so c colours take c (c - 1) / 2 entries.
    uint32_t bound = clash == NOWHERE ? 2 : uint32_t(sqrt(2 * double(a->nnz))) + 2;
    return sort_rows_by_key(q, a->rows, bound, colours, rows, links, order);
}

} // namespace

axeb_status gpu_order_by_colour(queue *q, const csr *a, int32_t *order) {
    arena scratch = {q->memory};
    axeb_status status = a->rows > 0 ? order_by_colour(q, a, &scratch, order) : AXEB_OK;
    arena_clear(&scratch);
    return status;
}
