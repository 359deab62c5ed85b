/* What only a caller in C can ask of files: its own arrays, type, views, memory and locale. The
 * tests of the command cover the formats themselves. */
#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <axeb/axeb.h>
#include <cmocka.h>

typedef struct fixture {
    axeb_context *context;
    char folder[32], path[64];
} fixture;

static void name_file(fixture *f, const char *name) {
    snprintf(f->path, sizeof f->path, "%s/%s", f->folder, name);
}

static int set_up(void **state) {
    fixture *f = test_calloc(1, sizeof *f);
    snprintf(f->folder, sizeof f->folder, "/tmp/axeb-files-XXXXXX");
    assert_non_null(mkdtemp(f->folder));
    name_file(f, "a.mtx.gz");
    *state = f;
    return (int)axeb_context_create(&f->context);
}

/* Fails if a test left a temporary file. */
static int tear_down(void **state) {
    fixture *f = *state;
    axeb_context_destroy(f->context);
    (void)unlink(f->path);
    int result = rmdir(f->folder);
    test_free(f);
    return result;
}

static void write_text(const fixture *f, const char *text) {
    FILE *file = fopen(f->path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void assert_file_holds(const fixture *f, const double *by_columns, size_t bytes) {
    axeb_data *data = NULL;
    axeb_dense view;
    assert_int_equal(axeb_data_load(f->context, f->path, &data), AXEB_OK);
    assert_int_equal(axeb_data_dense(data, &view), AXEB_OK);
    size_t parts = view.type == AXEB_COMPLEX_DOUBLE ? 2 : 1;
    assert_int_equal((size_t)(view.rows * view.cols) * parts * sizeof(double), bytes);
    assert_memory_equal(view.values, by_columns, bytes);
    axeb_data_destroy(data);
}

static void csr_is_written_from_any_index_form(void **state) {
    const fixture *f = *state;
    const float values[] = {1, 0.1F, 2, 4};
    const double expected[] = {0.1F, 0, 3, 4};
    for (int form = 0; form < 8; form++) {
        int b = form % 2;
        const int32_t narrow[] = {b, b + 3, b + 4, /* columns */ b + 1, b, b + 1, b + 1};
        const int64_t wide[] = {b, b + 3, b + 4, /* columns */ b + 1, b, b + 1, b + 1};
        axeb_csr a = {AXEB_FLOAT, b, 32, 32, 2, 2, 4, narrow, narrow + 3, values};
        if (form / 2 % 2)
            a.offset_bits = 64, a.offsets = wide;
        if (form / 4)
            a.column_bits = 64, a.columns = wide + 3;
        assert_int_equal(axeb_write_csr(f->context, f->path, &a, NULL), AXEB_OK);
        assert_file_holds(f, expected, sizeof expected);
    }
}

static void dense_is_written_without_its_padding(void **state) {
    const fixture *f = *state;
    float values[] = {1, 2, NAN, NAN, 3, -4};
    const double expected[] = {1, 2, 3, -4};
    axeb_dense a = {AXEB_COMPLEX_FLOAT, 1, 2, 2, values};
    assert_int_equal(axeb_write_dense(f->context, f->path, &a, NULL), AXEB_OK);
    assert_file_holds(f, expected, sizeof expected);
}

/* Only the two pages that hold values are ever real memory. */
static void dense_may_have_a_stride_beyond_32_bits(void **state) {
    const fixture *f = *state;
    const size_t stride = (size_t)1 << 32, bytes = (stride + 1) * sizeof(float);
    float *values = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (values == MAP_FAILED)
        skip();
    values[0] = 1, values[stride] = 2;
    const double expected[] = {1, 2};
    axeb_dense a = {AXEB_FLOAT, 1, 2, (int64_t)stride, values};
    assert_int_equal(axeb_write_dense(f->context, f->path, &a, NULL), AXEB_OK);
    assert_file_holds(f, expected, sizeof expected);
    assert_int_equal(munmap(values, bytes), 0);
}

static void assert_refused(const fixture *f, axeb_status status, const char *cause) {
    assert_int_equal(status / 100, 2);
    assert_non_null(strstr(axeb_message(f->context), cause));
    assert_int_not_equal(access(f->path, F_OK), 0);
}

static void bad_arrays_are_refused_before_anything_is_written(void **state) {
    const fixture *f = *state;
    const struct {
        int32_t offsets[3], columns[2];
        double values[2];
        const char *cause;
    } cases[] = {
        {{0, 1, 2}, {1, 2}, {1, 1}, "from 1 to 3"},
        {{1, 0, 3}, {1, 2}, {1, 1}, "decrease at row 1"},
        {{1, 900, 3}, {1, 2}, {1, 1}, "beyond the last entry"},
        {{1, 2, 3}, {1, 3}, {1, 1}, "row 2 has column 3"},
        {{1, 2, 3}, {0, 2}, {1, 1}, "row 1 has column 0"},
        {{1, 2, 3}, {1, 2}, {1, NAN}, "row 2, column 2 is not finite"},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        axeb_csr a = {AXEB_DOUBLE, 1, 32, 32, 2, 2, 2, NULL, NULL, cases[k].values};
        a.offsets = cases[k].offsets, a.columns = cases[k].columns;
        assert_refused(f, axeb_write_csr(f->context, f->path, &a, NULL), cases[k].cause);
    }
    axeb_dense a = {AXEB_DOUBLE, 2, 1, 1, (double[]){1, 2}};
    assert_refused(f, axeb_write_dense(f->context, f->path, &a, NULL), "stride");
    a.stride = 2;
    axeb_format format = {.symmetry = AXEB_SYMMETRIC};
    assert_refused(f, axeb_write_dense(f->context, f->path, &a, &format), "not square");
    assert_refused(f, axeb_write_dense(f->context, f->path, NULL, NULL), "NULL");
}

static void both_views_follow_a_change_to_complex(void **state) {
    const fixture *f = *state;
    double values[] = {1, 0, 2, 3}, nonzeros[] = {1, 0, 2, 0, 3, 0};
    const double all[] = {1, 0, 0, 0, 2, 0, 3, 0};
    axeb_dense a = {AXEB_DOUBLE, 2, 2, 2, values};
    for (axeb_layout layout = AXEB_COORDINATE; layout <= AXEB_ARRAY; layout++) {
        axeb_data *data = NULL;
        axeb_csr sparse;
        axeb_dense dense;
        assert_int_equal(
            axeb_write_dense(f->context, f->path, &a, &(axeb_format){.layout = layout}), AXEB_OK);
        assert_int_equal(axeb_data_load(f->context, f->path, &data), AXEB_OK);
        for (int pass = 0; pass < 2; pass++) {
            assert_int_equal(axeb_data_csr(data, &sparse), AXEB_OK);
            assert_int_equal(axeb_data_dense(data, &dense), AXEB_OK);
            assert_int_equal(axeb_data_make_complex(data), AXEB_OK);
        }
        assert_memory_equal(sparse.values, nonzeros, sizeof nonzeros);
        assert_memory_equal(dense.values, all, sizeof all);
        axeb_data_destroy(data);
    }
}

/* Loads `name` and writes it to the fixture's file. */
static axeb_status copy(const fixture *f, const char *name) {
    axeb_data *data = NULL;
    axeb_csr view;
    axeb_status status = axeb_data_load(f->context, name, &data);
    if (status == AXEB_OK)
        status = axeb_data_csr(data, &view);
    if (status == AXEB_OK)
        status = axeb_write_csr(f->context, f->path, &view, NULL);
    axeb_data_destroy(data);
    return status;
}

static int64_t peak_bytes_of_loading(const char *path, axeb_status expected) {
    axeb_context *context = NULL;
    axeb_data *data = NULL;
    int64_t peak = 0;
    assert_int_equal(axeb_context_create(&context), AXEB_OK);
    assert_int_equal(axeb_data_load(context, path, &data), expected);
    assert_int_equal(axeb_memory_use(context, AXEB_HOST, NULL, &peak), AXEB_OK);
    axeb_data_destroy(data);
    axeb_context_destroy(context);
    return peak;
}

static void memory_follows_the_entries_and_not_the_header(void **state) {
    const fixture *f = *state;
    const int64_t rows = 64000, nnz = 7 * rows - 9600, csr_bytes = 8 * rows + 12 * nnz;
    assert_int_equal(copy(f, "gen:poisson7:40"), AXEB_OK);
    assert_in_range(peak_bytes_of_loading(f->path, AXEB_OK), csr_bytes, csr_bytes * 5 / 2);

    write_text(f, "%%MatrixMarket matrix coordinate real general\n"
                  "2000000000 2000000000 1000000000000\n1 1 1\n");
    assert_in_range(peak_bytes_of_loading(f->path, AXEB_BAD_FILE), 0, 1 << 20);
}

static void a_decimal_comma_in_the_locale_changes_nothing(void **state) {
    const fixture *f = *state;
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8") && !setlocale(LC_NUMERIC, "fr_FR.UTF-8"))
        skip();
    double values[] = {0.5, 1.25e-200};
    axeb_dense a = {AXEB_DOUBLE, 2, 1, 2, values};
    assert_int_equal(axeb_write_dense(f->context, f->path, &a, NULL), AXEB_OK);
    assert_file_holds(f, values, sizeof values);
    assert_non_null(setlocale(LC_NUMERIC, "C"));
    assert_file_holds(f, values, sizeof values);
}

static void a_length_settles_a_table_but_does_not_shape_it(void **state) {
    const fixture *f = *state;
    write_text(f, "4,1\n");
    axeb_data *data = NULL;
    axeb_dense view;
    assert_int_equal(axeb_data_load(f->context, f->path, &data), AXEB_BAD_FILE);
    assert_int_equal(axeb_data_load_vectors(f->context, f->path, 0, &data), AXEB_BAD_FILE);
    assert_int_equal(axeb_data_load_vectors(f->context, f->path, -2, &data), AXEB_BAD_ARGUMENT);
    assert_int_equal(axeb_data_load_vectors(f->context, f->path, 2, &data), AXEB_OK);
    assert_int_equal(axeb_data_dense(data, &view), AXEB_OK);
    assert_true(view.rows == 1 && view.cols == 2);
    axeb_data_destroy(data);
}

static void npy_keeps_single_precision(void **state) {
    fixture *f = *state;
    name_file(f, "a.npy");
    float values[] = {0.1F, -2, 3, 1e-40F};
    for (int width = 1; width <= 2; width++) {
        char bytes[256] = {0};
        axeb_dense a = {width == 1 ? AXEB_FLOAT : AXEB_COMPLEX_FLOAT, 4 / width, 1, 4, values};
        assert_int_equal(axeb_write_dense(f->context, f->path, &a, NULL), AXEB_OK);
        FILE *file = fopen(f->path, "r");
        assert_non_null(file);
        assert_int_equal(fread(bytes, 1, sizeof bytes, file), 128 + sizeof values);
        assert_int_equal(fclose(file), 0);
        assert_non_null(strstr(bytes + 10, width == 1 ? "f4'" : "c8'"));
        assert_memory_equal(bytes + 128, values, sizeof values);
    }
}

static void the_sides_belong_to_the_matrix(void **state) {
    fixture *f = *state;
    axeb_data *data = NULL;
    axeb_dense b;
    name_file(f, "a");
    write_text(f, "\n4 1 1 1 1\nRUA 2 1 1\n(2I1)(1I1)(1F2.0)(2F2.0)\nF 1\n12\n2\n7.\n3.4.\n");
    assert_int_equal(axeb_data_load(f->context, f->path, &data), AXEB_OK);
    assert_string_equal(axeb_data_file_format(data), "Harwell-Boeing");
    assert_int_equal(axeb_data_dense(axeb_data_sides(data), &b), AXEB_OK);
    assert_true(b.rows == 2 && b.cols == 1);
    assert_memory_equal(b.values, ((double[]){3, 4}), 2 * sizeof(double));
    assert_null(axeb_data_sides(axeb_data_sides(data)));
    axeb_data_destroy(data);
}

static void an_npz_peaks_under_twice_its_csr(void **state) {
    fixture *f = *state;
    const int64_t rows = 166375, nnz = 7 * rows - 18150, csr_bytes = 8 * rows + 12 * nnz;
    name_file(f, "a.npz");
    assert_int_equal(copy(f, "gen:poisson7:55"), AXEB_OK);
    assert_in_range(peak_bytes_of_loading(f->path, AXEB_OK), csr_bytes, csr_bytes * 2);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(csr_is_written_from_any_index_form),
        TEST(dense_is_written_without_its_padding),
        TEST(dense_may_have_a_stride_beyond_32_bits),
        TEST(bad_arrays_are_refused_before_anything_is_written),
        TEST(both_views_follow_a_change_to_complex),
        TEST(memory_follows_the_entries_and_not_the_header),
        TEST(a_decimal_comma_in_the_locale_changes_nothing),
        TEST(a_length_settles_a_table_but_does_not_shape_it),
        TEST(npy_keeps_single_precision),
        TEST(the_sides_belong_to_the_matrix),
        TEST(an_npz_peaks_under_twice_its_csr),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
