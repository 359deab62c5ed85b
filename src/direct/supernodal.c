#include "supernodal.h"

typedef struct supernode {
    int32_t first, width, height;
    const int32_t *rows;
    int64_t start; /* of its values */
} supernode;

static inline supernode supernode_at(const supernodes *f, int32_t s) {
    int32_t first = f->starts[s], offset = f->row_offsets[first];
    return (supernode){first, f->starts[s + 1] - first, f->row_offsets[first + 1] - offset,
                       f->rows + offset, f->value_offsets[first]};
}

/* From this width on, it pays to gather a supernode's part of x. */
enum { WIDE_SUPERNODE = 4 };

#define KERNELS "supernodal.inc"
#include "each_type.h"

void supernodal_solve(const supernodes *f, axeb_type type, bool transposed, void *x, void *work) {
    if (transposed) {
        FOR_TYPE(type, solve_upper_transposed)(f, x);
        FOR_TYPE(type, solve_lower_transposed)(f, x, work);
    } else {
        FOR_TYPE(type, solve_lower)(f, x, work);
        FOR_TYPE(type, solve_upper)(f, x);
    }
}
