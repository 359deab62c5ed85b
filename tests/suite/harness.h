/* Runs each test in several scalar types, and on a GPU with its arrays in either memory. */
#ifndef AXEB_TEST_HARNESS_H
#define AXEB_TEST_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <axeb/axeb.h>
#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* What the running test works with. */
typedef struct fixture {
    axeb_context *context; /* fresh, with the option "device" set */
    const char *device;    /* "cpu" or "cuda" */
    axeb_type type;
    bool on_gpu;
    bool gpu_arrays;   /* the caller's arrays are in GPU memory, ordered on `stream` */
    void *stream;      /* the context's: non-blocking with gpu_arrays, and NULL otherwise */
    char subject[120]; /* shown on failure, to tell the turns of a loop apart */
} fixture;

extern fixture test;

/* Where a test runs. */
enum {
    IN_DOUBLE = 1 << AXEB_DOUBLE,
    IN_DOUBLE_TYPES = IN_DOUBLE | 1 << AXEB_COMPLEX_DOUBLE,
    IN_ALL_TYPES = IN_DOUBLE_TYPES | 1 << AXEB_FLOAT | 1 << AXEB_COMPLEX_FLOAT,
    NATIVE_ARRAYS = 1 << 8, /* only with arrays in the device's own memory */
    HOST_ARRAYS = 1 << 9,   /* only with arrays in host memory */
    GPU_ONLY = 1 << 10
};

void enrol(const char *name, void (*body)(void), int where);

#define TEST(name, where)                                                                          \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void enrol_##name(void) {                                  \
        enrol(#name, name, where);                                                                 \
    }                                                                                              \
    static void name(void)

/* ---- Things that end with the test, the newest first ---- */

void *defer(void (*release)(void *), void *thing);
void *scratch(int64_t count, size_t size); /* zeroed host memory */

/* Lets a loop give back what one turn took. */
size_t mark_deferred(void);
void release_deferred(size_t mark);

/* Has the default options whatever the environment says, and the device under test. */
axeb_context *new_context(void *stream);
void destroy_context(void *context);

void set_option(const char *key, const char *value);
void set_number(const char *key, double value);
/* BiCGStab with ILU(0), so that a sparse solve makes no choice of its own. */
void name_plain_recipe(axeb_context *context);
void set_subject(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The size in that variable of the environment. Without one the test is skipped. */
int64_t size_asked_for(const char *variable);

/* ---- Assertions ---- */

#define assert_status(call, status) expect_status(call, status, "", __FILE__, __LINE__)
#define assert_ok(call) assert_status(call, AXEB_OK)
/* The call returns that status, and leaves a message that contains those words. */
#define assert_fails(call, status, words) expect_status(call, status, words, __FILE__, __LINE__)
#define assert_refused(call) assert_status(call, AXEB_BAD_ARGUMENT)
#define assert_at_most(value, bound)                                                               \
    expect_at_most((double)(value), (double)(bound), #value, __FILE__, __LINE__)

/* `flaw` is a checker's verdict: NULL, or what is wrong. */
#define assert_flawless(flaw) expect_flawless(flaw, __FILE__, __LINE__)
#define assert_flaw(verdict, words) assert_true(mentions(verdict, words))
#define assert_equal(value, expected) expect_equal(value, expected, #value, __FILE__, __LINE__)

/* Words a verdict, which lasts until the next. */
const char *flaw(const char *format, ...) __attribute__((format(printf, 1, 2)));
bool mentions(const char *verdict, const char *words);

/* False if either is NaN. */
bool is_at_most(double value, double bound);

void fail_at(const char *file, int line);
void expect_status(axeb_status actual, axeb_status expected, const char *words, const char *file,
                   int line);
void expect_at_most(double value, double bound, const char *what, const char *file, int line);
void expect_equal(int64_t value, int64_t expected, const char *what, const char *file, int line);
void expect_flawless(const char *verdict, const char *file, int line);

#endif
