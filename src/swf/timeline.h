/* The root's and the sprites' frames as a SWF holds them: changes to a list of objects by depth. */
#ifndef REEL_SWF_TIMELINE_H
#define REEL_SWF_TIMELINE_H

#include "reel/filter.h"
#include "swf/shape.h"
#include "swf/sound.h"

/* In RGBA order. Divide the multipliers by 256 and the addends by 255. */
typedef struct swf_color_transform {
    int16_t multiply[4], add[4];
} swf_color_transform;

typedef struct swf_filter {
    reel_filter_type type;
    uint8_t flags;              /* The SWF's own byte. */
    swf_color color, highlight; /* A bevel's shadow is `color`. */
    float blur_x, blur_y, angle, distance, strength;
    const float *values; /* Finite, and laid out as reel_filter_type says. */
    uint32_t value_count;
} swf_filter;

/* What a change does, and which of its fields count. */
typedef enum swf_change_flag {
    SWF_MOVE = 1 << 0, /* Alters the object that is at the depth. */
    SWF_HAS_CHARACTER = 1 << 1,
    SWF_HAS_MATRIX = 1 << 2,
    SWF_HAS_COLOR = 1 << 3,
    SWF_HAS_RATIO = 1 << 4,
    SWF_HAS_NAME = 1 << 5,
    SWF_HAS_CLIP_DEPTH = 1 << 6,
    SWF_HAS_FILTERS = 1 << 7,
    SWF_HAS_BLEND = 1 << 8,
    SWF_HAS_VISIBLE = 1 << 9,
    SWF_HAS_CLASS = 1 << 10,
    SWF_OVERWRITE = 1 << 11, /* Set by the original PlaceObject tag, which replaces whatever is at the depth. */
    SWF_REMOVE = 1 << 12,
    SWF_HAS_CACHED = 1 << 13,
    SWF_OPAQUE = 1 << 14, /* A colour fills the object's bounds behind it. */
} swf_change_flag;

/* A place or remove tag. */
typedef struct swf_change {
    const char *name, *class_name;
    const swf_filter *filters;
    swf_matrix matrix;
    swf_color_transform color;
    uint32_t frame;
    uint16_t flags; /* swf_change_flag bits. */
    uint16_t depth, character, ratio, clip_depth;
    uint16_t record; /* In a button, its place among the records of all states. */
    uint8_t filter_count;
    uint8_t blend; /* A reel_blend. */
    bool visible;
    bool cached; /* cacheAsBitmap. */
} swf_change;

typedef struct swf_label {
    const char *name;
    uint32_t frame;
} swf_label;

typedef enum swf_action_type {
    SWF_ACTION_STOP,
    SWF_ACTION_PLAY,
    SWF_ACTION_GOTO_AND_STOP,
    SWF_ACTION_GOTO_AND_PLAY,
    SWF_ACTION_HIDE, /* These two set `visible`, on the child that `label` names or else on the clip itself. */
    SWF_ACTION_SHOW,
} swf_action_type;

/* Something that a frame's script does to its own clip every time it runs. */
typedef struct swf_action {
    const char *label; /* A goto's target, or NULL. */
    const char *scene; /* The scene that the target counts from, or NULL. */
    uint32_t frame;
    uint32_t target; /* Without a label: a frame, from 0, which may lie past the end. */
    swf_action_type type;
    bool in_scene; /* ActionScript 3: without a `scene`, `target` counts from the start of the current one. */
} swf_action;

/* Each list is sorted by frame and then as authored, and all its frames are below `frame_count`. */
typedef struct swf_timeline {
    const swf_change *changes;
    const swf_label *labels;
    const swf_sound_cue *sounds;
    const swf_action *actions;
    uint32_t change_count, label_count, sound_count, action_count;
    uint32_t frame_count;    /* At least 1. */
    swf_sound_format stream; /* The format of the stream blocks among `sounds`. */
    bool lacks_end;          /* A sprite without an End tag does not loop. */
} swf_timeline;

#endif
