/* What the tests of arranging share: a queue, memory, and matrices. */
#ifndef AXEB_TEST_SAMPLES_H
#define AXEB_TEST_SAMPLES_H

#include <complex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "backend.h"
#include "random.h"

#define assert_ok(call) assert_int_equal(call, AXEB_OK)

#define FOR_EACH_TYPE(type) for (axeb_type type = AXEB_FLOAT; type_is_known(type); (type)++)

extern heap host;
extern queue *device;

int run_matching_tests(void);
int run_order_tests(void);
int run_entry_tests(void);
int run_threshold_tests(void);

/* Zeroed, and freed by forget(). */
void *lend(int64_t count, size_t size);
void forget(void);

#define LEND(type, count) ((type *)lend((count), sizeof(type)))

/* The next of one fixed sequence of numbers in (0, 1). */
double draw(void);
int32_t draw_below(int32_t bound);
int32_t *shuffled(int32_t n);

/* Entries in any order. Of several in one place, the last counts. */
typedef struct list {
    int64_t count;
    struct entry {
        int32_t row, column;
        int64_t number;
        double complex value;
    } * entries;
} list;

list list_for(int64_t most);
void put(list *l, int32_t row, int32_t column, double complex value);
csr assembled(axeb_type type, int32_t n, list l);

double complex value_of(const csr *a, int64_t p);
/* By a plain search. NULL if nothing is stored there. */
const int32_t *stored(const csr *a, int32_t row, int32_t column);
double complex entry_of(const csr *a, int32_t row, int32_t column);

/* Up to `per_row` entries in each row, a tenth of them zero, from 2^-octaves to 2^octaves. With
 * `regular` a random transversal is added. */
csr scattered(axeb_type type, int32_t n, int per_row, double octaves, bool regular);

/* The Laplacian of a box, with 7 or 27 points. */
csr box(axeb_type type, int32_t nx, int32_t ny, int32_t nz, int points);

/* B(k, l) = A(rows[k], columns[l]), and then op(B). NULL is the identity. */
csr moved(const csr *a, const int32_t *rows, const int32_t *columns, axeb_op op);

void assert_same_matrix(const csr *a, const csr *b);
void assert_is_order(int32_t n, const int32_t *order);

#endif
