#include "arrays.h"

#include <stdbool.h>
#include <string.h>

/* What a capsule named "dltensor" starts with, and the codes in it that axeb can use. */
typedef struct dlpack_tensor {
    void *data;
    int32_t device_type, device_id, dimensions;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape, *strides; /* in elements; no strides mean that it lies by rows */
    uint64_t byte_offset;
} dlpack_tensor;

enum { ON_CPU = 1, ON_CUDA = 2, ON_PINNED = 3, ON_MANAGED = 13 };
enum { UNUSABLE = -1, INTEGER = 0, REAL = 2, COMPLEX = 5 };

/* A vector is one column. The steps between rows and between columns count elements. */
typedef struct array {
    void *values;
    int code, bits;
    int64_t sizes[2], steps[2];
} array;

static bool refuse(const char *need) {
    PyErr_Format(PyExc_ValueError, "axeb needs an array %s", need);
    return false;
}

static int code_of_format(const char *format) {
    format += strspn(format, PY_LITTLE_ENDIAN ? "@=<" : "@=>");
    return *format == 'Z'           ? COMPLEX
           : strchr("fd", *format)  ? REAL
           : strchr("ilq", *format) ? INTEGER
                                    : UNUSABLE;
}

static bool read_buffer(PyObject *exported, array *a) {
    Py_buffer view;
    if (PyObject_GetBuffer(exported, &view, PyBUF_RECORDS_RO) != 0)
        return false;
    a->values = view.buf, a->code = code_of_format(view.format), a->bits = 8 * (int)view.itemsize;
    bool fits = view.ndim <= 2 && view.itemsize > 0;
    for (int k = 0; fits && k < view.ndim; k++) {
        a->sizes[k] = view.shape[k], a->steps[k] = view.strides[k] / view.itemsize;
        fits = view.shape[k] <= 1 || view.strides[k] % view.itemsize == 0;
    }
    PyBuffer_Release(&view);
    return fits || refuse("of at most two dimensions, with strides of whole elements");
}

/* The capsule is not consumed, so it frees the tensor itself. */
static bool read_capsule(PyObject *exported, array *a) {
    const dlpack_tensor *t = PyCapsule_GetPointer(exported, "dltensor");
    if (!t)
        return false;
    if (t->device_type != ON_CPU && t->device_type != ON_CUDA && t->device_type != ON_PINNED &&
        t->device_type != ON_MANAGED)
        return refuse("on the CPU or a CUDA GPU");
    if (t->dimensions > 2)
        return refuse("of at most two dimensions");
    a->values = t->data ? (char *)t->data + t->byte_offset : NULL;
    a->code = t->lanes == 1 ? t->code : UNUSABLE, a->bits = t->bits;
    for (int k = t->dimensions - 1; k >= 0; k--) {
        a->steps[k] = t->strides ? t->strides[k] : a->sizes[1];
        a->sizes[k] = t->shape[k];
    }
    return true;
}

/* A step that is never taken may have any value. */
static bool read_columns(PyObject *exported, array *a) {
    *a = (array){.sizes = {1, 1}};
    if (!(PyCapsule_CheckExact(exported) ? read_capsule : read_buffer)(exported, a))
        return false;
    int64_t rows = a->sizes[0], cols = a->sizes[1];
    if (rows <= 1 || cols == 0)
        a->steps[0] = 1;
    if (cols <= 1 || rows == 0)
        a->steps[1] = rows > 0 ? rows : 1;
    return (a->steps[0] == 1 && a->steps[1] >= rows) || refuse("that lies by columns");
}

size_t size_of_type(axeb_type type) {
    return type == AXEB_FLOAT ? 4 : type == AXEB_COMPLEX_DOUBLE ? 16 : 8;
}

int to_dense(PyObject *exported, void *dense) {
    axeb_dense *out = dense;
    array a;
    *out = (axeb_dense){0};
    if (exported == Py_None)
        return true;
    if (!read_columns(exported, &a))
        return false;
    axeb_type type = a.code == COMPLEX ? (a.bits == 64 ? AXEB_COMPLEX_FLOAT : AXEB_COMPLEX_DOUBLE)
                                       : (a.bits == 32 ? AXEB_FLOAT : AXEB_DOUBLE);
    if ((a.code != REAL && a.code != COMPLEX) || (size_t)a.bits != 8 * size_of_type(type))
        return refuse("of real or complex numbers in single or double precision");
    *out = (axeb_dense){type, a.sizes[0], a.sizes[1], a.steps[1], a.values};
    return true;
}

int to_indices(PyObject *exported, void *list) {
    array a;
    if (!read_columns(exported, &a))
        return false;
    if (a.code != INTEGER || (a.bits != 32 && a.bits != 64) || a.sizes[1] != 1)
        return refuse("of indices that is a vector of int32 or int64");
    *(indices *)list = (indices){a.bits, a.sizes[0], a.values};
    return true;
}
