#include "child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* If the step calls exit(), the parent's handlers must not run. */
static void leave_at_once(void) {
    _exit(FAILED);
}

static _Noreturn void be_child(outcome (*step)(void), double limit_ms) {
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    atexit(leave_at_once);

    long ms = (long)limit_ms + 1;
    signal(SIGALRM, SIG_DFL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {ms / 1000, ms % 1000 * 1000}}, NULL);
    _exit((int)step());
}

outcome run_in_child(outcome (*step)(void), double limit_ms) {
    pid_t child = fork();
    if (child == 0)
        be_child(step, limit_ms);
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child) {
        complain("peer: cannot run a child process: %s", strerror(errno));
        return FAILED;
    }
    if (WIFEXITED(status))
        return WEXITSTATUS(status) <= TOO_SLOW ? (outcome)WEXITSTATUS(status) : FAILED;
    if (WTERMSIG(status) == SIGALRM)
        return TOO_SLOW;
    complain("peer: a trial solve crashed: %s", strsignal(WTERMSIG(status)));
    return FAILED;
}
