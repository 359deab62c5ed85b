#include "precond_checks.h"

enum { NO_LEVEL = 1 << 20 };

static int *levels_of(matrix a) {
    int64_t n = a.rows;
    int *levels = scratch(n * n, sizeof *levels);
    for (int64_t p = 0; p < n * n; p++)
        levels[p] = p / n == p % n || entry(a, p / n, p % n) ? 0 : NO_LEVEL;
    return levels;
}

matrix full_ilu(matrix a, ilu_variant v) {
    int64_t n = a.rows;
    int *levels = levels_of(a);
    for (int64_t k = 0; k < n; k++)
        for (int64_t i = k + 1; i < n; i++)
            for (int64_t j = k + 1; j < n; j++) {
                int level = levels[i * n + k] + levels[k * n + j] + 1;
                if (level <= v.level && level < levels[i * n + j])
                    levels[i * n + j] = level;
            }

    matrix lu = banded(n, n);
    number *at = lu.values.at;
    for (int64_t p = 0; p < n * n; p++) {
        const number *given = entry(a, p / n, p % n);
        at[p] = given ? *given * (p / n == p % n ? 1 + v.shift : 1) : 0;
    }
    for (int64_t k = 0; k < n; k++) {
        at[k * n + k] = v.hermitian ? creal(at[k * n + k]) : at[k * n + k];
        for (int64_t i = k + 1; i < n; i++) {
            at[i * n + k] /= at[k * n + k];
            for (int64_t j = k + 1; j < n; j++) {
                bool kept = levels[i * n + j] <= v.level;
                at[i * n + (kept ? j : i)] -=
                    (kept ? 1 : v.relaxation) * at[i * n + k] * at[k * n + j];
            }
        }
    }
    return lu;
}

void use_precond(const char *precond, const char *steps) {
    set_subject("%s with \"%s\"", precond, steps);
    set_option("method", "gmres");
    set_option("precond", precond);
    set_option("factor-precision", "double");
    set_option("matching", strstr(steps, "matching") ? "on" : "off");
    set_option("scaling", strstr(steps, "scaling") ? "on" : "off");
    set_option("ordering", strstr(steps, "rcm")          ? "rcm"
                           : strstr(steps, "multicolor") ? "multicolor"
                                                         : "natural");
}

vector first_step(axeb_solver *solver, vector b) {
    set_option("max-iter", "1");
    outcome o = solve_with(solver, b);
    set_option("max-iter", NULL);
    if (o.status != AXEB_ITERATION_LIMIT)
        assert_ok(o.status);
    return o.x;
}

bool is_parallel(vector x, vector expected) {
    number along = 0;
    for (int64_t k = 0; k < x.length; k++)
        along += conj(expected.at[k] / norm(expected)) * x.at[k];
    return along != 0 && is_at_most(distance(scaled(norm(expected) / along, x), expected),
                                    4 * ROUNDINGS * type_epsilon());
}

matrix rearranged(matrix a, const int64_t *rows, const int64_t *columns) {
    int64_t n = a.rows;
    vector all = zeros(n * n);
    for (int64_t k = 0; k < n; k++)
        for (int64_t l = 0; l < n; l++) {
            const number *given = entry(a, rows ? rows[k] : k, columns ? columns[l] : l);
            all.at[k * n + l] = given ? *given : GAP;
        }
    return written_out(n, all);
}

int64_t *shuffle(int64_t n, int64_t seed) {
    int64_t *order = scratch(n, sizeof *order);
    for (int64_t k = 0; k < n; k++) {
        int64_t other = random_below(k + 1, seed, k);
        order[k] = order[other], order[other] = k;
    }
    return order;
}

matrix badly_scaled(matrix a, int range) {
    a = scaled_matrix(1, a);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            a.values.at[p] *=
                ldexp(1, (int)(range * uniform(9, i)) + (int)(range * uniform(9, a.columns[p])));
    return a;
}
