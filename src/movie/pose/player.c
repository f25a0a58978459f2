/* The player of reel/player.h: a clock over one animation, which collects its events and draws its pose. */
#include "reel/player.h"

#include <math.h>

#include "base/error.h"
#include "movie/pose/events.h"
#include "movie/pose/instance.h"

enum { PLAYER_DEFAULT_EVENTS = 32, PLAYER_MOST_EVENTS = 1 << 20 };

struct reel_player {
    reel_pose pose; /* It is `once` if the player does not loop, or if the animation leaves for another. */
    reel_matrix transform;
    double speed;
    float alpha;
    bool paused, looping;
    bool starting; /* An event exactly at the present time is still to come. */
    bool has_events, overflowed;
    uint32_t event_count, max_events;
    reel_allocator allocator;
    reel_player_event events[];
};

static bool player_has_animation(const reel_player *player) {
    return player->pose.animation != REEL_NONE;
}

static reel_playhead player_playhead(const reel_player *player) {
    return player_has_animation(player) ? reel_pose_playhead(&player->pose) : reel_playhead_plain(0);
}

double reel_player_length(const reel_player *player) {
    const reel_movie *movie = player->pose.movie;
    if (!player_has_animation(player) || reel_pose_is_empty(&player->pose)) return 0;
    return reel_movie_tick_time(movie, player_playhead(player).pass);
}

static void player_set_time(reel_player *player, double ms) {
    if (player->pose.once) ms = fmin(fmax(ms, 0), reel_player_length(player));
    if (isfinite(ms)) player->pose.time = ms;
}

static void player_start(reel_player *player, uint32_t animation) {
    player->pose.animation = animation;
    player->pose.once = !player->looping || player_playhead(player).next != REEL_NONE;
    player->pose.time = player->speed < 0 ? reel_player_length(player) : 0;
    player->has_events = player->max_events > 0 && reel_pose_has_events(&player->pose);
    player->paused = false;
    player->starting = true;
    /* The end of a loop is the start of the next, which is not to show. */
    if (player->speed < 0 && !player->pose.once)
        player->pose.time -= reel_movie_tick_time(player->pose.movie, 1) / 1024;
}

reel_player *reel_player_create(const reel_movie *movie, const reel_player_desc *desc, reel_error *err) {
    reel_player_desc options = desc ? *desc : (reel_player_desc){0};
    if (!movie) {
        reel_fail(err, REEL_BAD_VALUE, "a player needs a movie");
        return NULL;
    }
    if ((unsigned)options.root > REEL_ROOT_KEEP || options.max_events > PLAYER_MOST_EVENTS) {
        reel_fail(err, REEL_BAD_VALUE, "%s: a player's root must be a reel_root, and its max_events at most %d",
                  reel_movie_name(movie), PLAYER_MOST_EVENTS);
        return NULL;
    }
    uint32_t animation = reel_movie_default_animation(movie);
    if (options.animation) {
        animation = reel_movie_find_animation(movie, options.animation, err);
        if (animation == REEL_NONE) return NULL;
    }
    uint32_t max_events = options.max_events ? options.max_events : PLAYER_DEFAULT_EVENTS;
    if (!movie->index->has_events) max_events = 0;
    reel_player *player = reel_allocate(&options.allocator, 1, sizeof *player + max_events * sizeof *player->events);
    if (!player) {
        reel_fail_memory(err, reel_movie_name(movie));
        return NULL;
    }
    player->transform = reel_matrix_identity();
    player->pose = (reel_pose){.movie = movie,
                               .root = options.root,
                               .transform = &player->transform,
                               .smooth = options.smooth,
                               .no_scripts = options.no_scripts};
    player->speed = 1;
    player->alpha = 1;
    player->looping = !options.once;
    player->max_events = max_events;
    player->allocator = options.allocator;
    player_start(player, animation);
    return player;
}

void reel_player_destroy(reel_player *player) {
    if (!player) return;
    reel_allocator allocator = player->allocator;
    reel_free(&allocator, player);
}

bool reel_player_play(reel_player *player, const char *animation, reel_error *err) {
    uint32_t index = reel_movie_find_animation(player->pose.movie, animation, err);
    return index != REEL_NONE && reel_player_play_index(player, index, err);
}

bool reel_player_play_index(reel_player *player, uint32_t animation, reel_error *err) {
    const reel_movie *movie = player->pose.movie;
    if (!reel_movie_animation(movie, animation).name) {
        return reel_fail(err, REEL_UNKNOWN_ANIMATION, "%s: there is no animation %u: it has %u", reel_movie_name(movie),
                         (unsigned)animation, (unsigned)movie->root_animation_count);
    }
    player_start(player, animation);
    return true;
}

static bool player_keep_event(void *user, const reel_player_event *event) {
    reel_player *player = user;
    if (player->event_count == player->max_events) return false;
    player->events[player->event_count++] = *event;
    return true;
}

/* An event lies at the start of its frame, and fires when the playhead starts on it or arrives at it. */
static void player_collect_events(reel_player *player, double before) {
    double from = reel_movie_ticks(player->pose.movie, before);
    double to = reel_movie_ticks(player->pose.movie, player->pose.time);
    bool forwards = to >= from;
    int64_t step = forwards ? 1 : -1;
    int64_t first = forwards ? reel_ticks_floor(from) : -reel_ticks_floor(-from);
    int64_t last = forwards ? reel_ticks_floor(to) : -reel_ticks_floor(-to);
    if (!player->starting || (double)first != from) first += step;
    if ((last - first) * step < 0) return;
    player->overflowed = !reel_pose_events(&player->pose, first, last, player_keep_event, player);
}

/* A host's clock that runs backwards in unsigned arithmetic gives a step of 1.8e19 ms, after which no frame's step
 * would change the time. So whole passes are dropped from a time of centuries, leaving enough to stay past any lead-in.
 */
static void player_drop_passes(reel_player *player) {
    const double most_ms = 1e13;
    double time = player->pose.time;
    if (fabs(time) <= most_ms) return;
    double length = reel_player_length(player) > 0 ? reel_player_length(player) : 1,
           span = length * ceil(most_ms / 100 / length);
    player_set_time(player, copysign(span, time) + fmod(time, span));
}

void reel_player_update(reel_player *player, double ms) {
    player_drop_passes(player);
    player->event_count = 0;
    player->overflowed = false;
    double before = player->pose.time, step = ms * player->speed;
    if (player->paused || !isfinite(step)) return;
    player_set_time(player, before + step);
    if (player->has_events) player_collect_events(player, before);
    player->starting = false;
}

void reel_player_seek(reel_player *player, double ms) {
    if (!isfinite(ms)) return;
    player_set_time(player, ms);
    player->starting = true;
}

void reel_player_seek_frame(reel_player *player, uint32_t frame) {
    reel_player_seek(player, reel_movie_tick_time(player->pose.movie, frame));
}

void reel_player_set_paused(reel_player *player, bool paused) {
    player->paused = paused;
}

void reel_player_set_looping(reel_player *player, bool looping) {
    reel_playhead playhead = player_playhead(player);
    if (!looping && !player->pose.once && playhead.cycle > 0) {
        double loop_length = reel_movie_tick_time(player->pose.movie, playhead.cycle);
        player->pose.time -= (double)reel_player_loops(player) * loop_length;
    }
    player->looping = looping;
    player->pose.once = !looping || playhead.next != REEL_NONE;
    player_set_time(player, player->pose.time);
}

void reel_player_set_speed(reel_player *player, double speed) {
    if (isfinite(speed)) player->speed = speed;
}

void reel_player_set_smooth(reel_player *player, bool smooth) {
    player->pose.smooth = smooth;
}

bool reel_player_paused(const reel_player *player) {
    return player->paused;
}

bool reel_player_looping(const reel_player *player) {
    return player->looping;
}

double reel_player_speed(const reel_player *player) {
    return player->speed;
}

uint32_t reel_player_animation(const reel_player *player) {
    return player->pose.animation;
}

double reel_player_time(const reel_player *player) {
    return player->pose.time;
}

uint32_t reel_player_frame(const reel_player *player) {
    return reel_pose_frame(&player->pose);
}

int64_t reel_player_loops(const reel_player *player) {
    reel_playhead playhead = player_playhead(player);
    if (player->pose.once || playhead.cycle == 0 || reel_player_length(player) == 0) return 0;
    int64_t tick = reel_ticks_floor(reel_movie_ticks(player->pose.movie, player->pose.time));
    if (tick >= 0 && tick < playhead.pass) return 0;
    int64_t since = tick - playhead.pass;
    return (since - reel_wrap_ticks(since, playhead.cycle)) / playhead.cycle + 1;
}

static bool player_is_at_end(const reel_player *player) {
    const reel_movie *movie = player->pose.movie;
    return reel_movie_ticks(movie, player->pose.time) >= reel_movie_ticks(movie, reel_player_length(player));
}

bool reel_player_finished(const reel_player *player) {
    if (!player->pose.once) return false;
    return player->speed < 0 ? reel_movie_ticks(player->pose.movie, player->pose.time) <= 0 : player_is_at_end(player);
}

const char *reel_player_next(const reel_player *player) {
    uint32_t next = player_playhead(player).next;
    return next != REEL_NONE && player_is_at_end(player) ? reel_movie_animation(player->pose.movie, next).name : NULL;
}

reel_player_event_list reel_player_events(const reel_player *player) {
    return (reel_player_event_list){player->events, player->event_count, player->overflowed};
}

void reel_player_set_transform(reel_player *player, reel_matrix transform) {
    if (reel_matrix_is_finite(&transform)) player->transform = transform;
}

void reel_player_set_alpha(reel_player *player, float alpha) {
    if (isfinite(alpha)) player->alpha = alpha;
}

bool reel_player_set_overrides(reel_player *player, const reel_overrides *overrides, reel_error *err) {
    if (overrides && overrides->movie != player->pose.movie) {
        return reel_fail(err, REEL_BAD_VALUE, "%s: these overrides were made for another movie",
                         reel_movie_name(player->pose.movie));
    }
    player->pose.overrides = overrides;
    /* They may come to swap in a symbol that has events. */
    player->has_events = player->max_events > 0 && reel_pose_has_events(&player->pose);
    return true;
}

reel_pose reel_player_pose(const reel_player *player) {
    return player->pose;
}

bool reel_player_draw(const reel_player *player, reel_draw_list *list) {
    return reel_pose_draw(&player->pose, player->alpha, list);
}

reel_rect reel_player_bounds(const reel_player *player) {
    return reel_pose_bounds(&player->pose);
}

reel_rect reel_player_animation_bounds(const reel_player *player) {
    return reel_pose_animation_bounds(&player->pose);
}
