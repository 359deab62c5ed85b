/* Writing a zip archive of stored members. It is always zip64, and may go to a pipe. */
#ifndef AXEB_ZIP_WRITE_H
#define AXEB_ZIP_WRITE_H

#include "output.h"

/* The caller sets the first three members. put() runs twice, as the checksum comes first. */
typedef struct zip_entry {
    const char *name; /* of under 100 bytes */
    axeb_status (*put)(const void *content, byte_sink to);
    const void *content;

    uint64_t crc, bytes, place;
} zip_entry;

axeb_status zip_write(output *out, zip_entry *entries, size_t count);

#endif
