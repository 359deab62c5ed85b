/* Nothing here refuses an entry. That is left to the reader of single lines, so the first error is
 * the same however a block is cut. */
#include "block.h"

#include <math.h>

#include "crew.h"

/* A thread's part of a block. Line k of it becomes entry `first` + k of the list. */
typedef struct part {
    line text;
    int64_t lines, first;
    int64_t taken;        /* the text begins after these */
    int64_t lower, upper; /* the latest of them in each triangle, from 1, or 0 */
} part;

typedef struct block {
    const market_reader *reader;
    const block_parser *parser;
    list_piece list; /* with no room for more entries than are declared */
    part parts[MOST_PARTS];
} block;

void block_parser_init(block_parser *p, const market_reader *r) {
    scanner_init(&p->numbers, r->in->c_locale);
    p->has_batches = r->in->newline == '\n' && batch_parser_init(&p->batches, r->data);
}

/* ---- One line ---- */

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

static inline char *scan_value(const block *b, char *at, double *value) {
    return at ? scan_real(&b->parser->numbers, at, value) : NULL;
}

static inline char *scan_line_end(char *at, char newline) {
    while (at && *at != newline)
        at = is_blank(*at) ? at + 1 : NULL;
    return at ? at + 1 : NULL;
}

static inline char *scan_entry(const block *b, char *at, entry *e) {
    const axeb_data *d = b->reader->data;
    at = past_gaps(at);
    if (d->format.layout == AXEB_COORDINATE) {
        at = scan_gap(scan_index(at, d->rows, &e->row));
        at = at ? scan_index(at, d->cols, &e->col) : NULL;
        if (d->format.field == AXEB_FIELD_PATTERN)
            return at;
        at = scan_gap(at);
    }
    at = scan_value(b, at, &e->value.re);
    return d->format.field == AXEB_FIELD_COMPLEX ? scan_value(b, scan_gap(at), &e->value.im) : at;
}

/* Makes the line entry k of `to`. */
__attribute__((flatten)) static char *parse_line(const block *b, char *text, list_piece to, int k) {
    const input *in = b->reader->in;
    entry e = {.value = {1, 0}};
    char *next = scan_line_end(scan_entry(b, text, &e), in->newline);
    to.count = k;
    piece_add(b->reader->data, &to, e);
    return next && next - text <= in->longest_line ? next : NULL;
}

/* ---- Up to a batch of lines. Each step returns how many come before the first that it doubts. */

static int parse_singly(const block *b, char *text, int count, list_piece to, batch *lines) {
    lines->starts[0] = text;
    for (int k = 0; k < count; k++)
        if (!(lines->starts[k + 1] = parse_line(b, lines->starts[k], to, k)))
            return k;
    return count;
}

static int parse_lines(const block *b, char *text, int count, list_piece to, batch *lines) {
    if (count < BATCH_LINES || !b->parser->has_batches)
        return parse_singly(b, text, count, to, lines);
    batch_parse(&b->parser->batches, text, to, lines);
    if (lines->starts[count] - text > b->reader->in->longest_line)
        return parse_singly(b, text, count, to, lines);
    for (uint64_t doubts = lines->doubts; doubts; doubts &= doubts - 1) {
        int k = __builtin_ctzll(doubts);
        if (!parse_line(b, lines->starts[k], to, k))
            return k;
    }
    return count;
}

static int check_whole(list_piece parsed, int count) {
    for (int k = 0; k < count; k++)
        if (parsed.values[k] != floor(parsed.values[k]))
            return k;
    return count;
}

static int check_diagonal(const axeb_data *d, list_piece parsed, int count) {
    for (int k = 0; k < count && d->format.symmetry != AXEB_SYMMETRIC; k++)
        if (parsed.rows[k] == parsed.cols[k] &&
            !may_be_on_diagonal(d->format.symmetry, value_at(d->width, parsed.values, k)))
            return k;
    return count;
}

/* ---- A part ---- */

static void note_triangles(part *p, list_piece parsed, int count) {
    int lower = 0, upper = 0;
    for (int k = 0; k < count; k++) {
        lower = parsed.rows[k] > parsed.cols[k] ? k + 1 : lower;
        upper = parsed.rows[k] < parsed.cols[k] ? k + 1 : upper;
    }
    p->lower = lower ? p->taken + lower : p->lower;
    p->upper = upper ? p->taken + upper : p->upper;
}

/* Returns whether all were taken. */
static bool take_lines(const block *b, part *p, int wanted) {
    const axeb_data *d = b->reader->data;
    int64_t first = p->first + p->taken;
    list_piece to = {.values = b->list.values + first * d->width};
    if (d->format.layout == AXEB_COORDINATE)
        to.rows = b->list.rows + first, to.cols = b->list.cols + first;
    batch lines;
    int count = parse_lines(b, p->text.at, wanted, to, &lines);
    if (d->format.field == AXEB_FIELD_INTEGER)
        count = check_whole(to, count);
    if (d->format.layout == AXEB_COORDINATE && d->format.symmetry != AXEB_GENERAL) {
        count = check_diagonal(d, to, count);
        note_triangles(p, to, count);
    }
    p->taken += count, p->text.at = lines.starts[count];
    return count == wanted;
}

static void parse_part(void *job, int number) {
    block *b = job;
    part p = b->parts[number];
    int64_t most = smaller(p.lines, b->list.capacity - p.first);
    while (p.taken < most && take_lines(b, &p, (int)smaller(most - p.taken, BATCH_LINES))) {
    }
    b->parts[number] = p;
}

/* ---- A block ---- */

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

axeb_status market_take_block(market_reader *r, const block_parser *parser, assembly *a,
                              int64_t *left) {
    axeb_data *d = r->data;
    *left = 0;
    /* Two rare forms are left out: one checks values by their place, and one has no columns. */
    if (d->format.layout == AXEB_ARRAY ? d->format.symmetry == AXEB_HERMITIAN : r->header.is_vector)
        return AXEB_OK;
    line text;
    TRY(input_block(r->in, d->cpu, smaller(r->header.entries, 32 * r->count), &text));
    if (text.at == text.end)
        return AXEB_OK;

    block b = {.reader = r, .parser = parser};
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
