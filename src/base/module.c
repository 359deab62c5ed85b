#include "module.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The program may hold another version of that library, which the loader would prefer. Sanitizers
 * end a program that asks it not to. */
static int binding_for(module wanted) {
#ifdef RTLD_DEEPBIND
    if (wanted.needs && dlsym(RTLD_DEFAULT, wanted.needs) &&
        !dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path"))
        return RTLD_DEEPBIND;
#endif
    (void)wanted;
    return 0;
}

axeb_status module_load(module wanted, const void *neighbour, message *m, const void **entries) {
    Dl_info self;
    const char *slash = dladdr(neighbour, &self) ? strrchr(self.dli_fname, '/') : NULL;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - self.dli_fname) : 0,
                   slash ? self.dli_fname : "", wanted.file);

    if (slash && access(path, F_OK) != 0)
        return FAIL(m, AXEB_NO_DEVICE, "this build has no %s", wanted.name);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | binding_for(wanted));
    const char *const *version = library ? dlsym(library, wanted.symbol) : NULL;
    if (!version)
        return FAIL(m, AXEB_NO_DEVICE, "the %s cannot be loaded (%s)", wanted.name, dlerror());
    if (strcmp(*version, AXEB_VERSION) != 0)
        return FAIL(m, AXEB_NO_DEVICE, "%s is from axeb %s, and this is axeb %s", path, *version,
                    AXEB_VERSION);
    *entries = version;
    return AXEB_OK;
}
