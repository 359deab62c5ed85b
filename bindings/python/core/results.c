/* The methods that copy out what the library made: reports, and matrices from files. */
#include "arrays.h"
#include "session.h"

static PyObject *copy_of(const void *values, int64_t count, size_t size) {
    return PyByteArray_FromStringAndSize(values, (Py_ssize_t)((size_t)count * size));
}

#define TEXT(member) #member, r->member
#define NUMBER(member) #member, (double)r->member
#define COUNT(member) #member, (long long)r->member

PyObject *report(session *s, PyObject *arguments) {
    const axeb_report *r = &s->report;
    (void)arguments;
    if (!r->size)
        Py_RETURN_NONE;
    int64_t count = 0;
    const double *history = axeb_solver_history(s->solver, &count);
    return Py_BuildValue(
        "{ss ss ss ss ss ss ss ss sL sL sd sd sd sd sd sd sd sd sd sd sd sd sd sd sN sN}",
        TEXT(method), TEXT(precond), TEXT(ordering), TEXT(factor_precision), TEXT(device),
        TEXT(device_reason), TEXT(account), TEXT(warning), COUNT(iterations), COUNT(restarts),
        NUMBER(relative_residual), NUMBER(backward_error), NUMBER(condition_estimate), NUMBER(fill),
        NUMBER(flop_rate), NUMBER(setup_seconds), NUMBER(solve_seconds), NUMBER(spmv_seconds),
        NUMBER(apply_seconds), NUMBER(vector_seconds), NUMBER(panel_seconds), NUMBER(swap_seconds),
        NUMBER(update_seconds), NUMBER(transfer_seconds), "fell_back",
        PyBool_FromLong(r->fell_back), "history", copy_of(history, count, sizeof *history));
}

PyObject *warning(session *s, PyObject *arguments) {
    (void)arguments;
    return PyUnicode_FromString(s->report.size ? s->report.warning : "");
}

static PyObject *copy_of_dense(axeb_dense a) {
    return Py_BuildValue("(LL)NNOO", (long long)a.rows, (long long)a.cols,
                         PyBool_FromLong(a.type == AXEB_COMPLEX_DOUBLE),
                         copy_of(a.values, a.rows * a.cols, size_of_type(a.type)), Py_None,
                         Py_None);
}

static PyObject *copy_of_csr(axeb_csr a) {
    return Py_BuildValue("(LL)NNNN", (long long)a.rows, (long long)a.cols,
                         PyBool_FromLong(a.type == AXEB_COMPLEX_DOUBLE),
                         copy_of(a.values, a.nnz, size_of_type(a.type)),
                         copy_of(a.columns, a.nnz, sizeof(int32_t)),
                         copy_of(a.offsets, a.rows + 1, sizeof(int64_t)));
}

PyObject *load(session *s, PyObject *arguments) {
    const char *name = NULL;
    axeb_data *data = NULL;
    axeb_dense dense = {0};
    axeb_csr csr = {0};
    if (!PyArg_ParseTuple(arguments, "y", &name) || !session_enter(s))
        return NULL;
    axeb_status status = axeb_data_load(s->context, name, &data);
    bool is_dense = axeb_data_format(data).layout == AXEB_ARRAY;
    if (status == AXEB_OK)
        status = is_dense ? axeb_data_dense(data, &dense) : axeb_data_csr(data, &csr);
    PyObject *none = session_leave(s, status);
    const char *warning = axeb_data_warning(data);
    if (none && *warning && PyErr_WarnFormat(PyExc_RuntimeWarning, 2, "%s: %s", name, warning) < 0)
        Py_CLEAR(none);
    PyObject *matrix = !none ? NULL : is_dense ? copy_of_dense(dense) : copy_of_csr(csr);
    Py_XDECREF(none);
    axeb_data_destroy(data);
    return matrix;
}
