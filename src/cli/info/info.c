/* `reel info`: opens a movie and gathers the facts that text.c or json.c prints. */
#include "cli/info/info.h"

#include <stdlib.h>
#include <string.h>

#include "cli/input.h"
#include "cli/report.h"
#include "image/codec.h"
#include "movie/movie.h"
#include "movie/pose/build.h"
#include "reel/threads.h"

static void collect_warning(void *user, const reel_error *warning) {
    cli_info *info = user;
    char *text = strdup(warning->message);
    if (text && !REEL_PUSH(NULL, &info->warnings, text)) free(text);
}

/* Runs of digits compare as numbers. */
static int compare_naturally(const void *left, const void *right) {
    const char *first = *(const char *const *)left, *second = *(const char *const *)right, *a = first, *b = second;
    while (*a && *b) {
        size_t digits_a = strspn(a, "0123456789"), digits_b = strspn(b, "0123456789");
        if (digits_a > 0 && digits_b > 0 && digits_a != digits_b) return digits_a < digits_b ? -1 : 1;
        size_t size = digits_a > 0 && digits_b > 0 ? digits_a : 1;
        int order = memcmp(a, b, size);
        if (order != 0) return order;
        a += size;
        b += size;
    }
    return strcmp(first, second);
}

static void sort_names(cli_names *names) {
    if (names->count > 1) qsort((void *)names->items, names->count, sizeof *names->items, compare_naturally);
    uint32_t count = 0;
    for (uint32_t i = 0; i < names->count; i++) {
        if (count == 0 || strcmp(names->items[count - 1], names->items[i]) != 0)
            names->items[count++] = names->items[i];
    }
    names->count = count;
}

static bool add_skin_slot(cli_info *info, uint32_t symbol) {
    if (!REEL_PUSH(NULL, &info->slots, (cli_skin_slot){.symbol = reel_movie_symbol(info->movie, symbol)})) return false;
    cli_names *skins = &info->slots.items[info->slots.count - 1].skins;
    reel_names *names = reel_movie_names(info->movie, REEL_NAMES_SKINS, symbol, NULL);
    bool ok = names != NULL;
    for (uint32_t i = 0; ok && i < names->count; i++) ok = REEL_PUSH(NULL, skins, names->items[i]);
    reel_names_destroy(names);
    sort_names(skins);
    return ok;
}

/* One pass over the keys names the instances of every slot, where reel_movie_names() would take one for each. */
static bool find_skin_slots(cli_info *info, reel_error *err) {
    const reel_movie_data *data = &info->movie->data;
    uint32_t *slot_of = reel_allocate(NULL, data->symbols.count, sizeof *slot_of); /* Counted from 1. */
    bool ok = slot_of != NULL;
    for (uint32_t i = 0; ok && i < data->symbols.count; i++) {
        if (!reel_movie_symbol(info->movie, i).is_skin_slot) continue;
        ok = add_skin_slot(info, i);
        slot_of[i] = info->slots.count;
    }
    for (uint32_t i = 0; ok && i < data->keys.count; i++) {
        uint32_t slot = slot_of[data->keys.items[i].symbol];
        reel_string name = data->styles.items[data->keys.items[i].style].name;
        if (slot && name) ok = REEL_PUSH(NULL, &info->slots.items[slot - 1].instances, reel_movie_string(data, name));
    }
    for (uint32_t i = 0; i < info->slots.count; i++) sort_names(&info->slots.items[i].instances);
    free(slot_of);
    return ok || reel_fail_memory(err, NULL);
}

static bool measure_animations(cli_info *info, reel_error *err) {
    uint64_t budget = reel_bounds_budget(info->movie);
    for (uint32_t i = 0; i < reel_movie_suggested_count(info->movie); i++) {
        uint32_t index = reel_movie_suggested_animation(info->movie, i);
        reel_pose pose = {.movie = info->movie, .animation = index};
        cli_listed row = {index, reel_pose_animation_bounds_within(&pose, &budget)};
        cli_list *list = index < reel_movie_animation_count(info->movie) ? &info->animations : &info->symbols;
        if (!REEL_PUSH(NULL, list, row)) return reel_fail_memory(err, NULL);
    }
    return true;
}

static uint64_t texture_bytes_of(const reel_movie *movie) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < reel_movie_page_count(movie); i++) {
        reel_pixels page = reel_texture_pixels(reel_movie_page(movie, i));
        bytes += (uint64_t)page.width * page.height * 4;
    }
    return bytes;
}

static bool gather(cli_info *info, reel_error *err) {
    info->texture_bytes = texture_bytes_of(info->movie);
    info->instances = reel_movie_names(info->movie, REEL_NAMES_INSTANCES, REEL_NONE, err);
    info->events = reel_movie_names(info->movie, REEL_NAMES_EVENTS, REEL_NONE, err);
    return info->instances && info->events && find_skin_slots(info, err) && measure_animations(info, err);
}

static void free_info(cli_info *info) {
    reel_names_destroy(info->instances);
    reel_names_destroy(info->events);
    for (uint32_t i = 0; i < info->slots.count; i++) {
        REEL_ARRAY_FREE(NULL, &info->slots.items[i].instances);
        REEL_ARRAY_FREE(NULL, &info->slots.items[i].skins);
    }
    for (uint32_t i = 0; i < info->warnings.count; i++) free(info->warnings.items[i]);
    REEL_ARRAY_FREE(NULL, &info->slots);
    REEL_ARRAY_FREE(NULL, &info->warnings);
    REEL_ARRAY_FREE(NULL, &info->animations);
    REEL_ARRAY_FREE(NULL, &info->symbols);
}

/* Pages are decoded only to report damage, which is not worth gigabytes: a flat 16384 x 16384 PNG is a 33 kB file. */
static reel_movie *open_bundle(const char *path, const reel_warnings *warnings, reel_error *err) {
    enum { MAX_DECODED_MIB = 256 };
    reel_movie *movie = reel_movie_load(path, &(reel_movie_desc){.warnings = *warnings}, err);
    if (!movie) return NULL;
    if (texture_bytes_of(movie) > (uint64_t)MAX_DECODED_MIB << 20) {
        reel_warn(warnings, REEL_OVER_LIMIT, "%s: its pages take over %d MiB, so they were not checked for damage",
                  path, MAX_DECODED_MIB);
        return movie;
    }
    reel_movie_destroy(movie);
    return reel_movie_load(path, &(reel_movie_desc){.decoder = reel_image_any_decoder()}, err);
}

static void warn_of_swf_options(const cli_args *args, const reel_convert_desc *desc) {
    cli_warn_of_swf_options(args->inputs[0], desc);
    /* These mean something to a bundle in `reel render`, but not here. */
    for (const char *const *name = (const char *const[]){"scale", "whole-movie", "no-scripts", NULL}; *name; name++) {
        if (cli_has(args, *name)) cli_warn_of_swf_option(args->inputs[0], *name, &desc->warnings);
    }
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
    /* The movie's warnings are part of the listing, but those about the command line go to stderr. */
    const char *path = args->inputs[0];
    if (cli_is_bundle(path)) warn_of_swf_options(args, &desc);
    desc.warnings = (reel_warnings){collect_warning, &info};
    reel_movie *movie =
        cli_is_bundle(path) ? open_bundle(path, &desc.warnings, &err) : cli_open_movie(path, &desc, &err);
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
    {"anchor", "A", "Move the origin to X,Y, center, bottom-center, a PART, or center:PART or bottom-center:PART.", 0},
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
