static digest TYPED(digest_of)(const csr *a) {
    const NUMBER *values = a->values;
    digest sum = {0};
    for (int64_t p = 0; p < a->nnz; p++) {
        uint64_t bits[2] = {0};
        memcpy(bits, &values[p], sizeof *values);
        sum.hash += random_bits(random_skip(bits[0], bits[1]), (uint64_t)p);
        sum.nonzeros += values[p] != 0;
    }
    return sum;
}

static void TYPED(copy)(const csr *a, side rows, const double *column_scales, const int32_t *places,
                        csr *b) {
    const NUMBER *from = a->values;
    NUMBER *to = b->values;
    int64_t count = 0;
    for (int32_t k = 0; k < a->rows; k++) {
        int32_t i = rows.order[k];
        b->offsets[k] = count;
        for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++) {
            int32_t j = a->columns[p];
            b->columns[count] = places[j];
            to[count] = (NUMBER)((WIDE)from[p] * rows.scales[i] * column_scales[j]);
            count += from[p] != 0;
        }
    }
    b->nnz = b->offsets[a->rows] = count;
}

static inline NUMBER TYPED(times)(NUMBER x, double scale, bool conjugate) {
    WIDE y = (WIDE)x * scale;
    return (NUMBER)(PARTS == 2 && conjugate ? (WIDE)conj(y) : y);
}

static void TYPED(gather)(int32_t n, side s, bool conjugate, const void *from, void *to) {
    for (int32_t k = 0; k < n; k++)
        ((NUMBER *)to)[k] =
            TYPED(times)(((const NUMBER *)from)[s.order[k]], s.scales[s.order[k]], conjugate);
}

static void TYPED(scatter)(int32_t n, side s, bool conjugate, const void *from, void *to) {
    for (int32_t k = 0; k < n; k++)
        ((NUMBER *)to)[s.order[k]] =
            TYPED(times)(((const NUMBER *)from)[k], s.scales[s.order[k]], conjugate);
}
