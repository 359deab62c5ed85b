/* Dense matrices and vectors as plain text or CSV. */
#ifndef AXEB_TABLE_H
#define AXEB_TABLE_H

#include "data.h"
#include "input.h"
#include "output.h"

/* Fills an empty matrix from an input that no other format claims. */
axeb_status table_read(axeb_data *d, input *in);

/* Writes the dense form, a row to a line. */
axeb_status table_write(output *out, const axeb_data *d, char separator);

#endif
