// A group of columns in the registers of a cluster. A thread keeps whole rows, and a column costs
// one exchange. Nothing hides latency here, so each instruction between two exchanges counts.
#pragma once

#include "exchange.cuh"

// Steps use the buffers in turn, so that a fast block cannot overwrite what a slow one reads.
template <class V, int WIDTH>
struct group_state {
    offer<V, WIDTH> ours, offers[4][MOST_BLOCKS], nothing;
    V our_multiplier;
    alignas(packet) unsigned roughs[BLOCK / WARP];
    mail_counter mail[2];

    // The cluster meets before the first step. If each thread opened a counter of its own, they
    // would compile to a loop over the lanes, in which synccheck loses track of them.
    __device__ void open() {
        if (threadIdx.x < BLOCK / WARP)
            roughs[threadIdx.x] = 0;
        if (threadIdx.x < WIDTH)
            nothing.entries[threadIdx.x] = V(0);
        if (threadIdx.x == 0)
            mail[0].open(), mail[1].open();
    }
};

template <class V>
__device__ unsigned some_bits_of(V x) {
    unsigned words[sizeof x / sizeof(unsigned)];
    memcpy(words, &x, sizeof x);
    return number<V>::is_complex ? words[0] ^ words[sizeof x / 8] : words[0];
}

template <class V, int ROWS, int WIDTH>
class column_group {
    using offer = ::offer<V, WIDTH>;

  public:
    // At step j, x[r][c] is column j + c: shifting it lets the loop over columns stay rolled. It
    // still lacks the last step, which is made while the next offers travel.
    V x[ROWS][WIDTH];
    int position[ROWS]; // -1 beyond the last row
    place my_step = {}; // thread j remembers pivot j

    // The shuffle keeps `rivals` in a register.
    __device__ column_group(const strip_job<V> &job, group_state<V, WIDTH> &shared)
        : a(job.strip), rivals(from_lane(job.rivals, 0)), shared(shared) {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            position[r] = row(r) < a.rows ? row(r) : -1;
    }

    // The gridDim.x blocks, a power of two, take the rows in turn.
    static __device__ int row(int r) {
        return ((threadIdx.x / WARP * gridDim.x + blockIdx.x) * ROWS + r) * WARP + lane_index();
    }

    // Rows and columns that do not exist repeat the last.
    __device__ void load(int first) {
        const V *column = &a(0, first);
#pragma unroll
        for (int c = 0; c < WIDTH; c++, column += first + c < a.cols ? a.stride : 0)
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                x[r][c] = column[min(row(r), a.rows - 1)];
    }

    // Factors x, and writes it back.
    __device__ void factor(int first) {
        last_pivot = &shared.nothing;
        destination = &a(row(0), first - 1), written_from = INT32_MAX;
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            head[r] = x[r][0], l[r] = V(0);
        factor_columns<WIDTH>(first);
        write_column();
    }

  private:
    matrix<V> a;
    unsigned rivals;
    group_state<V, WIDTH> &shared;

    V head[ROWS]; // column j, up to date
    V l[ROWS];    // the last step's multipliers
    const offer *last_pivot;
    V finished[ROWS], *destination; // column j - 1
    int written_from;               // no position reaches this until there is such a column
    mail_counter *mail = shared.mail;
    offer *our_slot = &shared.offers[0][blockIdx.x];

    // Only the first LIVE columns of x are still to be factored.
    template <int LIVE>
    __device__ void factor_columns(int first) {
        constexpr int STEPS = LIVE > 8 ? LIVE / 2 : LIVE;
#pragma unroll 1
        for (int j = first; j < min(first + STEPS, a.cols); j++) {
            make_offer<LIVE>(j);
            write_column();
            mail_counter *arriving = mail;
            mail = &shared.mail[(j + 1) % 2u], our_slot = &shared.offers[(j + 1) % 4u][blockIdx.x];
            arriving->wait(j / 2u + catch_up<LIVE>());
            eliminate(j);
        }
        if constexpr (STEPS < LIVE)
            factor_columns<LIVE - STEPS>(first + STEPS);
    }

    // Rough keys nearly always decide, and the barrier counts the winners that they leave. A warp's
    // number rides in its key, so that only one of them writes; if there are several, that is
    // dropped. In a block without claims, the first thread wins.
    template <int LIVE>
    __device__ void make_offer(int j) {
        claim best = claim_of(head[0], position[0], j, rivals);
        unsigned rough = max(best.rough(), threadIdx.x == 0 ? unsigned(WARPS) : 0), top = 0;
        int chosen = 1; // a bit for the row, since an index would move x to memory
#pragma unroll
        for (int r = 1; r < ROWS; r++) {
            claim mine = claim_of(head[r], position[r], j, rivals);
            rough = max(rough, mine.rough());
            if (mine.beats(best))
                best = mine, chosen = 1 << r;
        }
        rough = rough / WARPS * WARPS + threadIdx.x / WARP;
        unsigned of_my_warp = shared.roughs[threadIdx.x / WARP] = greatest_in_warp(rough);
        bool has_earlier_equal = __ballot_sync(ALL_LANES, rough == of_my_warp)
                                 << (WARP - 1 - lane_index()) << 1;
        __syncthreads();
#pragma unroll
        for (unsigned of_warp : shared.roughs)
            top = max(top, of_warp);

        courier<V, WIDTH, LIVE> post(*last_pivot);
        for (bool won = (rough ^ top) < WARPS, writes = (rough == top) & !has_earlier_equal;;
             writes = won = best.position == best_in_block(best).position) {
            if (writes)
                put_forward<LIVE>(chosen, best);
            int winners = __syncthreads_count(won);
            post.pick_up(shared.ours, shared.our_multiplier);
            if (__builtin_expect(winners == 1, true))
                break;
        }
        post.deliver(our_slot, *mail);
    }

    template <int LIVE>
    __device__ void put_forward(int chosen, claim best) {
        offer &ours = shared.ours;
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (ROWS == 1 || chosen >> r & 1) {
#pragma unroll
                for (int c = 0; c < LIVE; c++)
                    ours.entries[c] = x[r][c];
                shared.our_multiplier = l[r];
                ours.inverse = inverse_or_zero(head[r]), ours.rough = best.rough();
                ours.where = {uint16_t(position[r]), uint16_t(row(r))};
            }
    }

    __device__ void write_column() {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (position[r] >= written_from)
                destination[r * WARP] = finished[r];
        destination += a.stride, written_from = 0;
    }

    // Returns zero, but one that depends on every result. The wait takes it in, or the compiler
    // would move all this work behind the wait.
    template <int LIVE>
    __device__ unsigned catch_up() {
        unsigned results = 0;
#pragma unroll
        for (int c = 1; c < LIVE; c++)
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                x[r][c - 1] =
                    minus_product(x[r][c], l[r], last_pivot->entries[min(c + 1, WIDTH - 1)]);
                results ^= some_bits_of(x[r][c - 1]);
            }
        return results & rivals >> 31;
    }

    // The block's number rides in the rough key, so one reduction finds the pivot. A second, with
    // the numbers reversed, disagrees if there is a tie.
    __device__ void eliminate(int j) {
        constexpr unsigned NUMBER = MOST_BLOCKS - 1;
        const offer *offers = shared.offers[j % 4u];
        unsigned block = threadIdx.x & (gridDim.x - 1), rough = offers[block].rough & ~NUMBER;
        unsigned last = greatest_in_warp(rough | block);
        unsigned first = greatest_in_warp(rough | (NUMBER - block));
        last_pivot = offers + (last & NUMBER);
        V inverse = last_pivot->inverse, next = last_pivot->entries[1];
        place where = last_pivot->where;
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            l[r] = head[r] * inverse;

        if (__builtin_expect(((last ^ first) != NUMBER) | (inverse == V(0)), false)) {
            claim exact = claim_of(offers[block].entries[0], offers[block].where.position, j,
                                   rough ? rivals : 0);
            last_pivot = offers + exact_winner(exact, block);
            next = last_pivot->entries[1], where = last_pivot->where;
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                l[r] = multiplier_of(head[r], last_pivot->entries[0], last_pivot->inverse);
        }

        // A row that has been a pivot has no multiplier, so its part of U passes through its head.
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            bool below = (position[r] >= j) & (position[r] != where.position);
            finished[r] = below ? l[r] : head[r];
            l[r] = below ? l[r] : V(0);
            head[r] = minus_product(x[r][0], l[r], next);
            position[r] = after_swap(position[r], j, where.position);
        }
        my_step = threadIdx.x == j ? where : my_step;
    }
};
