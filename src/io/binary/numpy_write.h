/* Writing for NumPy and SciPy. */
#ifndef AXEB_NUMPY_WRITE_H
#define AXEB_NUMPY_WRITE_H

#include "data.h"
#include "output.h"

/* The dense form, as numpy.save would write it. One column becomes a 1-D array. */
axeb_status npy_write(output *out, const axeb_data *d, bool single);

/* The form that d->format names, as scipy.sparse.save_npz or numpy.savez would write it. */
axeb_status npz_write(output *out, const axeb_data *d, bool single);

#endif
