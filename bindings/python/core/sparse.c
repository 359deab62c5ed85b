/* The methods for sparse matrices. */
#include "arrays.h"
#include "session.h"

PyObject *keep_sparse(session *s, PyObject *arguments) {
    long long rows = 0, cols = 0;
    indices offsets, columns;
    axeb_dense values;
    if (!PyArg_ParseTuple(arguments, "LLO&O&O&", &rows, &cols, to_indices, &offsets, to_indices,
                          &columns, to_dense, &values) ||
        !session_enter(s))
        return NULL;
    if (offsets.count - 1 != rows || columns.count != values.rows || values.cols != 1)
        return session_leave(s, axeb_fail(s->context, AXEB_BAD_ARGUMENT,
                                          "a CSR matrix needs one offset more than it has rows, "
                                          "and a column index for each value"));
    axeb_csr csr = {.type = values.type,
                    .offset_bits = offsets.bits,
                    .column_bits = columns.bits,
                    .rows = rows,
                    .cols = cols,
                    .nnz = values.rows,
                    .offsets = offsets.values,
                    .columns = columns.values,
                    .values = values.values};
    session_forget(s);
    return session_leave(s, axeb_sparse_create(s->context, &csr, &s->sparse));
}

/* The library takes these vectors by their address alone. */
static axeb_status check_vectors(session *s, axeb_dense r, axeb_dense z) {
    axeb_csr a = {0};
    (void)axeb_sparse_view(s->sparse, &a);
    if (r.type == a.type && z.type == a.type && r.rows == a.rows && z.rows == a.rows &&
        r.cols == z.cols)
        return AXEB_OK;
    return axeb_fail(s->context, AXEB_BAD_ARGUMENT, "the vectors do not suit the matrix");
}

/* ---- Solves ---- */

typedef struct callbacks {
    session *session;
    PyObject *monitor, *observe, *precondition;
    axeb_dense in, out; /* their input and result, so that Python never sees the solver's vectors */
} callbacks;

static int monitor(void *user, int64_t iteration, double residual) {
    const callbacks *c = user;
    return !session_call_back(c->session, c->monitor, "(Ld)", (long long)iteration, residual);
}

static bool copy_vector(const callbacks *c, void *to, const void *from) {
    size_t bytes = (size_t)(c->in.rows * c->in.cols) * size_of_type(c->in.type);
    return axeb_copy(c->session->context, to, from, bytes) == AXEB_OK;
}

static int observe(void *user, int64_t iteration, const void *x, void *stream) {
    const callbacks *c = user;
    (void)iteration, (void)stream;
    return !copy_vector(c, c->in.values, x) || !session_call_back(c->session, c->observe, "()");
}

static int precondition(void *user, const void *r, void *z, void *stream) {
    const callbacks *c = user;
    (void)stream;
    return !copy_vector(c, c->in.values, r) ||
           !session_call_back(c->session, c->precondition, "()") ||
           !copy_vector(c, z, c->out.values);
}

static axeb_status attach(session *s, callbacks *c) {
    (void)axeb_solver_set_monitor(s->solver, c->monitor == Py_None ? NULL : monitor, c);
    (void)axeb_solver_set_observer(s->solver, c->observe == Py_None ? NULL : observe, c);
    if (c->observe == Py_None && c->precondition == Py_None)
        return AXEB_OK;
    axeb_status status = check_vectors(s, c->in, c->out);
    if (status != AXEB_OK || c->precondition == Py_None)
        return status;
    return axeb_solver_set_preconditioner(s->solver, precondition, c);
}

PyObject *keep_solver(session *s, PyObject *arguments) {
    (void)arguments;
    if (!session_is_idle(s))
        return NULL;
    return session_outcome(s, s->solver ? AXEB_OK : axeb_solver_create(s->sparse, &s->solver));
}

PyObject *solve_sparse(session *s, PyObject *arguments) {
    int op = 0;
    axeb_dense b, guess, x;
    callbacks c = {.session = s, .observe = Py_None, .precondition = Py_None};
    if (!PyArg_ParseTuple(arguments, "iO&O&O&O|OOO&O&", &op, to_dense, &b, to_dense, &guess,
                          to_dense, &x, &c.monitor, &c.observe, &c.precondition, to_dense, &c.in,
                          to_dense, &c.out) ||
        !session_enter(s))
        return NULL;
    axeb_status status = attach(s, &c);
    if (status == AXEB_OK) {
        s->report.size = sizeof s->report;
        status = axeb_solver_solve_many(s->solver, (axeb_op)op, &b, guess.type ? &guess : NULL, &x,
                                        &s->report);
    }
    if (c.precondition != Py_None)
        (void)axeb_solver_set_preconditioner(s->solver, NULL, NULL);
    return session_leave(s, status);
}

/* ---- Incomplete factors ---- */

PyObject *factor_ilu(session *s, PyObject *arguments) {
    (void)arguments;
    if (!session_enter(s))
        return NULL;
    axeb_status status = s->ilu ? AXEB_OK : axeb_ilu_analyse(s->sparse, &s->ilu);
    return session_leave(s, status == AXEB_OK ? axeb_ilu_factor(s->ilu) : status);
}

static void *column(axeb_dense a, int64_t j) {
    return axeb_submatrix(a, 0, j, a.rows, 1).values;
}

PyObject *apply_ilu(session *s, PyObject *arguments) {
    axeb_dense r, z;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_dense, &r, to_dense, &z) || !session_enter(s))
        return NULL;
    axeb_status status = check_vectors(s, r, z);
    for (int64_t j = 0; status == AXEB_OK && j < r.cols; j++)
        status = axeb_ilu_apply(s->ilu, column(r, j), column(z, j));
    return session_leave(s, status);
}
