/* The extension axeb._core, on Python's stable ABI. */
#include "session.h"

#include <omp.h>

#define METHOD(name, arguments)                                                                    \
    { #name, (PyCFunction)(void (*)(void))(name), arguments, NULL }

static PyMethodDef methods[] = {
    METHOD(begin, METH_VARARGS),       METHOD(end, METH_O),
    METHOD(solve_dense, METH_VARARGS), METHOD(keep_dense, METH_O),
    METHOD(solve_kept, METH_VARARGS),  METHOD(factor_lu, METH_VARARGS),
    METHOD(factor_qr, METH_VARARGS),   METHOD(keep_sparse, METH_VARARGS),
    METHOD(keep_solver, METH_NOARGS),  METHOD(solve_sparse, METH_VARARGS),
    METHOD(factor_ilu, METH_NOARGS),   METHOD(apply_ilu, METH_VARARGS),
    METHOD(report, METH_NOARGS),       METHOD(warning, METH_NOARGS),
    METHOD(load, METH_VARARGS),        {0}};

static PyType_Slot slots[] = {{Py_tp_new, __extension__(void *) session_new},
                              {Py_tp_dealloc, __extension__(void *) session_free},
                              {Py_tp_methods, methods},
                              {0}};

static PyType_Spec session_type = {.name = "axeb._core.Session",
                                   .basicsize = sizeof(session),
                                   .flags = Py_TPFLAGS_DEFAULT,
                                   .slots = slots};

static PyObject *end_threads(PyObject *module, PyObject *arguments) {
    (void)module, (void)arguments;
    (void)omp_pause_resource_all(omp_pause_soft);
    Py_RETURN_NONE;
}

static PyObject *option_at(PyObject *module, PyObject *arguments) {
    int index = 0;
    (void)module;
    if (!PyArg_ParseTuple(arguments, "i", &index))
        return NULL;
    const axeb_option_info *o = axeb_option_at(index);
    if (!o)
        Py_RETURN_NONE;
    return Py_BuildValue("szss", o->key, o->values, o->default_value, o->help);
}

static PyMethodDef functions[] = {
    METHOD(end_threads, METH_NOARGS), METHOD(option_at, METH_VARARGS), {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "axeb._core", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void) {
    PyObject *module = PyModule_Create(&definition);
    PyObject *type = module ? PyType_FromSpec(&session_type) : NULL;
    failure = type ? PyErr_NewException("axeb._core.Failure", NULL, NULL) : NULL;
    if (!failure || PyModule_AddObjectRef(module, "Session", type) != 0 ||
        PyModule_AddObjectRef(module, "Failure", failure) != 0 ||
        PyModule_AddStringConstant(module, "version", axeb_version()) != 0)
        Py_CLEAR(module);
    Py_XDECREF(type);
    return module;
}
