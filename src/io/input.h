/* The bytes or lines of a file, of a part of one, or of standard input, gzipped or not. */
#ifndef AXEB_INPUT_H
#define AXEB_INPUT_H

#include <locale.h>
#include <stdbool.h>

#include "decode.h"
#include "line.h"
#include "system_io.h"

/* The text starts with room for a block. The slack after its end may be read. */
enum { INPUT_BLOCK = 1 << 18, INPUT_SLACK = 64 };

struct queue;

/* Must stay at its address while it is open. */
typedef struct input {
    arena arena;
    const char *name;
    int64_t line_number;   /* of the latest line, from 1 */
    int64_t longest_line;  /* a reader may raise it from a block less one */
    bool drops_comments;   /* from input_data_line()'s first call on, so they may be longer */
    locale_t c_locale;     /* for its numbers, whatever the caller's locale */
    int64_t vector_length; /* if the caller wants vectors, and 0 for a matrix */

    supply from;
    int file;
    int64_t file_bytes; /* of a regular file, and else 0 */
    bool owns_file, ended;
    char newline;
    char *text, *next, *end; /* [next, end) is read, but not yet handed out */
    int64_t room;

    struct input *whole; /* of a part */
    int64_t left;        /* the part's bytes that are still in the whole */
    int64_t position;    /* in the file, for one that was opened at a position */
} input;

/* Each of these undoes gzip and UTF-16, and passes over a byte-order mark. Call input_close()
 * after a failure too. The name must outlive the input.
 *
 * "-" is standard input. */
axeb_status input_open(input *in, heap *host, const char *path);

/* The next `bytes` of `whole`, which must have them. It reads ahead: after closing it, skip
 * in->left bytes of `whole` to get past it. */
axeb_status input_open_part(input *in, input *whole, int64_t bytes, const char *name);
axeb_status input_open_supply(input *in, heap *host, supply from, const char *name);
void input_close(input *in);

/* Shows the next bytes without taking them: half a block or more, or all that are left. They are
 * valid until the next call. */
axeb_status input_peek(input *in, line *ahead);

/* These give fewer bytes than wanted only at the end. */
axeb_status input_bytes(input *in, void *bytes, size_t wanted, size_t *got);
axeb_status input_skip(input *in, int64_t wanted, int64_t *got);

/* Reads to the end, so that a checksum there is verified. */
axeb_status input_skip_rest(input *in);

/* The next line with all its blanks, but without its LF, CRLF or CR. It is valid until the next
 * call. After the last one, l->at is NULL. */
axeb_status input_raw_line(input *in, line *l);

/* The same for the next line that is not blank, from its first word. */
axeb_status input_line(input *in, line *l);

/* As input_line(), passing over comments. */
axeb_status input_data_line(input *in, line *l);

/* Shows the whole lines among the next bytes, without taking them. It reads from a block up to
 * `most` bytes, with the queue's threads where it can. */
axeb_status input_block(input *in, struct queue *cpu, int64_t most, line *lines);

/* How many bytes the text has, or 0 if that cannot be known before its end. */
int64_t input_length(const input *in);

/* Only for an input that has a length: where its next byte is in the file, a move to another place,
 * and a second input that reads on from a place and leaves the first as it is. */
int64_t input_position(const input *in);
axeb_status input_seek(input *in, int64_t position);
axeb_status input_open_at(input *in, const input *first, int64_t position);

/* Fails with "NAME:LINE: " and the cause. */
#define REFUSE_AT(in, line_number, ...)                                                            \
    (message_set((in)->arena.heap->message, __VA_ARGS__), input_blame_line(in, line_number),       \
     AXEB_BAD_FILE)
#define REFUSE(in, ...) REFUSE_AT(in, (in)->line_number, __VA_ARGS__)

/* Fails with "NAME: " and the cause, for a file that has no lines. */
#define REJECT(in, ...)                                                                            \
    (message_set((in)->arena.heap->message, __VA_ARGS__), input_blame(in), AXEB_BAD_FILE)

/* These put the place before the message. */
void input_blame_line(const input *in, int64_t line_number);
void input_blame(const input *in);

#endif
