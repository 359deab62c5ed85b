/* ILUT, row by row. Entries are dropped if they are small, and then the smallest of the rest if the
 * row has more than its share of the room. */
#include "growing.h"
#include "incomplete.h"

/* The part of their share of the room that later rows are sure to get. */
static const double RESERVE = 0.75;

typedef struct candidate {
    int32_t column;
    float weight; /* its size beside the row's, which does not depend on the scale of A */
} candidate;

typedef struct thresher {
    const csr *a;
    threshold_rule rule;
    growing rows;
    int32_t *order, *place; /* of the columns; until the end, U has A's numbers for them */
    bool has_swapped, has_dropped, has_failed;
    double *gains;    /* of each row: its size over its pivot's, which magnifies what is dropped */
    int32_t *waiting; /* by A's columns: the rows still to come that have an entry there */

    /* The row in hand. */
    column_set set; /* of places */
    void *dense;    /* by A's columns; zero between rows */
    candidate *entries;
    int32_t count, lower;
    bool is_empty;  /* in A, but for stored zeros */
    float *weights; /* room for choosing among the entries */
} thresher;

/* How many entries a row may have. What it leaves goes to the rows after it. Each of those that has
 * an entry below its pivot inherits its part of U, so more than they all have room for would be
 * work in vain: quadratic work, for an arrow. */
static int64_t allowance(const thresher *t, int32_t row) {
    const csr *a = t->a;
    int64_t rows_left = a->rows - row - 1, entries_left = a->nnz - a->offsets[row + 1];
    double share = (double)(entries_left + rows_left) / (double)(a->nnz + a->rows);
    int64_t reserved = rows_left + (int64_t)(RESERVE * share * (double)(t->rule.most - a->rows));
    int64_t heirs = larger(1, t->waiting[t->entries[t->lower].column]);
    return smaller(larger(1, t->rule.most - reserved - t->rows.lu.nnz),
                   t->lower + 1 + t->rule.most / heirs);
}

/* Hoare's selection of the weight that has `rank` before it, from the largest down. */
static float select_weight(float *weights, int32_t count, int32_t rank) {
    for (int32_t low = 0, high = count - 1; low < high;) {
        float middle = weights[rank];
        int32_t i = low, j = high;
        while (i <= j) {
            while (weights[i] > middle)
                i++;
            while (weights[j] < middle)
                j--;
            if (i <= j) {
                float held = weights[i];
                weights[i++] = weights[j], weights[j--] = held;
            }
        }
        low = j < rank ? i : low, high = rank < i ? j : high;
    }
    return weights[rank];
}

/* Takes the weight from all but the `most` heaviest entries. The pivot is among those. */
static void keep_heaviest(thresher *t, int32_t most) {
    for (int32_t k = 0; k < t->count; k++)
        t->weights[k] = t->entries[k].weight;
    float least = select_weight(t->weights, t->count, most - 1);
    int32_t ties = most;
    for (int32_t k = 0; k < t->count; k++)
        ties -= t->entries[k].weight > least;
    for (candidate *e = t->entries; e < t->entries + t->count; e++)
        if (e->weight < least || (e->weight == least && ties-- <= 0))
            e->weight = -1;
    t->has_dropped = true;
}

/* A weight that is finite, whatever it is made from. */
static inline float as_weight(double x) {
    return x < FLT_MAX ? (float)x : FLT_MAX;
}

/* A swap spoils the ordering, which rough factors suffer from more than from a small pivot. Those
 * that are nearly whole take the largest. */
static double least_pivot(const thresher *t, float largest) {
    return t->rule.tolerance <= 1e-6 ? largest : 0.1 * largest;
}

/* Once entries have been dropped, a zero pivot no longer shows that the matrix is singular. */
static bool needs_mending(const thresher *t, float pivot, double epsilon) {
    return t->rule.mends ? pivot <= epsilon : pivot == 0 && t->has_dropped && !t->is_empty;
}

static void swap_columns(thresher *t, int32_t row, int32_t rival) {
    candidate *pivot = &t->entries[t->lower], held = *pivot;
    *pivot = t->entries[rival], t->entries[rival] = held;
    int32_t other = t->place[pivot->column];
    t->order[other] = held.column, t->place[held.column] = other;
    t->order[row] = pivot->column, t->place[pivot->column] = row;
    t->has_swapped = true;
}

#define KERNELS "threshold.inc"
#include "each_type.h"

static axeb_status factor(thresher *t, arena *scratch) {
    int32_t n = t->a->rows;
    size_t size = type_size(t->a->type);
    TRY(set_init(&t->set, scratch, n));
    TRY(arena_take(scratch, &t->dense, n, size));
    TRY(TAKE(scratch, t->entries, n));
    TRY(TAKE(scratch, t->weights, n));
    TRY(TAKE(scratch, t->gains, n));
    TRY(TAKE(scratch, t->place, n));
    TRY(TAKE(scratch, t->waiting, n));
    memset(t->dense, 0, (size_t)n * size);
    memset(t->waiting, 0, (size_t)n * sizeof *t->waiting);
    for (int64_t p = 0; p < t->a->nnz; p++)
        t->waiting[t->a->columns[p]]++;
    for (int32_t k = 0; k < n; k++)
        t->order[k] = t->place[k] = k;
    return FOR_TYPE(t->a->type, factor_rows)(t);
}

// NOLINTNEXTLINE(readability-non-const-parameter)
axeb_status factor_by_threshold(arena *memory, const csr *a, threshold_rule rule, int32_t *columns,
                                csr *lu) {
    thresher t = {.a = a, .rule = rule, .order = columns};
    TRY(growing_init(&t.rows, memory, a, type_size(a->type), rule.most));
    arena scratch = {.heap = memory->heap};
    axeb_status status = factor(&t, &scratch);
    arena_clear(&scratch);
    *lu = t.rows.lu;
    return status;
}
