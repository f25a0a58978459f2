#include "cli/convert/batch.h"

#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "cli/interrupt.h"
#include "cli/report.h"
#include "convert/cores.h"

#define MEBIBYTE ((uint64_t)1 << 20)
/* Most files need less; fewer workers are started rather than give each less. */
#define LEAST_SHARE (128 * MEBIBYTE)

/* A sanitizer reserves terabytes, under which no limit can be set. */
#if defined(__has_feature)
#define HAS_SANITIZER (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define HAS_SANITIZER 1
#else
#define HAS_SANITIZER 0
#endif

/* In memory that the workers share with the parent. */
typedef struct worker {
    pid_t process; /* 0 while it is free. */
    uint32_t item;
    bool finished, lacked_memory, warnings_are_cut;
    cli_outcome outcome;
} worker;

typedef struct batch {
    const cli_plan *plan;
    const cli_batch_desc *desc;
    uint32_t cores;
    uint64_t memory;
    worker *workers;
    uint32_t worker_count, busy;
    REEL_ARRAY(uint32_t) too_large; /* Files that failed in a share of the memory, to be tried alone. */
    cli_batch_report report;
} batch;

/* Half of the machine's memory, or of its container's. */
static uint64_t default_memory(void) {
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    FILE *limit = fopen("/sys/fs/cgroup/memory.max", "r");
    char text[32];
    uint64_t allowed = limit && fgets(text, sizeof text, limit) ? strtoull(text, NULL, 10) : 0;
    if (limit) fclose(limit);
    return (allowed > 0 && allowed < bytes ? allowed : bytes) / 2;
}

static uint64_t share_of(uint64_t whole, uint32_t workers) {
    return workers > 1 ? whole / workers : whole;
}

static void limit_memory(uint64_t bytes, uint32_t threads) {
    struct rlimit stack, data;
    if (HAS_SANITIZER || getrlimit(RLIMIT_STACK, &stack) != 0 || getrlimit(RLIMIT_DATA, &data) != 0) return;
    /* A thread's stack counts in full, though little of it is ever touched. */
    bytes += (threads - 1) * (stack.rlim_cur == RLIM_INFINITY ? 8 * MEBIBYTE : stack.rlim_cur);
    if (bytes < data.rlim_cur) data.rlim_cur = (rlim_t)bytes;
    setrlimit(RLIMIT_DATA, &data);
}

static void collect_warning(void *user, const reel_error *warning) {
    worker *self = user;
    cli_outcome *outcome = &self->outcome;
    outcome->warning_count++;
    outcome->is_partial |= warning->status == REEL_TRUNCATED;
    self->lacked_memory |= warning->status == REEL_NO_MEMORY;
    const char *code = reel_status_name(warning->status);
    size_t used = strlen(outcome->warnings), room = sizeof outcome->warnings - used;
    if (self->warnings_are_cut) return;
    self->warnings_are_cut = room < 3 * sizeof warning->message;
    snprintf(outcome->warnings + used, room, "%s%s\t%s\n", warning->message,
             self->warnings_are_cut ? "; convert this file alone to see any later warnings" : "", code);
}

static _Noreturn void work(const batch *run, worker *self, uint32_t threads, pid_t parent) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
    if (getppid() != parent) _exit(EXIT_FAILURE);
    cli_release_interrupts();
    limit_memory(share_of(run->memory, run->worker_count), threads);
    const cli_planned *item = &run->plan->items[self->item];
    cli_conversion task = {item->input, item->output, run->desc->convert, threads, !run->desc->force};
    task.desc.warnings = (reel_warnings){collect_warning, self};
    const cli_batch_task *own = &run->desc->task;
    cli_outcome *outcome = &self->outcome;
    outcome->ok = own->run ? own->run(own->user, &task, &outcome->converted, &outcome->error)
                           : cli_convert_file(&task, &outcome->converted, NULL, &outcome->error);
    self->finished = true;
    _exit(EXIT_SUCCESS);
}

static void report_outcome(batch *run, const worker *slot) {
    cli_report_file(&run->report, slot->item, &slot->outcome);
    if (run->desc->task.done) run->desc->task.done(run->desc->task.user, slot->item, &slot->outcome);
}

static void report_unstarted(batch *run, worker *slot, const char *action, int cause) {
    reel_set_error(&slot->outcome.error, cause == ENOMEM ? REEL_NO_MEMORY : REEL_UNREADABLE, "%s: cannot %s: %s",
                   run->plan->items[slot->item].input, action, strerror(cause));
    report_outcome(run, slot);
}

/* `left` counts the files that have not been started, this one included. */
static void start_worker(batch *run, uint32_t item, uint32_t left) {
    worker *slot = run->workers;
    while (slot->process != 0) slot++;
    memset(slot, 0, sizeof *slot);
    slot->item = item;
    if (run->plan->items[item].error) {
        report_unstarted(run, slot, "read", run->plan->items[item].error);
        return;
    }
    /* The last files get threads for the cores that are about to fall idle. */
    uint32_t threads = (uint32_t)share_of(run->cores, left < run->worker_count ? left : run->worker_count);
    pid_t parent = getpid();
    fflush(NULL);
    pid_t process = fork();
    if (process == 0) work(run, slot, threads, parent);
    if (process < 0) {
        report_unstarted(run, slot, "start a process for it", errno);
        return;
    }
    slot->process = process;
    run->busy++;
}

static void explain_failure(const batch *run, worker *slot, int status) {
    reel_error *err = &slot->outcome.error;
    const char *input = run->plan->items[slot->item].input;
    slot->outcome.ok = false;
    if (slot->lacked_memory) {
        reel_set_error(err, REEL_NO_MEMORY,
                       "%s: it needs more memory than the limit of %s; raise --memory or lower --scale", input,
                       cli_format_size(run->memory).text);
    } else if (!slot->finished) {
        reel_set_error(err, REEL_UNSUPPORTED, "%s: the converter stopped: %s", input,
                       WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it ended without a result");
    } else if (err->status == REEL_UNWRITABLE) { /* The message names only the output. */
        reel_set_error(err, err->status, "%s: %s", input, err->message);
    }
}

static void finish_worker(batch *run, worker *slot, int status) {
    slot->process = 0;
    run->busy--;
    if (!slot->finished && cli_is_interrupted()) return;
    slot->lacked_memory |= slot->finished && !slot->outcome.ok && slot->outcome.error.status == REEL_NO_MEMORY;
    bool may_need_more = slot->lacked_memory || !slot->finished;
    if (may_need_more && run->worker_count > 1 && REEL_PUSH(NULL, &run->too_large, slot->item)) return;
    if (may_need_more || !slot->outcome.ok) explain_failure(run, slot, status);
    report_outcome(run, slot);
}

static void wait_for_worker(batch *run) {
    for (uint32_t i = 0; cli_is_interrupted() && i < run->worker_count; i++) {
        if (run->workers[i].process != 0) kill(run->workers[i].process, SIGTERM);
    }
    int status = 0;
    pid_t process = wait(&status);
    for (uint32_t i = 0; process > 0 && i < run->worker_count; i++) {
        if (run->workers[i].process == process) finish_worker(run, &run->workers[i], status);
    }
}

/* `items` are rows of the plan, or NULL for all. */
static void run_items(batch *run, const uint32_t *items, uint32_t count) {
    assert(run->worker_count > 0);
    for (uint32_t next = 0; run->busy > 0 || (next < count && !cli_is_interrupted());) {
        if (run->busy < run->worker_count && next < count && !cli_is_interrupted()) {
            start_worker(run, items ? items[next] : next, count - next);
            next++;
        } else {
            wait_for_worker(run);
        }
    }
}

int cli_run_batch(const cli_plan *plan, const cli_batch_desc *desc) {
    batch run = {.plan = plan,
                 .desc = desc,
                 .cores = desc->jobs ? desc->jobs : reel_count_cores(),
                 .memory = desc->memory ? desc->memory : default_memory()};
    run.worker_count = run.cores < plan->count ? run.cores : plan->count;
    if (run.worker_count > run.memory / LEAST_SHARE) run.worker_count = (uint32_t)(run.memory / LEAST_SHARE);
    if (run.worker_count == 0) run.worker_count = 1;
    size_t size = run.worker_count * sizeof(worker);
    run.workers = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (run.workers == MAP_FAILED || !cli_report_begin(&run.report, plan, desc->json)) {
        if (run.workers != MAP_FAILED) munmap(run.workers, size);
        reel_error err;
        reel_fail_memory(&err, NULL);
        return cli_error(&err);
    }
    signal(SIGCHLD, SIG_DFL); /* If it came ignored, wait() would never see a worker end. */
    cli_hold_interrupts();
    run_items(&run, NULL, plan->count);
    run.worker_count = 1;
    run_items(&run, run.too_large.items, run.too_large.count);
    int status = cli_report_end(&run.report);
    REEL_ARRAY_FREE(NULL, &run.too_large);
    munmap(run.workers, size);
    cli_release_interrupts();
    return status;
}
