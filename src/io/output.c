#include "output.h"

#include <string.h>

/* On digits, zlib's default level takes several times as long to save a few percent. */
enum { BLOCK = 1 << 18, GZIP_LEVEL = 3, GZIP_MEMORY_LEVEL = 8 };

axeb_status output_open(output *out, heap *host, const char *name) {
    *out = (output){.arena = {.heap = host}};
    TRY(target_open(&out->target, name, FOR_A_MATRIX, host->message));
    TRY(TAKE(&out->arena, out->text, BLOCK + OUTPUT_LINE_BYTES));
    out->at = out->text;
    if (!out->target.gzip)
        return AXEB_OK;
    TRY(TAKE(&out->arena, out->packed, BLOCK));
    out->zlib = zlib_stream_in(&out->arena);
    int result = deflateInit2(&out->zlib, GZIP_LEVEL, Z_DEFLATED, GZIP_WINDOW, GZIP_MEMORY_LEVEL,
                              Z_DEFAULT_STRATEGY);
    return result == Z_OK ? AXEB_OK : AXEB_OUT_OF_MEMORY;
}

static axeb_status drain(output *out, int zlib_flush) {
    size_t count = (size_t)(out->at - out->text);
    out->at = out->text;
    TRY(watch_tell(out->arena.heap->watch, AXEB_WRITING, NAN));
    if (!out->target.gzip)
        return target_write(&out->target, out->text, count);

    z_stream *z = &out->zlib;
    z->next_in = (unsigned char *)out->text, z->avail_in = (unsigned)count;
    do {
        z->next_out = out->packed, z->avail_out = BLOCK;
        (void)deflate(z, zlib_flush); /* cannot fail on a stream that was set up */
        TRY(target_write(&out->target, out->packed, BLOCK - z->avail_out));
    } while (z->avail_out == 0);
    return AXEB_OK;
}

axeb_status output_make_room(output *out) {
    return out->at - out->text < BLOCK ? AXEB_OK : drain(out, Z_NO_FLUSH);
}

axeb_status output_end_line(output *out) {
    *out->at++ = '\n';
    return output_make_room(out);
}

static axeb_status put_bytes(void *state, const void *bytes, size_t count) {
    output *out = state;
    for (size_t done = 0; done < count;) {
        size_t room = (size_t)(out->text + BLOCK - out->at);
        size_t part = count - done < room ? count - done : room;
        memcpy(out->at, (const char *)bytes + done, part);
        out->at += part, done += part;
        TRY(output_make_room(out));
    }
    return AXEB_OK;
}

byte_sink output_sink(output *out) {
    return (byte_sink){put_bytes, out};
}

axeb_status output_commit(output *out) {
    TRY(drain(out, Z_FINISH));
    return target_commit(&out->target);
}

void output_close(output *out) {
    target_close(&out->target);
    arena_clear(&out->arena);
}
