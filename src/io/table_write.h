/* A dense matrix as a line of text for each row. */
#ifndef AXEB_TABLE_WRITE_H
#define AXEB_TABLE_WRITE_H

#include "data.h"
#include "output.h"

axeb_status table_write(output *out, const axeb_data *d, char separator);

#endif
