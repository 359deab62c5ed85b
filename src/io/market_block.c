/* Nothing here refuses an entry. That is left to the reader of single lines, so the first error is
 * the same however a block is cut. */
#include "market_block.h"

#include <math.h>

#include "crew.h"
#include "scan.h"

/* A thread's part of a block. Line k of it becomes entry `first` + k of the list. */
typedef struct part {
    line text;
    int64_t lines, first;
    int64_t taken;        /* the text begins after these */
    int64_t lower, upper; /* the latest of them in each triangle, from 1, or 0 */
} part;

typedef struct block {
    const market_reader *reader;
    list_piece list; /* with no room for more entries than are declared */
    scanner numbers;
    part parts[MOST_PARTS];
} block;

/* What the loop needs, in a form that the compiler can keep in registers. */
typedef struct rules {
    axeb_format format;
    int64_t rows, cols, longest_line;
    char newline;
    const scanner *numbers;
} rules;

static inline bool is_gap(char c) {
    return c == ' ' || c == '\t';
}

static inline char *past_gaps(char *at) {
    while (*at <= ' ' && is_gap(*at))
        at++;
    return at;
}

/* These return what follows, or NULL. */

static inline char *scan_index(char *at, int64_t size, int64_t *index) {
    uint64_t digits = 0;
    char *end = scan_digits(at, &digits);
    *index = (int64_t)(digits - 1);
    return end - at <= EXACT_DIGITS && digits - 1 < (uint64_t)size ? end : NULL;
}

static inline char *scan_gap(char *at) {
    return at && is_gap(*at) ? past_gaps(at + 1) : NULL;
}

static inline char *scan_value(const rules *f, char *at, double *value) {
    return at ? scan_real(f->numbers, at, value) : NULL;
}

static inline char *scan_line_end(char *at, char newline) {
    while (at && *at != newline)
        at = is_blank(*at) ? at + 1 : NULL;
    return at ? at + 1 : NULL;
}

static inline char *scan_entry(const rules *f, char *at, entry *e) {
    at = past_gaps(at);
    if (f->format.layout == AXEB_COORDINATE) {
        at = scan_gap(scan_index(at, f->rows, &e->row));
        at = at ? scan_index(at, f->cols, &e->col) : NULL;
        if (f->format.field == AXEB_FIELD_PATTERN)
            return scan_line_end(at, f->newline);
        at = scan_gap(at);
    }
    at = scan_value(f, at, &e->value.re);
    if (f->format.field == AXEB_FIELD_COMPLEX)
        at = scan_value(f, scan_gap(at), &e->value.im);
    if (f->format.field == AXEB_FIELD_INTEGER && e->value.re != floor(e->value.re))
        return NULL;
    return scan_line_end(at, f->newline);
}

static inline void parse_lines(block *b, int number, axeb_format format) {
    const axeb_data *d = b->reader->data;
    const input *in = b->reader->in;
    const rules f = {format, d->rows, d->cols, in->longest_line, in->newline, &b->numbers};
    const list_piece list = b->list;
    const int width = format.field == AXEB_FIELD_COMPLEX ? 2 : 1;
    part p = b->parts[number];
    for (int64_t most = smaller(p.lines, list.capacity - p.first); p.taken < most; p.taken++) {
        entry e = {.value = {1, 0}};
        char *next = scan_entry(&f, p.text.at, &e);
        if (!next || next - p.text.at > f.longest_line)
            break;
        int64_t k = p.first + p.taken;
        if (f.format.layout == AXEB_COORDINATE) {
            if (f.format.symmetry != AXEB_GENERAL) {
                if (e.row == e.col && !may_be_on_diagonal(f.format.symmetry, e.value))
                    break;
                p.lower = e.row > e.col ? p.taken + 1 : p.lower;
                p.upper = e.row < e.col ? p.taken + 1 : p.upper;
            }
            list.rows[k] = (int32_t)e.row, list.cols[k] = (int32_t)e.col;
        }
        value_set(width, list.values, k, e.value);
        p.text.at = next;
    }
    b->parts[number] = p;
}

/* The commonest forms get loops of their own. */
__attribute__((flatten)) static void parse_part(void *job, int number) {
    block *b = job;
    axeb_format format = b->reader->data->format;
    if (format.layout == AXEB_COORDINATE && format.field == AXEB_FIELD_REAL)
        parse_lines(b, number, (axeb_format){AXEB_COORDINATE, AXEB_FIELD_REAL, format.symmetry});
    else if (format.field == AXEB_FIELD_REAL)
        parse_lines(b, number, (axeb_format){AXEB_ARRAY, AXEB_FIELD_REAL, format.symmetry});
    else
        parse_lines(b, number, format);
}

/* Sums of a byte's width let the compiler use whole vectors. */
static void count_lines(void *job, int number) {
    enum { RUN = 128 };
    block *b = job;
    const char newline = b->reader->in->newline;
    line l = b->parts[number].text;
    int64_t lines = 0;
    for (; l.end - l.at >= RUN; l.at += RUN) {
        uint8_t in_run = 0;
        for (int k = 0; k < RUN; k++)
            in_run = (uint8_t)(in_run + (l.at[k] == newline));
        lines += in_run;
    }
    for (; l.at < l.end; l.at++)
        lines += *l.at == newline;
    b->parts[number].lines = lines;
}

static void cut_into_parts(block *b, line text, int parts) {
    char *at = text.at;
    for (int k = 0; k < parts; k++) {
        char *last = text.at + larger(crew_share(text.end - text.at, parts, k).end - 1, 0);
        char *end = (char *)memchr(last, b->reader->in->newline, (size_t)(text.end - last)) + 1;
        b->parts[k] = (part){.text = {at, end}};
        at = end;
    }
}

/* Moves the reader past a part's entries, unless they lie on both sides of the diagonal. */
static bool accept_part(market_reader *r, list_piece *list, part p) {
    input *in = r->in;
    int64_t lower = p.lower ? in->line_number + p.lower : r->lower_line;
    int64_t upper = p.upper ? in->line_number + p.upper : r->upper_line;
    if (lower && upper)
        return false;
    r->lower_line = lower, r->upper_line = upper;
    r->count += p.taken, list->count += p.taken;
    in->line_number += p.taken, in->next = p.text.at;
    return p.taken == p.lines;
}

axeb_status market_take_block(market_reader *r, assembly *a, int64_t *left) {
    axeb_data *d = r->data;
    *left = 0;
    /* Two rare forms are left out: one checks values by their place, and one has no columns. */
    if (d->format.layout == AXEB_ARRAY ? d->format.symmetry == AXEB_HERMITIAN : r->header.is_vector)
        return AXEB_OK;
    line text;
    TRY(input_block(r->in, d->cpu, smaller(r->header.entries, 32 * r->count), &text));
    if (text.at == text.end)
        return AXEB_OK;

    block b = {.reader = r};
    scanner_init(&b.numbers, r->in->c_locale);
    /* A small file is read before threads would have started. */
    int parts = crew_size(d->cpu, smaller(2 * (text.end - text.at), 8 * r->header.entries));
    cut_into_parts(&b, text, parts);
    crew_run(d->cpu, parts, count_lines, &b);
    int64_t lines = 0;
    for (int k = 0; k < parts; k++)
        lines += b.parts[k].lines;
    TRY(assembly_make_room(d, a, lines));
    list_piece *list = list_last(&a->list);
    int64_t end = list->count;
    for (int k = 0; k < parts; k++)
        b.parts[k].first = end, end += b.parts[k].lines;
    b.list = *list;
    b.list.capacity = smaller(list->capacity, list->count + r->header.entries - r->count);
    crew_run(d->cpu, parts, parse_part, &b);
    for (int k = 0; k < parts && accept_part(r, list, b.parts[k]);)
        k++;
    *left = smaller(end, b.list.capacity) - list->count;
    return AXEB_OK;
}
