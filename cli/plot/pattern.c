#include "pattern.h"

#include <float.h>
#include <math.h>

#include "options.h"
#include "threads.h"

/* In pixels. A matrix keeps its proportions, unless that would make it a sliver. */
static const double longest_side = 560, shortest_side = 120, least_cell = 2.5, largest_cell = 40;

enum { WORTH_THREADS = 1 << 22 }; /* values */

static side cut(int64_t length, int64_t longer) {
    double whole = fmin(longest_side, largest_cell * (double)longer);
    double least = fmin(shortest_side, largest_cell * (double)length);
    side s = {.length = length, .step = 1, .pixels = shortest_side};
    if (length > 0) {
        s.pixels = round(fmax(least, whole * (double)length / (double)longer));
        s.step = (int64_t)ceil((double)length * least_cell / s.pixels);
        s.cells = (length + s.step - 1) / s.step;
    }
    return s;
}

static int64_t end_of_cell(side s, int64_t cell) {
    return (cell + 1) * s.step < s.length ? (cell + 1) * s.step : s.length;
}

/* These two add to one line of cells, which no other thread touches. */
static void count_sparse(const matrix *a, const pattern *p, int64_t row) {
    double *counts = p->cells + row * p->across.cells;
    uint32_t step = (uint32_t)p->across.step;
    int64_t end = a->offsets[end_of_cell(p->down, row)];
    for (int64_t k = a->offsets[row * p->down.step]; k < end; k++)
        counts[(uint32_t)a->columns[k] / step]++;
}

static void count_dense(const matrix *a, const pattern *p, int64_t column) {
    for (int64_t j = column * p->across.step; j < end_of_cell(p->across, column); j++)
        for (int64_t row = 0; row < p->down.cells; row++) {
            int64_t count = 0;
            for (int64_t i = row * p->down.step; i < end_of_cell(p->down, row); i++)
                count += matrix_value(a, i + j * a->rows) != 0;
            p->cells[row * p->across.cells + column] += (double)count;
        }
}

typedef struct census {
    const matrix *a;
    const pattern *p;
    _Atomic int64_t lines_taken;
} census;

static void count_lines(void *job) {
    census *s = job;
    int64_t lines = s->a->offsets ? s->p->down.cells : s->p->across.cells;
    for (int64_t line; (line = s->lines_taken++) < lines;)
        (s->a->offsets ? count_sparse : count_dense)(s->a, s->p, line);
}

static void take_in(pattern *p, double value) {
    if (value > 0)
        p->least = fmin(p->least, value), p->most = fmax(p->most, value);
}

static double shortness(side s, int64_t cell) {
    return (double)s.step / (double)(end_of_cell(s, cell) - cell * s.step);
}

static int threads_for(const cli *c, const matrix *a) {
    return (a->offsets ? a->nnz : a->rows * a->cols) < WORTH_THREADS ? 1 : cpu_threads(c);
}

static void count_blocks(const cli *c, const matrix *a, pattern *p) {
    run_on_threads(threads_for(c, a), count_lines, &(census){a, p, 0});
    for (int64_t k = 0; k < p->down.cells * p->across.cells; k++)
        take_in(p, p->cells[k]);
    double *cell = p->cells;
    for (int64_t i = 0; i < p->down.cells; i++)
        for (int64_t j = 0; j < p->across.cells; j++, cell++) {
            double as_if_whole = round(*cell * shortness(p->down, i) * shortness(p->across, j));
            *cell = *cell > 0 ? fmin(as_if_whole, p->most) : -1;
        }
}

static void note_entry(const matrix *a, pattern *p, int64_t i, int64_t j, int64_t k) {
    double modulus = fmin(cabs(matrix_value(a, k)), DBL_MAX);
    p->cells[i * a->cols + j] = modulus;
    take_in(p, modulus);
}

static void note_entries(const matrix *a, pattern *p) {
    for (int64_t k = 0; k < a->rows * a->cols; k++)
        p->cells[k] = -1;
    if (a->offsets) {
        for (int64_t i = 0; i < a->rows; i++)
            for (int64_t k = a->offsets[i]; k < a->offsets[i + 1]; k++)
                note_entry(a, p, i, a->columns[k], k);
    } else {
        for (int64_t k = 0; k < a->rows * a->cols; k++)
            if (matrix_value(a, k) != 0)
                note_entry(a, p, k % a->rows, k / a->rows, k);
    }
}

axeb_status find_pattern(cli *c, const matrix *a, pattern *p) {
    int64_t longer = a->rows > a->cols ? a->rows : a->cols;
    *p = (pattern){cut(a->rows, longer), cut(a->cols, longer), .least = INFINITY};
    p->cells = allocate(c, p->down.cells * p->across.cells, sizeof *p->cells);
    if (!p->cells)
        return AXEB_OUT_OF_MEMORY;
    if (has_blocks(p))
        count_blocks(c, a, p);
    else
        note_entries(a, p);
    return AXEB_OK;
}
