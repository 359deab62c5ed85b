/* A line_measure in each lane of a vector register. It takes every square for ordinary. */
#ifndef AXEB_CPU_PACK_MEASURE_H
#define AXEB_CPU_PACK_MEASURE_H

#include "lines.h"
#include "packs.h"

typedef struct pack_measure {
    pack sum, largest, place, squares;
} pack_measure;

/* Places only grow, so the latest to raise the largest modulus is the largest of those. */
ALWAYS_INLINE void pack_measure_add(pack_measure *m, pack moduli, pack place) {
    m->place = larger_of((pack)((pack_bits)(moduli > m->largest) & (pack_bits)place), m->place);
    m->largest = larger_of(moduli, m->largest);
    m->sum += moduli, m->squares += moduli * moduli;
}

/* Member by member, since a copy of the whole would wait for those stores. */
ALWAYS_INLINE void read_lane(const pack_measure *m, int k, line_measure *line) {
    line->sum = m->sum[k], line->largest = m->largest[k], line->place = (int64_t)m->place[k];
    line->squares.tiny = line->squares.huge = 0, line->squares.ordinary = m->squares[k];
}

/* Whether no square has overflowed, and those that underflowed are too small to count. A complex
 * modulus may have become zero that way. */
ALWAYS_INLINE bool is_ordinary(const line_measure *line, bool is_complex) {
    bool is_zero = line->largest == 0 && !is_complex;
    return isfinite(line->sum) && line->largest <= 0x1p480 &&
           (line->largest >= 0x1p-400 || is_zero);
}

#endif
