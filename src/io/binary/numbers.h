/* Arrays of numbers as binary files store them. */
#ifndef AXEB_NUMBERS_H
#define AXEB_NUMBERS_H

#include <string.h>

#include "input.h"
#include "scalar.h"

typedef struct byte_block {
    unsigned char *bytes;
    int64_t count;
    double later_bytes; /* that its content will take, where that may be more */
} byte_block;

/* Reads on until the block has `wanted` bytes or the input ends. Memory follows what arrives. */
axeb_status block_fill(byte_block *b, arena *a, input *in, int64_t wanted);

/* The same, where an early end is a fault. `what` names the bytes. */
axeb_status block_require(byte_block *b, arena *a, input *in, int64_t wanted, const char *what);

axeb_status refuse_early_end(const input *in, int64_t got, int64_t wanted, const char *what);

/* An unsigned integer of 1, 2, 4 or 8 bytes. */
uint64_t bits_at(const void *bytes, int64_t size, bool big_endian);

typedef struct numbers {
    const unsigned char *bytes;
    int64_t count;
    char kind;    /* NumPy's letters: b for bool, i, u, f, and c for complex */
    int64_t size; /* of one, in bytes */
    bool big_endian;
} numbers;

static inline bool numbers_are_whole(const numbers *n) {
    return n->kind == 'i' || n->kind == 'u';
}

/* Whether number_at() knows the kind and the size. */
bool numbers_are_known(const numbers *n);
scalar number_at(const numbers *n, int64_t k);

/* Of whole numbers. One beyond the range gives INT64_MAX. */
int64_t whole_at(const numbers *n, int64_t k);

/* Moves integers of 8 bytes, which `a` holds, into 4 bytes each if all are from 0 to INT32_MAX. */
axeb_status numbers_narrow(numbers *n, arena *a);

#endif
