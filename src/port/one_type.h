/* One round of each_type.h. */
#if SINGLE
#define REAL float
#else
#define REAL double
#endif

#if PARTS == 1
#define NUMBER REAL
#define WIDE double
#define NARROW float
#define TYPE_TAG (SINGLE ? AXEB_FLOAT : AXEB_DOUBLE)
#else
#define NUMBER REAL complex
#define WIDE double complex
#define NARROW float complex
#define TYPE_TAG (SINGLE ? AXEB_COMPLEX_FLOAT : AXEB_COMPLEX_DOUBLE)
#endif

#include KERNELS

#undef SUFFIX
#undef SINGLE
#undef REAL
#undef PARTS
#undef NUMBER
#undef WIDE
#undef NARROW
#undef TYPE_TAG
