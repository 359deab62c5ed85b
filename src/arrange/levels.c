/* The pattern of ILU(k). A's entries have level 0, and eliminating an entry of level p with one of
 * level q makes one of level p + q + 1. */
#include "growing.h"
#include "incomplete.h"

typedef struct leveller {
    const csr *a;
    int32_t highest;
    growing rows; /* whose values are levels, as keep_row() writes them */
    column_set set;
    int32_t *columns; /* of the row in hand */
    uint16_t *levels; /* by column; ABSENT outside that row */
} leveller;

enum { ABSENT = UINT16_MAX };

static void note(leveller *l, int32_t column, int32_t level) {
    if (l->levels[column] == ABSENT)
        set_add(&l->set, column);
    if (level < l->levels[column])
        l->levels[column] = (uint16_t)level;
}

/* Returns the row's length. */
static int32_t find_row(leveller *l, int32_t row, int32_t *lower) {
    const csr *lu = &l->rows.lu;
    const uint16_t *known = lu->values;
    note(l, row, 0);
    for (int64_t p = l->a->offsets[row]; p < l->a->offsets[row + 1]; p++)
        note(l, l->a->columns[p], 0);

    int32_t length = 0;
    for (int32_t k; (k = set_take(&l->set)) != NO_COLUMN; l->columns[length++] = k) {
        *lower += k < row;
        int32_t least = l->levels[k] + 1;
        span above = k < row && least <= l->highest ? beyond_pivot(lu, k) : (span){0, 0};
        for (int64_t p = above.begin; p < above.end; p++)
            if (least + known[p] <= l->highest)
                note(l, lu->columns[p], least + known[p]);
            else if (known[p] > l->highest)
                p += known[p] - l->highest;
    }
    return length;
}

/* An entry of the highest level makes no fill. Its level is raised by the count of those like it
 * that follow, so that a dense row of them is passed at once. */
static void keep_row(leveller *l, int64_t first, int32_t length) {
    const csr *lu = &l->rows.lu;
    uint16_t *known = lu->values;
    for (int32_t k = length - 1, barren = 0; k >= 0; k--) {
        int32_t column = lu->columns[first + k] = l->columns[k], level = l->levels[column];
        barren = level == l->highest ? barren + 1 : 0;
        known[first + k] = (uint16_t)smaller(level + larger(barren - 1, 0), UINT16_MAX);
        l->levels[column] = ABSENT;
    }
}

static axeb_status find_rows(leveller *l, arena *scratch) {
    const csr *lu = &l->rows.lu;
    TRY(set_init(&l->set, scratch, l->a->rows));
    TRY(TAKE(scratch, l->columns, l->a->rows));
    TRY(TAKE(scratch, l->levels, l->a->rows));
    memset(l->levels, 0xFF, (size_t)l->a->rows * sizeof *l->levels);

    for (int32_t row = 0; row < l->a->rows; row++) {
        int32_t lower = 0, length = find_row(l, row, &lower);
        int64_t first = lu->nnz;
        if (first + length > l->rows.most)
            break;
        TRY(growing_add_row(&l->rows, length, lower));
        keep_row(l, first, length);
    }
    return AXEB_OK;
}

axeb_status fill_by_level(arena *memory, const csr *a, int64_t level, int64_t most, csr *lu) {
    leveller l = {.a = a, .highest = (int32_t)smaller(level, ABSENT - 1)};
    TRY(growing_init(&l.rows, memory, a, sizeof *l.levels, most));
    arena scratch = {.heap = memory->heap};
    axeb_status status = find_rows(&l, &scratch);
    arena_clear(&scratch);
    arena_drop(memory, l.rows.lu.values);
    *lu = l.rows.lu, lu->values = NULL;
    return status;
}

void spread_values(const csr *a, const csr *wider) {
    size_t size = type_size(a->type);
    memset(wider->values, 0, (size_t)wider->nnz * size);
    for (int32_t row = 0; row < a->rows; row++)
        for (int64_t p = a->offsets[row], to = wider->offsets[row]; p < a->offsets[row + 1]; p++) {
            while (wider->columns[to] != a->columns[p])
                to++;
            memcpy((char *)wider->values + (size_t)to * size,
                   (const char *)a->values + (size_t)p * size, size);
        }
}
