/* Minus the Laplacian, integrated over the cells of a spherical shell, as POT3D's preconditioner
 * receives it. Radial faces grow geometrically from 1 to 2.5, and the angles are uniform. */
#include <math.h>

#include "assembly/assemble.h"
#include "generate.h"

typedef struct shell {
    int64_t radial, polar, azimuthal; /* cells */
    double polar_width, azimuthal_width;
    double *radii; /* of the radial faces */
} shell;

/* Beyond either end, the width is that of the cell beside it. */
static double radial_width(const shell *s, int64_t i) {
    if (i < 0)
        i = 0;
    if (i == s->radial)
        i--;
    return s->radii[i + 1] - s->radii[i];
}

static double middle_sine(const shell *s, int64_t j) {
    return sin(((double)j + 0.5) * s->polar_width);
}

/* What the face below cell (i, j) conducts, in each direction. Both of a face's cells get the same
 * bits, so the matrix is exactly symmetric. */
static double radial_face(const shell *s, int64_t i, int64_t j) {
    double distance = (radial_width(s, i - 1) + radial_width(s, i)) / 2;
    return s->radii[i] * s->radii[i] * middle_sine(s, j) * s->polar_width * s->azimuthal_width /
           distance;
}

static double polar_face(const shell *s, int64_t i, int64_t j) {
    return radial_width(s, i) * s->azimuthal_width * sin((double)j * s->polar_width) /
           s->polar_width;
}

static double azimuthal_face(const shell *s, int64_t i, int64_t j) {
    return radial_width(s, i) * s->polar_width / (middle_sine(s, j) * s->azimuthal_width);
}

static void append(axeb_data *d, int64_t own, int64_t column, double value) {
    int64_t k = d->offsets[own + 1]++;
    d->columns[k] = (int32_t)column;
    d->values[k] = value;
}

/* Row `own` of d is that `row` of the whole, and cell (i, j) of its layer. */
static void fill_row(axeb_data *d, const shell *s, int64_t own, int64_t row, int64_t i, int64_t j) {
    int64_t layer = s->radial * s->polar;
    double inner = radial_face(s, i, j), outer = radial_face(s, i + 1, j);
    double north = polar_face(s, i, j), south = polar_face(s, i, j + 1);
    double around = azimuthal_face(s, i, j);

    d->offsets[own + 1] = d->offsets[own];
    append(d, own, (row + d->cols - layer) % d->cols, -around);
    if (j > 0)
        append(d, own, row - s->radial, -north);
    if (i > 0)
        append(d, own, row - 1, -inner);
    append(d, own, row, inner + outer + north + south + 2 * around);
    if (i + 1 < s->radial)
        append(d, own, row + 1, -outer);
    if (j + 1 < s->polar)
        append(d, own, row + s->radial, -south);
    append(d, own, (row + layer) % d->cols, -around);
}

axeb_status generate_sphere(axeb_data *d, const int64_t *sizes, int64_t first) {
    shell s = {.radial = sizes[0] - 2, .polar = sizes[1] - 2, .azimuthal = sizes[2] - 2};
    s.polar_width = M_PI / (double)s.polar;
    s.azimuthal_width = 2 * M_PI / (double)s.azimuthal;
    TRY(data_take_sparse(d, 7 * d->rows));
    TRY(TAKE(&d->arena, s.radii, s.radial + 1));
    int64_t i = first % s.radial, j = first / s.radial % s.polar;
    for (int64_t face = 0; face <= s.radial; face++)
        s.radii[face] = pow(2.5, (double)face / (double)s.radial);
    for (int64_t own = 0; own < d->rows; own++) {
        fill_row(d, &s, own, first + own, i, j);
        if (++i == s.radial)
            i = 0, j = (j + 1) % s.polar;
    }
    arena_drop(&d->arena, s.radii);
    return tidy_rows(d); /* the azimuth wraps around */
}
