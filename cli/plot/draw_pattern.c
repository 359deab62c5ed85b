/* The picture of a matrix: its entries by modulus or, if they are too many, its blocks by count. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "pattern.h"
#include "svg.h"

enum { STORED_ZERO = -1, EMPTY = -2, SWATCH = 16, LEAST_TICK_DISTANCE = 40 };

/* Level k holds the values from from[k] up to the next level's. */
typedef struct scale {
    int levels;
    double from[SVG_SHADES];
} scale;

typedef struct range {
    double least, most;
} range;

/* The nearest number of one significant digit, as it would be read from a file. */
static double round_off(double value) {
    char text[16];
    snprintf(text, sizeof text, "%.0e", value);
    return strtod(text, NULL);
}

/* Even steps of the logarithm, moved to round numbers. */
static scale make_scale(const pattern *p) {
    scale s = {p->most > 0, {p->least}};
    for (int k = 1; k < SVG_SHADES && s.levels > 0; k++) {
        double part = (double)k / SVG_SHADES;
        double from = round_off(pow(p->least, 1 - part) * pow(p->most, part));
        if (from > s.from[s.levels - 1] && from <= p->most)
            s.from[s.levels++] = from;
    }
    return s;
}

static int level_of(const scale *s, double value) {
    if (value <= 0)
        return value < 0 ? EMPTY : STORED_ZERO;
    int level = s->levels - 1;
    while (level > 0 && value < s->from[level])
        level--;
    return level;
}

/* Few levels are spread over all the shades. A single one takes a shade from the middle. */
static void open_path(svg *s, const scale *shades, int level) {
    int last = shades->levels - 1;
    if (level == STORED_ZERO)
        svg_put(s, "<path class=\"zero\"");
    else
        svg_put(s, "<path class=\"shade%d\"",
                last ? level * (SVG_SHADES - 1) / last : SVG_SHADES / 2);
}

/* A run of cells is a stroke one cell thick, which takes a few bytes. Gives their values. */
static range draw_level(svg *s, const pattern *p, const scale *shades, int level) {
    int64_t pen_row = 0, pen_column = 0, runs = 0;
    range r = {INFINITY, -INFINITY};
    for (int64_t i = 0; i < p->down.cells; i++) {
        const double *row = p->cells + i * p->across.cells;
        for (int64_t j = 0; j < p->across.cells; j++) {
            int64_t first = j;
            for (; j < p->across.cells && level_of(shades, row[j]) == level; j++)
                r = (range){fmin(r.least, row[j]), fmax(r.most, row[j])};
            if (j == first)
                continue;
            if (runs++ == 0)
                open_path(s, shades, level), svg_put(s, " d=\"M0 .5");
            svg_put(s, "m%" PRId64 " %" PRId64 "h%" PRId64, first - pen_column, i - pen_row,
                    j - first);
            pen_row = i, pen_column = j;
        }
    }
    if (runs > 0)
        svg_put(s, "\"/>\n");
    return r;
}

static void name_range(svg *s, const pattern *p, range r, double x, double y) {
    int digits = has_blocks(p) && r.most < 1e7 ? 7 : 3;
    if (r.most == 0)
        svg_label(s, x, y, "", "stored zero");
    else if (r.least == r.most)
        svg_label(s, x, y, "", "%.*g", digits, r.least);
    else
        svg_label(s, x, y, "", "%.*g to %.*g", digits, r.least, digits, r.most);
}

/* The cells, and beside them a legend of the levels that occur. Returns the legend's bottom. */
static double draw_cells(svg *s, const pattern *p, frame f) {
    scale shades = make_scale(p);
    range ranges[SVG_SHADES + 1] = {0};
    svg_put(s,
            "<svg x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %g %g\" "
            "preserveAspectRatio=\"none\" shape-rendering=\"crispEdges\">\n",
            f.left, f.top, f.width, f.height, (double)p->across.length / (double)p->across.step,
            (double)p->down.length / (double)p->down.step);
    for (int level = STORED_ZERO; level < shades.levels; level++)
        ranges[level - STORED_ZERO] = draw_level(s, p, &shades, level);
    svg_put(s, "</svg>\n");

    double x = f.left + f.width + SVG_MARGIN, y = f.top + 10;
    svg_label(s, x, y, "faint", has_blocks(p) ? "entries per block" : "modulus");
    if (has_blocks(p))
        svg_label(s, x, y += SVG_LINE, "faint", "of %" PRId64 " × %" PRId64, p->down.step,
                  p->across.step);
    for (int level = shades.levels - 1; level >= STORED_ZERO; level--) {
        range r = ranges[level - STORED_ZERO];
        if (r.least > r.most)
            continue;
        y += SWATCH + 6;
        open_path(s, &shades, level);
        svg_put(s, " stroke-width=\"%d\" d=\"M%.0f %.0fh%d\"/>\n", SWATCH, x, y - 5, SWATCH);
        name_range(s, p, r, x + SWATCH + 8, y);
    }
    return y;
}

/* Lines of the page's colour part large cells from their neighbours. */
static void draw_gaps(svg *s, const pattern *p, frame f) {
    double width = f.width / (double)p->across.cells, height = f.height / (double)p->down.cells;
    if (has_blocks(p) || fmin(width, height) < 7)
        return;
    for (int j = 1; j < p->across.cells; j++)
        svg_line(s, "gap", f.left + j * width, f.top, f.left + j * width, f.top + f.height);
    for (int i = 1; i < p->down.cells; i++)
        svg_line(s, "gap", f.left, f.top + i * height, f.left + f.width, f.top + i * height);
}

static double label_width(side d) {
    return SVG_DIGIT * snprintf(NULL, 0, "%" PRId64, d.length);
}

/* Marks the first index, the last, and the round ones that leave `room` for the labels. */
static void draw_ticks(svg *s, frame f, side d, double start, double room,
                       void (*tick)(svg *, frame, double, const char *)) {
    double pixels = d.pixels / fmax(1, (double)d.length);
    int64_t step = round_step(fmax(room, LEAST_TICK_DISTANCE) / pixels);
    for (int64_t k = 0; k < d.length + step; k += step) {
        int64_t index = k == 0 ? 1 : k < d.length ? k : d.length;
        bool is_end = k == 0 || (index == d.length && d.length > 1);
        double clearance = pixels * fmin((double)(index - 1), (double)(d.length - index));
        if (d.length == 0 || (!is_end && clearance < room))
            continue;
        char label[24];
        snprintf(label, sizeof label, "%" PRId64, index);
        tick(s, f, start + ((double)index - 0.5) * pixels, label);
    }
}

static void draw(svg *s, const matrix *a, const pattern *p) {
    svg_paragraph(s, SVG_MARGIN, "faint", "%" PRId64 " × %" PRId64 ", %" PRId64 " %s entr%s",
                  a->rows, a->cols, a->nnz, a->width == 2 ? "complex" : "real",
                  a->nnz == 1 ? "y" : "ies");
    double distance = label_width(p->down) + 18;
    frame f = {SVG_MARGIN + 10 + distance, s->bottom + 20, p->across.pixels, p->down.pixels};
    double legends_bottom = 0;
    if (a->nnz > 0) {
        legends_bottom = draw_cells(s, p, f);
        draw_gaps(s, p, f);
    }
    draw_ticks(s, f, p->across, f.left, label_width(p->across) + 14, svg_tick_below);
    draw_ticks(s, f, p->down, f.top, SVG_LINE, svg_tick_left);
    svg_frame(s, f, "column", "row", distance);
    s->bottom = fmax(s->bottom, legends_bottom);
}

axeb_status plot_pattern(cli *c, const matrix *a, const char *path) {
    pattern p;
    TRY(find_pattern(c, a, &p));
    svg s;
    axeb_status status = svg_begin(c, &s, c->operands[0]);
    if (status == AXEB_OK) {
        draw(&s, a, &p);
        status = svg_save(c, &s, path);
    }
    free(p.cells);
    return status;
}
