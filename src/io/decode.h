/* Where an input's bytes come from, and the decoders that can stand in between. */
#ifndef AXEB_DECODE_H
#define AXEB_DECODE_H

#include "arena.h"

/* pull() gives fewer than `wanted` bytes only at the end. */
typedef struct supply {
    axeb_status (*pull)(void *state, void *bytes, size_t wanted, size_t *got);
    void *state;
} supply;

struct input;

/* These take over the input's supply and unread bytes, and leave it a supply that decodes them.
 * UTF-16 starts with its byte-order mark, and becomes UTF-8. */
axeb_status decode_gzip(struct input *in);
axeb_status decode_utf16(struct input *in);

#endif
