#include "samples.h"

#include <stdlib.h>

#include "types.h"

typedef struct loan {
    struct loan *earlier;
    max_align_t start[];
} loan;

static loan *loans;

void *lend(int64_t count, size_t size) {
    loan *l = calloc(1, sizeof *l + (size_t)count * size);
    if (!l)
        abort();
    l->earlier = loans, loans = l;
    return l->start;
}

void forget(void) {
    while (loans) {
        loan *last = loans;
        loans = last->earlier;
        free(last);
    }
}

double draw(void) {
    static uint64_t drawn;
    return random_unit(7, drawn++);
}

int32_t draw_below(int32_t bound) {
    return (int32_t)(draw() * bound);
}

int32_t *shuffled(int32_t n) {
    int32_t *order = LEND(int32_t, n);
    for (int32_t k = 0; k < n; k++) {
        int32_t other = draw_below(k + 1);
        order[k] = order[other], order[other] = k;
    }
    return order;
}

list list_for(int64_t most) {
    return (list){0, LEND(struct entry, most)};
}

void put(list *l, int32_t row, int32_t column, double complex value) {
    l->entries[l->count] = (struct entry){row, column, l->count, value};
    l->count++;
}

static int by_place(const void *first, const void *second) {
    const struct entry *a = first, *b = second;
    if (a->row != b->row)
        return a->row - b->row;
    return a->column != b->column ? a->column - b->column : (int)(b->number - a->number);
}

csr assembled(axeb_type type, int32_t n, list l) {
    qsort(l.entries, (size_t)l.count, sizeof *l.entries, by_place);
    csr a = {type,
             n,
             n,
             .offsets = LEND(int64_t, n + 1),
             .columns = LEND(int32_t, l.count),
             .values = lend(l.count, type_size(type)),
             .lower = LEND(int32_t, n)};
    for (const struct entry *e = l.entries; e < l.entries + l.count; e++) {
        if (e > l.entries && e[-1].row == e->row && e[-1].column == e->column)
            continue;
        a.offsets[e->row + 1]++, a.lower[e->row] += e->column < e->row;
        a.columns[a.nnz] = e->column;
        set_scalar(type, a.values, a.nnz++, scalar_from(e->value));
    }
    for (int32_t i = 0; i < n; i++)
        a.offsets[i + 1] += a.offsets[i];
    return a;
}

double complex value_of(const csr *a, int64_t p) {
    return complex_from(scalar_at(a->type, a->values, p));
}

const int32_t *stored(const csr *a, int32_t row, int32_t column) {
    for (int64_t p = a->offsets[row]; p < a->offsets[row + 1]; p++)
        if (a->columns[p] == column)
            return a->columns + p;
    return NULL;
}

double complex entry_of(const csr *a, int32_t row, int32_t column) {
    const int32_t *place = stored(a, row, column);
    return place ? value_of(a, place - a->columns) : 0;
}

static double complex draw_value(axeb_type type, double octaves) {
    double modulus = exp2(octaves * (2 * draw() - 1)), turn = draw();
    return modulus * (type_is_complex(type) ? cexp(2 * M_PI * turn * I) : turn < 0.5 ? -1 : 1);
}

csr scattered(axeb_type type, int32_t n, int per_row, double octaves, bool regular) {
    list l = list_for((int64_t)n * (per_row + 1));
    const int32_t *transversal = shuffled(n);
    for (int32_t i = 0; i < n; i++) {
        for (int k = draw_below(per_row + 1); k > 0; k--) {
            int32_t j = draw_below(n);
            put(&l, i, j, draw() < 0.1 ? 0 : draw_value(type, octaves));
        }
        if (regular)
            put(&l, i, transversal[i], draw_value(type, octaves));
    }
    return assembled(type, n, l);
}

csr box(axeb_type type, int32_t nx, int32_t ny, int32_t nz, int points) {
    int32_t n = nx * ny * nz;
    list l = list_for((int64_t)n * points);
    for (int32_t i = 0; i < n; i++)
        for (int k = 0; k < 27; k++) {
            int dx = k % 3 - 1, dy = k / 3 % 3 - 1, dz = k / 9 - 1;
            int32_t x = i % nx + dx, y = i / nx % ny + dy, z = i / nx / ny + dz;
            bool inside = x >= 0 && x < nx && y >= 0 && y < ny && z >= 0 && z < nz;
            if (inside && (points == 27 || abs(dx) + abs(dy) + abs(dz) <= 1))
                put(&l, i, x + nx * (y + ny * z), k == 13 ? points - 1 : -1);
        }
    return assembled(type, n, l);
}

static int32_t *positions(int32_t n, const int32_t *order) {
    int32_t *position = LEND(int32_t, n);
    for (int32_t k = 0; k < n; k++)
        position[order ? order[k] : k] = k;
    return position;
}

csr moved(const csr *a, const int32_t *rows, const int32_t *columns, axeb_op op) {
    const int32_t *new_row = positions(a->rows, rows), *new_column = positions(a->rows, columns);
    list l = list_for(a->nnz);
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++) {
            double complex x = value_of(a, p);
            if (op == AXEB_PLAIN)
                put(&l, new_row[i], new_column[a->columns[p]], x);
            else
                put(&l, new_column[a->columns[p]], new_row[i], op == AXEB_TRANSPOSE ? x : conj(x));
        }
    return assembled(a->type, a->rows, l);
}

void assert_same_matrix(const csr *a, const csr *b) {
    assert_true(a->type == b->type && a->rows == b->rows && a->nnz == b->nnz);
    assert_memory_equal(a->offsets, b->offsets, ((size_t)a->rows + 1) * sizeof *a->offsets);
    assert_memory_equal(a->lower, b->lower, (size_t)a->rows * sizeof *a->lower);
    assert_memory_equal(a->columns, b->columns, (size_t)a->nnz * sizeof *a->columns);
    assert_memory_equal(a->values, b->values, (size_t)a->nnz * type_size(a->type));
}

void assert_is_order(int32_t n, const int32_t *order) {
    bool *seen = LEND(bool, n);
    for (int32_t k = 0; k < n; k++) {
        assert_true(order[k] >= 0 && order[k] < n && !seen[order[k]]);
        seen[order[k]] = true;
    }
}
