#include "dense.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char type_letters[] = "sdcz";

static bool starts_with_type(const char *text) {
    return text[0] && strchr(type_letters, text[0]) && text[1] == ':';
}

/* The size at *text, which moves past it; or 0. The bound keeps a matrix's bytes in range. */
static int64_t read_size(const char **text) {
    enum { MOST = 1 << 28 };
    if (!isdigit((unsigned char)**text))
        return 0;
    char *end;
    int64_t n = strtoll(*text, &end, 10);
    *text = end;
    return n > MOST ? 0 : n;
}

int64_t size_in(const char *name) {
    if (!starts_with_type(name))
        return 0;
    name += 2;
    int64_t n = read_size(&name);
    return *name ? 0 : n;
}

bool shape_in(const char *text, int64_t *rows, int64_t *cols) {
    if (!starts_with_type(text))
        return false;
    text += 2;
    *rows = read_size(&text);
    *cols = *text++ == 'x' ? read_size(&text) : 0;
    return *rows && *cols && !*text;
}

bool names_shape(const char *text) {
    int64_t rows, cols;
    return shape_in(text, &rows, &cols);
}

axeb_type type_in(const char *name) {
    return (axeb_type)(AXEB_FLOAT + (strchr(type_letters, name[0]) - type_letters));
}

bool names_random_matrix(const char *text) {
    return size_in(text) > 0;
}

/* LAPACK's bound of 30 n roundings would pass any x for a large matrix of floats. */
double lu_tolerance(axeb_type type, int64_t n) {
    return (10 + (double)n / 10) * epsilon_of(type);
}
