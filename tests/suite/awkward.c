#include "awkward.h"

static matrix room_for(matrix a) {
    return (matrix){a.rows, a.cols, scratch(a.rows + 2, sizeof(int64_t)),
                    scratch(a.values.length, sizeof(int64_t)), zeros(a.values.length)};
}

matrix stencil(matrix a, double diagonal) {
    a.values = zeros(a.values.length);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            a.values.at[p] = rounded(a.columns[p] == i ? diagonal : -1);
    return a;
}

matrix with_row_fixed(int64_t row, double diagonal, matrix a) {
    a = scaled_matrix(1, a);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            if (i == row || a.columns[p] == row)
                a.values.at[p] = a.columns[p] == i ? diagonal : 0;
    return a;
}

matrix wind(int64_t side, double speed) {
    matrix a = stencil(grid(side, side, side, false), 6);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            a.values.at[p] += speed * ((a.columns[p] > i) - (a.columns[p] < i));
    return a;
}

matrix tangled(int64_t n) {
    matrix a = {n, n, scratch(n + 1, sizeof(int64_t)), scratch(4 * n, sizeof(int64_t)),
                zeros(4 * n)};
    for (int64_t p = 0; p < 4 * n; p++) {
        a.offsets[p / 4 + 1] = p + 1;
        a.columns[p] = p % 4 ? random_below(n, 1, p) : n - 1 - p / 4;
        a.values.at[p] = p % 4 ? 0.5 : 4;
    }
    return a;
}

matrix with_rows_in(const int64_t *order, matrix a) {
    matrix b = room_for(a);
    for (int64_t k = 0, count = 0; k < a.rows; b.offsets[++k] = count)
        for (int64_t p = a.offsets[order[k]]; p < a.offsets[order[k] + 1]; p++, count++)
            b.columns[count] = a.columns[p], b.values.at[count] = a.values.at[p];
    return b;
}

matrix upside_down(matrix a) {
    int64_t *order = scratch(a.rows, sizeof *order);
    for (int64_t k = 0; k < a.rows; k++)
        order[k] = a.rows - 1 - k;
    return with_rows_in(order, a);
}

matrix flipped(matrix a, axeb_op op) {
    matrix b = room_for(a);
    for (int64_t p = 0; p < a.values.length; p++)
        b.offsets[a.columns[p] + 2]++;
    for (int64_t i = 0; i < a.rows; i++)
        b.offsets[i + 2] += b.offsets[i + 1];
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++) {
            int64_t to = b.offsets[a.columns[p] + 1]++;
            b.columns[to] = i;
            b.values.at[to] = op == AXEB_TRANSPOSE ? a.values.at[p] : conj(a.values.at[p]);
        }
    return b;
}
