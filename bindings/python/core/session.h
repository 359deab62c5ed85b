/* A session is a context with at most one matrix, and the handles made from it. It owns them all,
 * so no order of destruction can go wrong. */
#ifndef AXEB_PYTHON_SESSION_H
#define AXEB_PYTHON_SESSION_H

#include <Python.h>
#include <axeb/axeb.h>
#include <stdbool.h>

typedef struct session {
    PyObject base;
    axeb_context *context;
    axeb_sparse *sparse;
    axeb_solver *solver;
    axeb_ilu *ilu;
    axeb_dense_solver *dense_solver;
    PyObject *dense_matrix; /* which that solver reads */
    PyObject *options;      /* the dictionary that is in force, or NULL */
    bool has_stream;
    axeb_report report; /* of the latest solve; its size is 0 before one */

    PyThreadState *caller; /* set from session_enter() to session_leave() */
    double looked_at;      /* when signals were last checked, in seconds */
} session;

/* The exception for a status, with the arguments (status, its name, the message). */
extern PyObject *failure;

/* Whether the session is in no call of the library. If not, it raises. */
bool session_is_idle(const session *s);

/* None, or NULL with a callback's exception or else the status's. */
PyObject *session_outcome(const session *s, axeb_status status);

/* Gives up the GIL for calls of the library. Fails if the session is in one already. */
bool session_enter(session *s);

/* Takes the GIL back. Returns the outcome. */
PyObject *session_leave(session *s, axeb_status status);

/* Calls `function` from within the library, with the arguments that Py_BuildValue() makes. Returns
 * false if it raised, or if an exception is already waiting. */
bool session_call_back(session *s, PyObject *function, const char *format, ...);

/* Destroys the handles. */
void session_forget(session *s);

PyObject *session_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords);
void session_free(PyObject *self);

/* The methods. _core.pyi describes them. */
typedef PyObject *method(session *s, PyObject *arguments);
method begin, end;
method solve_dense, keep_dense, solve_kept, factor_lu, factor_qr;
method keep_sparse, keep_solver, solve_sparse, factor_ilu, apply_ilu;
method report, warning, load;

#endif
