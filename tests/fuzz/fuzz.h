/* What the targets share. Each takes any bytes, and aborts if a property fails. */
#ifndef FUZZ_H
#define FUZZ_H

#include <axeb/axeb.h>
#include <stdbool.h>

/* A NUL follows them. */
typedef struct bytes {
    char *at;
    size_t count;
} bytes;

void bytes_add(bytes *b, const void *more, size_t count);

/* Takes the first byte, or gives 0 if there is none. */
unsigned bytes_take(bytes *b);

_Noreturn void report_failure(const char *property, const char *file, int line);

#define CHECK(property) ((property) ? (void)0 : report_failure(#property, __FILE__, __LINE__))

/* The one context, which holds no memory between inputs. */
extern axeb_context *context;
void open_context(void);

/* It refuses any larger block, so that a valid but huge matrix takes no time. */
extern size_t largest_block;
extern bool memory_ran_out; /* for this input */

/* However little the work, it is cut into so many parts, which run last first. */
extern int parts_of_work;

/* Sizes, order, finite values and the symmetry that it declares. */
void check_matrix(axeb_data *data);

/* The matrix or the message must be sound, and the same in three parts as in one. A matrix must
 * survive writing. Returns it, or NULL. */
axeb_data *check_file(bytes content);

/* Destroys both. Unless memory ran out, they must be equal or both NULL. */
void check_same_outcome(axeb_data *a, axeb_data *b);

typedef void fuzz_target(bytes given);

fuzz_target fuzz_market, fuzz_boeing, fuzz_npy, fuzz_zip, fuzz_petsc, fuzz_table, fuzz_any;
fuzz_target fuzz_npz, fuzz_tar, fuzz_packed, fuzz_cut, fuzz_stretched, fuzz_entries;
fuzz_target fuzz_numbers, fuzz_batch, fuzz_generators, fuzz_options, fuzz_arguments;

#endif
