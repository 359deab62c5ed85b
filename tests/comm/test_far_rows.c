/* Row numbers beyond 32 bits. A system that long takes over 25 GB, so these ranks hold a short one
 * whose first row has a high number. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "grid_partners.h"
#include "rig.h"
#include "solver.h"

enum { RANKS = 3, SHARE = 6, ORDER = RANKS * SHARE, PER_ROW = 3, NNZ = SHARE * PER_ROW };

typedef struct far_rows {
    int64_t starts[RANKS + 1], offsets[SHARE + 1], columns[NNZ];
    double values[NNZ], b[SHARE];
} far_rows;

/* A ring of rows (-1, 4, -2), counted from 1, and the b for which x[i] = i. */
static far_rows rows_from(int64_t first, int rank) {
    far_rows f = {.offsets = {1}};
    for (int64_t k = 0; k <= RANKS; k++)
        f.starts[k] = first + k * SHARE;
    for (int p = 0; p < NNZ; p++) {
        int row = p / PER_ROW, side = p % PER_ROW;
        int column = (rank * SHARE + row + side - 1 + ORDER) % ORDER;
        f.offsets[row + 1] = p + 2, f.columns[p] = first + column + 1;
        f.values[p] = (double[]){-1, 4, -2}[side];
        f.b[row] += f.values[p] * column;
    }
    return f;
}

/* slab_init(), but for its count of the rows from 0. */
static axeb_status import(rig *r, slab *s, const far_rows *f) {
    axeb_csr own = {.type = AXEB_DOUBLE,
                    .base = 1,
                    .offset_bits = 64,
                    .column_bits = 64,
                    .rows = SHARE,
                    .cols = f->starts[RANKS],
                    .nnz = NNZ,
                    .offsets = f->offsets,
                    .columns = f->columns,
                    .values = f->values};
    span rows = {f->starts[r->comm->rank], f->starts[r->comm->rank + 1]};
    int64_t needed[NNZ], count = 0;
    TRY(r->q->backend->list_foreign(r->q, &own, rows, needed, &count));
    TRY(halo_init(&s->halo, (owners){r->comm, r->q, r->q, f->starts}, own.type, needed, count));
    return comm_agree(r->comm, matrix_init_slab(&s->matrix, r->q, &own, s->halo.on_device));
}

static axeb_status solve(rig *r, const far_rows *f, int64_t overlap, double *x) {
    options o = {
        .method = METHOD_BICGSTAB, .precond = PRECOND_ILU0, .max_iter = ORDER, .rtol = 1e-12};
    slab a = {0};
    grid_partners p = {0};
    solver s = {0};
    EXPECT_OK(begin_call(r));
    axeb_status status = import(r, &a, f);
    if (status == AXEB_OK) {
        grid_partners_init(&p, &a, overlap, true);
        solver_init(&s, &a.matrix, &p.base, NULL, &o);
        status = solver_solve(&s, &o, f->b, NULL, x, &(axeb_report){.warning = ""});
    }
    solver_free(&s), grid_partners_free(&p), slab_free(&a);
    return comm_conclude(r->comm, status);
}

static bool names_row(const rig *r, int64_t row) {
    char words[32];
    snprintf(words, sizeof words, "in row %" PRId64, row);
    return strstr(r->message.text, words) != NULL;
}

static void check_rows_from(rig *r, int64_t first, int64_t overlap) {
    const int rank = r->comm->rank;
    const far_rows sound = rows_from(first, rank);
    double x[SHARE] = {0};
    EXPECT_OK(solve(r, &sound, overlap, x));
    for (int i = 0; i < SHARE; i++)
        EXPECT(fabs(x[i] - (rank * SHARE + i)) < 1e-9);

    /* With overlap, rank 1 borrows the last rank's first row, and is the one that names it. */
    far_rows singular = sound, beyond = sound;
    if (rank == RANKS - 1) {
        singular.values[0] = singular.values[1] = 0;
        beyond.columns[1] += INT64_C(1) << 32;
    }
    EXPECT(solve(r, &singular, overlap, x) == AXEB_ZERO_PIVOT);
    EXPECT(names_row(r, sound.starts[RANKS - 1] + 1));
    EXPECT(solve(r, &beyond, overlap, x) == AXEB_BAD_ARGUMENT);
    EXPECT(names_row(r, sound.starts[RANKS - 1] + 1));
}

void test_far_rows(void) {
    rig r;
    if (!rig_open(&r, (grid_shape){RANKS, 1, false}, mpi_route))
        return;
    for (int bits = 31; bits <= 33; bits++)
        for (int64_t overlap = 0; overlap <= 2; overlap += 2)
            check_rows_from(&r, (INT64_C(1) << bits) - ORDER / 2, overlap);
    rig_close(&r);
}
