#include "dense_arguments.h"

#include <inttypes.h>

axeb_status check_dense_sizes(message *m, const char *name, view a) {
    if (!type_is_known(a.type))
        return FAIL(m, AXEB_BAD_ARGUMENT, "%s has the unknown scalar type %d", name, (int)a.type);
    if (a.rows < 0 || a.cols < 0 || a.rows > INT32_MAX || a.cols > INT32_MAX)
        return FAIL(m, AXEB_BAD_ARGUMENT,
                    "%s is %" PRId64 " x %" PRId64 ", but rows and columns must be from 0 to %d%s",
                    name, a.rows, a.cols, INT32_MAX,
                    a.rows == -1 ? "; a submatrix that is out of bounds has -1 rows" : "");
    return AXEB_OK;
}

axeb_status check_dense(message *m, const char *name, const axeb_dense *a) {
    if (!a)
        return FAIL(m, AXEB_BAD_ARGUMENT, "%s is NULL", name);
    TRY(check_dense_sizes(m, name, *a));
    if (a->stride < a->rows)
        return FAIL(m, AXEB_BAD_ARGUMENT,
                    "%s: the stride, %" PRId64 ", is less than the %" PRId64 " rows", name,
                    a->stride, a->rows);
    if (a->stride >= INT64_MAX / (int64_t)type_size(a->type) / (a->cols + 1))
        return FAIL(m, AXEB_BAD_ARGUMENT,
                    "%s: %" PRId64 " columns at a stride of %" PRId64
                    " span more bytes than memory can have",
                    name, a->cols, a->stride);
    if (!a->values && !view_is_empty(*a))
        return FAIL(m, AXEB_BAD_ARGUMENT, "%s: the values are NULL", name);
    return AXEB_OK;
}

static axeb_status require_square(message *m, const char *name, view a) {
    if (a.rows != a.cols)
        return FAIL(m, AXEB_BAD_ARGUMENT, "%s is %" PRId64 " x %" PRId64 ", but must be square",
                    name, a.rows, a.cols);
    return AXEB_OK;
}

axeb_status check_square(message *m, const char *name, const axeb_dense *a) {
    TRY(check_dense(m, name, a));
    return require_square(m, name, *a);
}

static axeb_status check_type(message *m, const char *name, view b, view a) {
    if (b.type != a.type)
        return FAIL(m, AXEB_BAD_ARGUMENT, "%s has the scalar type %d, but A has the type %d", name,
                    (int)b.type, (int)a.type);
    return AXEB_OK;
}

static axeb_status check_columns(message *m, const char *name, view b, view a) {
    TRY(check_type(m, name, b, a));
    if (b.rows != a.rows)
        return FAIL(m, AXEB_BAD_ARGUMENT, "%s has %" PRId64 " rows, but A has %" PRId64, name,
                    b.rows, a.rows);
    return AXEB_OK;
}

static axeb_status check_op(message *m, axeb_op op) {
    if (op != AXEB_PLAIN && op != AXEB_TRANSPOSE && op != AXEB_CONJUGATE_TRANSPOSE)
        return FAIL(m, AXEB_BAD_ARGUMENT, "op is %d, which is no axeb_op", (int)op);
    return AXEB_OK;
}

axeb_status check_system(message *m, axeb_op op, view a, view b) {
    TRY(check_op(m, op));
    TRY(require_square(m, "A", a));
    return check_columns(m, "B", b, a);
}

axeb_status check_method(message *m, const options *o, view a) {
    if (o->method == METHOD_CG || o->method == METHOD_BICGSTAB || o->method == METHOD_GMRES)
        return FAIL(
            m, AXEB_BAD_ARGUMENT,
            "a Krylov method takes a sparse matrix; set \"method\" to auto, lu, qr or refine");
    if (o->method == METHOD_REFINE && type_is_single(a.type))
        return FAIL(
            m, AXEB_BAD_ARGUMENT,
            "A is in single precision, but refine is for double; set \"method\" to auto or lu");
    if ((o->method == METHOD_LU || o->method == METHOD_REFINE) && a.rows != a.cols)
        return FAIL(m, AXEB_BAD_ARGUMENT,
                    "A is %" PRId64 " x %" PRId64 ", but must be square for LU; set \"method\" to "
                    "auto or qr",
                    a.rows, a.cols);
    return AXEB_OK;
}

/* `b` has a row for each of A's rows, or else for each of its columns. */
static axeb_status check_side(message *m, const char *name, view b, view a, bool of_rows) {
    if (of_rows || a.rows == a.cols)
        return check_columns(m, name, b, a);
    if (b.rows != a.cols)
        return FAIL(m, AXEB_BAD_ARGUMENT, "%s has %" PRId64 " rows, but A has %" PRId64 " columns",
                    name, b.rows, a.cols);
    return check_type(m, name, b, a);
}

axeb_status check_solution(message *m, axeb_op op, view a, view b, view x) {
    TRY(check_op(m, op));
    TRY(check_side(m, "B", b, a, op == AXEB_PLAIN));
    TRY(check_side(m, "X", x, a, op != AXEB_PLAIN));
    if (x.cols != b.cols)
        return FAIL(m, AXEB_BAD_ARGUMENT, "X has %" PRId64 " columns, but B has %" PRId64, x.cols,
                    b.cols);
    return AXEB_OK;
}

axeb_status check_reflector_count(message *m, view a, int64_t count) {
    if (a.cols > a.rows)
        return FAIL(m, AXEB_BAD_ARGUMENT,
                    "A is %" PRId64 " x %" PRId64 ", but Q has no more columns than rows", a.rows,
                    a.cols);
    if (count < 0 || count > a.cols)
        return FAIL(m, AXEB_BAD_ARGUMENT,
                    "the count of reflectors is %" PRId64 ", but must be from 0 to A's %" PRId64
                    " columns",
                    count, a.cols);
    return AXEB_OK;
}

static axeb_status check_op_of_q(message *m, axeb_op op, axeb_type type) {
    if (op == AXEB_TRANSPOSE && type_is_complex(type))
        return FAIL(m, AXEB_BAD_ARGUMENT,
                    "op is AXEB_TRANSPOSE, but a complex matrix takes only AXEB_PLAIN or "
                    "AXEB_CONJUGATE_TRANSPOSE here");
    return check_op(m, op);
}

axeb_status check_system_in_place(message *m, axeb_op op, view a, view b) {
    TRY(check_op_of_q(m, op, a.type));
    return check_side(m, "B", b, a, a.rows >= a.cols);
}

axeb_status check_reflection(message *m, axeb_side side, axeb_op op, view a, view c) {
    if (side != AXEB_LEFT && side != AXEB_RIGHT)
        return FAIL(m, AXEB_BAD_ARGUMENT, "side is %d, which is no axeb_side", (int)side);
    TRY(check_op_of_q(m, op, a.type));
    if (side == AXEB_LEFT)
        return check_columns(m, "C", c, a);
    if (c.cols != a.rows)
        return FAIL(m, AXEB_BAD_ARGUMENT, "C has %" PRId64 " columns, but A has %" PRId64 " rows",
                    c.cols, a.rows);
    return check_type(m, "C", c, a);
}

static axeb_status check_factor(message *m, const char *name, view factor, view a, view shape) {
    if (factor.rows != shape.rows || factor.cols != shape.cols)
        return FAIL(m, AXEB_BAD_ARGUMENT,
                    "%s is %" PRId64 " x %" PRId64 ", but must be %" PRId64 " x %" PRId64
                    " when A is %" PRId64 " x %" PRId64,
                    name, factor.rows, factor.cols, shape.rows, shape.cols, a.rows, a.cols);
    return check_type(m, name, factor, a);
}

axeb_status check_thin_factors(message *m, view a, view q, view r) {
    int64_t inner = smaller(a.rows, a.cols);
    TRY(check_factor(m, "Q", q, a, (view){.rows = a.rows, .cols = inner}));
    return check_factor(m, "R", r, a, (view){.rows = inner, .cols = a.cols});
}

/* Whether an entry of `a` lies between these two addresses. */
static bool meets(view a, uintptr_t begin, uintptr_t end) {
    uintptr_t size = type_size(a.type), step = (uintptr_t)a.stride * size;
    uintptr_t first = (uintptr_t)a.values, first_end = first + (uintptr_t)a.rows * size;
    uintptr_t passed = begin < first_end ? 0 : (begin - first_end) / step + 1;
    return passed < (uintptr_t)a.cols && first + passed * step < end;
}

static bool meets_range_of(view a, view b) {
    view last = view_part(b, b.rows - 1, b.cols - 1, 1, 1);
    return meets(a, (uintptr_t)b.values, (uintptr_t)last.values + type_size(b.type));
}

/* Blocks of one array may interleave without sharing an entry. */
axeb_status check_apart(message *m, const char *names, view a, view b) {
    if (view_is_empty(a) || view_is_empty(b) || !meets_range_of(a, b))
        return AXEB_OK;
    for (int64_t j = 0; j < b.cols; j++)
        if (meets_range_of(a, view_column(b, j)))
            return FAIL(m, AXEB_BAD_ARGUMENT, "%s must not overlap", names);
    return AXEB_OK;
}

axeb_status check_thin_apart(message *m, view a, view q, view r, bool are_laid_alike) {
    TRY(check_apart(m, "A and R", a, r));
    TRY(check_apart(m, "Q and R", q, r));
    bool q_is_a = are_laid_alike && starts_as(q, a);
    return q_is_a ? AXEB_OK : check_apart(m, "A and Q, unless Q is A's first columns,", a, q);
}

axeb_status check_solution_apart(message *m, view a, view b, view x, bool are_laid_alike) {
    TRY(check_apart(m, "A and X", a, x));
    bool x_is_b = are_laid_alike && starts_as(x, b);
    return x_is_b ? AXEB_OK : check_apart(m, "B and X, unless they are the same,", b, x);
}

axeb_status check_pivots(message *m, const axeb_pivots *pivots) {
    if (pivots && !is_index_width(pivots->bits))
        return FAIL(m, AXEB_BAD_ARGUMENT, "the pivots have %d bits, not 32 or 64", pivots->bits);
    return AXEB_OK;
}

axeb_dense axeb_submatrix(axeb_dense a, int64_t row, int64_t col, int64_t rows, int64_t cols) {
    message unheard;
    if (check_dense(&unheard, "", &a) == AXEB_OK && lies_within(row, rows, a.rows) &&
        lies_within(col, cols, a.cols))
        return view_part(a, row, col, rows, cols);
    a.rows = -1;
    return a;
}
