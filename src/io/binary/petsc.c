/* A Mat is its class, rows, columns and entries; the length of each row; the columns; the values.
 * A dense one has -1 entries, and then only the values, by rows. A Vec is its class, its length and
 * the values. */
#include "petsc.h"

#include "filling.h"
#include "precision.h"
#include "sizes.h"
#include "span.h"
#include "upper_blocks.h"

enum { FIRST_CLASS = 1211211, VEC = 1211214, MAT = 1211216, LAST_CLASS = 1211230, DENSE = -1 };

typedef struct petsc_file {
    arena arena;
    input *in;
    int64_t index_size;
    bool has_mat, is_sparse, has_ended;
    int64_t rows, cols, entries; /* of the Mat */
    byte_block lengths, columns;
    byte_block rest; /* the Mat's values, and the Vecs */
} petsc_file;

/* How the rest divides if a value has a certain size. */
typedef struct division {
    int64_t value_size, vecs;
    int64_t end;  /* of the last whole object */
    bool is_over; /* the file ends there */
} division;

static bool is_class(int64_t number) {
    return number >= FIRST_CLASS && number <= LAST_CLASS;
}

/* The class is as wide as any other index. */
static int64_t index_size_of(line ahead) {
    for (int64_t size = 4; size <= 8 && size <= ahead.end - ahead.at; size *= 2)
        if (is_class((int64_t)bits_at(ahead.at, size, true)))
            return size;
    return 0;
}

bool petsc_is_meant(line ahead) {
    return index_size_of(ahead) != 0;
}

static int64_t index_in(const petsc_file *p, const unsigned char *bytes, int64_t k) {
    return whole_at(&(numbers){bytes, k + 1, 'i', p->index_size, true}, k);
}

static axeb_status check_lengths(const petsc_file *p) {
    int64_t sum = 0;
    for (int64_t i = 0; i < p->rows; i++) {
        long long length = index_in(p, p->lengths.bytes, i);
        if (length < 0 || length > p->entries - sum)
            return REJECT(p->in,
                          "row %lld, counted from 0, has the length %lld, with %lld of the "
                          "declared entries left",
                          (long long)i, length, (long long)(p->entries - sum));
        sum += length;
    }
    if (sum < p->entries)
        return REJECT(p->in, "the rows hold %lld of the %lld declared entries", (long long)sum,
                      (long long)p->entries);
    return AXEB_OK;
}

static axeb_status read_pattern(petsc_file *p, axeb_data *d) {
    byte_block header = {0};
    TRY(block_require(&header, &p->arena, p->in, 4 * p->index_size, "the Mat's header"));
    p->rows = index_in(p, header.bytes, 1), p->cols = index_in(p, header.bytes, 2);
    p->entries = index_in(p, header.bytes, 3);
    p->is_sparse = p->entries != DENSE;
    bool overflows = !p->is_sparse && __builtin_mul_overflow(p->rows, p->cols, &p->entries);
    if (overflows || p->entries > MOST_ENTRIES)
        return REJECT(p->in, "the Mat's header declares more entries than a file can hold");
    d->format.symmetry = AXEB_GENERAL;
    if (!data_set_sizes(d, p->rows, p->cols, p->entries))
        return input_blame(p->in), AXEB_BAD_FILE;
    if (!p->is_sparse)
        return AXEB_OK;
    TRY(block_require(&p->lengths, &p->arena, p->in, p->rows * p->index_size, "the row lengths"));
    TRY(check_lengths(p));
    return block_require(&p->columns, &p->arena, p->in, p->entries * p->index_size,
                         "the column indices");
}

static int64_t class_at(const petsc_file *p, int64_t at) {
    return p->rest.count - at >= 2 * p->index_size ? index_in(p, p->rest.bytes + at, 0) : 0;
}

static division divide(const petsc_file *p, int64_t value_size) {
    division v = {.value_size = value_size, .end = p->entries * value_size};
    for (; class_at(p, v.end) == VEC; v.vecs++) {
        int64_t length = index_in(p, p->rest.bytes + v.end, 1), first = v.end + 2 * p->index_size;
        if (length < 0 || length > (p->rest.count - first) / value_size)
            break;
        v.end = first + length * value_size;
    }
    v.is_over = v.end == p->rest.count;
    return v;
}

/* The least that the rest must come to, or INT64_MAX if it is wrong for every size of value. */
static int64_t bytes_due(const petsc_file *p) {
    int64_t least = INT64_MAX;
    for (int64_t size = 4; size <= 16; size *= 2) {
        int64_t end = divide(p, size).end, first = end + 2 * p->index_size;
        int64_t length = class_at(p, end) == VEC ? index_in(p, p->rest.bytes + end, 1) : -1;
        if (first > p->rest.count)
            least = smaller(least, end);
        else if (length >= 0 && length <= INT32_MAX)
            least = smaller(least, first + length * size);
    }
    return least;
}

/* Starts with room for what is usual: doubles, and one Vec. */
static axeb_status read_rest(petsc_file *p) {
    enum { MORE = 1024 };
    for (int64_t wanted = 8 * (p->entries + p->rows) + MORE;;) {
        TRY(block_fill(&p->rest, &p->arena, p->in, wanted));
        p->has_ended = p->rest.count < wanted;
        int64_t due = bytes_due(p);
        if (p->has_ended || due == INT64_MAX)
            return AXEB_OK;
        wanted = larger(wanted + wanted / 4, due + MORE);
    }
}

/* A class at the right place is no accident, so the size that finds the most objects is right. */
static int64_t evidence(const petsc_file *p, division v) {
    return 2 * v.vecs + 2 * (int64_t)is_class(class_at(p, v.end)) + v.is_over;
}

static axeb_status choose_division(const petsc_file *p, division *best) {
    *best = divide(p, 8);
    for (int64_t size = 4; size <= 16; size *= 4)
        if (evidence(p, divide(p, size)) > evidence(p, *best))
            *best = divide(p, size);
    int64_t next = class_at(p, best->end);
    if (best->is_over)
        return AXEB_OK;
    if (next == MAT)
        return REJECT(p->in, "a Mat follows another object; write the Mat first, and only one");
    if (next == VEC)
        return REJECT(p->in, "Vec %lld is cut short, or its length is wrong",
                      (long long)best->vecs + 1);
    if (is_class(next))
        return REJECT(p->in, "the PETSc object of class %lld is neither a Mat nor a Vec",
                      (long long)next);
    return REJECT(p->in,
                  "the file is cut short or damaged: its %s %lld bytes are not %s with values "
                  "of 4, 8 or 16 bytes",
                  p->has_ended ? "last" : "next", (long long)p->rest.count,
                  p->has_mat ? "the Mat's entries and any Vecs" : "Vecs");
}

static numbers values_of(const petsc_file *p, division v, int64_t first, int64_t count) {
    return (numbers){p->rest.bytes + first, count, v.value_size == 16 ? 'c' : 'f', v.value_size,
                     true};
}

/* Judges the first object. A class after it proves the size of its values, though not their type.
 */
static axeb_status check_precision(const petsc_file *p, division v) {
    numbers values = p->has_mat ? values_of(p, v, 0, p->entries)
                                : values_of(p, v, 2 * p->index_size, index_in(p, p->rest.bytes, 1));
    if (v.value_size == 4 && v.vecs + p->has_mat == 1 && may_be_cut_doubles(&values))
        return REJECT(p->in, "the file is cut short after half of its values, or else is of single "
                             "precision and looks so; if it is whole, write a Vec after them");
    const char *doubt = doubt_precision(&values);
    return doubt ? REJECT(p->in, "the values look %s; save them in double precision", doubt)
                 : AXEB_OK;
}

/* Moves the values of the Vecs together. Beside a Mat that is not square, a Vec as long as a row is
 * a solution, and is left out. */
static axeb_status join_vecs(petsc_file *p, division v, int64_t rows, int64_t *count) {
    unsigned char *at = p->rest.bytes + p->entries * v.value_size, *joined = at;
    for (int64_t k = 0; k < v.vecs; k++) {
        int64_t length = index_in(p, at, 1), bytes = length * v.value_size;
        at += 2 * p->index_size;
        if (length == rows)
            memmove(joined + (*count)++ * bytes, at, (size_t)bytes);
        else if (!p->has_mat || length != p->cols)
            return REJECT(p->in, "Vec %lld has %lld rows, but the %s has %lld", (long long)k + 1,
                          (long long)length, p->has_mat ? "Mat" : "first", (long long)rows);
        at += bytes;
    }
    return AXEB_OK;
}

static axeb_status fill_from_vecs(petsc_file *p, division v, axeb_data *d) {
    int64_t rows = p->has_mat ? p->rows : index_in(p, p->rest.bytes, 1), cols = 0;
    TRY(join_vecs(p, v, rows, &cols));
    if (cols == 0)
        return AXEB_OK;
    if (p->has_mat)
        TRY(data_create_sides(d));
    numbers values = values_of(p, v, p->entries * v.value_size, rows * cols);
    return fill_dense((filling){p->in, p->has_mat ? d->sides : d, .values = values}, rows, cols,
                      true);
}

static axeb_status fill_from_mat(petsc_file *p, division v, axeb_data *d) {
    filling f = {p->in, d, .values = values_of(p, v, 0, p->entries)};
    if (!p->is_sparse)
        return fill_dense(f, p->rows, p->cols, false);
    TRY(filling_begin(&f, AXEB_COORDINATE, p->rows, p->cols));
    for (int64_t i = 0, k = 0; i < p->rows; i++)
        for (int64_t end = k + index_in(p, p->lengths.bytes, i); k < end; k++)
            TRY(filling_add(&f, i, index_in(p, p->columns.bytes, k), k));
    arena_drop(&p->arena, p->columns.bytes);
    TRY(filling_copy_values(&f));
    arena_clear(&p->arena);
    TRY(filling_assemble(&f));
    d->doubt = has_only_upper_blocks(d) ? MAY_BE_HALF : NO_DOUBT;
    return AXEB_OK;
}

static axeb_status fill(petsc_file *p, axeb_data *d) {
    line ahead;
    division v;
    TRY(input_peek(p->in, &ahead));
    p->index_size = index_size_of(ahead);
    p->has_mat = bits_at(ahead.at, p->index_size, true) == MAT;
    if (p->has_mat)
        TRY(read_pattern(p, d));
    TRY(read_rest(p));
    TRY(choose_division(p, &v));
    TRY(check_precision(p, v));
    TRY(fill_from_vecs(p, v, d));
    return p->has_mat ? fill_from_mat(p, v, d) : AXEB_OK;
}

axeb_status petsc_read(axeb_data *d, input *in) {
    petsc_file p = {.arena = {.heap = d->arena.heap}, .in = in};
    d->file = FILE_PETSC;
    axeb_status status = fill(&p, d);
    arena_clear(&p.arena);
    return status;
}
