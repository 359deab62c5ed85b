/* A picture that is drawn in memory, from the top down, and then written whole. It brings its own
 * background, light or dark as the viewer prefers, so it can be read on any page. */
#ifndef CLI_SVG_H
#define CLI_SVG_H

#include "cli.h"

enum { SVG_WIDTH = 860, SVG_MARGIN = 24, SVG_LINE = 19, SVG_DIGIT = 8 }; /* in pixels */

/* The classes "shade0" and on run from faint to strong. Those from "hue0" on stay apart for the
 * colour-blind. Both set the stroke. */
enum { SVG_SHADES = 6, SVG_HUES = 6 };

typedef struct svg {
    FILE *body;
    char *text;
    size_t length;
    double bottom; /* of what has been drawn */
} svg;

typedef struct frame {
    double left, top, width, height;
} frame;

/* Checks, before the work, that a picture can go to `path` and would replace no input. */
axeb_status claim_plot(cli *c, const char *path, const char *further_input);

/* After a success, call svg_save(), which frees the picture even if it fails. */
axeb_status svg_begin(cli *c, svg *s, const char *title);
axeb_status svg_save(cli *c, svg *s, const char *path);

/* Markup, as it is. Never pass it text from a user. */
void svg_put(svg *s, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* These take any text. The classes "middle" and "end" align it, and "faint" dims it. A paragraph
 * goes below all else, on up to four lines. */
void svg_label(svg *s, double x, double y, const char *classes, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
void svg_paragraph(svg *s, double x, const char *classes, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

void svg_line(svg *s, const char *classes, double x1, double y1, double x2, double y2);

/* The border, and the names of the axes, the second so far to the left. */
void svg_frame(svg *s, frame f, const char *across, const char *down, double distance);

/* A mark below or left of the frame, with its label. */
void svg_tick_below(svg *s, frame f, double x, const char *label);
void svg_tick_left(svg *s, frame f, double y, const char *label);

/* The least of 1, 2, 5, 10, 20 and so on that is at least `least`. */
int64_t round_step(double least);

#endif
