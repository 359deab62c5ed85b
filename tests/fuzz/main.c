/* fuzzer --target=NAME [libFuzzer's flags] [CORPUS or INPUT...] */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

static const struct {
    const char *flag;
    fuzz_target *run;
} targets[] = {
    {"--target=market", fuzz_market},   {"--target=boeing", fuzz_boeing},
    {"--target=npy", fuzz_npy},         {"--target=npz", fuzz_npz},
    {"--target=zip", fuzz_zip},         {"--target=tar", fuzz_tar},
    {"--target=petsc", fuzz_petsc},     {"--target=table", fuzz_table},
    {"--target=any", fuzz_any},         {"--target=packed", fuzz_packed},
    {"--target=cut", fuzz_cut},         {"--target=stretched", fuzz_stretched},
    {"--target=entries", fuzz_entries}, {"--target=numbers", fuzz_numbers},
    {"--target=batch", fuzz_batch},     {"--target=generators", fuzz_generators},
    {"--target=options", fuzz_options}, {"--target=arguments", fuzz_arguments},
};

static fuzz_target *chosen;

void report_failure(const char *property, const char *file, int line) {
    fprintf(stderr, "%s:%d: failed: %s\nThe last message: %s\n", file, line, property,
            axeb_message(context));
    abort();
}

void bytes_add(bytes *b, const void *more, size_t count) {
    b->at = realloc(b->at, b->count + count + 1);
    CHECK(b->at);
    memcpy(b->at + b->count, more, count);
    b->at[b->count += count] = '\0';
}

unsigned bytes_take(bytes *b) {
    return b->count ? (b->count--, (unsigned char)*b->at++) : 0;
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    const char *flag = *count > 1 ? (*arguments)[1] : "";
    for (size_t k = 0; k < sizeof targets / sizeof *targets; k++)
        if (strcmp(flag, targets[k].flag) == 0)
            chosen = targets[k].run;
    if (!chosen) {
        fputs("The first argument must be one of\n", stderr);
        for (size_t k = 0; k < sizeof targets / sizeof *targets; k++)
            fprintf(stderr, "  %s\n", targets[k].flag);
        exit(2);
    }
    open_context();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *given, size_t count) {
    bytes copy = {0};
    int64_t leaked = 0;
    bytes_add(&copy, given, count);
    memory_ran_out = false;
    chosen(copy);
    free(copy.at);
    CHECK(axeb_memory_use(context, AXEB_HOST, &leaked, NULL) == AXEB_OK && leaked == 0);
    return 0;
}
