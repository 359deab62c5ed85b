/* The members of a zip archive, in their order. The directory at the end is not consulted, so
 * the archive may come through a pipe. */
#ifndef AXEB_ZIP_H
#define AXEB_ZIP_H

#include "member.h"

#define ZIP_MEMBER "PK\3\4"
#define ZIP_SUMMARY "PK\7\10"
#define ZIP_DIRECTORY "PK\1\2"
#define ZIP_END "PK\5\6"

enum { ZIP_STORED = 0, ZIP_DEFLATED = 8, ZIP64_FIELD = 1 };

typedef struct zip_member {
    arena arena;
    input *archive;
    member_name name;
    bool deflated, is_zip64;
    bool summary_follows; /* the header of one that went to a pipe has no length or checksum */
    int64_t left;         /* of a stored one's bytes */
    int64_t packed;       /* its bytes in the archive, unless a summary follows */
    uint32_t declared_crc, crc;
    z_stream zlib;
    bool ended;
    input in;
} zip_member;

/* Reads the next member's header. The one before must have been read to its end. */
axeb_status zip_next(zip_member *z, input *archive, bool *found);

/* Opens z->in, whose checksum is verified at its end. Call zip_close() after a failure too. */
axeb_status zip_open(zip_member *z);
void zip_close(zip_member *z);

#endif
