#include "block.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRY(call)                                                                                  \
    do {                                                                                           \
        axeb_status tried = (call);                                                                \
        if (tried != AXEB_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

#define REFUSE(b, status, ...) (snprintf((b)->refusal, sizeof(b)->refusal, __VA_ARGS__), (status))

/* Unmapping GPU memory is slow, and a set-up that leaves less than this unused is one of a problem
 * that is far from filling a card. */
enum { WORTH_TRIMMING = 1 << 30 };

const char *block_message(const block *b) {
    return b->refusal[0] ? b->refusal : b->context ? axeb_message(b->context) : "out of memory";
}

/* ---- Arrays on the wrong GPU, which go through the host ---- */

/* `device` is a value of AXEB_DEVICE. "auto" and "cuda" follow the arrays. */
static bool is_out_of_reach(const block *b, const char *device, const void *address) {
    int gpu = -1;
    (void)axeb_locate(b->context, address, &gpu);
    if (gpu < 0 || !device)
        return false;
    return strcmp(device, "cpu") == 0 ||
           (strncmp(device, "cuda:", 5) == 0 && strtol(device + 5, NULL, 10) != gpu);
}

/* Makes the copy if there is none yet, and fills it. */
static axeb_status fetch(block *b, const void *address, size_t bytes, void **copy) {
    if (!*copy)
        *copy = malloc(bytes ? bytes : 1);
    if (!*copy)
        return REFUSE(b, AXEB_OUT_OF_MEMORY, "out of host memory: %.4g MB more were needed",
                      1e-6 * (double)bytes);
    return axeb_copy(b->context, *copy, address, bytes);
}

static axeb_status bring_within_reach(block *b, const void **array, size_t bytes, void **copy) {
    if (!is_out_of_reach(b, getenv("AXEB_DEVICE"), *array))
        return AXEB_OK;
    TRY(fetch(b, *array, bytes, copy));
    *array = *copy;
    return AXEB_OK;
}

/* ---- Loading ---- */

enum { OFFSETS, COLUMNS, VALUES, ARRAYS };

static axeb_status count_entries(block *b, const int *rowptr) {
    int end = 0;
    if (!rowptr)
        return REFUSE(b, AXEB_BAD_ARGUMENT, "rowptr is NULL");
    TRY(axeb_copy(b->context, &end, rowptr + b->rows, sizeof end));
    if (end < 1)
        return REFUSE(b, AXEB_BAD_ARGUMENT,
                      "rowptr[N] is %d, but indices start at 1; with 2^31 entries or more, use "
                      "more ranks",
                      end);
    b->nnz = end - 1;
    return AXEB_OK;
}

/* The matrix is held in FP64, so that its factors take FP64 vectors as they come. */
static axeb_status import(block *b, axeb_csr a, void *copies[ARRAYS], axeb_sparse **matrix) {
    size_t rows = (size_t)a.rows, nnz = (size_t)a.nnz;
    TRY(bring_within_reach(b, &a.offsets, (rows + 1) * sizeof(int), &copies[OFFSETS]));
    TRY(bring_within_reach(b, &a.columns, nnz * sizeof(int), &copies[COLUMNS]));
    TRY(bring_within_reach(b, &a.values, nnz * sizeof(float), &copies[VALUES]));
    return axeb_sparse_create_as(b->context, &a, AXEB_DOUBLE, matrix);
}

static axeb_status factor(block *b, axeb_csr a) {
    axeb_sparse *matrix = NULL;
    void *copies[ARRAYS] = {0};
    axeb_status status = import(b, a, copies, &matrix);
    for (int k = 0; k < ARRAYS; k++)
        free(copies[k]);
    TRY(status);
    snprintf(b->device, sizeof b->device, "%s", axeb_sparse_device(matrix));
    return axeb_ilu_consume(matrix, &b->factors);
}

static axeb_status settle(block *b) {
    int64_t bytes = 0, peak_bytes = 0;
    TRY(axeb_memory_use(b->context, AXEB_GPU, &bytes, &peak_bytes));
    return peak_bytes - bytes < WORTH_TRIMMING ? axeb_wait(b->context)
                                               : axeb_trim_memory(b->context);
}

axeb_status block_load(block *b, const float *values, const int *rowptr, const int *col, int n) {
    static const int no_rows[] = {1};
    if (n < 0)
        return REFUSE(b, AXEB_BAD_ARGUMENT, "N is %d, but must be 0 or more", n);
    if (n == 0)
        rowptr = no_rows;
    b->rows = n;
    TRY(axeb_context_create(&b->context));
    TRY(axeb_share_node(b->context));
    TRY(axeb_wait_for_gpus(b->context));
    TRY(count_entries(b, rowptr));
    TRY(factor(b, (axeb_csr){.type = AXEB_FLOAT,
                             .base = 1,
                             .offset_bits = 32,
                             .column_bits = 32,
                             .rows = n,
                             .cols = n,
                             .nnz = b->nnz,
                             .offsets = rowptr,
                             .columns = col,
                             .values = values}));
    return settle(b);
}

/* A destroyed pool keeps its memory while any release is pending, so it is trimmed first. */
void block_unload(block *b) {
    axeb_ilu_destroy(b->factors);
    (void)axeb_trim_memory(b->context);
    axeb_context_destroy(b->context);
    free(b->host_x);
    *b = (block){0};
}

/* ---- Applying ---- */

static axeb_status apply_through_host(block *b, double *x) {
    size_t bytes = (size_t)b->rows * sizeof *x;
    TRY(fetch(b, x, bytes, &b->host_x));
    TRY(axeb_ilu_apply(b->factors, b->host_x, b->host_x));
    return axeb_copy(b->context, x, b->host_x, bytes);
}

axeb_status block_apply(block *b, double *x) {
    if (!b->factors)
        return REFUSE(b, AXEB_BAD_ARGUMENT, "no matrix is loaded");
    if (!x && b->rows > 0)
        return REFUSE(b, AXEB_BAD_ARGUMENT, "x is NULL");
    TRY(axeb_wait_for_gpus(b->context));
    if (is_out_of_reach(b, b->device, x))
        return apply_through_host(b, x);
    TRY(axeb_ilu_apply(b->factors, x, x));
    return axeb_wait(b->context);
}
