#include "dense_costs.h"

#include "checked_qr.h"
#include "condition.h"
#include "determinant.h"
#include "devices.h"
#include "flops.h"
#include "guard.h"
#include "square.h"

/* Round figures. They are fixed, so that the choice is repeatable. */
static const double link_bytes_a_second = 12e9;
static const double seconds_to_call = 3e-4, seconds_to_start = 0.7;

/* The products of few reflectors with all the lines at once would take twice as much as C. */
qr_size qr_size_of(const dense_request *r, const options *o) {
    enum { MANY_ROWS = 1024, MANY_LINES = 4096, PARTS = 4 };
    int64_t lines = r->routine == AXEB_ORMQR ? lines_of(r) : 0;
    if (r->a.rows < MANY_ROWS && lines > MANY_LINES)
        lines = larger(divide_up(lines, PARTS), MANY_LINES);
    return (qr_size){r->a, lines, o->block, r->routine == AXEB_QR};
}

tall_task tall_task_of(const dense_request *r, const options *o) {
    return (tall_task){r->a, r->b, r->routine == AXEB_GELS, o->block};
}

double workspace_bytes(const dense_request *r, const options *o) {
    view tall = tall_shape(r->a);
    switch (r->routine) {
    case AXEB_LANGE:
        return gauge_bytes(r->a.rows + r->a.cols);
    case AXEB_GECON:
        return guard_bytes(0) + gauge_bytes(1) + probes_bytes(r->a);
    case AXEB_LOGDET:
        return guard_bytes(r->steps) + determinant_bytes(r->a);
    case AXEB_DENSE_SOLVE:
        if (!solves_by_qr(r->a, o))
            return square_bytes(r->a, r->b, o);
        return whole_tall_bytes(tall_task_of(r, o)) + checked_qr_bytes(tall, tall.rows, r->b.cols);
    case AXEB_GELS:
        return whole_tall_bytes(tall_task_of(r, o)) + rank_test_bytes(tall);
    case AXEB_GEQRF:
    case AXEB_ORGQR:
    case AXEB_ORMQR:
    case AXEB_QR:
        return guard_bytes(0) + qr_room_bytes(qr_size_of(r, o));
    default:
        return guard_bytes(r->steps);
    }
}

/* A copy of A has room for Q. */
double bytes_with_copies(const dense_request *r, const options *o) {
    return workspace_bytes(r, o) + padded_bytes(r->a) +
           padded_bytes(r->routine == AXEB_QR ? r->x : r->b) + packed_bytes(r->tau) +
           (double)r->steps * sizeof(int64_t);
}

axeb_status whole_bytes(message *m, double bytes, int64_t *whole) {
    if (bytes >= (double)INT64_MAX)
        return FAIL(m, AXEB_BAD_ARGUMENT, "that is %.3g bytes, more than memory can have", bytes);
    *whole = (int64_t)bytes;
    return AXEB_OK;
}

static dense_request largest_qr_request(axeb_routine routine, view a, view b) {
    int64_t steps = smaller(a.rows, a.cols);
    view tau = view_packed(a.type, steps, 1, NULL), r = view_packed(a.type, steps, a.cols, NULL);
    view turned = view_packed(b.type, b.cols, b.rows, NULL);
    if (routine == AXEB_QR)
        return (dense_request){routine, .a = a, .x = r};
    if (routine != AXEB_ORMQR)
        return (dense_request){routine, .a = a, .tau = tau};
    a.cols = steps;
    bool left = padded_bytes(b) >= padded_bytes(turned);
    return (dense_request){routine, .a = a, .b = left ? b : turned, .tau = tau,
                           .side = left ? AXEB_LEFT : AXEB_RIGHT};
}

/* The largest request of that routine on such matrices. */
static dense_request largest_request(axeb_routine routine, view a, view b) {
    if (routine >= AXEB_GEQRF && routine <= AXEB_QR)
        return largest_qr_request(routine, a, b);
    bool takes_any_shape = routine == AXEB_DENSE_SOLVE || routine == AXEB_GELS;
    bool solves = takes_any_shape || routine == AXEB_GETRS || routine == AXEB_GESV;
    if (takes_any_shape)
        b.rows = larger(a.rows, a.cols);
    return (dense_request){routine, .a = routine == AXEB_LOGDET ? view_diagonal(a) : a,
                           .b = solves ? b : (view){0},
                           .steps = routine == AXEB_LASWP ? a.rows : smaller(a.rows, a.cols)};
}

axeb_status axeb_dense_workspace(axeb_context *context, axeb_routine routine, axeb_type type,
                                 int64_t rows, int64_t cols, int64_t right_hand_sides,
                                 axeb_space arrays, int64_t *bytes) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(context, bytes);
    message *m = &context->message;
    if (routine < AXEB_GETRF || routine > AXEB_GELS)
        return FAIL(m, AXEB_BAD_ARGUMENT, "routine is %d, which is no axeb_routine", (int)routine);
    view a = {type, rows, cols, .stride = rows}, b = {type, rows, right_hand_sides, .stride = rows};
    TRY(check_space(context, arrays));
    TRY(check_dense_sizes(m, "A", a));
    TRY(check_dense_sizes(m, "B", b));

    dense_request r = largest_request(routine, a, b);
    const options *o = &context->options;
    bool copies = arrays != AXEB_GPU && o->device != DEVICE_CPU;
    return whole_bytes(m, copies ? bytes_with_copies(&r, o) : workspace_bytes(&r, o), bytes);
}

/* Only matrix products count: a CPU does the rest as fast as the link could carry it. */
static double flops_of(const dense_request *r, const options *o) {
    double applying = product_flops(r->a) * (double)lines_of(r);
    switch (r->routine) {
    case AXEB_GETRF:
    case AXEB_GESV:
        return factor_flops(r->a) + applying;
    case AXEB_DENSE_SOLVE:
        if (solves_by_qr(r->a, o))
            return qr_flops(r->a) + 6 * applying;
        return factor_flops(r->a) + 2 * applying; /* a residual costs as much as a solve */
    case AXEB_GELS:
        return qr_flops(r->a) + 2 * applying;
    case AXEB_GEQRF:
    case AXEB_ORGQR:
        return qr_flops(r->a);
    case AXEB_QR:
        return 2 * qr_flops(r->a);
    case AXEB_ORMQR:
        return 2 * applying;
    default:
        return applying;
    }
}

static double bytes_moved(const dense_request *r) {
    bool a_returns = r->routine == AXEB_GETRF || r->routine == AXEB_GESV ||
                     r->routine == AXEB_GEQRF || r->routine == AXEB_ORGQR ||
                     r->routine == AXEB_GELS;
    int b_trips = r->routine == AXEB_QR ? 1 : 2;
    return (a_returns ? 2 : 1) * packed_bytes(r->a) + b_trips * packed_bytes(r->b);
}

/* Ranks on one node are taken to share one GPU, by turns, and to pass their panels through it. */
static double seconds_lost_to_sharing(const dense_request *r, crowd ranks) {
    static const double seconds_a_column = 1e-5, passes = 3;
    if (ranks.all == 1)
        return 0;
    return ranks.on_node * (seconds_a_column * (double)r->a.cols +
                            passes * bytes_moved(r) / ranks.all / link_bytes_a_second);
}

const char *why_not_a_gpu(axeb_context *context, const dense_request *r, crowd ranks) {
    double part = (double)smaller(ranks.on_node, ranks.all) / ranks.all;
    double work = flops_of(r, &context->options) / (type_is_single(r->a.type) ? 2 : 1);
    int threads = context_threads(context) ? context_threads(context) : cpu_info(context)->units;
    double on_cpu = work / flops_of_a_thread / threads / ranks.all;
    double on_gpu = seconds_to_call + seconds_lost_to_sharing(r, ranks) +
                    part * (bytes_moved(r) / link_bytes_a_second + work / flops_of_a_gpu);
    double starting = context->gpu ? 0 : seconds_to_start * ranks.on_node;
    if (starting + on_gpu < on_cpu)
        return NULL;
    return starting > on_gpu ? too_small_to_start
                             : "the work is too small to repay the copies to a GPU";
}
