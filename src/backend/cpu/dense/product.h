#ifndef AXEB_CPU_PRODUCT_H
#define AXEB_CPU_PRODUCT_H

#include "leaves.h"

/* multiply() on the calling thread, for a product that has terms or that c is to gain or lose. */
void multiply_alone(const leaves *leaf, view c, assignment how, multiplicand a, multiplicand b);

#endif
