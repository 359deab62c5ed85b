#include "orders.h"

#include <slu_ddefs.h>
#include <string.h>
#ifdef AXEB_HAVE_AMD
#include <amd.h>
#endif

#include "custody.h"

axeb_status narrow_offsets(arena *memory, const csr *a, int **offsets) {
    TRY(TAKE(memory, *offsets, a->rows + 1));
    for (int32_t i = 0; i <= a->rows; i++)
        (*offsets)[i] = (int)a->offsets[i];
    return AXEB_OK;
}

typedef struct ordering {
    colperm_t method;
    SuperMatrix pattern;
    int *places;
} ordering;

static void find_places(void *argument) {
    ordering *o = argument;
    get_perm_c((int)o->method, &o->pattern, o->places);
}

static axeb_status ask_superlu(arena *memory, colperm_t method, const csr *a, int32_t *order) {
    enum { BYTES_AN_ENTRY = 16, BYTES_A_ROW = 64 };
    NCformat store = {.nnz = (int)a->nnz, .rowind = a->columns};
    ordering o = {method, {SLU_NC, SLU_D, SLU_GE, a->rows, a->rows, &store}, NULL};
    TRY(narrow_offsets(memory, a, &store.colptr));
    TRY(TAKE(memory, o.places, a->rows));
    double bytes = BYTES_AN_ENTRY * (double)a->nnz + BYTES_A_ROW * (double)a->rows;
    TRY(run_in_custody((custody){memory, INT64_MAX, bytes}, find_places, &o));
    for (int32_t i = 0; i < a->rows; i++)
        order[o.places[i]] = i;
    return AXEB_OK;
}

#ifdef AXEB_HAVE_AMD
/* Nodes with so many neighbours, in roots of their number, go last and are not looked at again. */
static double dense_degree(const csr *graph) {
    double mean = (double)graph->nnz / graph->rows;
    return fmin(fmax(2.5, 4 * mean / sqrt(graph->rows)), AMD_DEFAULT_DENSE);
}

/* This entry of AMD allocates nothing. It wants room to spare behind the lists of neighbours. */
static axeb_status order_by_degree(arena *memory, const csr *graph, int32_t *order, fill *result) {
    int n = graph->rows, used = (int)graph->nnz, room = used + used / 4 + 2 * n;
    int *offsets = NULL, *neighbours = NULL, *degrees = NULL, *work[6];
    TRY(narrow_offsets(memory, graph, &offsets));
    TRY(TAKE(memory, neighbours, room));
    TRY(TAKE(memory, degrees, n));
    for (int k = 0; k < 6; k++)
        TRY(TAKE(memory, work[k], n));
    memcpy(neighbours, graph->columns, (size_t)used * sizeof *neighbours);
    for (int i = 0; i < n; i++)
        degrees[i] = offsets[i + 1] - offsets[i];
    double control[AMD_CONTROL] = {[AMD_DENSE] = dense_degree(graph), [AMD_AGGRESSIVE] = 1},
           info[AMD_INFO];
    amd_2(n, offsets, neighbours, degrees, room, used, work[0], work[1], order, work[2], work[3],
          work[4], work[5], control, info);
    *result = (fill){2 * info[AMD_LNZ] + n, 2 * info[AMD_NMULTSUBS_LU] + info[AMD_NDIV]};
    return AXEB_OK;
}
#else
static axeb_status order_by_degree(arena *memory, const csr *graph, int32_t *order, fill *result) {
    (void)result;
    return ask_superlu(memory, MMD_AT_PLUS_A, graph, order);
}
#endif

axeb_status order_graph(heap *host, const csr *graph, int32_t *order, fill *result) {
    arena memory = {.heap = host};
    axeb_status status = order_by_degree(&memory, graph, order, result);
    arena_clear(&memory);
    return status;
}

axeb_status order_rows(heap *host, const csr *a, int32_t *order) {
    arena memory = {.heap = host};
    axeb_status status = ask_superlu(&memory, COLAMD, a, order);
    arena_clear(&memory);
    return status;
}
