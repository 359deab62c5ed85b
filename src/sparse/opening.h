/* The recipe to try first, for a matrix whose diagonal can be used as it stands. */
#ifndef AXEB_OPENING_H
#define AXEB_OPENING_H

#include "strategy.h"

/* `base` has the method. This chooses the preconditioner, and the order unless that is named. */
choice choose_opening(const facts *f, const options *wishes, recipe base);

#endif
