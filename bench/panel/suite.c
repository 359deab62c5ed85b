/* The panel suite: the rates of the two kernels on which scaling_model.py rests. */
#include "common/ceilings.h"
#include "common/contest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const phase_names[] = {"factor"};

static const char *const cpu_cases[] = {"d:3000x96", "d:20000x96", "d:3000x240", "d:20000x240",
                                        NULL};
static const char *const gpu_cases[] = {
    "d:4000x256",    "d:16000x256",   "d:64000x256",    "d:256000x256",
    "d:1024000x256", "d:4000x512",    "d:16000x512",    "d:64000x512",
    "d:256000x512",  "d:1024000x512", "d:4000x1024",    "d:16000x1024",
    "d:64000x1024",  "d:256000x1024", "d:1024000x1024", NULL};

typedef struct panel {
    const session *session;
    axeb_context *context;
    axeb_dense a;
    int *pivots;    /* on the host */
    double *v, *av; /* likewise: a seeded vector, and its product with the seeded panel */
    double error;
} panel;

static bool parse_name(const char *name, int64_t *rows, int64_t *cols) {
    return shape_in(name, rows, cols) && type_in(name) == AXEB_DOUBLE && *cols <= *rows;
}

static bool names_panel(const char *text) {
    int64_t rows, cols;
    return parse_name(text, &rows, &cols);
}

/* y = A x, for vectors on the host. */
static outcome multiply(const panel *p, const double *x, double *y) {
    const device *d = &p->session->device;
    axeb_dense in = device_matrix(d, AXEB_DOUBLE, p->a.cols, 1);
    axeb_dense out = device_matrix(d, AXEB_DOUBLE, p->a.rows, 1);
    d->memory->copy(in.values, x, dense_bytes(in));
    d->memory->clear(out.values, dense_bytes(out));
    outcome ending = p->session->library->subtract_product(p->a, in, out);
    d->memory->copy(y, out.values, dense_bytes(out));
    for (int64_t i = 0; i < out.rows; i++)
        y[i] = -y[i];
    device_release(d, (void *[]){in.values, out.values}, 2);
    return ending;
}

/* y = L U v. The top block holds both triangles, so its rows are done on the host. */
static outcome multiply_factors(const panel *p, double *y) {
    size_t w = (size_t)p->a.cols, column_bytes = w * sizeof(double);
    double *top = allocate(w * column_bytes), *uv = allocate(column_bytes);
    for (size_t j = 0; j < w; j++) {
        const double *column = (const double *)p->a.values + j * (size_t)p->a.stride;
        p->session->device.memory->copy(top + j * w, column, column_bytes);
        for (size_t i = 0; i <= j; i++)
            uv[i] += top[i + j * w] * p->v[j];
    }
    outcome ending = multiply(p, uv, y);
    memcpy(y, uv, column_bytes);
    for (size_t j = 0; j < w; j++)
        for (size_t i = j + 1; i < w; i++)
            y[i] += top[i + j * w] * uv[j];
    free(top);
    free(uv);
    return ending;
}

static outcome undo_swaps(const panel *p, double *y) {
    for (int64_t k = p->a.cols - 1; k >= 0; k--) {
        if (p->pivots[k] <= k || p->pivots[k] > p->a.rows)
            return WRONG;
        double kept = y[k];
        y[k] = y[p->pivots[k] - 1];
        y[p->pivots[k] - 1] = kept;
    }
    return DONE;
}

/* The norms of A and v are the expected ones: each entry has the variance 1/12. */
static outcome check(void *user) {
    panel *p = user;
    double *y = allocate((size_t)p->a.rows * sizeof *y), squares = 0;
    outcome ending = multiply_factors(p, y);
    if (ending == DONE)
        ending = undo_swaps(p, y);
    for (int64_t i = 0; i < p->a.rows; i++)
        squares += (y[i] - p->av[i]) * (y[i] - p->av[i]);
    free(y);
    TRY(ending);
    p->error = 12 * sqrt(squares / (double)p->a.rows) / (double)p->a.cols;
    return p->error <= lu_tolerance(AXEB_DOUBLE, p->a.cols) ? DONE : WRONG;
}

static outcome restore(void *user) {
    const panel *p = user;
    p->session->device.memory->draw((random_reals){p->a.values, false, dense_reals(p->a), 0});
    return DONE;
}

static outcome factor(void *user) {
    const panel *p = user;
    return axeb_outcome(p->context,
                        axeb_getrf(p->context, &p->a, &(axeb_pivots){32, p->pivots}, NULL));
}

static outcome warm_up(void *user) {
    panel *p = user;
    draw_on_host((random_reals){p->v, false, (uint64_t)p->a.cols, dense_reals(p->a)});
    TRY(restore(p));
    TRY(multiply(p, p->v, p->av));
    return factor(p);
}

/* As a grid factors it: in one piece, and without scans. */
static figures measure(const session *s, int64_t rows, int64_t cols) {
    panel p = {s,
               context_on(&s->device),
               device_matrix(&s->device, AXEB_DOUBLE, rows, cols),
               .pivots = allocate((size_t)cols * sizeof(int)),
               .v = allocate((size_t)cols * sizeof(double)),
               .av = allocate((size_t)rows * sizeof(double)),
               .error = NAN};
    set_count(p.context, "block", (int)cols);
    require(p.context, axeb_set_option(p.context, "no-checks", "on"));
    trial t = {warm_up, restore, factor, check, &p, .calls = 1};
    time_trials(&s->device, &t, 1, s->args.repeat);

    axeb_context_destroy(p.context);
    s->device.memory->release(p.a.values);
    free(p.pivots);
    free(p.v);
    free(p.av);
    return (figures){t.outcome, t.ms, p.error, .iterations = NAN};
}

static void run_case(const session *s, output *out, const char *name, const char *source) {
    int64_t rows, cols;
    if (!parse_name(source, &rows, &cols))
        die(EXIT_USAGE, "a panel is a name such as d:9000x256, not \"%s\"", source);
    result r = no_result(name, 0);
    r.ours = measure(s, rows, cols);

    int64_t side = s->device.space == AXEB_GPU ? 16384 : large_product_size(&s->device);
    double rate = measure_product(s, AXEB_DOUBLE, rows < side ? rows : side, cols);
    r.flops = (double)(cols * cols) * ((double)rows - (double)cols / 3);
    r.floor_ms = r.flops / rate;
    note_number(&r, "product_tflops", round(rate / 1e6) / 1e3);
    output_result(out, &r);
}

const suite panel_suite = {.name = "panel",
                           .has_no_rival = true,
                           .phases = phase_names,
                           .phase_count = COUNT(phase_names),
                           .cpu_cases = cpu_cases,
                           .gpu_cases = gpu_cases,
                           .is_case_name = names_panel,
                           .run_case = run_case,
                           DENSE_SUITE};
