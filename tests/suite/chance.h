/* Random choices for the tests named *_property_*. They follow from the number of the case alone,
 * so every rank makes the same ones. */
#ifndef AXEB_TEST_CHANCE_H
#define AXEB_TEST_CHANCE_H

#include "vectors.h"

/* Calls `check` for so many cases from number 1, unless AXEB_TEST_CASES gives another count or
 * AXEB_TEST_CASE another start. Options that a case sets end with it. A case that fails prints its
 * number and its remarks. */
void for_each_case(int64_t usual_count, void (*check)(void));

void remark(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* From `first` to `last`, both included. */
int64_t any_between(int64_t first, int64_t last);
bool one_in(int64_t count);
/* For random_vector() and its kin. */
int64_t any_seed(void);
/* From 1 to `most`. Tiny ones are common, and so are those beside a power of two. */
int64_t any_size(int64_t most);
/* The same for a matrix's side, with `most` times AXEB_TEST_STRETCH if that is set. */
int64_t any_length(int64_t most);
axeb_op any_op(void);

/* Sets the option to one of the words, which bars set apart. Returns that word. */
const char *any_option(const char *key, const char *words);

#endif
