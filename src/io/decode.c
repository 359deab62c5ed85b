#include <string.h>

#include "input.h"

/* The bytes that a decoder has pulled and not yet used are [next, end). */
typedef struct coded {
    input *in;
    supply from;
    unsigned char *block, *next, *end;
} coded;

static axeb_status take_over(coded *c, input *in, supply decoder) {
    *c = (coded){in, in->from, (unsigned char *)in->text, (unsigned char *)in->next,
                 (unsigned char *)in->end};
    TRY(TAKE(&in->arena, in->text, INPUT_BLOCK + INPUT_SLACK));
    in->next = in->end = in->text;
    in->from = decoder, in->ended = false;
    return AXEB_OK;
}

static axeb_status top_up(coded *c) {
    size_t kept = (size_t)(c->end - c->next), got = 0;
    memmove(c->block, c->next, kept);
    TRY(c->from.pull(c->from.state, c->block + kept, INPUT_BLOCK - kept, &got));
    c->next = c->block, c->end = c->block + kept + got;
    return AXEB_OK;
}

/* ---- gzip ---- */

typedef struct gzip {
    coded packed;
    z_stream zlib;
    bool between_members;
} gzip;

/* A gzip file may hold several members, as `cat a.gz b.gz` makes, and zeros after the last. */
static axeb_status inflate_some(gzip *g) {
    coded *c = &g->packed;
    z_stream *z = &g->zlib;
    if (g->between_members && *c->next == 0) {
        c->next++;
        return AXEB_OK;
    }
    z->next_in = c->next, z->avail_in = (unsigned)(c->end - c->next);
    int result = inflate(z, Z_NO_FLUSH);
    c->next = c->end - z->avail_in;
    g->between_members = result == Z_STREAM_END;
    if (g->between_members)
        result = inflateReset(z);
    if (result == Z_MEM_ERROR)
        return AXEB_OUT_OF_MEMORY;
    if (result != Z_OK)
        return REFUSE(c->in, "the gzip data is corrupt after this line (%s)",
                      z->msg ? z->msg : "?");
    return AXEB_OK;
}

static axeb_status pull_gzip(void *state, void *bytes, size_t wanted, size_t *got) {
    gzip *g = state;
    coded *c = &g->packed;
    g->zlib.next_out = bytes, g->zlib.avail_out = (unsigned)wanted;
    while (g->zlib.avail_out > 0) {
        if (c->next == c->end)
            TRY(top_up(c));
        if (c->next == c->end && g->between_members)
            break;
        if (c->next == c->end)
            return REFUSE(c->in, "the gzip data is cut short after this line");
        TRY(inflate_some(g));
    }
    *got = wanted - g->zlib.avail_out;
    return AXEB_OK;
}

axeb_status decode_gzip(input *in) {
    gzip *g = NULL;
    TRY(TAKE(&in->arena, g, 1));
    *g = (gzip){.zlib = zlib_stream_in(&in->arena)};
    TRY(take_over(&g->packed, in, (supply){pull_gzip, g}));
    return inflateInit2(&g->zlib, GZIP_WINDOW) == Z_OK ? AXEB_OK : AXEB_OUT_OF_MEMORY;
}

/* ---- UTF-16 ---- */

typedef struct utf16 {
    coded units;
    int high; /* which of a unit's bytes */
    unsigned char owed[3];
    int owed_count; /* bytes of the latest character, last first, that are still to be given */
} utf16;

/* The halves of a surrogate pair stay apart: they can only be in a label or a comment. */
static void encode_unit(utf16 *u) {
    unsigned unit = (unsigned)u->units.next[u->high] << 8 | u->units.next[1 - u->high];
    u->units.next += 2;
    int tails = (unit >= 0x80) + (unit >= 0x800);
    for (int k = 0; k < tails; k++, unit >>= 6)
        u->owed[k] = (unsigned char)(0x80 | (unit & 0x3f));
    u->owed[tails] = (unsigned char)(unit | (tails == 2 ? 0xe0 : tails == 1 ? 0xc0 : 0));
    u->owed_count = tails + 1;
}

static axeb_status pull_utf16(void *state, void *bytes, size_t wanted, size_t *got) {
    utf16 *u = state;
    coded *c = &u->units;
    for (*got = 0; *got < wanted; ++*got) {
        if (u->owed_count == 0) {
            if (c->end - c->next < 2)
                TRY(top_up(c));
            if (c->next == c->end)
                break;
            if (c->end - c->next < 2)
                return REFUSE(c->in, "the UTF-16 text is cut short within a character");
            encode_unit(u);
        }
        ((unsigned char *)bytes)[*got] = u->owed[--u->owed_count];
    }
    return AXEB_OK;
}

axeb_status decode_utf16(input *in) {
    utf16 *u = NULL;
    TRY(TAKE(&in->arena, u, 1));
    *u = (utf16){.high = *in->next == '\xff'};
    return take_over(&u->units, in, (supply){pull_utf16, u});
}
