#include <stdio.h>
#include <string.h>

#include "errands.h"

typedef struct path {
    char text[96];
} path;

/* Each runner has files of its own. */
static path path_of(const runner *r, const char *ending) {
    path p;
    snprintf(p.text, sizeof p.text, "%s/%p%s", r->has->folder, (const void *)r, ending);
    return p;
}

static size_t bytes_of(axeb_type type, int64_t count) {
    return (size_t)count * (type == AXEB_DOUBLE ? 8 : 16);
}

static void note_views(runner *r, axeb_data *data) {
    axeb_csr csr = {0};
    axeb_dense a = {0};
    CALL(r, axeb_data_csr(data, &csr));
    note(r, csr.columns, (size_t)csr.nnz * sizeof(int32_t));
    note(r, csr.values, bytes_of(csr.type, csr.nnz));
    if (csr.rows > 1000)
        return;
    CALL(r, axeb_data_make_complex(data));
    CALL(r, axeb_data_dense(data, &a));
    note(r, a.values, bytes_of(a.type, a.rows * a.cols));
}

static void read_back(runner *r, const char *name) {
    axeb_data *data = NULL;
    CALL(r, axeb_data_load(r->context, name, &data));
    note_views(r, data);
    if (axeb_data_sides(data))
        note_views(r, axeb_data_sides(data));
    axeb_data_destroy(data);
}

/* ---- Formats that axeb writes ---- */

static void write_sparse(runner *r, const char *ending, axeb_csr a, axeb_symmetry symmetry) {
    path p = path_of(r, ending);
    CALL(r, axeb_write_check(r->context, p.text));
    CALL(r, axeb_write_csr(r->context, p.text, &a, &(axeb_format){.symmetry = symmetry}));
    read_back(r, p.text);
}

static void write_dense(runner *r, const char *ending, axeb_layout layout) {
    path p = path_of(r, ending);
    CALL(r, axeb_write_dense(r->context, p.text, &r->has->wide, &(axeb_format){.layout = layout}));
    read_back(r, p.text);
}

static void use_market(runner *r) {
    write_sparse(r, ".mtx", r->has->general, AXEB_GENERAL);
    write_sparse(r, ".mtx", r->has->definite, type_is_complex() ? AXEB_HERMITIAN : AXEB_SYMMETRIC);
}

static void use_gzip(runner *r) {
    write_dense(r, ".mtx.gz", AXEB_ARRAY);
}

static void use_numpy(runner *r) {
    write_sparse(r, ".npz", r->has->general, AXEB_GENERAL);
    write_dense(r, ".npz", AXEB_COORDINATE);
    write_dense(r, ".npy", AXEB_ARRAY);
}

static void use_tables(runner *r) {
    write_dense(r, ".csv", AXEB_ARRAY);
    write_sparse(r, ".txt", r->has->tiny, AXEB_GENERAL);
}

/* ---- Those that it only reads ---- */

static path file_of(runner *r, const char *bytes, size_t count) {
    path p = path_of(r, "");
    CALL(r, axeb_write_bytes_check(r->context, p.text));
    CALL(r, axeb_write_bytes(r->context, p.text, bytes, count));
    return p;
}

#define READ(r, literal) read_back(r, file_of(r, literal, sizeof(literal) - 1).text)

static const char boeing[] = "\n4 1 1 1 1\nRUA 2 1 1\n(2I1)(1I1)(1F2.0)(2F2.0)\nF 1\n"
                             "12\n2\n7.\n3.4.\n";

/* Three members of one block, named so that each displaces the one before. */
static void read_tar(runner *r) {
    const char *const members[] = {"p_xx.rb", "p_b.rb", "p.rb"};
    char blocks[7][512] = {{0}};
    for (size_t k = 0; k < COUNT(members); k++) {
        char *header = blocks[2 * k];
        unsigned sum = 8 * ' ';
        snprintf(header, 100, "%s", members[k]);
        snprintf(header + 124, 12, "%011zo", strlen(boeing));
        for (int n = 0; n < 512; n++)
            sum += (unsigned char)header[n];
        snprintf(header + 148, 8, "%06o", sum & 0777777U);
        memcpy(blocks[2 * k + 1], boeing, sizeof boeing);
    }
    read_back(r, file_of(r, (const char *)blocks, sizeof blocks).text);
}

static void read_others(runner *r) {
    READ(r, boeing);
    READ(r, "\0\x12\x7b\x50\0\0\0\1\0\0\0\1\0\0\0\1\0\0\0\1\0\0\0\0\x40\0\0\0" /* PETSc's */
            "\0\x12\x7b\x4e\0\0\0\1\x40\0\0\0");
    READ(r, "%%MatrixMarket matrix coordinate real general\n2 2 4\n2 2 1\n1 1 1\n2 1 1\n1 1 1\n");
    READ(r, "Title\nx,y\n1.5,2\n3,4i\n");
    READ(r, "\xff\xfe\x31\0\n\0\x32\0\n\0"); /* UTF-16 */
}

static void read_vectors(runner *r) {
    axeb_data *data = NULL;
    path p = file_of(r, "1 5\n2 5\n", 8);
    CALL(r, axeb_data_load_vectors(r->context, p.text, 2, &data));
    note_views(r, data);
    axeb_data_destroy(data);
}

static void generate(runner *r) {
    const char *const names[] = {"gen:poisson5:3",   "gen:poisson7:3", "gen:poisson27:3",
                                 "gen:convdiff7:3",  "gen:mesh:30",    "gen:random:5x3",
                                 "gen:sphere:5x5x5", "gen:flipped:4"};
    for (size_t k = 0; k < COUNT(names); k++)
        read_back(r, names[k]);
}

const errand file_errands[] = {{"Matrix Market", .run = use_market},
                               {"gzip", .run = use_gzip},
                               {"NumPy", .run = use_numpy},
                               {"tables", .run = use_tables},
                               {"tar", .run = read_tar},
                               {"other formats", .run = read_others},
                               {"vectors", .run = read_vectors},
                               {"generators", .run = generate},
                               {0}};
