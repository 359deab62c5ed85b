#include "dense_suite.h"

#include "mapping.h"

static bool has_surroundings(layout l) {
    return l.before + l.after > 0;
}

/* A stray write changes a number, and a stray read spreads a NaN. */
static dense surrounded(dense a, layout l) {
    int64_t margin = l.before + l.after;
    dense whole = random_dense(a.rows + margin, a.cols + margin, 99);
    for (int64_t k = 0; k < whole.rows * whole.cols; k += 3)
        store(whole.values, k, NAN);
    for (int64_t j = 0; j < a.cols; j++)
        memcpy(address_of(whole, l.before, l.before + j), address_of(a, 0, j),
               (size_t)a.rows * type_size());
    return whole;
}

axeb_dense *placed(dense a) {
    axeb_dense *copy = scratch(1, sizeof *copy);
    *copy = shaped(a.rows, a.cols, place(a.values, (size_t)(a.rows * a.cols) * type_size()));
    return copy;
}

axeb_dense late(dense a) {
    return shaped(a.rows, a.cols, arriving_late(entries_of(a)));
}

window window_on(dense a, layout l) {
    axeb_dense whole = *placed(has_surroundings(l) ? surrounded(a, l) : a);
    return (window){axeb_submatrix(whole, l.before, l.before, a.rows, a.cols), whole, l};
}

static dense part_of(window w) {
    dense whole = copy_of(w.whole), a = zero_dense(w.part.rows, w.part.cols);
    for (int64_t j = 0; j < a.cols; j++)
        memcpy(address_of(a, 0, j), address_of(whole, w.layout.before, w.layout.before + j),
               (size_t)a.rows * type_size());
    return a;
}

const char *flaw_in_surroundings(window w) {
    return difference(copy_of(w.whole), surrounded(part_of(w), w.layout));
}

dense read_window(window w) {
    if (!has_surroundings(w.layout))
        return copy_of(w.whole);
    assert_flawless(flaw_in_surroundings(w));
    return part_of(w);
}

axeb_dense far_apart(int64_t rows, int64_t cols, int64_t stride) {
    size_t bytes = (size_t)((cols - 1) * stride + rows) * type_size();
    if (test.gpu_arrays && gpu_free_bytes() < (int64_t)bytes * 5 / 4)
        skip();
    void *values = test.gpu_arrays ? defer(gpu_free, gpu_allocate(bytes)) : untouched_memory(bytes);
    return (axeb_dense){test.type, rows, cols, stride, values};
}

void copy_columns(axeb_dense to, axeb_dense from) {
    for (int64_t j = 0; j < from.cols; j++)
        write_array(address_of(to, 0, j), read_array(address_of(from, 0, j), from.rows));
}

dense packed(axeb_dense a) {
    dense copy = zero_dense(a.rows, a.cols);
    copy_columns(copy, a);
    return copy;
}

/* One more element follows them, which must stay blank. */
axeb_pivots *placed_pivots(const int *rows, int64_t count, layout l) {
    if (l.no_pivots)
        return NULL;
    int64_t *indices = scratch(count + 1, sizeof *indices);
    for (int64_t k = 0; k <= count; k++)
        indices[k] = rows && k < count ? rows[k] : -1;
    axeb_pivots *pivots = scratch(1, sizeof *pivots);
    pivots->bits = l.wide_pivots ? 64 : 32;
    pivots->rows = index_array(indices, count + 1, 0, pivots->bits);
    return pivots;
}

int *read_pivots(const axeb_pivots *pivots, int64_t count) {
    if (!pivots)
        return NULL;
    const void *host = fetch(pivots->rows, (size_t)((count + 1) * pivots->bits / 8));
    int *rows = scratch(count + 1, sizeof *rows);
    for (int64_t k = 0; k <= count; k++) {
        int64_t row = pivots->bits == 64 ? ((const int64_t *)host)[k] : ((const int32_t *)host)[k];
        assert_equal(rows[k] = (int)row, row);
    }
    assert_equal(rows[count], -1);
    return rows;
}

static int *blank_info(layout l) {
    const int blank = INT32_MIN;
    return (l.resident_info ? place : fetch)(&blank, sizeof blank);
}

static int read_info(const int *info) {
    return *(int *)fetch(info, sizeof *info);
}

factors getrf(dense a, layout l) {
    window lu = window_on(a, l);
    axeb_pivots *pivots = placed_pivots(NULL, steps_of(a), l);
    int *info = blank_info(l);
    axeb_status status = axeb_getrf(test.context, &lu.part, pivots, info);
    return (factors){status, read_info(info), read_window(lu), read_pivots(pivots, steps_of(a))};
}

answer getrs(axeb_op op, factors f, dense b, layout l) {
    window lu = window_on(f.lu, l), x = window_on(b, l);
    axeb_pivots *pivots = placed_pivots(f.pivots, b.rows, l);
    int *info = blank_info(l);
    axeb_status status = axeb_getrs(test.context, op, &lu.part, pivots, &x.part, info);
    assert_flawless(difference(read_window(lu), f.lu));
    if (pivots)
        assert_memory_equal(read_pivots(pivots, b.rows), f.pivots, (size_t)b.rows * sizeof(int));
    return (answer){status, read_info(info), read_window(x)};
}

answer gesv(dense a, dense b, layout l, factors *f) {
    window lu = window_on(a, l), x = window_on(b, l);
    axeb_pivots *pivots = placed_pivots(NULL, a.rows, l);
    int *info = blank_info(l);
    axeb_status status = axeb_gesv(test.context, &lu.part, pivots, &x.part, info);
    *f = (factors){status, read_info(info), read_window(lu), read_pivots(pivots, a.rows)};
    return (answer){status, f->info, read_window(x)};
}

checked dense_solve(axeb_op op, dense a, dense b) {
    window given_a = window_on(a, (layout){.before = 1}),
           given_b = window_on(b, (layout){.after = 2});
    window x =
        window_on(zero_dense(op == AXEB_PLAIN ? a.cols : a.rows, b.cols), (layout){.before = 3});
    checked c = {.report.size = sizeof c.report};
    c.status = axeb_dense_solve(test.context, op, &given_a.part, &given_b.part, &x.part, &c.report);
    assert_flawless(difference(read_window(given_a), a));
    assert_flawless(difference(read_window(given_b), b));
    c.x = read_window(x);
    return c;
}

void resize_ring(int64_t fragments, int64_t fragment_bytes) {
    set_number("ring-fragments", (double)fragments);
    set_number("ring-fragment-bytes", (double)fragment_bytes);
}

dense worth_a_gpu(void) {
    check_random_getrf(1, 1, PLAINLY);
    set_option("device", "auto");
    set_option("threads", "1");
    return random_dense(400, 400, 1);
}

void check_getrf(dense a, layout l) {
    size_t mark = mark_deferred();
    set_subject("%ld x %ld between margins of %ld and %ld", a.rows, a.cols, l.before, l.after);
    factors f = getrf(a, l);
    assert_ok(f.status);
    assert_equal(f.info, 0);
    assert_flawless(flaw_in_factors(f, a));
    release_deferred(mark);
}

void check_random_getrf(int64_t rows, int64_t cols, layout l) {
    size_t mark = mark_deferred();
    check_getrf(l.no_pivots ? dominant(rows, cols) : random_dense(rows, cols, rows), l);
    release_deferred(mark);
}

void check_getrf_equals_lapack(dense a) {
    size_t mark = mark_deferred();
    set_subject("%ld x %ld", a.rows, a.cols);
    assert_flawless(difference_in_factors(getrf(a, PLAINLY), lapack_getrf(a)));
    release_deferred(mark);
}

void check_getrs(dense a, int64_t columns, layout l) {
    size_t mark = mark_deferred();
    factors f = lapack_getrf(a);
    dense b = random_dense(a.rows, columns, 2);
    for (axeb_op op = AXEB_PLAIN; op <= AXEB_CONJUGATE_TRANSPOSE; op++) {
        set_subject("n = %ld, op %c and %ld right-hand sides between margins of %ld and %ld",
                    a.rows, "NTC"[op], columns, l.before, l.after);
        answer s = getrs(op, f, b, l);
        assert_ok(s.status);
        assert_equal(s.info, 0);
        assert_flawless(flaw_in_solution(s.x, op, a, b));
    }
    release_deferred(mark);
}

void for_each_edge(int64_t first, int64_t last, void (*check)(int64_t)) {
    for (int64_t edge = first; edge <= last; edge *= 2)
        for (int64_t size = edge - 1; size <= edge + 1; size++) {
            size_t mark = mark_deferred();
            check(size);
            release_deferred(mark);
        }
}
