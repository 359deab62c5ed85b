/* Heat in a rod whose ends are held at zero: first the steady state under even heating, in one
 * call, and then its cooling, with one solver for all the time steps.
 *
 *   cc time_steps.c $(pkg-config --cflags --libs axeb)
 */
#include <stdio.h>
#include <stdlib.h>

#include <axeb/axeb.h>

enum { POINTS = 999, ENTRIES = 3 * POINTS - 2, MIDDLE = POINTS / 2 };

static int32_t offsets[POINTS + 1], columns[ENTRIES];
static double values[ENTRIES], temperature[POINTS];

/* A = mass I - dt d^2/dx^2, by central differences on the unit interval. */
static void assemble(double mass, double dt) {
    double coupling = dt * (POINTS + 1) * (POINTS + 1);
    int32_t count = 0;
    for (int32_t i = 0; i < POINTS; i++) {
        for (int32_t j = i - 1; j <= i + 1; j++) {
            if (j < 0 || j == POINTS)
                continue;
            columns[count] = j;
            values[count++] = j == i ? mass + 2 * coupling : -coupling;
        }
        offsets[i + 1] = count;
    }
}

static void check(const axeb_context *context, axeb_status status) {
    if (status == AXEB_OK)
        return;
    fprintf(stderr, "%s: %s\n", axeb_status_name(status), axeb_message(context));
    exit(EXIT_FAILURE);
}

int main(void) {
    axeb_context *context = NULL;
    axeb_status created = axeb_context_create(&context);
    check(context, created);
    check(context, axeb_set_option(context, "method", "cg"));
    check(context, axeb_set_option(context, "precond", "ilu0"));

    assemble(0, 1);
    axeb_csr csr = {.type = AXEB_DOUBLE,
                    .offset_bits = 32,
                    .column_bits = 32,
                    .rows = POINTS,
                    .cols = POINTS,
                    .nnz = ENTRIES,
                    .offsets = offsets,
                    .columns = columns,
                    .values = values};
    axeb_sparse *a = NULL;
    check(context, axeb_sparse_create(context, &csr, &a));

    /* One call sets up, solves and checks the answer. Here x overwrites b. */
    for (int i = 0; i < POINTS; i++)
        temperature[i] = 8;
    axeb_report report = {.size = sizeof report};
    check(context, axeb_sparse_solve(a, temperature, NULL, temperature, &report));
    printf("steady state on %s: %.4f in the middle, residual %.1e\n", axeb_sparse_device(a),
           temperature[MIDDLE], report.relative_residual);

    /* Each step is longer than the last, so A has new values on the same pattern. The solver
     * refactors it with no new analysis. The old temperature is both b and the first guess. */
    axeb_solver *solver = NULL;
    check(context, axeb_solver_create(a, &solver));
    double elapsed = 0;
    for (int step = 1; step <= 5; step++) {
        double dt = 0.01 * step;
        assemble(1, dt);
        check(context, axeb_sparse_set_values(a, values));
        check(context, axeb_solver_solve(solver, temperature, temperature, temperature, &report));
        elapsed += dt;
        printf("t = %.2f: %.4f after %d iterations\n", elapsed, temperature[MIDDLE],
               (int)report.iterations);
    }

    axeb_solver_destroy(solver);
    axeb_sparse_destroy(a);
    axeb_context_destroy(context);
    return EXIT_SUCCESS;
}
