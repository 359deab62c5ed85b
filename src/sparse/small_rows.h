/* A residual can meet its tolerance in the large rows alone. Penalties on the diagonal do that, and
 * so do rows of the identity among rows in tiny units. */
#ifndef AXEB_SMALL_ROWS_H
#define AXEB_SMALL_ROWS_H

#include "attempt.h"

/* Sets the warning if the best answer leaves the small rows unsolved. It spoils all the attempt's
 * other vectors. */
axeb_status warn_of_small_rows(const attempt *t, const void *guess, axeb_report *report);

#endif
