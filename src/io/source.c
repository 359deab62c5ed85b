#include "source.h"

#include "archive/problem.h"
#include "archive/tar.h"
#include "archive/zip.h"
#include "binary/npz.h"
#include "binary/petsc.h"
#include "boeing/boeing.h"
#include "market/market.h"
#include "table/table.h"

typedef axeb_status (*reader)(axeb_data *d, input *in);

/* NULL without a mark. The title of a Harwell-Boeing file may be anything, even a banner. */
static reader reader_for(line ahead) {
    if (BEGINS_WITH(ahead, NPY_MAGIC))
        return npy_read;
    if (BEGINS_WITH(ahead, ZIP_MEMBER) || BEGINS_WITH(ahead, ZIP_END))
        return npz_read;
    if (petsc_is_meant(ahead))
        return petsc_read;
    if (boeing_is_meant(ahead))
        return boeing_read;
    return market_is_meant(ahead) ? market_read : NULL;
}

/* Prose may mention Matrix Market too. */
bool source_is_marked(line ahead) {
    reader read = reader_for(ahead);
    skip_blanks(&ahead);
    return read && (read != market_read || *ahead.at == '%');
}

bool source_is_market(line ahead) {
    return !tar_is_meant(ahead) && reader_for(ahead) == market_read;
}

static axeb_status refuse_foreign(const input *in, line ahead) {
    static const char resave[] = "save the matrix as Matrix Market, .npy or .npz";
    static const struct {
        const char *mark, *name, *remedy;
    } foreign[] = {
        {"MATLAB 5.0 MAT", "a MATLAB .mat file", resave},
        {"MATLAB 7.3 MAT", "a MATLAB .mat file", resave},
        {"\x89HDF\r\n", "an HDF5 file", resave},
        {"\x80\x04\x95", "a Python pickle", resave},
        {"\x80\x05\x95", "a Python pickle", resave},
        {"\xd0\xcf\x11\xe0", "an office document such as .xls", "save the sheet as CSV"},
        {"\xfd\x37zXZ", "packed by xz", "unpack it, as in xz -dc FILE | axeb solve -"},
        {"\x28\xb5\x2f\xfd", "packed by zstd", "unpack it, as in zstd -dc FILE | axeb solve -"},
        {"7z\xbc\xaf", "a 7-Zip archive", "unpack it and name the matrix's file"},
        {"\x1f\x8b", "gzipped twice", "unpack it, as in gzip -dc FILE | axeb solve -"},
    };
    for (size_t k = 0; k < sizeof foreign / sizeof *foreign; k++)
        if (begins_with(ahead, foreign[k].mark, strlen(foreign[k].mark)))
            return REJECT(in, "this is %s, which is not read; %s", foreign[k].name,
                          foreign[k].remedy);
    if (BEGINS_WITH(ahead, "BZh") && strncmp(ahead.at + 4, "1AY&SY", 6) == 0)
        return REJECT(in, "this is packed by bzip2, which is not read; unpack it, as in "
                          "bzip2 -dc FILE | axeb solve -");
    return AXEB_OK;
}

axeb_status source_read_member(input *in, struct queue *cpu, axeb_data **d) {
    line ahead;
    TRY(data_create(in->arena.heap, cpu, d));
    TRY(input_peek(in, &ahead));
    reader read = reader_for(ahead);
    (*d)->file = read ? FILE_MARKET : FILE_TABLE; /* the other readers set their own */
    if (read)
        return read(*d, in);
    TRY(refuse_foreign(in, ahead));
    return table_read(*d, in);
}

axeb_status source_read(input *in, struct queue *cpu, axeb_data **d) {
    line ahead;
    TRY(input_peek(in, &ahead));
    return (tar_is_meant(ahead) ? problem_read : source_read_member)(in, cpu, d);
}
