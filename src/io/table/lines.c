#include "lines.h"

#include "cell.h"

/* Octave saves other kinds of matrix as lists, which would pass for a table. */
static axeb_status check_comment(table_lines *lines, line l) {
    static const char *const lists[] = {"sparse", "diagonal", "permutation", "range"};
    if (BEGINS_WITH(l, "# name: ") && ++lines->variables > 1)
        return REFUSE(lines->in, "a second variable starts here; save only one in the file");
    if (!lines->variables || !BEGINS_WITH(l, "# type: "))
        return AXEB_OK;
    for (size_t k = 0; k < sizeof lists / sizeof *lists; k++)
        if (strstr(l.at, lists[k]))
            return REFUSE(lines->in, "Octave's %s form is not a table; save full(A)", lists[k]);
    return AXEB_OK;
}

/* After a value, a % needs words to follow: 5 % is no comment. */
static bool starts_late_comment(line l) {
    if (*l.at != '%')
        return *l.at == '#' && !starts_with_error_value(l.at);
    l.at += strspn(l.at, "%");
    skip_blanks(&l);
    return is_letter(*l.at);
}

/* A mark right after a tab might be a cell, but then the row is refused as too short. */
static void cut_comment(line *l) {
    for (char *at = l->at; (at = strpbrk(at, "\"#%")); at++) {
        char *close = *at == '"' ? strchr(at + 1, '"') : NULL;
        if (close) {
            at = close;
        } else if (at > l->at && is_blank(at[-1]) && starts_late_comment((line){at, l->end})) {
            *(l->end = at) = '\0';
            return;
        }
    }
}

/* Files that were pasted together may mix their line ends. */
static axeb_status next_piece(table_lines *lines, line *l) {
    if (lines->rest.at == lines->rest.end)
        TRY(input_raw_line(lines->in, &lines->rest));
    else
        lines->in->line_number++;
    *l = lines->rest;
    char *stop = l->at ? memchr(l->at, '\r', (size_t)(l->end - l->at)) : NULL;
    lines->rest.at = stop ? stop + 1 : l->end;
    if (stop)
        *(l->end = stop) = '\0';
    return AXEB_OK;
}

axeb_status next_table_line(table_lines *lines, line *l) {
    for (;;) {
        TRY(next_piece(lines, l));
        if (!l->at)
            return AXEB_OK;
        line start = *l;
        skip_blanks(&start);
        if (*start.at == '%' || (*start.at == '#' && !starts_with_error_value(start.at))) {
            TRY(check_comment(lines, start));
        } else if (start.at < start.end) {
            cut_comment(l);
            return AXEB_OK;
        }
    }
}
