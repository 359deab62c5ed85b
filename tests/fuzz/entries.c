/* Lists of entries that are too long for a fuzzer to write, against sums in a dense matrix. */
#include <stdlib.h>

#include "assembly/assemble.h"
#include "devices.h"
#include "fuzz.h"
#include "random.h"

enum { MOST_RUNS = 6, RUN_UNIT = 128 };

typedef struct reference {
    int64_t rows, cols, listed, distinct;
    scalar *sums;
    bool *is_stored;
} reference;

static void add(reference *r, int64_t row, int64_t col, scalar value) {
    int64_t k = row * r->cols + col;
    r->sums[k] = (scalar){r->sums[k].re + value.re, r->sums[k].im + value.im};
    r->distinct += !r->is_stored[k], r->is_stored[k] = true;
}

/* Four bytes give a run's length, its first position, the positions that it spans, and its step
 * among them. A step of 0 is random. */
static void add_run(bytes *given, axeb_data *d, assembly *a, reference *r) {
    int64_t all = r->rows * r->cols, count = RUN_UNIT * (int64_t)bytes_take(given);
    int64_t first = all * bytes_take(given) / 256, width = 1 + all * bytes_take(given) / 255;
    int64_t step = bytes_take(given);
    for (int64_t k = 0; k < count; k++) {
        uint64_t n = (uint64_t)r->listed++;
        int64_t at = (first + (step ? k * step : (int64_t)(random_bits(1, n) >> 1U)) % width) % all;
        entry e = {at / r->cols, at % r->cols, {random_unit(2, n), d->width == 2 ? (double)k : 0}};
        bool has_mirror = d->format.symmetry != AXEB_GENERAL && e.row != e.col;
        if (has_mirror && e.row < e.col)
            e = (entry){e.col, e.row, e.value};
        add(r, e.row, e.col, e.value);
        if (has_mirror)
            add(r, e.col, e.row, e.value);
        CHECK(assembly_add(d, a, e) == AXEB_OK);
    }
}

static void compare(const axeb_data *d, const reference *r) {
    CHECK(d->offsets[d->rows] == r->distinct);
    for (int64_t i = 0; i < d->rows; i++)
        for (int64_t k = d->offsets[i]; k < d->offsets[i + 1]; k++) {
            int64_t at = i * d->cols + d->columns[k];
            scalar value = value_at(d->width, d->values, k);
            CHECK(r->is_stored[at] && value.re == r->sums[at].re && value.im == r->sums[at].im);
        }
}

void fuzz_entries(bytes given) {
    axeb_data *d = NULL;
    queue *cpu = NULL;
    largest_block = SIZE_MAX;
    CHECK(open_cpu(context, &cpu) == AXEB_OK && data_create(&context->host, cpu, &d) == AXEB_OK);
    unsigned form = bytes_take(&given);
    parts_of_work = 1 + (int)(form / 4 % 4);
    d->width = 1 + (int)(form % 2);
    d->format = (axeb_format){AXEB_COORDINATE, form % 2 ? AXEB_FIELD_COMPLEX : AXEB_FIELD_REAL,
                              form & 2U ? AXEB_SYMMETRIC : AXEB_GENERAL};
    d->rows = 1 + 2 * (int64_t)bytes_take(&given);
    d->cols = form & 2U ? d->rows : 1 + 2 * (int64_t)bytes_take(&given);
    assembly a = {.expected = 1024 * (int64_t)bytes_take(&given)};
    a.likely = form & 16U ? a.expected : 0;

    size_t all = (size_t)(d->rows * d->cols);
    reference r = {d->rows, d->cols, .sums = calloc(all, sizeof *r.sums), calloc(all, 1)};
    CHECK(r.sums && r.is_stored);
    for (int run = 0; run < MOST_RUNS; run++)
        add_run(&given, d, &a, &r);
    CHECK(assemble(d, &a) == AXEB_OK);
    check_matrix(d);
    compare(d, &r);
    data_destroy(d);
    free(r.sums), free(r.is_stored);
}
