/* The names and layouts that the bundle formats use: row sizes, blend modes, actions, and the JSON fields of each
 * filter. */
#include "movie/format.h"

/* The rows' structs are also the binary bundle's layout, so they have no padding. A new field may only go at the end of
 * one, and zero must mean what files without it meant. */
_Static_assert(sizeof(reel_binary_header) == 24 && sizeof(reel_binary_entry) == 32, "binary layout");
_Static_assert(sizeof(reel_binary_movie) == 36 && sizeof(reel_movie_filter) == 52, "binary layout");
_Static_assert(sizeof(reel_style) == 52 && sizeof(reel_key) == 44 && sizeof(reel_lane) == 12, "binary layout");
_Static_assert(sizeof(reel_label) == 8 && sizeof(reel_action) == 12 && sizeof(reel_timeline) == 44, "binary layout");
_Static_assert(sizeof(reel_image) == 36 && sizeof(reel_variant) == 40 && sizeof(reel_symbol) == 24, "binary layout");
_Static_assert(sizeof(reel_animation) == 16 && sizeof(reel_page) == 16, "binary layout");
_Static_assert(sizeof(reel_sound) == 16 && sizeof(reel_playback) == 24, "binary layout");

const char *const reel_blend_names[] = {"Normal", "Layer",      "Multiply", "Screen",    "Lighten",
                                        "Darken", "Difference", "Add",      "Subtract",  "Invert",
                                        "Alpha",  "Erase",      "Overlay",  "HardLight", NULL};

const char *const reel_action_names[] = {"stop", "play", "goto_and_stop", "goto_and_play", "leave", NULL};

const char *const reel_playback_commands[] = {"start", "start_if_quiet", "restart", NULL};

/* clang-format off */
#define FORMAT_NUMBER(name, member) {name, REEL_FIELD_NUMBER, offsetof(reel_movie_filter, member)}
#define FORMAT_COLOR(name, member) {name, REEL_FIELD_COLOR, offsetof(reel_movie_filter, filter.member)}
#define FORMAT_FLAGS {"flags", REEL_FIELD_FLAGS, 0}
#define FORMAT_STOPS {"colors", REEL_FIELD_STOPS, 0}
/* clang-format on */
#define FORMAT_BLUR FORMAT_NUMBER("blur_x", filter.blur_x), FORMAT_NUMBER("blur_y", filter.blur_y)
#define FORMAT_STRENGTH FORMAT_NUMBER("strength", filter.strength)
#define FORMAT_SHADOW \
    FORMAT_BLUR, FORMAT_NUMBER("angle", angle), FORMAT_NUMBER("distance", distance), FORMAT_STRENGTH, FORMAT_FLAGS

const reel_filter_format reel_filter_formats[REEL_FLASH_FILTER_COUNT] = {
    [REEL_FILTER_DROP_SHADOW] = {"DropShadowFilter", {FORMAT_COLOR("color", color), FORMAT_SHADOW}},
    [REEL_FILTER_BLUR] = {"BlurFilter", {FORMAT_BLUR, FORMAT_FLAGS}},
    [REEL_FILTER_GLOW] = {"GlowFilter", {FORMAT_COLOR("color", color), FORMAT_BLUR, FORMAT_STRENGTH, FORMAT_FLAGS}},
    [REEL_FILTER_BEVEL] = {"BevelFilter",
                           {FORMAT_COLOR("shadow_color", color), FORMAT_COLOR("highlight_color", highlight),
                            FORMAT_SHADOW}},
    [REEL_FILTER_GRADIENT_GLOW] = {"GradientGlowFilter", {FORMAT_STOPS, FORMAT_SHADOW}},
    [REEL_FILTER_CONVOLUTION] = {"ConvolutionFilter",
                                 {{"num_matrix_rows", REEL_FIELD_VALUE, 1},
                                  {"num_matrix_columns", REEL_FIELD_VALUE, 0},
                                  {"matrix", REEL_FIELD_VALUES_FROM, 4},
                                  {"divisor", REEL_FIELD_VALUE, 2},
                                  {"bias", REEL_FIELD_VALUE, 3},
                                  FORMAT_COLOR("default_color", color),
                                  FORMAT_FLAGS}},
    [REEL_FILTER_COLOR_MATRIX] = {"ColorMatrixFilter", {{"matrix", REEL_FIELD_VALUES_FROM, 0}}},
    [REEL_FILTER_GRADIENT_BEVEL] = {"GradientBevelFilter", {FORMAT_STOPS, FORMAT_SHADOW}},
};
