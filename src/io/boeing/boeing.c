/* After the header come the pointers to the columns, the row indices and the values, and then the
 * same or only values for the right-hand sides. An elemental matrix has elements for columns: each
 * is a small dense matrix on the rows and columns that its indices name. */
#include "boeing.h"

#include "assembly/assemble.h"
#include "header.h"
#include "market/market.h"
#include "sizes.h"
#include "span.h"

/* The matrix, or its sides. Pointers and indices are kept from 0. */
typedef struct section {
    arena arena;
    input *in;
    const boeing_header *header;
    axeb_data *data;
    bool is_elemental;
    int64_t runs, index_count;
    field_format value_format;

    int64_t *pointers;
    int32_t *indices;
    fields values;
    assembly assembly;
} section;

/* Before item k of `count` is stored. Memory doubles with what the file really holds. */
static axeb_status make_room(section *s, void *slot, int64_t k, int64_t count, size_t size) {
    enum { FIRST = 1 << 12 };
    bool is_full = k == 0 || (k >= FIRST && (k & (k - 1)) == 0);
    return is_full ? arena_resize(&s->arena, slot, smaller(larger(2 * k, FIRST), count), size)
                   : AXEB_OK;
}

static axeb_status read_pointers(section *s) {
    fields f = {.in = s->in, s->header->pointer_format, "pointer", s->runs + 1};
    long long last = s->index_count + 1;
    for (int64_t k = 0, before = 1, pointer = 0; k <= s->runs; k++, before = pointer) {
        TRY(fields_take_whole(&f, &pointer));
        if (k == 0 && pointer != 1)
            return REFUSE(s->in, "the first pointer is %lld, but must be 1", (long long)pointer);
        if (pointer < before)
            return REFUSE(s->in, "the pointers decrease from %lld to %lld", (long long)before,
                          (long long)pointer);
        if (pointer > last || (k == s->runs && pointer < last))
            return REFUSE(s->in, "pointer %lld is %lld, but with %lld entries the last is %lld",
                          (long long)k + 1, (long long)pointer, last - 1, last);
        TRY(make_room(s, &s->pointers, k, s->runs + 1, sizeof *s->pointers));
        s->pointers[k] = pointer - 1;
    }
    return AXEB_OK;
}

static axeb_status read_indices(section *s) {
    const axeb_data *d = s->data;
    fields f = {.in = s->in, s->header->index_format, "row index", s->index_count};
    bool is_triangle = d->format.symmetry != AXEB_GENERAL && !s->is_elemental;
    bool has_lower = false, has_upper = false;
    for (int64_t j = 0, k = 0, row = 0; j < s->runs; j++)
        for (; k < s->pointers[j + 1]; k++) {
            TRY(fields_take_whole(&f, &row));
            if (row < 1 || row > d->rows)
                return REFUSE(s->in, "row %lld is outside the declared %lld x %lld", (long long)row,
                              (long long)d->rows, (long long)d->cols);
            has_lower |= row - 1 > j, has_upper |= row - 1 < j;
            if (is_triangle && has_lower && has_upper)
                return REFUSE(s->in,
                              "a %s file holds one triangle, but this has entries in both; if it "
                              "holds the whole, make the type's second letter U",
                              market_symmetry_name((int)d->format.symmetry));
            TRY(make_room(s, &s->indices, k, s->index_count, sizeof *s->indices));
            s->indices[k] = (int32_t)(row - 1);
        }
    return AXEB_OK;
}

static void begin_values(section *s, int64_t count) {
    s->values = (fields){.in = s->in, s->value_format, "value", count * s->data->width};
    s->assembly.expected = count;
}

static axeb_status read_entry(section *s, int64_t row, int64_t col) {
    axeb_data *d = s->data;
    entry e = {row, col, {1, 0}};
    if (d->format.field != AXEB_FIELD_PATTERN)
        TRY(fields_take_real(&s->values, &e.value.re));
    if (d->width == 2)
        TRY(fields_take_real(&s->values, &e.value.im));
    if (row == col)
        TRY(market_check_diagonal(s->in, d->format.symmetry, e.value));
    if (s->is_elemental && row < col && d->format.symmetry != AXEB_GENERAL)
        e = (entry){col, row, value_mirrored(d->format.symmetry, e.value)};
    return assembly_add(d, &s->assembly, e);
}

static axeb_status read_columns(section *s) {
    begin_values(s, s->index_count);
    for (int64_t j = 0; j < s->runs; j++)
        for (int64_t k = s->pointers[j]; k < s->pointers[j + 1]; k++)
            TRY(read_entry(s, s->indices[k], j));
    return AXEB_OK;
}

static axeb_status count_element_values(const section *s, int64_t *count) {
    axeb_symmetry symmetry = s->data->format.symmetry;
    int64_t declared = smaller(s->header->element_values, INT64_MAX / 4);
    for (int64_t n = 0; n < s->runs && *count <= declared; n++) {
        int64_t size = smaller(s->pointers[n + 1] - s->pointers[n], INT32_MAX);
        int64_t longest = size - first_stored_row(symmetry, 0);
        *count += symmetry == AXEB_GENERAL ? size * size : longest * (longest + 1) / 2;
    }
    if (*count != declared)
        return REFUSE(s->in, "the elements' sizes do not give the %lld values that line 3 declares",
                      (long long)s->header->element_values);
    return AXEB_OK;
}

static axeb_status read_element(section *s, const int32_t *places, int64_t size) {
    axeb_symmetry symmetry = s->data->format.symmetry;
    for (int64_t j = 0; j < size; j++)
        for (int64_t i = first_stored_row(symmetry, j); i < size; i++) {
            if (i != j && places[i] == places[j])
                return REFUSE(s->in, "an element lists row %d twice", places[i] + 1);
            TRY(read_entry(s, places[i], places[j]));
        }
    return AXEB_OK;
}

static axeb_status read_elements(section *s) {
    int64_t count = 0;
    TRY(count_element_values(s, &count));
    begin_values(s, count);
    for (int64_t n = 0; n < s->runs && count > 0; n++)
        TRY(read_element(s, s->indices + s->pointers[n], s->pointers[n + 1] - s->pointers[n]));
    return AXEB_OK;
}

static axeb_status read_entries(section *s) {
    const axeb_data *d = s->data;
    if (d->format.layout == AXEB_COORDINATE) {
        TRY(read_pointers(s));
        TRY(read_indices(s));
        return s->is_elemental ? read_elements(s) : read_columns(s);
    }
    begin_values(s, d->rows * d->cols);
    for (int64_t k = 0; k < d->rows * d->cols; k++)
        TRY(read_entry(s, k % d->rows, k / d->rows));
    return AXEB_OK;
}

static axeb_status read_section(section *s) {
    entry e;
    s->arena.heap = s->data->arena.heap;
    axeb_status status = read_entries(s);
    arena_clear(&s->arena);
    TRY(status);
    TRY(assemble(s->data, &s->assembly));
    if (data_find_non_finite(s->data, &e))
        return REFUSE(s->in, "the entries of row %lld, column %lld overflow when summed",
                      (long long)e.row + 1, (long long)e.col + 1);
    return AXEB_OK;
}

static axeb_status read_sides(axeb_data *d, input *in, const boeing_header *h) {
    TRY(data_create_sides(d));
    axeb_data *b = d->sides;
    b->format = (axeb_format){h->sides_are_sparse ? AXEB_COORDINATE : AXEB_ARRAY,
                              d->width == 2 ? AXEB_FIELD_COMPLEX : AXEB_FIELD_REAL, AXEB_GENERAL};
    b->width = d->width;
    if (!data_set_sizes(b, d->rows, h->sides, h->indices))
        return REFUSE(in, "%s", in->arena.heap->message->text);
    return read_section(
        &(section){.in = in, h, b, false, h->sides, h->side_indices, h->side_format});
}

axeb_status boeing_read(axeb_data *d, input *in) {
    boeing_header h = {0};
    line l;
    TRY(boeing_read_header(in, d, &h));
    TRY(read_section(
        &(section){.in = in, &h, d, h.is_elemental, h.runs, h.indices, h.value_format}));
    if (h.sides > 0)
        TRY(read_sides(d, in, &h));
    if (h.more_follows)
        return input_skip_rest(in);
    TRY(input_line(in, &l));
    return l.at ? REFUSE(in, "\"%s\" follows all that the header declares", take_word(&l).text)
                : AXEB_OK;
}
