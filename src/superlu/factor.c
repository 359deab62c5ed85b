/* SuperLU's factorization alone, without its drivers, which would order and scale once more. */
#include <slu_cdefs.h>
#include <slu_ddefs.h>
#include <slu_sdefs.h>
#include <slu_zdefs.h>

#include "custody.h"
#include "orders.h"
#include "span.h"

enum { WIDEST = 16 };

typedef struct factors {
    arena memory;
    supernodes supernodes;
    SuperMatrix l, u;
} factors;

typedef struct factoring {
    const lu_task *task;
    factors *result;
    int *offsets, *identity, *tree, *places;
    int info;
} factoring;

/* Wide panels reuse what is in the cache, but each of their columns needs a dense vector. */
static int panel_width(const lu_task *t) {
    int64_t most = INT32_MAX / 16 / (int64_t)t->b->rows - 2;
    return t->expected.flops < 100 * t->expected.entries ? 1 : (int)smaller(most, WIDEST);
}

/* SuperLU reads the matrix's count of entries only to guess the size of each factor. */
static int count_for_guess(const lu_task *t) {
    enum { FILL_RATIO = 6 };
    return (int)(0.7 * t->expected.entries / sp_ienv(FILL_RATIO)) + 1;
}

static void eliminate(void *argument) {
    factoring *f = argument;
    const csr *b = f->task->b;
    NCPformat store = {count_for_guess(f->task), b->values, b->columns, f->offsets, f->offsets + 1};
    SuperMatrix matrix = {SLU_NCP, SLU_D, SLU_GE, b->rows, b->rows, &store};
    superlu_options_t options;
    set_default_options(&options);
    options.DiagPivotThresh = f->task->threshold;

    int panels[WIDEST + 1] = {0};
    flops_t flops[NPHASES] = {0};
    SuperLUStat_t statistics = {.panel_histo = panels, .ops = flops};
    GlobalLU_t state = {0};
    (type_is_complex(b->type) ? (type_is_single(b->type) ? cgstrf : zgstrf)
                              : (type_is_single(b->type) ? sgstrf : dgstrf))(
        &options, &matrix, 1, panel_width(f->task), f->tree, NULL, 0, f->identity, f->places,
        &f->result->l, &f->result->u, &state, &statistics, &f->info);
}

static supernodes describe(const factoring *f) {
    const SCformat *l = f->result->l.Store;
    const NCformat *u = f->result->u.Store;
    int32_t n = f->task->b->rows;
    return (supernodes){.count = l->nsuper + 1,
                        .starts = l->sup_to_col,
                        .row_offsets = l->rowind_colptr,
                        .value_offsets = l->nzval_colptr,
                        .rows = l->rowind,
                        .values = l->nzval,
                        .upper_offsets = u->colptr,
                        .upper_rows = u->rowind,
                        .upper_values = u->nzval,
                        .places = f->places,
                        .entries = (int64_t)l->nzval_colptr[n] + u->colptr[n]};
}

/* The tree only says which columns may be merged unseen. A chain allows none, whatever the pivots.
 */
static axeb_status prepare(factoring *f, arena *scratch) {
    int32_t n = f->task->b->rows;
    TRY(narrow_offsets(scratch, f->task->b, &f->offsets));
    TRY(TAKE(scratch, f->identity, n + 1));
    for (int32_t k = 0; k <= n; k++)
        f->identity[k] = k;
    f->tree = f->identity + 1;
    return TAKE(&f->result->memory, f->places, n);
}

static axeb_status factor_with(factoring *f, arena *scratch, int32_t *stuck) {
    const lu_task *t = f->task;
    TRY(prepare(f, scratch));
    double bytes = 1.4 * t->expected.entries * (double)(type_size(t->b->type) + 2);
    TRY(run_in_custody((custody){&f->result->memory, t->budget, bytes}, eliminate, f));
    if (!f->result->l.Store)
        return FAIL(scratch->heap->message, AXEB_OUT_OF_MEMORY, "SuperLU ran out of host memory");
    *stuck = f->info - 1;
    f->result->supernodes = describe(f);
    return f->info ? AXEB_SINGULAR : AXEB_OK;
}

static void free_triangles(void *argument) {
    factors *f = argument;
    Destroy_SuperNode_Matrix(&f->l);
    Destroy_CompCol_Matrix(&f->u);
}

static void destroy(supernodes *s) {
    factors *f = (factors *)((char *)s - offsetof(factors, supernodes));
    if (s->count > 0)
        (void)run_in_custody((custody){.memory = &f->memory}, free_triangles, f);
    arena_clear(&f->memory);
}

static axeb_status factor(heap *host, const lu_task *task, supernodes **out, int32_t *stuck) {
    factoring f = {.task = task};
    TRY(NEW_OWNER(host, f.result));
    arena scratch = {.heap = host};
    axeb_status status = factor_with(&f, &scratch, stuck);
    arena_clear(&scratch);
    if (status == AXEB_OK)
        *out = &f.result->supernodes;
    else
        destroy(&f.result->supernodes);
    return status;
}

__attribute__((visibility("default")))
const sparse_lu axeb_sparse_lu = {AXEB_VERSION, order_graph, order_rows, factor, destroy};
