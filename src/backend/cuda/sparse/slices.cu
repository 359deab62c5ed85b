// Kernels that cut a triangle's groups into slices.
#include "packed.cuh"

namespace {

constexpr int FRESH_LEVELS = 8; // that a block solves while a result goes through L2

// An entry is near if it lies in the row's tile, and so few levels back that its result cannot yet
// have come round through L2. A row gets lanes enough for all of those.
__global__ void find_demands(csr a, triangle t, int32_t longest_reach, demand *by_slot) {
    const schedule &s = t.schedule;
    if (thread_index() >= a.rows)
        return;
    int32_t row = int32_t(thread_index()), slot = s.slot[row], near = 0, reach = 0;
    int32_t tile_first = row - row % s.tile_rows;
    half_row entries = sliced_entries(a, t, row);
    for (int32_t k = 0; k < min(entries.count, WARP * NEAR_ENTRIES); k++) {
        int32_t column = a.columns[entries[k]];
        if (uint32_t(column - tile_first) >= uint32_t(s.tile_rows))
            break;
        int32_t age = abs(s.slot[column] - slot), levels = abs(s.level[column] - s.level[row]);
        if (age <= longest_reach && levels <= FRESH_LEVELS)
            near++, reach = max(reach, age);
    }
    int32_t far = entries.count - near;
    uint32_t shift = 0;
    while (1 << shift < WARP && (near > NEAR_ENTRIES << shift || far > FAR_ENTRIES << shift))
        shift++;
    t.reach[slot] = uint16_t(reach);
    by_slot[slot] = {(uint32_t(far) + (1 << shift) - 1) >> shift, shift,
                     is_hub(a, half_row(a, row, t.upper))};
}

// The slots of the group that runs in some turn.
struct group {
    int32_t first_slot, rows, direction;
    int32_t tile; // counted as they run
    bool opens_tile, closes_tile;

    __device__ group(const triangle &t, int64_t turn) {
        const schedule &s = t.schedule;
        int64_t index = t.upper ? *s.boundaries - 2 - turn : turn;
        int32_t begin = int32_t(s.group_start[index]), end = int32_t(s.group_start[index + 1]);
        bool lowest = begin % s.tile_rows == 0, highest = end % s.tile_rows == 0 || end == s.rows;
        first_slot = t.upper ? end - 1 : begin, rows = end - begin, direction = t.upper ? -1 : 1;
        tile = t.upper ? s.tiles - 1 - begin / s.tile_rows : begin / s.tile_rows;
        opens_tile = t.upper ? highest : lowest, closes_tile = t.upper ? lowest : highest;
    }
};

// A warp cuts one group, each time taking as many rows as fit in a warp at the lanes that the most
// demanding of them asks for. All its lanes call visit(slice). `at` has its entries moved from
// where the group starts to where it ends.
template <class Visit>
__device__ void for_each_slice(const group &g, const demand *demands, extent &at, Visit visit) {
    const int lane = lane_index();
    for (int32_t done = 0; done < g.rows;) {
        int32_t first_slot = g.first_slot + g.direction * done;
        int shift = 0, rows = min(WARP, g.rows - done);
        demand mine = lane < rows ? demands[first_slot + g.direction * lane] : demand{};
        for (int wider = 1; 1 << wider <= WARP; wider++) {
            unsigned asking = __ballot_sync(ALL_LANES, lane < rows && mine.shift >= wider);
            int first_asking = __ffs(asking) - 1;
            if (asking && first_asking < WARP >> wider)
                shift = wider, rows = min(rows, WARP >> wider);
            else if (asking)
                rows = first_asking;
        }
        uint32_t most_far = warp_max(lane < rows ? uint32_t(mine.far) << mine.shift : 0);
        int64_t lanes = rows << shift, far_each = (most_far + (1u << shift) - 1) >> shift;
        visit(
            slice{first_slot, uint32_t(at.near), uint32_t(at.far), uint8_t(lanes), uint8_t(shift)});
        done += rows, at.near += lanes, at.far += far_each * lanes;
        at.hubs += __popc(__ballot_sync(ALL_LANES, lane < rows && mine.is_hub));
    }
}

__global__ void measure_groups(triangle t, const demand *demands, extent *sizes) {
    int64_t turn = thread_index() / WARP;
    extent size = {.groups = turn < *t.schedule.boundaries - 1};
    if (size.groups)
        for_each_slice(group(t, turn), demands, size, [&](const slice &) { size.teams[0]++; });
    size.teams[1] = (size.teams[0] + 1) / 2;
    if (turn <= t.schedule.most_groups && lane_index() == 0)
        sizes[turn] = size;
}

// The barrier before the stage that starts with a team. Its number comes round only after as many
// teams as the block has, and so is free again by then.
__device__ baton baton_at(int64_t team, int64_t teams_before, int64_t teams_after) {
    return baton(team % TEAMS | (teams_before + teams_after - 1) << 4);
}

__global__ void cut_slices(triangle t, const demand *demands, const extent *starts) {
    constexpr int64_t WIDEST = WIDEST_STAGE;
    const int64_t turn = thread_index() / WARP;
    if (turn >= *t.schedule.boundaries - 1)
        return;
    const group g(t, turn);
    auto first_team = [&](int offset) { return starts[turn + offset].teams[t.team_shift]; };
    const int64_t begin = first_team(0), end = first_team(1);
    const int64_t stage_before = g.opens_tile ? 0 : (begin - first_team(-1) - 1) % WIDEST + 1;
    const int64_t stage_after = g.closes_tile ? 0 : min(first_team(2) - end, WIDEST);

    int64_t number = begin << t.team_shift;
    if (g.opens_tile && lane_index() == 0)
        t.tile_slice[g.tile] = uint32_t(number);
    auto add = [&](slice cut) {
        int64_t first = begin + ((number >> t.team_shift) - begin) / WIDEST * WIDEST;
        int64_t next = min(first + WIDEST, end);
        cut.takes = baton_at(first, first == begin ? stage_before : WIDEST, next - first);
        cut.hands =
            baton_at(next, next - first, next == end ? stage_after : min(end - next, WIDEST));
        if (lane_index() == 0)
            t.slices[number] = cut;
        number++;
    };
    extent at = starts[turn];
    for_each_slice(g, demands, at, add);

    // The idle lanes of an empty slice still load a slot and a lane's entries.
    const slice empty = {g.first_slot, uint32_t(at.near - 1), uint32_t(at.far)};
    if (number < end << t.team_shift)
        add(empty);
    if (number < t.slice_count)
        return;
    for (int k = lane_index(); k <= 2 * TEAMS; k += WARP)
        t.slices[number + k] = empty;
    if (lane_index() == 0)
        t.tile_slice[t.schedule.tiles] = uint32_t(number);
}

} // namespace

// A stage must not overwrite what its own rows read from the ring.
axeb_status launch_find_demands(queue *q, const csr *a, const triangle *t, demand *by_slot) {
    int32_t longest_reach = int32_t(RING_BYTES / type_size(a->type)) - WIDEST_STAGE * 2 * WARP;
    return launch(q, a->rows, find_demands, *a, *t, longest_reach, by_slot);
}

axeb_status launch_measure_groups(queue *q, const triangle *t, const demand *demands,
                                  extent *sizes) {
    return launch(q, (t->schedule.most_groups + 1) * WARP, measure_groups, *t, demands, sizes);
}

axeb_status launch_cut_slices(queue *q, const triangle *t, const demand *demands,
                              const extent *starts) {
    return launch(q, t->schedule.most_groups * WARP, cut_slices, *t, demands, starts);
}
