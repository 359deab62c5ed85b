#include "tar.h"

#include "binary/numbers.h"
#include "span.h"

enum { BLOCK = 512 };

typedef struct tar_header {
    char name[100], mode[8], owner[8], group[8], size[12], time[12], checksum[8];
    char type, link[100], magic[6], version[2], user[32], group_name[32], device[16];
    char folder[155], padding[12];
} tar_header;

_Static_assert(sizeof(tar_header) == BLOCK, "a header is one block");

/* In octal, or after a byte of 128 in binary. */
static int64_t number_in(const char *field, size_t length) {
    if ((unsigned char)field[0] == 128)
        return (int64_t)(bits_at(field + length - 8, 8, true) & INT64_MAX / 2);
    int64_t value = 0;
    size_t k = 0;
    while (k < length && field[k] == ' ')
        k++;
    for (; k < length && field[k] >= '0' && field[k] <= '7'; k++)
        value = 8 * value + (field[k] - '0');
    return value;
}

/* The sum of the bytes, with blanks in place of the checksum itself. */
static bool is_sound(const tar_header *h) {
    tar_header blanked = *h;
    memset(blanked.checksum, ' ', sizeof blanked.checksum);
    int64_t sum = 0;
    for (size_t k = 0; k < BLOCK; k++)
        sum += ((const unsigned char *)&blanked)[k];
    return sum == number_in(h->checksum, sizeof h->checksum);
}

/* The oldest archives have no magic word. Text has no NUL. */
bool tar_is_meant(line ahead) {
    tar_header h = {.type = 0};
    memcpy(&h, ahead.at, (size_t)smaller(ahead.end - ahead.at, BLOCK));
    return memchr(&h, '\0', sizeof h.name + sizeof h.mode) &&
           (memcmp(h.magic, "ustar", 5) == 0 || is_sound(&h));
}

axeb_status tar_leave(input *archive, const tar_member *member, int64_t left) {
    int64_t wanted = left + (BLOCK - member->bytes % BLOCK) % BLOCK, got = 0;
    TRY(input_skip(archive, wanted, &got));
    return got < wanted ? REJECT(archive, "the archive is cut short in %s", member->name.path)
                        : AXEB_OK;
}

/* Each record is "LENGTH KEY=VALUE\n". */
static void read_pax_records(const input *archive, line all, tar_member *next) {
    while (all.at < all.end) {
        line record = all;
        int64_t length = take_decimal(&record);
        if (length <= record.at - all.at || length > all.end - all.at)
            return;
        all.at += length, record.end = all.at - 1;
        if (BEGINS_WITH(record, " path="))
            member_name_set(&next->name, archive, record.at + 6,
                            (size_t)(record.end - record.at - 6));
        if (BEGINS_WITH(record, " size="))
            record.at += 6, next->bytes = take_decimal(&record);
    }
}

/* Some members only tell the name or the size of the next. */
static axeb_status read_forecast(input *archive, char type, int64_t bytes, tar_member *next) {
    line ahead;
    TRY(input_peek(archive, &ahead));
    ahead.end = ahead.at + smaller(bytes, ahead.end - ahead.at);
    if (type == 'L')
        member_name_set(&next->name, archive, ahead.at, (size_t)(ahead.end - ahead.at));
    else
        read_pax_records(archive, ahead, next);
    return AXEB_OK;
}

/* GNU's format, whose magic word ends in a blank, has no folder field. */
static tar_member member_of(const input *archive, const tar_header *h) {
    tar_member member = {.bytes = number_in(h->size, sizeof h->size)};
    char path[sizeof h->folder + 1 + sizeof h->name];
    size_t length = h->magic[5] == '\0' ? strnlen(h->folder, sizeof h->folder) : 0;
    memcpy(path, h->folder, length);
    if (length > 0)
        path[length++] = '/';
    memcpy(path + length, h->name, sizeof h->name);
    member_name_set(&member.name, archive, path, length + sizeof h->name);
    return member;
}

/* A block of zeros ends the archive. */
static axeb_status read_member_header(input *archive, tar_header *h, bool *found) {
    size_t got = 0;
    TRY(input_bytes(archive, h, BLOCK, &got));
    if (got < BLOCK)
        return REJECT(archive, "the tar archive is cut short between two members");
    *found = memcmp(h, &(tar_header){.type = 0}, BLOCK) != 0;
    if (!*found)
        return input_skip_rest(archive);
    return is_sound(h) ? AXEB_OK
                       : REJECT(archive, "a header in the tar archive fails its checksum");
}

axeb_status tar_next(input *archive, tar_member *member) {
    for (tar_member forecast = {.bytes = -1};;) {
        tar_header h;
        bool found = false;
        member->bytes = -1;
        TRY(read_member_header(archive, &h, &found));
        if (!found)
            return AXEB_OK;
        *member = member_of(archive, &h);
        if (h.type == 'L' || h.type == 'x') {
            TRY(read_forecast(archive, h.type, member->bytes, &forecast));
        } else {
            member->name = forecast.name.path[0] ? forecast.name : member->name;
            member->bytes = forecast.bytes >= 0 ? forecast.bytes : member->bytes;
            forecast = (tar_member){.bytes = -1};
        }
        if (h.type == '0' || h.type == '\0' || h.type == '7')
            return AXEB_OK;
        TRY(tar_leave(archive, member, member->bytes));
    }
}
