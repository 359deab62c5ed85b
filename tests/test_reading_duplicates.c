/* Files that list their entries many times: the sums, the peak of memory, and failures to get it.
 */
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include <axeb/axeb.h>
#include <cmocka.h>

/* Row i has the columns i - 9 to i, where they exist. Slot BAND * i + k stands for the kth. */
enum { BAND = 10, PRIME = 104729 };

typedef enum order {
    PASSES,    /* the sorted matrix, again and again */
    IN_A_ROW,  /* sorted, with each entry's duplicates together */
    ELEMENTS,  /* duplicates are near each other */
    SCATTERED, /* each pass is in no order */
    ONE_ENTRY, /* one pass, and then only the last entry */
} order;

typedef enum route { FROM_FILE, GZIPPED, PIPED } route;

typedef enum form { REAL_TEXT, HERMITIAN_TEXT, NPZ } form;

typedef struct sample {
    int64_t rows, times;
    order order;
    route route;
    form form;
} sample;

static char path[] = "/tmp/axeb-duplicates-XXXXXX";

static int64_t slot_of_line(sample s, int64_t line) {
    enum { NEAR = 40 };
    int64_t slots = BAND * s.rows;
    switch (s.order) {
    case PASSES:
        return line % slots;
    case IN_A_ROW:
        return line / s.times;
    case ELEMENTS:
        return line / (NEAR * s.times) * NEAR + line * 7 % NEAR;
    case SCATTERED:
        return (line * PRIME + line / slots) % slots;
    default:
        return line < slots ? line : slots - 1;
    }
}

/* Entries in the order of the file. Thousandths make their sums depend on it. */
typedef struct listing {
    int64_t count, *rows, *cols;
    double *values;
} listing;

static void write_text(gzFile file, sample s, listing l) {
    bool is_real = s.form == REAL_TEXT;
    gzprintf(file, "%%%%MatrixMarket matrix coordinate %s\n%d %d %d\n",
             is_real ? "real general" : "complex hermitian", (int)s.rows, (int)s.rows,
             (int)l.count);
    for (int64_t k = 0; k < l.count; k++) {
        int value = (int)lround(1000 * l.values[k]);
        gzprintf(file, is_real ? "%d %d %de-3\n" : "%d %d %de-3 %de-3\n", (int)l.rows[k] + 1,
                 (int)l.cols[k] + 1, value, l.rows[k] == l.cols[k] ? 0 : value);
    }
}

/* A stored member of a zip archive, for a little-endian machine. `type` ends in an item's size. */
static void write_array(gzFile file, const char *name, const char *type, const void *items,
                        int64_t count) {
    char header[128] = "\x93NUMPY\1\0\x76", member[30] = "PK\3\4";
    (void)snprintf(header + 10, sizeof header - 10,
                   "{'descr': '%s', 'fortran_order': False, 'shape': (%d,)}", type, (int)count);
    uint32_t bytes = (uint32_t)(count * (type[2] - '0')), length = bytes + sizeof header;
    uLong crc = crc32(crc32(0, (const Bytef *)header, sizeof header), items, bytes);
    const uint32_t fields[] = {(uint32_t)crc, length, length, (uint32_t)strlen(name)};
    memcpy(member + 14, fields, sizeof fields);
    gzwrite(file, member, sizeof member), gzputs(file, name);
    gzwrite(file, header, sizeof header), gzwrite(file, items, bytes);
}

static void write_npz(gzFile file, sample s, listing l) {
    const char end[22] = "PK\5\6";
    write_array(file, "row.npy", "<i8", l.rows, l.count);
    write_array(file, "col.npy", "<i8", l.cols, l.count);
    write_array(file, "format.npy", "|S3", "coo", 1);
    write_array(file, "shape.npy", "<i8", (int64_t[]){s.rows, s.rows}, 2);
    write_array(file, "data.npy", "<f8", l.values, l.count);
    gzwrite(file, end, sizeof end);
}

/* Returns the sum in each slot. */
static double *write_sample(sample s) {
    size_t lines = (size_t)(BAND * s.rows * s.times);
    listing l = {0, calloc(lines, 8), calloc(lines, 8), calloc(lines, 8)};
    double *sums = calloc((size_t)(BAND * s.rows), sizeof *sums);
    for (int64_t line = 0; line < (int64_t)lines; line++) {
        int64_t slot = slot_of_line(s, line), col = slot / BAND + slot % BAND - (BAND - 1);
        double value = (double)(line * PRIME % 1999993 - 1000000) / 1000;
        sums[slot] += value;
        if (col >= 0)
            l.rows[l.count] = slot / BAND, l.cols[l.count] = col, l.values[l.count++] = value;
    }
    gzFile file = gzopen(path, s.route == GZIPPED ? "w1" : "wT");
    assert_non_null(file);
    (s.form == NPZ ? write_npz : write_text)(file, s, l);
    assert_int_equal(gzclose(file), Z_OK);
    free(l.rows), free(l.cols), free(l.values);
    return sums;
}

static void assert_holds(axeb_csr a, sample s, const double *sums) {
    const int64_t *offsets = a.offsets;
    const int32_t *columns = a.columns;
    const double *values = a.values;
    bool is_hermitian = s.form == HERMITIAN_TEXT;
    int64_t k = 0, reach = is_hermitian ? BAND : 1;
    for (int64_t i = 0; i < s.rows; i++) {
        assert_int_equal(offsets[i], k);
        for (int64_t j = i < BAND ? 0 : i - BAND + 1; j < i + reach && j < s.rows; j++, k++) {
            double sum = sums[j <= i ? BAND * i + j - i + BAND - 1 : BAND * j + i - j + BAND - 1];
            if (columns[k] != j || values[is_hermitian ? 2 * k : k] != sum ||
                (is_hermitian && values[2 * k + 1] != sum * ((j < i) - (j > i))))
                fail_msg("row %d, column %d differs", (int)i, (int)j);
        }
    }
    assert_int_equal(a.nnz, k);
}

typedef struct ledger {
    int64_t held, peak;
    int allowance; /* allocations until one is refused */
} ledger;

static void *allocate(void *user, size_t bytes) {
    ledger *l = user;
    if (l->allowance-- == 0)
        return NULL;
    l->held += (int64_t)bytes;
    l->peak = l->held > l->peak ? l->held : l->peak;
    return malloc(bytes);
}

static void release(void *user, void *block, size_t bytes) {
    ((ledger *)user)->held -= (int64_t)bytes;
    free(block);
}

static axeb_context *context_with(ledger *l, const char *threads) {
    axeb_context *context = NULL;
    axeb_allocator allocator = {allocate, release, l};
    assert_int_equal(axeb_context_create(&context), AXEB_OK);
    assert_int_equal(axeb_set_option(context, "threads", threads), AXEB_OK);
    assert_int_equal(axeb_set_allocator(context, AXEB_HOST, &allocator), AXEB_OK);
    return context;
}

static void *pour_file(void *pipe_end) {
    char bytes[1 << 16];
    int from = open(path, O_RDONLY), to = *(int *)pipe_end;
    for (ssize_t count = 1; count > 0;) {
        count = read(from, bytes, sizeof bytes);
        count = count > 0 ? write(to, bytes, (size_t)count) : 0;
    }
    close(from), close(to);
    return NULL;
}

static axeb_status load(axeb_context *context, route way, axeb_data **data) {
    if (way != PIPED)
        return axeb_data_load(context, path, data);
    int ends[2];
    pthread_t writer;
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    assert_int_equal(close(ends[0]), 0);
    assert_int_equal(pthread_create(&writer, NULL, pour_file, &ends[1]), 0);
    assert_int_equal(axeb_data_load(context, "-", data), AXEB_OK);
    assert_int_equal(pthread_join(writer, NULL), 0);
    return AXEB_OK;
}

static void assert_read(sample s, const double *sums, const char *threads) {
    ledger l = {.allowance = -1};
    axeb_context *context = context_with(&l, threads);
    axeb_data *data = NULL;
    axeb_csr a;
    assert_int_equal(load(context, s.route, &data), AXEB_OK);
    assert_int_equal(axeb_data_csr(data, &a), AXEB_OK);
    assert_holds(a, s, sums);
    int64_t csr_bytes = 8 * a.rows + (s.form == HERMITIAN_TEXT ? 20 : 12) * a.nnz;
    assert_in_range(l.peak, csr_bytes, csr_bytes * 5 / 2);
    axeb_data_destroy(data);
    axeb_context_destroy(context);
}

static void assert_written_and_read(sample s) {
    double *sums = write_sample(s);
    assert_read(s, sums, "1");
    assert_read(s, sums, "3");
    free(sums);
}

static void duplicates_are_summed_in_order_and_in_bounded_memory(void **state) {
    (void)state;
    const sample samples[] = {
        {60000, 2, PASSES, FROM_FILE, REAL_TEXT},  {60000, 3, ELEMENTS, PIPED, REAL_TEXT},
        {60000, 2, SCATTERED, GZIPPED, REAL_TEXT}, {20000, 3, SCATTERED, FROM_FILE, HERMITIAN_TEXT},
        {60000, 3, IN_A_ROW, FROM_FILE, NPZ},      {60000, 8, ELEMENTS, FROM_FILE, NPZ},
        {60000, 2, ONE_ENTRY, FROM_FILE, NPZ},
    };
    for (size_t k = 0; k < sizeof samples / sizeof *samples; k++)
        assert_written_and_read(samples[k]);
}

static void wide_indices_keep_the_bound(void **state) {
    (void)state;
    assert_written_and_read((sample){60000, 1, SCATTERED, FROM_FILE, NPZ});
    assert_written_and_read((sample){60000, 1, SCATTERED, PIPED, NPZ});
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    const sample samples[] = {{6000, 2, SCATTERED, FROM_FILE, REAL_TEXT},
                              {7000, 2, PASSES, FROM_FILE, NPZ},
                              {100, 2, PASSES, FROM_FILE, NPZ}};
    for (size_t k = 0; k < sizeof samples / sizeof *samples; k++) {
        free(write_sample(samples[k]));
        ledger l = {.allowance = -1};
        axeb_context *context = context_with(&l, "1");
        for (int granted = 0; l.allowance < 0; granted++) {
            axeb_data *data = NULL;
            l.allowance = granted;
            axeb_status status = axeb_data_load(context, path, &data);
            assert_int_equal(status, l.allowance < 0 ? AXEB_OUT_OF_MEMORY : AXEB_OK);
            axeb_data_destroy(data);
            assert_int_equal(l.held, 0);
        }
        axeb_context_destroy(context);
    }
}

enum { LINES = 200000 };

/* The first and the last of its lines are `outer`. */
static void write_repeats(const char *symmetry, int declared, const char *outer) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    (void)fprintf(file, "%%%%MatrixMarket matrix coordinate real %s\n3 3 %d\n", symmetry, declared);
    for (int k = 0; k < LINES; k++)
        (void)fputs(k == 0 || k == LINES - 1 ? outer
                    : k < LINES / 2          ? "2 1 1\n"
                                             : "3 1 -0.0\n",
                    file);
    assert_int_equal(fclose(file), 0);
}

static void assert_refused(const char *cause) {
    ledger l = {.allowance = -1};
    axeb_context *context = context_with(&l, "3");
    axeb_data *data = NULL;
    assert_int_equal(axeb_data_load(context, path, &data), AXEB_BAD_FILE);
    assert_non_null(strstr(axeb_message(context), cause));
    axeb_context_destroy(context);
}

static void a_sum_that_overflows_late_is_refused(void **state) {
    (void)state;
    write_repeats("general", LINES, "3 2 1e308\n");
    assert_refused("row 3, column 2 overflow when summed");
}

static void an_entry_too_many_is_refused(void **state) {
    (void)state;
    write_repeats("general", LINES - 1, "3 2 1\n");
    assert_refused(":200002: more entries than the 199999");
}

static void late_zeros_keep_their_signs(void **state) {
    (void)state;
    write_repeats("skew-symmetric", LINES, "3 2 1\n");
    const double expected[] = {1 - LINES / 2.0, 0.0, LINES / 2.0 - 1, -2, -0.0, 2};
    ledger l = {.allowance = -1};
    axeb_context *context = context_with(&l, "3");
    axeb_data *data = NULL;
    axeb_csr a;
    assert_int_equal(axeb_data_load(context, path, &data), AXEB_OK);
    assert_int_equal(axeb_data_csr(data, &a), AXEB_OK);
    assert_int_equal(a.nnz, 6);
    assert_memory_equal(a.values, expected, sizeof expected);
    axeb_data_destroy(data);
    axeb_context_destroy(context);
}

static int set_up(void **state) {
    (void)state;
    return close(mkstemp(path));
}

static int tear_down(void **state) {
    (void)state;
    return unlink(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(duplicates_are_summed_in_order_and_in_bounded_memory),
        cmocka_unit_test(wide_indices_keep_the_bound),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(a_sum_that_overflows_late_is_refused),
        cmocka_unit_test(an_entry_too_many_is_refused),
        cmocka_unit_test(late_zeros_keep_their_signs),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
