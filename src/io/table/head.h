/* The lines at the top of a table, which tell how to read its rows. */
#ifndef AXEB_TABLE_HEAD_H
#define AXEB_TABLE_HEAD_H

#include "cell.h"
#include "lines.h"

typedef struct table_row {
    line text;
    int64_t number;
} table_row;

typedef struct table_head {
    table_row first, second; /* of the data. The second's text may be NULL */
    char delimiter;
    int64_t margin, cols; /* the empty cells before a row, and its numbers */
    bool has_labels;      /* in one more cell, after the margin */
    bool labels_are_text; /* and nothing else shows that they are labels */
    bool names_columns;   /* a header has a name for each */
    bool lacks_a_name;    /* it has one too few */
    bool may_be_header;   /* the first row is 0, 1, 2, as pandas names columns */
} table_head;

/* Passes over titles and headers. The first row's text belongs to the input's arena. */
axeb_status read_table_head(table_lines *lines, table_head *head);

#endif
