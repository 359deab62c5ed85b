#include "any_dense.h"

/* ---- Matrices ---- */

static dense small_integers(int64_t rows, int64_t cols) {
    dense a = zero_dense(rows, cols);
    int64_t sparsity = any_between(1, 4);
    for (int64_t k = 0; k < rows * cols; k++)
        if (one_in(sparsity))
            store(a.values, k, (double)any_between(-2, 2) + (double)any_between(-1, 1) * I);
    return a;
}

/* Well conditioned, but elimination nearly doubles the last column in each of the first steps. */
static dense growing(int64_t n) {
    int64_t steps = any_between(0, n - 1);
    double below = one_in(2) ? -1 : -0.9;
    dense a = random_dense(n, n, any_seed());
    for (int64_t j = 0; j < n - 1; j++)
        for (int64_t i = 0; i < n; i++)
            put(a, i, j, i == j ? 1 : i > j && j < steps ? below : 0);
    put(a, n - 1, n - 1, 1);
    return a;
}

/* One line of the shorter side is zero, a copy of another, or the exact sum of two. */
static dense deficient(int64_t rows, int64_t cols) {
    bool by_rows = rows < cols || (rows == cols && one_in(2)), is_sum = one_in(2);
    int64_t count = least(rows, cols), length = rows + cols - count;
    dense a = is_sum ? small_integers(length, count) : random_dense(length, count, any_seed());
    int64_t j = any_between(0, count - 1), k = any_between(0, count - 1);
    int64_t l = any_between(0, count - 1);
    clear_column(a, j);
    for (int64_t i = 0; i < length; i++)
        put(a, i, j, get(a, i, k) + (is_sum ? get(a, i, l) : 0));
    return by_rows ? transformed(AXEB_TRANSPOSE, a) : a;
}

static dense ill_conditioned(int64_t rows, int64_t cols) {
    int64_t digits = any_between(1, type_is_single() ? 9 : 18);
    spectrum kind = (spectrum)any_between(0, SPECTRA - 1);
    remark(" spectrum %d to 1e-%ld", (int)kind, digits);
    return with_spectrum(random_bases(rows, cols), kind, pow(10, (double)digits));
}

static dense banded_at_random(int64_t rows, int64_t cols) {
    int64_t below = any_size(rows) - 1, above = any_size(cols) - 1;
    return keep_band(random_dense(rows, cols, any_seed()), below, above);
}

static dense any_kind(dense_specimen *s, int64_t rows, int64_t cols) {
    switch (any_between(0, 11)) {
    case 0:
        s->needs_no_swap = true;
        return remark(" dominant"), dominant(rows, cols);
    case 1:
        return remark(" tied"), tied(rows, cols);
    case 2:
        return remark(" integers"), small_integers(rows, cols);
    case 3:
        s->lacks_rank = true;
        return remark(" deficient"), deficient(rows, cols);
    case 4:
        return remark(" banded"), banded_at_random(rows, cols);
    case 5:
        s->may_grow = true;
        return remark(" growing"), resized(growing(rows + cols - least(rows, cols)), rows, cols);
    case 6:
        return remark(" Vandermonde"), vandermonde(rows, cols);
    case 7:
    case 8:
        return ill_conditioned(rows, cols);
    default:
        return remark(" random"), random_dense(rows, cols, any_seed());
    }
}

static double rough_condition(dense a) {
    dense r = r_of(lapack_geqrf(a.rows < a.cols ? transformed(AXEB_TRANSPOSE, a) : a));
    return 1 / lapack_gecon(AXEB_NORM_ONE, r, lapack_lange(AXEB_NORM_ONE, r));
}

static int any_exponent(int most) {
    return (int)any_between(-most, most);
}

dense_specimen any_dense(int64_t rows, int64_t cols) {
    dense_specimen s = {0};
    remark(" %ld x %ld", rows, cols);
    s.core = any_kind(&s, rows, cols);
    if (one_in(4)) {
        int most = type_is_single() ? 10 : 40;
        int down = one_in(3) ? 0 : any_exponent(most), across = one_in(3) ? 0 : any_exponent(most);
        remark(" graded by 2^%d and 2^%d", down, across);
        grade(s.core, 0, down, across);
        s.needs_no_swap = false;
    }
    s.condition = rough_condition(s.core);
    s.exponent = one_in(4) ? any_exponent(type_is_single() ? 70 : 850) : 0;
    remark(" times 2^%d, condition %.1e;", s.exponent, s.condition);
    s.a = grade(copy_of(s.core), s.exponent, 0, 0);
    return s;
}

dense any_sides(dense_specimen s, axeb_op op) {
    int64_t unknowns = op == AXEB_PLAIN ? s.a.cols : s.a.rows, count = any_size(one_in(4) ? 40 : 3);
    bool in_range = one_in(2);
    dense b = random_dense(in_range ? unknowns : s.a.rows + s.a.cols - unknowns, count, any_seed());
    if (in_range)
        b = dense_times(op, s.core, b);
    int limit = overflowing_exponent();
    int exponent = one_in(8) ? (int)any_between(subnormal_exponent() - 8, limit - 1) : s.exponent;
    if (exponent + ilogb(fmax(lapack_lange(AXEB_NORM_MAX, b), 1)) >= limit - 1)
        exponent = s.exponent;
    remark(" op %c on %ld sides%s times 2^%d;", "NTC"[op], count, in_range ? " in range" : "",
           exponent);
    if (one_in(8))
        clear_column(b, any_between(0, count - 1));
    return grade(b, exponent, 0, 0);
}

axeb_op any_adjoint_or_not(void) {
    axeb_op op = any_op();
    return op == AXEB_TRANSPOSE && type_is_complex() ? AXEB_CONJUGATE_TRANSPOSE : op;
}

layout any_layout(void) {
    layout l = {0};
    l.before = any_between(0, 3), l.after = any_between(0, 3);
    l.wide_pivots = one_in(2);
    remark(" margins %ld and %ld", l.before, l.after);
    return l;
}

void any_dense_options(void) {
    any_option("block", "0|0|0|0|3|8|17|32|64|100");
    any_option("threads", "1|1|1|1|2|3");
    if (one_in(8))
        any_option("ring-fragment-bytes", "1000|4096|30000");
}

bool any_lu_options(void) {
    any_option("method", type_is_single() ? "auto|lu" : "auto|lu|refine|refine");
    return strcmp(any_option("no-pivot", "off|off|off|off|off|on"), "off") == 0;
}

/* ---- Verdicts. Long doubles hold every product and square without a scale ---- */

typedef long double complex long_number;

static long double square_of(long_number z) {
    return creall(z) * creall(z) + cimagl(z) * cimagl(z);
}

static long double length_of(dense a, int64_t first, int64_t count) {
    long double squares = 0;
    for (int64_t k = first * a.rows; k < (first + count) * a.rows; k++)
        squares += square_of(load(a.values, k));
    return sqrtl(squares);
}

static long double residual_of(dense a, dense x, dense b, int64_t j) {
    long double squares = 0;
    for (int64_t i = 0; i < a.rows; i++) {
        long_number r = get(b, i, j);
        for (int64_t k = 0; k < a.cols; k++)
            r -= (long_number)get(a, i, k) * get(x, k, j);
        squares += square_of(r);
    }
    return sqrtl(squares);
}

/* `a` is op(A), and is not tall. */
static const char *flaw_in_residuals(dense x, dense a, dense b, bool must_meet_rtol) {
    long double a_norm = length_of(a, 0, a.cols);
    double level = (9 * sqrt((double)a.cols) + 1) * type_epsilon();
    for (int64_t j = 0; j < b.cols; j++) {
        long double r = residual_of(a, x, b, j), b_norm = length_of(b, j, 1);
        long double scale = a_norm * length_of(x, j, 1) + b_norm;
        if (!isfinite(scale) || !(r <= level * scale))
            return flaw("column %ld is solved with a backward error of %Lg", j + 1, r / scale);
        if (must_meet_rtol && r > (type_is_single() ? 1.1e-5 : 1.1e-8) * b_norm)
            return flaw("column %ld of a singular system is solved with a residual of %Lg", j + 1,
                        r / b_norm);
    }
    return NULL;
}

static bool is_well_conditioned(dense_specimen s) {
    return !s.lacks_rank && s.condition * type_epsilon() * (double)steps_of(s.a) < 1e-2;
}

/* Whether B and X both lie far from the ends of the range. */
static bool is_in_range(dense_specimen s, dense b) {
    int most = type_is_single() ? 75 : 880;
    for (int64_t j = 0; j < b.cols; j++) {
        long double length = length_of(b, j, 1);
        int size = length > 0 ? ilogbl(length) : s.exponent;
        if (size < -most || size > most || size - s.exponent < -most || size - s.exponent > most)
            return false;
    }
    return true;
}

bool is_plain(dense_specimen s, dense b) {
    return is_well_conditioned(s) && is_in_range(s, b);
}

/* In thousands of cases, gelsd's own errors pass the usual threshold. */
const char *flaw_in_any_minimizer(dense x, dense a, dense b) {
    return flaw_in_minimizer_within(4 * THRESHOLD, x, a, b);
}

/* Growth may spoil the estimate from factors in the matrix's own precision. */
static const char *flaw_in_condition(axeb_report report, axeb_op op, dense_specimen s) {
    bool is_rough = strcmp(report.method, "refine") == 0;
    if (s.may_grow && !is_rough)
        return NULL;
    dense a = transformed(op, s.core), identity = identity_dense(a.rows);
    double condition =
        lapack_lange(AXEB_NORM_ONE, a) * lapack_lange(AXEB_NORM_ONE, lapack_gelsd(a, identity).x);
    double ratio = report.condition_estimate / condition;
    double slack = is_rough ? 100 * (double)a.rows : 30;
    if (ratio <= slack / 3 && ratio * slack >= 1)
        return NULL;
    return flaw("the condition is %.2e, and %s estimates %.2e", condition, report.method,
                report.condition_estimate);
}

static const char *flaw_in_lu_claim(checked c, axeb_op op, dense_specimen s, dense b, bool pivots) {
    const char *verdict = flaw_in_residuals(c.x, transformed(op, s.a), b, s.lacks_rank && pivots);
    if (!verdict && strcmp(c.report.method, "refine") == 0 && is_in_range(s, b))
        verdict = flaw_in_refined(c.x, op, s.a, b);
    if (!verdict && s.lacks_rank && !c.report.warning[0])
        verdict = flaw("a singular system is solved with no warning");
    return verdict || !pivots || !is_well_conditioned(s) ? verdict
                                                         : flaw_in_condition(c.report, op, s);
}

static const char *flaw_in_qr_claim(checked c, axeb_op op, dense_specimen s, dense b) {
    dense a = transformed(op, s.a);
    if (s.lacks_rank)
        return flaw("a matrix without full rank is solved with");
    if (!isfinite(length_of(c.x, 0, c.x.cols)))
        return flaw("X is not finite");
    if (is_plain(s, b))
        return flaw_in_any_minimizer(c.x, a, b);
    return a.rows > a.cols ? NULL : flaw_in_residuals(c.x, a, b, false);
}

static const char *flaw_in_refusal(checked c, dense_specimen s, dense b, bool is_stable) {
    if ((is_stable && is_plain(s, b)) || c.status >= AXEB_BAD_ARGUMENT ||
        !axeb_message(test.context)[0])
        return flaw("it ends with %s \"%s\"", axeb_status_name(c.status),
                    axeb_message(test.context));
    return isfinite(length_of(c.x, 0, c.x.cols)) ? NULL : flaw("the best iterate is not finite");
}

const char *flaw_in_outcome(checked c, axeb_op op, dense_specimen s, dense b, bool pivots) {
    bool by_qr = strcmp(c.report.method, "qr") == 0;
    if (c.status != AXEB_OK)
        return flaw_in_refusal(c, s, b, by_qr || s.needs_no_swap || (pivots && !s.may_grow));
    return by_qr ? flaw_in_qr_claim(c, op, s, b) : flaw_in_lu_claim(c, op, s, b, pivots);
}

void check_any_factors(factors f, dense a) {
    int64_t zero = 0;
    for (int64_t k = steps_of(a); k > 0; k--)
        zero = get(f.lu, k - 1, k - 1) == 0 ? k : zero;
    assert_status(f.status, zero ? AXEB_SINGULAR : AXEB_OK);
    assert_equal(f.info, zero);
    assert_flawless(flaw_in_factors(f, a));
}
