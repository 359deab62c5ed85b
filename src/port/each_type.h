/* Includes the file named by KERNELS once for each scalar type, with
 *   NUMBER  the type,         REAL    its real part,
 *   WIDE    its double form,  NARROW  its single form,  PARTS  the reals in a number,
 *   SINGLE  whether those are floats,  TYPE_TAG  its axeb_type. */
#include "types.h"

#define SUFFIX _s
#define SINGLE 1
#define PARTS 1
#include "one_type.h"

#define SUFFIX _d
#define SINGLE 0
#define PARTS 1
#include "one_type.h"

#define SUFFIX _c
#define SINGLE 1
#define PARTS 2
#include "one_type.h"

#define SUFFIX _z
#define SINGLE 0
#define PARTS 2
#include "one_type.h"

#undef KERNELS
