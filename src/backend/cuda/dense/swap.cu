// Row swaps. Each chunk of them is first turned into moves, which a block makes all at once. For
// many columns, the chunks are then joined into one permutation.
#include "copies.cuh"
#include "pivoting.cuh"

namespace {

constexpr int CHUNK = 512, CHUNK_MOVES = 2 * CHUNK, TRACERS = 128, MOST_COLUMNS = 4;
constexpr int64_t MOST_STEPS = SCRATCH_BYTES / sizeof(row_move) / 2;

// How many blocks of that size a multiprocessor holds.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900
constexpr int FULL_BLOCKS = 2;
#else
constexpr int FULL_BLOCKS = 1;
#endif

// Chunks are stored in the order they are to be made.
__global__ void trace_moves(swaps s, bool backward, row_move *moves) {
    __shared__ int with[CHUNK];
    int chunks = gridDim.x * TRACERS / CHUNK_MOVES, turn = thread_index() / CHUNK_MOVES;
    int64_t first = s.steps.begin + (backward ? chunks - 1 - turn : turn) * CHUNK;
    int count = smaller(CHUNK, s.steps.end - first);
    for (int k = threadIdx.x; k < count; k += TRACERS)
        with[k] = s.with[first + k] - s.origin;
    __syncthreads();
    moves[thread_index()] =
        trace_move(with, first - s.origin, count, thread_index() % CHUNK_MOVES, backward);
}

template <class V>
__global__ void __launch_bounds__(CHUNK_MOVES, sizeof(V) > 8 ? 1 : FULL_BLOCKS)
    make_moves(matrix<V> a, int columns, const row_move *moves, int chunks, bool is_whole) {
    constexpr int SECTOR = 32 / sizeof(V);
    if (is_whole)
        for (int64_t row = threadIdx.x * SECTOR; row < a.rows; row += blockDim.x * SECTOR)
            prefetch(&a(row, blockIdx.x));
    row_move next = moves[threadIdx.x];
    for (int turn = 1; turn <= chunks; turn++) {
        row_move m = next;
        if (turn < chunks)
            next = moves[turn * CHUNK_MOVES + threadIdx.x];
        move_rows<MOST_COLUMNS>(a, blockIdx.x * columns, columns, m);
        __syncthreads();
    }
}

// The rows that move, in ascending order, and for each the place in that list of the row whose
// contents it takes. In a folded matrix these are upper rows, and some then go on to a lower one.
struct permutation {
    int *count;
    row_move *moves;
    int upper_rows, *partners;
};

// One block makes the moves in a column of row numbers. `places` is as long.
__global__ void __launch_bounds__(CHUNK_MOVES)
    join_moves(const row_move *moves, int chunks, matrix<int> sources, int *places, permutation p) {
    __shared__ int counts[CHUNK_MOVES / WARP];
    for (int row = threadIdx.x; row < sources.rows; row += CHUNK_MOVES)
        sources(row, 0) = row;
    for (int turn = 0; turn < chunks; turn++) {
        row_move m = moves[turn * CHUNK_MOVES + threadIdx.x];
        __syncthreads();
        move_rows<1>(sources, 0, 1, m);
    }
    __syncthreads();

    // A lower row's contents come from an upper one, so they can go by way of its partner.
    if (p.upper_rows < sources.rows) {
        for (int row = threadIdx.x; row < p.upper_rows; row += CHUNK_MOVES) {
            int source = sources(row, 0);
            p.partners[row] = source - p.upper_rows;
            if (source >= p.upper_rows)
                sources(row, 0) = sources(source, 0);
        }
        sources.rows = p.upper_rows;
        __syncthreads();
    }

    // Each warp counts and then lists the moving rows of one stretch.
    int stretch = divide_up(sources.rows, CHUNK_MOVES) * WARP, top = threadIdx.x / WARP * stretch;
    auto moving_at = [&](int row) {
        return __ballot_sync(ALL_LANES, row < sources.rows && sources(row, 0) != row);
    };
    int mine = 0;
#pragma unroll 8
    for (int k = 0; k < stretch; k += WARP)
        mine += __popc(moving_at(top + k + lane_index()));
    counts[threadIdx.x / WARP] = mine;
    __syncthreads();
    int total = lanes_sum(counts[lane_index()], WARP);
    int place = lanes_sum(lane_index() < threadIdx.x / WARP ? counts[lane_index()] : 0, WARP);
    for (int k = 0, row = top + lane_index(); k < stretch; k += WARP, row += WARP) {
        unsigned moving = moving_at(row);
        if (int own = place + __popc(moving & ((1u << lane_index()) - 1));
            moving >> lane_index() & 1)
            places[row] = own, p.moves[own].to = row;
        place += __popc(moving);
    }
    __syncthreads();
    for (int k = threadIdx.x; k < total; k += CHUNK_MOVES)
        p.moves[k].from = places[sources(p.moves[k].to, 0)];
    *p.count = total;
}

// A block reads and writes its column in ascending order, which opens each page of memory once.
template <class V>
__global__ void __launch_bounds__(CHUNK_MOVES) permute(matrix<V> a, permutation p) {
    extern __shared__ uint4 memory[];
    V *held = reinterpret_cast<V *>(memory), *column = &a(0, blockIdx.x);
    int count = *p.count;
#pragma unroll 4
    for (int k = threadIdx.x; k < count; k += blockDim.x)
        copy_later<1>(held + k, column + __ldg(&p.moves[k].to), 1);
    commit_copies();
    await_copies<0>();
#pragma unroll 4
    for (int k = threadIdx.x; k < count; k += blockDim.x)
        column[__ldg(&p.moves[k].to)] = held[__ldg(&p.moves[k].from)];
}

int64_t most_held(queue *q, view a) {
    return gpu_of(q)->shared_bytes / type_size(a.type);
}

axeb_status trace(queue *q, swaps s, bool backward, row_move *moves) {
    grid shape = {divide_up(span_length(s.steps), CHUNK) * CHUNK_MOVES / TRACERS, TRACERS};
    return launch(q, shape, trace_moves, s, backward, moves);
}

axeb_status permute_once(queue *q, folded a, swaps s, bool backward) {
    int64_t steps = span_length(s.steps), rows = a.upper.rows + a.lower.cols;
    int64_t chunks = divide_up(steps, CHUNK), moving = smaller(2 * steps, a.upper.rows);
    auto moves = static_cast<row_move *>(tools_of(q)->scratch);
    auto sources = reinterpret_cast<int *>(moves + chunks * CHUNK_MOVES + moving);
    permutation p = {sources + 3 * rows, moves + chunks * CHUNK_MOVES, int(a.upper.rows),
                     sources + 2 * rows};
    TRY(trace(q, s, backward, moves));
    TRY(launch(q, grid{1, CHUNK_MOVES}, join_moves, moves, chunks,
               matrix<int>(view_packed(a.upper.type, rows, 1, sources)), sources + rows, p));
    // Few of the upper rows of a folded matrix move among themselves.
    bool is_folded = !view_is_empty(a.lower);
    grid shape = {a.upper.cols, is_folded ? BLOCK : moving > 4 * CHUNK_MOVES ? CHUNK_MOVES : CHUNK};
    shape.shared_bytes = moving * type_size(a.upper.type);
    TRY(with_type(a.upper.type, [&](auto zero) {
        using V = decltype(zero);
        TRY(allow_shared_memory(q, permute<V>, gpu_of(q)->shared_bytes));
        return launch(q, shape, permute<V>, matrix<V>(a.upper), p);
    }));
    if (!is_folded)
        return AXEB_OK;
    return exchange_rows_with_columns(q, view_rows(a.upper, {0, steps}), a.lower, p.partners);
}

// Joining takes some tens of microseconds.
bool repays_joining(view a, int64_t steps) {
    constexpr int64_t LEAST_SWAPS = 1 << 19, LEAST_COLUMNS = 256, MOST_ROWS_FOR_A_STEP = 128;
    return steps * a.cols >= LEAST_SWAPS && a.cols >= LEAST_COLUMNS &&
           a.rows <= smaller(steps * MOST_ROWS_FOR_A_STEP, MOST_JOINED_ROWS);
}

axeb_status move_in_chunks(queue *q, view a, swaps s, bool backward) {
    int64_t steps = span_length(s.steps), chunks = divide_up(steps, CHUNK);
    auto moves = static_cast<row_move *>(tools_of(q)->scratch);
    TRY(trace(q, s, backward, moves));

    // Many chunks pass over a column many times, so a block takes only one, and fetches it whole if
    // it would come to much of it anyway.
    int columns = chunks > 2 ? 1 : MOST_COLUMNS;
    bool is_whole = columns == 1 && 8 * steps >= a.rows;
    grid shape = {divide_up(a.cols, columns),
                  int(divide_up(2 * smaller(steps, CHUNK), WARP) * WARP)};
    return with_type(a.type, [&](auto zero) {
        using V = decltype(zero);
        return launch(q, shape, make_moves<V>, matrix<V>(a), columns, moves, chunks, is_whole);
    });
}

} // namespace

axeb_status gpu_swap_rows(queue *q, view a, swaps s, bool backward) {
    if (!s.with || view_is_empty(a))
        return AXEB_OK;
    int64_t steps = span_length(s.steps), most = MOST_STEPS;
    bool joins = repays_joining(a, steps);
    if (joins && a.rows > most_held(q, a))
        most = most_held(q, a) / 2;
    int64_t pieces = divide_up(steps, most);
    for (int64_t k = 0; k < pieces; k++) {
        span piece = nth_span(backward ? pieces - 1 - k : k, most, steps);
        swaps part = {s.with, {s.steps.begin + piece.begin, s.steps.begin + piece.end}, s.origin};
        TRY(joins ? permute_once(q, fold_at(a, a.rows), part, backward)
                  : move_in_chunks(q, a, part, backward));
    }
    return AXEB_OK;
}

axeb_status swap_folded_rows(queue *q, folded a, swaps s) {
    return permute_once(q, a, s, false);
}
