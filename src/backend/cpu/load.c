/* Putting values into slices. */
#include <float.h>

#include "packs.h"
#include "slices.h"

typedef struct load_job {
    packing packing;
    source from;
} load_job;

#define KERNELS "load.inc"
#include "each_type.h"

axeb_status packing_load(queue *q, arena *owner, packing *p, source from, bool narrow,
                         value_faults *faults) {
    const csr *a = p->tiling.a;
    narrow = narrow || type_is_single(a->type);
    if (!p->values || p->narrow != narrow) {
        arena_drop(owner, p->values);
        p->values = NULL, p->narrow = narrow;
        TRY(arena_take(owner, &p->values, p->starts[p->tiling.tiles].value,
                       value_size(type_is_complex(a->type) ? 2 : 1, narrow)));
    }
    load_job job = {.packing = *p, .from = from};
    *faults =
        value_faults_in(team_share(q, p->tiling.tiles, a->nnz, FOR_TYPE(a->type, load), &job));
    return AXEB_OK;
}
