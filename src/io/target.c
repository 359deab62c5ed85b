#include "target.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system_io.h"

enum { MOST_LINKS = 40, MOST_ATTEMPTS = 1000 };

static axeb_status fail(const target *t, int error) {
    errno = error;
    return FAIL_ERRNO(t->message, AXEB_WRITE_ERROR, "write", t->name);
}

static bool ends_with(const char *name, size_t length, const char *ending) {
    size_t tail = strlen(ending);
    return length >= tail && strncasecmp(name + length - tail, ending, tail) == 0;
}

static bool names_gzip(const char *name) {
    return ends_with(name, strlen(name), ".gz");
}

static bool find_format(const char *name, target_format *format) {
    static const struct {
        const char *ending;
        target_format format;
    } known[] = {{".mtx", TARGET_MARKET}, {".mm", TARGET_MARKET}, {".npy", TARGET_NPY},
                 {".npz", TARGET_NPZ},    {".csv", TARGET_CSV},   {".txt", TARGET_TEXT}};
    size_t length = strlen(name) - (names_gzip(name) ? strlen(".gz") : 0);
    for (size_t k = 0; k < sizeof known / sizeof *known; k++)
        if (ends_with(name, length, known[k].ending))
            return *format = known[k].format, true;
    return false;
}

target_format target_format_of(const char *name) {
    target_format format = TARGET_MARKET;
    (void)find_format(name, &format);
    return format;
}

/* Makes `result`, which may be `path`, the path of `name` as seen from path's folder. */
static axeb_status path_beside(const target *t, const char *path, const char *name, char *result) {
    const char *slash = strrchr(path, '/');
    size_t folder = slash && name[0] != '/' ? (size_t)(slash + 1 - path) : 0;
    if (folder + strlen(name) >= PATH_MAX)
        return fail(t, ENAMETOOLONG);
    memmove(result, path, folder);
    memcpy(result + folder, name, strlen(name) + 1);
    return AXEB_OK;
}

/* Renaming onto a link would replace the link. realpath() cannot follow one to a new file. */
static axeb_status follow_links(target *t) {
    TRY(path_beside(t, "", t->name, t->path));
    for (int k = 0; k < MOST_LINKS; k++) {
        char link[PATH_MAX] = {0};
        if (readlink(t->path, link, sizeof link - 1) < 0)
            return AXEB_OK;
        TRY(path_beside(t, t->path, link, t->path));
    }
    return fail(t, ELOOP);
}

/* A file without a name leaves nothing behind, however the process ends. Not every file system has
 * such files. */
static bool create_nameless(target *t, mode_t mode) {
    char folder[PATH_MAX];
    if (path_beside(t, t->path, ".", folder) != AXEB_OK)
        return false;
    t->file = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    if (t->file < 0)
        return false;
    (void)snprintf(t->handle, sizeof t->handle, "/proc/self/fd/%d", t->file);
    if (access(t->handle, F_OK) == 0)
        return true;
    (void)close(t->file);
    t->file = -1, t->handle[0] = '\0';
    return false;
}

static bool take_name(target *t, const char *path, mode_t mode) {
    if (t->handle[0])
        return linkat(AT_FDCWD, t->handle, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
    t->file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return t->file >= 0;
}

/* Names the nameless file, or else creates one. Not by mkstemp(), whose files ignore the umask. */
static axeb_status name_temporary(target *t, mode_t mode) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        char name[64], path[PATH_MAX];
        (void)snprintf(name, sizeof name, ".axeb-%ld-%d.tmp", (long)getpid(), attempt);
        TRY(path_beside(t, t->path, name, path));
        if (take_name(t, path, mode))
            return path_beside(t, "", path, t->temporary);
        if (errno != EEXIST)
            break;
    }
    return fail(t, errno);
}

/* The new file inherits the permissions of an earlier one, and its owner where that is allowed. */
static axeb_status open_replacement(target *t, const struct stat *earlier) {
    target_format format;
    if (t->use == FOR_A_MATRIX && !find_format(t->name, &format))
        return FAIL(t->message, AXEB_BAD_ARGUMENT,
                    "cannot tell a format from the name \"%s\"; end it in .mtx, .npy, .npz, "
                    ".csv or .txt, and add .gz to compress",
                    t->name);
    TRY(follow_links(t));
    mode_t mode = earlier ? S_IRUSR | S_IWUSR : DEFFILEMODE;
    if (!create_nameless(t, mode))
        TRY(name_temporary(t, mode));
    if (earlier) {
        (void)!fchown(t->file, earlier->st_uid, earlier->st_gid);
        (void)fchmod(t->file, earlier->st_mode & ACCESSPERMS);
    }
    return AXEB_OK;
}

/* A name such as /dev/stdout must keep the descriptor's place in a redirected file. */
static bool is_standard_output(const struct stat *file) {
    struct stat out;
    return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file->st_dev &&
           out.st_ino == file->st_ino;
}

static axeb_status adopt(target *t, int file) {
    t->file = file;
    return file < 0 ? fail(t, errno) : AXEB_OK;
}

/* A mere check must not open a pipe, whose reader would take the close for the end. */
static axeb_status open_target(target *t, const char *name, target_use use, message *m,
                               bool only_check) {
    *t = (target){.name = name, .use = use, .message = m, .gzip = names_gzip(name), .file = -1};
    struct stat earlier;
    bool standard = strcmp(name, "-") == 0;
    if (!standard && stat(name, &earlier) != 0)
        return errno == ENOENT ? open_replacement(t, NULL) : fail(t, errno);
    if (standard || is_standard_output(&earlier)) {
        t->name = "standard output";
        return adopt(t, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    }
    if (S_ISDIR(earlier.st_mode))
        return fail(t, EISDIR);
    if (faccessat(AT_FDCWD, name, W_OK, AT_EACCESS) != 0)
        return fail(t, errno);
    if (S_ISREG(earlier.st_mode))
        return open_replacement(t, &earlier);
    return only_check ? AXEB_OK : adopt(t, open(name, O_WRONLY | O_CLOEXEC | O_NOCTTY));
}

axeb_status target_open(target *t, const char *name, target_use use, message *m) {
    return open_target(t, name, use, m, false);
}

axeb_status target_check(const char *name, target_use use, message *m) {
    target t;
    axeb_status status = open_target(&t, name, use, m, true);
    target_close(&t);
    return status;
}

axeb_status target_write(target *t, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        ssize_t written = write(t->file, (const char *)bytes + done, count - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return fail(t, errno);
    }
    return AXEB_OK;
}

axeb_status target_commit(target *t) {
    if (!t->temporary[0] && !t->handle[0])
        return AXEB_OK;
    if (fsync(t->file) != 0)
        return fail(t, errno);
    if (t->handle[0])
        TRY(name_temporary(t, 0));
    if (rename(t->temporary, t->path) != 0)
        return fail(t, errno);
    t->temporary[0] = '\0';
    return AXEB_OK;
}

void target_close(target *t) {
    if (t->file >= 0)
        (void)close(t->file);
    if (t->temporary[0])
        (void)unlink(t->temporary);
}
