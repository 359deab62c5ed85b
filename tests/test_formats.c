/* What only a caller in C can ask of the formats other than Matrix Market: its own type, the sides,
 * and memory. The tests of the command cover the formats themselves. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <axeb/axeb.h>
#include <cmocka.h>

static const char boeing[] = "\n4 1 1 1 1\nRUA 2 1 1\n(2I1)(1I1)(1F2.0)(2F2.0)\nF 1\n"
                             "12\n2\n7.\n3.4.\n";

static axeb_context *context;

static void open_context(void) {
    axeb_context_destroy(context);
    assert_int_equal(axeb_context_create(&context), AXEB_OK);
}

static void write_file(const char *name, const char *bytes, size_t count) {
    FILE *file = fopen(name, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, count, file), count);
    assert_int_equal(fclose(file), 0);
}

static void npy_keeps_single_precision(void **state) {
    (void)state;
    float values[] = {0.1F, -2, 3, 1e-40F};
    for (int width = 1; width <= 2; width++) {
        char bytes[256] = {0};
        axeb_dense a = {width == 1 ? AXEB_FLOAT : AXEB_COMPLEX_FLOAT, 4 / width, 1, 4, values};
        assert_int_equal(axeb_write_dense(context, "a.npy", &a, NULL), AXEB_OK);
        FILE *file = fopen("a.npy", "r");
        assert_non_null(file);
        assert_int_equal(fread(bytes, 1, sizeof bytes, file), 128 + sizeof values);
        assert_int_equal(fclose(file), 0);
        assert_non_null(strstr(bytes + 10, width == 1 ? "f4'" : "c8'"));
        assert_memory_equal(bytes + 128, values, sizeof values);
    }
}

static void the_sides_belong_to_the_matrix(void **state) {
    (void)state;
    axeb_data *data = NULL;
    axeb_dense b;
    write_file("a", boeing, strlen(boeing));
    assert_int_equal(axeb_data_load(context, "a", &data), AXEB_OK);
    assert_string_equal(axeb_data_file_format(data), "Harwell-Boeing");
    assert_int_equal(axeb_data_dense(axeb_data_sides(data), &b), AXEB_OK);
    assert_true(b.rows == 2 && b.cols == 1);
    assert_memory_equal(b.values, ((double[]){3, 4}), 2 * sizeof(double));
    assert_null(axeb_data_sides(axeb_data_sides(data)));
    axeb_data_destroy(data);
}

static axeb_status copy(const char *from, const char *to) {
    axeb_data *data = NULL;
    axeb_csr view;
    axeb_status status = axeb_data_load(context, from, &data);
    if (status == AXEB_OK)
        status = axeb_data_csr(data, &view);
    if (status == AXEB_OK)
        status = axeb_write_csr(context, to, &view, NULL);
    axeb_data_destroy(data);
    return status;
}

static void an_npz_peaks_under_twice_its_csr(void **state) {
    (void)state;
    const int64_t rows = 166375, nnz = 7 * rows - 18150, csr_bytes = 8 * rows + 12 * nnz;
    axeb_data *data = NULL;
    int64_t peak = 0;
    assert_int_equal(copy("gen:poisson7:55", "a.npz"), AXEB_OK);
    open_context();
    assert_int_equal(axeb_data_load(context, "a.npz", &data), AXEB_OK);
    assert_int_equal(axeb_memory_use(context, AXEB_HOST, NULL, &peak), AXEB_OK);
    assert_in_range(peak, csr_bytes, csr_bytes * 2);
    axeb_data_destroy(data);
}

static char folder[] = "/tmp/axeb-formats-XXXXXX";

static int set_up(void **state) {
    (void)state;
    open_context();
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int tear_down(void **state) {
    (void)state;
    axeb_context_destroy(context);
    (void)unlink("a"), (void)unlink("a.npy"), (void)unlink("a.npz");
    return rmdir(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(npy_keeps_single_precision),
        cmocka_unit_test(the_sides_belong_to_the_matrix),
        cmocka_unit_test(an_npz_peaks_under_twice_its_csr),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
