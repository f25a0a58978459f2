/* The job system of reel/threads.h. It uses POSIX threads, not GLib's, whose locks ThreadSanitizer cannot see. */
#include "reel/threads.h"

#ifdef _WIN32
#include "platform/windows/threads.h"
#else
#include <pthread.h>
#endif
#include <stdlib.h>

#include "base/error.h"
#include "platform/process.h"

/* One call of `run`. It lives on its caller's stack, and is listed while it has tasks that nobody has taken. */
typedef struct task_set {
    void (*task)(void *context, uint32_t index);
    void *context;
    uint32_t count, taken, done;
    struct task_set *next;
} task_set;

struct reel_threads {
    pthread_mutex_t lock;
    pthread_cond_t has_work, set_done;
    task_set *sets; /* Newest first, so that nested work finishes before more is begun. */
    bool stopping;
    uint32_t worker_count;
    pthread_t workers[];
};

/* Called and left with the lock held. */
static void run_next_task(reel_threads *threads, task_set *set) {
    uint32_t index = set->taken++;
    if (set->taken == set->count) {
        task_set **link = &threads->sets;
        while (*link != set) link = &(*link)->next;
        *link = set->next;
    }
    pthread_mutex_unlock(&threads->lock);
    set->task(set->context, index);
    pthread_mutex_lock(&threads->lock);
    if (++set->done == set->count) pthread_cond_broadcast(&threads->set_done);
}

static void *work(void *user) {
    reel_threads *threads = user;
    pthread_mutex_lock(&threads->lock);
    while (!threads->stopping) {
        if (threads->sets) {
            run_next_task(threads, threads->sets);
        } else {
            pthread_cond_wait(&threads->has_work, &threads->lock);
        }
    }
    pthread_mutex_unlock(&threads->lock);
    return NULL;
}

static void run_tasks(void *user, void (*task)(void *context, uint32_t index), void *context, uint32_t count) {
    reel_threads *threads = user;
    if (count == 0) return;
    pthread_mutex_lock(&threads->lock);
    task_set set = {task, context, count, 0, 0, threads->sets};
    threads->sets = &set;
    pthread_cond_broadcast(&threads->has_work);
    while (set.taken < count) run_next_task(threads, &set);
    while (set.done < count) pthread_cond_wait(&threads->set_done, &threads->lock);
    pthread_mutex_unlock(&threads->lock);
}

reel_threads *reel_threads_create(uint32_t count, reel_error *err) {
    if (count == 0) count = reel_count_cores();
    reel_threads *threads = calloc(1, sizeof *threads + count * sizeof *threads->workers);
    if (!threads) {
        reel_fail_memory(err, NULL);
        return NULL;
    }
    pthread_mutex_init(&threads->lock, NULL);
    pthread_cond_init(&threads->has_work, NULL);
    pthread_cond_init(&threads->set_done, NULL);
    /* Fewer threads than were asked for still do all the work. */
    while (threads->worker_count + 1 < count &&
           pthread_create(&threads->workers[threads->worker_count], NULL, work, threads) == 0) {
        threads->worker_count++;
    }
    return threads;
}

void reel_threads_destroy(reel_threads *threads) {
    if (!threads) return;
    pthread_mutex_lock(&threads->lock);
    threads->stopping = true;
    pthread_cond_broadcast(&threads->has_work);
    pthread_mutex_unlock(&threads->lock);
    for (uint32_t i = 0; i < threads->worker_count; i++) pthread_join(threads->workers[i], NULL);
    pthread_cond_destroy(&threads->set_done);
    pthread_cond_destroy(&threads->has_work);
    pthread_mutex_destroy(&threads->lock);
    free(threads);
}

reel_jobs reel_threads_jobs(reel_threads *threads) {
    return (reel_jobs){run_tasks, threads, threads->worker_count + 1};
}
