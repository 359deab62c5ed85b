/* PETSc's binary format, as MatView and VecView write it: big-endian, and silent on the sizes of
 * its numbers, which depend on how PETSc was built. */
#ifndef AXEB_PETSC_H
#define AXEB_PETSC_H

#include "data.h"
#include "input.h"

bool petsc_is_meant(line ahead);

/* Vecs are columns: of the sides if they follow a Mat, and otherwise of the matrix. */
axeb_status petsc_read(axeb_data *d, input *in);

#endif
