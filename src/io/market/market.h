/* The Matrix Market format. */
#ifndef AXEB_MARKET_H
#define AXEB_MARKET_H

#include "data.h"
#include "input.h"
#include "output.h"

/* The format's words; NULL for a value that has none. */
const char *market_layout_name(int layout);
const char *market_field_name(int field);
const char *market_symmetry_name(int symmetry);

/* Why the format has no such combination, or NULL if it has. */
const char *market_conflict(axeb_format format);

/* Refuses a value that the diagonal cannot have with that symmetry. */
axeb_status market_check_diagonal(const input *in, axeb_symmetry symmetry, scalar value);

/* Whether what input_peek() shows has a banner, even a damaged one. */
bool market_is_meant(line ahead);

/* Fills an empty matrix from an input that stands before the banner. */
axeb_status market_read(axeb_data *d, input *in);

/* Writes the form that d->format names, and trusts its field and symmetry. */
axeb_status market_write(output *out, const axeb_data *d);

#endif
