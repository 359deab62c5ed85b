/* Shell patterns choose tests by name, and with a leading minus leave them out. */
#ifndef AXEB_TEST_CHOOSING_H
#define AXEB_TEST_CHOOSING_H

#include <fnmatch.h>
#include <stdbool.h>

/* `patterns` ends with NULL. If none of them asks for a test, all are asked for. */
static inline bool is_chosen(const char *name, char **patterns) {
    bool any_wanted = false, wanted = false;
    for (; *patterns; patterns++) {
        bool unwanted = **patterns == '-';
        bool matches = fnmatch(*patterns + unwanted, name, 0) == 0;
        if (unwanted && matches)
            return false;
        any_wanted |= !unwanted;
        wanted |= matches;
    }
    return wanted || !any_wanted;
}

#endif
