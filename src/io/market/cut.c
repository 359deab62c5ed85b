#include "cut.h"

enum { LEAST_DECIMALS = 5, LEAST_LINES = 2, MOST_LINES = 32 };

static int64_t drop_digits(line *l) {
    const char *end = l->end;
    while (l->end > l->at && is_digit(l->end[-1]))
        l->end--;
    return end - l->end;
}

static bool drop_one_of(line *l, const char *set) {
    return l->end > l->at && is_one_of(*--l->end, set);
}

bool ends_in_fixed_form(line l) {
    return drop_digits(&l) >= 2 && drop_one_of(&l, "+-") && drop_one_of(&l, "eEdD") &&
           drop_digits(&l) >= LEAST_DECIMALS && drop_one_of(&l, ".");
}

/* %g and its like write no exponent from -4 to 4. */
bool lines_have_fixed_form(line ahead, char newline) {
    int lines = 0;
    bool has_small_exponent = false;
    for (char *stop = NULL; lines < MOST_LINES; lines++, ahead.at = stop + 1) {
        if (!(stop = memchr(ahead.at, newline, (size_t)(ahead.end - ahead.at))))
            break;
        line l = without_final_blanks((line){ahead.at, stop});
        if (!ends_in_fixed_form(l))
            return false;
        has_small_exponent |= !is_digit(l.end[-3]) && l.end[-2] == '0' && l.end[-1] <= '4';
    }
    return lines >= LEAST_LINES && has_small_exponent;
}
