#include "zip_write.h"

#include <string.h>

#include "zip.h"

enum { ZIP64_VERSION = 45, JANUARY_1980 = 0x21 };

/* Stands in a 32-bit field whose value is given elsewhere in 64 bits. */
static const uint64_t elsewhere = UINT32_MAX;

typedef struct record {
    unsigned char bytes[256];
    size_t count;
} record;

static void add(record *r, size_t size, uint64_t value) {
    for (size_t k = 0; k < size; k++, value >>= 8U)
        r->bytes[r->count++] = (unsigned char)value;
}

static void add_text(record *r, const char *text) {
    while (*text)
        add(r, 1, (unsigned char)*text++);
}

static axeb_status measure(void *state, const void *bytes, size_t count) {
    zip_entry *e = state;
    e->crc = crc32_z(e->crc, bytes, count), e->bytes += count;
    return AXEB_OK;
}

/* The directory repeats a member's header, and adds its place. */
static record header_of(const zip_entry *e, bool in_directory) {
    record r = {0};
    uint64_t wide_bytes = in_directory ? 24 : 16;
    add_text(&r, in_directory ? ZIP_DIRECTORY : ZIP_MEMBER);
    if (in_directory)
        add(&r, 2, ZIP64_VERSION); /* of the writer */
    add(&r, 2, ZIP64_VERSION), add(&r, 2, 0), add(&r, 2, ZIP_STORED);
    add(&r, 2, 0), add(&r, 2, JANUARY_1980);
    add(&r, 4, e->crc), add(&r, 4, elsewhere), add(&r, 4, elsewhere);
    add(&r, 2, strlen(e->name)), add(&r, 2, 4 + wide_bytes);
    if (in_directory)
        add(&r, 10, 0), add(&r, 4, elsewhere); /* no comment, disk or attributes; the place */
    add_text(&r, e->name);
    add(&r, 2, ZIP64_FIELD), add(&r, 2, wide_bytes), add(&r, 8, e->bytes), add(&r, 8, e->bytes);
    if (in_directory)
        add(&r, 8, e->place);
    return r;
}

/* Where the directory is, in 64 bits; where that is said; and the same in 32 bits. */
static record end_of(uint64_t count, uint64_t directory, uint64_t end) {
    record r = {0};
    add_text(&r, "PK\6\6");
    add(&r, 8, 44), add(&r, 2, ZIP64_VERSION), add(&r, 2, ZIP64_VERSION), add(&r, 8, 0);
    add(&r, 8, count), add(&r, 8, count), add(&r, 8, end - directory), add(&r, 8, directory);
    add_text(&r, "PK\6\7");
    add(&r, 4, 0), add(&r, 8, end), add(&r, 4, 1);
    add_text(&r, ZIP_END);
    add(&r, 4, 0), add(&r, 2, count), add(&r, 2, count), add(&r, 4, end - directory);
    add(&r, 4, directory < elsewhere ? directory : elsewhere), add(&r, 2, 0);
    return r;
}

static axeb_status put_record(byte_sink to, record r, uint64_t *place) {
    *place += r.count;
    return to.put(to.state, r.bytes, r.count);
}

axeb_status zip_write(output *out, zip_entry *entries, size_t count) {
    byte_sink to = output_sink(out);
    uint64_t place = 0;
    for (zip_entry *e = entries; e < entries + count; e++) {
        e->place = place;
        TRY(e->put(e->content, (byte_sink){measure, e}));
        TRY(put_record(to, header_of(e, false), &place));
        TRY(e->put(e->content, to));
        place += e->bytes;
    }
    uint64_t directory = place;
    for (size_t k = 0; k < count; k++)
        TRY(put_record(to, header_of(&entries[k], true), &place));
    record end = end_of(count, directory, place);
    return put_record(to, end, &place);
}
