/* Stands for a SuperLU that axeb cannot call, such as one with 64-bit indices. */
#include <stdlib.h>

__attribute__((visibility("default"))) void get_perm_c(void) {
    abort();
}

__attribute__((visibility("default"))) void dgstrf(void) {
    abort();
}
