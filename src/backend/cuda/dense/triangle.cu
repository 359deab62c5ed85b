// Triangular solves. A block takes a band of rows and a group of columns, and subtracts each
// earlier band's unknowns as they are posted. So a few columns take one kernel, which reads the
// triangle once.
#include "pending.cuh"
#include "substitution.cuh"

namespace {

constexpr int FEW_COLUMNS = 3, WIDE_COLUMNS = 2, MOST_BLOCKS = 1024;

template <class V>
constexpr int BAND_OF = sizeof(V) > 8 ? WARP : 2 * WARP;

// Each band waits for the last, so a large triangle of floats takes taller ones.
constexpr int TALL_BAND = 4 * WARP, TALL_BANDS_FROM = 4096;

__host__ __device__ constexpr int threads_for(int band) {
    return band == TALL_BAND ? 2 * BLOCK : BLOCK;
}

// Every triangle is a lower one under some pair of steps, which may be negative. Its entries are
// stored as T, and all arithmetic is in V.
template <class V, class T>
struct lower_system {
    const T *corner;
    V *b;
    int64_t row_step, column_step, b_step, b_stride;
    int order, columns;
    bool unit, is_transposed, conjugated;

    explicit lower_system(const triangular_system &s)
        : corner(static_cast<T *>(s.t.values)), b(static_cast<V *>(s.b.values)), row_step(1),
          column_step(s.t.stride), b_step(1), b_stride(s.b.stride), order(s.t.rows),
          columns(s.b.cols), unit(is_unit(s.triangle)), is_transposed(s.op != AXEB_PLAIN),
          conjugated(s.op == AXEB_CONJUGATE_TRANSPOSE) {
        if (is_transposed)
            std::swap(row_step, column_step);
        if (!runs_downward(&s)) {
            corner += (order - 1) * (row_step + column_step), b += order - 1;
            row_step = -row_step, column_step = -column_step, b_step = -1;
        }
    }

    // Rows that do not exist repeat the last, so that no load waits for a branch.
    __device__ const T *address(int row, int col) const {
        return corner + min(row, order - 1) * row_step + min(col, order - 1) * column_step;
    }
    __device__ V widened(T entry) const { return conjugated ? conjugate(V(entry)) : V(entry); }
    __device__ V operator()(int row, int col) const { return widened(*address(row, col)); }
    __device__ V diagonal(int row) const {
        V entry = (*this)(row, row);
        return unit || row >= order ? V(1) : entry;
    }
    __device__ V &side(int row, int col) const { return b[row * b_step + col * b_stride]; }
};

// x is what an earlier look found. Bands far from the front poll seldom, to leave the cache to the
// one that everything waits for.
template <class V>
__device__ V await(const V *unknown, V x, int distance) {
    while (is_pending(x)) {
        if (distance > 2)
            __nanosleep(min(distance, 16) * 64);
        x = peek(unknown);
    }
    return x;
}

template <class V, class T, int SLOTS>
__device__ void substitute_carefully(V (&x)[SLOTS][1], const lower_system<V, T> &t, int top) {
#pragma unroll
    for (int slot = 0; slot < SLOTS; slot++)
#pragma unroll 1
        for (int k = slot * WARP; k < min((slot + 1) * WARP, t.order - top); k++) {
            V known = careful_quotient(from_lane(x[slot][0], k), t.diagonal(top + k));
            each_held<SLOTS, 1>(t.order - top, 1, [&](int s, int, int i) {
                if (i >= k)
                    x[s][0] = i == k ? known : minus_product(x[s][0], t(top + i, top + k), known);
            });
        }
}

// Lane i gets the sum of x[i % COUNT] over the warp. Each exchange halves what a lane holds.
template <class V, int COUNT>
__device__ V transposed_sum(V (&x)[COUNT]) {
#pragma unroll
    for (int half = COUNT / 2; half > 0; half /= 2) {
#pragma unroll
        for (int i = 0; i < COUNT / 2; i++)
            if (i < half) {
                V kept = x[i], given = x[i + half];
                if (lane_index() & half)
                    kept = given, given = x[i];
                x[i] = kept + from_other_lane(given, half);
            }
    }
#pragma unroll
    for (int distance = COUNT; distance < WARP; distance *= 2)
        x[0] += from_other_lane(x[0], distance);
    return x[0];
}

// The sums of a band's rows over the earlier bands. `posted` holds a group's unknowns row by row.
template <class V, int COLUMNS, int BAND>
struct alignas(16) band_sums {
    static constexpr int SLOTS = BAND / WARP, TEAM = threads_for(BAND) / WARP, SHARE = BAND / TEAM;

    V corner[BAND][BAND], parts[TEAM][BAND][COLUMNS];
    alignas(16) V told[TEAM][SHARE * COLUMNS];

    // From lines that lie `step` apart, of which `count` exist.
    template <class T>
    static __device__ void load_share(V (&entries)[SHARE][SLOTS], const lower_system<V, T> &t,
                                      const T *line, int64_t step, int count,
                                      const int (&offsets)[SLOTS]) {
#pragma unroll
        for (int k = 0; k < SHARE; k++, line = stepped(line, k < count ? step : 0))
#pragma unroll
            for (int s = 0; s < SLOTS; s++)
                entries[k][s] = t.widened(line[offsets[s]]);
        // The compiler would put off the conversions until the unknowns have come.
        if constexpr (sizeof(V) > sizeof(T))
            each_held<SLOTS, SHARE>(BAND, SHARE, [&](int s, int k, int) {
                asm volatile("" : "+d"(entries[k][s]));
            });
    }

    // The corner's rows are divided by their diagonal entries.
    template <class T>
    __device__ void load_corner(V (&inverse_diagonal)[SLOTS], const lower_system<V, T> &t,
                                int top) {
        int first = threadIdx.x / WARP * SHARE;
        V entries[SLOTS][SHARE];
        each_held<SLOTS, SHARE>(BAND, SHARE, [&](int s, int k, int i) {
            entries[s][k] = t(top + i, top + min(first + k, i));
        });
        each_held<SLOTS, 1>(BAND, 1, [&](int s, int, int i) {
            inverse_diagonal[s] = inverse_or_zero(t.diagonal(top + i));
        });
        each_held<SLOTS, SHARE>(BAND, SHARE, [&](int s, int k, int i) {
            V entry = entries[s][k] * inverse_diagonal[s];
            corner[first + k][i] = (first + k < i) & (top + i < t.order) ? entry : V(0);
        });
    }

    // The lanes hold the unknowns of a warp's share of columns, row by row. Shared memory passes
    // them round sooner than shuffles would.
    __device__ void subtract(V (&sums)[SLOTS][COLUMNS], const V (&entries)[SHARE][SLOTS], V known) {
        auto &unknowns = told[threadIdx.x / WARP];
        __syncwarp();
        if (lane_index() < SHARE * COLUMNS)
            unknowns[lane_index()] = known;
        __syncwarp();
#pragma unroll
        for (int k = 0; k < SHARE; k++)
#pragma unroll
            for (int c = 0; c < COLUMNS; c++) {
                V unknown = unknowns[k * COLUMNS + c];
#pragma unroll
                for (int s = 0; s < SLOTS; s++)
                    sums[s][c] = minus_product(sums[s][c], entries[k][s], unknown);
            }
    }

    __device__ void hand_in(const V (&sums)[SLOTS][COLUMNS]) {
        each_held<SLOTS, COLUMNS>(BAND, COLUMNS, [&](int s, int c, int i) {
            parts[threadIdx.x / WARP][i][c] = sums[s][c];
        });
    }

    __device__ V total(int c, int i, bool of_last_part = false) const {
        V sums[2] = {};
#pragma unroll
        for (int from = 0; from < TEAM; from++)
            if (from == TEAM - 1 || !of_last_part)
                sums[from % 2] += parts[from][i][c];
        return sums[0] + sums[1];
    }

    // The corner becomes minus the inverse of the triangle that it was made from.
    __device__ void invert(const V (&inverse_diagonal)[SLOTS]) {
        constexpr int TOGETHER = 4;
        __syncthreads();
#pragma unroll 1
        for (int first = threadIdx.x / WARP * TOGETHER; first < BAND; first += TEAM * TOGETHER) {
            V x[SLOTS][TOGETHER];
            each_held<SLOTS, TOGETHER>(BAND, TOGETHER, [&](int s, int c, int i) {
                x[s][c] = i == first + c ? -inverse_diagonal[s] : V(0);
            });
#pragma unroll
            for (int s = 0; s < SLOTS; s++)
#pragma unroll 1
                for (int k = max(first, s * WARP); k < (s + 1) * WARP; k += STRIDE)
                    substitute<BAND>(x, s, k, corner[k]);
            __syncthreads();
            each_held<SLOTS, TOGETHER>(
                BAND, TOGETHER, [&](int s, int c, int i) { corner[first + c][i] = x[s][c]; });
        }
    }

    // The totals become the band's unknowns.
    __device__ void apply_inverse(bool of_last_part) {
        int first = threadIdx.x / WARP * SHARE, lane = lane_index();
        V known = lane < SHARE * COLUMNS
                      ? total(lane % COLUMNS, first + lane / COLUMNS, of_last_part)
                      : V(0);
        V entries[SHARE][SLOTS], sums[SLOTS][COLUMNS] = {};
        each_held<SLOTS, SHARE>(BAND, SHARE, [&](int s, int k, int i) {
            entries[k][s] = s < first / WARP ? V(0) : corner[first + k][i];
        });
        subtract(sums, entries, known);
        __syncthreads();
        hand_in(sums);
        __syncthreads();
    }

    // A warp solves for one column, and once more if a number left its range.
    template <class T>
    __device__ void substitute_for(V (&x)[SLOTS][1], int c, const V (&inverse_diagonal)[SLOTS],
                                   const lower_system<V, T> &t, int top) const {
        V rest[SLOTS][1];
        each_held<SLOTS, 1>(BAND, 1, [&](int s, int, int i) {
            rest[s][0] = total(c, i, t.is_transposed);
            x[s][0] = rest[s][0] * inverse_diagonal[s];
        });
#pragma unroll
        for (int k = 0; k < BAND; k += STRIDE)
            substitute<BAND>(x, k / WARP, k, corner[k]);
        bool extreme = false;
        each_held<SLOTS, 1>(t.order - top, 1, [&](int s, int, int) {
            extreme |= (inverse_diagonal[s] == V(0)) | !is_finite(x[s][0]);
        });
        if (__any_sync(ALL_LANES, extreme)) {
            substitute_carefully(rest, t, top);
            memcpy(x, rest, sizeof x);
        }
    }

    // Where rows are neighbours in memory, lanes take them, and each warp some columns.
    template <class T>
    __device__ void add_down(const lower_system<V, T> &t, int band, const V *posted) {
        int warp = threadIdx.x / WARP, lane = lane_index();
        V sums[SLOTS][COLUMNS] = {};
        each_held<SLOTS, COLUMNS>(
            warp == 0 ? t.order - band * BAND : 0, t.columns,
            [&](int s, int c, int i) { sums[s][c] = t.side(band * BAND + i, c); });
        int first = warp * SHARE, offsets[SLOTS];
#pragma unroll
        for (int s = 0; s < SLOTS; s++)
            offsets[s] = t.address(band * BAND + s * WARP + lane, 0) - t.address(band * BAND, 0);
        posted += lane % (SHARE * COLUMNS);
        for (int earlier = 0; earlier < band; earlier++, first += BAND) {
            V entries[SHARE][SLOTS], seen = peek(posted + first * COLUMNS);
            load_share(entries, t, t.address(band * BAND, first), t.column_step, SHARE, offsets);
            subtract(sums, entries, await(posted + first * COLUMNS, seen, band - earlier));
        }
        hand_in(sums);
    }

    // Where columns are, lanes take those, and each warp some rows. So every warp needs all of a
    // band's unknowns, which go through the first two parts in turn. The sums are the last part.
    template <class T>
    __device__ void add_across(const lower_system<V, T> &t, int band, const V *posted) {
        int top = threadIdx.x / WARP * SHARE, first = band * BAND + top, lane = lane_index();
        V sums[COLUMNS][SHARE];
#pragma unroll
        for (int c = 0; c < COLUMNS; c++)
#pragma unroll
            for (int i = 0; i < SHARE; i++)
                sums[c][i] =
                    lane == i && c < t.columns && first + i < t.order ? t.side(first + i, c) : V(0);
        int offsets[SLOTS], k = threadIdx.x % (BAND * COLUMNS);
#pragma unroll
        for (int s = 0; s < SLOTS; s++)
            offsets[s] = (s * WARP + lane) * t.column_step;
        for (int earlier = 0; earlier < band; earlier++, posted += BAND * COLUMNS) {
            V entries[SHARE][SLOTS], seen = peek(posted + k);
            load_share(entries, t, t.address(first, earlier * BAND), t.row_step, t.order - first,
                       offsets);
            auto &known = parts[earlier % 2];
            if (k == threadIdx.x)
                known[k / COLUMNS][k % COLUMNS] = await(posted + k, seen, band - earlier);
            __syncthreads();
            each_held<SLOTS, COLUMNS>(BAND, COLUMNS, [&](int s, int c, int k) {
#pragma unroll
                for (int i = 0; i < SHARE; i++)
                    sums[c][i] = minus_product(sums[c][i], entries[i][s], known[k][c]);
            });
        }
#pragma unroll
        for (int c = 0; c < COLUMNS; c++)
            if (V total = transposed_sum(sums[c]); lane < SHARE)
                parts[TEAM - 1][top + lane][c] = total;
    }
};

template <class V, class T, int COLUMNS, int BAND>
__global__ void __launch_bounds__(threads_for(BAND), BAND == TALL_BAND                ? 1
                                                     : sizeof(V) <= 8 && COLUMNS == 1 ? 3
                                                                                      : 2)
    solve(lower_system<V, T> t, V *posted, unsigned *ticket) {
    using sums = band_sums<V, COLUMNS, BAND>;
    constexpr int SLOTS = sums::SLOTS;
    extern __shared__ uint4 memory[];
    auto &shared = *reinterpret_cast<sums *>(memory);
    int groups = COLUMNS == 1 ? 1 : divide_up(t.columns, COLUMNS), number = take_ticket(ticket);
    int band = number / groups, group = number % groups, top = band * BAND;
    int warp = threadIdx.x / WARP;
    t.b += int64_t(group) * COLUMNS * t.b_stride, t.columns -= group * COLUMNS;
    posted += int64_t(group) * COLUMNS * t.order;

    V inverse[SLOTS];
    shared.load_corner(inverse, t, top);

    // An inverse is quicker than substitution, and harmless with twice the digits of its triangle.
    constexpr bool INVERTS = sizeof(V) > sizeof(T);
    if constexpr (INVERTS)
        shared.invert(inverse);

    follow_last_kernel();
    if (t.is_transposed)
        shared.add_across(t, band, posted);
    else
        shared.add_down(t, band, posted);
    __syncthreads();

    auto publish = [&](int i, int c, V x) {
        if (top + BAND < t.order)
            post(posted + (top + i) * COLUMNS + c, x);
        if (c < t.columns && top + i < t.order)
            t.side(top + i, c) = x;
    };
    if constexpr (INVERTS) {
        shared.apply_inverse(t.is_transposed);
        if (int i = threadIdx.x / COLUMNS, c = threadIdx.x % COLUMNS; i < BAND)
            publish(i, c, shared.total(c, i));
    } else if (warp < COLUMNS) {
        V x[SLOTS][1];
        shared.substitute_for(x, warp, inverse, t, top);
        each_held<SLOTS, 1>(BAND, 1, [&](int s, int, int i) { publish(i, warp, x[s][0]); });
    }
}

// A kernel does this, so that the solve can be launched and make ready meanwhile. The solve may
// take its ticket and read its triangle by then, since this waits before it lets the solve start.
template <class V>
__global__ void make_all_pending(V *posted, int64_t count) {
    follow_last_kernel();
    if (thread_index() < count)
        make_pending(posted + thread_index());
}

template <int COLUMNS, class V, class T, int BAND = BAND_OF<V>>
axeb_status solve_at_once(queue *q, lower_system<V, T> t) {
    static_assert(MOST_BLOCKS * BAND * COLUMNS * sizeof(V) <= SCRATCH_BYTES);
    if constexpr (sizeof(T) == 4 && BAND < TALL_BAND)
        if (t.order >= TALL_BANDS_FROM &&
            sizeof(band_sums<V, COLUMNS, TALL_BAND>) < gpu_of(q)->shared_bytes)
            return solve_at_once<COLUMNS, V, T, TALL_BAND>(q, t);
    int64_t bands = divide_up(t.order, BAND), groups = divide_up(t.columns, COLUMNS);
    int64_t unknowns = bands > 1 ? groups * t.order * COLUMNS : 0;
    auto posted = static_cast<V *>(tools_of(q)->scratch);
    grid shape = {bands * groups, threads_for(BAND), unknowns > 0};
    shape.shared_bytes = sizeof(band_sums<V, COLUMNS, BAND>);
    if (BAND == TALL_BAND)
        TRY(allow_shared_memory(q, solve<V, T, COLUMNS, BAND>, shape.shared_bytes));
    TRY(launch(q, early(grid{divide_up(unknowns, BLOCK)}), make_all_pending<V>, posted, unknowns));
    return launch(q, shape, solve<V, T, COLUMNS, BAND>, t, posted, &gpu_of(q)->pad->ticket);
}

// Halves the triangle until one kernel can take it, which turns the rest into products.
template <class V>
axeb_status solve_by_halves(queue *q, triangular_system s) {
    int64_t bands = divide_up(s.t.rows, BAND_OF<V>);
    if (bands == 1 || bands * divide_up(s.b.cols, FEW_COLUMNS) <= MOST_BLOCKS) {
        lower_system<V, V> whole(s);
        return s.b.cols == 1 ? solve_at_once<1>(q, whole) : solve_at_once<FEW_COLUMNS>(q, whole);
    }
    halves h = halve(s, BAND_OF<V>);
    TRY(solve_by_halves<V>(q, h.first));
    TRY(blas_multiply(q, h.second.b, LOSES, {h.coupling, s.op}, as_it_is(h.first.b)));
    return solve_by_halves<V>(q, h.second);
}

} // namespace

// Complex doubles would need bands so low that they lose more than they gain.
int64_t gpu_wide_columns(const queue *q, axeb_type type, int64_t order) {
    constexpr int64_t MOST = 2 * WIDE_COLUMNS, TALLEST = SCRATCH_BYTES / MOST / sizeof(double);
    return type != AXEB_FLOAT || ((const gpu *)q)->slow_doubles || order > TALLEST ? 0 : MOST;
}

axeb_status gpu_solve_triangle(queue *q, view t, axeb_triangle triangle, axeb_op op, view b) {
    triangular_system s = {t, triangle, op, b};
    if (view_is_empty(b))
        return AXEB_OK;
    if (b.type != t.type)
        return solve_at_once<WIDE_COLUMNS>(q, lower_system<double, float>(s));
    return with_type(t.type, [&](auto zero) { return solve_by_halves<decltype(zero)>(q, s); });
}
