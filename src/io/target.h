/* Where output goes. A file is replaced whole or not at all: the bytes go to a temporary file in
 * its folder, which then takes its name. Devices and pipes are written directly. */
#ifndef AXEB_TARGET_H
#define AXEB_TARGET_H

#include <limits.h>
#include <stdbool.h>

#include "status.h"

typedef enum target_format {
    TARGET_MARKET,
    TARGET_NPY,
    TARGET_NPZ,
    TARGET_CSV,
    TARGET_TEXT
} target_format;

/* By the ending before any ".gz". Only a pipe or a device may have none, and gets Matrix Market. */
target_format target_format_of(const char *name);

/* The name of a file for a matrix must tell a format. */
typedef enum target_use { FOR_A_MATRIX, FOR_ANY_BYTES } target_use;

typedef struct target {
    const char *name;
    target_use use;
    message *message;
    bool gzip;
    int file;
    char path[PATH_MAX];      /* the name, with links followed */
    char temporary[PATH_MAX]; /* empty when writing directly, and while the file is nameless */
    char handle[32];          /* the path under /proc of a nameless file, and else empty */
} target;

/* "-" is standard output. Call target_close() after a failure too. */
axeb_status target_open(target *t, const char *name, target_use use, message *m);
axeb_status target_write(target *t, const void *bytes, size_t count);

/* Makes what was written durable, and then visible. */
axeb_status target_commit(target *t);

/* Discards a file that was not committed. */
void target_close(target *t);

/* Finds what target_open() would refuse, and leaves no trace. */
axeb_status target_check(const char *name, target_use use, message *m);

#endif
