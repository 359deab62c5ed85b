/* axeb solve */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "methods.h"
#include "options.h"
#include "plot/convergence.h"
#include "plot/svg.h"

enum { OUTPUT, GUESS, TRANSPOSE, GRID, PLOT };

static axeb_status check_sparse_options(cli *c, const linear_system *s) {
    bool is_direct = option_is(c, "method", "direct");
    const char *work = is_direct ? "a sparse direct solve"
                       : names_sparse_method(c)
                           ? "a Krylov method"
                           : "a sparse solve, the default here; add --method lu";
    static const char *const all_but_the_ring[] = {"block", NULL};
    TRY(refuse_options(c, is_spread(s) ? all_but_the_ring : dense_options, work));
    TRY(refuse_options(c, lu_options, work));
    if (!is_direct)
        return AXEB_OK;
    TRY(refuse_options(c, krylov_options, work));
    return refuse_options(c, ilu_options, work);
}

/* A refusal says why the method was taken, unless it was named. */
static axeb_status check_options(cli *c, const outcome *o) {
    if (!is_spread(&o->system))
        TRY(refuse_options(c, grid_options, "a solve by one process"));
    if (o->method == BY_SPARSE)
        return check_sparse_options(c, &o->system);
    if (o->method == BY_LU)
        return refuse_sparse_options(
            c, option_is(c, "method", "refine") ? "refined LU"
               : names_lu(c)                    ? "LU"
                             : "LU, the default for a dense matrix; add --method bicgstab");
    const char *work =
        option_is(c, "method", "qr") ? "QR" : "QR, the method for a matrix that is not square";
    TRY(refuse_sparse_options(c, work));
    TRY(refuse_options(c, (const char *const[]){"rtol", "atol", NULL}, work));
    return refuse_options(c, lu_options, work);
}

static void report_b(const cli *c, const linear_system *s) {
    const char *use = s->transposed ? ", for A's transpose" : "";
    if (s->b_source == FROM_OPERAND)
        report_line(c, "b", "%s%s", c->operands[1], use);
    else if (s->b_source == FROM_MATRIX_FILE)
        report_line(c, "b", "the right-hand side%s in A's file%s", plural(s->b.count), use);
    else
        report_line(c, "b", "A%s times a vector of ones", s->transposed ? "'s transpose" : "");
}

static axeb_status prepare_plot(cli *c, outcome *o, const char *path) {
    if (c->flags[OUTPUT] && is_standard_output(c->flags[OUTPUT]) && is_standard_output(path))
        return FAIL(c, AXEB_BAD_ARGUMENT, "X and the plot cannot share standard output");
    TRY(claim_plot(c, path, c->flags[GUESS]));
    o->convergence = allocate(c, 1, sizeof *o->convergence);
    if (!o->convergence)
        return AXEB_OUT_OF_MEMORY;
    c->listener.hear = convergence_note, c->listener.user = o->convergence;
    return AXEB_OK;
}

static axeb_status solve(cli *c, outcome *o) {
    linear_system *s = &o->system;
    if (c->ranks && option_is(c, "method", "direct"))
        return FAIL(c, AXEB_BAD_ARGUMENT,
                    "a sparse direct solve runs in one process; leave out mpirun and --grid, or "
                    "take --method lu or refine for a dense one across the ranks");
    if (c->flags[OUTPUT])
        TRY(claim_output(c, c->flags[OUTPUT]));
    if (c->flags[PLOT])
        TRY(prepare_plot(c, o, c->flags[PLOT]));
    s->transposed = c->flags[TRANSPOSE] != NULL;
    double start = seconds_now();
    TRY(system_load(c, s, c->operands[0], c->operands[1], c->flags[GUESS]));
    o->read_seconds = seconds_now() - start;
    o->method = method_for(c, s);
    TRY(check_options(c, o));
    report_matrix(c, c->operands[0], &s->a);
    report_b(c, s);

    o->wants_x = c->flags[OUTPUT] != NULL;
    return o->method == BY_SPARSE ? solve_sparse(c, o) : solve_dense(c, o);
}

static axeb_status write_x(cli *c, outcome *o, const char *path) {
    axeb_dense x = system_x(&o->system, o->x);
    c->finishes_writing = true;
    TRY(library(c, axeb_write_dense(c->context, path, &x, NULL)));
    o->written = path;
    return AXEB_OK;
}

/* x.mtx.gz becomes x.TAG.mtx.gz. A pipe or a device has no such neighbour. */
static bool name_beside(const char *path, const char *tag, char name[PATH_MAX]) {
    struct stat file;
    if (is_standard_output(path) || (stat(path, &file) == 0 && !S_ISREG(file.st_mode)))
        return false;
    const char *dot = strrchr(path, '.');
    if (dot && strcasecmp(dot, ".gz") == 0)
        dot = memrchr(path, '.', (size_t)(dot - path));
    return dot &&
           snprintf(name, PATH_MAX, "%.*s.%s%s", (int)(dot - path), path, tag, dot) < PATH_MAX;
}

/* An earlier run may have come further before it was interrupted, so its file is kept. */
static bool name_unsolved(const char *path, axeb_status solved, char name[PATH_MAX]) {
    if (solved != AXEB_STOPPED)
        return name_beside(path, "unsolved", name);
    char tag[32] = "interrupted";
    struct stat file;
    for (int next = 2; name_beside(path, tag, name); next++) {
        if (lstat(name, &file) != 0)
            return true;
        snprintf(tag, sizeof tag, "interrupted-%d", next);
    }
    return false;
}

/* An iteration that was stopped before its first step has only the guess. */
static bool has_best_iterate(const outcome *o, axeb_status solved) {
    bool is_guess = solved == AXEB_STOPPED && o->method == BY_SPARSE && o->total.iterations == 0;
    return is_unsolved(solved) && !is_guess && o->columns_done > 0 &&
           o->columns_done == o->system.b.count;
}

/* A solve that reached a device is drawn, however it ended. */
static axeb_status plot(cli *c, outcome *o, axeb_status solved) {
    if (!o->convergence || !*o->placement.device)
        return AXEB_OK;
    TRY(plot_convergence(c, o, solved, c->flags[PLOT]));
    o->plotted = c->flags[PLOT];
    report_line(c, "plot", "written to %s", o->plotted);
    return AXEB_OK;
}

static axeb_status run(cli *c) {
    outcome o = outcome_blank();
    axeb_status solved = solve(c, &o);

    const char *path = c->flags[OUTPUT];
    char unsolved[PATH_MAX];
    axeb_status status = solved == AXEB_OK && path ? write_x(c, &o, path) : solved;
    if (path && has_best_iterate(&o, solved) && name_unsolved(path, solved, unsolved) &&
        write_x(c, &o, unsolved) == AXEB_OK)
        explain(c, "the best iterate is in %s, and %s was not written", unsolved, path);

    report_outcome(c, &o, solved);
    if (c->file_warning && !*o.words.warning)
        snprintf(o.words.warning, sizeof o.words.warning, "%s", c->file_warning);
    axeb_status plotted = plot(c, &o, solved);
    status = status == AXEB_OK ? plotted : status;
    if (report_json(c, status))
        json_outcome(&c->json, &o);
    free(o.x);
    c->listener.hear = NULL;
    free(o.convergence);
    system_free(&o.system);
    return status;
}

static void report_nothing(json *j) {
    outcome o = outcome_blank();
    json_outcome(j, &o);
}

static bool uses_option(const char *key) {
    return !is_listed(key, hidden_options);
}

const command solve_command = {
    .name = "solve",
    .usage = "solve A [B] [-o X]",
    .summary = "solve a system, or least squares",
    .details = "Solves A X = B, and checks X against A and B. Unless --method says otherwise, a\n"
               "square A takes LU if it is dense. A large one takes refine, which factors in\n"
               "single precision, refines X to double, and falls back to lu if it must.\n"
               "If A is sparse, axeb chooses among Krylov methods and a direct solve, moves on\n"
               "from what fails, and says what it tried; naming both --method and --precond\n"
               "means exactly that pair. A matrix that is not square takes QR, for the\n"
               "least-squares X if A is tall and the least X if it is wide.\n"
               "Without B, it takes the right-hand sides in A's file, or else A times a vector\n"
               "of ones. If the solve falls short, X is left as it was, and any best iterate\n"
               "goes to a file such as x.unsolved.mtx. Under mpirun, LU and QR run on a grid of\n"
               "the ranks, and a Krylov method splits the rows over all of them.\n",
    .least_operands = 1,
    .most_operands = 2,
    .flags = {[OUTPUT] = {"output", "FILE", NULL,
                          "write X to this .mtx, .npy or .csv; - is standard output"},
              [GUESS] = {"x0", "FILE", "zero", "the first guess: a column, or one for each of B's"},
              [TRANSPOSE] = {"transpose", NULL, NULL,
                             "solve for the transpose of A, without conjugating"},
              [GRID] = {"grid", "PxQ", "auto", "the rows and columns of MPI ranks for LU or QR"},
              [PLOT] = {"plot", "FILE", NULL, "draw the convergence in this .svg"}},
    .uses_option = uses_option,
    .run = run,
    .report_nothing = report_nothing,
};
