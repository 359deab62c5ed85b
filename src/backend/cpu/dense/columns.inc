/* Loops down a column. */

/* A vector register. It may lie anywhere among the numbers. */
typedef REAL TYPED(reals)
    __attribute__((vector_size(sizeof(pack)), aligned(sizeof(REAL)), may_alias));
enum { TYPED(REALS) = sizeof(pack) / sizeof(REAL), TYPED(STEP) = TYPED(REALS) / PARTS };

/* Part of a column, copied to where the cache keeps it. Its length is an odd number of cache lines.
 */
typedef TYPED(reals) TYPED(run)[RUN + CACHE_LINE / sizeof(pack)];

ALWAYS_INLINE NUMBER *TYPED(column)(view a, int64_t j) {
    return (NUMBER *)a.values + j * a.stride;
}

ALWAYS_INLINE NUMBER TYPED(conjugate)(NUMBER x) {
    return PARTS == 1 ? x : (NUMBER)conj(x);
}

ALWAYS_INLINE NUMBER TYPED(met)(walk a, int64_t i, int64_t j) {
    const NUMBER x = ((const NUMBER *)a.first)[i * a.down + j * a.across];
    return a.conjugates ? TYPED(conjugate)(x) : x;
}

ALWAYS_INLINE void TYPED(scale)(NUMBER *x, int64_t length, NUMBER by) {
    for (int64_t i = 0; i < length; i++)
        x[i] *= by;
}

ALWAYS_INLINE void TYPED(add_multiple)(NUMBER *restrict y, const NUMBER *restrict x, int64_t length,
                                       NUMBER times) {
    for (int64_t i = 0; i < length; i++)
        y[i] += x[i] * times;
}

ALWAYS_INLINE void TYPED(clear)(NUMBER *x, int64_t length) {
    memset(x, 0, (size_t)length * sizeof *x);
}

ALWAYS_INLINE double TYPED(total)(TYPED(reals) v) {
    REAL sum = v[0] + v[1];
    for (int k = 2; k < TYPED(REALS); k += 2)
        sum += v[k] + v[k + 1];
    return sum;
}

ALWAYS_INLINE TYPED(reals) TYPED(times_i)(TYPED(reals) x) {
    TYPED(reals) swapped = x, signs = x;
    for (int k = 0; k < TYPED(REALS); k++)
        swapped[k] = x[k ^ 1], signs[k] = k % 2 ? 1 : -1;
    return swapped * signs;
}

/* sum + x times */
ALWAYS_INLINE TYPED(reals) TYPED(plus_times)(TYPED(reals) sum, TYPED(reals) x, NUMBER times) {
    sum += x * (REAL)creal(times);
    if (PARTS == 2)
        sum += TYPED(times_i)(x) * (REAL)cimag(times);
    return sum;
}

/* re + i im += x^H y, for one vector of each. */
ALWAYS_INLINE void TYPED(add_terms)(TYPED(reals) * re, TYPED(reals) * im, const NUMBER *x,
                                    const NUMBER *y) {
    const TYPED(reals) a = *(const TYPED(reals) *)x, b = *(const TYPED(reals) *)y;
    *re += a * b, *im += TYPED(times_i)(a) * b;
}

/* x^H y, in a few vectors of sums. */
ALWAYS_INLINE WIDE TYPED(short_dot)(const NUMBER *x, const NUMBER *y, int64_t length) {
    enum { SUMS = 4, STEP = TYPED(STEP) };
    TYPED(reals) re[SUMS] = {0}, im[SUMS] = {0};
    int64_t i = 0;
    while (length - i >= (int64_t)SUMS * STEP)
        for (int k = 0; k < SUMS; k++, i += STEP)
            TYPED(add_terms)(&re[k], &im[k], x + i, y + i);
    for (; i + STEP <= length; i += STEP)
        TYPED(add_terms)(re, im, x + i, y + i);
    WIDE rest = 0;
    for (; i < length; i++)
        rest += (WIDE)TYPED(conjugate)(x[i]) * y[i];
    scalar sum = {TYPED(total)((re[0] + re[1]) + (re[2] + re[3])),
                  TYPED(total)((im[0] + im[1]) + (im[2] + im[3]))};
    return (WIDE)complex_from(sum) + rest;
}

/* Its error does not grow with the length, since Kahan's summation adds up the runs. */
static WIDE TYPED(dot)(const NUMBER *x, const NUMBER *y, int64_t length) {
    enum { AT_ONCE = 64 * TYPED(REALS) };
    if (length <= AT_ONCE)
        return TYPED(short_dot)(x, y, length);
    compensated re = {0}, im = {0};
    for (int64_t i = 0; i < length; i += AT_ONCE) {
        WIDE run = TYPED(short_dot)(x + i, y + i, smaller(AT_ONCE, length - i));
        compensated_add(&re, creal(run)), compensated_add(&im, cimag(run));
    }
    return (WIDE)complex_from((scalar){re.sum, im.sum});
}
