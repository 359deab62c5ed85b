#include "npz.h"

#include <stdio.h>

#include "archive/zip.h"

const npy_array *npz_find(const npz *file, const char *name) {
    const npy_array *found = NULL;
    for (const npy_array *a = file->arrays; a < file->arrays + file->count; a++)
        if (strcmp(a->name, name) == 0 ||
            (!found && strcasecmp_l(a->name, name, file->in->c_locale) == 0))
            found = a;
    return found;
}

static axeb_status refuse_member(const zip_member *z) {
    static const char *const parts[] = {"[Content_Types].xml", "_rels/", "docProps/", "xl/",
                                        "mimetype"};
    for (size_t k = 0; k < sizeof parts / sizeof *parts; k++)
        if (strncmp(z->name.path, parts[k], strlen(parts[k])) == 0)
            return REJECT(z->archive, "this is an office document such as .xlsx or .ods, which is "
                                      "not read; save the sheet as CSV");
    return REJECT(z->archive,
                  "this zip archive holds %s, which is not a NumPy array; unzip it and name the "
                  "matrix's file",
                  z->name.path);
}

static axeb_status require_array(const zip_member *z, input *in) {
    line ahead;
    TRY(input_peek(in, &ahead));
    return BEGINS_WITH(ahead, NPY_MAGIC) ? AXEB_OK : refuse_member(z);
}

static axeb_status take_array(npz *file, zip_member *z) {
    if (file->count == NPZ_ARRAYS)
        return REJECT(file->in, "the archive holds more than %d arrays", NPZ_ARRAYS);
    if (z->summary_follows && !z->deflated) { /* only the array itself knows where it ends */
        TRY(require_array(z, file->in));
        TRY(npy_length(file->in, &z->left));
    }
    TRY(zip_open(z));
    TRY(require_array(z, &z->in));
    npy_array *array = &file->arrays[file->count++];
    TRY(npy_take(array, &file->arena, &z->in));
    const char *path = z->name.path, *ending = strstr(path, ".npy");
    (void)snprintf(array->name, sizeof array->name, "%.*s",
                   (int)(ending ? (size_t)(ending - path) : strlen(path)), path);
    name_list_add(&file->names, array->name);
    return AXEB_OK;
}

static axeb_status take_arrays(npz *file) {
    for (;;) {
        zip_member z;
        bool found = false;
        TRY(zip_next(&z, file->in, &found));
        if (!found)
            return AXEB_OK;
        axeb_status status = take_array(file, &z);
        zip_close(&z);
        TRY(status);
    }
}

static axeb_status fill_sides(const npz *file, axeb_data *d) {
    const npy_array *b = npz_find(file, "b");
    if (!b || file->count == 1)
        return AXEB_OK;
    TRY(data_create_sides(d));
    TRY(npy_fill_dense(b, file->in, d->sides));
    if (d->sides->rows != d->rows)
        return REJECT(file->in, "%s has %lld rows, but the matrix has %lld", b->name,
                      (long long)d->sides->rows, (long long)d->rows);
    return AXEB_OK;
}

static axeb_status fill_sparse(npz *file, axeb_data *d) {
    filling f = {.in = file->in, .data = d};
    TRY(scipy_add_entries(file, &f));
    TRY(fill_sides(file, d));
    for (int k = 0; k < file->count; k++)
        if (file->arrays[k].items.bytes != f.values.bytes)
            arena_drop(&file->arena, file->arrays[k].items.bytes);
    TRY(filling_copy_values(&f));
    arena_clear(&file->arena);
    return filling_assemble(&f);
}

static axeb_status fill(npz *file, axeb_data *d) {
    TRY(take_arrays(file));
    if (file->count == 0)
        return REJECT(file->in, "the zip archive is empty");
    if (npz_find(file, "format") || npz_find(file, "indptr"))
        return fill_sparse(file, d);
    const npy_array *a = file->count == 1 ? file->arrays : npz_find(file, "A");
    if (!a)
        return REJECT(file->in,
                      "the archive holds the arrays %s; name the matrix A, as in "
                      "numpy.savez(file, A=A, b=b)",
                      file->names.text);
    TRY(npy_fill_dense(a, file->in, d));
    return fill_sides(file, d);
}

axeb_status npz_read(axeb_data *d, input *in) {
    npz file = {.arena = {.heap = d->arena.heap}, .in = in};
    d->file = FILE_NPZ;
    axeb_status status = fill(&file, d);
    arena_clear(&file.arena);
    return status;
}
