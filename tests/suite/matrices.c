#include "matrices.h"

#include <stdlib.h>

/* ---- From positions in any order to compressed rows ---- */

enum { ROW, COLUMN };

typedef struct sketch {
    int64_t size[2], count, room;
    int32_t (*positions)[2];
} sketch;

static sketch begin(int64_t rows, int64_t cols, int64_t room) {
    return (sketch){{rows, cols}, 0, room, scratch(room, sizeof(int32_t[2]))};
}

/* Ignores a position outside the matrix. */
static void add(sketch *s, int64_t i, int64_t j) {
    if (i < 0 || i >= s->size[ROW] || j < 0 || j >= s->size[COLUMN])
        return;
    assert_true(s->count < s->room);
    s->positions[s->count][ROW] = (int32_t)i;
    s->positions[s->count++][COLUMN] = (int32_t)j;
}

static sketch stably_sorted(sketch s, int key) {
    int64_t *next = scratch(s.size[key] + 1, sizeof *next);
    for (int64_t p = 0; p < s.count; p++)
        next[s.positions[p][key] + 1]++;
    for (int64_t k = 0; k < s.size[key]; k++)
        next[k + 1] += next[k];

    sketch sorted = begin(s.size[ROW], s.size[COLUMN], s.count);
    for (; sorted.count < s.count; sorted.count++) {
        const int32_t *from = s.positions[sorted.count];
        int32_t *to = sorted.positions[next[from[key]]++];
        to[ROW] = from[ROW], to[COLUMN] = from[COLUMN];
    }
    return sorted;
}

static matrix new_matrix(int64_t rows, int64_t cols, int64_t room) {
    return (matrix){rows, cols, scratch(rows + 1, sizeof(int64_t)), scratch(room, sizeof(int64_t)),
                    (vector){0, zeros(room).at}};
}

static void append(matrix *a, int64_t column, number value) {
    a->columns[a->values.length] = column;
    a->values.at[a->values.length++] = value;
}

static matrix finish(sketch s) {
    s = stably_sorted(stably_sorted(s, COLUMN), ROW);
    matrix a = new_matrix(s.size[ROW], s.size[COLUMN], s.count);
    for (int64_t i = 0, p = 0; i < a.rows; i++) {
        for (int64_t last = -1; p < s.count && s.positions[p][ROW] == i; p++)
            if (s.positions[p][COLUMN] != last)
                append(&a, last = s.positions[p][COLUMN], 0);
        a.offsets[i + 1] = a.values.length;
    }
    return revalued(a, 0);
}

matrix written_out(int64_t cols, vector entries) {
    matrix a = new_matrix(entries.length / cols, cols, entries.length);
    for (int64_t k = 0; k < entries.length; k++) {
        if (!isnan(creal(entries.at[k])))
            append(&a, k % cols, rounded(entries.at[k]));
        a.offsets[k / cols + 1] = a.values.length;
    }
    return a;
}

/* ---- Patterns ---- */

matrix banded(int64_t n, int64_t reach) {
    sketch s = begin(n, n, n * (2 * reach + 1));
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = i - reach; j <= i + reach; j++)
            add(&s, i, j);
    return finish(s);
}

matrix with_dense_lines(matrix a, int64_t row, int64_t column) {
    sketch s = begin(a.rows, a.cols, a.values.length + 2 * a.rows);
    for (int64_t i = 0; i < a.rows; i++) {
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            add(&s, i, a.columns[p]);
        add(&s, i, column), add(&s, row, i);
    }
    return finish(s);
}

matrix arrow(int64_t n, int64_t hub) {
    return with_dense_lines(banded(n, 0), hub, hub);
}

enum { BORDERED_SIDE = 27, BORDERED_ROWS = BORDERED_SIDE * BORDERED_SIDE * (BORDERED_SIDE - 1) };

static bool thins_last_row_but_one(int64_t i, int64_t j) {
    return i != BORDERED_ROWS - 2 || j % 3 > 0;
}

matrix bordered_mesh(void) {
    const int64_t n = BORDERED_ROWS,
                  lines[][2] = {{0, -1}, {n / 2, n / 2}, {n - 2, n - 500}, {n - 1, n - 1}};
    matrix a = grid(BORDERED_SIDE, BORDERED_SIDE, BORDERED_SIDE - 1, false);
    for (size_t k = 0; k < COUNT(lines); k++)
        a = with_dense_lines(a, lines[k][0], lines[k][1]);
    return thinned(a, thins_last_row_but_one);
}

matrix lagged(int64_t n, int64_t lag) {
    sketch s = begin(n, n, 9 * n);
    for (int64_t i = 0; i < n; i++)
        for (int64_t near = i - 1; near <= i + 1; near++)
            add(&s, i, near - lag), add(&s, i, near), add(&s, i, near + lag);
    return finish(s);
}

matrix ragged(int64_t n, bool symmetric) {
    sketch s = begin(n, n, 16 * n + 1000);
    for (int64_t i = 0, draw = 0; i < n; i++) {
        add(&s, i, i);
        for (int64_t left = random_below(uniform(1, i) < 0.02 ? 150 : 7, 2, i); left > 0;
             left--, draw++) {
            int64_t j = draw % 3 ? i - 40 + random_below(81, 3, draw) : random_below(n, 3, draw);
            add(&s, i, j);
            if (symmetric)
                add(&s, j, i);
        }
    }
    return finish(s);
}

static bool is_within(int64_t k, int64_t n) {
    return k >= 0 && k < n;
}

matrix grid(int64_t nx, int64_t ny, int64_t nz, bool corners) {
    int64_t n = nx * ny * nz;
    sketch s = begin(n, n, n * (corners ? 27 : 7));
    for (int64_t i = 0; i < n; i++) {
        int64_t x = i % nx, y = i / nx % ny, z = i / nx / ny;
        for (int k = 0; k < 27; k++) {
            int dx = k % 3 - 1, dy = k / 3 % 3 - 1, dz = k / 9 - 1;
            bool inside = is_within(x + dx, nx) && is_within(y + dy, ny) && is_within(z + dz, nz);
            if (inside && (corners || abs(dx) + abs(dy) + abs(dz) <= 1))
                add(&s, i, i + dx + nx * (dy + ny * dz));
        }
    }
    return finish(s);
}

matrix rectangle(int64_t rows, int64_t cols) {
    sketch s = begin(rows, cols, 5 * rows);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t k = random_below(6, 4, i); k > 0; k--)
            add(&s, i, random_below(cols, 5, 6 * i + k));
    return finish(s);
}

#define VISIT(check, pattern)                                                                      \
    do {                                                                                           \
        size_t mark = mark_deferred();                                                             \
        matrix visited = (pattern);                                                                \
        set_subject("%s of %lld rows", #pattern, (long long)visited.rows);                         \
        (check)(visited);                                                                          \
        release_deferred(mark);                                                                    \
    } while (0)

void for_each_pattern(void (*check)(matrix)) {
    /* The sizes of a warp, of blocks and tiles, and of the window kept in shared memory. */
    const int64_t edges[] = {2, 32, 64, 128, 1024, 4096};
    for (size_t k = 0; k < COUNT(edges); k++)
        for (int64_t n = edges[k] - 1; n <= edges[k] + 1; n++) {
            VISIT(check, banded(n, 1));
            VISIT(check, ragged(n, false));
        }
    VISIT(check, banded(5000, 0));
    VISIT(check, banded(9000, 1));
    VISIT(check, banded(1500, 21));
    VISIT(check, banded(600, 45));
    VISIT(check, banded(33, 33));
    VISIT(check, banded(100, 100));
    VISIT(check, arrow(5000, 0));
    VISIT(check, arrow(5000, 2500));
    VISIT(check, arrow(5000, 4999));
    VISIT(check, bordered_mesh());
    VISIT(check, lagged(13000, 4096));
    VISIT(check, ragged(9000, true));
    VISIT(check, grid(97, 101, 1, false));
    VISIT(check, grid(23, 19, 21, false));
    VISIT(check, grid(17, 13, 15, true));
}

void for_each_large_pattern(void (*check)(matrix)) {
    VISIT(check, grid(547, 501, 1, false));
    VISIT(check, grid(61, 53, 67, false));
    VISIT(check, grid(47, 43, 51, true));
    VISIT(check, ragged(120001, false));
    VISIT(check, lagged(100003, 30011));
}

/* ---- Values ---- */

/* conj(D) L D for the 5-point Laplacian L, with `wind` added upstream, and a random diagonal D. */
static matrix transport(int64_t n, number wind) {
    matrix a = grid(n, n, 1, false);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++) {
            int64_t j = a.columns[p];
            number stencil = j == i ? 4 + 2 * wind : j < i ? -1 - wind : -1;
            number weight = conj(1.5 + random_number(6, i)) * (1.5 + random_number(6, j));
            a.values.at[p] = rounded(stencil * weight);
        }
    return a;
}

matrix diffusion(int64_t n) {
    return transport(n, 0);
}

matrix convection(int64_t n) {
    return transport(n, 0.25 + 0.125 * I);
}

matrix revalued(matrix a, int64_t seed) {
    a.values = random_vector(a.values.length, 100 + seed);
    for (int64_t i = 0; i < a.rows; i++) {
        double length = (double)(a.offsets[i + 1] - a.offsets[i]);
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++) {
            number z = a.values.at[p];
            a.values.at[p] = rounded(a.columns[p] == i ? (i % 3 ? 1.5 : -1.5) + z / 2 : z / length);
        }
    }
    return a;
}

matrix scaled_matrix(double factor, matrix a) {
    a.values = scaled(factor, a.values);
    return a;
}

/* Every third entry v becomes 2v and -v, which add up exactly. */
matrix scrambled(matrix a) {
    matrix s = new_matrix(a.rows, a.cols, 2 * a.values.length);
    for (int64_t i = 0; i < a.rows; i++) {
        for (int64_t p = a.offsets[i + 1] - 1; p >= a.offsets[i]; p--)
            append(&s, a.columns[p], (p % 3 ? 1 : 2) * a.values.at[p]);
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            if (p % 3 == 0)
                append(&s, a.columns[p], -a.values.at[p]);
        s.offsets[i + 1] = s.values.length;
    }
    return s;
}

matrix thinned(matrix a, bool (*keeps)(int64_t i, int64_t j)) {
    matrix t = new_matrix(a.rows, a.cols, a.values.length);
    for (int64_t i = 0; i < a.rows; i++) {
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            if (a.columns[p] == i || keeps(i, a.columns[p]))
                append(&t, a.columns[p], a.values.at[p]);
        t.offsets[i + 1] = t.values.length;
    }
    return t;
}

matrix with_diagonal_times(double factor, matrix a) {
    a = scaled_matrix(1, a);
    for (int64_t i = 0; i < a.rows; i++)
        *entry(a, i, i) = rounded(factor * *entry(a, i, i));
    return a;
}

number *entry(matrix a, int64_t i, int64_t j) {
    for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
        if (a.columns[p] == j)
            return &a.values.at[p];
    return NULL;
}
