#include "zip.h"

#include "binary/numbers.h"
#include "span.h"

/* Places in a member's header. */
enum {
    FLAGS = 6,
    METHOD = 8,
    CRC = 14,
    PACKED_LENGTH = 18,
    LENGTH = 22,
    NAME_LENGTH = 26,
    EXTRA_LENGTH = 28,
    NAME = 30
};

enum { ENCRYPTED = 1, SUMMARY_FOLLOWS = 8 };

static int64_t field(const char *at, int64_t size) {
    return (int64_t)(bits_at(at, size, false) & INT64_MAX);
}

static axeb_status refuse_cut(const zip_member *z) {
    return REJECT(&z->in, "the archive is cut short");
}

/* Each extra field has a tag and a length. That of zip64 has the member's real length, and then its
 * packed one. */
static void read_extras(zip_member *z, const char *at, const char *end) {
    for (; end - at >= 12; at += smaller(4 + field(at + 2, 2), end - at))
        if (field(at, 2) == ZIP64_FIELD) {
            z->is_zip64 = true;
            z->left = z->left == UINT32_MAX ? field(at + 4, 8) : z->left;
            z->packed = z->packed == UINT32_MAX && end - at >= 20 ? field(at + 12, 8) : z->packed;
        }
}

static axeb_status read_member_header(zip_member *z, line ahead) {
    const char *h = ahead.at;
    int64_t length = NAME, skipped = 0;
    if (ahead.end - h >= NAME)
        length += field(h + NAME_LENGTH, 2) + field(h + EXTRA_LENGTH, 2);
    if (ahead.end - h < length)
        return REJECT(z->archive, "the zip archive is cut short in the header of a member");
    int64_t flags = field(h + FLAGS, 2), method = field(h + METHOD, 2);
    member_name_set(&z->name, z->archive, h + NAME, (size_t)field(h + NAME_LENGTH, 2));
    if (flags & ENCRYPTED)
        return REJECT(z->archive, "%s in this zip archive is encrypted", z->name.path);
    if (method != ZIP_STORED && method != ZIP_DEFLATED)
        return REJECT(z->archive, "%s in this zip archive is packed by method %d, not by deflate",
                      z->name.path, (int)method);
    z->deflated = method == ZIP_DEFLATED;
    z->summary_follows = flags & SUMMARY_FOLLOWS;
    z->declared_crc = (uint32_t)field(h + CRC, 4);
    z->left = field(h + LENGTH, 4), z->packed = field(h + PACKED_LENGTH, 4);
    read_extras(z, h + NAME + field(h + NAME_LENGTH, 2), h + length);
    return input_skip(z->archive, length, &skipped);
}

/* Its content is not needed, but without it members may have been lost. */
static bool is_whole_directory(line ahead) {
    enum { END_BYTES = 22 };
    const char *end = memmem(ahead.at, (size_t)(ahead.end - ahead.at), ZIP_END, strlen(ZIP_END));
    return (end == ahead.at || BEGINS_WITH(ahead, ZIP_DIRECTORY)) && end &&
           ahead.end - end >= END_BYTES;
}

axeb_status zip_next(zip_member *z, input *archive, bool *found) {
    line ahead;
    *z = (zip_member){.arena = {.heap = archive->arena.heap}, .archive = archive};
    TRY(input_peek(archive, &ahead));
    *found = BEGINS_WITH(ahead, ZIP_MEMBER);
    if (*found)
        return read_member_header(z, ahead);
    if (!is_whole_directory(ahead))
        return REJECT(archive, "the zip archive is cut short or damaged after its last member");
    return input_skip_rest(archive);
}

static axeb_status copy_some(zip_member *z, void *bytes, size_t wanted, size_t *got) {
    size_t due = (size_t)smaller((int64_t)wanted, z->left);
    TRY(input_bytes(z->archive, bytes, due, got));
    z->left -= (int64_t)*got;
    z->ended = z->left == 0;
    return *got < due ? refuse_cut(z) : AXEB_OK;
}

static axeb_status inflate_some(zip_member *z, void *bytes, size_t wanted, size_t *got) {
    z_stream *s = &z->zlib;
    s->next_out = bytes, s->avail_out = (unsigned)wanted;
    while (s->avail_out > 0 && !z->ended) {
        line ahead;
        int64_t skipped = 0;
        TRY(input_peek(z->archive, &ahead));
        if (ahead.at == ahead.end)
            return refuse_cut(z);
        s->next_in = (unsigned char *)ahead.at, s->avail_in = (unsigned)(ahead.end - ahead.at);
        int result = inflate(s, Z_NO_FLUSH);
        if (result == Z_MEM_ERROR)
            return AXEB_OUT_OF_MEMORY;
        if (result != Z_OK && result != Z_STREAM_END)
            return REJECT(&z->in, "the packed data is corrupt (%s)", s->msg ? s->msg : "?");
        z->ended = result == Z_STREAM_END;
        TRY(input_skip(z->archive, (char *)s->next_in - ahead.at, &skipped));
    }
    *got = wanted - s->avail_out;
    return AXEB_OK;
}

/* An optional mark, the checksum, and two lengths. */
static axeb_status read_summary(zip_member *z) {
    line ahead;
    TRY(input_peek(z->archive, &ahead));
    int64_t crc_at = BEGINS_WITH(ahead, ZIP_SUMMARY) ? 4 : 0, skipped = 0;
    int64_t length = crc_at + 4 + (z->is_zip64 ? 16 : 8);
    if (ahead.end - ahead.at < length)
        return refuse_cut(z);
    z->declared_crc = (uint32_t)field(ahead.at + crc_at, 4);
    return input_skip(z->archive, length, &skipped);
}

static axeb_status pull(void *state, void *bytes, size_t wanted, size_t *got) {
    zip_member *z = state;
    *got = 0;
    if (z->ended)
        return AXEB_OK;
    TRY((z->deflated ? inflate_some : copy_some)(z, bytes, wanted, got));
    z->crc = (uint32_t)crc32_z(z->crc, bytes, *got);
    if (z->ended && z->summary_follows)
        TRY(read_summary(z));
    if (z->ended && z->crc != z->declared_crc)
        return REJECT(&z->in, "the data is corrupt: it fails its checksum");
    return AXEB_OK;
}

axeb_status zip_open(zip_member *z) {
    z->zlib = zlib_stream_in(&z->arena);
    if (z->deflated && inflateInit2(&z->zlib, -MAX_WBITS) != Z_OK)
        return AXEB_OUT_OF_MEMORY;
    return input_open_supply(&z->in, z->arena.heap, (supply){pull, z}, z->name.label);
}

void zip_close(zip_member *z) {
    input_close(&z->in);
    arena_clear(&z->arena);
}
