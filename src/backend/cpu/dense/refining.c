/* The steps of refinement from factors in single precision. */
#include "entries.h"
#include "leaves.h"
#include "lines.h"
#include "team.h"
#include "types.h"

/* ---- Rescaling. A complex number is scaled as its parts are. ---- */

typedef struct rescaling {
    view to, from;
    scaling by;
} rescaling;

static inline void rescale_column(const rescaling *r, int64_t j, axeb_type to_type,
                                  axeb_type from_type, int is_complex) {
    const double across = weight_at(r->by.cols, j), *down = r->by.rows;
    const void *from = view_column(r->from, j).values;
    void *to = view_column(r->to, j).values;
    for (int64_t i = 0, rows = r->to.rows; i < rows; i++)
        for (int64_t k = i << is_complex, part = 0; part <= is_complex; part++)
            set_real_part(to_type, to, k + part,
                          scalar_at(from_type, from, k + part).re * weight_at(down, i) * across);
}

static axeb_type type_of_parts(view a) {
    return type_is_single(a.type) ? AXEB_FLOAT : AXEB_DOUBLE;
}

/* The cases that whole matrices take get loops of their own. */
static void rescale_columns(const void *job, span columns, tally *found) {
    (void)found;
    const rescaling r = *(const rescaling *)job;
    axeb_type to = type_of_parts(r.to), from = type_of_parts(r.from);
    for (int64_t j = columns.begin; j < columns.end; j++)
        if (r.to.type == AXEB_FLOAT && from == AXEB_DOUBLE)
            rescale_column(&r, j, AXEB_FLOAT, AXEB_DOUBLE, 0);
        else if (r.to.type == AXEB_COMPLEX_FLOAT && from == AXEB_DOUBLE)
            rescale_column(&r, j, AXEB_FLOAT, AXEB_DOUBLE, 1);
        else
            rescale_column(&r, j, to, from, type_is_complex(r.to.type));
}

axeb_status cpu_rescale(queue *q, view to, view from, scaling by) {
    team_share(q, to.cols, to.rows * to.cols, rescale_columns, &(rescaling){to, from, by});
    return AXEB_OK;
}

/* ---- Projection ---- */

typedef struct projection {
    iterate target, direction;
    const double *weights;
    const leaves *leaf;
} projection;

#define KERNELS "dense/refining.inc"
#include "each_type.h"

axeb_status cpu_project_out(queue *q, iterate target, iterate direction, const double *weights) {
    team_share(q, target.r.cols, 4 * target.r.rows * target.r.cols,
               FOR_TYPE(target.r.type, project_columns),
               &(projection){target, direction, weights, leaves_for(q, target.r.type)});
    return AXEB_OK;
}
