/* Writing a matrix in the format that a file's name asks for. */
#ifndef AXEB_STORE_H
#define AXEB_STORE_H

#include "data.h"

/* The rows are tidy. d->format says what to write, as far as the file's format has the choice. A
 * binary one keeps the precision of `type`. Messages count rows from `base`. */
axeb_status store(axeb_data *d, const char *path, axeb_type type, int base);

#endif
