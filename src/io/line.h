/* Stretches of a file's text, and the words in them. */
#ifndef AXEB_LINE_H
#define AXEB_LINE_H

#include <string.h>

#include "number.h"

/* What is left of a line. A NUL follows it, and others may lie within it. */
typedef struct line {
    char *at, *end;
} line;

/* Bytes beyond ASCII count as letters. */
static inline bool is_letter(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c & 0x80);
}

static inline bool is_blank(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* NUL is in no set. */
static inline bool is_one_of(char c, const char *set) {
    return c != '\0' && strchr(set, c);
}

static inline bool begins_with(line l, const char *bytes, size_t count) {
    return (size_t)(l.end - l.at) >= count && memcmp(l.at, bytes, count) == 0;
}

#define BEGINS_WITH(l, literal) begins_with((l), (literal), sizeof(literal) - 1)

static inline line without_final_blanks(line l) {
    while (l.at < l.end && is_blank(l.end[-1]))
        l.end--;
    return l;
}

/* Takes the digits that come next, which may be none. It stops at one that might overflow. */
static inline int64_t take_decimal(line *l) {
    int64_t value = 0;
    for (; l->at < l->end && is_digit(*l->at) && value < INT64_MAX / 100; l->at++)
        value = 10 * value + (*l->at - '0');
    return value;
}

static inline void skip_blanks(line *l) {
    while (is_blank(*l->at))
        l->at++;
}

/* Whether only blanks and a comment are left. */
static inline bool line_is_done(line *l) {
    skip_blanks(l);
    return l->at == l->end || *l->at == '%';
}

/* A word that a message can quote: shortened, and with invisible bytes spelled out. */
typedef struct word {
    char text[40];
} word;

word quote(line l);

/* Takes the next word, which is empty at the end of the line. */
word take_word(line *l);

#endif
