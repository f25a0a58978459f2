/* What an object shows: where its picture stands on the stage, and the playing of a movie. */
#include <math.h>
#include <string.h>

#include "movie/pose/build.h"
#include "reel/catalog.h"
#include "stage/stage.h"

/* An animator drops the rest of an update after some thousands of loops. This many updates cover hours of even the
 * shortest loop, and keep a seek to an absurd time from hanging. */
enum { FIGURE_MAX_UPDATES = 64 };
enum { FIGURE_MAX_SYMBOLS = 64, FIGURE_MAX_SIZE_RATIO = 4 };

/* A library is a SWF whose root draws nothing, so it is measured by its exported symbols. There may be thousands, and
 * the first few are the character's. One that is much larger than the very first is an effect or a backdrop, and is
 * left out so that the character does not shrink to make room for it. */
static reel_rect figure_library_bounds(const reel_movie *movie, uint64_t *budget) {
    reel_rect bounds = {0};
    float most = 0;
    for (uint32_t i = 0; i < reel_movie_suggested_count(movie) && i < FIGURE_MAX_SYMBOLS; i++) {
        reel_pose pose = {.movie = movie, .animation = reel_movie_suggested_animation(movie, i)};
        reel_rect own = reel_pose_animation_bounds_within(&pose, budget);
        float side = fmaxf(own.width, own.height);
        if (most == 0) most = side * FIGURE_MAX_SIZE_RATIO;
        if (side <= most) bounds = reel_rect_union(bounds, own);
    }
    return bounds;
}

reel_rect reel_stage_movie_bounds(const reel_movie *movie) {
    reel_rect bounds = {0};
    uint64_t budget = reel_bounds_budget(movie);
    for (uint32_t i = 0; i < reel_movie_animation_count(movie); i++) {
        reel_pose pose = {.movie = movie, .animation = i};
        bounds = reel_rect_union(bounds, reel_pose_animation_bounds_within(&pose, &budget));
    }
    return reel_rect_is_empty(bounds) ? figure_library_bounds(movie, &budget) : bounds;
}

double reel_stage_fit(reel_rect bounds, reel_place place) {
    if (reel_rect_is_empty(bounds)) return 1;
    double across = REEL_STAGE_WIDTH / (double)bounds.width, down = REEL_STAGE_HEIGHT / (double)bounds.height;
    return place == REEL_PLACE_BACKGROUND ? fmax(across, down) : fmin(across, down);
}

reel_matrix reel_figure_matrix(const reel_figure *figure, const reel_transform *transform) {
    reel_rect bounds = figure->picture.bounds;
    float scale = (float)fmin(reel_stage_fit(bounds, figure->place), 1e9);
    float half_width = bounds.width * scale / 2, half_height = bounds.height * scale / 2;
    reel_point center = {REEL_STAGE_WIDTH / 2.0f, REEL_STAGE_HEIGHT - half_height};
    if (figure->place == REEL_PLACE_LEFT) center.x = half_width;
    if (figure->place == REEL_PLACE_RIGHT) center.x = REEL_STAGE_WIDTH - half_width;
    if (figure->place == REEL_PLACE_LEFT13) center.x = REEL_STAGE_WIDTH / 3.0f;
    if (figure->place == REEL_PLACE_RIGHT13) center.x = REEL_STAGE_WIDTH * 2 / 3.0f;
    if (figure->place == REEL_PLACE_LEFT14) center.x = REEL_STAGE_WIDTH / 4.0f;
    if (figure->place == REEL_PLACE_RIGHT14) center.x = REEL_STAGE_WIDTH * 3 / 4.0f;
    if (figure->place == REEL_PLACE_BACKGROUND) center.y = REEL_STAGE_HEIGHT / 2.0f;

    reel_matrix centered = reel_matrix_at(-bounds.x * scale - half_width, -bounds.y * scale - half_height, scale);
    reel_matrix moved = reel_matrix_multiply(reel_matrix_at(center.x, center.y, 1), reel_transform_matrix(transform));
    return reel_matrix_multiply(moved, centered);
}

static reel_rect figure_picture_bounds(const reel_picture *picture) {
    if (picture->movie) return reel_stage_movie_bounds(picture->movie);
    reel_pixels pixels = picture->texture ? reel_texture_pixels(picture->texture) : (reel_pixels){0};
    return (reel_rect){0, 0, (float)pixels.width, (float)pixels.height};
}

bool reel_figure_init(reel_figure *figure, const reel_object_desc *desc, double now, const reel_allocator *allocator,
                      reel_error *err) {
    if ((unsigned)desc->place > REEL_PLACE_RIGHT14) return reel_fail(err, REEL_BAD_VALUE, "there is no such place");
    *figure = (reel_figure){.picture = desc->picture, .movie_time = now, .place = desc->place};
    reel_picture *picture = &figure->picture;
    if (reel_rect_is_empty(picture->bounds)) picture->bounds = figure_picture_bounds(picture);
    if (!picture->movie) return true;
    reel_animator_desc animator = {.movie = picture->movie, .smooth = picture->smooth, .allocator = *allocator};
    figure->animator = reel_animator_create(&animator, err);
    if (!figure->animator) return false;
    const char *motion = desc->motion;
    if (!motion) motion = reel_movie_animation(picture->movie, reel_movie_default_animation(picture->movie)).name;
    return !motion || reel_figure_set_motion(figure, now, motion, 0, err);
}

void reel_figure_release(reel_figure *figure) {
    reel_animator_destroy(figure->animator);
    reel_overrides_destroy(figure->skins);
}

void reel_figure_swap(reel_figure *figure, reel_picture picture, double now) {
    if (picture.movie || figure->picture.movie) return;
    if (reel_rect_is_empty(picture.bounds)) picture.bounds = figure_picture_bounds(&picture);
    figure->fading = figure->picture;
    figure->fading_until = now + REEL_SWAP_MS;
    figure->picture = picture;
}

bool reel_choose_skins(reel_overrides *overrides, const char *skins, const reel_allocator *allocator, reel_error *err) {
    char *text = reel_copy_string(allocator, strcmp(skins, "none") == 0 ? "" : skins);
    bool ok = text || reel_fail_memory(err, NULL);
    for (char *choice = text, *next; ok && *choice; choice = next) {
        char *end = choice + strcspn(choice, " ,");
        next = end + (*end != '\0');
        *end = '\0';
        char *equals = strrchr(choice, '=');
        if (equals) *equals = '\0';
        if (end > choice)
            ok = reel_overrides_skin(overrides, equals ? choice : NULL, equals ? equals + 1 : choice, err);
    }
    reel_free(allocator, text);
    return ok;
}

bool reel_figure_set_skins(reel_figure *figure, const char *skins, const reel_allocator *allocator, reel_error *err) {
    if (!figure->skins) {
        figure->skins =
            reel_overrides_create(figure->picture.movie, &(reel_overrides_desc){.allocator = *allocator}, err);
    }
    if (!figure->skins || !reel_animator_set_overrides(figure->animator, figure->skins, err)) return false;
    reel_overrides_reset(figure->skins);
    return reel_choose_skins(figure->skins, skins, allocator, err);
}

void reel_figure_advance(reel_figure *figure, double now) {
    double left = now - figure->movie_time;
    figure->movie_time = now;
    for (int i = 0; i < FIGURE_MAX_UPDATES; i++) {
        double before = reel_animator_time(figure->animator);
        reel_animator_update(figure->animator, left, NULL); /* A failure only loses its events. */
        left -= reel_animator_time(figure->animator) - before;
        if (left < 1e-3) return;
    }
}

bool reel_figure_set_motion(reel_figure *figure, double now, const char *motion, double fade_ms, reel_error *err) {
    if (!figure->picture.movie) return reel_fail(err, REEL_BAD_VALUE, "only a movie has motions");
    uint32_t animation = reel_movie_find_animation(figure->picture.movie, motion ? motion : "", err);
    if (animation == REEL_NONE) return false;
    if (now > figure->movie_time) reel_figure_advance(figure, now);
    const char *state = reel_movie_animation(figure->picture.movie, animation).name;
    return reel_animator_cross_fade(figure->animator, state, fade_ms, err) != 0;
}
