/* platform/process.h on Linux and macOS. */
#include "platform/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sched.h>
#include <sys/prctl.h>
#endif

#include "base/memory.h"

/* A sanitizer reserves terabytes of address space, so a limit on memory would stop it. */
#if defined(__has_feature)
#define HAS_SANITIZER (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define HAS_SANITIZER 1
#else
#define HAS_SANITIZER 0
#endif

static const char *program_name;
static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t received;

void reel_process_begin(int *argc, char ***argv) {
    program_name = *argc > 0 ? (*argv)[0] : "reel";
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* If the parent had it ignored, waitpid() could not tell why a worker ended. */
}

static void note_interrupt(int number) {
    received = number;
}

/* A signal that the program was started to ignore, as by nohup, stays ignored. */
static void handle_interrupts(void (*handler)(int)) {
    for (size_t i = 0; i < REEL_COUNT(interrupts); i++) {
        struct sigaction before, action = {.sa_handler = handler};
        if (interrupts[i] == SIGINT) action.sa_flags = (int)SA_RESETHAND;
        sigemptyset(&action.sa_mask);
        if (sigaction(interrupts[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(interrupts[i], &action, NULL);
        }
    }
}

void reel_hold_interrupts(void) {
    handle_interrupts(note_interrupt);
}

bool reel_is_interrupted(void) {
    return received != 0;
}

void reel_release_interrupts(void) {
    handle_interrupts(SIG_DFL);
    if (!received) return;
    fflush(NULL);
    raise(received);
}

uint32_t reel_count_cores(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
    return g_get_num_processors();
}

uint64_t reel_machine_memory(void) {
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    g_autofree char *limit = NULL;
    uint64_t allowed =
        g_file_get_contents("/sys/fs/cgroup/memory.max", &limit, NULL, NULL) ? strtoull(limit, NULL, 10) : 0;
    return allowed > 0 && allowed < bytes ? allowed : bytes;
}

void reel_limit_memory(uint64_t bytes, uint32_t threads) {
    static struct rlimit given; /* The user's own limit, which is never exceeded. */
    struct rlimit stack;
    if (HAS_SANITIZER || getrlimit(RLIMIT_STACK, &stack) != 0) return;
    if (given.rlim_cur == 0 && getrlimit(RLIMIT_DATA, &given) != 0) return;
    /* A thread's stack counts in full, though little of it is ever touched. */
    bytes += (threads - 1) * (stack.rlim_cur == RLIM_INFINITY ? 8 << 20 : stack.rlim_cur);
    setrlimit(RLIMIT_DATA, &(struct rlimit){MIN(bytes, given.rlim_cur), given.rlim_max});
}

bool reel_terminal_can_redraw(void) {
    return isatty(STDERR_FILENO) && g_strcmp0(getenv("TERM"), "dumb") != 0;
}

void reel_flush_terminal(void) {
}

void reel_keep_terminal_open(void) {
}

void *reel_library_function(const char *library, const char *name, const char **cause) {
    void *loaded = dlopen(library, RTLD_NOW | RTLD_LOCAL), *function = loaded ? dlsym(loaded, name) : NULL;
    if (!function) *cause = dlerror();
    return function;
}

bool reel_worker_start(reel_worker *worker, const char *const *arguments) {
    /* /proc/self/exe leads to the running program even after its file was replaced, as by a build during --watch. */
    const char *program = access("/proc/self/exe", X_OK) == 0 ? "/proc/self/exe" : program_name;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    g_autofree char *channel = g_strdup_printf("%d", ends[1]);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, program_name, "--worker", channel, NULL);
    g_strv_builder_addv(words, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(words), environment = g_get_environ();
    pid_t process;
    int cause = posix_spawnp(&process, program, NULL, NULL, argv, environment);
    close(ends[1]);
    if (cause) close(ends[0]);
    if (!cause) *worker = (reel_worker){process, ends[0]};
    errno = cause;
    return !cause;
}

reel_worker reel_worker_connect(const char *channel) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM); /* Elsewhere it ends when it next finds the channel closed. */
    prctl(PR_SET_NAME, "reel");
#endif
    return (reel_worker){.channel = strtol(channel, NULL, 10)};
}

static bool transfer(const reel_worker *worker, char *data, size_t size, bool sends) {
    while (size > 0) {
        int channel = (int)worker->channel;
        ssize_t count = sends ? send(channel, data, size, MSG_NOSIGNAL) : recv(channel, data, size, 0);
        if (count == 0 || (count < 0 && errno != EINTR)) return false;
        if (count > 0) data += count, size -= (size_t)count;
    }
    return true;
}

bool reel_worker_send(const reel_worker *worker, const void *data, size_t size) {
    return transfer(worker, (char *)data, size, true);
}

bool reel_worker_receive(const reel_worker *worker, void *data, size_t size) {
    return transfer(worker, data, size, false);
}

uint32_t reel_worker_wait(const reel_worker *workers, uint32_t count) {
    struct pollfd *polls = g_malloc_n(count, sizeof *polls);
    uint32_t ready = REEL_NONE;
    while (ready == REEL_NONE) {
        for (uint32_t i = 0; i < count; i++) {
            polls[i] = (struct pollfd){workers[i].process ? (int)workers[i].channel : -1, POLLIN, 0};
            if (received && workers[i].process) kill((pid_t)workers[i].process, SIGTERM);
        }
        poll(polls, count, -1);
        for (uint32_t i = 0; i < count; i++) ready = polls[i].revents ? i : ready;
    }
    g_free(polls);
    return ready;
}

const char *reel_worker_end(reel_worker *worker) {
    int status = 0;
    close((int)worker->channel);
    while (waitpid((pid_t)worker->process, &status, 0) < 0 && errno == EINTR) continue;
    *worker = (reel_worker){0};
    return WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it ended without a result";
}
