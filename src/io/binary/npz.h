/* NumPy's .npz: a zip archive of named arrays. SciPy stores a sparse matrix as such. */
#ifndef AXEB_NPZ_H
#define AXEB_NPZ_H

#include "archive/member.h"
#include "filling.h"
#include "npy.h"

enum { NPZ_ARRAYS = 32 };

typedef struct npz {
    arena arena;
    input *in;
    int count;
    bool may_leave; /* long arrays of COO in the file, to be streamed later */
    int left;       /* how many were */
    npy_array arrays[NPZ_ARRAYS];
    name_list names;
} npz;

/* The array of that name in any letter case, or NULL. */
const npy_array *npz_find(const npz *file, const char *name);

bool npz_is_left(const npz *file, const char *name);

/* Whether the matrix is one that can be read from arrays that were left in the file. */
bool scipy_can_stream(const npz *file);

/* Begins the matrix, and adds the entries that the arrays of scipy.sparse.save_npz describe. */
axeb_status scipy_add_entries(const npz *file, filling *f);

/* Refuses any other zip archive by saying what it is. */
axeb_status npz_read(axeb_data *d, input *in);

#endif
