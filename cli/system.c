#include "system.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "options.h"
#include "ranks.h"

method method_for(const cli *c, const linear_system *s) {
    if (names_sparse_method(c))
        return BY_SPARSE;
    if (names_lu(c))
        return BY_LU;
    if (option_is(c, "method", "qr") || s->a.rows != s->a.cols)
        return BY_QR;
    return s->format.layout == AXEB_ARRAY ? BY_LU : BY_SPARSE;
}

static axeb_status check_shape(cli *c, const linear_system *s, const char *name) {
    method m = method_for(c, s);
    const char *work = m == BY_LU                         ? "LU"
                       : option_is(c, "method", "direct") ? "a sparse direct solve"
                                                          : "a Krylov method";
    if (m == BY_QR || require_square(c, name, &s->a, work) == AXEB_OK)
        return AXEB_OK;
    return FAIL(c, AXEB_BAD_ARGUMENT, "use --method qr");
}

static axeb_status load_matrix(cli *c, linear_system *s, const char *name) {
    if (c->ranks)
        return c->ranks->load(c, s);
    TRY(load_input(c, name, 0, &s->data));
    s->format = axeb_data_format(s->data);
    s->sides.format = axeb_data_format(axeb_data_sides(s->data));
    TRY(count_sides(c, s->data, &s->sides.count));
    return view_as_stored(c, s->data, &s->a);
}

/* The sides in A's file are as long as its columns, so they may not suit its transpose. */
static b_source source_of_b(const linear_system *s, const char *b) {
    if (b)
        return FROM_OPERAND;
    return s->sides.count > 0 && equations(s) == s->a.rows ? FROM_MATRIX_FILE : FROM_ONES;
}

static axeb_status load_vectors(cli *c, const char *name, int64_t length, vectors *v) {
    return name ? load_input(c, name, length, &v->data) : AXEB_OK;
}

static bool is_complex(axeb_format format) {
    return format.field == AXEB_FIELD_COMPLEX;
}

/* If one input is complex, all become so. */
static axeb_status load_alike(cli *c, linear_system *s, const char *a, const char *b,
                              const char *guess) {
    if (is_standard_input(a) + is_standard_input(b) + is_standard_input(guess) > 1)
        return FAIL(c, AXEB_BAD_ARGUMENT, "only one input can come from standard input");
    TRY(load_matrix(c, s, a));
    TRY(load_vectors(c, b, equations(s), &s->b));
    TRY(load_vectors(c, guess, unknowns(s), &s->guess));
    s->b_source = source_of_b(s, b);

    bool uses_sides = s->b_source == FROM_MATRIX_FILE;
    bool any_complex = is_complex(s->format) || is_complex(axeb_data_format(s->guess.data)) ||
                       is_complex(uses_sides ? s->sides.format : axeb_data_format(s->b.data));
    axeb_data *inputs[] = {s->data, uses_sides ? axeb_data_sides(s->data) : s->b.data,
                           s->guess.data};
    for (size_t k = 0; k < sizeof inputs / sizeof inputs[0]; k++)
        if (inputs[k] && any_complex)
            TRY(library(c, axeb_data_make_complex(inputs[k])));
    if (!is_spread(s) && any_complex && !is_complex(s->format))
        return view_as_stored(c, s->data, &s->a);
    s->a.width = any_complex ? 2 : 1;
    return AXEB_OK;
}

/* The size is checked before a dense view is made, which for a wrong file could be
 * immense. A single row is laid out like a column. */
static axeb_status view_vectors(cli *c, const linear_system *s, const char *name, vectors *v) {
    int64_t n = equations(s);
    matrix shape;
    TRY(view_as_stored(c, v->data, &shape));
    bool is_row = shape.rows == 1 && shape.cols == n;
    if (!is_row && shape.rows != n)
        return FAIL(c, AXEB_BAD_ARGUMENT,
                    "%s is %" PRId64 " x %" PRId64 ", but the %s is %" PRId64 " x %" PRId64
                    " and needs columns of length %" PRId64,
                    name, shape.rows, shape.cols, s->transposed ? "transposed matrix" : "matrix", n,
                    unknowns(s), n);
    if (!is_row && shape.cols == 0)
        return FAIL(c, AXEB_BAD_ARGUMENT, "%s has no columns", name);
    axeb_dense view;
    TRY(library(c, axeb_data_dense(v->data, &view)));
    v->values = view.values;
    v->count = is_row ? 1 : view.cols;
    return AXEB_OK;
}

/* A copy, since they outlive A's arrays. */
static axeb_status take_sides(cli *c, linear_system *s) {
    int64_t values = s->a.rows * s->sides.count * s->a.width;
    s->own_b = allocate(c, values, sizeof *s->own_b);
    if (!s->own_b)
        return AXEB_OUT_OF_MEMORY;
    s->b = (vectors){.values = s->own_b, .count = s->sides.count};
    if (is_spread(s))
        return c->ranks->gather_sides(c, s);
    axeb_dense view;
    TRY(library(c, axeb_data_dense(axeb_data_sides(s->data), &view)));
    if (values > 0)
        memcpy(s->own_b, view.values, (size_t)values * sizeof *s->own_b);
    return AXEB_OK;
}

axeb_status system_sum_rows(cli *c, linear_system *s, int64_t first_row) {
    const matrix *a = &s->a;
    s->own_b = allocate(c, equations(s) * a->width, sizeof *s->own_b);
    if (!s->own_b)
        return AXEB_OUT_OF_MEMORY;
    if (is_spread(s))
        TRY(c->ranks->sum_rows(c, s));
    else
        add_rows(a, s->transposed, s->own_b);
    for (int64_t k = 0; k < equations(s) * a->width; k++)
        if (!isfinite(s->own_b[k]))
            return FAIL(c, AXEB_NON_FINITE,
                        "the sum of %s %" PRId64
                        " overflows, so b cannot be A times ones; give a B",
                        s->transposed ? "column" : "row", first_row + k / a->width + 1);
    s->b = (vectors){.values = s->own_b, .count = 1};
    return AXEB_OK;
}

axeb_status system_load(cli *c, linear_system *s, const char *a, const char *b, const char *guess) {
    TRY(load_alike(c, s, a, b, guess));
    TRY(check_shape(c, s, a));
    if (s->b_source == FROM_MATRIX_FILE)
        TRY(take_sides(c, s));
    if (is_spread(s) && !s->spread.by_rows)
        TRY(c->ranks->deal_out(c, s));
    if (s->b_source == FROM_OPERAND)
        TRY(view_vectors(c, s, b, &s->b));
    else if (s->b_source == FROM_ONES && s->spread.by_rows)
        s->b.count = 1; /* each rank will sum its own rows */
    else if (s->b_source == FROM_ONES)
        TRY(system_sum_rows(c, s, 0));
    if (guess && method_for(c, s) == BY_SPARSE) /* the others refuse it */
        TRY(view_vectors(c, s, guess, &s->guess));
    if (s->guess.count > 1 && s->guess.count != s->b.count)
        return FAIL(c, AXEB_BAD_ARGUMENT,
                    "%s has %" PRId64 " columns, but the right-hand side has %" PRId64, guess,
                    s->guess.count, s->b.count);
    return AXEB_OK;
}

void system_drop_matrix(linear_system *s) {
    axeb_data_destroy(s->data);
    s->data = NULL;
    s->a = (matrix){.rows = s->a.rows, .cols = s->a.cols, .nnz = s->a.nnz, .width = s->a.width};
}

void system_free(linear_system *s) {
    axeb_data_destroy(s->data);
    axeb_data_destroy(s->b.data);
    axeb_data_destroy(s->guess.data);
    free(s->own_b);
}

const double *system_column(const linear_system *s, const vectors *v, int64_t k) {
    return v->count > 1 ? v->values + k * s->a.rows * s->a.width : v->values;
}

axeb_dense system_b(const linear_system *s) {
    return packed(&s->a, equations(s), s->b.count, (double *)s->b.values);
}

axeb_dense system_x(const linear_system *s, double *values) {
    return packed(&s->a, unknowns(s), s->b.count, values);
}
