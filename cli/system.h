/* The inputs of a solve, loaded, in one scalar type, and checked against each other. */
#ifndef CLI_SYSTEM_H
#define CLI_SYSTEM_H

#include "matrix.h"

/* Columns of one length, one after another. */
typedef struct vectors {
    axeb_data *data;
    const double *values;
    int64_t count;
} vectors;

/* How A lies on a grid of ranks. All zeros if one process holds it. */
typedef struct spread {
    int rows, cols;
    bool by_rows; /* in runs, for a Krylov method, and not in blocks */
    int64_t block;
    const char *transport;
} spread;

typedef enum b_source { FROM_ONES = 1, FROM_OPERAND, FROM_MATRIX_FILE } b_source;

typedef struct linear_system {
    axeb_data *data; /* NULL if A is spread */
    axeb_format format;
    matrix a; /* as it was stored; only its sizes if it is spread */
    struct spread spread;
    bool transposed;
    struct {
        int64_t count;
        axeb_format format;
    } sides; /* the right-hand sides in A's file */
    enum b_source b_source;
    vectors b, guess;
    double *own_b; /* b, unless it has a file of its own or each rank sums its rows */
} linear_system;

static inline bool is_spread(const linear_system *s) {
    return s->spread.rows > 0;
}

/* The rows of B, and of X. */
static inline int64_t equations(const linear_system *s) {
    return s->transposed ? s->a.cols : s->a.rows;
}

static inline int64_t unknowns(const linear_system *s) {
    return s->transposed ? s->a.rows : s->a.cols;
}

static inline axeb_op system_op(const linear_system *s) {
    return s->transposed ? AXEB_TRANSPOSE : AXEB_PLAIN;
}

/* The method that is named. Failing that, A's shape and the way that it is stored decide. */
typedef enum method { BY_SPARSE, BY_LU, BY_QR } method;
method method_for(const cli *c, const linear_system *s);

/* Reads `transposed`. The names of b and the guess may be NULL. Call system_free() after a failure
 * too. */
axeb_status system_load(cli *c, linear_system *s, const char *a, const char *b, const char *guess);

/* Makes b the sums of the rows of s->a, whose first is that row of the whole. */
axeb_status system_sum_rows(cli *c, linear_system *s, int64_t first_row);

/* Frees A's arrays, once a device has its own copy, and keeps its sizes. */
void system_drop_matrix(linear_system *s);
void system_free(linear_system *s);

/* Column k of a square system, or the only one; NULL if there are none. */
const double *system_column(const linear_system *s, const vectors *v, int64_t k);

/* B, and these values in the shape of X. */
axeb_dense system_b(const linear_system *s);
axeb_dense system_x(const linear_system *s, double *values);

#endif
