#include "session.h"

#include <stdarg.h>
#include <string.h>
#include <time.h>

PyObject *failure;

/* ---- Into the library and back ---- */

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

bool session_is_idle(const session *s) {
    if (s->caller)
        PyErr_SetString(PyExc_RuntimeError, "a solver cannot be used from within its own solve, or "
                                            "in a process that was forked during one");
    return !s->caller;
}

bool session_enter(session *s) {
    if (!session_is_idle(s))
        return false;
    s->looked_at = now();
    s->caller = PyThreadState_Get();
    (void)PyEval_SaveThread();
    return true;
}

/* A message may quote a file, whose bytes need not be text. */
PyObject *session_outcome(const session *s, axeb_status status) {
    if (PyErr_Occurred())
        return NULL;
    if (status == AXEB_OK)
        Py_RETURN_NONE;
    const char *text = axeb_message(s->context);
    PyObject *message = PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
    PyObject *cause = Py_BuildValue("isN", (int)status, axeb_status_name(status), message);
    if (cause)
        PyErr_SetObject(failure, cause);
    Py_XDECREF(cause);
    return NULL;
}

PyObject *session_leave(session *s, axeb_status status) {
    PyEval_RestoreThread(s->caller);
    s->caller = NULL;
    return session_outcome(s, status);
}

bool session_call_back(session *s, PyObject *function, const char *format, ...) {
    PyEval_RestoreThread(s->caller);
    va_list values;
    va_start(values, format);
    PyObject *arguments = PyErr_Occurred() ? NULL : Py_VaBuildValue(format, values);
    va_end(values);
    PyObject *result = arguments ? PyObject_CallObject(function, arguments) : NULL;
    bool returned = result != NULL;
    Py_XDECREF(result);
    Py_XDECREF(arguments);
    (void)PyEval_SaveThread();
    return returned;
}

/* Taking the GIL from a busy thread costs 5 ms, so this seldom asks for it. */
static int watch_signals(void *user, const axeb_progress *progress) {
    static const double seconds_between_looks = 0.05;
    session *s = user;
    (void)progress;
    if (now() - s->looked_at < seconds_between_looks)
        return 0;
    PyEval_RestoreThread(s->caller);
    bool raised = PyErr_Occurred() || PyErr_CheckSignals() != 0;
    (void)PyEval_SaveThread();
    if (!raised)
        s->looked_at = now();
    return raised;
}

/* ---- Its life ---- */

/* Without the CUDA back end, the library would take a GPU's addresses for the host's. */
static axeb_status open_context(session *s, int gpu) {
    axeb_device_info device = {.size = sizeof device};
    axeb_status status = axeb_context_create(&s->context);
    if (status == AXEB_OK && gpu >= 0)
        status = axeb_device_at(s->context, 1 + gpu, &device);
    return status == AXEB_OK ? axeb_set_watcher(s->context, watch_signals, s) : status;
}

PyObject *session_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    int gpu = -1;
    (void)keywords;
    if (!PyArg_ParseTuple(arguments, "i", &gpu))
        return NULL;
    session *s = (session *)PyType_GenericAlloc(type, 0);
    PyObject *none = s && session_enter(s) ? session_leave(s, open_context(s, gpu)) : NULL;
    if (!none)
        Py_CLEAR(s);
    Py_XDECREF(none);
    return (PyObject *)s;
}

void session_forget(session *s) {
    axeb_dense_solver_destroy(s->dense_solver);
    axeb_ilu_destroy(s->ilu);
    axeb_solver_destroy(s->solver);
    axeb_sparse_destroy(s->sparse);
    s->dense_solver = NULL, s->ilu = NULL, s->solver = NULL, s->sparse = NULL;
    s->report.size = 0;
}

void session_free(PyObject *self) {
    session *s = (session *)self;
    PyTypeObject *type = Py_TYPE(self);
    session_forget(s);
    axeb_context_destroy(s->context);
    Py_XDECREF(s->dense_matrix);
    Py_XDECREF(s->options);
    PyObject_Free(self);
    Py_DECREF(type);
}

/* ---- Around each call of the package ---- */

/* Calls in a loop have the same options, which are then parsed once. */
static PyObject *take_options(session *s, PyObject *options) {
    if (s->options && PyObject_RichCompareBool(s->options, options, Py_EQ) == 1)
        return session_outcome(s, AXEB_OK);
    Py_CLEAR(s->options);
    PyObject *key = NULL, *value = NULL;
    axeb_status status = axeb_reset_options(s->context);
    for (Py_ssize_t k = 0; status == AXEB_OK && PyDict_Next(options, &k, &key, &value);) {
        const char *name = NULL, *text = NULL;
        if (!PyArg_Parse(key, "s", &name) || !PyArg_Parse(value, "s", &text))
            return NULL;
        status = axeb_set_option(s->context, name, text);
    }
    if (status == AXEB_OK)
        s->options = PyDict_Copy(options);
    return session_outcome(s, status);
}

PyObject *begin(session *s, PyObject *arguments) {
    PyObject *options = NULL;
    unsigned long long stream = 0;
    if (!PyArg_ParseTuple(arguments, "O!K", &PyDict_Type, &options, &stream) || !session_is_idle(s))
        return NULL;
    s->report.size = 0;
    PyObject *none = take_options(s, options);
    if (!none || !stream)
        return none;
    Py_DECREF(none);
    s->has_stream = true;
    void *handle = (void *)(uintptr_t)stream; /* NOLINT(performance-no-int-to-ptr) */
    return session_enter(s) ? session_leave(s, axeb_set_stream(s->context, handle)) : NULL;
}

/* The caller may destroy its stream, so the context does not keep it. */
PyObject *end(session *s, PyObject *keeps) {
    bool forgets = keeps != Py_True && (s->sparse || s->dense_solver);
    if (!forgets && !s->has_stream)
        return session_is_idle(s) ? session_outcome(s, AXEB_OK) : NULL;
    if (!session_enter(s))
        return NULL;
    if (forgets)
        session_forget(s);
    axeb_status status = axeb_set_stream(s->context, NULL);
    s->has_stream = status != AXEB_OK;
    return session_leave(s, status);
}
