#include "coo_stream.h"

#include "archive/zip.h"

enum { ROWS, COLS, VALUES, STREAMS };
enum { WINDOW = INPUT_BLOCK / 2 / 16 }; /* items of any type that input_peek() is sure to show */

typedef struct stream {
    input archive;
    zip_member member;
    numbers items;
} stream;

static axeb_status open_stream(stream *s, const input *archive, const npy_array *array) {
    npy_array again;
    bool found = false;
    s->items = array->items;
    TRY(input_open_at(&s->archive, archive, array->left_at));
    TRY(zip_next(&s->member, &s->archive, &found));
    if (!found)
        return REJECT(archive, "the file changed while it was read");
    TRY(zip_open(&s->member));
    return npy_begin(&again, &s->member.in);
}

/* The window is valid until the next one is taken. */
static axeb_status take_window(stream *s, span wanted, numbers *window) {
    input *in = &s->member.in;
    int64_t size = s->items.size, got = 0;
    line ahead;
    TRY(input_peek(in, &ahead));
    *window = s->items;
    window->bytes = (const unsigned char *)ahead.at;
    TRY(input_skip(in, span_length(wanted) * size, &got));
    if (got < span_length(wanted) * size)
        return refuse_early_end(in, wanted.begin * size + got, s->items.count * size, "the array");
    return AXEB_OK;
}

static axeb_status add_window(stream *streams, span wanted, filling *f) {
    numbers w[STREAMS];
    for (int n = 0; n < STREAMS; n++)
        TRY(take_window(&streams[n], wanted, &w[n]));
    for (int64_t k = 0; k < span_length(wanted); k++)
        TRY(filling_add_value(f, whole_at(&w[ROWS], k), whole_at(&w[COLS], k), wanted.begin + k,
                              number_at(&w[VALUES], k)));
    return AXEB_OK;
}

static axeb_status add_all(stream *streams, const input *archive, const npy_array *const *arrays,
                           filling *f) {
    int64_t count = arrays[VALUES]->items.count;
    for (int n = 0; n < STREAMS; n++)
        TRY(open_stream(&streams[n], archive, arrays[n]));
    for (int64_t k = 0; k < divide_up(count, WINDOW); k++)
        TRY(add_window(streams, nth_span(k, WINDOW, count), f));
    for (int n = 0; n < STREAMS; n++)
        TRY(npy_end(&streams[n].member.in));
    return AXEB_OK;
}

axeb_status coo_stream_entries(const input *archive, const npy_array *const arrays[3], filling *f) {
    stream streams[STREAMS] = {0};
    axeb_status status = add_all(streams, archive, arrays, f);
    for (int n = 0; n < STREAMS; n++) {
        zip_close(&streams[n].member);
        input_close(&streams[n].archive);
    }
    return status;
}
