/* A line is passed over only if it cannot be a damaged row, so each is judged with the next. */
#include "head.h"

#include <string.h>

#include "number.h"

enum { MOST_HEADINGS = 100 };

/* A line as one delimiter cuts it. */
typedef struct shape {
    table_row row;
    char delimiter;
    int64_t margin, width; /* the empty cells in front, and the rest up to the last that is not */
    int64_t numbers, texts, damaged;
    cell first;         /* after the margin. Its text lasts only as long as the line's */
    bool quotes_others; /* than the first */
    bool counts_up;     /* its numbers are a bare 0, 1, 2, as pandas names columns */
    bool has_blanks, has_fraction, has_open_quote, ends_empty;
} shape;

static void add_cell(shape *s, cell c, int64_t column) {
    s->ends_empty = c.kind == CELL_EMPTY;
    if (c.kind == CELL_EMPTY)
        return;
    if (s->width == 0)
        s->first = c, s->margin = column;
    else
        s->quotes_others |= c.is_quoted;
    s->width = column + 1 - s->margin;
    s->has_fraction |= c.kind == CELL_NUMBER && c.mark;
    s->has_blanks |= c.is_padded;
    s->has_open_quote |= *c.text.at == '"' && !c.is_quoted &&
                         !memchr(c.text.at + 1, '"', (size_t)(c.text.end - c.text.at - 1));
    if (c.kind == CELL_NUMBER)
        s->counts_up &= cell_is_count(c) && !c.is_padded && c.value.re == (double)s->numbers;
    ++*(c.kind == CELL_NUMBER ? &s->numbers : c.kind == CELL_TEXT ? &s->texts : &s->damaged);
}

static shape shape_of(const input *in, line l, char delimiter) {
    shape s = {{l, in->line_number}, delimiter, .first.text = l, .counts_up = true};
    for (int64_t column = 0; l.at; column++)
        add_cell(&s, take_cell(&l, delimiter, in->c_locale), column);
    return s;
}

static bool is_all_numbers(const shape *s) {
    return s->numbers > 0 && s->numbers == s->width;
}

static bool is_labelled(const shape *s) {
    return s->first.kind == CELL_TEXT && s->numbers > 0 && s->numbers == s->width - 1;
}

static bool are_alike(const shape *a, const shape *b) {
    return a->delimiter == b->delimiter && a->width == b->width;
}

/* Takes the first delimiter that makes a sound row, or else the first that occurs. */
static shape best_shape(const input *in, line l) {
    shape fallback = {0};
    for (const char *delimiter = ";\t,"; *delimiter; delimiter++) {
        if (!strchr(l.at, *delimiter))
            continue;
        shape s = shape_of(in, l, *delimiter);
        if (s.margin + s.width + s.ends_empty == 1 && s.width == 1)
            continue; /* it was within quotes or brackets */
        if (s.width == 0 || is_all_numbers(&s) || is_labelled(&s))
            return s;
        if (!fallback.delimiter)
            fallback = s;
    }
    shape s = shape_of(in, l, ' ');
    bool is_gap = fallback.delimiter == '\t' && fallback.texts + fallback.damaged == 0;
    bool is_damaged_row = fallback.numbers == 0 && s.numbers > 0 && s.first.kind != CELL_TEXT;
    return !fallback.delimiter || (is_all_numbers(&s) && !is_gap) || is_damaged_row ? s : fallback;
}

/* Excel's way to name the delimiter. */
static axeb_status take_sep_line(table_lines *lines, line l, bool *found) {
    l.at += *l.at == '"';
    *found = strncasecmp_l(l.at, "sep=", 4, lines->in->c_locale) == 0 && l.end - l.at >= 5;
    if (!*found)
        return AXEB_OK;
    char c = lines->delimiter = l.at[4];
    if (is_digit(c) || is_letter(c) || strchr("+-.()\"", c))
        return REFUSE(lines->in, "\"%s\" cannot be the delimiter, as it may be part of a cell",
                      quote((line){l.at + 4, l.at + 5}).text);
    return AXEB_OK;
}

/* At the end of the file, the shape has no width. */
static axeb_status next_shape(table_lines *lines, shape *s) {
    for (*s = (shape){0}; s->width == 0;) {
        line l;
        TRY(next_table_line(lines, &l));
        if (!l.at) {
            *s = (shape){0};
            return AXEB_OK;
        }
        bool is_sep_line = false;
        TRY(take_sep_line(lines, l, &is_sep_line));
        if (!is_sep_line)
            *s = lines->delimiter ? shape_of(lines->in, l, lines->delimiter)
                                  : best_shape(lines->in, l);
        if (is_lone_empty_cell(l))
            s->width = s->damaged = 1;
    }
    if (s->has_open_quote)
        return REFUSE(lines->in, "a quote is not closed; a cell cannot hold a line break");
    return AXEB_OK;
}

/* The cell above the row's first is empty. */
static bool has_empty_corner(const shape *header, const shape *row) {
    if (header->delimiter != row->delimiter)
        return false;
    return header->margin == row->margin + 1 && header->width == row->width - 1;
}

static bool is_heading(const shape *s, const shape *next) {
    if (s->numbers == 0)
        return s->texts > 0 || (is_lone_empty_cell(s->row.text) && next->texts == next->width);
    if (is_all_numbers(s))
        return s->counts_up && has_empty_corner(s, next) &&
               (next->first.kind == CELL_TEXT || next->first.value.re == 0);
    if (next->width == 0 || s->texts < s->numbers + s->damaged || are_alike(s, next))
        return false;
    if (s->delimiter == next->delimiter && is_labelled(s) && is_labelled(next))
        return false;
    return s->delimiter == ' ' || s->first.kind == CELL_TEXT;
}

/* Saves the line from being overwritten by the next. */
static axeb_status keep_text(input *in, shape *s, char **copy) {
    line l = s->row.text;
    arena_drop(&in->arena, *copy);
    TRY(TAKE(&in->arena, *copy, l.end - l.at + 1));
    memcpy(*copy, l.at, (size_t)(l.end - l.at + 1));
    s->row.text = (line){*copy, *copy + (l.end - l.at)};
    s->first.text = (line){*copy + (s->first.text.at - l.at), *copy + (s->first.text.end - l.at)};
    return AXEB_OK;
}

typedef struct top {
    shape header;   /* the last heading */
    shape numbered; /* the last that holds a number */
    shape first, second;
    int headings;
} top;

static axeb_status find_first_row(table_lines *lines, top *t) {
    input *in = lines->in;
    char *copy = NULL;
    TRY(next_shape(lines, &t->first));
    if (t->first.width == 0)
        return REFUSE(in, "the file is empty%s",
                      in->line_number ? " but for blanks or comments" : "");
    word start = quote(t->first.first.text);
    int64_t start_line = t->first.row.number;
    for (; t->first.row.text.at && t->headings <= MOST_HEADINGS; t->headings++) {
        TRY(keep_text(in, &t->first, &copy));
        TRY(next_shape(lines, &t->second));
        if (!is_heading(&t->first, &t->second))
            return AXEB_OK;
        t->header = t->first, t->first = t->second;
        if (t->header.numbers > 0 && t->header.texts > 0)
            t->numbered = t->header;
    }
    return REFUSE_AT(in, start_line,
                     "this is in none of the formats that are read: it starts with \"%s\", and no "
                     "row of numbers follows within %d lines",
                     start.text, MOST_HEADINGS);
}

static axeb_status find_labels(input *in, const top *t, table_head *head) {
    const shape *row = &t->first;
    bool is_text = row->first.kind == CELL_TEXT, is_count = cell_is_count(row->first);
    if (has_empty_corner(&t->header, row) && row->width > 1) {
        head->has_labels = true;
        if (row->first.kind == CELL_NUMBER && !is_count)
            return REFUSE_AT(in, t->header.row.number,
                             "the first column has no name, so it may hold labels or data; name it "
                             "or delete it");
    } else if (is_count && row->first.is_quoted && !row->quotes_others && row->width > 1) {
        head->has_labels = true; /* R's row names */
    } else if (is_text && row->width > 1) {
        bool is_alone = t->second.width == 0;
        head->has_labels = head->labels_are_text =
            is_alone ? t->header.width > 1 : t->second.first.kind == CELL_TEXT;
    }
    return AXEB_OK;
}

/* Above one column, "Table 1" is a title, but "about 1.5" and "3 kg" may be its first value. */
static bool may_be_worded_value(const top *t) {
    const shape *s = &t->header;
    return t->first.width == 1 && s->width == 2 && s->numbers == 1 &&
           (s->has_fraction || s->first.kind == CELL_NUMBER || t->headings > 1);
}

static axeb_status check_top(input *in, const top *t) {
    const shape *row = &t->first, *header = &t->header;
    if (are_alike(&t->numbered, row) || may_be_worded_value(t))
        return REFUSE_AT(in, t->numbered.row.number,
                         "the line mixes text and numbers, and may be a damaged row; if it is a "
                         "title, start it with #");
    if (header->delimiter != row->delimiter || header->width <= row->width)
        return AXEB_OK;
    bool lacks_first = header->margin < row->margin;
    if (lacks_first || (row->ends_empty && !header->has_blanks))
        return REFUSE_AT(in, row->row.number,
                         "cell %lld is empty, but line %lld names it; write 0 for a zero",
                         (long long)(lacks_first ? row->margin : row->margin + row->width + 1),
                         (long long)header->row.number);
    return AXEB_OK;
}

axeb_status read_table_head(table_lines *lines, table_head *head) {
    top t = {0};
    TRY(find_first_row(lines, &t));
    TRY(check_top(lines->in, &t));
    *head = (table_head){t.first.row, t.second.row, t.first.delimiter, .margin = t.first.margin};
    TRY(find_labels(lines->in, &t, head));
    head->cols = t.first.width - head->has_labels;
    head->names_columns = are_alike(&t.header, &t.first) && !t.header.has_blanks;
    head->may_be_header = t.first.counts_up && t.second.width > 0 &&
                          !are_alike(&t.header, &t.first) && !has_empty_corner(&t.header, &t.first);
    head->lacks_a_name = !head->has_labels && t.header.delimiter == t.first.delimiter &&
                         t.header.width == t.first.width - 1;
    return AXEB_OK;
}
