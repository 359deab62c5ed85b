/* Arithmetic on packs. Each loop here is over one register, and compiles to a few instructions. */

/* Separate loads, since gather instructions are slower than those on many processors. */
ALWAYS_INLINE pack TYPED(gather)(const NUMBER *x, const int64_t *at) {
    pair pairs[PACK / 2];
    for (int k = 0; k < PACK; k += 2) {
        const REAL *first = (const REAL *)&x[at[k / PARTS]];
        pairs[k / 2] = (pair){first[0], PARTS == 2 ? first[1] : creal(x[at[k / PARTS + 1]])};
    }
    return join_pairs(pairs);
}

ALWAYS_INLINE void TYPED(scatter)(NUMBER *x, const int64_t *at, pack p) {
    for (int k = 0; k < PACK; k++)
        ((REAL *)&x[at[k / PARTS]])[k % PARTS] = (REAL)p[k];
}

ALWAYS_INLINE void TYPED(store_pack)(NUMBER *x, int64_t k, pack p) {
    for (int i = 0; i < PACK; i++)
        ((REAL *)x)[k * PACK + i] = (REAL)p[i];
}

ALWAYS_INLINE WIDE TYPED(value_at)(const void *values, bool narrow, int64_t k) {
    return narrow ? ((const NARROW *)values)[k] : ((const WIDE *)values)[k];
}

/* Value k, in every place of a pack. */
ALWAYS_INLINE pack TYPED(repeat)(const void *values, bool narrow, int64_t k) {
    WIDE value = TYPED(value_at)(values, narrow, k);
    pack p = {0};
    for (int i = 0; i < PACK; i++)
        p[i] = i % PARTS ? cimag(value) : creal(value);
    return p;
}

/* sum + a b */
ALWAYS_INLINE pack TYPED(add_product)(pack sum, pack a, pack b) {
    if (PARTS == 1)
        return sum + a * b;
    pack re = {0}, im = {0}, sign = {0};
    for (int k = 0; k < PACK; k += 2) {
        re[k] = re[k + 1] = a[k], im[k] = im[k + 1] = a[k + 1];
        sign[k] = -1, sign[k + 1] = 1;
    }
    return sum + re * b + im * sign * swap_in_pairs(b);
}
