/* Python's arrays as the library's. Each comes as a buffer or a DLPack capsule, which keeps its
 * memory for as long as it lives. These are converters for the "O&" of PyArg_ParseTuple(). */
#ifndef AXEB_PYTHON_ARRAYS_H
#define AXEB_PYTHON_ARRAYS_H

#include <Python.h>
#include <axeb/axeb.h>

typedef struct indices {
    int bits;
    int64_t count;
    void *values;
} indices;

/* A vector or a matrix by columns, to an axeb_dense. None gives one without a type. */
int to_dense(PyObject *exported, void *dense);

/* A contiguous vector of integers, to `indices`. */
int to_indices(PyObject *exported, void *list);

size_t size_of_type(axeb_type type);

#endif
