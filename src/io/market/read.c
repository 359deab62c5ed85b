#include "read.h"

#include <math.h>
#include <string.h>

#include "assembly/assemble.h"
#include "block.h"
#include "cut.h"
#include "market.h"
#include "span.h"
#include "token.h"

enum { SHORT_LINE = 12 };

static axeb_status take_index(market_reader *r, line *l, const char *what, int64_t size,
                              int64_t *index) {
    TRY(take_whole(r->in, l, what, index));
    if (*index < 1 || *index > size)
        return REFUSE(r->in, "%s %lld is outside the declared %lld x %lld%s", what,
                      (long long)*index, (long long)r->data->rows, (long long)r->data->cols,
                      *index == 0 ? "; indices count from 1" : "");
    --*index;
    return AXEB_OK;
}

static axeb_status take_position(market_reader *r, line *l, entry *e) {
    TRY(take_index(r, l, "row", r->data->rows, &e->row));
    return r->header.is_vector ? AXEB_OK : take_index(r, l, "column", r->data->cols, &e->col);
}

static axeb_status take_value(market_reader *r, line *l, scalar *value) {
    axeb_field field = r->data->format.field;
    line start = *l;
    *value = (scalar){1, 0};
    if (field != AXEB_FIELD_PATTERN)
        TRY(take_real(r->in, l, "value", &value->re));
    if (field == AXEB_FIELD_COMPLEX)
        TRY(take_real(r->in, l, "imaginary part", &value->im));
    if (field == AXEB_FIELD_INTEGER && value->re != floor(value->re))
        return REFUSE(r->in, "the value %s is not whole, but the banner says integer",
                      take_word(&start).text);
    if (!line_is_done(l))
        return REFUSE(r->in, "unexpected \"%s\" after the entry; the banner says %s %s",
                      take_word(l).text, market_layout_name((int)r->data->format.layout),
                      market_field_name((int)field));
    return AXEB_OK;
}

axeb_status market_check_diagonal(const input *in, axeb_symmetry symmetry, scalar value) {
    if (may_be_on_diagonal(symmetry, value))
        return AXEB_OK;
    return REFUSE(in, "the diagonal of a %s matrix must be %s", market_symmetry_name((int)symmetry),
                  symmetry == AXEB_HERMITIAN ? "real" : "zero");
}

/* Either triangle stands for the whole. With both, mirroring could double entries or not. */
static axeb_status check_symmetry(market_reader *r, entry e) {
    axeb_symmetry symmetry = r->data->format.symmetry;
    if (e.row == e.col)
        return market_check_diagonal(r->in, symmetry, e.value);
    *(e.row > e.col ? &r->lower_line : &r->upper_line) = r->in->line_number;
    if (r->lower_line && r->upper_line)
        return REFUSE(r->in,
                      "a %s file holds one triangle, but line %lld is below the diagonal and line "
                      "%lld above it; if it holds both, make the banner say general",
                      market_symmetry_name((int)symmetry), (long long)r->lower_line,
                      (long long)r->upper_line);
    return AXEB_OK;
}

static axeb_status check_last_line(market_reader *r, line l) {
    bool ends_in_number = l.end == r->in->end && !is_blank(l.end[-1]) && !strchr(l.at, '%');
    if (ends_in_number && r->has_fixed_form && !ends_in_fixed_form(l))
        return REFUSE(r->in, "the file ends within the last value, which is shorter than the first "
                             "ones; if it is whole, add a line break");
    r->data->doubt = ends_in_number ? MAY_BE_CUT : NO_DOUBT;
    return AXEB_OK;
}

axeb_status market_take_entry(market_reader *r, entry *e) {
    axeb_format format = r->data->format;
    line l;
    TRY(input_data_line(r->in, &l));
    if (!l.at)
        return REFUSE(r->in, "the file ends after %lld of the %lld entries that line %lld declares",
                      (long long)r->count, (long long)r->header.entries,
                      (long long)r->header.size_line);
    if (++r->count == r->header.entries)
        TRY(check_last_line(r, l));
    *e = r->next;
    if (format.layout == AXEB_COORDINATE)
        TRY(take_position(r, &l, e));
    else if (++r->next.row == r->data->rows)
        r->next.row = first_stored_row(format.symmetry, ++r->next.col);
    TRY(take_value(r, &l, &e->value));
    return format.symmetry == AXEB_GENERAL ? AXEB_OK : check_symmetry(r, *e);
}

axeb_status market_require_end(market_reader *r) {
    line l;
    TRY(input_data_line(r->in, &l));
    if (l.at)
        return REFUSE(r->in, "more entries than the %lld that line %lld declares",
                      (long long)r->header.entries, (long long)r->header.size_line);
    return AXEB_OK;
}

axeb_status market_refuse_sum(const market_reader *r, int64_t row, int64_t col) {
    return REFUSE(r->in, "the entries of row %lld, column %lld overflow when summed",
                  (long long)row + 1, (long long)col + 1);
}

/* The rest of a block, or one line that is in none, goes the careful way. */
static axeb_status take_entries(market_reader *r, assembly *a) {
    block_parser parser;
    block_parser_init(&parser, r);
    while (r->count < r->header.entries) {
        int64_t before = r->count, left = 0;
        TRY(market_take_block(r, &parser, a, &left));
        int64_t last_line = r->in->line_number + larger(left, r->count == before);
        while (r->in->line_number < last_line && r->count < r->header.entries) {
            entry e;
            TRY(market_take_entry(r, &e));
            TRY(assembly_add(r->data, a, e));
        }
    }
    return market_require_end(r);
}

static axeb_status fill(market_reader *r) {
    axeb_data *d = r->data;
    /* The declared number is believed as far as the file is long enough for it. */
    assembly a = {.expected = r->header.entries, .likely = input_length(r->in) / SHORT_LINE};
    TRY(take_entries(r, &a));
    TRY(assemble(d, &a));
    entry e;
    if (a.has_sums && data_find_non_finite(d, &e))
        return market_refuse_sum(r, e.row, e.col);
    return AXEB_OK;
}

axeb_status market_open(market_reader *r, axeb_data *d, input *in) {
    *r = (market_reader){.in = in, .data = d};
    TRY(market_read_header(in, d, &r->header));
    r->next.row = first_stored_row(d->format.symmetry, 0);
    line ahead;
    TRY(input_peek(in, &ahead));
    r->has_fixed_form = lines_have_fixed_form(ahead, in->newline);
    return AXEB_OK;
}

axeb_status market_read(axeb_data *d, input *in) {
    market_reader r;
    TRY(market_open(&r, d, in));
    return fill(&r);
}
