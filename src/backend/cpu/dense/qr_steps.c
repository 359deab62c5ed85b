/* The steps of a QR, and their sizes. */
#include "blas.h"
#include "entries.h"
#include "lanes.h"

enum { WIDTH_GRAIN = 16, WIDEST_PANEL = 192, LEAST_TALL_ROWS = 512, LEAST_TALL_RATIO = 4 };

/* All threads share the rows of each step, so there is nothing to look ahead with. A panel is no
 * wider than the columns that it is applied to, since T would cost more than it saves. */
static qr_plan plan_tall(axeb_type type, int64_t cols) {
    int64_t widest = widest_gram(type);
    int64_t of_several = cols < 3 * widest ? widest / 2 : widest;
    int64_t width = cols <= widest ? larger(cols, WIDTH_GRAIN) : of_several;
    return (qr_plan){width, widest, STRIP_WIDTH, .no_look_ahead = true};
}

/* T adds arithmetic in proportion to the width, while narrow products are slow: a square root
 * balances the two. As in an LU, the panel must also be through before the update is. */
static qr_plan plan_squarish(const queue *q, int64_t rows, int64_t cols) {
    double balanced = 2.2 * sqrt((double)smaller(rows, cols));
    int64_t width = smaller((int64_t)balanced, cols / (2 * team_most(q) + 2));
    width = larger(smaller(width, WIDEST_PANEL) / WIDTH_GRAIN, 1) * WIDTH_GRAIN;
    return (qr_plan){width, 0, rows < LEAST_TALL_ROWS ? 2 * STRIP_WIDTH : STRIP_WIDTH,
                     .no_look_ahead = team_size(q, product_work(rows, cols, width)) == 1};
}

/* Finding T takes longer than reflecting a few columns without it, unless threads share that. */
static bool reflects_singly(const queue *q, int64_t rows, int64_t cols) {
    enum { FEW_COLUMNS = 4 };
    return cols <= FEW_COLUMNS && team_size(q, product_work(rows, cols, WIDTH_GRAIN)) == 1;
}

qr_plan cpu_plan_qr(const queue *q, axeb_type type, int64_t rows, int64_t cols) {
    bool is_tall = rows >= larger(LEAST_TALL_ROWS, LEAST_TALL_RATIO * cols);
    qr_plan plan = is_tall ? plan_tall(type, cols) : plan_squarish(q, rows, cols);
    plan.reflects_singly = reflects_singly(q, rows, cols);
    return plan;
}

static void reflect_strip(const void *job, span items, tally *found) {
    (void)items, (void)found;
    const dense_job *j = job;
    j->leaf->reflect_strip(j->b, j->tau, j->r);
}

axeb_status cpu_reflect_strip(queue *q, view a, void *tau, view r) {
    submit_whole(
        q, (dense_job){reflect_strip, .leaf = leaves_for(q, a.type), .b = a, .r = r, .tau = tau});
    return AXEB_OK;
}

static void form_t(const void *job, span items, tally *found) {
    (void)items, (void)found;
    const dense_job *j = job;
    j->leaf->form_t(j->b, j->tau);
}

axeb_status cpu_form_t(queue *q, view t, const void *tau) {
    submit_whole(q, (dense_job){form_t, .leaf = leaves_for(q, t.type), .b = t, .tau = (void *)tau});
    return AXEB_OK;
}

static void reflect_singly(const void *job, span items, tally *found) {
    (void)items, (void)found;
    const dense_job *j = job;
    j->leaf->reflect_singly((multiplicand){j->l, j->op}, j->tau, j->b);
}

axeb_status cpu_reflect_singly(queue *q, multiplicand qr, const void *tau, view c) {
    submit_whole(q, (dense_job){reflect_singly, .leaf = leaves_for(q, c.type), .l = qr.a, .b = c,
                                .tau = (void *)tau, .op = qr.op});
    return AXEB_OK;
}

static void rebuild_reflectors(const void *job, span items, tally *found) {
    (void)items, (void)found;
    const dense_job *j = job;
    j->leaf->rebuild_reflectors(j->l, j->b, j->ends, j->tau, j->r);
}

axeb_status cpu_rebuild_reflectors(queue *q, view top, view g, bool ends, void *tau, view r) {
    submit_whole(q, (dense_job){rebuild_reflectors, .leaf = leaves_for(q, g.type), .l = top, .b = g,
                                .r = r, .tau = tau, .ends = ends});
    return AXEB_OK;
}
