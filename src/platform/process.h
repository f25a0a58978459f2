/* This process, its interrupts and its terminal, and the workers that it starts. */
#ifndef REEL_PLATFORM_PROCESS_H
#define REEL_PLATFORM_PROCESS_H

#include "base/error.h"

/* The first call of main(). It makes a limit on the size of files an error like a full disk, instead of a signal. On
 * Windows it makes the arguments and the console UTF-8. */
void reel_process_begin(int *argc, char ***argv);

/* Puts off Ctrl-C, SIGTERM and a hang-up, for work that should not be left halfway. A second Ctrl-C still ends the
 * program at once. */
void reel_hold_interrupts(void);
bool reel_is_interrupted(void);
/* Ends the program by the interrupt that was put off, if there was one. */
void reel_release_interrupts(void);

/* The cores that this process may run on: at least 1. */
uint32_t reel_count_cores(void);
/* In bytes: the machine's, or its container's. */
uint64_t reel_machine_memory(void);
/* Makes allocations fail past `bytes`, where the system can. A later call may raise the limit. */
void reel_limit_memory(uint64_t bytes, uint32_t threads);
/* Whether standard error is a terminal on which a line can be redrawn. */
bool reel_terminal_can_redraw(void);
/* Call it after a line of standard output, to show the line at once on a terminal. Windows has no line buffering. */
void reel_flush_terminal(void);
/* Waits for Enter if the window would close with the program, as after files are dropped on it in Windows. */
void reel_keep_terminal_open(void);
/* Finds a function of a shared library, which then stays loaded. Gives NULL and a `cause` on failure. */
void *reel_library_function(const char *library, const char *name, const char **cause);

/* One end of the link between a parent and a worker, which is this program started again. Zeroed, it is none. */
typedef struct reel_worker {
    intptr_t process, channel;
} reel_worker;

/* Runs `reel --worker CHANNEL ARGUMENTS...` with this process's standard streams. `arguments` end with NULL. The worker
 * ends when its parent does. Only a process with one thread may call it. After a failure, errno says why. */
bool reel_worker_start(reel_worker *worker, const char *const *arguments);
/* In the worker: its own end, from CHANNEL. */
reel_worker reel_worker_connect(const char *channel);
/* Both wait for all of the bytes, and fail if the other end is gone. */
bool reel_worker_send(const reel_worker *worker, const void *data, size_t size);
bool reel_worker_receive(const reel_worker *worker, void *data, size_t size);
/* Waits until one of the workers has sent something or ended, and returns its index. Passes an interrupt on to them. */
uint32_t reel_worker_wait(const reel_worker *workers, uint32_t count);
/* Closes the link, waits for the worker to end, and zeroes it. Returns the cause of its end, for a message. */
const char *reel_worker_end(reel_worker *worker);

#endif
