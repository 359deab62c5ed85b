/* Products that the team shares, along the longer side of the result, or along the terms if
 * those far outnumber both. */
#include "product.h"

#include "blas.h"
#include "entries.h"
#include "in_turn.h"
#include "lanes.h"

/* What a thread's stack holds of a result. */
enum { PARTIAL_BYTES = 1 << 18, TALLEST_PARTIAL = 256 };

/* BLAS takes longer to call than a small product takes, and few rows do not repay its copy of the
 * second factor. But few columns do not repay a complex slab, which is twice as large as its copy.
 */
static bool tiles_are_faster(const leaves *leaf, view c, int64_t depth) {
    enum { SMALL_WORK = 4096, FEW_ROWS = 400, FEW_COLUMNS = 96 };
    if (c.rows * c.cols <= SMALL_WORK / depth)
        return true;
    return c.rows <= FEW_ROWS && (c.cols > FEW_COLUMNS || !type_is_complex(c.type)) &&
           leaf->rival_blas();
}

void multiply_alone(const leaves *leaf, view c, assignment how, multiplicand a, multiplicand b) {
    const bool suits_leaves = b.op == AXEB_PLAIN && !view_is_empty(c) && !view_is_empty(b.a);
    if (suits_leaves && is_thin(c))
        leaf->multiply_thin(c, how, a, b.a);
    else if (suits_leaves && tiles_are_faster(leaf, c, rows_of(b)))
        leaf->multiply_in_tiles(c, how, a, b.a);
    else
        blas_multiply(c, how, a, b);
}

static void multiply_in_rows(const void *job, span rows, tally *found) {
    (void)found;
    const dense_job *j = job;
    multiply_alone(j->leaf, view_rows(j->b, rows), j->how, in_rows(j->x, rows), j->y);
}

static void multiply_in_columns(const void *job, span columns, tally *found) {
    (void)found;
    const dense_job *j = job;
    multiply_alone(j->leaf, view_columns(j->b, columns), j->how, j->x, in_columns(j->y, columns));
}

typedef struct deep_product {
    const leaves *leaf;
    view c;
    assignment how;
    multiplicand a, b;
    turn *turn;
} deep_product;

/* c += part. Complex numbers add as their parts do. */
static void add_to(view c, view part) {
    const int64_t reals = c.rows << type_is_complex(c.type);
    for (int64_t j = 0; j < c.cols; j++) {
        void *to = view_column(c, j).values;
        const void *from = view_column(part, j).values;
        for (int64_t i = 0; i < reals; i++)
            if (type_is_single(c.type))
                ((float *)to)[i] += ((const float *)from)[i];
            else
                ((double *)to)[i] += ((const double *)from)[i];
    }
}

static void multiply_in_terms(const void *job, span terms, tally *found) {
    (void)found;
    const deep_product *p = job;
    const multiplicand a = in_columns(p->a, terms), b = in_rows(p->b, terms);
    if (terms.begin == 0) {
        multiply_alone(p->leaf, p->c, p->how, a, b);
    } else {
        _Alignas(CACHE_LINE) char room[PARTIAL_BYTES];
        view part = view_packed(p->c.type, p->c.rows, p->c.cols, room);
        multiply_alone(p->leaf, part, is_negated(p->how) ? BECOMES_MINUS : BECOMES, a, b);
        await_turn(p->turn, terms);
        add_to(p->c, part);
    }
    pass_turn(p->turn, terms);
}

static int64_t deep_work(view c, int64_t depth) {
    return work_in_turns(depth, product_work(c.rows, c.cols, depth));
}

/* Shares of the result would each read all of one factor. */
static void share_terms(queue *team, view c, assignment how, multiplicand a, multiplicand b) {
    int64_t width = PARTIAL_BYTES / (c.rows * (int64_t)type_size(c.type)), depth = rows_of(b);
    for (int64_t k = 0; k * width < c.cols; k++) {
        span columns = nth_span(k, width, c.cols);
        deep_product job = {leaves_for(team, c.type),
                            view_columns(c, columns),
                            how,
                            a,
                            in_columns(b, columns),
                            &(turn){0}};
        team_share(team, depth, deep_work(job.c, depth), multiply_in_terms, &job);
    }
}

static bool is_deep(const queue *q, view c, int64_t depth) {
    return c.rows <= TALLEST_PARTIAL && depth >= 16 * c.cols &&
           team_size(q, deep_work(c, depth)) > 1;
}

axeb_status cpu_multiply_views(queue *q, view c, assignment how, multiplicand a, multiplicand b) {
    if (view_is_empty(c))
        return AXEB_OK;
    if (rows_of(b) == 0)
        return keeps_target(how) ? AXEB_OK : cpu_compose(q, c, ALL_ZEROS, NO_SOURCE);
    dense_job job = {multiply_in_columns,
                     c.cols,
                     COLUMN_GRAIN,
                     product_work(c.rows, c.cols, rows_of(b)),
                     leaves_for(q, c.type),
                     .b = c,
                     .x = a,
                     .y = b,
                     .how = how};
    if (c.rows >= c.cols)
        job.run = multiply_in_rows, job.items = c.rows, job.grain = ROW_GRAIN;
    if (is_deep(q, c, rows_of(b)) && is_alone(q))
        share_terms(drained(q), c, how, a, b);
    else
        submit(q, job);
    return AXEB_OK;
}
