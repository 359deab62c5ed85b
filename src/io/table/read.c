#include <string.h>

#include "head.h"
#include "span.h"
#include "table.h"

enum { LONGEST_ROW = 1 << 26, FIRST_CAPACITY = 1 << 10, TILE = 32 };

/* The first number with a decimal point, or with a decimal comma. */
typedef struct mark_use {
    int64_t line_number;
    word example;
    bool is_decimal; /* some number shows that it does not set off thousands */
} mark_use;

typedef struct table {
    axeb_data *data;
    table_lines lines;
    table_head head;
    double *values; /* by rows */
    int64_t count, capacity;

    /* What only the whole table can settle */
    mark_use point, comma;
    bool may_be_one_column; /* each row so far also reads as a single number */
    bool may_be_numbered;   /* each starts with one more than the last */
    bool has_integers; /* after the first row. pandas gives every real a point or an exponent */
} table;

static axeb_status reserve(table *t, int64_t capacity) {
    TRY(data_check_dense_room(t->data, 2));
    t->capacity = capacity;
    return arena_resize(&t->data->arena, &t->values, capacity, data_value_size(t->data));
}

static axeb_status store(table *t, cell c) {
    axeb_data *d = t->data;
    if (t->count == t->capacity)
        TRY(reserve(t, larger(2 * t->count, FIRST_CAPACITY)));
    if (c.is_complex && d->width == 1) {
        d->width = 2;
        TRY(reserve(t, t->capacity));
        for (int64_t k = t->count - 1; k >= 0; k--)
            value_set(2, t->values, k, value_at(1, t->values, k));
    }
    value_set(d->width, t->values, t->count++, c.value);
    return AXEB_OK;
}

/* ---- Cells ---- */

static axeb_status refuse_cell(const table *t, cell c, int64_t column) {
    const input *in = t->lines.in;
    long long place = column + 1;
    word w = quote(c.text);
    if (c.kind == CELL_EMPTY)
        return REFUSE(in, "cell %lld is empty; write 0 for a zero", place);
    if (c.kind == CELL_MISSING)
        return REFUSE(in, "cell %lld, \"%s\", is not a finite number", place, w.text);
    if (c.kind == CELL_GROUPED)
        return REFUSE(in, "cell %lld, \"%s\", has thousands separators; save the table without",
                      place, w.text);
    return REFUSE(in, "cell %lld, \"%s\", is not a number%s", place, w.text,
                  t->data->rows == 0    ? "; if the line is a title or header, start it with #"
                  : c.kind == CELL_TEXT ? "; among the rows, a line of text must start with #"
                                        : "");
}

static axeb_status refuse_lone_comma(const table *t, int64_t line_number, line example) {
    return REFUSE_AT(
        t->lines.in, line_number,
        "\"%s\" may be one number or two; add a first line \"sep=;\" for one column with "
        "decimal commas, or \"sep=,\" for two columns",
        quote(example).text);
}

static axeb_status note_mark(table *t, cell c) {
    const input *in = t->lines.in;
    mark_use *use = c.mark == '.' ? &t->point : &t->comma;
    const mark_use *other = c.mark == '.' ? &t->comma : &t->point;
    if (c.mark == ',' && t->head.delimiter == ' ' && t->head.cols == 1 && !c.is_quoted &&
        !t->head.has_labels)
        return refuse_lone_comma(t, in->line_number, c.text);
    if (!use->line_number)
        *use = (mark_use){in->line_number, quote(c.text), false};
    if (other->line_number)
        return REFUSE(in,
                      "\"%s\" and line %lld's \"%s\" mix points and commas; use one decimal mark, "
                      "and no thousands separators",
                      quote(c.text).text, (long long)other->line_number, other->example.text);
    use->is_decimal = use->is_decimal || !cell_may_be_grouped(c);
    return AXEB_OK;
}

static axeb_status take_number(table *t, cell c, int64_t column) {
    if (c.kind != CELL_NUMBER)
        return refuse_cell(t, c, column);
    if (c.mark)
        TRY(note_mark(t, c));
    if (t->head.may_be_header && t->data->rows > 0 && !c.mark && !c.is_complex)
        t->has_integers |= c.text.at + strspn(c.text.at, "+-0123456789") >= c.text.end;
    if (column == t->head.margin && t->may_be_numbered)
        t->may_be_numbered =
            cell_is_count(c) &&
            (t->count ? c.value.re == t->values[0] + (double)t->data->rows : c.value.re <= 1);
    return store(t, c);
}

/* ---- Rows ---- */

static axeb_status check_front(const table *t, cell c, int64_t column) {
    const table_head *h = &t->head;
    if (column < h->margin && c.kind != CELL_EMPTY)
        return REFUSE_AT(t->lines.in, h->first.number,
                         "cell %lld is empty, but not in line %lld; write 0 for a zero",
                         (long long)column + 1, (long long)t->lines.in->line_number);
    if (column == h->margin && h->labels_are_text && c.kind == CELL_NUMBER)
        return REFUSE(t->lines.in, "the row starts with the number %s, but line %lld with a label",
                      quote(c.text).text, (long long)h->first.number);
    return AXEB_OK;
}

static axeb_status refuse_width(const table *t, line l, int64_t found) {
    const table_head *h = &t->head;
    if (t->may_be_one_column && found == 1)
        return refuse_lone_comma(t, h->first.number, h->first.text);
    return REFUSE(t->lines.in, "the row \"%s\" has %lld number%s, but line %lld has %lld",
                  quote(l).text, (long long)found, found == 1 ? "" : "s",
                  (long long)h->first.number, (long long)h->cols);
}

static bool reads_as_one_number(const table *t, line l) {
    cell_kind kind = take_cell(&l, ';', t->lines.in->c_locale).kind;
    return kind == CELL_NUMBER || kind == CELL_GROUPED;
}

static bool is_only_separators(line l, char delimiter) {
    const char filler[] = {' ', '\t', '"', ',', ';', delimiter, '\0'};
    return l.at + strspn(l.at, filler) == l.end;
}

static axeb_status take_row(table *t, line l) {
    const table_head *h = &t->head;
    if (is_only_separators(l, h->delimiter) && !is_lone_empty_cell(l))
        return AXEB_OK;
    char delimiter = h->delimiter;
    if (delimiter == '\t' && h->cols > 1 && !strchr(l.at, '\t'))
        delimiter = ' ';
    int64_t front = h->margin + h->has_labels, found = 0;
    line rest = l;
    for (int64_t column = 0; rest.at; column++) {
        cell c = take_cell(&rest, delimiter, t->lines.in->c_locale);
        if (column < front)
            TRY(check_front(t, c, column));
        else if (column < front + h->cols || c.kind != CELL_EMPTY) {
            TRY(take_number(t, c, column));
            found = column + 1 - front;
        }
    }
    if (found != h->cols)
        return refuse_width(t, l, found);
    t->may_be_one_column = t->may_be_one_column && reads_as_one_number(t, l);
    if (++t->data->rows > INT32_MAX)
        return REFUSE(t->lines.in, "the table has more than %d rows", INT32_MAX);
    return AXEB_OK;
}

static axeb_status take_rows(table *t) {
    input *in = t->lines.in;
    int64_t latest = in->line_number;
    in->line_number = t->head.first.number;
    TRY(take_row(t, t->head.first.text));
    in->line_number = latest;
    for (line l = t->head.second.text; l.at;) {
        TRY(take_row(t, l));
        TRY(next_table_line(&t->lines, &l));
    }
    return AXEB_OK;
}

/* ---- The whole ---- */

/* A matrix is expected to be square, and vectors to have their length. */
static bool is_expected_height(const table *t, int64_t rows) {
    int64_t length = t->lines.in->vector_length;
    return length ? rows == length : rows == t->head.cols && rows > 1;
}

/* A single column and a table with blanks are seldom from pandas, so they are doubted less. */
static axeb_status settle_first_row(table *t) {
    axeb_data *d = t->data;
    bool stands_out = !t->has_integers;
    if (stands_out && is_expected_height(t, d->rows - 1)) {
        size_t row_bytes = (size_t)d->cols * data_value_size(d);
        memmove(t->values, (char *)t->values + row_bytes, (size_t)--d->rows * row_bytes);
        return AXEB_OK;
    }
    if (is_expected_height(t, d->rows) && (!stands_out || t->lines.in->vector_length))
        return AXEB_OK;
    if (d->cols == 1 || (t->head.delimiter == ' ' && !stands_out))
        return AXEB_OK;
    return REFUSE_AT(t->lines.in, t->head.first.number,
                     "\"%s\" may be the column numbers that pandas writes, or data; delete the "
                     "line, or write its 0 as 0.0",
                     quote(t->head.first.text).text);
}

/* Whole numbers that make a square matrix, or one vector written as a row. */
static bool needs_two_columns(const table *t) {
    int64_t length = t->lines.in->vector_length, rows = t->data->rows;
    return !t->point.line_number && (length ? length == 2 && rows == 1 : rows == 2);
}

static axeb_status refuse_open_doubts(const table *t) {
    const table_head *h = &t->head;
    if (t->may_be_one_column && !needs_two_columns(t))
        return refuse_lone_comma(t, h->first.number, h->first.text);
    /* Semicolons go with decimal commas, and other delimiters with points. */
    const mark_use *odd = h->delimiter == ';' ? &t->point : &t->comma;
    if (odd->line_number && !odd->is_decimal)
        return REFUSE_AT(t->lines.in, odd->line_number,
                         "\"%s\" may have decimals or a thousands separator; write %s0 for "
                         "decimals, or save the table without separators",
                         odd->example.text, odd->example.text);
    if (t->may_be_numbered && t->data->rows > 1)
        return REFUSE_AT(t->lines.in, h->first.number,
                         "the first column counts up and the line above has no name for it, so it "
                         "may be row numbers or data; delete it, or start that line with #");
    return AXEB_OK;
}

static axeb_status transpose(table *t) {
    axeb_data *d = t->data;
    TRY(data_take_unset_dense(d));
    for (int64_t top = 0; top < d->rows; top += TILE)
        for (int64_t j = 0; j < d->cols; j++)
            for (int64_t i = top; i < smaller(top + TILE, d->rows); i++)
                value_set(d->width, d->dense, i + j * d->rows,
                          value_at(d->width, t->values, j + i * d->cols));
    arena_drop(&d->arena, t->values);
    return AXEB_OK;
}

static axeb_status require_text(input *in) {
    line ahead;
    TRY(input_peek(in, &ahead));
    if (memchr(ahead.at, '\0', (size_t)smaller(ahead.end - ahead.at, 1024)))
        return REFUSE(in,
                      "this is not text, and in none of the formats that are read: it starts "
                      "with \"%s\"",
                      quote(ahead).text);
    return AXEB_OK;
}

axeb_status table_read(axeb_data *d, input *in) {
    table t = {.data = d, .lines = {.in = in}};
    in->longest_line = LONGEST_ROW - 1;
    TRY(require_text(in));
    TRY(read_table_head(&t.lines, &t.head));
    d->rows = 0, d->cols = t.head.cols, d->width = 1;
    t.may_be_one_column = t.head.delimiter == ',' && !t.lines.delimiter && t.head.cols == 2 &&
                          !t.head.names_columns && reads_as_one_number(&t, t.head.first.text);
    t.may_be_numbered = t.head.lacks_a_name;
    TRY(take_rows(&t));
    TRY(refuse_open_doubts(&t));
    if (t.head.may_be_header)
        TRY(settle_first_row(&t));
    d->format = (axeb_format){AXEB_ARRAY, d->width == 2 ? AXEB_FIELD_COMPLEX : AXEB_FIELD_REAL,
                              AXEB_GENERAL};
    return transpose(&t);
}
