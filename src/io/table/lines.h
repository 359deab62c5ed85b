/* The lines of a table that are not comments. */
#ifndef AXEB_TABLE_LINES_H
#define AXEB_TABLE_LINES_H

#include "input.h"

typedef struct table_lines {
    input *in;
    line rest;      /* after a lone CR */
    char delimiter; /* from a line "sep=;", or 0 */
    int variables;  /* that Octave's comments have named */
} table_lines;

/* The line is valid until the next call. After the last one, l->at is NULL. */
axeb_status next_table_line(table_lines *lines, line *l);

#endif
