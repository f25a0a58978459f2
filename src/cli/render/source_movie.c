/* One animation of a movie, for `reel render`. */
#include <stdlib.h>

#include "cli/input.h"
#include "cli/render/source.h"
#include "cli/report.h"
#include "movie/strays.h"
#include "reel/player.h"

typedef struct movie_source {
    reel_movie *movie;
    reel_player *player;
    reel_overrides *overrides;
} movie_source;

static bool draw(void *state, double ms, reel_draw_list *list, reel_error *err) {
    movie_source *source = state;
    reel_player_seek(source->player, ms);
    return reel_player_draw(source->player, list) || reel_fail_memory(err, NULL);
}

/* Clips inside the animation play on, so a later loop may differ from the first. */
static bool measure(void *state, double start, double step, uint32_t count, reel_rect *bounds, reel_error *err) {
    movie_source *source = state;
    (void)err;
    uint32_t first_pass = reel_movie_animation(source->movie, reel_player_animation(source->player)).frame_count;
    reel_strays strays = {.scale = 1, .ordinary = *bounds, .frames = first_pass};
    for (uint32_t i = 0; i < count; i++) {
        reel_player_seek(source->player, start + i * step);
        reel_rect frame = reel_player_bounds(source->player);
        reel_strays_add_frame(&strays, frame);
        *bounds = reel_rect_union(*bounds, frame);
    }
    *bounds = reel_without_strays(&strays, *bounds);
    return true;
}

static void close_source(void *state) {
    movie_source *source = state;
    if (!source) return;
    reel_player_destroy(source->player);
    reel_overrides_destroy(source->overrides);
    reel_movie_destroy(source->movie);
    free(source);
}

/* Returns the index of the animation, or REEL_NONE. */
static uint32_t choose_animation(const reel_movie *movie, const char *name, const char *path, reel_error *err) {
    if (name) return reel_movie_find_animation(movie, name, err);
    uint32_t index = reel_movie_default_animation(movie);
    if (index == REEL_NONE)
        reel_set_error(err, REEL_UNKNOWN_ANIMATION, "%s: it has no animation to draw; see reel info", path);
    return index;
}

/* Returns NULL on failure. */
static movie_source *open_source(const cli_args *args, const char *path, const reel_convert_desc *convert,
                                 const reel_player_desc *play, reel_error *err) {
    movie_source *source = calloc(1, sizeof *source);
    if (!source) reel_fail_memory(err, path);
    if (source && (source->movie = cli_open_movie(path, convert, err)) &&
        choose_animation(source->movie, play->animation, path, err) != REEL_NONE &&
        (source->player = reel_player_create(source->movie, play, err)) &&
        (source->overrides = cli_read_overrides(args, source->movie, err)) &&
        reel_player_set_overrides(source->player, source->overrides, err)) {
        return source;
    }
    close_source(source);
    return NULL;
}

int cli_open_movie_source(cli_args *args, const cli_source_desc *desc, cli_source *source) {
    reel_convert_desc convert = cli_read_swf_options(args);
    convert.scale = desc->scale;
    convert.jobs = desc->jobs;
    convert.prune = true;
    convert.keep_animation = cli_text(args, "animation");
    reel_player_desc play = {
        .animation = cli_text(args, "animation"),
        .root = (reel_root)cli_choice(args, "root", convert.whole_movie ? REEL_ROOT_KEEP : REEL_ROOT_AUTO),
        .smooth = cli_has(args, "smooth"),
        .no_scripts = convert.no_scripts,
    };
    if (play.animation && convert.whole_movie) cli_misuse(args, "give --animation or --whole-movie, not both");
    if (args->misused) return CLI_BAD_USAGE;

    reel_error err;
    movie_source *state = open_source(args, desc->path, &convert, &play, &err);
    if (!state && err.status == REEL_UNKNOWN_PART) {
        /* The part may belong to another action, and have been pruned. The warnings have been given already. */
        reel_convert_desc whole = convert;
        whole.prune = false;
        whole.warnings = (reel_warnings){0};
        state = open_source(args, desc->path, &whole, &play, &err);
    }
    if (!state) return cli_error(&err);
    if (convert.whole_movie && reel_movie_animation_count(state->movie) > 1) {
        reel_warn(&convert.warnings, REEL_UNSUPPORTED,
                  "%s: this bundle was not converted with --whole-movie, so its first animation is drawn", desc->path);
    }
    *source = (cli_source){.bounds = reel_player_animation_bounds(state->player),
                           .length = reel_player_length(state->player),
                           .frame_rate = reel_movie_frame_rate(state->movie),
                           .draw = draw,
                           .measure = measure,
                           .close = close_source,
                           .state = state};
    return CLI_OK;
}
