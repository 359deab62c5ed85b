/* The steps of refinement from factors in single precision. */
#include "entries.h"
#include "lines.h"
#include "team.h"
#include "types.h"

/* ---- Rescaling. A complex number is scaled as its parts are. ---- */

typedef struct rescaling {
    view to, from;
    scaling by;
} rescaling;

static inline void rescale_column(const rescaling *r, int64_t j, axeb_type to_type,
                                  axeb_type from_type) {
    const int is_complex = type_is_complex(r->to.type);
    const double across = weight_at(r->by.cols, j), *down = r->by.rows;
    const void *from = view_column(r->from, j).values;
    void *to = view_column(r->to, j).values;
    for (int64_t k = 0, reals = r->to.rows << is_complex; k < reals; k++)
        set_real_part(to_type, to, k,
                      scalar_at(from_type, from, k).re * weight_at(down, k >> is_complex) * across);
}

static axeb_type type_of_parts(view a) {
    return type_is_single(a.type) ? AXEB_FLOAT : AXEB_DOUBLE;
}

/* The case that whole matrices take gets a loop of its own. */
static void rescale_columns(const void *job, span columns, tally *found) {
    (void)found;
    const rescaling r = *(const rescaling *)job;
    axeb_type to = type_of_parts(r.to), from = type_of_parts(r.from);
    for (int64_t j = columns.begin; j < columns.end; j++)
        if (to == AXEB_FLOAT && from == AXEB_DOUBLE)
            rescale_column(&r, j, AXEB_FLOAT, AXEB_DOUBLE);
        else
            rescale_column(&r, j, to, from);
}

axeb_status cpu_rescale(queue *q, view to, view from, scaling by) {
    team_share(q, to.cols, to.rows * to.cols, rescale_columns, &(rescaling){to, from, by});
    return AXEB_OK;
}

/* ---- Projection ---- */

typedef struct projection {
    iterate target, direction;
    const double *weights;
} projection;

static double complex entry_of(view column, int64_t i) {
    return complex_from(scalar_at(column.type, column.values, i));
}

/* Both are scaled alike, so that their products stay in range. */
static double complex multiple_along(view direction, view target, const double *weights) {
    double largest = 0, square = 0;
    double complex overlap = 0;
    for (int64_t i = 0; i < direction.rows; i++)
        largest = fmax(largest, modulus_of(scalar_from(entry_of(direction, i))) * weights[i]);
    double scale = scale_for(largest);
    for (int64_t i = 0; i < direction.rows; i++) {
        double complex d = entry_of(direction, i) * weights[i] * scale;
        overlap += conj(d) * (entry_of(target, i) * weights[i] * scale);
        square += creal(conj(d) * d);
    }
    return square == 0 ? 0 : overlap / square;
}

static void subtract_multiple(view y, double complex multiple, view x) {
    for (int64_t i = 0; i < y.rows; i++)
        set_scalar(y.type, y.values, i, scalar_from(entry_of(y, i) - multiple * entry_of(x, i)));
}

static void project_columns(const void *job, span columns, tally *found) {
    (void)found;
    const projection *p = job;
    for (int64_t j = columns.begin; j < columns.end; j++) {
        view r = view_column(p->target.r, j), along = view_column(p->direction.r, j);
        double complex multiple = multiple_along(along, r, p->weights);
        subtract_multiple(r, multiple, along);
        if (!view_is_empty(p->target.x))
            subtract_multiple(view_column(p->target.x, j), multiple,
                              view_column(p->direction.x, j));
    }
}

axeb_status cpu_project_out(queue *q, iterate target, iterate direction, const double *weights) {
    team_share(q, target.r.cols, 4 * target.r.rows * target.r.cols, project_columns,
               &(projection){target, direction, weights});
    return AXEB_OK;
}
