/* What the members of tar and zip archives share. */
#ifndef AXEB_MEMBER_H
#define AXEB_MEMBER_H

#include "input.h"

enum { MEMBER_NAME_BYTES = 512 };

typedef struct member_name {
    char path[MEMBER_NAME_BYTES];  /* within the archive, and fit to print */
    char label[MEMBER_NAME_BYTES]; /* "ARCHIVE(PATH)", for messages */
} member_name;

/* `path` has up to `length` bytes, and is cut if it is too long. */
void member_name_set(member_name *name, const input *archive, const char *path, size_t length);

/* Names for a message, with commas between. */
typedef struct name_list {
    char text[400];
} name_list;

void name_list_add(name_list *list, const char *name);

#endif
