/* Names and messages may hold any bytes. These calls keep them text wherever they are shown. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_TEXT = 8192 };

typedef struct printable {
    char text[LONGEST_TEXT];
} printable;

/* Valid UTF-8 that can neither steer a terminal nor start a line. Other bytes are spelled \x1b. */
const char *make_printable(printable *p, const char *text);

/* The same for formatted text, which is written with its prefix and a newline in one call. */
void print_line(FILE *file, const char *prefix, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void print_line_from(FILE *file, const char *prefix, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

/* With its quotes. Bytes that are not UTF-8 become U+FFFD. */
void print_json_string(FILE *file, const char *text);

#endif
