/* The cells of a table's line, and what each holds. */
#ifndef AXEB_TABLE_CELL_H
#define AXEB_TABLE_CELL_H

#include "input.h"
#include "scalar.h"

typedef enum cell_kind {
    CELL_EMPTY,
    CELL_NUMBER,
    CELL_TEXT,
    /* The rest are meant as numbers. */
    CELL_MISSING, /* NaN, NA, #DIV/0!, an overflow */
    CELL_GROUPED, /* 1,234.5 */
    CELL_MISTYPED
} cell_kind;

typedef struct cell {
    line text; /* without quotes and padding; no NUL follows */
    cell_kind kind;
    bool is_quoted, is_padded, is_complex;
    char mark; /* a number's decimal point or comma, or 0 */
    scalar value;
} cell;

/* A delimiter of ' ' stands for any run of blanks. After the last cell, rest->at is NULL. */
cell take_cell(line *rest, char delimiter, locale_t c_locale);

/* pandas writes NaN in a single column as "", which is thus no empty row. */
static inline bool is_lone_empty_cell(line l) {
    return l.end - l.at == 2 && l.at[0] == '"' && l.at[1] == '"';
}

/* Whether a number is only digits. */
bool cell_is_count(cell c);

/* Whether a number's mark might also set off thousands, as in 1,234 but not in 0,234 or 1,23. */
bool cell_may_be_grouped(cell c);

/* Whether the text starts with a spreadsheet's error value, which is no comment. */
bool starts_with_error_value(const char *text);

#endif
