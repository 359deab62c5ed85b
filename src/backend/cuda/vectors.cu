// Kernels on dense vectors.
#include "norm.h"
#include "random.h"
#include "threads.cuh"

namespace {

constexpr int UNROLL = 4; // elements that a thread has in flight
constexpr int BLOCKS_PER_MULTIPROCESSOR = 4;

grid over(queue *q, int64_t length) {
    return striding(q, divide_up(length, UNROLL), BLOCKS_PER_MULTIPROCESSOR);
}

template <class V>
__global__ void sum_squares(int64_t length, const V *x, scratchpad *pad) {
    squares s = {};
#pragma unroll UNROLL
    for (int64_t k = thread_index(); k < length; k += thread_count()) {
        scalar value = number<V>::widen(x[k]);
        squares_add(&s, value.re);
        if (number<V>::is_complex)
            squares_add(&s, value.im);
    }
    double parts[3] = {s.tiny, s.ordinary, s.huge};
    if (grid_sum(parts, pad))
        memcpy(pad->total, parts, sizeof parts);
}

template <class V>
__global__ void find_non_finite(int64_t length, const V *x, scratchpad *pad) {
    int64_t first = NOWHERE;
#pragma unroll UNROLL
    for (int64_t k = thread_index(); k < length; k += thread_count())
        first = is_finite(x[k]) ? first : min(first, k);
    if (first != NOWHERE)
        report_fault(pad, 0, first);
}

// A block takes several levels of a sweep's order, whose neighbouring rows share sectors in L1.
constexpr int GATHERED = 8;

template <class V>
__global__ void gather(int64_t length, const int32_t *order, double scale, const V *x, V *y) {
    const int64_t first = int64_t(blockIdx.x) * GATHERED * BLOCK + threadIdx.x;
    int64_t from[GATHERED];
    V taken[GATHERED];
    follow_last_kernel();
#pragma unroll
    for (int i = 0; i < GATHERED; i++) {
        from[i] = min(first + i * BLOCK, length - 1);
        if (order)
            from[i] = load_once(order + from[i]);
    }
#pragma unroll
    for (int i = 0; i < GATHERED; i++)
        taken[i] = x[from[i]];
#pragma unroll
    for (int i = 0; i < GATHERED; i++)
        if (int64_t k = first + i * BLOCK; k < length)
            y[k] = number<V>::from(scalar_scaled(number<V>::widen(taken[i]), scale));
}

template <class V>
__global__ void scatter_add(int64_t length, const int32_t *order, const V *x, V *y) {
    int64_t k = thread_index();
    if (k < length)
        y[order ? order[k] : k] += x[k];
}

template <class V>
__global__ void convert(int64_t length, axeb_type x_type, const void *x, V *y) {
    int64_t k = thread_index();
    if (k < length)
        y[k] = number<V>::from(scalar_at(x_type, x, k));
}

template <class V>
__global__ void randomize(int64_t length, uint64_t seed, V *x) {
    int64_t k = thread_index();
    if (k < length)
        x[k] = number<V>::from({random_unit(seed, k) - 0.5, 0});
}

template <class V>
__global__ void scale(int64_t length, const V *d, const int32_t *order, const V *x, V *y,
                      const int32_t *gate) {
    int64_t k = thread_index();
    if (k < length && !(gate && *gate))
        y[k] = d[k] * x[order ? order[k] : k];
}

// A thread's elements lie BLOCK apart, so that one address in registers serves for all of them.
__device__ int64_t first_element() {
    return int64_t(blockIdx.x) * UNROLL * BLOCK + threadIdx.x;
}

__device__ void *iterate(const combination &c, int32_t which) {
    return which ? c.iterates[1] : c.iterates[0];
}

// The operands may be one another, so a thread loads several elements before it stores any. A step
// that SCALES loads d in the partner's place.
template <class V, bool SCALES, bool TWO_TERMS>
__global__ void __launch_bounds__(BLOCK, sizeof(V) > 8 ? 2 : BLOCKS_PER_MULTIPROCESSOR)
    combine(combination c, step s, scratchpad *pad) {
    follow_last_kernel();
    if (*s.gate)
        return;
    auto x = static_cast<const V *>(c.y ? c.x : iterate(c, s.state->current));
    auto y = static_cast<V *>(c.y ? c.y : iterate(c, s.state->next));
    auto u = static_cast<const V *>(c.u), w = static_cast<const V *>(c.w);
    auto partner = static_cast<const V *>(SCALES ? c.d : s.partner);
    V a = number<V>::from(s.state->coefficients[c.a]);
    V b = number<V>::from(s.state->coefficients[c.b]);
    bool has_u = a != V(0), has_w = TWO_TERMS && b != V(0), writes = has_u || has_w || x != y;

    step_sums sums;
    for (int64_t first = first_element(); first < c.length; first += UNROLL * thread_count()) {
        V xs[UNROLL] = {}, us[UNROLL] = {}, ws[UNROLL] = {}, partners[UNROLL] = {};
#pragma unroll
        for (int i = 0; i < UNROLL; i++) {
            int64_t k = first + i * BLOCK;
            bool inside = k < c.length;
            xs[i] = inside ? x[k] : V(0);
            us[i] = inside && has_u ? u[k] : V(0);
            ws[i] = inside && has_w ? w[k] : V(0);
            partners[i] = inside && partner && partner != y ? partner[k] : V(0);
        }
#pragma unroll
        for (int i = 0; i < UNROLL; i++) {
            int64_t k = first + i * BLOCK;
            V result = xs[i] + a * us[i];
            if (TWO_TERMS)
                result += b * ws[i];
            if (k < c.length && writes)
                y[k] = result;
            V other = SCALES ? partners[i] * result : partner == y ? result : partners[i];
            if (SCALES && k < c.length)
                static_cast<V *>(c.z)[k] = other;
            sums.add(other, result);
        }
    }
    sums.conclude(s, pad);
}

// The combination that has something `owed`.
template <class V>
__global__ void __launch_bounds__(BLOCK, sizeof(V) > 8 ? 2 : BLOCKS_PER_MULTIPROCESSOR)
    combine_twice(combination c, step s) {
    follow_last_kernel();
    if (*s.gate)
        return;
    auto x = static_cast<const V *>(c.x), u = static_cast<const V *>(c.u);
    auto from = static_cast<const V *>(iterate(c, s.state->previous));
    auto y = static_cast<V *>(c.y), to = static_cast<V *>(iterate(c, s.state->current));
    V a = number<V>::from(s.state->coefficients[c.a]);
    V owed = number<V>::from(s.state->coefficients[c.owed]);
    bool owes = owed != V(0), has_u = owes || a != V(0);

    for (int64_t first = first_element(); first < c.length; first += UNROLL * thread_count()) {
        V xs[UNROLL] = {}, us[UNROLL] = {}, froms[UNROLL] = {};
#pragma unroll
        for (int i = 0; i < UNROLL; i++) {
            int64_t k = first + i * BLOCK;
            bool inside = k < c.length;
            xs[i] = inside ? x[k] : V(0);
            us[i] = inside && has_u ? u[k] : V(0);
            froms[i] = inside && owes ? from[k] : V(0);
        }
#pragma unroll
        for (int i = 0; i < UNROLL; i++) {
            int64_t k = first + i * BLOCK;
            if (k < c.length)
                y[k] = xs[i] + a * us[i];
            if (k < c.length && owes)
                to[k] = froms[i] + owed * us[i];
        }
    }
}

template <class V, bool SCALES>
auto combine_for(const combination *c) {
    return c->b != ZERO ? combine<V, SCALES, true> : combine<V, SCALES, false>;
}

} // namespace

axeb_status gpu_norm(queue *q, axeb_type type, int64_t length, const void *x, double *host_norm) {
    scratchpad *pad = gpu_of(q)->pad;
    TRY(with_type(type, [&](auto v) {
        return launch(q, over(q, length), sum_squares<decltype(v)>, length, x, pad);
    }));
    squares total;
    TRY(gpu_copy(q, &total, pad->total, sizeof total));
    *host_norm = squares_norm(total);
    return AXEB_OK;
}

axeb_status gpu_find_non_finite(queue *q, axeb_type type, int64_t length, const void *x,
                                int64_t *host_position) {
    TRY(gpu_expect_faults(q));
    TRY(with_type(type, [&](auto v) {
        return launch(q, over(q, length), find_non_finite<decltype(v)>, length, x, gpu_of(q)->pad);
    }));
    return gpu_read_faults(q, 1, host_position);
}

axeb_status gpu_gather(queue *q, axeb_type type, int64_t length, const int32_t *order, double scale,
                       const void *x, void *y) {
    return with_type(type, [&](auto v) {
        return launch(q, early({divide_up(length, GATHERED * BLOCK)}), gather<decltype(v)>, length,
                      order, scale, x, y);
    });
}

axeb_status gpu_scatter_add(queue *q, axeb_type type, int64_t length, const int32_t *order,
                            const void *x, void *y) {
    return with_type(type, [&](auto v) {
        return launch(q, length, scatter_add<decltype(v)>, length, order, x, y);
    });
}

axeb_status gpu_convert(queue *q, int64_t length, axeb_type x_type, const void *x, axeb_type y_type,
                        void *y) {
    return with_type(y_type, [&](auto v) {
        return launch(q, length, convert<decltype(v)>, length, x_type, x, y);
    });
}

axeb_status gpu_randomize(queue *q, axeb_type type, int64_t length, uint64_t seed, void *x) {
    return with_type(
        type, [&](auto v) { return launch(q, length, randomize<decltype(v)>, length, seed, x); });
}

axeb_status gpu_scale(queue *q, axeb_type type, int64_t length, const void *d, const int32_t *order,
                      const void *x, void *y, const int32_t *gate) {
    return with_type(type, [&](auto v) {
        return launch(q, length, scale<decltype(v)>, length, d, order, x, y, gate);
    });
}

axeb_status gpu_combine(queue *q, const combination *c, const step *s) {
    return with_type(c->type, [&](auto v) {
        using V = decltype(v);
        grid shape = early(over(q, c->length));
        if (c->owed != ZERO)
            return launch(q, shape, combine_twice<V>, *c, *s);
        return launch(q, shape, c->d ? combine_for<V, true>(c) : combine_for<V, false>(c), *c, *s,
                      gpu_of(q)->pad);
    });
}

axeb_status gpu_capability_of_code(queue *q, int *capability) {
    cudaFuncAttributes compiled = {};
    TRY(gpu_check(q, cudaFuncGetAttributes(&compiled, combine<double, false, false>)));
    *capability = compiled.ptxVersion;
    return AXEB_OK;
}
