/* reel_players_step(): updates and draws many players on the host's threads. Each thread takes a share of the players
 * and draws into a worker list, and the lists are then joined in order. */
#include <string.h>

#include "base/jobs.h"
#include "draw/draw_list.h"
#include "reel/player.h"

/* A share needs enough players to be worth handing to another thread and copying back. */
enum { CROWD_LEAST_SHARE = 32, CROWD_MOST_SHARES = 64 };
/* A player is fetched from memory while those before it are drawn. */
enum { CROWD_PLAYERS_AHEAD = 2 };

typedef struct crowd_work {
    reel_player *const *players;
    size_t count;
    double ms;
    reel_draw_list *lists[CROWD_MOST_SHARES]; /* The first is the caller's own. */
    uint32_t first_quads[CROWD_MOST_SHARES];
    uint32_t shares;
} crowd_work;

static size_t crowd_share_start(size_t count, uint32_t share, uint32_t shares) {
    return (size_t)((uint64_t)count * share / shares);
}

static void crowd_step_share(void *context, uint32_t share) {
    const crowd_work *work = context;
    size_t end = crowd_share_start(work->count, share + 1, work->shares);
    for (size_t i = crowd_share_start(work->count, share, work->shares); i < end; i++) {
        if (i + CROWD_PLAYERS_AHEAD < end)
            reel_prefetch(work->players[i + CROWD_PLAYERS_AHEAD], 2 * (size_t)REEL_CACHE_LINE);
        reel_player_update(work->players[i], work->ms);
        if (work->lists[share]) reel_player_draw(work->players[i], work->lists[share]);
    }
}

/* Copies the worker lists' quads into the caller's list. Each task copies a slice of every list, so that all threads
 * have work. */
static void crowd_copy_share(void *context, uint32_t share) {
    const crowd_work *work = context;
    for (uint32_t i = 1; i < work->shares; i++) {
        const reel_draw_list *worker_list = work->lists[i];
        size_t start = crowd_share_start(worker_list->quads.count, share, work->shares);
        size_t end = crowd_share_start(worker_list->quads.count, share + 1, work->shares);
        if (start == end) continue;
        memcpy(work->lists[0]->quads.items + work->first_quads[i] + start, worker_list->quads.items + start,
               (end - start) * sizeof(reel_quad));
    }
}

bool reel_players_step(reel_player *const *players, size_t count, double ms, reel_draw_list *list,
                       const reel_jobs *jobs) {
    size_t shares = reel_jobs_threads(jobs);
    if (shares > CROWD_MOST_SHARES) shares = CROWD_MOST_SHARES;
    if (shares > count / CROWD_LEAST_SHARE) shares = count / CROWD_LEAST_SHARE;
    crowd_work work = {.players = players, .count = count, .ms = ms, .shares = shares > 1 ? (uint32_t)shares : 1};
    if (list && reel_draw_begin_worker_lists(list, work.shares - 1)) {
        work.lists[0] = list;
        for (uint32_t i = 1; i < work.shares; i++) work.lists[i] = list->worker_lists.items[i - 1].list;
    }
    reel_jobs_run(jobs, crowd_step_share, &work, work.shares);
    if (!list || list->failed) return !list;
    for (uint32_t i = 1; i < work.shares; i++) work.first_quads[i] = reel_draw_append_but_quads(list, work.lists[i]);
    if (!list->failed) reel_jobs_run(jobs, crowd_copy_share, &work, work.shares);
    return !list->failed;
}
