/* A movie's content as flat tables that refer to each other by index. The converter and the loaders fill them, the
 * writers read them, and reel_movie_from_data() checks them once. Rows hold no pointers, so a binary bundle is these
 * same tables. */
#ifndef REEL_MOVIE_DATA_H
#define REEL_MOVIE_DATA_H

#include "base/array.h"
#include "reel/filter.h"

typedef struct reel_range {
    uint32_t first, count;
} reel_range;

/* The offset of a NUL-terminated string in `strings`. 0 is "". */
typedef uint32_t reel_string;

typedef struct reel_movie_filter {
    reel_filter filter;    /* Lengths are stage pixels; `first_value` indexes the movie's `values`. */
    float angle, distance; /* As authored, for the writers. */
    uint32_t swf_flags;    /* The flags byte of the SWF, also for the writers. */
} reel_movie_filter;

/* What a key holds besides its matrix. Most keys share one; row 0 is the default. */
typedef struct reel_style {
    reel_color_transform color;
    reel_range filters;
    reel_string name;    /* The instance's name. */
    uint32_t clip_depth; /* If not 0, the object is a mask for the depths above it up to this one. */
    /* For a morph, how far it has gone. For a clip, an identity: if it is not 0 and the timeline jumps back, the clip
     * carries on from the one of the same symbol and ratio that was at its depth. */
    uint16_t ratio;
    uint8_t blend; /* A reel_blend. */
    uint8_t hidden;
} reel_style;

/* One object over a run of frames in which nothing about it changes. */
typedef struct reel_key {
    reel_matrix matrix;
    uint32_t symbol, style;
    uint32_t start, duration;
    /* The frame on which its instance was placed, at most `start`. Adjacent keys of a lane with the same `placed` are
     * one instance. It is 0 for an instance from before an animation's label. */
    uint32_t placed;
} reel_key;

/* One depth of a timeline. Keys are in order of time and do not overlap. */
typedef struct reel_lane {
    uint32_t depth;
    reel_range keys;
} reel_lane;

#define REEL_EVENT_PREFIX "event_"
#define REEL_SKIN_PREFIX "skin_"

/* A frame label, verbatim: `event_X` is an event, and `skin_X` makes its sprite a skin slot. */
typedef struct reel_label {
    uint32_t frame;
    reel_string name;
} reel_label;

typedef enum reel_action_type {
    REEL_ACTION_STOP,
    REEL_ACTION_PLAY,
    REEL_ACTION_GOTO_AND_STOP,
    REEL_ACTION_GOTO_AND_PLAY,
    /* A goto on the root that leads out of the animation, and so ends it. `target` is the animation that it leads
     * to. */
    REEL_ACTION_LEAVE,
} reel_action_type;

typedef struct reel_action {
    uint32_t frame, type, target;
} reel_action;

typedef struct reel_timeline {
    uint32_t frame_count;
    reel_range lanes;           /* By rising depth. */
    reel_range labels, actions; /* By frame, then as authored. */
    reel_rect scale_grid;       /* The middle of a 9-slice grid, or empty. */
} reel_timeline;

/* A piece of the atlas, and the rectangle that it fills in its symbol's coordinates. */
typedef struct reel_image {
    reel_rect rect;
    reel_string name; /* The name of its atlas frame or loose file, such as "12.png". */
    uint32_t page;
    uint16_t x, y, width, height; /* Texels. The size is the image's own, before any rotation. */
    uint32_t rotated;             /* Whether the packer turned it a quarter clockwise. */
} reel_image;

/* One rasterisation of a graphic. */
typedef struct reel_variant {
    reel_range images; /* Several images are tiles. With none, it shows nothing. */
    /* The magnification that it was drawn for. Of the variants that fit a key, the pose takes the one whose scale is
     * nearest, as a ratio, to the one shown. */
    float scale;
    uint16_t ratio; /* The morph ratio that it was drawn at. */
    /* It holds only the coverage of the fills. A mask without such a variant uses the ordinary ones. */
    uint8_t is_mask;
    /* Flash fades each of a shape's layers and strokes by itself, so that those beneath show through. If this is not 0,
     * the last image is not a tile but an underlay, which stands in for this many hidden layers. It is drawn first,
     * only while the shape is faded, and with the opacity that so many layers add up to. */
    uint8_t underlay_layers;
    reel_rect bounds; /* The bounds of what it shows, if its tiles have a transparent margin. Otherwise empty. */
    /* Its silhouette, by which `auto` judges a fade. Cut what it shows into 8 by 8 cells: a bit, row by row and from
     * the lowest, is set for each that is mostly see-through. With none it is taken for an ellipse. */
    uint32_t holes[2];
} reel_variant;

enum { REEL_MAX_UNDERLAY_LAYERS = 4 };

/* A variant's images, without the underlay. */
static inline reel_range reel_variant_tiles(const reel_variant *variant) {
    return (reel_range){variant->images.first, variant->images.count - (variant->underlay_layers > 0)};
}

/* A sprite or button, which has a timeline, or a shape, morph, text or bitmap, which has variants. One with neither
 * could not be converted, and shows nothing. */
typedef struct reel_symbol {
    uint32_t id;         /* Its id in the SWF. Ids above 65535 are the converter's own. */
    reel_string name;    /* The exported name. */
    uint32_t timeline;   /* Or REEL_NONE. */
    reel_range variants; /* By is_mask, then ratio, then falling scale. */
    /* If not 0, this symbol is a copy with a colour transform drawn into it, and this is 1 + the row of the
     * original. */
    uint32_t original;
} reel_symbol;

typedef struct reel_animation {
    reel_string name;
    uint32_t timeline;     /* Two names may share one. */
    uint32_t label_frames; /* The length of its label's frames, if it was stretched; otherwise 0. */
    uint32_t whole_movie;  /* 1 if it is a whole root, which stops and loops just as in Flash; otherwise 0. */
} reel_animation;

typedef struct reel_page {
    reel_string file;
    uint32_t width, height;
    uint32_t padding; /* Texels around each image, if there is room for mipmaps. Otherwise 0. */
} reel_page;

/* A sound event's label is REEL_EVENT_PREFIX, one of these, and the sound's name. */
#define REEL_SOUND_PREFIX "sound:"
#define REEL_STOP_SOUND_PREFIX "stop_sound:"

typedef struct reel_sound {
    reel_string name, file;
    float start, end; /* The part of the file that is the sound, in milliseconds. */
} reel_sound;

/* How a label plays its sound, if not simply once and whole. Such a label has its own copy of its text, so `label`
 * identifies it. */
typedef struct reel_playback {
    reel_string label;
    uint32_t command; /* A reel_sound_command, but never a stop. */
    uint32_t plays;
    float volume, start, end;
} reel_playback;

/* Calls X(row type, name) for each table. */
#define REEL_MOVIE_TABLES(X) \
    X(char, strings) \
    X(float, values) \
    X(reel_movie_filter, filters) \
    X(reel_style, styles) \
    X(reel_key, keys) \
    X(reel_lane, lanes) \
    X(reel_label, labels) \
    X(reel_action, actions) \
    X(reel_timeline, timelines) \
    X(reel_image, images) \
    X(reel_variant, variants) \
    X(reel_symbol, symbols) /* By rising id. */ \
    X(reel_animation, animations) \
    X(reel_page, pages) \
    X(reel_sound, sounds) \
    X(reel_playback, playbacks) /* By rising label. */

typedef struct reel_movie_data {
    reel_string name;
    float frame_rate;
    reel_rect stage;
    reel_point anchor; /* Subtracted from every pose, after the root option. */
    /* It was converted with `--length label`, so symbols played by name are not stretched either. */
    bool label_lengths;
#define REEL_DECLARE_TABLE(type, table) REEL_ARRAY(type) table;
    REEL_MOVIE_TABLES(REEL_DECLARE_TABLE)
#undef REEL_DECLARE_TABLE
} reel_movie_data;

/* The bounds of what a variant shows. `images` are the variant's, with or without the underlay. */
static inline reel_rect reel_variant_rect(const reel_movie_data *data, const reel_variant *variant, reel_range images) {
    if (!reel_rect_is_empty(variant->bounds)) return variant->bounds;
    reel_rect rect = {0};
    for (uint32_t i = 0; i < images.count; i++) rect = reel_rect_union(rect, data->images.items[images.first + i].rect);
    return rect;
}

static inline const char *reel_movie_string(const reel_movie_data *data, reel_string string) {
    return data->strings.items + string;
}

/* The symbol that the artist placed: the original of a copy, and otherwise `symbol` itself. Parts are identified by
 * it. */
static inline uint32_t reel_symbol_origin(const reel_movie_data *data, uint32_t symbol) {
    uint32_t original = data->symbols.items[symbol].original;
    return original ? original - 1 : symbol;
}

/* The playback of a label, or NULL if it has none. */
static inline const reel_playback *reel_find_playback(const reel_movie_data *data, reel_string label) {
    for (uint32_t low = 0, high = data->playbacks.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const reel_playback *playback = &data->playbacks.items[middle];
        if (playback->label == label) return playback;
        if (playback->label < label)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

#endif
