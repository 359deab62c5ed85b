/* axeb info */
#include <inttypes.h>
#include <math.h>

#include "plot/pattern.h"
#include "plot/svg.h"
#include "survey.h"

enum { PLOT };

/* What the file says of itself. All zeros until it is read. */
typedef struct origin {
    const char *file_format;
    axeb_format format;
    int64_t sides;
} origin;

static const char *advice(axeb_format format, const matrix *a, const survey *s) {
    if (a->rows != a->cols)
        return "not square, so axeb solve takes QR, for least squares or the least norm";
    if (s->empty_rows > 0)
        return "singular, since a row is empty";
    if (format.layout == AXEB_ARRAY)
        return "dense, so --method lu is the default, or refine where that is faster";
    if (s->missing_diagonal > 0)
        return "gaps in the diagonal stop plain ilu0 and jacobi, so leave the choice to axeb solve";
    if (s->zero_diagonal > 0)
        return "zeros on the diagonal stop jacobi, and may stop plain ilu0; axeb solve works round "
               "them";
    bool self_adjoint = s->symmetry == (a->width == 2 ? AXEB_HERMITIAN : AXEB_SYMMETRIC);
    if (self_adjoint && s->positive_diagonal == a->rows)
        return "may be positive definite; if so, --method cg applies";
    return "--method bicgstab, gmres and direct apply";
}

static void report_info(const cli *c, const origin *o, const matrix *a, const survey *s) {
    report_matrix(c, c->operands[0], a);
    report_line(c, "format", "%s", o->file_format);
    report_line(c, "stored as", "%s %s %s", axeb_layout_name(o->format.layout),
                axeb_field_name(o->format.field), axeb_symmetry_name(o->format.symmetry));
    if (o->sides > 0)
        report_line(c, "b", "%" PRId64 " right-hand side%s in the file", o->sides,
                    plural(o->sides));
    report_line(c, "symmetry", "values %s, pattern %s",
                s->symmetry == AXEB_GENERAL ? "unsymmetric" : axeb_symmetry_name(s->symmetry),
                s->symmetric_pattern ? "symmetric" : "unsymmetric");
    report_line(c, "norm", "%.16g (Frobenius)", s->frobenius);
    report_line(c, "values", "moduli from %.3g to %.3g, and %" PRId64 " stored zeros", s->smallest,
                s->largest, s->stored_zeros);
    report_line(c, "diagonal", "%" PRId64 " positive, %" PRId64 " zero (%" PRId64 " not stored)",
                s->positive_diagonal, s->zero_diagonal, s->missing_diagonal);
    report_line(c, "rows",
                "%" PRId64 " diagonally dominant, %" PRId64 " empty; the longest has %" PRId64
                " entries",
                s->dominant_rows, s->empty_rows, s->longest_row);
    report_line(c, "bandwidth", "%" PRId64 " below the diagonal, %" PRId64 " above",
                s->lower_bandwidth, s->upper_bandwidth);
    report_line(c, "solving", "%s", advice(o->format, a, s));
}

static void json_fixed_keys(json *j, const origin *o, const matrix *a, double frobenius) {
    json_sizes(j, a);
    json_text(j, "format", o->file_format);
    json_text(j, "layout", axeb_layout_name(o->format.layout));
    json_text(j, "field", axeb_field_name(o->format.field));
    json_text(j, "symmetry", axeb_symmetry_name(o->format.symmetry));
    json_count(j, "right_hand_sides", o->file_format ? o->sides : -1);
    json_number(j, "norm_frobenius", frobenius);
}

static void json_survey(json *j, const survey *s) {
    json_text(j, "value_symmetry", axeb_symmetry_name(s->symmetry));
    json_truth(j, "symmetric_pattern", s->symmetric_pattern);
    json_number(j, "smallest_modulus", s->smallest);
    json_number(j, "largest_modulus", s->largest);
    json_count(j, "stored_zeros", s->stored_zeros);
    json_count(j, "zero_diagonal", s->zero_diagonal);
    json_count(j, "missing_diagonal", s->missing_diagonal);
    json_count(j, "positive_diagonal", s->positive_diagonal);
    json_count(j, "dominant_rows", s->dominant_rows);
    json_count(j, "empty_rows", s->empty_rows);
    json_count(j, "longest_row", s->longest_row);
    json_count(j, "lower_bandwidth", s->lower_bandwidth);
    json_count(j, "upper_bandwidth", s->upper_bandwidth);
}

static axeb_status describe(cli *c, axeb_data *data) {
    origin o = {axeb_data_file_format(data), axeb_data_format(data), 0};
    TRY(count_sides(c, data, &o.sides));
    matrix a;
    TRY(view_as_stored(c, data, &a));
    survey s = survey_matrix(&a);
    report_info(c, &o, &a, &s);
    const char *plot = c->flags[PLOT];
    axeb_status status = plot ? plot_pattern(c, &a, plot) : AXEB_OK;
    if (plot && status == AXEB_OK)
        report_line(c, "plot", "written to %s", plot);
    if (report_json(c, status)) {
        json_fixed_keys(&c->json, &o, &a, s.frobenius);
        json_survey(&c->json, &s);
        json_text(&c->json, "plot", status == AXEB_OK ? plot : NULL);
    }
    return status;
}

static axeb_status run(cli *c) {
    if (c->flags[PLOT])
        TRY(claim_plot(c, c->flags[PLOT], NULL));
    axeb_data *data = NULL;
    TRY(load_input(c, c->operands[0], 0, &data));
    axeb_status status = describe(c, data);
    axeb_data_destroy(data);
    return status;
}

static void report_nothing(json *j) {
    json_fixed_keys(j, &(origin){0}, &(matrix){0}, NAN);
}

const command info_command = {
    .name = "info",
    .usage = "info A",
    .summary = "describe a matrix",
    .details = "Gives A's format, size, norm, symmetry and diagonal, what they mean for a solver,\n"
               "and how many right-hand sides came with it.\n"
               "Counts are of both triangles, after duplicates are summed.\n",
    .least_operands = 1,
    .most_operands = 1,
    .flags = {[PLOT] = {"plot", "FILE", NULL, "draw the pattern in this .svg"}},
    .run = run,
    .report_nothing = report_nothing,
};
