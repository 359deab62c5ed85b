#include "numbers.h"

#include <endian.h>

#include "sizes.h"
#include "span.h"

enum { FIRST_BYTES = 1 << 16, GROWTH = 4 };

/* The steps lead to `wanted` exactly, so the last copy is of a fraction of it. */
static int64_t next_size(int64_t count, int64_t wanted) {
    while (wanted / GROWTH > larger(count, FIRST_BYTES))
        wanted /= GROWTH;
    return wanted;
}

axeb_status block_fill(byte_block *b, arena *a, input *in, int64_t wanted) {
    int64_t size = 0;
    do {
        size_t got = 0;
        if (b->count >= BYTES_OF_PROOF)
            TRY(require_memory(a->heap, fmax((double)wanted, b->later_bytes)));
        size = next_size(b->count, wanted);
        TRY(arena_resize(a, &b->bytes, size, 1));
        TRY(input_bytes(in, b->bytes + b->count, (size_t)(size - b->count), &got));
        b->count += (int64_t)got;
    } while (b->count == size && size < wanted);
    return AXEB_OK;
}

axeb_status refuse_early_end(const input *in, int64_t got, int64_t wanted, const char *what) {
    return REJECT(in, "the file ends after %lld of the %lld bytes of %s", (long long)got,
                  (long long)wanted, what);
}

axeb_status block_require(byte_block *b, arena *a, input *in, int64_t wanted, const char *what) {
    TRY(block_fill(b, a, in, wanted));
    return b->count < wanted ? refuse_early_end(in, b->count, wanted, what) : AXEB_OK;
}

uint64_t bits_at(const void *bytes, int64_t size, bool big_endian) {
    const unsigned char *at = bytes;
    uint64_t eight = 0;
    uint32_t four = 0;
    switch (size) {
    case 8:
        memcpy(&eight, at, sizeof eight);
        return big_endian ? be64toh(eight) : le64toh(eight);
    case 4:
        memcpy(&four, at, sizeof four);
        return big_endian ? be32toh(four) : le32toh(four);
    case 2:
        return 256U * at[!big_endian] + at[big_endian];
    default:
        return at[0];
    }
}

bool numbers_are_known(const numbers *n) {
    int64_t part = n->kind == 'c' ? n->size / 2 : n->size;
    if (n->kind == 'f' || n->kind == 'c')
        return n->size % 2 == 0 && (part == 2 || part == 4 || part == 8);
    return (n->kind == 'b' || numbers_are_whole(n)) &&
           (part == 1 || part == 2 || part == 4 || part == 8);
}

static double half_from(uint64_t bits) {
    int exponent = (int)(bits >> 10U & 31U);
    double fraction = (double)(bits & 1023U);
    double size = exponent == 0 ? ldexp(fraction, -24) : ldexp(1024 + fraction, exponent - 25);
    return (bits >> 15U ? -1 : 1) * (exponent == 31 ? INFINITY : size);
}

static double real_at(const unsigned char *at, int64_t size, bool big_endian) {
    uint64_t bits = bits_at(at, size, big_endian);
    uint32_t low = (uint32_t)bits;
    double wide = 0;
    float narrow = 0;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &low, sizeof narrow);
    if (size == 2)
        return half_from(bits);
    return size == 8 ? wide : narrow;
}

int64_t whole_at(const numbers *n, int64_t k) {
    uint64_t bits = bits_at(n->bytes + k * n->size, n->size, n->big_endian);
    if (n->kind != 'i')
        return bits > INT64_MAX ? INT64_MAX : (int64_t)bits;
    uint64_t sign = (uint64_t)1 << (8 * n->size - 1);
    return (int64_t)((bits ^ sign) - sign);
}

axeb_status numbers_narrow(numbers *n, arena *a) {
    if (!numbers_are_whole(n) || n->size != 8)
        return AXEB_OK;
    const numbers wide = *n;
    uint32_t *narrow = NULL;
    TRY(TAKE(a, narrow, wide.count));
    uint64_t bits_used = 0;
    for (int64_t k = 0; k < wide.count; k++) {
        uint64_t bits = bits_at(wide.bytes + 8 * k, 8, wide.big_endian);
        narrow[k] = htole32((uint32_t)bits), bits_used |= bits;
    }
    bool all_fit = bits_used <= INT32_MAX;
    arena_drop(a, all_fit ? (const void *)wide.bytes : narrow);
    if (all_fit)
        *n = (numbers){(const unsigned char *)narrow, wide.count, 'i', 4, false};
    return AXEB_OK;
}

scalar number_at(const numbers *n, int64_t k) {
    const unsigned char *at = n->bytes + k * n->size;
    int64_t half = n->size / 2;
    switch (n->kind) {
    case 'f':
        return (scalar){real_at(at, n->size, n->big_endian), 0};
    case 'c':
        return (scalar){real_at(at, half, n->big_endian), real_at(at + half, half, n->big_endian)};
    case 'i':
        return (scalar){(double)whole_at(n, k), 0};
    case 'u':
        return (scalar){(double)bits_at(at, n->size, n->big_endian), 0};
    default:
        return (scalar){*at != 0, 0};
    }
}
