/* The methods for dense matrices. */
#include "arrays.h"
#include "session.h"

PyObject *solve_dense(session *s, PyObject *arguments) {
    int op = 0;
    axeb_dense a, b, x;
    if (!PyArg_ParseTuple(arguments, "iO&O&O&", &op, to_dense, &a, to_dense, &b, to_dense, &x) ||
        !session_enter(s))
        return NULL;
    s->report.size = sizeof s->report;
    return session_leave(s, axeb_dense_solve(s->context, (axeb_op)op, &a, &b, &x, &s->report));
}

PyObject *keep_dense(session *s, PyObject *exported) {
    axeb_dense a;
    if (!to_dense(exported, &a) || !session_enter(s))
        return NULL;
    session_forget(s);
    PyObject *none = session_leave(s, axeb_dense_solver_create(s->context, &a, &s->dense_solver));
    PyObject *earlier = s->dense_matrix;
    s->dense_matrix = Py_NewRef(exported);
    Py_XDECREF(earlier);
    return none;
}

PyObject *solve_kept(session *s, PyObject *arguments) {
    int op = 0;
    axeb_dense b, x;
    if (!PyArg_ParseTuple(arguments, "iO&O&", &op, to_dense, &b, to_dense, &x) || !session_enter(s))
        return NULL;
    s->report.size = sizeof s->report;
    return session_leave(s,
                         axeb_dense_solver_solve(s->dense_solver, (axeb_op)op, &b, &x, &s->report));
}

/* A singular matrix has complete factors too. */
PyObject *factor_lu(session *s, PyObject *arguments) {
    axeb_dense a;
    indices swaps;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_dense, &a, to_indices, &swaps))
        return NULL;
    if (swaps.count < a.rows && swaps.count < a.cols)
        return PyErr_Format(PyExc_ValueError, "there is no room for the pivots");
    if (!session_enter(s))
        return NULL;
    axeb_status status = axeb_getrf(s->context, &a, &(axeb_pivots){swaps.bits, swaps.values}, NULL);
    return session_leave(s, status == AXEB_SINGULAR ? AXEB_OK : status);
}

PyObject *factor_qr(session *s, PyObject *arguments) {
    axeb_dense a, q, r;
    if (!PyArg_ParseTuple(arguments, "O&O&O&", to_dense, &a, to_dense, &q, to_dense, &r) ||
        !session_enter(s))
        return NULL;
    return session_leave(s, axeb_qr(s->context, &a, &q, &r));
}
