/* Reading bytes as a file, and what must hold of the outcome. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "data.h"
#include "devices.h"
#include "fuzz.h"

axeb_context *context;
size_t largest_block = 4 << 20;
int parts_of_work = 1;
bool memory_ran_out;

static int input_file;
static char input_path[32], folder[PATH_MAX - 32];

static void *allocate(void *user, size_t count) {
    (void)user;
    return count <= largest_block ? malloc(count) : NULL;
}

static void release(void *user, void *block, size_t count) {
    (void)user, (void)count;
    free(block);
}

static int count_threads(const queue *q, int64_t work) {
    (void)q, (void)work;
    return parts_of_work;
}

static void run_parts(queue *q, int parts, host_task *run, void *job) {
    (void)q;
    while (parts-- > 0)
        run(job, parts);
}

static void remove_folder(void) {
    rmdir(folder);
}

void open_context(void) {
    static backend in_turn;
    queue *cpu = NULL;
    CHECK(axeb_context_create(&context) == AXEB_OK);
    CHECK(axeb_set_option(context, "threads", "1") == AXEB_OK);
    CHECK(axeb_set_allocator(context, AXEB_HOST, &(axeb_allocator){allocate, release, NULL}) ==
          AXEB_OK);
    CHECK(open_cpu(context, &cpu) == AXEB_OK);
    in_turn = *cpu->backend;
    in_turn.count_threads = count_threads, in_turn.run_parts = run_parts;
    cpu->backend = &in_turn;

    input_file = memfd_create("input", 0);
    snprintf(input_path, sizeof input_path, "/proc/self/fd/%d", input_file);
    snprintf(folder, sizeof folder, "%s/fuzz-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    CHECK(input_file >= 0 && mkdtemp(folder) && atexit(remove_folder) == 0);
}

/* ---- Matrices ---- */

static bool is_sound(const axeb_data *d, entry e) {
    axeb_symmetry symmetry = d->format.symmetry;
    CHECK(e.col >= 0 && e.col < d->cols && isfinite(e.value.re) && isfinite(e.value.im));
    scalar implied =
        symmetry == AXEB_GENERAL ? e.value : value_mirrored(symmetry, data_at(d, e.col, e.row));
    return implied.re == e.value.re && implied.im == e.value.im;
}

void check_matrix(axeb_data *d) {
    CHECK(d->rows >= 0 && d->rows <= INT32_MAX && d->cols >= 0 && d->cols <= INT32_MAX);
    CHECK(d->format.symmetry == AXEB_GENERAL || d->rows == d->cols);
    CHECK(d->width == (d->format.field == AXEB_FIELD_COMPLEX ? 2 : 1));
    CHECK(d->format.layout == AXEB_ARRAY ? d->dense != NULL : d->offsets && d->offsets[0] == 0);
    for (int64_t i = 0; d->offsets && i < d->rows; i++) {
        CHECK(d->offsets[i] <= d->offsets[i + 1]);
        for (int64_t k = d->offsets[i] + 1; k < d->offsets[i + 1]; k++)
            CHECK(d->columns[k - 1] < d->columns[k]);
    }
    CHECK(!data_find_refused(d, is_sound, &(entry){0}));
    if (d->sides) {
        CHECK(d->sides->rows == d->rows);
        check_matrix(d->sides);
    }
}

static void check_same_bits(const axeb_data *a, const axeb_data *b) {
    CHECK(a->rows == b->rows && a->cols == b->cols && a->width == b->width);
    CHECK(a->format.layout == b->format.layout);
    if (a->format.layout == AXEB_ARRAY) {
        CHECK(memcmp(a->dense, b->dense, (size_t)(a->rows * a->cols) * data_value_size(a)) == 0);
        return;
    }
    size_t nnz = (size_t)a->offsets[a->rows];
    CHECK(memcmp(a->offsets, b->offsets, (size_t)(a->rows + 1) * sizeof *a->offsets) == 0);
    CHECK(memcmp(a->columns, b->columns, nnz * sizeof *a->columns) == 0);
    CHECK(memcmp(a->values, b->values, nnz * data_value_size(a)) == 0);
}

static void check_same(const axeb_data *a, const axeb_data *b) {
    CHECK(!a == !b);
    if (a) {
        check_same_bits(a, b);
        check_same(a->sides, b->sides);
    }
}

void check_same_outcome(axeb_data *a, axeb_data *b) {
    if (!memory_ran_out)
        check_same(a, b);
    data_destroy(a), data_destroy(b);
}

/* ---- Files ---- */

static axeb_data *load(const char *path, int parts) {
    axeb_data *d = NULL;
    parts_of_work = parts;
    context->message.text[0] = '\0';
    axeb_status status = axeb_data_load(context, path, &d);
    CHECK(status == AXEB_OK || status == AXEB_BAD_FILE || status == AXEB_OUT_OF_MEMORY);
    CHECK((status == AXEB_OK) == (d != NULL));
    CHECK(status != AXEB_BAD_FILE || strstr(axeb_message(context), path));
    memory_ran_out |= status == AXEB_OUT_OF_MEMORY;
    return d;
}

static axeb_status write_to(const char *path, axeb_data *d) {
    if (d->format.layout == AXEB_ARRAY) {
        axeb_dense dense = {data_type(d), d->rows, d->cols, d->rows, d->dense};
        return axeb_write_dense(context, path, &dense, NULL);
    }
    axeb_csr sparse = data_csr(d);
    return axeb_write_csr(context, path, &sparse, NULL);
}

/* The first two keep the layout. Only many entries pay for very many columns. */
static void check_rewriting(axeb_data *d, size_t choice) {
    static const char *const endings[] = {"mtx", "npz", "npy", "csv", "txt"};
    bool is_table = d->format.layout == AXEB_ARRAY && d->rows * d->cols > 0;
    if (d->rows > 1 << 16 || d->cols > 1 << 24)
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/a.%s", folder, endings[choice % (is_table ? 5 : 2)]);
    axeb_status status = write_to(path, d);
    CHECK(status == AXEB_OK || status == AXEB_OUT_OF_MEMORY);
    if (status != AXEB_OK)
        return;
    axeb_data *again = load(path, 1);
    CHECK(again || memory_ran_out);
    if (again)
        check_same_bits(d, again);
    data_destroy(again);
    unlink(path);
}

axeb_data *check_file(bytes content) {
    CHECK(ftruncate(input_file, 0) == 0);
    CHECK(pwrite(input_file, content.at, content.count, 0) == (ssize_t)content.count);
    axeb_data *d = load(input_path, 1);
    message first = context->message;
    /* Only Matrix Market can meet a fault while it works in parts. */
    if (d || memmem(content.at, content.count, "arket", 5)) {
        axeb_data *in_parts = load(input_path, 3);
        if (!memory_ran_out) {
            check_same(d, in_parts);
            CHECK(d || strcmp(first.text, axeb_message(context)) == 0);
        }
        data_destroy(in_parts);
    }
    if (d) {
        check_matrix(d);
        check_rewriting(d, content.count);
    }
    return d;
}
