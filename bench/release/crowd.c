/* 1,000 instances of a movie that take its animations in turn, out of phase. It uses only the released API. */
#include "crowd.h"

#include <stdio.h>
#include <stdlib.h>

#include "reel/animator.h"
#include "reel/catalog.h"

enum { CROWD_SIZE = 1000, FADE_FRAMES = 15, FRAME_MS = 16 };

typedef struct crowd {
    crowd_options options;
    reel_movie *movie;
    reel_controller *controller;
    reel_overrides *overrides;
    reel_draw_list *list;
    reel_animator *animators[CROWD_SIZE];
    reel_player *players[CROWD_SIZE];
    uint32_t runs, random;
} crowd;

static void require(bool ok) {
    if (ok) return;
    fprintf(stderr, "bench: the crowd failed\n");
    exit(1);
}

static double random_share(crowd *c) {
    c->random = c->random * 1664525u + 1013904223u;
    return (c->random >> 8) / 16777216.0;
}

/* The release precomputes only when it is told to, for a movie without pixels. */
static reel_movie *load_movie(const char *bundle) {
    reel_movie *movie = reel_movie_load(bundle, NULL, NULL);
    require(movie != NULL);
#ifdef CROWD_OF_RELEASE
    require(reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, NULL));
#endif
    return movie;
}

static void load(const char *bundle) {
    reel_movie_destroy(load_movie(bundle));
}

static void destroy(void *context) {
    crowd *c = context;
    for (uint32_t i = 0; i < CROWD_SIZE; i++) {
        reel_animator_destroy(c->animators[i]);
        reel_player_destroy(c->players[i]);
    }
    reel_draw_list_destroy(c->list);
    reel_overrides_destroy(c->overrides);
    reel_controller_destroy(c->controller);
    reel_movie_destroy(c->movie);
    free(c);
}

static bool note_first_name(void *user, const reel_part_info *info) {
    *(const char **)user = info->name;
    return !*info->name;
}

static bool dress(crowd *c) {
    const char *path = c->options.tint;
    if (!path && !c->options.skinned) return true;
    require((c->overrides = reel_overrides_create(c->movie, NULL, NULL)) != NULL);
    if (!path) {
        reel_names *skins = reel_movie_names(c->movie, REEL_NAMES_SKINS, REEL_NONE, NULL);
        bool chosen = skins && skins->count > 1 && reel_overrides_skin(c->overrides, NULL, skins->items[1], NULL);
        reel_names_destroy(skins);
        return chosen;
    }
    if (!*path) reel_pose_visit(&(reel_pose){.movie = c->movie}, note_first_name, (void *)&path);
    reel_color_transform pink = {{1, 0.5f, 0.5f, 1}, {0}};
    return reel_overrides_tint(c->overrides, reel_movie_find_part(c->movie, path, NULL), pink, NULL);
}

static void add_member(crowd *c, uint32_t i) {
    uint32_t animation = i % reel_movie_animation_count(c->movie), column = i % 40, row = i / 40;
    reel_matrix place = reel_matrix_at((float)column * 200, (float)row * 200, 1);
    if (c->options.animated) {
        reel_animator_desc desc = {.controller = c->controller, .smooth = c->options.smooth};
        reel_animator *animator = c->animators[i] = reel_animator_create(&desc, NULL);
        require(animator && reel_animator_set_overrides(animator, c->overrides, NULL) &&
                reel_animator_update(animator, 0, NULL));
        reel_animator_set_transform(animator, place);
        return;
    }
    reel_player *player = c->players[i] =
        reel_player_create(c->movie, &(reel_player_desc){.smooth = c->options.smooth}, NULL);
    require(player && reel_player_play_index(player, animation, NULL) &&
            reel_player_set_overrides(player, c->overrides, NULL));
    reel_player_seek(player, random_share(c) * 10 * reel_player_length(player));
    reel_player_set_transform(player, place);
}

static void *create(const char *bundle, const crowd_options *options) {
    crowd *c = calloc(1, sizeof *c);
    require(c != NULL);
    c->options = *options;
    c->movie = load_movie(bundle);
    c->controller = reel_controller_create(NULL, &(reel_controller_desc){.movie = c->movie}, NULL);
    c->list = reel_draw_list_create(NULL, NULL);
    require(c->controller && c->list);
    if (!dress(c)) {
        destroy(c);
        return NULL;
    }
    for (uint32_t i = 0; i < CROWD_SIZE; i++) add_member(c, i);
    return c;
}

/* Each fade begins as the last ends, so the cost of starting one is counted. */
static bool step_animator(crowd *c, uint32_t i, uint32_t frame) {
    if (i % FADE_FRAMES == frame) {
        uint32_t state = (i / FADE_FRAMES + c->runs + 1) % reel_movie_animation_count(c->movie);
        reel_switch_desc fade = {.state = reel_controller_state(c->controller, 0, state).name,
                                 .offset = random_share(c)};
        if (c->options.fade >= 0) {
            fade.duration = FADE_FRAMES * FRAME_MS;
            fade.mode = (reel_fade_mode)c->options.fade;
        }
        require(reel_animator_switch(c->animators[i], &fade, NULL) != 0);
    }
    return reel_animator_update(c->animators[i], FRAME_MS, NULL) && reel_animator_draw(c->animators[i], c->list);
}

static double run(void *context) {
    crowd *c = context;
    double quads = 0;
    for (uint32_t frame = 0; frame < FADE_FRAMES; frame++) {
        reel_draw_list_begin(c->list, NULL);
        if (!c->options.animated) require(reel_players_step(c->players, CROWD_SIZE, FRAME_MS, c->list, NULL));
        for (uint32_t i = 0; c->options.animated && i < CROWD_SIZE; i++) require(step_animator(c, i, frame));
        quads += reel_draw_list_data(c->list).quad_count;
    }
    c->runs++;
    return quads;
}

const crowd_calls crowd_module = {create, run, destroy, load};
