#include "published.h"

#include <stdio.h>
#include <stdlib.h>

const char *published_path(const char *name, const char *ending) {
    enum { LONGEST_PATH = 1024 };
    const char *folder = getenv("AXEB_DATA");
    if (!folder || !*folder)
        skip();
    char *path = scratch(LONGEST_PATH, 1);
    snprintf(path, LONGEST_PATH, "%s/matrices/%s%s", folder, name, ending);
    return path;
}

static void destroy_data(void *data) {
    axeb_data_destroy(data);
}

matrix published(const char *name) {
    set_subject("%s", name);
    axeb_data *data = NULL;
    axeb_csr csr;
    assert_ok(axeb_data_load(test.context, published_path(name, ".mtx.gz"), &data));
    assert_ok(axeb_data_csr(defer(destroy_data, data), &csr));
    test.type = csr.type;
    matrix a = {csr.rows, csr.cols, (int64_t *)csr.offsets, scratch(csr.nnz, sizeof(int64_t)),
                read_array(csr.values, csr.nnz)};
    for (int64_t p = 0; p < csr.nnz; p++)
        a.columns[p] = ((const int32_t *)csr.columns)[p];
    return a;
}

vector row_sums(matrix a) {
    vector sums = zeros(a.rows);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            sums.at[i] += a.values.at[p];
    return sums;
}
