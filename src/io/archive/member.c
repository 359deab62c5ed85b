#include "member.h"

#include <stdio.h>
#include <string.h>

void member_name_set(member_name *name, const input *archive, const char *path, size_t length) {
    size_t k = 0;
    for (; k < length && k + 1 < sizeof name->path && path[k]; k++)
        name->path[k] = (char)((unsigned char)path[k] < ' ' ? '?' : path[k]);
    name->path[k] = '\0';
    (void)snprintf(name->label, sizeof name->label, "%.300s(%.200s)", archive->name, name->path);
}

void name_list_add(name_list *list, const char *name) {
    static const char more[] = ", ...";
    size_t used = strlen(list->text), room = sizeof list->text - used;
    if (strstr(list->text, more))
        return;
    if (strlen(name) + 2 * sizeof more > room)
        memcpy(list->text + used, more, sizeof more);
    else
        (void)snprintf(list->text + used, room, "%s%s", used ? ", " : "", name);
}
