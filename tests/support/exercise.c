#include "support/exercise.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "reel/catalog.h"
#include "reel/cpu.h"
#include "reel/player.h"
#include "reel/sound.h"

enum { SIDE = 32, MAX_PAGE_SIDE = 256, MOST_ANIMATIONS = 3, MOST_FRAMES_MEASURED = 64, PRECOMPUTE_BYTES = 20000 };

reel_movie_desc test_small_movie_desc(void) {
    return (reel_movie_desc){.limits = {.max_bytes = 1 << 20, .max_parts = 500, .max_image_side = MAX_PAGE_SIDE},
                             .max_texture_bytes = 1 << 20};
}

static void fill_pages(reel_movie *movie) {
    static uint8_t grey[MAX_PAGE_SIDE * MAX_PAGE_SIDE * 4];
    if (!grey[0]) memset(grey, 0xc0, sizeof grey);
    for (uint32_t i = 0; i < reel_movie_page_count(movie); i++) {
        reel_texture *page = reel_movie_page(movie, i);
        reel_pixels size = reel_texture_pixels(page);
        reel_texture_set_pixels(page, &(reel_pixels){grey, size.width, size.height, .premultiplied = true}, NULL);
    }
}

static void ask_everything(const reel_movie *movie) {
    for (int kind = REEL_NAMES_INSTANCES; kind <= REEL_NAMES_SKINS; kind++) {
        reel_names_destroy(reel_movie_names(movie, (reel_name_kind)kind, REEL_NONE, NULL));
    }
    for (uint32_t i = 0; i < reel_movie_symbol_count(movie); i++) {
        if (!reel_movie_symbol(movie, i).name) abort();
    }
    reel_error err;
    reel_movie_find_animation(movie, "none of them", &err);
}

/* A host uses a cue as it is, so it must name a file and a part of it that can be played. */
static void check_sound_cues(const reel_movie *movie, reel_player_event_list events) {
    for (uint32_t i = 0; i < events.count; i++) {
        reel_sound_cue cue;
        if (!reel_movie_sound_cue(movie, events.items[i].name, &cue)) continue;
        bool can_play = cue.plays > 0 && cue.volume >= 0 && cue.volume <= 1 && cue.start >= 0 && cue.start <= cue.end;
        if (!can_play || cue.command > REEL_SOUND_STOP || !reel_movie_sound(movie, cue.sound).file) abort();
    }
}

static void play(const reel_movie *movie, uint32_t index, reel_draw_list *list, reel_cpu_renderer *renderer) {
    static const double frames[] = {0, 1.5, 1000};
    static uint8_t target[SIDE * SIDE * 4];
    reel_animation_info animation = reel_movie_animation(movie, index);
    reel_player_desc desc = {.animation = animation.name, .smooth = index % 2 == 0};
    reel_player *player = reel_player_create(movie, &desc, NULL);
    if (!player) return;
    if (animation.frame_count <= MOST_FRAMES_MEASURED) reel_player_animation_bounds(player);
    reel_matrix camera = reel_matrix_at(0, 0, 0.4f);
    for (size_t i = 0; i < REEL_COUNT(frames); i++) {
        reel_player_update(player, frames[i] * 1000 / reel_movie_frame_rate(movie));
        check_sound_cues(movie, reel_player_events(player));
        /* Whole frames without a view are drawn from what was precomputed. */
        reel_draw_list_begin(list, &(reel_view){&camera, {0, 0, i == 0 ? 0 : SIDE, SIDE}});
        reel_player_draw(player, list);
        reel_cpu_draw(renderer, list, &(reel_pixels){target, SIDE, SIDE, .premultiplied = true}, NULL);
    }
    reel_player_destroy(player);
}

void test_exercise_movie(reel_movie *movie) {
    fill_pages(movie);
    ask_everything(movie);
    reel_movie_precompute(movie, PRECOMPUTE_BYTES, NULL);
    reel_draw_list *list = reel_draw_list_create(NULL, NULL);
    reel_cpu_renderer *renderer = reel_cpu_create(NULL, NULL);
    for (uint32_t i = 0; list && renderer && i < reel_movie_animation_count(movie) && i < MOST_ANIMATIONS; i++) {
        play(movie, i, list, renderer);
    }
    uint32_t symbols = reel_movie_animation_count(movie) + 1;
    for (uint32_t i = symbols;
         list && renderer && i < reel_movie_playable_count(movie) && i - symbols < MOST_ANIMATIONS; i++) {
        play(movie, i, list, renderer);
        reel_movie_find_animation(movie, reel_movie_animation(movie, i).name, NULL);
        reel_movie_early_stop(movie, i);
    }
    reel_cpu_destroy(renderer);
    reel_draw_list_destroy(list);
}
