/* reel info: finding out. */
#include "cli/info/info.h"

#include <stdlib.h>
#include <string.h>

#include "cli/input.h"
#include "cli/report.h"
#include "reel/pose.h"
#include "reel/threads.h"

static void collect_warning(void *user, const reel_error *warning) {
    cli_info *info = user;
    char *text = strdup(warning->message);
    if (text && !REEL_PUSH(NULL, &info->warnings, text)) free(text);
}

static uint32_t count_plain_labels(const reel_movie *movie, uint32_t symbol) {
    reel_symbol_info sprite = reel_movie_symbol(movie, symbol);
    uint32_t count = 0;
    for (uint32_t i = 0; !sprite.is_skin_slot && i < sprite.label_count; i++) {
        count += !reel_movie_symbol_label(movie, symbol, i).is_event;
    }
    return count;
}

/* Where the root has no labels or is empty, the animations are usually in the sprite that has the most. */
static uint32_t find_better_root(const reel_movie *movie) {
    uint32_t animations = reel_movie_animation_count(movie), best = REEL_NONE, most = 0;
    if (animations > 1 || (animations == 1 && strcmp(reel_movie_animation(movie, 0).name, "default") != 0)) return best;
    for (uint32_t i = 0; i < reel_movie_symbol_count(movie); i++) {
        uint32_t count = count_plain_labels(movie, i);
        if (count <= most) continue;
        most = count;
        best = i;
    }
    return best;
}

static bool find_skin_slots(cli_info *info, reel_error *err) {
    for (uint32_t i = 0; i < reel_movie_symbol_count(info->movie); i++) {
        reel_symbol_info symbol = reel_movie_symbol(info->movie, i);
        if (!symbol.is_skin_slot) continue;
        if (!REEL_PUSH(NULL, &info->slots, (cli_skin_slot){.symbol = symbol})) return reel_fail_memory(err, NULL);
        cli_skin_slot *slot = &info->slots.items[info->slots.count - 1];
        slot->instances = reel_movie_names(info->movie, REEL_NAMES_INSTANCES, i, err);
        slot->skins = reel_movie_names(info->movie, REEL_NAMES_SKINS, i, err);
        if (!slot->instances || !slot->skins) return false;
    }
    return true;
}

static bool measure_animations(cli_info *info, reel_error *err) {
    uint32_t count = reel_movie_animation_count(info->movie);
    info->bounds = reel_allocate(NULL, count, sizeof *info->bounds);
    if (!info->bounds) return reel_fail_memory(err, NULL);
    for (uint32_t i = 0; i < count; i++) {
        info->bounds[i] = reel_pose_animation_bounds(&(reel_pose){.movie = info->movie, .animation = i});
    }
    return true;
}

static bool gather(cli_info *info, reel_error *err) {
    for (uint32_t i = 0; i < reel_movie_page_count(info->movie); i++) {
        reel_pixels page = reel_texture_pixels(reel_movie_page(info->movie, i));
        info->texture_bytes += (uint64_t)page.width * page.height * 4;
    }
    info->better_root = find_better_root(info->movie);
    info->instances = reel_movie_names(info->movie, REEL_NAMES_INSTANCES, REEL_NONE, err);
    info->events = reel_movie_names(info->movie, REEL_NAMES_EVENTS, REEL_NONE, err);
    return info->instances && info->events && find_skin_slots(info, err) && measure_animations(info, err);
}

static void free_info(cli_info *info) {
    reel_names_destroy(info->instances);
    reel_names_destroy(info->events);
    for (uint32_t i = 0; i < info->slots.count; i++) {
        reel_names_destroy(info->slots.items[i].instances);
        reel_names_destroy(info->slots.items[i].skins);
    }
    for (uint32_t i = 0; i < info->warnings.count; i++) free(info->warnings.items[i]);
    REEL_ARRAY_FREE(NULL, &info->slots);
    REEL_ARRAY_FREE(NULL, &info->warnings);
    free(info->bounds);
}

static int run_info(cli_args *args) {
    reel_convert_desc desc = cli_read_swf_options(args);
    desc.scale = cli_number(args, "scale", 0.001, 1000, 1);
    cli_read_anchor(args, &desc);
    if (args->input_count != 1) cli_misuse(args, "give one SWF or bundle");
    if (args->misused) return CLI_BAD_USAGE;

    reel_error err;
    reel_threads *threads = reel_threads_create(0, &err);
    if (!threads) return cli_error(&err);
    cli_info info = {0};
    desc.jobs = reel_threads_jobs(threads);
    desc.warnings = (reel_warnings){collect_warning, &info};
    reel_movie *movie = cli_open_movie(args->inputs[0], &desc, &err);
    reel_threads_destroy(threads);
    info.movie = movie;
    int status;
    if (!movie || !gather(&info, &err)) {
        status = cli_error(&err);
    } else {
        status = cli_has(args, "json") ? cli_print_info_json(&info) : cli_print_info_text(&info);
    }
    free_info(&info);
    reel_movie_destroy(movie);
    return status;
}

static const cli_option info_options[] = {
    {"json", NULL, "Print it all as JSON.", 0},
#include "cli/swf_options.def"
    {"anchor", "A", "Move the origin to X,Y, center or bottom-center.", 0},
    {"scale", "S", "Multiply the resolution of the images. Default: 1.", 0},
    {"strict", NULL, "Fail on any warning of the conversion.", 0},
    {NULL, NULL, NULL, 0},
};

const cli_command cli_info_command = {
    .name = "info",
    .summary = "List a movie's animations, names, skins, events and pages",
    .usage = "IN [--json] [OPTIONS]",
    .description = "IN is a bundle, or a SWF, which is shown as `reel convert` would convert it with\n"
                   "the same options. Nothing is written.",
    .options = info_options,
    .run = run_info,
};
