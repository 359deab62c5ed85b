/* Numbers that the environment may set. */
#ifndef AXEB_TEST_ASKING_H
#define AXEB_TEST_ASKING_H

#include <stdint.h>
#include <stdlib.h>

static inline int64_t asked_for(const char *variable, int64_t otherwise) {
    const char *text = getenv(variable);
    return text && *text ? strtoll(text, NULL, 10) : otherwise;
}

#endif
