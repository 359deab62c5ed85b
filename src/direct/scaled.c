#include "scaled.h"

#include <string.h>

#define KERNELS "scaled.inc"
#include "each_type.h"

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

/* Scaled entries are at most about 1, so their squares do not overflow. */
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

bool has_strong_diagonal(const csr *a, const int32_t *rows, scales by, double part) {
    for (int32_t k = 0; k < a->rows; k++) {
        int32_t i = rows[k];
        double diagonal = 0, largest = 0;
        for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++) {
            double modulus = scaled_modulus(a, by, i, p);
            largest = modulus > largest ? modulus : largest;
            diagonal = a->columns[p] == k ? modulus : diagonal;
        }
        if (diagonal == 0 || diagonal < part * largest)
            return false;
    }
    return true;
}
