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

bool npz_is_left(const npz *file, const char *name) {
    const npy_array *array = npz_find(file, name);
    return array && array->is_left;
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

static bool is_row_or_col(const npy_array *a) {
    return strcmp(a->name, "row") == 0 || strcmp(a->name, "col") == 0;
}

/* With 8 bytes each, COO's indices would take more room than the finished matrix. */
static axeb_status take_items(npz *file, npy_array *array, input *in) {
    TRY(npy_take_items(array, &file->arena, in));
    bool holds_indices = is_row_or_col(array) || strcmp(array->name, "coords") == 0;
    return holds_indices ? numbers_narrow(&array->items, &file->arena) : AXEB_OK;
}

/* SciPy writes COO's values after its indices. */
static bool is_worth_leaving(const npz *file, const npy_array *a) {
    enum { LONG_ARRAY = 1 << 16 };
    return a->items.count >= LONG_ARRAY &&
           (is_row_or_col(a) || (file->left == 2 && strcmp(a->name, "data") == 0));
}

static axeb_status take_array(npz *file, zip_member *z, int64_t position) {
    if (file->count == NPZ_ARRAYS)
        return REJECT(file->in, "the archive holds more than %d arrays", NPZ_ARRAYS);
    if (z->summary_follows && !z->deflated) { /* only the array itself knows where it ends */
        TRY(require_array(z, file->in));
        TRY(npy_length(file->in, &z->left));
    }
    int64_t content = file->may_leave ? input_position(file->in) : 0;
    TRY(zip_open(z));
    TRY(require_array(z, &z->in));
    npy_array *array = &file->arrays[file->count++];
    TRY(npy_begin(array, &z->in));
    const char *path = z->name.path, *ending = strstr(path, ".npy");
    (void)snprintf(array->name, sizeof array->name, "%.*s",
                   (int)(ending ? (size_t)(ending - path) : strlen(path)), path);
    name_list_add(&file->names, array->name);
    bool end_is_known = !z->summary_follows && z->packed < input_length(file->in) - content;
    if (!file->may_leave || !end_is_known || !is_worth_leaving(file, array))
        return take_items(file, array, &z->in);
    array->is_left = true, array->left_at = position, file->left++;
    return input_seek(file->in, content + z->packed);
}

static axeb_status take_arrays(npz *file) {
    for (;;) {
        zip_member z;
        bool found = false;
        int64_t position = file->may_leave ? input_position(file->in) : 0;
        TRY(zip_next(&z, file->in, &found));
        if (!found)
            return AXEB_OK;
        axeb_status status = take_array(file, &z, position);
        zip_close(&z);
        TRY(status);
    }
}

/* Only the whole archive shows whether it was right to leave arrays in it. */
static axeb_status take_or_leave_arrays(npz *file) {
    file->may_leave = input_length(file->in) > 0;
    int64_t start = file->may_leave ? input_position(file->in) : 0;
    TRY(take_arrays(file));
    if (file->left == 0 || (file->left == 3 && scipy_can_stream(file)))
        return AXEB_OK;
    arena_clear(&file->arena);
    *file = (npz){.arena = file->arena, .in = file->in};
    TRY(input_seek(file->in, start));
    return take_arrays(file);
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
    TRY(take_or_leave_arrays(file));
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
