/* --watch looks at the inputs again and again, which works on every file system, shared ones included. */
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "base/hash.h"
#include "cli/convert/batch.h"
#include "cli/convert/file.h"
#include "cli/report.h"

/* The states that the files were in at one look. A state stands for a path, a size and a time. */
typedef struct watched {
    REEL_ARRAY(uint64_t) states;
    reel_hash_index index;
} watched;

static uint64_t state_of(const cli_planned *item) {
    struct stat status = {0};
    stat(item->input, &status);
#ifdef __APPLE__
    struct timespec changed = status.st_ctimespec;
#else
    struct timespec changed = status.st_ctim; /* Unlike the time of modification, a copy cannot keep it. */
#endif
    int64_t facts[] = {status.st_size, (int64_t)status.st_ino, changed.tv_sec, changed.tv_nsec};
    uint64_t hash = reel_hash(facts, sizeof facts, 0);
    return reel_hash(item->output, strlen(item->output), reel_hash(item->input, strlen(item->input), hash));
}

static bool watched_has(const watched *set, uint64_t state) {
    for (uint32_t cursor = 0, row;
         set->states.count && (row = reel_hash_index_next(&set->index, state, &cursor)) != REEL_NONE;) {
        if (set->states.items[row] == state) return true;
    }
    return false;
}

static bool watched_add(watched *set, uint64_t state) {
    return REEL_PUSH(NULL, &set->states, state) && reel_hash_index_add(&set->index, NULL, state, set->states.count - 1);
}

static void watched_replace(watched *set, watched next) {
    REEL_ARRAY_FREE(NULL, &set->states);
    reel_hash_index_free(&set->index, NULL);
    *set = next;
}

typedef struct watcher {
    watched handled;
    watched changing; /* Seen once. A file is converted when it looks the same twice, so not while it is written. */
    bool started;
} watcher;

/* `due` borrows its rows from `plan`. */
static bool find_due(watcher *watch, const cli_plan *plan, cli_plan *due) {
    watched handled = {0}, changing = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < plan->count; i++) {
        uint64_t state = state_of(&plan->items[i]);
        if (watched_has(&watch->handled, state)) {
            ok = watched_add(&handled, state);
        } else if (watch->started && !watched_has(&watch->changing, state)) {
            ok = watched_add(&changing, state);
        } else {
            ok = watched_add(&handled, state) && REEL_PUSH(NULL, due, plan->items[i]);
        }
    }
    watched_replace(&watch->handled, handled);
    watched_replace(&watch->changing, changing);
    return ok;
}

/* A large archive is looked at less often, so that watching takes a tenth of a core at most. */
static void rest(double seconds_worked) {
    double seconds = seconds_worked > 0.02 ? seconds_worked * 10 : 0.2;
    struct timespec time = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
    nanosleep(&time, NULL);
}

int cli_watch(const cli_plan_desc *inputs, const cli_batch_desc *desc) {
    watcher watch = {0};
    for (bool ok = true; ok; watch.started = true) {
        double start = cli_now();
        cli_plan plan, due = {0};
        ok = cli_plan_batch(inputs, &plan) && find_due(&watch, &plan, &due);
        double seconds = cli_now() - start;
        if (ok && due.count > 0) cli_run_batch(&due, desc);
        if (ok && (due.count > 0 || !watch.started)) fputs("Watching for changes; Ctrl-C stops\n", stderr);
        REEL_ARRAY_FREE(NULL, &due);
        cli_plan_free(&plan);
        rest(seconds);
    }
    watched_replace(&watch.handled, (watched){0});
    watched_replace(&watch.changing, (watched){0});
    reel_error err;
    reel_fail_memory(&err, NULL);
    return cli_error(&err);
}
