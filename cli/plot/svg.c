#include "svg.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "text.h"

/* The shades are from the viridis scale, and the hues from Okabe and Ito's palette. */
static const char style[] =
    "text{font:13px Helvetica,Arial,sans-serif;fill:#1f2328}\n"
    ".title{font-size:16px;font-weight:bold}.faint{fill:#59636e}\n"
    ".middle{text-anchor:middle}.end{text-anchor:end}\n"
    "path{fill:none}.page{fill:#fff}.gap{stroke:#fff}\n"
    ".curve{stroke-width:1.5;stroke-linejoin:round}.dots{stroke-width:6;stroke-linecap:round}\n"
    ".sign{stroke-width:4}.diamond{stroke-width:2}\n"
    ".tolerance{stroke-dasharray:6 4}.start{stroke-dasharray:2 2}\n"
    ".axis{stroke:#59636e}.grid{stroke:#e4e7eb}.ink{stroke:#1f2328}.zero{stroke:#c4c9cf}\n"
    ".shade0{stroke:#8fd744}.shade1{stroke:#35b779}.shade2{stroke:#21918c}\n"
    ".shade3{stroke:#31688e}.shade4{stroke:#443983}.shade5{stroke:#440154}\n"
    ".hue0{stroke:#0072b2}.hue1{stroke:#d55e00}.hue2{stroke:#009e73}\n"
    ".hue3{stroke:#cc79a7}.hue4{stroke:#e69f00}.hue5{stroke:#56b4e9}\n"
    "@media(prefers-color-scheme:dark){\n"
    "text{fill:#e6edf3}.faint{fill:#9198a1}.page{fill:#0d1117}.gap{stroke:#0d1117}\n"
    ".axis{stroke:#9198a1}.grid{stroke:#262c36}.ink{stroke:#e6edf3}.zero{stroke:#3d444d}\n"
    ".shade0{stroke:#3e5ca0}.shade1{stroke:#277f8e}.shade2{stroke:#1fa187}\n"
    ".shade3{stroke:#4ac16d}.shade4{stroke:#a0da39}.shade5{stroke:#fde725}\n"
    ".hue0{stroke:#56b4e9}.hue5{stroke:#f0e442}}\n";

enum { TICK = 5, MOST_LINES = 4 };

/* ---- The file ---- */

static bool is_source(const char *name, const struct stat *file) {
    struct stat source;
    if (!name ||
        (is_standard_input(name) ? fstat(STDIN_FILENO, &source) : stat(name, &source)) != 0)
        return false;
    return source.st_dev == file->st_dev && source.st_ino == file->st_ino;
}

axeb_status claim_plot(cli *c, const char *path, const char *further_input) {
    struct stat file;
    bool exists = strcmp(path, "-") != 0 && stat(path, &file) == 0;
    bool is_stream = is_standard_output(path) || (exists && !S_ISREG(file.st_mode));
    const char *inputs[] = {c->operands[0], c->operands[1], further_input};
    for (size_t k = 0; k < sizeof inputs / sizeof *inputs; k++)
        if (exists && S_ISREG(file.st_mode) && is_source(inputs[k], &file))
            return FAIL(c, AXEB_BAD_ARGUMENT, "--plot %s would overwrite the input %s", path,
                        inputs[k]);
    const char *ending = strrchr(path, '.');
    if (!is_stream && !(ending && strcasecmp(ending, ".svg") == 0))
        return FAIL(c, AXEB_BAD_ARGUMENT, "--plot draws SVG, so end the name \"%s\" in .svg", path);
    TRY(claim_standard_output(c, path));
    return library(c, axeb_write_bytes_check(c->context, path));
}

static axeb_status lack_memory(cli *c) {
    return FAIL(c, AXEB_OUT_OF_MEMORY, "out of host memory for the plot");
}

axeb_status svg_save(cli *c, svg *s, const char *path) {
    bool is_whole = !ferror(s->body);
    is_whole &= fclose(s->body) == 0;
    double height = s->bottom + SVG_MARGIN;
    char *file = NULL;
    int length = !is_whole
                     ? -1
                     : asprintf(&file,
                                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" "
                                "height=\"%.0f\" viewBox=\"0 0 %d %.0f\" role=\"img\">\n%s</svg>\n",
                                SVG_WIDTH, height, SVG_WIDTH, height, s->text);
    free(s->text);
    if (length < 0)
        return lack_memory(c);
    axeb_status status = library(c, axeb_write_bytes(c->context, path, file, (size_t)length));
    free(file);
    return status;
}

void svg_put(svg *s, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(s->body, format, arguments);
    va_end(arguments);
}

/* ---- Text, which is printable by the time it gets here ---- */

static void put_escaped(svg *s, const char *text, size_t bytes) {
    for (size_t k = 0; k < bytes; k++)
        if (strchr("<>&\"'", text[k]))
            svg_put(s, "&#%d;", text[k]);
        else
            fputc(text[k], s->body);
}

static void put_text(svg *s, double x, double y, const char *classes, const char *text,
                     size_t bytes) {
    svg_put(s, "<text x=\"%.1f\" y=\"%.1f\" class=\"%s\">", x, y, classes);
    put_escaped(s, text, bytes);
    svg_put(s, "</text>\n");
}

/* A generous guess, in ems, at the width of the character that starts with this byte. */
static double guess_width(unsigned char byte) {
    if (byte >= 0x80)
        return byte >= 0xE0 ? 1.1 : byte >= 0xC0 ? 0.75 : 0;
    if (strchr("mwMW@%", byte))
        return 1;
    return strchr(" .,:;/()'fijlrt", byte) ? 0.38 : byte >= 'A' && byte <= 'Z' ? 0.78 : 0.62;
}

/* The bytes at the start of the text that fit in so many ems. They end with a whole character. */
static size_t fitting(const char *text, double ems) {
    size_t bytes = 0;
    while (text[bytes] && (ems -= guess_width((unsigned char)text[bytes])) >= 0)
        bytes++;
    return bytes;
}

static const char *format_printable(printable *p, const char *format, va_list arguments) {
    char text[LONGEST_TEXT];
    vsnprintf(text, sizeof text, format, arguments);
    return make_printable(p, text);
}

void svg_label(svg *s, double x, double y, const char *classes, const char *format, ...) {
    printable p;
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_printable(&p, format, arguments);
    va_end(arguments);
    put_text(s, x, y, classes, text, strlen(text));
}

void svg_paragraph(svg *s, double x, const char *classes, const char *format, ...) {
    printable p;
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_printable(&p, format, arguments);
    va_end(arguments);
    for (int line = 0; *text && line < MOST_LINES; line++) {
        size_t bytes = fitting(text, (SVG_WIDTH - SVG_MARGIN - x) / 13);
        const char *blank = text[bytes] ? memrchr(text, ' ', bytes) : NULL;
        if (blank)
            bytes = (size_t)(blank - text);
        s->bottom += SVG_LINE;
        if (text[bytes] && line == MOST_LINES - 1)
            svg_label(s, x, s->bottom, classes, "%.*s…", (int)bytes, text);
        else
            put_text(s, x, s->bottom, classes, text, bytes);
        text += bytes + (blank != NULL);
    }
}

/* The end of a long path says the most, so the heading loses the start. */
axeb_status svg_begin(cli *c, svg *s, const char *title) {
    *s = (svg){.bottom = SVG_MARGIN + 12};
    s->body = open_memstream(&s->text, &s->length);
    if (!s->body)
        return lack_memory(c);
    printable p;
    const char *shown = make_printable(&p, title);
    svg_put(s, "<title>");
    put_escaped(s, shown, strlen(shown));
    svg_put(s, "</title>\n<style>\n%s</style>\n", style);
    svg_put(s, "<rect class=\"page\" width=\"100%%\" height=\"100%%\" rx=\"6\"/>\n");
    while (shown[fitting(shown, (SVG_WIDTH - 2 * SVG_MARGIN) / 18.0)])
        shown += fitting(shown, 1.2);
    svg_label(s, SVG_MARGIN, s->bottom, "title", "%s%s", shown > p.text ? "…" : "", shown);
    s->bottom += 3;
    return AXEB_OK;
}

/* ---- Axes ---- */

void svg_line(svg *s, const char *classes, double x1, double y1, double x2, double y2) {
    svg_put(s, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n", classes, x1, y1, x2, y2);
}

void svg_frame(svg *s, frame f, const char *across, const char *down, double distance) {
    svg_put(s, "<path class=\"axis\" d=\"M%.1f %.1fh%.1fv%.1fh%.1fz\"/>\n", f.left - 0.5,
            f.top - 0.5, f.width + 1, f.height + 1, -f.width - 1);
    s->bottom = f.top + f.height + 42;
    svg_label(s, f.left + f.width / 2, s->bottom, "faint middle", "%s", across);
    svg_put(s, "<g transform=\"translate(%.1f %.1f)rotate(-90)\">", f.left - distance,
            f.top + f.height / 2);
    svg_label(s, 0, 0, "faint middle", "%s", down);
    svg_put(s, "</g>\n");
}

void svg_tick_below(svg *s, frame f, double x, const char *label) {
    double y = f.top + f.height;
    svg_line(s, "axis", x, y, x, y + TICK);
    svg_label(s, x, y + TICK + 15, "middle", "%s", label);
}

void svg_tick_left(svg *s, frame f, double y, const char *label) {
    svg_line(s, "axis", f.left - TICK, y, f.left, y);
    svg_label(s, f.left - TICK - 4, y + 4.5, "end", "%s", label);
}

int64_t round_step(double least) {
    int64_t power = 1;
    while (5 * (double)power < least)
        power *= 10;
    return power * ((double)power >= least ? 1 : 2 * (double)power >= least ? 2 : 5);
}
