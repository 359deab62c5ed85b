#include "scaled.h"

#include <string.h>

#include "random.h"

#define KERNELS "scaled.inc"
#include "each_type.h"

digest digest_of(const csr *a) {
    return FOR_TYPE(a->type, digest_of)(a);
}

axeb_status scaled_copy(arena *memory, const csr *a, side rows, side columns, csr *b) {
    int32_t *places = NULL;
    *b = (csr){.type = a->type, .rows = a->rows, .cols = a->rows};
    TRY(TAKE(memory, b->offsets, a->rows + 1));
    TRY(TAKE(memory, b->columns, a->nnz));
    TRY(arena_take(memory, &b->values, a->nnz, type_size(a->type)));
    TRY(TAKE(memory, places, a->rows));
    for (int32_t l = 0; l < a->rows; l++)
        places[columns.order[l]] = l;
    FOR_TYPE(a->type, copy)(a, rows, columns.scales, places, b);
    arena_drop(memory, places);
    return AXEB_OK;
}

void scaled_gather(const csr *a, side s, bool conjugate, const void *from, void *to) {
    FOR_TYPE(a->type, gather)(a->rows, s, conjugate, from, to);
}

void scaled_scatter(const csr *a, side s, bool conjugate, const void *from, void *to) {
    FOR_TYPE(a->type, scatter)(a->rows, s, conjugate, from, to);
}

/* An entry whose square overflows is too large for every purpose here. */
static inline double scaled_modulus(const csr *a, scales by, int32_t i, int64_t p) {
    scalar x = scalar_at(a->type, a->values, p);
    double row = by.rows[i], column = by.columns[a->columns[p]];
    double re = x.re * row * column, im = x.im * row * column;
    return type_is_complex(a->type) ? sqrt(re * re + im * im) : fabs(re);
}

double scaled_norm(const csr *a, scales by, double *sums) {
    memset(sums, 0, (size_t)a->rows * sizeof *sums);
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++)
            sums[a->columns[p]] += scaled_modulus(a, by, i, p);
    double norm = 0;
    for (int32_t j = 0; j < a->rows; j++)
        norm = sums[j] > norm ? sums[j] : norm;
    return norm;
}

bool is_strong(const csr *a, scales by, int32_t i, int32_t j, double part) {
    double own = 0, largest = 0;
    for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++) {
        double modulus = scaled_modulus(a, by, i, p);
        largest = modulus > largest ? modulus : largest;
        own = a->columns[p] == j ? modulus : own;
    }
    return own > 0 && own >= part * largest;
}

bool equilibrate_by_diagonal(const csr *a, scales out) {
    static const double far_above = 4;
    for (int32_t i = 0; i < a->rows; i++) {
        int64_t p = find_entry(a, i, i);
        scalar x = p == NO_ENTRY ? (scalar){0} : scalar_at(a->type, a->values, p);
        if (value_is_zero(x))
            return false;
        double size = fabs(x.re) > fabs(x.im) ? x.re : x.im;
        out.rows[i] = out.columns[i] = ldexp(1, -(int)floor((logb(size) + 1) / 2));
    }
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++)
            if (scaled_modulus(a, out, i, p) > far_above)
                return false;
    return true;
}
