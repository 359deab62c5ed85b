/* The Harwell-Boeing format, and Rutherford-Boeing, which is the same without right-hand sides. */
#ifndef AXEB_BOEING_H
#define AXEB_BOEING_H

#include "data.h"
#include "input.h"

bool boeing_is_meant(line ahead);
axeb_status boeing_read(axeb_data *d, input *in);

#endif
