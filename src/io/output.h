/* Buffered text or bytes on their way to a target, gzipped if the name asks for it. */
#ifndef AXEB_OUTPUT_H
#define AXEB_OUTPUT_H

#include "system_io.h"
#include "target.h"

enum { OUTPUT_LINE_BYTES = 256 };

typedef struct output {
    arena arena;
    target target;
    char *text;
    char *at; /* the caller writes a line of up to OUTPUT_LINE_BYTES here, and advances this */
    unsigned char *packed;
    z_stream zlib;
} output;

/* Call output_close() after a failure too. */
axeb_status output_open(output *out, heap *host, const char *name);

/* These make room for another line. The second adds a newline first. */
axeb_status output_make_room(output *out);
axeb_status output_end_line(output *out);

/* Takes any number of bytes. */
typedef struct byte_sink {
    axeb_status (*put)(void *state, const void *bytes, size_t count);
    void *state;
} byte_sink;

byte_sink output_sink(output *out);

/* Without this call, closing leaves an earlier file as it was. */
axeb_status output_commit(output *out);
void output_close(output *out);

#endif
