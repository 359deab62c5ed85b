/* The `axeb` that a wheel puts among the scripts. It runs the real command, which lies with the
 * libraries in the package, without starting Python. One wheel serves many versions of Python, so
 * the package's folder is not known until now. */
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where pip puts packages, seen from its scripts: under a prefix, or with --target. */
static const char places[] = "/../{lib*/python3*/*-packages/,}axeb/bin/axeb";

/* If several Pythons share the prefix, the latest install wrote this launcher. */
static const char *newest(const glob_t *found) {
    const char *best = NULL;
    time_t latest = 0;
    struct stat file;
    for (size_t k = 0; k < found->gl_pathc; k++)
        if (stat(found->gl_pathv[k], &file) == 0 && file.st_ctime >= latest)
            best = found->gl_pathv[k], latest = file.st_ctime;
    return best;
}

int main(int argc, char **argv) {
    char self[PATH_MAX] = "", pattern[2 * sizeof self + sizeof places];
    const char *slash =
        readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? strrchr(self, '/') : NULL;
    char *end = pattern;
    for (const char *c = self; slash && c < slash; *end++ = *c++)
        if (strchr("\\*?[{", *c))
            *end++ = '\\';
    memcpy(end, places, sizeof places);

    glob_t found;
    const char *command = glob(pattern, GLOB_BRACE, NULL, &found) == 0 ? newest(&found) : NULL;
    (void)argc;
    if (command) {
        execv(command, argv);
        perror(command);
    } else {
        fprintf(stderr, "axeb: there is no package at %s; try python -m axeb\n", pattern);
    }
    return 3;
}
