/* The picture of a solve: its residuals on a logarithmic scale, and what became of it. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "convergence.h"
#include "methods.h"
#include "svg.h"

enum { LEFT = 96, RIGHT = 56, KEY_TEXT = LEFT + 36, MOST_DOTS = 40 };

typedef struct chart {
    svg svg;
    const convergence *record;
    const outcome *outcome;
    frame frame;
    int64_t last;          /* iteration */
    double bottom, top;    /* powers of ten */
    int64_t decades_apart; /* of the marks */
} chart;

/* ---- Axes ---- */

static void make_room_for(chart *h, double residual) {
    if (residual > 0 && isfinite(residual))
        h->bottom = fmin(h->bottom, log10(residual)), h->top = fmax(h->top, log10(residual));
}

static void choose_ranges(chart *h) {
    make_room_for(h, h->outcome->total.relative_residual);
    for (const curve *k = h->record->curves; k < h->record->curves + h->record->curve_count; k++) {
        make_room_for(h, k->tolerance);
        for (int i = 0; i < k->count; i++)
            make_room_for(h, k->points[i].residual);
        h->last = last_iteration(k) > h->last ? last_iteration(k) : h->last;
    }
    if (h->outcome->method != BY_SPARSE)
        h->last = h->outcome->total.iterations;
    h->bottom = floor(h->bottom - 0.5), h->top = ceil(h->top + 0.1);
    h->decades_apart = round_step((h->top - h->bottom) * 30 / h->frame.height);
}

static double x_of(const chart *h, int64_t iteration) {
    const double padding = 12;
    double share = h->last > 0 ? (double)iteration / (double)h->last : 0.5;
    return h->frame.left + padding + share * (h->frame.width - 2 * padding);
}

static double y_of_power(const chart *h, double power) {
    double within = fmin(h->top, fmax(h->bottom, power));
    return h->frame.top + h->frame.height * (h->top - within) / (h->top - h->bottom);
}

/* Zero lies on the bottom edge. */
static double y_of(const chart *h, double residual) {
    return y_of_power(h, log10(residual));
}

static void draw_level(chart *h, const char *classes, double y) {
    svg_line(&h->svg, classes, h->frame.left, y, h->frame.left + h->frame.width, y);
}

static void draw_axes(chart *h) {
    char label[24];
    for (int power = (int)h->bottom; power <= (int)h->top; power++) {
        if (power % h->decades_apart != 0)
            continue;
        snprintf(label, sizeof label, "1e%d", power);
        draw_level(h, "grid", y_of_power(h, power));
        svg_tick_left(&h->svg, h->frame, y_of_power(h, power), power ? label : "1");
    }
    for (int64_t k = 0; k <= h->last; k += round_step((double)h->last / 9)) {
        snprintf(label, sizeof label, "%" PRId64, k);
        svg_tick_below(&h->svg, h->frame, x_of(h, k), label);
    }
    svg_frame(&h->svg, h->frame,
              h->outcome->method == BY_SPARSE ? "iteration" : "steps of refinement",
              "relative residual", LEFT - SVG_MARGIN - 10);
}

/* ---- Curves ---- */

/* The points from `first` to before `end`, which are of one attempt. A few get a dot each. */
static void draw_attempt(chart *h, const point *first, const point *end) {
    svg *s = &h->svg;
    int hue = first->attempt % SVG_HUES;
    svg_put(s, "<path class=\"curve hue%d\" d=\"M", hue);
    for (const point *p = first; p < end; p++)
        svg_put(s, " %.1f,%.1f", x_of(h, p->iteration), y_of(h, p->residual));
    svg_put(s, "\"/>\n");
    if (h->last > MOST_DOTS && end - first > 3)
        return;
    svg_put(s, "<path class=\"dots hue%d\" d=\"", hue);
    for (const point *p = first; p < end; p++)
        svg_put(s, "M%.1f %.1fh.1", x_of(h, p->iteration), y_of(h, p->residual));
    svg_put(s, "\"/>\n");
}

static void draw_curve(chart *h, const curve *k) {
    for (int first = 0, end = 0; first < k->count; first = end) {
        while (end < k->count && k->points[end].attempt == k->points[first].attempt)
            end++;
        draw_attempt(h, k->points + first, k->points + end);
    }
}

static const point *start_of(const convergence *v, int number) {
    for (const curve *k = v->curves; k < v->curves + v->curve_count; k++)
        for (const point *p = k->points; p < k->points + k->count; p++)
            if (p->attempt == number)
                return p;
    return NULL;
}

/* Above the frame, so that colour is not the only way to tell the attempts apart. */
static void number_the_attempts(chart *h) {
    double free_from = 0, top = h->frame.top;
    for (int k = 0; k < h->record->attempt_count; k++) {
        const point *start = start_of(h->record, k);
        if (!start)
            continue;
        double x = x_of(h, start->iteration), label = fmax(x, free_from);
        svg_put(&h->svg, "<path class=\"start hue%d\" d=\"M%.1f %.1fL%.1f %.1fV%.1f\"/>\n",
                k % SVG_HUES, label, top - 9, x, top, y_of(h, start->residual));
        svg_label(&h->svg, label, top - 12, "middle attempt", "%d", k + 1);
        free_from = label + 2 * SVG_DIGIT;
    }
}

static void draw_diamond(svg *s, double x, double y) {
    svg_put(s, "<path class=\"diamond ink\" d=\"M%.1f %.1fm-7 0l7-7 7 7-7 7z\"/>\n", x, y);
}

/* ---- The key. Each sign is drawn beside the line of text that follows it. ---- */

static double height_of_sign(const chart *h) {
    return h->svg.bottom + SVG_LINE - 4;
}

static void draw_sign(chart *h, const char *classes) {
    svg_line(&h->svg, classes, LEFT, height_of_sign(h), KEY_TEXT - 10, height_of_sign(h));
}

static void name_attempt(chart *h, int k) {
    const attempt *t = &h->record->attempts[k];
    char classes[24], number[16] = "";
    snprintf(classes, sizeof classes, "sign hue%d", k % SVG_HUES);
    if (h->record->attempt_count > 1)
        snprintf(number, sizeof number, "%d: ", k + 1);
    if (t->has_begun)
        draw_sign(h, classes);
    bool has_precond = strcmp(t->precond, "none") != 0;
    const char *remark = !t->has_begun ? ", which ended in its set-up"
                         : !strcmp(t->method, "direct")
                             ? ", where an iteration is a solve with the factors"
                             : "";
    svg_paragraph(&h->svg, KEY_TEXT, "", "%s%s%s%s%s", number, t->method,
                  has_precond ? " with " : "", has_precond ? t->precond : "", remark);
}

/* With --atol, each column may have its own. */
static void draw_tolerances(chart *h) {
    double least = INFINITY, most = 0;
    for (int k = 0; k < h->record->curve_count; k++) {
        double tolerance = h->record->curves[k].tolerance;
        if (tolerance > 0 && isfinite(tolerance) && fabs(tolerance - most) > 1e-9 * tolerance) {
            draw_level(h, "tolerance ink", y_of(h, tolerance));
            least = fmin(least, tolerance), most = fmax(most, tolerance);
        }
    }
    if (least > most)
        return;
    draw_sign(h, "tolerance ink");
    if (least == most)
        svg_paragraph(&h->svg, KEY_TEXT, "", "tolerance, %.3g", most);
    else
        svg_paragraph(&h->svg, KEY_TEXT, "", "tolerances, %.3g to %.3g", least, most);
}

static void draw_check(chart *h) {
    const outcome *o = h->outcome;
    double residual = o->total.relative_residual;
    if (isnan(residual))
        return;
    draw_diamond(&h->svg, x_of(h, h->last), y_of(h, residual));
    draw_diamond(&h->svg, LEFT + 13, height_of_sign(h));
    svg_paragraph(&h->svg, KEY_TEXT, "",
                  "%s residual of x, recomputed from A and b: %.2e; backward error %.2e",
                  o->system.b.count > 1 ? "worst" : "final", residual, o->total.backward_error);
}

/* ---- Words ---- */

static void tell_result(const cli *c, chart *h, axeb_status solved) {
    const outcome *o = h->outcome;
    const matrix *a = &o->system.a;
    svg_paragraph(&h->svg, SVG_MARGIN, "faint",
                  "%" PRId64 " × %" PRId64 ", %" PRId64 " entries, %" PRId64
                  " right-hand side%s, on %s",
                  a->rows, a->cols, a->nnz, o->system.b.count, plural(o->system.b.count),
                  o->placement.device);
    if (solved != AXEB_OK)
        svg_paragraph(&h->svg, SVG_MARGIN, "", "Not solved: %s", c->message);
    else if (o->method != BY_SPARSE)
        svg_paragraph(&h->svg, SVG_MARGIN, "", "Solved by %s", o->total.method);
    else
        svg_paragraph(&h->svg, SVG_MARGIN, "", "Solved in %" PRId64 " iteration%s%s",
                      o->total.iterations, plural(o->total.iterations),
                      o->system.b.count > 1 ? " in all" : "");
    if (*o->words.warning)
        svg_paragraph(&h->svg, SVG_MARGIN, "", "Warning: %s", o->words.warning);
}

static void tell_notes(chart *h) {
    svg *s = &h->svg;
    const convergence *v = h->record;
    s->bottom += 8;
    if (h->outcome->method != BY_SPARSE && !isnan(h->outcome->total.relative_residual))
        svg_paragraph(s, SVG_MARGIN, "faint",
                      "A dense factorization has no curve. Its answer is judged by the backward "
                      "error, which must be at rounding level.");
    if (v->columns > MOST_CURVES)
        svg_paragraph(s, SVG_MARGIN, "faint",
                      "The curves are of the %d right-hand sides that took the most iterations.",
                      v->curve_count);
    char line[LONGEST_LINE];
    for (const char *rest = h->outcome->words.account; (rest = take_line(rest, line));) {
        svg_label(s, SVG_MARGIN, s->bottom + SVG_LINE, "faint", "•");
        svg_paragraph(s, SVG_MARGIN + 12, "faint", "%s", line);
    }
}

static void draw_chart(chart *h) {
    const convergence *v = h->record;
    h->frame = (frame){LEFT, h->svg.bottom + (v->attempt_count > 1 ? 40 : 20),
                       SVG_WIDTH - LEFT - RIGHT, v->curve_count > 0 ? 360 : 160};
    choose_ranges(h);
    draw_axes(h);
    if (v->attempt_count > 1)
        number_the_attempts(h);
    for (int k = 0; k < v->curve_count; k++)
        draw_curve(h, &v->curves[k]);
    h->svg.bottom += 6;
    for (int k = 0; k < v->attempt_count; k++)
        name_attempt(h, k);
    draw_tolerances(h);
    draw_check(h);
}

axeb_status plot_convergence(cli *c, const outcome *o, axeb_status solved, const char *path) {
    convergence_finish(o->convergence);
    chart h = {.record = o->convergence, .outcome = o};
    TRY(svg_begin(c, &h.svg, c->operands[0]));
    tell_result(c, &h, solved);
    if (h.record->curve_count > 0 || !isnan(o->total.relative_residual))
        draw_chart(&h);
    else
        svg_paragraph(&h.svg, SVG_MARGIN, "", "It ended before there was a residual to draw.");
    tell_notes(&h);
    return svg_save(c, &h.svg, path);
}
