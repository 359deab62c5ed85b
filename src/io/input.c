#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "crew.h"
#include "generate/generate.h"
#include "span.h"

void input_blame_line(const input *in, int64_t line_number) {
    message *m = in->arena.heap->message;
    message_set(m, "%s:%lld: %s", in->name, (long long)larger(line_number, 1), m->text);
}

void input_blame(const input *in) {
    message *m = in->arena.heap->message;
    message_set(m, "%s: %s", in->name, m->text);
}

/* A pipe may stay empty for ever, so the watcher hears of it at intervals. It also hears once more
 * after the wait, in case the pipe has ended because the same Ctrl-C killed its writer. */
static axeb_status tell_watcher(const input *in, int64_t position) {
    enum { PATIENCE_MS = 100 };
    watch *w = in->arena.heap->watch;
    if (!w || position >= 0)
        return watch_tell(w, AXEB_READING, NAN);
    if (in->file_bytes > 0)
        return watch_tell(w, AXEB_READING,
                          fmin(1, (double)lseek(in->file, 0, SEEK_CUR) / (double)in->file_bytes));
    for (bool is_empty = true; is_empty;) {
        int ready = poll(&(struct pollfd){in->file, POLLIN, 0}, 1, PATIENCE_MS);
        is_empty = ready == 0 || (ready < 0 && errno == EINTR);
        TRY(watch_tell(w, AXEB_READING, NAN));
    }
    return AXEB_OK;
}

/* A negative position stands for the file's own. */
static axeb_status read_from(input *in, int64_t position, char *bytes, size_t wanted, size_t *got) {
    if (wanted == 0) /* threads have filled the room */
        TRY(tell_watcher(in, position));
    for (*got = 0; *got < wanted;) {
        TRY(tell_watcher(in, position));
        ssize_t count =
            position < 0 ? read(in->file, bytes + *got, wanted - *got)
                         : pread(in->file, bytes + *got, wanted - *got, position + (int64_t)*got);
        if (count == 0)
            break;
        if (count > 0)
            *got += (size_t)count;
        else if (errno != EINTR && !(errno == EAGAIN && in->arena.heap->watch))
            return FAIL_ERRNO(in->arena.heap->message, AXEB_BAD_FILE, "read", in->name);
    }
    return AXEB_OK;
}

static axeb_status pull_file(void *state, void *bytes, size_t wanted, size_t *got) {
    return read_from(state, -1, bytes, wanted, got);
}

static axeb_status pull_at(void *state, void *bytes, size_t wanted, size_t *got) {
    input *in = state;
    TRY(read_from(in, in->position, bytes, wanted, got));
    in->position += (int64_t)*got;
    return AXEB_OK;
}

static axeb_status pull_part(void *state, void *bytes, size_t wanted, size_t *got) {
    input *in = state;
    size_t due = (size_t)smaller((int64_t)wanted, in->left);
    TRY(input_bytes(in->whole, bytes, due, got));
    in->left -= (int64_t)*got;
    if (*got < due)
        return FAIL(in->arena.heap->message, AXEB_BAD_FILE,
                    "%s is cut short: its last %lld bytes are missing", in->name,
                    (long long)in->left);
    return AXEB_OK;
}

int64_t input_length(const input *in) {
    return in->from.pull == pull_file ? in->file_bytes : 0;
}

typedef struct shared_read {
    int file, parts;
    char *to;
    int64_t offset, wanted, got[MOST_PARTS];
} shared_read;

static void read_part(void *job, int part) {
    shared_read *r = job;
    span s = crew_share(r->wanted, r->parts, part);
    r->got[part] = pread(r->file, r->to + s.begin, (size_t)span_length(s), r->offset + s.begin);
}

/* Each thread reads what it will parse. Whatever goes wrong is left for pull_file() to meet. */
static void read_together(input *in, queue *cpu) {
    shared_read r = {.file = in->file, .to = in->end, .wanted = in->text + in->room - in->end};
    r.parts = input_length(in) ? crew_size(cpu, r.wanted) : 1;
    if (r.parts == 1 || (r.offset = lseek(in->file, 0, SEEK_CUR)) < 0)
        return;
    crew_run(cpu, r.parts, read_part, &r);
    int64_t got = 0;
    for (int k = 0; k < r.parts && got == crew_share(r.wanted, r.parts, k).begin; k++)
        got += larger(r.got[k], 0);
    if (lseek(in->file, r.offset + got, SEEK_SET) >= 0)
        in->end += got;
}

/* Moves the unread bytes to the front and fills the rest of the room. */
static axeb_status refill_with(input *in, queue *cpu) {
    size_t kept = (size_t)(in->end - in->next), got = 0;
    memmove(in->text, in->next, kept);
    in->next = in->text, in->end = in->text + kept;
    read_together(in, cpu);
    TRY(in->from.pull(in->from.state, in->end, (size_t)(in->text + in->room - in->end), &got));
    in->end += got;
    memset(in->end, 0, INPUT_SLACK);
    in->ended = in->end - in->text < in->room;
    return AXEB_OK;
}

static axeb_status refill(input *in) {
    return refill_with(in, NULL);
}

static axeb_status widen(input *in, int64_t room) {
    int64_t next = in->next - in->text, end = in->end - in->text;
    TRY(arena_resize(&in->arena, &in->text, room + INPUT_SLACK, 1));
    in->next = in->text + next, in->end = in->text + end, in->room = room;
    return AXEB_OK;
}

static bool starts_with(const input *in, const char *bytes) {
    return strncmp(in->next, bytes, strlen(bytes)) == 0;
}

static axeb_status read_first_block(input *in) {
    in->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!in->c_locale)
        return FAIL_ERRNO(in->arena.heap->message, AXEB_OUT_OF_MEMORY, "read", in->name);
    TRY(TAKE(&in->arena, in->text, INPUT_BLOCK + INPUT_SLACK));
    in->next = in->end = in->text;
    in->room = INPUT_BLOCK, in->longest_line = INPUT_BLOCK - 1;
    TRY(refill(in));
    if (starts_with(in, "\x1f\x8b")) {
        TRY(decode_gzip(in));
        TRY(refill(in));
    }
    if (starts_with(in, "\xff\xfe") || starts_with(in, "\xfe\xff")) {
        TRY(decode_utf16(in));
        TRY(refill(in));
    }
    if (starts_with(in, "\xef\xbb\xbf"))
        in->next += 3;
    in->newline = strchr(in->next, '\n') || !strchr(in->next, '\r') ? '\n' : '\r';
    return AXEB_OK;
}

axeb_status input_open_supply(input *in, heap *host, supply from, const char *name) {
    *in = (input){.arena = {.heap = host}, .name = name, .from = from};
    return read_first_block(in);
}

axeb_status input_open_part(input *in, input *whole, int64_t bytes, const char *name) {
    *in = (input){.arena = {.heap = whole->arena.heap}, .name = name, .from = {pull_part, in}};
    in->whole = whole, in->left = bytes;
    return read_first_block(in);
}

axeb_status input_open_at(input *in, const input *first, int64_t position) {
    *in = (input){.arena = {.heap = first->arena.heap}, .name = first->name, .from = {pull_at, in}};
    in->file = first->file, in->position = position;
    return read_first_block(in);
}

static axeb_status refuse_path(message *m, const char *path) {
    message_set_errno(m, "open", path);
    if (lacks_generator_prefix(path))
        message_set(m, "%s; the generated problem is gen:%s", m->text, path);
    return AXEB_BAD_FILE;
}

/* Opening a named pipe would wait for its writer, where no watcher could stop it. */
static int open_path(const char *path, const watch *w) {
    struct stat facts;
    bool must_not_wait = w && stat(path, &facts) == 0 && S_ISFIFO(facts.st_mode);
    return open(path, O_RDONLY | O_CLOEXEC | (must_not_wait ? O_NONBLOCK : 0));
}

axeb_status input_open(input *in, heap *host, const char *path) {
    bool standard = strcmp(path, "-") == 0;
    *in = (input){
        .arena = {.heap = host}, .name = standard ? "<stdin>" : path, .from = {pull_file, in}};
    in->file = standard ? STDIN_FILENO : open_path(path, host->watch);
    if (in->file < 0)
        return refuse_path(host->message, path);
    in->owns_file = !standard;
    struct stat facts;
    in->file_bytes = fstat(in->file, &facts) == 0 && S_ISREG(facts.st_mode) ? facts.st_size : 0;
    return read_first_block(in);
}

void input_close(input *in) {
    if (in->owns_file)
        (void)close(in->file);
    if (in->c_locale)
        freelocale(in->c_locale);
    arena_clear(&in->arena);
}

/* ---- Bytes ---- */

axeb_status input_peek(input *in, line *ahead) {
    if (!in->ended && in->end - in->next < INPUT_BLOCK / 2)
        TRY(refill(in));
    *ahead = (line){in->next, in->end};
    return AXEB_OK;
}

int64_t input_position(const input *in) {
    return lseek(in->file, 0, SEEK_CUR) - (in->end - in->next);
}

axeb_status input_seek(input *in, int64_t position) {
    if (lseek(in->file, position, SEEK_SET) < 0)
        return FAIL_ERRNO(in->arena.heap->message, AXEB_BAD_FILE, "read", in->name);
    in->next = in->end;
    return refill(in);
}

/* Without `bytes`, drops them. */
static axeb_status take_bytes(input *in, char *bytes, int64_t wanted, int64_t *got) {
    for (*got = 0; *got < wanted && (in->next < in->end || !in->ended);) {
        if (in->next == in->end)
            TRY(refill(in));
        int64_t count = smaller(wanted - *got, in->end - in->next);
        if (bytes)
            memcpy(bytes + *got, in->next, (size_t)count);
        in->next += count, *got += count;
    }
    return AXEB_OK;
}

axeb_status input_bytes(input *in, void *bytes, size_t wanted, size_t *got) {
    int64_t count = 0;
    axeb_status status = take_bytes(in, bytes, (int64_t)wanted, &count);
    *got = (size_t)count;
    return status;
}

axeb_status input_skip(input *in, int64_t wanted, int64_t *got) {
    return take_bytes(in, NULL, wanted, got);
}

axeb_status input_skip_rest(input *in) {
    return input_skip(in, INT64_MAX, &(int64_t){0});
}

/* ---- Lines ---- */

/* Only a comment may be too long, and all but its mark may then be dropped. */
static axeb_status find_comment_mark(input *in, char **mark) {
    line l = {in->next, in->end};
    skip_blanks(&l);
    *mark = l.at;
    if (in->drops_comments && *l.at == '%' && l.at - in->next <= in->longest_line)
        return AXEB_OK;
    return REFUSE_AT(in, in->line_number + 1, "the line is longer than %lld bytes",
                     (long long)in->longest_line);
}

/* Reads on in an unfinished line. */
static axeb_status extend_line(input *in) {
    if (in->end - in->next > in->longest_line) {
        TRY(find_comment_mark(in, &in->next));
        in->end = in->next + 1;
    } else if (in->end - in->next == in->room) {
        TRY(widen(in, 2 * in->room));
    }
    return refill(in);
}

axeb_status input_raw_line(input *in, line *l) {
    char *stop = NULL;
    while (!(stop = memchr(in->next, in->newline, (size_t)(in->end - in->next))) && !in->ended)
        TRY(extend_line(in));
    *l = (line){0};
    if (in->next == in->end)
        return AXEB_OK;
    *l = (line){in->next, stop ? stop : in->end};
    if (l->end - l->at > in->longest_line)
        TRY(find_comment_mark(in, &l->at));
    l->end -= l->end > l->at && l->end[-1] == '\r';
    *l->end = '\0';
    in->next = stop ? stop + 1 : in->end;
    in->line_number++;
    return AXEB_OK;
}

axeb_status input_line(input *in, line *l) {
    do {
        TRY(input_raw_line(in, l));
        if (l->at)
            skip_blanks(l);
    } while (l->at && l->at == l->end);
    return AXEB_OK;
}

axeb_status input_data_line(input *in, line *l) {
    in->drops_comments = true;
    do
        TRY(input_line(in, l));
    while (l->at && *l->at == '%');
    return AXEB_OK;
}

/* A thread's share fits its cache. A decoder fails as it fills the room, so its room must not
 * depend on the threads: that would change which error comes first. */
axeb_status input_block(input *in, queue *cpu, int64_t most, line *lines) {
    enum { DECODED_BLOCKS = 8 };
    int64_t blocks = input_length(in) ? 2 * crew_size(cpu, INT32_MAX) : DECODED_BLOCKS;
    int64_t room = smaller(most / INPUT_BLOCK, blocks) * INPUT_BLOCK;
    if (room > in->room)
        TRY(widen(in, room));
    if (!in->ended && in->end - in->next < in->room / 2)
        TRY(refill_with(in, cpu));
    char *last = memrchr(in->next, in->newline, (size_t)(in->end - in->next));
    *lines = (line){in->next, last ? last + 1 : in->next};
    return AXEB_OK;
}
