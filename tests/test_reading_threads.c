/* Matrix Market files that are long enough to be read in blocks, by one thread and by several. */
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

enum { COUNT = 300000, HEAD_LINES = 2 };

typedef struct entry {
    int32_t row, col, place; /* in the file */
    double re, im;
} entry;

typedef enum order { BY_ROWS, BY_COLUMNS, SHUFFLED } order;

typedef struct sample {
    const char *field, *symmetry, *newline;
    int32_t n;
    order order;
    struct {
        int32_t place;
        const char *text;
    } changes[2];  /* lines that stand in for entries */
    int32_t extra; /* entries declared beyond those listed */
    bool is_gzipped;
} sample;

typedef struct fixture {
    char path[32];
    entry entries[2 * COUNT];
} fixture;

static int set_up(void **state) {
    fixture *f = *state = malloc(sizeof *f);
    (void)snprintf(f->path, sizeof f->path, "/tmp/axeb-reading-XXXXXX");
    return close(mkstemp(f->path));
}

static int tear_down(void **state) {
    int result = unlink(((fixture *)*state)->path);
    free(*state);
    return result;
}

static int32_t draw(uint64_t *seed, int32_t below) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int32_t)((*seed >> 33) % (uint64_t)below);
}

static int by_rows(const void *left, const void *right) {
    const entry *a = left, *b = right;
    return a->row != b->row   ? a->row - b->row
           : a->col != b->col ? a->col - b->col
                              : a->place - b->place;
}

static bool is(const char *text, const char *word) {
    return strcmp(text, word) == 0;
}

/* Row 7 is long, the last rows are empty, and some entries are duplicates whose sum depends on
 * their order. Each value is a whole number of thousandths. */
static void draw_entries(entry *entries, sample s) {
    uint64_t seed = 1;
    for (int32_t k = 0; k < COUNT; k++) {
        int32_t row = draw(&seed, s.n - 3), col = k % 100 ? draw(&seed, s.n - 3) : 7;
        row = k % 1000 == 1 ? 7 : k % 1000 == 2 ? col : row;
        entry e = {row, col, k, draw(&seed, 2000000) - 1000000, draw(&seed, 2000)};
        if (!is(s.symmetry, "general") && (row < col) != (s.order == BY_COLUMNS))
            e.row = col, e.col = row;
        e.im = is(s.field, "complex") && row != col ? e.im : 0;
        e.re = is(s.field, "pattern") ? 1000 : is(s.field, "integer") ? 1000 * e.re : e.re;
        e.re = is(s.symmetry, "skew-symmetric") && row == col ? 0 : e.re;
        entries[k] = e;
    }
    if (s.order != SHUFFLED)
        qsort(entries, COUNT, sizeof *entries, by_rows);
    for (int32_t k = 0; k < COUNT; k++) {
        entry e = entries[k];
        bool flips = s.order == BY_COLUMNS;
        entries[k] = (entry){flips ? e.col : e.row, flips ? e.row : e.col, k, e.re, e.im};
    }
}

static void write_entry(gzFile file, sample s, entry e) {
    for (int k = 0; k < 2; k++)
        if (s.changes[k].text && s.changes[k].place == e.place) {
            gzputs(file, s.changes[k].text);
            return;
        }
    gzprintf(file,
             is(s.field, "pattern")   ? "%d %d"
             : is(s.field, "complex") ? " %d\t%d  %llde-3 %lldD-3 "
                                      : "%d %d %llde-3",
             e.row + 1, e.col + 1, (long long)e.re, (long long)e.im);
}

static void write_sample(const fixture *f, sample s) {
    gzFile file = gzopen(f->path, s.is_gzipped ? "w1" : "wT");
    assert_non_null(file);
    gzprintf(file, "%%%%MatrixMarket matrix coordinate %s %s%s%d %d %d", s.field, s.symmetry,
             s.newline, s.n, s.n, COUNT + s.extra);
    for (int32_t k = 0; k < COUNT; k++) {
        gzputs(file, s.newline);
        write_entry(file, s, f->entries[k]);
    }
    assert_int_equal(gzclose(file), Z_OK);
}

/* Mirrors, sorts and sums the entries in place, and returns how many are left. */
static int64_t assemble_plainly(entry *entries, sample s) {
    int64_t count = COUNT, kept = 0;
    for (int32_t k = 0; k < COUNT; k++) {
        entry *e = &entries[k];
        e->re /= 1000, e->im /= 1000;
        if (!is(s.symmetry, "general") && e->row != e->col)
            entries[count++] = (entry){e->col, e->row, k,
                                       is(s.symmetry, "skew-symmetric") ? -e->re : e->re, -e->im};
    }
    qsort(entries, (size_t)count, sizeof *entries, by_rows);
    for (int64_t k = 1; k < count; k++)
        if (entries[k].row == entries[kept].row && entries[k].col == entries[kept].col)
            entries[kept].re += entries[k].re, entries[kept].im += entries[k].im;
        else
            entries[++kept] = entries[k];
    return kept + 1;
}

static const char *const thread_counts[] = {"1", "5"};

static axeb_context *context_with(const char *threads) {
    axeb_context *context = NULL;
    assert_int_equal(axeb_context_create(&context), AXEB_OK);
    assert_int_equal(axeb_set_option(context, "threads", threads), AXEB_OK);
    return context;
}

static void assert_holds(axeb_csr a, const entry *expected, int64_t nnz) {
    const int64_t *offsets = a.offsets;
    const int32_t *columns = a.columns;
    const double *values = a.values;
    int64_t width = a.type == AXEB_DOUBLE ? 1 : 2;
    assert_int_equal(a.nnz, nnz);
    assert_int_equal(offsets[0], 0);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = offsets[i]; k < offsets[i + 1]; k++)
            if (expected[k].row != i || expected[k].col != columns[k] ||
                expected[k].re != values[width * k] ||
                (width == 2 && expected[k].im != values[2 * k + 1]))
                fail_msg("entry %lld differs", (long long)k);
}

static void assert_read(fixture *f, sample s) {
    write_sample(f, s);
    int64_t nnz = assemble_plainly(f->entries, s);
    for (int k = 0; k < 2; k++) {
        axeb_context *context = context_with(thread_counts[k]);
        axeb_data *data = NULL;
        axeb_csr a;
        int64_t peak = 0;
        if (axeb_data_load(context, f->path, &data) != AXEB_OK)
            fail_msg("%s", axeb_message(context));
        assert_int_equal(axeb_data_csr(data, &a), AXEB_OK);
        assert_holds(a, f->entries, nnz);
        assert_int_equal(axeb_memory_use(context, AXEB_HOST, NULL, &peak), AXEB_OK);
        int64_t csr_bytes = 8 * a.rows + (a.type == AXEB_DOUBLE ? 12 : 20) * nnz;
        assert_in_range(peak, csr_bytes, csr_bytes * 5 / 2);
        axeb_data_destroy(data);
        axeb_context_destroy(context);
    }
}

static void every_order_and_form_gives_the_matrix_in_bounded_memory(void **state) {
    fixture *f = *state;
    const sample samples[] = {
        {"real", "general", "\n", 30000, .order = BY_ROWS},
        {"integer", "general", "\r", 30000, .order = BY_COLUMNS},
        {"real", "general", "\r\n", 4000, .order = SHUFFLED, .is_gzipped = true},
        {"pattern", "symmetric", "\n", 3000000, .order = BY_COLUMNS},
        {"real", "skew-symmetric", "\n", 30000, .order = BY_ROWS},
        {"complex", "hermitian", "\n", 30000, .order = SHUFFLED},
    };
    for (size_t k = 0; k < sizeof samples / sizeof *samples; k++) {
        draw_entries(f->entries, samples[k]);
        assert_read(f, samples[k]);
    }
}

static void unusual_lines_amid_the_entries_are_read(void **state) {
    fixture *f = *state;
    sample s = {"real",
                "general",
                "\n",
                30000,
                .order = SHUFFLED,
                .changes = {{100000, "\n% note\n\n2 3 +.5 % note"}, {200000, "4.0 5e0 -2"}}};
    draw_entries(f->entries, s);
    f->entries[100000] = (entry){1, 2, 100000, 500, 0};
    f->entries[200000] = (entry){3, 4, 200000, -2000, 0};
    assert_read(f, s);
}

static void assert_refused(const fixture *f, sample s, int32_t place, const char *cause) {
    char start[64], first[1024] = "";
    (void)snprintf(start, sizeof start, "%s:%d: ", f->path, place + HEAD_LINES + 1);
    write_sample(f, s);
    for (int k = 0; k < 2; k++) {
        axeb_context *context = context_with(thread_counts[k]);
        axeb_data *data = NULL;
        assert_int_equal(axeb_data_load(context, f->path, &data), AXEB_BAD_FILE);
        const char *message = axeb_message(context);
        if (!strstr(message, start) || !strstr(message, cause) || (k > 0 && !is(message, first)))
            fail_msg("\"%s\" does not say \"%s%s\"", message, start, cause);
        (void)snprintf(first, sizeof first, "%s", message);
        axeb_context_destroy(context);
    }
}

static void the_first_error_does_not_depend_on_the_threads(void **state) {
    fixture *f = *state;
    static char long_line[300000];
    (void)snprintf(long_line, sizeof long_line, "%*s", (int)sizeof long_line - 1, "9 1 1");
    const char *const cases[][2] = {
        {"30001 1 1", "row 30001 is outside"},
        {"9 0 1", "count from 1"},
        {"18446744073709551625 1 1", "too large"},
        {"9 1 1d999", "1d999 overflows"},
        {"9 1 1 1", "unexpected"},
        {"9 1", "ends before the value"},
        {"1 9 1", "line 250002 is below the diagonal"},
        {"9 9 1", "must be zero"},
        {long_line, "longer than"},
    };
    const sample sound = {"real", "skew-symmetric", "\n", 30000, .order = SHUFFLED};
    sample s = sound;
    draw_entries(f->entries, s);
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        s.changes[0].place = 250000, s.changes[0].text = cases[k][0];
        s.changes[1].place = 265000, s.changes[1].text = "a later error";
        assert_refused(f, s, 250000, cases[k][1]);
    }
    s = sound, s.extra = 1;
    assert_refused(f, s, COUNT - 1, "ends after 300000");
    s.extra = -20000;
    assert_refused(f, s, COUNT - 20000, "more entries");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_order_and_form_gives_the_matrix_in_bounded_memory),
        cmocka_unit_test(unusual_lines_amid_the_entries_are_read),
        cmocka_unit_test(the_first_error_does_not_depend_on_the_threads),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
