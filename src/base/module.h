/* Parts of axeb that are libraries of their own, so that a program loads only what it uses. */
#ifndef AXEB_MODULE_H
#define AXEB_MODULE_H

#include "status.h"

typedef struct module {
    const char *name; /* for messages */
    const char *file;
    const char *symbol; /* of a struct that starts with the AXEB_VERSION of its build */
    const char *needs;  /* NULL, or a symbol that it must take from the library it was built with */
} module;

/* Loads it from the folder of the library that holds `neighbour`, and never unloads it. Fails with
 * AXEB_NO_DEVICE. */
axeb_status module_load(module wanted, const void *neighbour, message *m, const void **entries);

#endif
