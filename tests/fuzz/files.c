/* The targets that read files. */
#include <stdio.h>
#include <stdlib.h>

#include "archive/tar.h"
#include "archive/zip.h"
#include "binary/npy.h"
#include "binary/petsc.h"
#include "boeing/boeing.h"
#include "fuzz.h"
#include "source.h"
#include "span.h"

static line text_of(bytes b) {
    return (line){b.at, b.at + b.count};
}

static bool is_coded(bytes b) {
    line text = text_of(b);
    return BEGINS_WITH(text, "\x1f\x8b") || BEGINS_WITH(text, "\xff\xfe") ||
           BEGINS_WITH(text, "\xfe\xff");
}

/* ---- Bytes as they are. Each target keeps to its format, or all would drift to tables. ---- */

void fuzz_any(bytes given) {
    data_destroy(check_file(given));
}

void fuzz_market(bytes given) {
    if (source_is_market(text_of(given)))
        fuzz_any(given);
}

void fuzz_boeing(bytes given) {
    if (boeing_is_meant(text_of(given)))
        fuzz_any(given);
}

void fuzz_npy(bytes given) {
    if (BEGINS_WITH(text_of(given), NPY_MAGIC))
        fuzz_any(given);
}

void fuzz_zip(bytes given) {
    if (BEGINS_WITH(text_of(given), "PK"))
        fuzz_any(given);
}

void fuzz_petsc(bytes given) {
    if (petsc_is_meant(text_of(given)))
        fuzz_any(given);
}

void fuzz_table(bytes given) {
    if (!source_is_marked(text_of(given)) && !is_coded(given))
        fuzz_any(given);
}

/* ---- Checksums, which a fuzzer cannot guess, are supplied ---- */

static void add_number(bytes *b, size_t size, uint64_t value) {
    for (; size > 0; size--, value >>= 8U)
        bytes_add(b, &(unsigned char){(unsigned char)value}, 1);
}

static void add_member(bytes *zip, const char *name, bytes content) {
    bytes_add(zip, ZIP_MEMBER, strlen(ZIP_MEMBER));
    add_number(zip, 10, 0);
    add_number(zip, 4, crc32_z(0, (unsigned char *)content.at, content.count));
    add_number(zip, 4, content.count), add_number(zip, 4, content.count);
    add_number(zip, 4, strlen(name));
    bytes_add(zip, name, strlen(name));
    bytes_add(zip, content.at, content.count);
}

/* Members are set apart by "PK". Each is a name, a NUL and the content. */
void fuzz_npz(bytes given) {
    bytes zip = {0};
    for (char *at = given.at, *end = at + given.count; at < end;) {
        char *content = at + strnlen(at, (size_t)(end - at - 1)) + 1;
        char *stop = memmem(content, (size_t)(end - content), "PK", 2);
        add_member(&zip, at, (bytes){content, (size_t)((stop ? stop : end) - content)});
        at = stop ? stop + 2 : end;
    }
    bytes_add(&zip, ZIP_END, strlen(ZIP_END));
    add_number(&zip, 18, 0);
    fuzz_any(zip);
    free(zip.at);
}

void fuzz_tar(bytes given) {
    enum { BLOCK = 512, CHECKSUM = 148, MAGIC = 257 };
    for (size_t at = 0; at + BLOCK <= given.count; at += BLOCK) {
        char *header = given.at + at;
        if (memcmp(header + MAGIC, "ustar", 5) != 0)
            continue;
        unsigned sum = 0;
        memset(header + CHECKSUM, ' ', 8);
        for (int k = 0; k < BLOCK; k++)
            sum += (unsigned char)header[k];
        snprintf(header + CHECKSUM, 8, "%06o", sum & 0777777U);
    }
    if (tar_is_meant(text_of(given)))
        fuzz_any(given);
}

/* ---- Gzip, UTF-16 and CRLF must change nothing ---- */

static void add_gzip_member(bytes *packed, bytes content) {
    z_stream z = {0};
    CHECK(deflateInit2(&z, 1, Z_DEFLATED, 16 + 9, 1, Z_DEFAULT_STRATEGY) == Z_OK);
    size_t room = 2 * content.count + 64;
    unsigned char *member = malloc(room);
    z.next_in = (unsigned char *)content.at, z.avail_in = (unsigned)content.count;
    z.next_out = member, z.avail_out = (unsigned)room;
    CHECK(member && deflate(&z, Z_FINISH) == Z_STREAM_END && deflateEnd(&z) == Z_OK);
    bytes_add(packed, member, room - z.avail_out);
    free(member);
}

static bool is_plain_text(bytes text) {
    for (size_t k = 0; k < text.count; k++)
        if (text.at[k] & 0x80 || text.at[k] == '\r' || text.at[k] == '\0')
            return false;
    return true;
}

/* The first byte tells how to pack the rest. */
void fuzz_packed(bytes given) {
    unsigned choice = bytes_take(&given);
    if (is_coded(given))
        return;
    bytes packed = {0};
    if (choice < 2 && is_plain_text(given)) {
        add_number(&packed, 2, 0xfeffU + 0xffU * choice);
        for (size_t k = 0; k < given.count; k++)
            add_number(&packed, 2, (uint64_t)given.at[k] << 8 * choice);
    } else if (choice == 2 && is_plain_text(given) && given.count > 0) {
        for (size_t k = 0; k < given.count; k++)
            bytes_add(&packed, given.at[k] == '\n' ? "\r\n" : given.at + k,
                      1 + (given.at[k] == '\n'));
    } else {
        size_t cut = given.count * choice / 255;
        add_gzip_member(&packed, (bytes){given.at, cut});
        add_gzip_member(&packed, (bytes){given.at + cut, given.count - cut});
    }
    axeb_data *plain = check_file(given);
    check_same_outcome(plain, check_file(packed));
    free(packed.at);
}

/* ---- A file that lost its end is refused, gets a warning, or gives the same ---- */

/* Tables, PETSc and Harwell-Boeing cannot show every cut, nor can a file without entries. */
static bool would_show_a_cut(const axeb_data *d) {
    return d && (d->file == FILE_MARKET || d->file == FILE_NPY || d->file == FILE_NPZ) &&
           (d->offsets ? d->offsets[d->rows] : d->rows * d->cols) > 0;
}

void fuzz_cut(bytes given) {
    size_t lost = bytes_take(&given);
    if (lost > given.count || is_coded(given))
        return;
    axeb_data *whole = check_file(given), *rest = check_file((bytes){given.at, given.count - lost});
    if (would_show_a_cut(whole) && rest && rest->file == whole->file && !rest->doubt)
        check_same_outcome(whole, rest);
    else
        data_destroy(whole), data_destroy(rest);
}

/* ---- Files longer than a reader's buffer ---- */

/* The first bytes choose a piece of the rest, which is repeated until what follows it is near the
 * end of the first buffer. Work that is quadratic in a length then takes many seconds. */
void fuzz_stretched(bytes given) {
    size_t start = bytes_take(&given), length = 1 + bytes_take(&given) % 32;
    size_t goal = INPUT_BLOCK + 32 - bytes_take(&given);
    if (start + length > given.count)
        return;
    bytes file = {0}, run = {0};
    while (run.count < 4096)
        bytes_add(&run, given.at + start, length);
    bytes_add(&file, given.at, start);
    while (file.count + length <= goal)
        bytes_add(
            &file, run.at,
            (size_t)smaller((int64_t)run.count, (int64_t)((goal - file.count) / length * length)));
    bytes_add(&file, given.at + start + length, given.count - start - length);
    fuzz_any(file);
    free(file.at), free(run.at);
}
