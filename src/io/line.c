#include "line.h"

#include <stdio.h>

word quote(line l) {
    word w = {{0}};
    size_t length = 0;
    for (; l.at < l.end && sizeof w.text - length >= sizeof "\\xff..."; l.at++) {
        unsigned char c = *l.at == '\t' ? ' ' : (unsigned char)*l.at;
        length += (size_t)snprintf(w.text + length, sizeof w.text - length,
                                   c >= ' ' && c <= '~' ? "%c" : "\\x%02x", c);
    }
    if (l.at < l.end)
        memcpy(w.text + length, "...", sizeof "...");
    return w;
}

word take_word(line *l) {
    skip_blanks(l);
    char *start = l->at;
    while (l->at < l->end && !is_blank(*l->at))
        l->at++;
    return quote((line){start, l->at});
}
