/* Householder's QR of a few columns, one at a time. */

/* Scales x by a power of two that makes its squares safe to add, and returns that. */
static double TYPED(tame)(NUMBER *x, int64_t length) {
    const double limit = SINGLE ? 0x1p120 : 0x1p1000;
    double largest = fmin(fmax(TYPED(largest_size)(x, (span){0, length}), 1 / limit), limit);
    REAL scale = (REAL)ldexp(1, -ilogb(largest));
    for (int64_t i = 0; i < length; i++)
        x[i] *= scale;
    return scale;
}

static bool TYPED(is_reflected)(const NUMBER *x, int64_t length) {
    for (int64_t i = 1; i < length; i++)
        if (x[i] != 0)
            return false;
    return cimag(x[0]) == 0;
}

/* LAPACK's larfg. x becomes v, with its one, and the result is R's entry. */
static REAL TYPED(make_reflector)(NUMBER *x, int64_t length, NUMBER *tau) {
    double beta = creal(x[0]), scale = 1;
    *tau = 0;
    if (!TYPED(is_reflected)(x, length)) {
        double square = creal(TYPED(dot)(x, x, length));
        if (!gram_is_in_range(TYPE_TAG, square)) {
            scale = TYPED(tame)(x, length);
            square = creal(TYPED(dot)(x, x, length));
        }
        beta = -copysign(sqrt(square), creal(x[0]));
        *tau = (NUMBER)((beta - x[0]) / beta);
        TYPED(scale)(x + 1, length - 1, (NUMBER)(1 / (x[0] - beta)));
    }
    x[0] = 1;
    return (REAL)(beta / scale);
}

static void TYPED(reflect_strip)(view a, void *taus, view r) {
    NUMBER *tau = taus;
    for (int64_t k = 0; k < a.cols; k++) {
        NUMBER *x = TYPED(column)(a, k), *v = x + k, *kept = TYPED(column)(r, k);
        int64_t length = a.rows - k;
        memcpy(kept, x, (size_t)k * sizeof *x);
        TYPED(clear)(x, k);
        TYPED(clear)(kept + k, a.cols - k);
        kept[k] = TYPED(make_reflector)(v, length, &tau[k]);
        for (int64_t j = k + 1; j < a.cols && tau[k] != 0; j++) {
            NUMBER *y = TYPED(column)(a, j) + k;
            TYPED(add_multiple)
            (y, v, length, (NUMBER)(-TYPED(conjugate)(tau[k]) * TYPED(dot)(v, y, length)));
        }
    }
}

/* Each v has a one in place of R's diagonal. */
static void TYPED(reflect_singly)(multiplicand qr, const void *taus, view c) {
    const NUMBER *tau = taus;
    for (int64_t n = 0; n < qr.a.cols; n++) {
        const int64_t k = qr.op == AXEB_PLAIN ? qr.a.cols - 1 - n : n, below = c.rows - k - 1;
        const NUMBER *v = TYPED(column)(qr.a, k) + k;
        const NUMBER factor = qr.op == AXEB_PLAIN ? tau[k] : TYPED(conjugate)(tau[k]);
        for (int64_t j = 0; j < c.cols; j++) {
            NUMBER *y = TYPED(column)(c, j) + k;
            const NUMBER times = (NUMBER)(-factor * (y[0] + TYPED(dot)(v + 1, y + 1, below)));
            y[0] += times;
            TYPED(add_multiple)(y + 1, v + 1, below, times);
        }
    }
}

/* Column j is -tau(j) T V^H v(j), with the columns of T before it. */
static void TYPED(form_t)(view t, const void *taus) {
    const NUMBER *tau = taus;
    for (int64_t j = 0; j < t.cols; j++) {
        NUMBER *x = TYPED(column)(t, j);
        for (int64_t k = 0; k < j; k++) {
            NUMBER times = -tau[j] * x[k];
            x[k] = 0;
            TYPED(add_multiple)(x, TYPED(column)(t, k), k + 1, times);
        }
        x[j] = tau[j];
        TYPED(clear)(x + j + 1, t.cols - j - 1);
    }
}
