/* Dense matrices and vectors as plain text or CSV. */
#ifndef AXEB_TABLE_H
#define AXEB_TABLE_H

#include "data.h"
#include "input.h"

/* Fills an empty matrix from an input that no other format claims. */
axeb_status table_read(axeb_data *d, input *in);

#endif
