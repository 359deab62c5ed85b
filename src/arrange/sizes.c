#include "sizes.h"

static int32_t size_of(scalar x) {
    double big = fabs(x.re), small = fabs(x.im);
    if (big < small)
        big = small, small = fabs(x.re);
    if (big == 0 || !isfinite(big + 0 * small))
        return NO_SIZE;
    int exponent = 0;
    double fraction = frexp(big, &exponent);
    if (small != 0)
        fraction *= sqrt(1 + (small / big) * (small / big));
    return (exponent - 1) * OCTAVE + (int32_t)(log2f((float)(2 * fraction)) * OCTAVE);
}

axeb_status take_sizes(arena *memory, const csr *a, sized *s) {
    s->a = a;
    TRY(TAKE(memory, s->sizes, a->nnz));
    TRY(TAKE(memory, s->rows, a->rows));
    TRY(TAKE(memory, s->columns, a->rows));
    for (int64_t p = 0; p < a->nnz; p++)
        s->sizes[p] = size_of(scalar_at(a->type, a->values, p));
    return AXEB_OK;
}

static int64_t nearest_exponent(int64_t size) {
    return divide_down(size + OCTAVE / 2, OCTAVE);
}

/* The greatest exponent and the least, added. */
static int64_t extremes(int32_t count, const int64_t *sizes) {
    int64_t least = INT64_MAX, greatest = INT64_MIN;
    for (int32_t k = 0; k < count; k++)
        least = smaller(least, sizes[k]), greatest = larger(greatest, sizes[k]);
    return count > 0 ? nearest_exponent(least) + nearest_exponent(greatest) : 0;
}

static bool export_side(const csr *a, const int64_t *sizes, int64_t shift, double *out) {
    int64_t most = type_is_single(a->type) ? 1 - FLT_MIN_EXP : 1 - DBL_MIN_EXP;
    bool fits = true;
    for (int32_t k = 0; k < a->rows; k++) {
        int64_t wanted = nearest_exponent(sizes[k]) + shift;
        int64_t exponent = larger(-most, smaller(wanted, most));
        out[k] = ldexp(1, (int)exponent);
        fits &= exponent == wanted;
    }
    return fits;
}

/* Only the products of the two sides matter, so each side takes half of the burden. */
bool export_scales(const sized *s, scales out) {
    int64_t shift = (extremes(s->a->rows, s->columns) - extremes(s->a->rows, s->rows)) / 4;
    bool rows_fit = export_side(s->a, s->rows, shift, out.rows);
    return export_side(s->a, s->columns, -shift, out.columns) && rows_fit;
}
