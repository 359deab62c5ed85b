// The triangular solve: one kernel, one block for each tile.
//
// The warps of a block take its slices in turn, like runners in a relay. A warp loads its slice and
// polls global memory for the far entries. Once its stage has the baton, a named barrier, it reads
// the near entries from a ring in shared memory, adds its own results and hands on. So a level
// costs a trip to shared memory, and only a step between tiles costs one to L2.
//
// The first poll of a result must not go to DRAM, so the pending results are prefetched into L2
// along with all else that the kernel reads.
#include "packed.cuh"
#include "pending.cuh"

namespace {

// How many far entries a lane waits for together. More would spill registers, which is slow.
constexpr int FEW = 3;
template <class V, class Stored>
constexpr int MANY = sizeof(V) == 8 && sizeof(Stored) == 8 ? FEW : FAR_ENTRIES;

// How far L2 is ahead of the loads: a round of the widest block, or more.
constexpr int ROWS_AHEAD = 1024, FAR_AHEAD = 2048, SLICES_AHEAD = 256;
static_assert(FAR_AHEAD <= LOOKAHEAD, "the arrays have room for it");

template <class V>
constexpr int MOST_THREADS = (sizeof(V) > 8 ? WARP : 2 * WARP) * TEAMS;

// The two sweeps of a Krylov iteration have code of their own, without the choices of the others.
enum form { UNIT_LOWER_IN_ORDER, UPPER_IN_ORDER, ANY_FORM };

// The arguments of a sweep with their types, and with what its form fixes.
template <class V, class Stored, form FORM>
struct arrays {
    const near_values<Stored> *near_factors;
    const far_entry<Stored> *far_entries;
    const V *input, *inverses;
    V *results, *rearm, *output;
    const int32_t *input_at;
    int direction;
    bool divides, rearms;

    __device__ arrays(const triangle &t, const sweep &s)
        : near_factors(static_cast<const near_values<Stored> *>(t.near_values)),
          far_entries(static_cast<const far_entry<Stored> *>(t.far_entries)),
          input(static_cast<const V *>(s.input)), inverses(static_cast<const V *>(t.inverses)),
          results(static_cast<V *>(s.results)), rearm(static_cast<V *>(s.rearm)),
          output(FORM == ANY_FORM ? static_cast<V *>(s.output) : nullptr),
          input_at(FORM == ANY_FORM ? s.input_at : nullptr),
          direction((FORM == ANY_FORM ? t.upper : FORM == UPPER_IN_ORDER) ? -1 : 1),
          divides(FORM == ANY_FORM ? !t.unit : FORM == UPPER_IN_ORDER),
          rearms(FORM != ANY_FORM || s.rearm) {}
};

template <class Arrays>
__device__ void prefetch_slot(const triangle &t, const Arrays &a, int32_t slot, int ahead) {
    if (uint32_t(slot) + ahead >= uint32_t(t.schedule.rows))
        return;
    prefetch(a.results + slot + ahead);
    if (a.input_at)
        prefetch(a.input_at + slot + ahead);
    else
        prefetch(a.input + slot + ahead);
    if (a.divides)
        prefetch(a.inverses + slot + ahead);
}

// What comes too early in a tile for its own loads to prefetch.
template <class Arrays>
__device__ void prefetch_start(const triangle &t, const Arrays &a, const slice *first) {
    const slice cut = *first;
    for (int k = threadIdx.x; k < ROWS_AHEAD; k += blockDim.x) {
        prefetch(first + k * SLICES_AHEAD / ROWS_AHEAD);
        prefetch(t.near_sources + cut.near + k), prefetch(a.near_factors + cut.near + k);
        prefetch(a.far_entries + cut.far + k * FAR_AHEAD / ROWS_AHEAD);
        prefetch_slot(t, a, cut.first_slot, a.direction * k);
    }
}

template <int AHEAD, class T>
__device__ T load_streaming(const T *address) {
    prefetch(address + AHEAD);
    return load_once(address);
}

// Waits for the results that some far entries need, and subtracts their terms.
template <int COUNT, class V, class Stored>
__device__ V subtract_polled(V sum, const far_entry<Stored> (&entries)[COUNT], const V *results) {
    V x[COUNT];
#pragma unroll
    for (int k = 0; k < COUNT; k++)
        x[k] = entries[k].source == NO_SOURCE ? V(0) : peek(results + entries[k].source);
    while (__any_sync(ALL_LANES, any_is_pending(x))) {
#pragma unroll
        for (int k = 0; k < COUNT; k++)
            if (is_pending(x[k]))
                x[k] = peek(results + entries[k].source);
    }
#pragma unroll
    for (int k = 0; k < COUNT; k++)
        sum -= V(entries[k].value) * x[k];
    return sum;
}

// Subtracts the terms of a lane's far entries, COUNT at a time, the oldest first.
template <int COUNT, class V, class Stored>
__device__ V subtract_far(V sum, const far_entry<Stored> *entries, int32_t count, int stride,
                          const V *results) {
#pragma unroll 1
    for (; count > 0; count -= COUNT * stride) {
        far_entry<Stored> batch[COUNT];
#pragma unroll
        for (int k = 0; k < COUNT; k++)
            if (int32_t at = count - (k + 1) * stride; at >= 0)
                batch[k] = load_streaming<FAR_AHEAD>(entries + uint32_t(at));
        sum = subtract_polled(sum, batch, results);
    }
    return sum;
}

struct barrier {
    uint32_t number, threads;

    __device__ explicit barrier(baton b)
        : number(b % TEAMS), threads((b / TEAMS + 1) * (blockDim.x / TEAMS)) {}

    __device__ void wait() const {
        asm volatile("barrier.sync %0, %1;" ::"r"(number), "r"(threads) : "memory");
    }

    __device__ void arrive() const {
        asm volatile("barrier.arrive %0, %1;" ::"r"(number), "r"(threads) : "memory");
    }
};

template <class V>
struct ring {
    alignas(V) char bytes[sizeof(V) + RING_BYTES];

    __device__ V &operator[](uint32_t place) { return *reinterpret_cast<V *>(bytes + place); }
};

// A lane's leg of the relay, with everything made ready before the baton comes.
template <class V>
struct leg {
    V factor[NEAR_ENTRIES];
    uint32_t place[NEAR_ENTRIES], home;
    bool owns_row;
    barrier takes, hands;

    template <class Stored>
    __device__ leg(const slice &cut, const seat &me, near_sources sources,
                   near_values<Stored> values)
        : home(ring_place<V>(me.slot)), owns_row(me.owns_row()), takes(cut.takes),
          hands(cut.hands) {
#pragma unroll
        for (int k = 0; k < NEAR_ENTRIES; k++)
            factor[k] = V(values.of[k]), place[k] = sources.of[k];
    }

    // Each number of lanes has its own code, so that no branch comes between the barriers.
    template <int SHIFT = 0>
    __device__ V run(V sum, int shift, ring<V> &recent) const {
        if constexpr (1 << SHIFT < WARP)
            if (__any_sync(ALL_LANES, shift != SHIFT))
                return run<SHIFT + 1>(sum, shift, recent);
        takes.wait();
        sum = (sum - factor[0] * recent[place[0]] - factor[1] * recent[place[1]]) -
              (factor[2] * recent[place[2]] + factor[3] * recent[place[3]]);
#pragma unroll
        for (int distance = 1; distance < 1 << SHIFT; distance *= 2)
            sum += from_other_lane(sum, distance);
        if (owns_row)
            recent[home] = sum;
        hands.arrive();
        return sum;
    }
};

// Idle lanes repeat the first one's loads, which takes fewer instructions than leaving them out.
template <class V, class Stored, form FORM>
__device__ void solve_slice(const triangle &t, const sweep &s, const slice &cut, uint32_t far_end,
                            int lane, ring<V> &recent) {
    const arrays<V, Stored, FORM> a(t, s);
    const seat me(cut, lane, a.direction);
    const int32_t far = far_end - cut.far;
    const far_entry<Stored> *far_entries = a.far_entries + (cut.far + me.lane);
    const bool has_one_far = far > 0 && far == cut.lanes;
    far_entry<Stored> only_far[1];
    if (has_one_far)
        only_far[0] = load_streaming<FAR_AHEAD>(far_entries);
    auto sources = load_streaming<ROWS_AHEAD>(t.near_sources + (cut.near + me.lane));
    auto values = load_streaming<ROWS_AHEAD>(a.near_factors + (cut.near + me.lane));
    const int32_t input_at = a.input_at ? a.input_at[me.slot] : me.slot;
    V sum = a.input[input_at], inverse = a.divides ? load_once(a.inverses + me.slot) : V(1);
    prefetch_slot(t, a, me.slot, a.direction * ROWS_AHEAD);

    V polled = V(0);
    if (__any_sync(ALL_LANES, far > cut.lanes))
        polled = __any_sync(ALL_LANES, far > FEW * cut.lanes)
                     ? subtract_far<MANY<V, Stored>>(polled, far_entries, far, cut.lanes, a.results)
                     : subtract_far<FEW>(polled, far_entries, far, cut.lanes, a.results);
    const leg<V> mine(cut, me, sources, values);
    sum = (me.member != 0 ? V(0) : a.divides ? sum * inverse : sum) + polled;
    if (__any_sync(ALL_LANES, has_one_far))
        sum = subtract_polled(sum, only_far, a.results);
    sum = mine.run(sum, cut.shift, recent);

    if (!me.owns_row())
        return;
    post(a.results + me.slot, sum);
    // Rearming any earlier, while the input is on its way, costs a tenth of the speed.
    if (a.rearms)
        make_pending(a.rearm + (a.rearm == a.input ? input_at : me.slot));
    if (a.output)
        a.output[s.output_at ? s.output_at[me.slot] : me.slot] = sum;
}

// A slice and the next, which ends its far entries, in one register: lane k holds word k.
struct coming_slice {
    static constexpr int WORDS = sizeof(slice) / sizeof(uint32_t);
    uint32_t word;

    __device__ coming_slice(const slice *at, int lane)
        : word(load_streaming<SLICES_AHEAD * WORDS>(reinterpret_cast<const uint32_t *>(at) +
                                                    lane % (2 * WORDS))) {}

    __device__ slice cut() const {
        uint32_t words[WORDS];
        for (int k = 0; k < WORDS; k++)
            words[k] = __shfl_sync(ALL_LANES, word, k);
        slice whole;
        memcpy(&whole, words, sizeof whole);
        return whole;
    }

    __device__ uint32_t far_end() const {
        return __shfl_sync(ALL_LANES, word, WORDS + offsetof(slice, far) / sizeof word);
    }
};

template <class V, class Stored, form FORM>
__global__ void __launch_bounds__(MOST_THREADS<V>, 1)
    solve_tiles(triangle t, sweep s, unsigned *ticket) {
    __shared__ ring<V> recent;
    follow_last_kernel();
    if (s.gate && *s.gate)
        return;
    if (threadIdx.x == 0)
        recent[0] = V(0);
    // The shuffles make the compiler keep the lane in a register, and know that `number` is
    // uniform.
    const int tile = s.first_tile + take_ticket(ticket);
    const int lane = __shfl_sync(ALL_LANES, lane_index(), threadIdx.x);
    const uint32_t first = t.tile_slice[tile], end = t.tile_slice[tile + 1];
    uint32_t number = __shfl_sync(ALL_LANES, first + threadIdx.x / WARP, 0);

    coming_slice coming(t.slices + number, lane);
    prefetch_start(t, arrays<V, Stored, FORM>(t, s), t.slices + first);
    while (number < end) {
        const slice cut = coming.cut();
        const uint32_t far_end = coming.far_end();
        number += blockDim.x / WARP, coming = {t.slices + number, lane};
        solve_slice<V, Stored, FORM>(t, s, cut, far_end, lane, recent);
    }
}

} // namespace

axeb_status launch_sweep(queue *q, axeb_type type, const triangle *t, const sweep *s,
                         int32_t end_tile) {
    bool in_order = !s->input_at && !s->output && s->rearm && t->upper != t->unit;
    return with_storage(type, t->narrow, [&](auto v, auto stored) {
        using V = decltype(v);
        using Stored = decltype(stored);
        auto kernel = !in_order  ? solve_tiles<V, Stored, ANY_FORM>
                      : t->upper ? solve_tiles<V, Stored, UPPER_IN_ORDER>
                                 : solve_tiles<V, Stored, UNIT_LOWER_IN_ORDER>;
        return launch(q, early({end_tile - s->first_tile, TEAMS * WARP << t->team_shift}), kernel,
                      *t, *s, &gpu_of(q)->pad->ticket);
    });
}
