/* The CPU peer of the phase auto: SuperLU's simple driver. */
#include "sparse/contender.h"
#include "child.h"
#include "common/peer.h"

#include <slu_ddefs.h>
#include <slu_zdefs.h>
#include <stdlib.h>
#include <string.h>

/* Absent if SuperLU has another BLAS. */
__attribute__((weak)) void openblas_set_num_threads(int threads);
__attribute__((weak)) int openblas_get_num_threads(void);

/* The bits of a setting. */
enum { SYMMETRIC = 1, THREADED = 2, SETTINGS = 4 };

static struct superlu {
    sparse_task *task;
    NCformat by_columns;
    int *column_order, *row_order;
    SuperMatrix l, u;
    int former_threads;
    bool is_safe[SETTINGS];
} self;

static int list_settings(const sparse_task *task, variant list[MOST_VARIANTS]) {
    static const char *const names[SETTINGS] = {"default", "symmetric", "default+threads",
                                                "symmetric+threads"};
    int count = openblas_set_num_threads && task->device->threads > 1 ? SETTINGS : THREADED;
    for (int k = 0; k < count; k++) {
        int setting = task->has_full_diagonal ? k ^ SYMMETRIC : k;
        list[k] = (variant){names[setting], setting, .is_fallback = false};
    }
    return count;
}

/* SuperLU's own layout. Given rows, it would order and factor the transpose. */
static NCformat by_columns(const axeb_csr *a) {
    const int32_t *offsets = a->offsets, *columns = a->columns;
    size_t bytes = scalar_bytes(a);
    char *values = allocate((size_t)a->nnz * bytes);
    int *rows = allocate((size_t)a->nnz * sizeof *rows);
    int *starts = allocate((size_t)(a->cols + 2) * sizeof *starts);
    for (int64_t k = 0; k < a->nnz; k++)
        starts[columns[k] + 2]++;
    for (int64_t j = 2; j <= a->cols; j++)
        starts[j] += starts[j - 1];
    for (int i = 0; i < a->rows; i++)
        for (int32_t k = offsets[i]; k < offsets[i + 1]; k++) {
            int place = starts[columns[k] + 1]++;
            rows[place] = i;
            memcpy(values + (size_t)place * bytes, (const char *)a->values + (size_t)k * bytes,
                   bytes);
        }
    return (NCformat){(int)a->nnz, values, rows, starts};
}

static outcome open_task(sparse_task *task) {
    size_t order_bytes = (size_t)task->a.rows * sizeof(int);
    self = (struct superlu){
        task, by_columns(&task->a), allocate(order_bytes), allocate(order_bytes),
        .former_threads = openblas_get_num_threads ? openblas_get_num_threads() : 1};
    return DONE;
}

static void use_threads(int threads) {
    if (openblas_set_num_threads)
        openblas_set_num_threads(threads);
}

static void discard(void) {
    if (self.l.Store) {
        Destroy_SuperNode_Matrix(&self.l);
        Destroy_CompCol_Matrix(&self.u);
    }
    self.l.Store = NULL;
}

static void close_task(void) {
    discard();
    use_threads(self.former_threads); /* axeb shares the library. */
    void *blocks[] = {self.by_columns.nzval, self.by_columns.rowind, self.by_columns.colptr,
                      self.column_order, self.row_order};
    for (int i = 0; i < COUNT(blocks); i++)
        free(blocks[i]);
}

static outcome prepare(sparse_phase phase) {
    (void)phase;
    discard();
    use_threads(self.task->setting & THREADED ? self.task->device->threads : 1);
    return DONE;
}

static superlu_options_t options_of(int setting) {
    superlu_options_t options;
    set_default_options(&options);
    if (setting & SYMMETRIC) {
        options.SymmetricMode = YES;
        options.ColPerm = MMD_AT_PLUS_A;
        options.DiagPivotThresh = 0.001;
    }
    return options;
}

static outcome solve(void) {
    const sparse_task *task = self.task;
    int n = (int)task->a.rows, info = 0;
    Dtype_t type = task->a.type == AXEB_DOUBLE ? SLU_D : SLU_Z;
    SuperMatrix a = {SLU_NC, type, SLU_GE, n, n, &self.by_columns};
    SuperMatrix x = {SLU_DN, type, SLU_GE, n, 1, &(DNformat){n, task->x}};
    superlu_options_t options = options_of(task->setting);
    memcpy(task->x, task->b, vector_bytes(&task->a));

    SuperLUStat_t statistics;
    StatInit(&statistics);
    (type == SLU_D ? dgssv : zgssv)(&options, &a, self.column_order, self.row_order, &self.l,
                                    &self.u, &x, &statistics, &info);
    StatFree(&statistics);
    if (info == 0)
        return DONE;
    return info > 0 && info <= n ? ZERO_PIVOT : FAILED;
}

/* SuperLU cannot be interrupted, and may crash on a singular matrix. So the warm-up of a setting
 * is a solve in another process, which has some more time because it starts cold. */
static outcome run(sparse_phase phase) {
    (void)phase;
    const sparse_task *task = self.task;
    if (!task->is_warm_up)
        return solve();
    if (!self.is_safe[task->setting])
        TRY(run_in_child(solve, 1.1 * task->useless_after_ms + 50));
    self.is_safe[task->setting] = true;
    return DONE;
}

static outcome collect(sparse_phase phase) {
    (void)phase;
    return DONE;
}

static int start(const device *d) {
    (void)d;
    return 1;
}

static const sparse_racer racer = {
    {open_task, prepare, run, collect, close_task}, list_settings, .is_direct = true};

const peer axeb_bench_peer = {"SuperLU", start, discard, .racer = &racer};
