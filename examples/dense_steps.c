/* Factors once and solves many times: heat spreads along a rod by jumps of any length, which
 * makes the matrix dense, and each time step needs the answer of the one before.
 *
 *   cc dense_steps.c $(pkg-config --cflags --libs axeb) -lm
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <axeb/axeb.h>

enum { CELLS = 400, STEPS = 10 };

static double matrix[CELLS * CELLS], heat[CELLS];

/* A backward Euler step. What leaves one cell enters another, so each column adds up to one. */
static void assemble(void) {
    for (int j = 0; j < CELLS; j++) {
        matrix[j + j * CELLS] = 1;
        for (int i = 0; i < CELLS; i++) {
            double rate = i == j ? 0 : pow(i - j, -2);
            matrix[i + j * CELLS] -= rate;
            matrix[j + j * CELLS] += rate;
        }
    }
}

static axeb_status march(axeb_dense_solver *solver) {
    axeb_dense u = {AXEB_DOUBLE, CELLS, 1, CELLS, heat};
    axeb_report report = {.size = sizeof report};
    heat[CELLS / 2] = 1;
    for (int step = 0; step < STEPS; step++) {
        axeb_status status = axeb_dense_solver_solve(solver, AXEB_PLAIN, &u, &u, &report);
        if (status != AXEB_OK)
            return status;
    }
    double total = 0;
    for (int i = 0; i < CELLS; i++)
        total += heat[i];
    printf("total heat %.12f, peak %.8f, from %s-precision factors\n%s\n", total, heat[CELLS / 2],
           report.factor_precision, report.account);
    return AXEB_OK;
}

int main(void) {
    assemble();
    axeb_dense a = {AXEB_DOUBLE, CELLS, CELLS, CELLS, matrix};
    axeb_context *context = NULL;
    axeb_dense_solver *solver = NULL; /* It reads A in each solve, so A must stay as it is. */

    axeb_status status = axeb_context_create(&context);
    if (status == AXEB_OK)
        status = axeb_set_option(context, "method", "refine");
    if (status == AXEB_OK)
        status = axeb_dense_solver_create(context, &a, &solver);
    if (status == AXEB_OK)
        status = march(solver);
    if (status != AXEB_OK)
        fprintf(stderr, "%s: %s\n", axeb_status_name(status), axeb_message(context));

    axeb_dense_solver_destroy(solver);
    axeb_context_destroy(context);
    return status == AXEB_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
