#include "any_sparse.h"

#include <float.h>
#include <stdlib.h>

#include "awkward.h"
#include "precond_checks.h"
#include "qr_checks.h"

/* ---- Patterns ---- */

static matrix any_mesh(int64_t n) {
    int64_t nz = any_size(n / 16 + 1), ny = any_size(n / nz / 3 + 1);
    return grid((n + ny * nz - 1) / (ny * nz), ny, nz, one_in(4));
}

matrix any_pattern(int64_t most_rows) {
    int64_t n = any_length(most_rows);
    switch (any_between(0, 6)) {
    case 0:
        return remark(" banded"), banded(n, any_size(least(n, 20)) - 1);
    case 1:
        return remark(" arrow"), arrow(n, any_between(0, n - 1));
    case 2:
        return remark(" lagged"), lagged(n, any_size(n));
    case 3:
    case 4:
        return remark(" ragged"), ragged(n, one_in(2));
    default:
        return remark(" mesh"), any_mesh(n);
    }
}

axeb_csr any_csr(matrix a) {
    int base = one_in(2), offset_bits = one_in(2) ? 32 : 64, column_bits = one_in(2) ? 32 : 64;
    return csr_with(a, base, offset_bits, column_bits);
}

sparse_frame any_frame(int64_t most_rows) {
    sparse_frame f = {any_pattern(most_rows), .is_symmetric = true};
    matrix a = f.pattern;
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            f.is_symmetric &= entry(a, a.columns[p], i) != NULL;
    if (one_in(4))
        f.order = shuffle(a.rows, any_seed());
    remark(" of %ld rows%s;", a.rows, f.order ? ", shuffled" : "");
    return f;
}

/* ---- Values ---- */

static matrix made_definite(matrix a) {
    double sign = one_in(4) ? -1 : 1;
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++) {
            number *mirror = entry(a, a.columns[p], i), own = a.values.at[p];
            if (a.columns[p] == i)
                *mirror = sign * fabs(creal(own));
            else if (cabs(own) <= cabs(*mirror))
                *mirror = conj(own);
        }
    return a;
}

/* Each row sums to `shift` exactly. */
static matrix laplacian(matrix a, double shift) {
    a = stencil(a, 0);
    for (int64_t i = 0; i < a.rows; i++)
        *entry(a, i, i) = rounded((double)(a.offsets[i + 1] - a.offsets[i] - 1) + shift);
    return a;
}

/* Random, or small integers with many stored zeros. */
static matrix undominated(matrix a, bool integers) {
    a.values = random_vector(a.values.length, any_seed());
    for (int64_t p = 0; integers && p < a.values.length; p++)
        a.values.at[p] = round(3 * creal(a.values.at[p]));
    return a;
}

static bool lapack_finds_it_regular(matrix a) {
    if (a.rows > 200)
        return false;
    dense full = zero_dense(a.rows, a.rows);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            put(full, i, a.columns[p], a.values.at[p]);
    double size = lapack_lange(AXEB_NORM_ONE, full);
    return lapack_gecon(AXEB_NORM_ONE, lapack_getrf(full).lu, size) > 1e3 * type_epsilon();
}

static sparse_specimen any_kind(sparse_frame f) {
    static const double shifts[] = {0, 0, 0x1p-40, 0x1p-20, 0x1p-6, -0.5, -2};
    matrix a = revalued(f.pattern, any_seed());
    int64_t kind = any_between(0, 7);
    if (kind <= 3) {
        bool is_definite = kind >= 2 && f.is_symmetric;
        remark(is_definite ? " definite" : " dominant");
        return (sparse_specimen){is_definite ? made_definite(a) : a, 0, true, true, is_definite};
    }
    if (kind <= 5) {
        double shift = shifts[any_between(0, COUNT(shifts) - 1)];
        remark(" Laplacian plus %g", shift);
        a = laplacian(a, shift);
    } else {
        remark(kind == 6 ? " integers" : " random");
        a = undominated(a, kind == 6);
    }
    return (sparse_specimen){a, .is_regular = lapack_finds_it_regular(a)};
}

static int *any_units(int64_t n, int most) {
    int *exponents = scratch(n, sizeof *exponents);
    for (int64_t k = 0; k < n; k++)
        exponents[k] = (int)any_between(-most, most);
    return exponents;
}

static void change_units(sparse_specimen *s) {
    matrix a = s->a;
    int most = (int)any_size(type_is_single() ? 8 : 40);
    int down = one_in(2) ? most : 0, across = one_in(2) ? most : 0;
    const int *rows = any_units(a.rows, down), *cols = any_units(a.rows, across);
    remark(" in units of up to 2^%d and 2^%d", down, across);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            a.values.at[p] *= ldexp(1, rows[i] + cols[a.columns[p]]);
    s->is_dominant = s->is_definite = false;
}

sparse_specimen any_values(sparse_frame frame) {
    sparse_specimen s = any_kind(frame);
    if (one_in(4))
        change_units(&s);
    int most = type_is_single() ? 60 : 800;
    s.exponent = one_in(4) ? (int)any_between(-most, most) : 0;
    remark(" times 2^%d;", s.exponent);
    s.a = scaled_matrix(ldexp(1, s.exponent), s.a);
    if (frame.order) {
        s.a = with_rows_in(frame.order, s.a);
        s.is_dominant = s.is_definite = false;
    }
    return s;
}

/* ---- Options ---- */

static bool is(const char *word, const char *other) {
    return strcmp(word, other) == 0;
}

reach any_named_recipe(void) {
    const char *method = any_option("method", "auto|cg|bicgstab|gmres");
    const char *precond = any_option("precond", "auto|none|jacobi|ilu0|ic0|iluk|ilut");
    any_option("ordering", "auto|natural|rcm|multicolor");
    any_option("scaling", "auto|off|on");
    any_option("factor-precision", "auto|double|single");
    any_option("relaxation", "0|0|0.5");
    any_option("restart", "50|50|50|7");
    any_option("fill-level", "0|1|2");
    set_option("max-fill", "1e4");
    bool matches = is(any_option("matching", "auto|off|off|on"), "on");
    if (is(method, "cg") || is(precond, "ic0"))
        return matches || is(precond, "ilut") ? ONLY_HONEST : ANY_DEFINITE;
    return is(precond, "none") ? ANY_DEFINITE : ANY_DOMINANT;
}

reach any_recipe(void) {
    any_option("threads", "1|1|1|3");
    switch (any_between(0, 8)) {
    case 0:
        any_option("method", "direct");
        return ANY_REGULAR;
    case 1:
        any_option("no-direct", "on");
        return ANY_DOMINANT;
    case 2:
        any_option("max-fill", "1|3|20");
        any_option("max-memory", "1000|30000|1000000");
        return ANY_DOMINANT;
    case 3:
    case 4:
    case 5:
        return any_named_recipe();
    default:
        return ANY_REGULAR;
    }
}

goal any_goal(void) {
    const char *rtols = type_is_single() ? "1e-5|1e-5|1e-3|1e-7" : "1e-8|1e-8|1e-3|1e-12|1e-16";
    goal g = {.rtol = strtod(any_option("rtol", rtols), NULL)};
    g.atol = strtod(any_option("atol", "0|0|0|0|0|1e-4"), NULL);
    g.from_first_residual = is(any_option("relative-to", "rhs|rhs|rhs|initial"), "initial");
    g.has_low_limit = !is(any_option("max-iter", "300|300|300|300|300|300|5|0"), "300");
    return g;
}

/* ---- Right-hand sides ---- */

static vector rounded_all(vector x) {
    return read_array(host_array(x), x.length);
}

static vector any_guess(task t) {
    vector noise = random_vector(t.b.length, any_seed());
    if (t.answer.length > 0 && one_in(2))
        return remark(" from near the answer"), rounded_all(plus(t.answer, 1e-6, noise));
    int exponent = (int)any_between(-1, 2) * 20;
    return remark(" from 2^%d", exponent), rounded_all(scaled(ldexp(1, exponent), noise));
}

task any_task(matrix a, int exponent, bool has_guess) {
    task t = {0};
    vector v = random_vector(a.rows, any_seed());
    if (one_in(12)) {
        int size = one_in(2) ? subnormal_exponent() + (int)any_between(-10, 30)
                             : overflowing_exponent() - (int)any_between(8, 30);
        remark(" b of size 2^%d", size);
        t.b = scaled(ldexp(1, size), v);
    } else if (one_in(3)) {
        remark(" random b");
        t.b = scaled(ldexp(1, exponent), v);
    } else {
        t.answer = one_in(12) ? zeros(a.rows) : v;
        remark(" b = A x");
        t.b = times(a, t.answer);
    }
    t.b = rounded_all(t.b);
    if (has_guess)
        t.guess = any_guess(t);
    remark(";");
    return t;
}

/* ---- Verdicts ---- */

typedef struct long_sum {
    long double rounded, lost;
} long_sum;

static void add(long_sum *s, long double term) {
    long double sum = s->rounded + term, taken = sum - s->rounded;
    s->lost += (s->rounded - (sum - taken)) + (term - taken);
    s->rounded = sum;
}

static long double leading_half(double x) {
    long double wide = x * (0x1p37L + 1);
    return wide - (wide - x);
}

/* Products of halves are exact in a long double. */
static void subtract_product(long_sum *s, double a, double x) {
    if (a == 0 || x == 0)
        return;
    long double a_high = leading_half(a), x_high = leading_half(x);
    add(s, -a_high * x_high), add(s, -a_high * (x - x_high));
    add(s, -(a - a_high) * x_high), add(s, -(a - a_high) * (x - x_high));
}

/* |b - A x|, to about 2^-120 of its terms. */
static long double exact_residual(matrix a, vector b, vector x) {
    long double squares = 0;
    for (int64_t i = 0; i < a.rows; i++) {
        long_sum re = {creal(b.at[i]), 0}, im = {cimag(b.at[i]), 0};
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++) {
            number z = a.values.at[p], w = x.at[a.columns[p]];
            subtract_product(&re, creal(z), creal(w)), subtract_product(&re, -cimag(z), cimag(w));
            subtract_product(&im, creal(z), cimag(w)), subtract_product(&im, cimag(z), creal(w));
        }
        long double real = re.rounded + re.lost, imaginary = im.rounded + im.lost;
        squares += real * real + imaginary * imaginary;
    }
    return sqrtl(squares);
}

static long double first_residual(matrix a, task t) {
    return exact_residual(a, t.b, t.guess.length > 0 ? t.guess : zeros(a.rows));
}

static long double reference_of(goal g, matrix a, task t) {
    return g.from_first_residual ? first_residual(a, t) : exact_residual(a, t.b, zeros(a.rows));
}

static long double target_of(goal g, matrix a, task t) {
    return fmaxl(g.rtol * reference_of(g, a, t), g.atol);
}

/* Norms are rounded to the type under test. */
static bool meets(goal g, matrix a, task t, vector x) {
    return isfinite(norm(x)) && exact_residual(a, t.b, x) <= target_of(g, a, t) * (1 + 1e-5L);
}

/* What rounding the answer to its type may leave of the residual. */
static double noise_of(matrix a, vector x) {
    vector terms = zeros(a.rows);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            terms.at[i] += cabs(a.values.at[p] * x.at[a.columns[p]]);
    return type_epsilon() * norm(terms);
}

bool is_plainly_solvable(sparse_specimen s, reach r, goal g, matrix a, task t) {
    bool is_in_reach = r == ANY_REGULAR    ? s.is_regular
                       : r == ANY_DOMINANT ? s.is_dominant
                                           : r == ANY_DEFINITE && s.is_definite;
    return is_in_reach && !g.has_low_limit && t.answer.length > 0 &&
           8 * noise_of(a, t.answer) <= target_of(g, a, t);
}

static bool was_written(vector x) {
    for (int64_t k = 0; k < x.length; k++)
        if (!isnan(creal(x.at[k])))
            return true;
    return false;
}

/* Of the recipes that are drawn, only IC(0) refuses some matrices, and only a budget runs out. */
static bool is_fair_refusal(axeb_status status) {
    const char *message = axeb_message(test.context);
    return status < AXEB_BAD_ARGUMENT || status == AXEB_NON_FINITE ||
           (status == AXEB_BAD_ARGUMENT && mentions(message, "IC(0)")) ||
           (status == AXEB_OUT_OF_MEMORY && mentions(message, "may take"));
}

const char *flaw_in_attempt(outcome o, goal g, matrix a, task t, bool must_solve) {
    long double left = exact_residual(a, t.b, o.x), reference = reference_of(g, a, t);
    bool is_understated = left > 1.01L * o.report.relative_residual * reference +
                                     (type_is_single() ? FLT_MIN : DBL_MIN);
    if (o.status == AXEB_OK && (is_understated || !meets(g, a, t, o.x)))
        return flaw("it is solved with a relative residual of %Lg, reported as %g",
                    left / reference, o.report.relative_residual);
    if (o.status != AXEB_OK && (must_solve || !is_fair_refusal(o.status))) {
        remark("\n%s", o.report.account);
        return flaw("it ends with %s \"%s\"", axeb_status_name(o.status),
                    axeb_message(test.context));
    }
    long double first = first_residual(a, t);
    if (o.status != AXEB_OK && was_written(o.x) && !(left <= first * (1 + 1e-5L)))
        return flaw("the best iterate leaves %Lg times the first residual", left / first);
    return NULL;
}
