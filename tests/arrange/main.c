/* Usage: test_arrange [BACK_END_LIBRARY]
 * Tests the host's algorithms and the CPU's entries, or else the entries of that back end. */
#include <dlfcn.h>
#include <stdio.h>

#include "samples.h"

enum { SKIPPED = 77 };

static message last_message;
heap host = {.name = "host", .message = &last_message};
queue *device;

static const driver *load(const char *path) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return library ? dlsym(library, "axeb_cuda_driver") : NULL;
}

int main(int argc, char **argv) {
    const driver *chosen = argc > 1 ? load(argv[1]) : &cpu_driver;
    if (!chosen) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    static const axeb_allocator none;
    static heap gpu = {.name = "GPU", .message = &last_message};
    host.allocator = host_allocator();
    queue shared = {.message = &last_message, .host = &host, .memory = &gpu, .threads = 2};
    axeb_status status = chosen->open(0, &shared, &none, &device);
    if (status == AXEB_OK)
        status = device->backend->enter(device);
    if (status != AXEB_OK) {
        fprintf(stderr, "%s\n", last_message.text);
        return status == AXEB_NO_DEVICE ? SKIPPED : 1;
    }

    int failures = run_entry_tests();
    if (argc == 1)
        failures += run_matching_tests() + run_order_tests() + run_threshold_tests();
    if (failures > 0)
        fprintf(stderr, "The last message: %s\n", last_message.text);
    forget();
    device->backend->leave(device);
    device->backend->close(device);
    return failures > 0 || host.bytes != 0 || gpu.bytes != 0;
}
