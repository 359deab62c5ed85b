/* A Matrix Market file without a final line break may have been cut within its last number. */
#ifndef AXEB_MARKET_CUT_H
#define AXEB_MARKET_CUT_H

#include "input.h"

/* Whether the first lines all end in numbers such as 1.50000e+00, whose exponent only a fixed
 * format would write. Every later line should then have one too. */
bool lines_have_fixed_form(line ahead, char newline);

/* Whether it ends in five decimals or more, and an exponent of two digits or more. */
bool ends_in_fixed_form(line l);

#endif
