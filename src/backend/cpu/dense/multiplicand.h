/* The parts of a product, whoever forms it. */
#ifndef AXEB_CPU_MULTIPLICAND_H
#define AXEB_CPU_MULTIPLICAND_H

#include "dense_backend.h"

static inline bool is_negated(assignment how) {
    return how == BECOMES_MINUS || how == LOSES;
}

static inline bool keeps_target(assignment how) {
    return how == GAINS || how == LOSES;
}

/* For the terms after the first few. */
static inline assignment adding(assignment how) {
    return is_negated(how) ? LOSES : GAINS;
}

static inline int64_t rows_of(multiplicand m) {
    return m.op == AXEB_PLAIN ? m.a.rows : m.a.cols;
}

static inline multiplicand in_rows(multiplicand m, span rows) {
    return (multiplicand){m.op == AXEB_PLAIN ? view_rows(m.a, rows) : view_columns(m.a, rows),
                          m.op};
}

static inline multiplicand in_columns(multiplicand m, span columns) {
    return (multiplicand){m.op == AXEB_PLAIN ? view_columns(m.a, columns) : view_rows(m.a, columns),
                          m.op};
}

#endif
