#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "awkward.h"
#include "errands.h"

static axeb_csr on_host(matrix a) {
    return (axeb_csr){
        test.type,           0, 64, 64, a.rows, a.cols, a.values.length, a.offsets, a.columns,
        host_array(a.values)};
}

static void remove_folder(void *name) {
    DIR *folder = opendir(name);
    for (const struct dirent *file; folder && (file = readdir(folder));)
        unlinkat(dirfd(folder), file->d_name, 0);
    if (folder)
        closedir(folder);
    rmdir(name);
}

/* Each file is flushed as it is written, which takes long on a disk. */
static void make_folder(supplies *s) {
    snprintf(s->folder, sizeof s->folder, "%s/axeb-XXXXXX",
             access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp");
    assert_non_null(mkdtemp(s->folder));
    defer(remove_folder, s->folder);
}

const supplies *supplies_of(int64_t side, int64_t order) {
    int64_t rows = side * side, longest = 20 * order + rows;
    supplies *s = scratch(1, sizeof *s);
    *s = (supplies){.definite = on_host(with_diagonal_times(4, diffusion(side))),
                    .general = on_host(scrambled(with_diagonal_times(4, convection(side)))),
                    .ragged = on_host(ragged(rows, false)),
                    .awkward = on_host(upside_down(banded(rows / 16 + 150, 1))),
                    .tiny = on_host(upside_down(banded(5, 4))),
                    .arrow = on_host(arrow(30, 0)),
                    .chain = on_host(stencil(banded(270, 1), 2)),
                    .trap = on_host(MATRIX(3, 1, 1, GAP, 1, 1, 2, GAP, 1, 1)),
                    .square = random_dense(order, order, 1),
                    .near_identity = near_identity(order),
                    .tall = random_dense(8 * order, order / 8 + 3, 2),
                    .wide = random_dense(order / 8 + 3, 2 * order, 3),
                    .sides = random_dense(longest, 2, 4),
                    .too_large_sides = too_large_to_refine(order, 2, 0)};
    int64_t entries = s->ragged.nnz + s->general.nnz + 8 * longest + order * order;
    s->room_bytes = (size_t)(4 * entries) * (type_size() + 4) + (1 << 16);
    make_folder(s);
    return s;
}

const supplies *small_supplies(void) {
    return supplies_of(6, 20);
}
