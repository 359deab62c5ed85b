/* axeb_mpi_load() against axeb_data_load(), on four ranks. Its files go to the current folder. */
#include <axeb/axeb_mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char path[] = "test_load.mtx";
static const char *subject = "";
static axeb_context *context;
static axeb_grid *grid;
static axeb_grid_info here = {.size = sizeof here};

static void check(bool holds, const char *what, int line) {
    if (holds)
        return;
    fprintf(stderr, "line %d, rank %d of %dx%d, %s: not %s; the latest message is \"%s\"\n", line,
            here.rank, here.rows, here.cols, subject, what, axeb_message(context));
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}

#define CHECK(condition) check((condition), #condition, __LINE__)
#define OK(call) CHECK((call) == AXEB_OK)

static void open_grid(int rows, int cols, const axeb_allocator *allocator) {
    OK(axeb_context_create(&context));
    OK(axeb_set_allocator(context, AXEB_HOST, allocator));
    OK(axeb_set_option(context, "device", "cpu"));
    OK(axeb_grid_create(context, MPI_COMM_WORLD, rows, cols, AXEB_ROW_MAJOR, &grid));
    OK(axeb_grid_describe(grid, &here));
}

static void close_grid(void) {
    axeb_grid_destroy(grid);
    axeb_context_destroy(context), context = NULL;
}

/* The file on rank 0, and NULL elsewhere. */
static FILE *begin_file(const char *layout, const char *form) {
    subject = form;
    MPI_Barrier(MPI_COMM_WORLD);
    FILE *file = here.rank == 0 ? fopen(path, "w") : NULL;
    if (file)
        fprintf(file, "%%%%MatrixMarket matrix %s %s\n", layout, form);
    return file;
}

static void end_file(FILE *file, const char *last_lines) {
    CHECK(!file || (fputs(last_lines, file) >= 0 && fclose(file) == 0));
    MPI_Barrier(MPI_COMM_WORLD);
}

/* An array whose values differ, but for some zeros; a Hermitian one's diagonal is real. */
static void write_array(const char *form, int rows, int cols, const char *extra) {
    FILE *file = begin_file("array", form);
    if (file) {
        fprintf(file, "%d %d\n", rows, cols);
        for (int j = 0; j < cols; j++)
            for (int i = strstr(form, "general") ? 0 : j + !!strstr(form, "skew"); i < rows; i++)
                fprintf(file, strstr(form, "complex") ? "%d %d\n" : "%d\n",
                        (i + j) % 4 ? 1 + i + j * rows : 0, i - j);
    }
    end_file(file, extra);
}

/* Entries in no order. In a small matrix many are duplicates, whose sum depends on their order. */
static void write_scattered(const char *form, int rows, int cols, int count) {
    FILE *file = begin_file("coordinate", form);
    if (file)
        fprintf(file, "%d %d %d\n", rows, cols, count);
    for (uint64_t k = 0, seed = 1; file && k < (uint64_t)count;) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        int i = (int)(seed >> 40U) % rows, j = (int)(seed >> 16U & 0xFFFFFFU) % cols;
        if (!strstr(form, "general") && i < j + !!strstr(form, "skew"))
            continue;
        double value = (double)(k++ % 11) / (strstr(form, "integer") ? 1 : 7);
        fprintf(file, strstr(form, "complex") ? "%d %d %g %g\n" : "%d %d %g\n", i + 1, j + 1, value,
                value * (i - j));
    }
    end_file(file, "");
}

static void write_lines(const char *form, const char *lines) {
    end_file(begin_file("coordinate", form), lines);
}

static void compare_rows(axeb_grid_data *data, axeb_data *expected) {
    axeb_csr whole, own;
    int64_t first = -1;
    OK(axeb_data_csr(expected, &whole));
    OK(axeb_mpi_data_csr(data, whole.type, &own, &first));
    int64_t ranks = (int64_t)here.rows * here.cols;
    if (ranks <= 0)
        abort();
    int64_t each = whole.rows / ranks, rest = whole.rows % ranks;
    CHECK(first == here.rank * each + (here.rank < rest ? here.rank : rest));
    CHECK(own.rows == each + (here.rank < rest) && own.cols == whole.cols);
    CHECK(own.type == whole.type && own.base == 0);
    CHECK(own.offset_bits == 64 && own.column_bits == 32);

    const int64_t *offsets = own.offsets, *starts = (const int64_t *)whole.offsets + first;
    for (int64_t i = 0; i <= own.rows; i++)
        CHECK(offsets[i] == starts[i] - *starts);
    size_t size = whole.type == AXEB_DOUBLE ? 8 : 16, nnz = (size_t)own.nnz;
    CHECK(own.nnz == offsets[own.rows]);
    CHECK(!memcmp(own.columns, (const int32_t *)whole.columns + *starts, 4 * nnz));
    CHECK(!memcmp(own.values, (const char *)whole.values + (size_t)*starts * size, size * nnz));
}

static void compare_blocks(axeb_grid_data *data, axeb_data *expected, int64_t block) {
    axeb_dense whole;
    axeb_distributed a;
    OK(axeb_data_dense(expected, &whole));
    OK(axeb_mpi_data_dense(data, whole.type, &a));
    CHECK(block == 0 || (a.rows.block == block && a.cols.block == block));
    size_t size = whole.type == AXEB_DOUBLE ? 8 : 16;
    axeb_dense part = axeb_local_part(a);
    CHECK(a.type == whole.type && a.rows.length == whole.rows && a.cols.length == whole.cols);
    for (int64_t k = 0; k < part.rows * part.cols; k++) {
        int64_t i = axeb_global_index(a.rows, here.rows, here.row, k % part.rows);
        int64_t j = axeb_global_index(a.cols, here.cols, here.col, k / part.rows);
        CHECK(!memcmp((char *)part.values + (size_t)k * size,
                      (char *)whole.values + (size_t)(i + j * whole.stride) * size, size));
    }
}

static void compare_data(axeb_grid_data *data, axeb_data *expected, int64_t block) {
    axeb_csr entries;
    axeb_grid_data_info info = {.size = sizeof info};
    CHECK(!strcmp(axeb_grid_data_file_format(data), axeb_data_file_format(expected)));
    OK(axeb_data_csr(expected, &entries));
    OK(axeb_grid_data_describe(data, &info));
    axeb_format format = axeb_data_format(expected);
    CHECK(info.rows == entries.rows && info.cols == entries.cols && info.nnz == entries.nnz);
    CHECK(!memcmp(&info.format, &format, sizeof format));
    for (int view = 0; view < 2; view++) {
        compare_rows(data, expected);
        if (info.rows < 100)
            compare_blocks(data, expected, block);
        OK(axeb_data_make_complex(expected));
    }
    CHECK(!axeb_grid_data_sides(data) == !axeb_data_sides(expected));
    if (axeb_data_sides(expected))
        compare_data(axeb_grid_data_sides(data), axeb_data_sides(expected), block);
}

static void compare(const char *name, int64_t block) {
    axeb_grid_data *data = NULL;
    OK(axeb_mpi_load(grid, name, block, &data));
    CHECK((data == NULL) == (here.row < 0));
    if (!data)
        return;
    axeb_data *expected = NULL;
    OK(axeb_data_load(context, name, &expected));
    compare_data(data, expected, block);
    axeb_data_destroy(expected);
    axeb_grid_data_destroy(data);
}

static void write_whole(const char *text) {
    subject = text;
    MPI_Barrier(MPI_COMM_WORLD);
    end_file(here.rank == 0 ? fopen(path, "w") : NULL, text);
}

/* A symmetric matrix with two full right-hand sides, and one with a sparse one. */
static const char *const with_sides[] = {
    "\n4 1 1 1 1\nRSA 3 3 4\n(4I1)(4I1)(4F1.0)(6F1.0)\nF 2\n1345\n1323\n1234\n567890\n",
    "\n4 1 1 1 3\nCUA 3 1 1\n(2I1)(1I1)(2F1.0)(2F1.0)\nM 1 1\n12\n3\n45\n12\n2\n67\n"};

static void other_formats_equal_those_of_one_process(void) {
    const char *const texts[] = {with_sides[0], with_sides[1], "1 2 3\n4 0 6\n"};
    for (int k = 0; k < 3; k++) {
        write_whole(texts[k]);
        compare(path, k);
    }
}

static void every_source_equals_that_of_one_process(void) {
    static const char *const names[] = {"gen:random:11x7", "gen:flipped:10", "gen:flipped:1",
                                        "gen:convdiff7:2", NULL};
    static const char *const forms[] = {"real general",           "integer symmetric",
                                        "real skew-symmetric",    "complex hermitian",
                                        "complex skew-symmetric", NULL};
    /* A piece is then the whole, a few columns, or part of one. */
    static const char *const piece_bytes[] = {"1000000", "320", "48"};
    for (int k = 0; k < 3; k++) {
        OK(axeb_set_option(context, "message-bytes", piece_bytes[k]));
        for (const char *const *name = names; *name; name++)
            compare(subject = *name, k);
        for (const char *const *form = forms; *form; form++) {
            write_array(*form, 7, 7, "");
            compare(path, 3 - k);
            write_scattered(*form, 6, 6, k < 2 ? 60 : 9);
            compare(path, 3 - k);
        }
        write_array("complex general", 3 * k, 5, "");
        compare(path, 2);
        write_scattered("complex general", 5 * k, 3, 7 * k);
        compare(path, 2);
    }
}

static void generated_rows_equal_those_of_one_process(void) {
    static const char *const names[] = {"gen:poisson5:1",
                                        "gen:poisson5:7",
                                        "gen:poisson7:5",
                                        "gen:poisson27:5",
                                        "gen:sphere:3x3x3",
                                        "gen:sphere:5x7x4",
                                        "gen:sphere:9x7x13",
                                        "gen:mesh:2",
                                        "gen:mesh:97",
                                        "gen:mesh:20011",
                                        NULL};
    for (const char *const *name = names; *name; name++)
        compare(subject = *name, 0);
}

/* Only a mesh this large has several cells in each district, and making it whole would take too
 * long. Its pattern is symmetric only if every rank numbers the points as the others do. */
static void the_ranks_agree_on_a_large_mesh(void) {
    axeb_grid_data *data = NULL;
    axeb_csr own;
    int64_t first = 0;
    OK(axeb_mpi_load(grid, subject = "gen:mesh:920000", 0, &data));
    OK(axeb_mpi_data_csr(data, AXEB_DOUBLE, &own, &first));
    const int64_t *offsets = own.offsets;
    uint64_t excess = 0;
    for (int64_t i = 0; i < own.rows; i++)
        for (int64_t k = offsets[i]; k < offsets[i + 1]; k++) {
            uint64_t row = (uint64_t)(first + i), col = (uint64_t)((const int32_t *)own.columns)[k];
            excess += row * row * col - col * col * row;
        }
    MPI_Allreduce(MPI_IN_PLACE, &excess, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    CHECK(excess == 0 && llabs(own.nnz - 15 * own.rows) < own.rows / 10);
    axeb_grid_data_destroy(data);
}

static void expect_refusal(const char *name, int64_t block, axeb_status status, const char *words) {
    axeb_grid_data *data = NULL;
    subject = words;
    CHECK(axeb_mpi_load(grid, name, block, &data) == status);
    CHECK(!data && strstr(axeb_message(context), words));
}

static void every_rank_hears_of_a_fault(void) {
    OK(axeb_set_option(context, "message-bytes", "64"));
    write_array("real general", 6, 6, "7\n");
    expect_refusal(path, 2, AXEB_BAD_FILE, "test_load.mtx:39: more entries");
    CHECK(strncmp(axeb_message(context), path, strlen(path)) == 0);
    write_lines("real general", "9 9 5\n1 1 1\n9 9 1\n5 5 1\n2 2 1\n10 1 1\n");
    expect_refusal(path, 0, AXEB_BAD_FILE, "test_load.mtx:7: row 10 is outside the declared 9 x 9");
    write_lines("real general", "9 9 1\n1 1 1\n9 9 1\n");
    expect_refusal(path, 0, AXEB_BAD_FILE, "test_load.mtx:4: more entries");
    write_lines("real symmetric", "9 9 4\n9 9 1e308\n9 9 1e308\n8 4 1e308\n8 4 1e308\n");
    expect_refusal(path, 0, AXEB_BAD_FILE, "test_load.mtx:6: the entries of row 4, column 8 over");
    expect_refusal("random:5", 2, AXEB_BAD_FILE, "the generated problem is gen:random:5");
    expect_refusal("gen:random:0", 2, AXEB_BAD_ARGUMENT, "whole numbers");
    expect_refusal("gen:random:5", -1, AXEB_BAD_ARGUMENT, "block");
    expect_refusal(here.rank == 1 ? NULL : path, 2, AXEB_BAD_ARGUMENT, "name is NULL");
    expect_refusal("gen:random:5", 1 + (here.rank == 2), AXEB_BAD_ARGUMENT, "disagree");
    expect_refusal(here.rank == 3 ? "gen:flipped:5" : "gen:random:5", 2, AXEB_BAD_ARGUMENT,
                   "disagree");
}

static void a_view_is_refused_alike_on_every_rank(void) {
    axeb_grid_data *data = NULL;
    axeb_distributed a;
    axeb_csr own;
    OK(axeb_mpi_load(grid, subject = "gen:poisson5:3", 0, &data));
    CHECK(axeb_mpi_data_dense(data, AXEB_FLOAT, &a) == AXEB_BAD_ARGUMENT);
    CHECK(axeb_mpi_data_csr(data, AXEB_DOUBLE, here.rank ? &own : NULL, NULL) == AXEB_BAD_ARGUMENT);
    OK(axeb_mpi_data_csr(data, AXEB_COMPLEX_DOUBLE, &own, NULL));
    CHECK(axeb_mpi_data_csr(data, AXEB_DOUBLE, &own, NULL) == AXEB_BAD_ARGUMENT);
    CHECK(axeb_mpi_data_dense(data, AXEB_DOUBLE, &a) == AXEB_BAD_ARGUMENT);
    axeb_grid_data_destroy(data);
}

static int64_t peak_bytes(void) {
    int64_t peak = 0;
    OK(axeb_memory_use(context, AXEB_HOST, NULL, &peak));
    return peak;
}

static void a_false_header_costs_no_memory(void) {
    open_grid(2, 2, NULL);
    write_lines("real symmetric", "2000000000 2000000000 1000000000000\n1 1 1\n1999999999 5 1\n");
    expect_refusal(path, 0, AXEB_BAD_FILE, "test_load.mtx:4: the file ends after 2 of the");
    CHECK(peak_bytes() < 4 << 20);
    close_grid();
}

/* The most that any of so many ranks takes. */
static int64_t peak_of_loading(const char *name, int ranks) {
    open_grid(ranks, 1, NULL);
    OK(axeb_set_option(context, "message-bytes", "50000"));
    axeb_grid_data *data = NULL;
    OK(axeb_mpi_load(grid, subject = name, 0, &data));
    axeb_grid_data_destroy(data);
    int64_t peak = peak_bytes();
    MPI_Allreduce(MPI_IN_PLACE, &peak, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
    close_grid();
    return peak;
}

static void many_duplicates_have_the_sums_of_one_process(void) {
    write_scattered("real symmetric", 400, 400, 200000);
    compare(path, 0);
}

static void sparse_memory_falls_in_proportion(void) {
    const char *names[] = {path, "gen:poisson7:40", "gen:sphere:40x40x40", "gen:mesh:40000"};
    write_scattered("real symmetric", 20000, 20000, 150000);
    for (int k = 0; k < 4; k++) {
        int64_t alone = peak_of_loading(names[k], 1), shared = peak_of_loading(names[k], 4);
        if (shared > alone * 3 / 10)
            fprintf(stderr, "%s: %lld bytes of %lld\n", names[k], (long long)shared,
                    (long long)alone);
        CHECK(shared <= alone * 3 / 10);
    }
}

static axeb_status load_views(const char *name, axeb_type type, bool sparse_too) {
    axeb_grid_data *data = NULL;
    axeb_distributed a;
    axeb_csr own;
    axeb_status status = axeb_mpi_load(grid, subject = name, 20, &data);
    if (status == AXEB_OK)
        status = axeb_mpi_data_dense(data, type, &a);
    if (status == AXEB_OK && sparse_too)
        status = axeb_mpi_data_csr(data, type, &own, NULL);
    axeb_grid_data_destroy(data);
    return status;
}

static void no_rank_holds_half_of_the_matrix(void) {
    enum { N = 900 };
    OK(axeb_set_option(context, "message-bytes", "100000"));
    write_array("real symmetric", N, N, "");
    OK(load_views(path, AXEB_DOUBLE, false));
    OK(load_views("gen:random:900", AXEB_DOUBLE, false));
    OK(load_views("gen:poisson5:30", AXEB_DOUBLE, false));
    CHECK(peak_bytes() > 8 * N * N / 5 && peak_bytes() < 8 * N * N / 2);
}

static int until_refusal; /* 1 refuses the next allocation */

static void *allocate(void *user, size_t bytes) {
    (void)user;
    return --until_refusal == 0 ? NULL : malloc(bytes);
}

static void release(void *user, void *block, size_t bytes) {
    (void)user, (void)bytes;
    free(block);
}

static void each_allocation_may_fail_on_one_rank(const char *name, int rank) {
    for (int k = 1, refused = 1; refused; k++) {
        until_refusal = here.rank == rank ? k : 0;
        axeb_status status = load_views(name, AXEB_COMPLEX_DOUBLE, true);
        refused = until_refusal <= 0;
        until_refusal = 0;
        MPI_Bcast(&refused, 1, MPI_INT, rank, MPI_COMM_WORLD);
        CHECK(status == (refused ? AXEB_OUT_OF_MEMORY : AXEB_OK) && (refused || k > 1));
    }
}

int main(void) {
    MPI_Init(NULL, NULL);
    static const int shapes[][2] = {{1, 1}, {3, 1}, {1, 3}, {2, 2}};
    for (int k = 0; k < 4; k++) {
        open_grid(shapes[k][0], shapes[k][1], NULL);
        generated_rows_equal_those_of_one_process();
        every_source_equals_that_of_one_process();
        other_formats_equal_those_of_one_process();
        close_grid();
    }
    open_grid(2, 2, &(axeb_allocator){allocate, release, NULL});
    no_rank_holds_half_of_the_matrix();
    for (int rank = 0; rank < 4; rank += 3) {
        write_array("real symmetric", 25, 25, "");
        each_allocation_may_fail_on_one_rank(path, rank);
        write_scattered("real symmetric", 25, 25, 99);
        each_allocation_may_fail_on_one_rank(path, rank);
        each_allocation_may_fail_on_one_rank("gen:mesh:25", rank);
        write_whole(with_sides[0]);
        each_allocation_may_fail_on_one_rank(path, rank);
    }
    a_view_is_refused_alike_on_every_rank();
    the_ranks_agree_on_a_large_mesh();
    many_duplicates_have_the_sums_of_one_process();
    every_rank_hears_of_a_fault();
    close_grid();
    a_false_header_costs_no_memory();
    sparse_memory_falls_in_proportion();
    CHECK(here.rank != 0 || remove(path) == 0);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
