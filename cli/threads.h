/* Threads for the command's own work. OpenMP would end the process if the system refused it one. */
#ifndef CLI_THREADS_H
#define CLI_THREADS_H

/* Calls work(job) on the caller's thread, and on as many others as can be had, up to `threads` in
 * all. So each call must take items from the job until none is left. */
void run_on_threads(int threads, void (*work)(void *job), void *job);

#endif
