/* What one row adds to the traits of its matrix. `type` is a's: as a constant it removes branches.
 */
#ifndef AXEB_SURVEY_H
#define AXEB_SURVEY_H

#include "traits.h"

/* Of the moduli off the diagonal. */
typedef struct row_weight {
    double sum, largest;
} row_weight;

PORTABLE double survey_rounding(axeb_type type) {
    return 16 * (type_is_single(type) ? FLT_EPSILON : DBL_EPSILON);
}

PORTABLE double survey_modulus(scalar x) {
    return x.im == 0 ? fabs(x.re) : hypot(x.re, x.im);
}

PORTABLE scalar diagonal_entry(axeb_type type, const csr *a, int32_t row) {
    int64_t p = find_entry(a, row, a->first_own + row);
    scalar absent = {0, 0};
    return p == NO_ENTRY ? absent : scalar_at(type, a->values, p);
}

/* Entries that cancelled in assembly carry errors as large as those of the diagonal. */
PORTABLE bool are_conjugate(axeb_type type, const csr *a, scalar x, scalar y, scalar diagonal,
                            int32_t row_of_y) {
    double apart = (fabs(x.re - y.re) + fabs(x.im + y.im)) * (1 / survey_rounding(type));
    return apart <= fabs(x.re) + fabs(x.im) ||
           (apart <= fabs(diagonal.re) && apart <= fabs(diagonal_entry(type, a, row_of_y).re));
}

/* Every entry is first counted as lacking its mirror image. Only those above the diagonal look for
 * it, and take back both counts. */
PORTABLE void survey_pair(axeb_type type, const csr *a, int32_t row, int32_t other, scalar x,
                          scalar diagonal, traits *t) {
    int64_t mirror = find_entry(a, other, a->first_own + row);
    if (mirror == NO_ENTRY)
        return;
    scalar y = scalar_at(type, a->values, mirror);
    int counted = (x.re != 0 || x.im != 0) + (y.re != 0 || y.im != 0);
    t->unpaired -= counted;
    t->not_hermitian -= are_conjugate(type, a, x, y, diagonal, other) ? counted : 0;
}

/* Takes the row's entries `first`, `first + stride` and so on. */
PORTABLE row_weight survey_entries(axeb_type type, const csr *a, int32_t row, scalar diagonal,
                                   int first, int stride, traits *t) {
    row_weight weight = {0, 0};
    int sign = diagonal.im != 0 ? 0 : (diagonal.re > 0) - (diagonal.re < 0);
    for (int64_t p = a->offsets[row] + first, end = a->offsets[row + 1]; p < end; p += stride) {
        int32_t other = a->columns[p] - a->first_own;
        if (other == row)
            continue;
        scalar x = scalar_at(type, a->values, p);
        double modulus = survey_modulus(x);
        weight.sum += modulus, weight.largest = modulus > weight.largest ? modulus : weight.largest;
        t->like_signed += modulus != 0 && !(x.im == 0 && sign * x.re < 0);
        if (other < 0 || other >= a->rows)
            continue;
        t->unpaired += modulus != 0, t->not_hermitian += modulus != 0;
        if (other > row)
            survey_pair(type, a, row, other, x, diagonal, t);
    }
    return weight;
}

PORTABLE int64_t row_reach(const csr *a, int32_t row) {
    span own = {a->offsets[row], a->offsets[row + 1]};
    if (row_meets_ghost(a, row)) {
        own.begin = first_entry_from(a, row, a->first_own);
        own.end = first_entry_from(a, row, a->first_own + a->rows);
    }
    int32_t middle = a->first_own + row;
    return own.begin == own.end
               ? 0
               : larger(middle - a->columns[own.begin], a->columns[own.end - 1] - middle);
}

/* Once for each row, with the weight of all its entries. */
PORTABLE void survey_diagonal(axeb_type type, const csr *a, int32_t row, scalar diagonal,
                              row_weight others, traits *t) {
    double modulus = survey_modulus(diagonal);
    double length = (double)(a->offsets[row + 1] - a->offsets[row]);
    double rounding = survey_rounding(type) + length * DBL_EPSILON;
    t->zero += modulus == 0;
    t->positive += diagonal.im == 0 && diagonal.re > 0;
    t->negative += diagonal.im == 0 && diagonal.re < 0;
    t->dominant += modulus != 0 && modulus >= others.sum * (1 - rounding);
    t->weak += modulus == 0 || 100 * modulus < others.largest;
    t->reach += row_reach(a, row);
}

#endif
