/* axeb factor */
#include "factor.h"

#include <math.h>
#include <string.h>

#include "options.h"

enum { PREFIX };

typedef struct kind {
    const char *name, *work;
    const char *parts[PARTS + 1]; /* these two are NULL-ended */
    const char *const *refused[4];
    axeb_status (*run)(cli *c, factoring *f);
} kind;

static const char *const solve_options[] = {"method", "rtol", "atol", "profile", NULL};

enum { LU, QR, ILU0, KINDS };

static const kind kinds[KINDS] = {
    {"lu", "axeb factor lu", {"L", "U", "P"}, {solve_options}, factor_lu},
    {"qr", "axeb factor qr", {"Q", "R"}, {solve_options, lu_options}, factor_qr},
    {"ilu0",
     "axeb factor ilu0",
     {"L", "U", "P"},
     {dense_options, lu_options, ilu_options},
     factor_ilu},
};

static const kind *kind_named(const char *name) {
    for (const kind *k = kinds; k < kinds + KINDS; k++)
        if (strcmp(k->name, name) == 0)
            return k;
    return NULL;
}

static axeb_status check_options(cli *c, const kind *k) {
    TRY(refuse_options(c, grid_options, "axeb factor"));
    if (k != &kinds[ILU0])
        TRY(refuse_sparse_options(c, k->work));
    for (const char *const *const *keys = k->refused; *keys; keys++)
        TRY(refuse_options(c, *keys, k->work));
    return AXEB_OK;
}

static axeb_status claim_paths(cli *c, const kind *k, factoring *f) {
    if (!c->flags[PREFIX])
        return FAIL(c, AXEB_BAD_ARGUMENT, "name the output files with -o PREFIX");
    if (strcmp(c->flags[PREFIX], "-") == 0)
        return FAIL(c, AXEB_BAD_ARGUMENT,
                    "several files cannot go to standard output; give -o a name");
    for (int p = 0; k->parts[p]; p++) {
        if (snprintf(f->paths[p], PATH_MAX, "%s.%s.mtx", c->flags[PREFIX], k->parts[p]) >= PATH_MAX)
            return FAIL(c, AXEB_WRITE_ERROR, "the prefix is too long for a file's name");
        TRY(claim_output(c, f->paths[p]));
    }
    return AXEB_OK;
}

axeb_status view_dense(cli *c, factoring *f, axeb_dense *a) {
    TRY(view_as_stored(c, f->data, &f->a));
    report_matrix(c, f->name, &f->a);
    return library(c, axeb_data_dense(f->data, a));
}

static axeb_status factor(cli *c, const kind *k, factoring *f) {
    TRY(check_options(c, k));
    TRY(claim_paths(c, k, f));
    TRY(load_input(c, f->name, 0, &f->data));
    return k->run(c, f);
}

static void json_errors(json *j, const factoring *f) {
    json_number(j, "orthogonality_error", f->orthogonality_error);
    json_number(j, "relative_residual", f->relative_residual);
    json_open(j, "seconds", '{');
    json_number(j, "factor", f->factor_seconds);
    json_number(j, "check", f->check_seconds);
    json_close(j, '}');
}

static void json_factoring(json *j, const kind *k, const factoring *f) {
    json_placement(j, &f->placement);
    json_sizes(j, &f->a);
    if (k == &kinds[QR])
        json_errors(j, f);
    else
        json_count(j, "zero_pivot_row", f->zero_pivot_row);
    for (int p = 0; k->parts[p]; p++)
        json_text(j, k->parts[p], f->written[p] ? f->paths[p] : NULL);
}

static axeb_status run(cli *c) {
    const kind *k = kind_named(c->operands[0]);
    if (!k)
        return FAIL(c, AXEB_BAD_ARGUMENT, "unknown factorization \"%s\"; usage: axeb %s",
                    c->operands[0], c->command->usage);
    factoring f = {.name = c->operands[1],
                   .zero_pivot_row = -1,
                   .orthogonality_error = NAN,
                   .relative_residual = NAN};
    axeb_status status = factor(c, k, &f);
    for (int p = 0; k->parts[p]; p++)
        if (f.written[p])
            report_line(c, k->parts[p], "written to %s", f.paths[p]);
    if (report_json(c, status))
        json_factoring(&c->json, k, &f);
    axeb_data_destroy(f.data);
    return status;
}

static bool uses_option(const char *key) {
    return !strcmp(key, "device") || !strcmp(key, "threads") || is_listed(key, dense_options) ||
           is_listed(key, lu_options);
}

const command factor_command = {
    .name = "factor",
    .usage = "factor lu|qr|ilu0 A -o PREFIX",
    .summary = "write LU, QR or incomplete LU factors",
    .details = "Writes the factors in double precision. L has ones on its diagonal.\n"
               "  lu    P A = L U with partial pivoting, for A of any shape. The factors of a\n"
               "        singular A are written too, and the exit code is then 1.\n"
               "  qr    Thin A = Q R, for any shape and rank. It reports |I - Q^H Q| and\n"
               "        |A - Q R| / |A|, recomputed from the factors.\n"
               "  ilu0  ILU(0) in the natural order: L U = A on A's pattern, and P = I.\n",
    .least_operands = 2,
    .most_operands = 2,
    .flags = {[PREFIX] = {"output", "PREFIX", NULL,
                          "write PREFIX.L.mtx, .U.mtx, .P.mtx; or .Q.mtx, .R.mtx"}},
    .uses_option = uses_option,
    .run = run,
};
