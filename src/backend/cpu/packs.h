/* What the inner loops know of the processor that they are compiled for. */
#ifndef AXEB_CPU_PACKS_H
#define AXEB_CPU_PACKS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* A pack is a vector register of doubles. Each pair in it is two real numbers or a complex one. */
typedef double pair __attribute__((vector_size(2 * sizeof(double))));

#ifdef __AVX__
#include <immintrin.h>

enum { PACK = 4 };
typedef double pack __attribute__((vector_size(PACK * sizeof(double))));

ALWAYS_INLINE pack join_pairs(const pair *pairs) {
    return _mm256_set_m128d(pairs[1], pairs[0]);
}

ALWAYS_INLINE pack swap_in_pairs(pack p) {
    return _mm256_permute_pd(p, 5);
}

ALWAYS_INLINE pack larger_of(pack a, pack b) {
    return _mm256_max_pd(a, b);
}

ALWAYS_INLINE pack root_of(pack p) {
    return _mm256_sqrt_pd(p);
}
#else
enum { PACK = 2 };
typedef pair pack;

ALWAYS_INLINE pack join_pairs(const pair *pairs) {
    return pairs[0];
}

ALWAYS_INLINE pack swap_in_pairs(pack p) {
    return (pack){p[1], p[0]};
}

ALWAYS_INLINE pack larger_of(pack a, pack b) {
    return (pack){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]};
}

ALWAYS_INLINE pack root_of(pack p) {
    return (pack){__builtin_sqrt(p[0]), __builtin_sqrt(p[1])};
}
#endif

/* The same register as integers. A comparison of packs gives all ones where it holds. */
typedef int64_t pack_bits __attribute__((vector_size(sizeof(pack))));

/* Inside an .inc file: the numbers in a pack, and the packs in a step of a slice. */
#define PER_PACK (PACK / PARTS)
#define PACKS (LANES / PER_PACK)

/* Pack k of an array of floats if `narrow`, and of doubles otherwise. */
ALWAYS_INLINE pack load_pack(const void *reals, bool narrow, int64_t k) {
    pack p = {0};
    for (int i = 0; i < PACK; i++)
        p[i] =
            narrow ? ((const float *)reals)[k * PACK + i] : ((const double *)reals)[k * PACK + i];
    return p;
}

enum { INTO_SECOND_LEVEL = 2 }; /* of the cache, for __builtin_prefetch() */

/* Asks for what lies some way after `address`, or before it if `way` is -1, which need not exist.
 * The processor's own prefetcher falls behind when scattered reads come between those of a stream.
 */
ALWAYS_INLINE void prefetch_along(const void *address, intptr_t way) {
    enum { AHEAD = 4096 };
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its array */
    __builtin_prefetch((const void *)((intptr_t)address + way * AHEAD), 0, INTO_SECOND_LEVEL);
}

ALWAYS_INLINE void prefetch_beyond(const void *address) {
    prefetch_along(address, 1);
}

#endif
