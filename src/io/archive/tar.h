/* The files in a tar archive, in their order: ustar, with GNU's or pax's long names and sizes. */
#ifndef AXEB_TAR_H
#define AXEB_TAR_H

#include "member.h"

bool tar_is_meant(line ahead);

typedef struct tar_member {
    member_name name;
    int64_t bytes; /* -1 after the last */
} tar_member;

/* Stops before the bytes of the next plain file. */
axeb_status tar_next(input *archive, tar_member *member);

/* Passes over the member's last `left` bytes, and its padding. */
axeb_status tar_leave(input *archive, const tar_member *member, int64_t left);

#endif
