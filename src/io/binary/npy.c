#include "npy.h"

#include "filling.h"
#include "number.h"
#include "span.h"

enum { MAGIC_BYTES = sizeof NPY_MAGIC - 1, LENGTH_AT = MAGIC_BYTES + 2 };
enum { LONGEST_HEADER = INPUT_BLOCK / 2 }; /* which input_peek() is sure to show */

/* What follows a key and its colon; nothing if the key is missing. */
static line value_of(line header, const char *key) {
    char *at = memmem(header.at, (size_t)(header.end - header.at), key, strlen(key));
    line value = {at ? at + strlen(key) : header.end, header.end};
    while (value.at < value.end && *value.at != ':')
        value.at++;
    while (value.at < value.end && (*value.at == ':' || is_blank(*value.at)))
        value.at++;
    return value;
}

static bool take_count(line *l, int64_t *count) {
    const char *first = l->at;
    *count = take_decimal(l);
    return l->at > first && (l->at == l->end || !is_digit(*l->at));
}

/* A type is spelled like '<f8'. */
static axeb_status parse_type(npy_array *array, line value, const input *in) {
    if (BEGINS_WITH(value, "["))
        return REJECT(in, "the array has named fields; save one of them, or a plain array");
    size_t length = 0;
    for (char *c = value.at + 1; c < value.end && length + 1 < sizeof array->type; c++) {
        if (*c == *value.at || *c <= ' ')
            break;
        array->type[length++] = *c;
    }
    line type = {array->type + strspn(array->type, "<>|="), array->type + length};
    numbers *items = &array->items;
    items->big_endian = array->type[0] == '>';
    items->kind = *type.at++;
    if (items->kind == 'O')
        return REJECT(in, "the array holds Python objects; save a sparse matrix with "
                          "scipy.sparse.save_npz, and anything else as an array of numbers");
    if (!items->kind || !take_count(&type, &items->size))
        return REJECT(in, "the header has no type such as 'descr': '<f8'");
    items->size *= items->kind == 'U' ? 4 : 1;
    return AXEB_OK;
}

/* Python 2 ends a number with an L. */
static bool parse_shape(npy_array *array, line value) {
    int64_t *count = &array->items.count, length = 0;
    *count = 1;
    for (int k = 0; k < NPY_AXES; k++)
        array->shape[k] = 1;
    if (!BEGINS_WITH(value, "("))
        return false;
    for (value.at++;; array->axes++) {
        while (value.at < value.end && (is_one_of(*value.at, ",L") || is_blank(*value.at)))
            value.at++;
        if (BEGINS_WITH(value, ")"))
            return true;
        if (!take_count(&value, &length) || __builtin_mul_overflow(*count, length, count))
            return false;
        if (array->axes < NPY_AXES)
            array->shape[array->axes] = length;
    }
}

static axeb_status find_header(input *in, line *header, int64_t *items_at) {
    line ahead;
    TRY(input_peek(in, &ahead));
    if (!BEGINS_WITH(ahead, NPY_MAGIC) || ahead.end - ahead.at < LENGTH_AT + 4)
        return REJECT(in, "the header of the NumPy array is missing or cut short");
    int version = (unsigned char)ahead.at[MAGIC_BYTES], size = version == 1 ? 2 : 4;
    if (version < 1 || version > 3)
        return REJECT(in, "version %d of the .npy format is unknown; 1 to 3 are read", version);
    *items_at = LENGTH_AT + size + (int64_t)bits_at(ahead.at + LENGTH_AT, size, false);
    if (*items_at > smaller(ahead.end - ahead.at, LONGEST_HEADER))
        return REJECT(in, "the header of %lld bytes is cut short or too long",
                      (long long)*items_at);
    *header = (line){ahead.at + LENGTH_AT + size, ahead.at + *items_at};
    return AXEB_OK;
}

static axeb_status peek_header(npy_array *array, input *in, int64_t *items_at, int64_t *bytes) {
    line header;
    *array = (npy_array){.name = "the array"};
    TRY(find_header(in, &header, items_at));
    TRY(parse_type(array, value_of(header, "descr"), in));
    line order = value_of(header, "fortran_order");
    array->by_columns = BEGINS_WITH(order, "True");
    if (!array->by_columns && !BEGINS_WITH(order, "False"))
        return REJECT(in, "the header's 'fortran_order' is neither True nor False");
    if (!parse_shape(array, value_of(header, "shape")) ||
        __builtin_mul_overflow(array->items.count, array->items.size, bytes) ||
        *bytes > INT64_MAX / 2)
        return REJECT(in, "the header's 'shape' is damaged or too large");
    return AXEB_OK;
}

axeb_status npy_length(input *in, int64_t *bytes) {
    npy_array array;
    int64_t items_at = 0;
    TRY(peek_header(&array, in, &items_at, bytes));
    *bytes += items_at;
    return AXEB_OK;
}

axeb_status npy_begin(npy_array *array, input *in) {
    int64_t items_at = 0, bytes = 0, skipped = 0;
    TRY(peek_header(array, in, &items_at, &bytes));
    return input_skip(in, items_at, &skipped);
}

axeb_status npy_take_items(npy_array *array, arena *a, input *in) {
    byte_block items = {.later_bytes = (double)array->items.count * sizeof(double)};
    TRY(block_require(&items, a, in, array->items.count * array->items.size, "the array"));
    array->items.bytes = items.bytes;
    return npy_end(in);
}

axeb_status npy_end(input *in) {
    int64_t skipped = 0;
    TRY(input_skip(in, INPUT_BLOCK, &skipped));
    if (skipped > 0)
        return REJECT(in, "%s%lld bytes follow the array; save several with numpy.savez",
                      skipped == INPUT_BLOCK ? "at least " : "", (long long)skipped);
    return AXEB_OK;
}

int64_t npy_place(const npy_array *array, int64_t i, int64_t j, int64_t k) {
    const int64_t *shape = array->shape;
    return array->by_columns ? i + shape[0] * (j + shape[1] * k)
                             : k + shape[2] * (j + shape[1] * i);
}

axeb_status npy_require_numbers(const npy_array *array, const input *in) {
    if (numbers_are_known(&array->items))
        return AXEB_OK;
    return REJECT(in, "%s has the type '%s', %s; convert it to float64 or complex128", array->name,
                  array->type,
                  strchr("fc", array->items.kind) ? "whose layout depends on the machine"
                                                  : "which is not a number");
}

static axeb_status require_matrix(const npy_array *array, const input *in, axeb_data *d) {
    TRY(npy_require_numbers(array, in));
    if (array->axes > 2)
        return REJECT(in, "%s has %d dimensions; a matrix has 2, and a vector 1", array->name,
                      array->axes);
    return filling_begin(&(filling){in, d, .values = array->items}, AXEB_ARRAY, array->shape[0],
                         array->shape[1]);
}

axeb_status npy_fill_dense(const npy_array *array, const input *in, axeb_data *d) {
    TRY(require_matrix(array, in, d));
    return fill_dense((filling){in, d, .values = array->items}, array->shape[0], array->shape[1],
                      array->by_columns);
}

static bool is_whole_matrix(const npy_array *array, const input *in) {
    return input_length(in) > 0 &&
           array->items.count * array->items.size == input_length(in) - input_position(in);
}

/* Only a file whose length bears out its header gets its memory before its items have arrived. */
axeb_status npy_read(axeb_data *d, input *in) {
    npy_array array;
    d->file = FILE_NPY;
    TRY(npy_begin(&array, in));
    TRY(require_matrix(&array, in, d));
    if (is_whole_matrix(&array, in))
        return fill_dense_from(in, (filling){in, d, .values = array.items}, array.shape[0],
                               array.shape[1], array.by_columns);
    TRY(npy_take_items(&array, &d->arena, in));
    TRY(npy_fill_dense(&array, in, d));
    arena_drop(&d->arena, array.items.bytes);
    return AXEB_OK;
}
