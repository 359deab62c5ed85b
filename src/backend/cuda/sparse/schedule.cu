// Kernels that find the levels of a triangle, and put its rows in order.
#include "pending.cuh"
#include "rows.cuh"
#include "schedule.h"

namespace {

static_assert(CHUNK_QUANTUM == BLOCK, "a block's rows lie in one chunk");

constexpr int POLLED = 4; // dependencies that a thread looks at together

// The dependencies of a row that are yet to be seen, taken from the farthest.
struct dependencies {
    half_row entries;
    int32_t left, nearest; // entries `nearest` to `left` - 1
    int32_t awaited = -1;  // the column that was not ready when last seen

    // Raises `mine` above the levels that are ready. A blocked thread polls one, to spare L2.
    __device__ void take_ready(const csr &a, const int32_t *level, int32_t &mine) {
        int32_t column[POLLED], found[POLLED];
#pragma unroll
        for (int i = 0; i < POLLED; i++)
            column[i] = left - i > nearest ? a.columns[entries[left - i - 1]] : -1;
#pragma unroll
        for (int i = 0; i < POLLED; i++)
            found[i] = column[i] >= 0 ? peek(level + column[i]) : -1;
        int taken = 0;
#pragma unroll
        for (int i = 0; i < POLLED; i++)
            if (taken == i && found[i] >= 0)
                taken++, mine = max(mine, found[i] + 1);
            else if (taken == i)
                awaited = column[i];
        left -= taken;
    }

    __device__ bool poll_awaited(const int32_t *level, int32_t &mine) {
        int32_t found = awaited >= 0 ? peek(level + awaited) : -1;
        if (found >= 0)
            awaited = -1, left--, mine = max(mine, found + 1);
        return found >= 0;
    }
};

// The least level that a row may have for all but its WARP nearest entries. Those rows are earlier
// warps', so the whole warp can wait for them.
__device__ int32_t level_beyond_far_entries(const csr &a, half_row entries, const int32_t *level) {
    int32_t least = 0;
    for (int64_t k = WARP + lane_index(); k < entries.count; k += POLLED * WARP) {
        int32_t column[POLLED], found[POLLED];
#pragma unroll
        for (int i = 0; i < POLLED; i++)
            column[i] = a.columns[entries[smaller(k + i * WARP, entries.count - 1)]];
#pragma unroll
        for (int i = 0; i < POLLED; i++)
            found[i] = peek(level + column[i]);
#pragma unroll
        for (int i = 0; i < POLLED; i++) {
            while (found[i] < 0)
                found[i] = peek(level + column[i]);
            least = max(least, found[i] + 1);
        }
    }
    return warp_max(least);
}

// A thread takes a row, in the order of solving, and polls the levels of the rows it needs. Rows
// that each need the one before form a chain, and a warp settles its chains by one scan.
__global__ void __launch_bounds__(BLOCK)
    find_levels(csr a, bool upper, int32_t *level, int32_t chunk_rows, level_survey *survey,
                unsigned *ticket) {
    const int64_t place = int64_t(take_ticket(ticket)) * BLOCK + threadIdx.x;
    const int64_t row = upper ? thread_count() - 1 - place : place;
    const bool exists = row < a.rows;
    const half_row entries = exists ? half_row(a, int32_t(row), upper) : half_row();
    auto needs_within = [&](int32_t k, int distance) {
        return k < entries.count && abs(a.columns[entries[k]] - int32_t(row)) <= distance;
    };

    const unsigned up_to_me = ALL_LANES >> (WARP - 1 - lane_index());
    const unsigned heads = ~__ballot_sync(ALL_LANES, needs_within(0, min(lane_index(), 1)));
    const int head = WARP - 1 - __clz(heads & up_to_me), links = lane_index() - head;
    const unsigned my_chain = up_to_me >> head << head;
    dependencies rest = {entries, entries.count, 0};
    while (needs_within(rest.nearest, links))
        rest.nearest++;

    int32_t mine = 0;
    for (unsigned left = __ballot_sync(ALL_LANES, entries.count > LONG_ROW); left;
         left &= left - 1) {
        int owner = __ffs(left) - 1;
        int32_t least =
            level_beyond_far_entries(a, {a, from_lane(int32_t(row), owner), upper}, level);
        if (lane_index() == owner)
            mine = least, rest.left = WARP;
    }
    for (unsigned done = 0; done != ALL_LANES;) {
        if (rest.awaited < 0 && rest.left > rest.nearest)
            rest.take_ready(a, level, mine);
        unsigned ready = __ballot_sync(ALL_LANES, rest.left == rest.nearest);
        unsigned settled = __ballot_sync(ALL_LANES, (my_chain & ~ready) == 0);
        if (settled != done) {
            for (int distance = 1; distance < WARP; distance *= 2) {
                int32_t earlier = __shfl_up_sync(ALL_LANES, mine, distance);
                mine = distance <= links ? max(mine, earlier + distance) : mine;
            }
            if (exists && (settled & ~done) >> lane_index() & 1)
                *const_cast<volatile int32_t *>(&level[row]) = mine;
            done = settled;
        }
        bool moves = done == ALL_LANES || (rest.awaited < 0 && rest.left > rest.nearest);
        do
            moves |= rest.poll_awaited(level, mine);
        while (!__any_sync(ALL_LANES, moves));
    }

    uint32_t greatest = warp_max(exists ? uint32_t(mine) : 0);
    uint32_t least = ~warp_max(exists ? ~uint32_t(mine) : 0);
    if (exists && row % WARP == 0) {
        atomicMin(&survey->chunks[row / chunk_rows].least, least);
        atomicMin(&survey->chunks[row / chunk_rows].not_greatest, ~greatest);
    }
}

__global__ void check_upper(csr a, int shift, const int32_t *level, level_survey *survey) {
    share_rows(a, thread_index(), shift, [&](int32_t row, bool exists, int member, int lanes) {
        const half_row entries = exists ? half_row(a, row, true) : half_row();
        bool fits = true;
        for (int64_t k = member; k < entries.count; k += lanes)
            fits &= level[a.columns[entries[int32_t(k)]]] > level[row];
        if (!fits)
            survey->misfits_upper = 0;
    });
}

__global__ void number_rows(schedule s, bool upper, int32_t *rows) {
    int64_t k = thread_index();
    if (k >= s.rows)
        return;
    rows[k] = int32_t(k);
    if (upper)
        s.level[k] = s.depth - 1 - s.level[k];
}

__global__ void key_tiles(schedule s, uint32_t *keys) {
    int64_t k = thread_index();
    if (k < s.rows)
        keys[k] = s.by_level[k] / s.tile_rows;
}

__global__ void flag_groups(schedule s, bool *flags) {
    int64_t k = thread_index();
    if (k < s.rows) {
        s.slot[s.order[k]] = int32_t(k);
        flags[k] = int32_t(k) % s.tile_rows == 0 || s.level[s.order[k]] != s.level[s.order[k - 1]];
    } else if (k == s.rows) {
        flags[k] = true;
    }
}

__global__ void link_slots(schedule from, schedule to, int32_t *link) {
    int64_t k = thread_index();
    if (k < from.rows)
        link[k] = to.slot[from.order[k]];
}

} // namespace

axeb_status launch_find_levels(queue *q, const csr *a, bool upper, int32_t *level,
                               int32_t chunk_rows, level_survey *survey) {
    return launch(q, a->rows, find_levels, *a, upper, level, chunk_rows, survey,
                  &gpu_of(q)->pad->ticket);
}

axeb_status launch_check_upper(queue *q, const csr *a, const int32_t *level, level_survey *survey) {
    int shift = lane_shift_for(a, 8);
    return launch(q, int64_t(a->rows) << shift, check_upper, *a, shift, level, survey);
}

axeb_status launch_number_rows(queue *q, const schedule *s, bool upper, int32_t *rows) {
    return launch(q, s->rows, number_rows, *s, upper, rows);
}

axeb_status launch_key_tiles(queue *q, const schedule *s, uint32_t *keys) {
    return launch(q, s->rows, key_tiles, *s, keys);
}

axeb_status launch_flag_groups(queue *q, const schedule *s, bool *flags) {
    return launch(q, int64_t(s->rows) + 1, flag_groups, *s, flags);
}

axeb_status launch_link_slots(queue *q, const schedule *from, const schedule *to, int32_t *link) {
    return launch(q, from->rows, link_slots, *from, *to, link);
}
