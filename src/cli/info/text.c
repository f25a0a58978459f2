/* reel info, for people. */
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/convert/file.h"
#include "cli/info/advice.h"
#include "cli/info/info.h"
#include "cli/options.h"
#include "cli/report.h"
#include "reel/sound.h"

enum { WIDEST_NAME = 32 };

static void append_names(reel_buffer *line, const char *before, const reel_names *names) {
    for (uint32_t i = 0; i < names->count; i++)
        reel_buffer_printf(line, "%s%s", i > 0 ? ", " : before, names->items[i]);
}

/* Prints the line unless it is empty, and frees it. */
static void print_line(reel_buffer *line) {
    if (line->size > 0) cli_print("%s", line->data);
    reel_buffer_free(line);
}

static void print_heading(const char *title) {
    printf("\n%s\n", title);
}

/* On a terminal, the scripts of East Asia take two columns to a character, and accents none. */
static int count_columns(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    int columns = 0;
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        columns += g_unichar_iswide(g_utf8_get_char(at)) ? 2 : !g_unichar_iszerowidth(g_utf8_get_char(at));
    }
    return columns;
}

static void print_animation(const cli_info *info, cli_listed listed, int width) {
    uint32_t index = listed.index;
    reel_animation_info animation = reel_movie_animation(info->movie, index);
    reel_rect bounds = listed.bounds;
    char size[96] = "empty";
    if (!reel_rect_is_empty(bounds)) {
        snprintf(size, sizeof size, "%.0fx%.0f at %.0f,%.0f", ceilf(bounds.width), ceilf(bounds.height),
                 floorf(bounds.x), floorf(bounds.y));
    }
    reel_buffer line = {0};
    int padding = width - count_columns(animation.name);
    reel_buffer_printf(&line, "  %s%*s %5u frame%s %7u ms  %s", animation.name, padding > 0 ? padding : 0, "",
                       animation.frame_count, animation.frame_count == 1 ? " " : "s",
                       (unsigned)fmin(round(animation.length), UINT32_MAX), size);
    if (animation.label_frames) reel_buffer_printf(&line, "; stretched from %u", animation.label_frames);
    if (animation.next) reel_buffer_printf(&line, "; next %s", animation.next);
    for (uint32_t i = 0; i < reel_movie_label_count(info->movie, index); i++) {
        reel_label_info label = reel_movie_label(info->movie, index, i);
        if (label.is_event) reel_buffer_printf(&line, "; event %s on %u", label.name, label.frame);
    }
    print_line(&line);
}

static void print_list(const cli_info *info, const char *title, const cli_list *list) {
    if (list->count > 0) print_heading(title);
    int width = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        int columns = count_columns(reel_movie_animation(info->movie, list->items[i].index).name);
        if (columns > width && columns <= WIDEST_NAME) width = columns;
    }
    for (uint32_t i = 0; i < list->count; i++) print_animation(info, list->items[i], width);
}

/* The list with the best suggestion goes first. */
static void print_animations(const cli_info *info) {
    bool root_first = reel_movie_suggested_animation(info->movie, 0) < info->animations.count;
    if (info->animations.count + info->symbols.count == 0) print_heading("No animations");
    if (root_first) print_list(info, "Animations", &info->animations);
    print_list(info, "Symbols to play by name", &info->symbols);
    if (!root_first) print_list(info, "Animations", &info->animations);
}

static void print_names(const char *title, const reel_names *names) {
    reel_buffer line = {0};
    append_names(&line, "  ", names);
    if (names->count > 0) print_heading(title);
    print_line(&line);
}

static void print_skins(const cli_info *info) {
    if (info->slots.count > 0) print_heading("Skins");
    for (uint32_t i = 0; i < info->slots.count; i++) {
        const cli_skin_slot *slot = &info->slots.items[i];
        reel_buffer line = {0};
        reel_buffer_printf(&line, "  slot %u", slot->symbol.id);
        if (slot->symbol.name[0]) reel_buffer_printf(&line, ", exported as %s", slot->symbol.name);
        append_names(&line, ", placed as ", &(reel_names){slot->instances.items, slot->instances.count});
        append_names(&line, ": ", &(reel_names){slot->skins.items, slot->skins.count});
        print_line(&line);
    }
}

static void print_exports(const cli_info *info) {
    reel_buffer line = {0};
    for (uint32_t i = 0; i < reel_movie_symbol_count(info->movie); i++) {
        reel_symbol_info symbol = reel_movie_symbol(info->movie, i);
        if (symbol.name[0]) reel_buffer_printf(&line, "%s%s (%u)", line.size > 0 ? ", " : "  ", symbol.name, symbol.id);
    }
    if (line.size > 0) print_heading("Exported symbols");
    print_line(&line);
}

static void print_sounds(const reel_movie *movie) {
    if (reel_movie_sound_count(movie) > 0) print_heading("Sounds");
    for (uint32_t i = 0; i < reel_movie_sound_count(movie); i++) {
        reel_sound_info sound = reel_movie_sound(movie, i);
        cli_print("  %s  %.2f s  %s", sound.name, (sound.end - sound.start) / 1000, sound.file);
    }
}

static void print_pages(const cli_info *info) {
    enum { MOST_LISTED = 16 };
    uint32_t pages = reel_movie_page_count(info->movie), images = reel_movie_image_count(info->movie);
    print_heading("Pages");
    for (uint32_t i = 0; i < pages && pages <= MOST_LISTED; i++) {
        const reel_texture *page = reel_movie_page(info->movie, i);
        cli_print("  %s  %ux%u", reel_texture_name(page), reel_texture_pixels(page).width,
                  reel_texture_pixels(page).height);
    }
    cli_print("  %u image%s on %u page%s, %s in memory", images, cli_plural(images), pages, cli_plural(pages),
              cli_format_size(info->texture_bytes).text);
}

static void print_warnings(const cli_info *info) {
    if (info->warnings.count > 0) print_heading("Warnings");
    for (uint32_t i = 0; i < info->warnings.count; i++) cli_print("  %s", info->warnings.items[i]);
}

int cli_print_info_text(const cli_info *info) {
    reel_rect stage = reel_movie_stage(info->movie);
    reel_point anchor = reel_movie_anchor(info->movie);
    cli_print("%s", reel_movie_name(info->movie));
    cli_print("  frame rate  %g", reel_movie_frame_rate(info->movie));
    if (!reel_rect_is_empty(stage)) cli_print("  stage       %gx%g", stage.width, stage.height);
    cli_print("  anchor      %g,%g", anchor.x, anchor.y);
    print_animations(info);
    print_names("Instance names", info->instances);
    print_skins(info);
    print_names("Events", info->events);
    print_exports(info);
    print_sounds(info->movie);
    print_pages(info);
    cli_print_advice(info->movie, "Notes");
    print_warnings(info);
    return CLI_OK;
}
