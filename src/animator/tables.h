/* A controller as animators run it, after compiling. Names have become pointers and indices, and disabled transitions
 * are gone. */
#ifndef REEL_ANIMATOR_TABLES_H
#define REEL_ANIMATOR_TABLES_H

#include "base/array.h"
#include "base/hash.h"
#include "reel/controller.h"
#include "reel/keyframes.h"
#include "reel/overrides.h"
#include "reel/tween.h"

/* A state or a fade that is shorter than this many milliseconds takes no time. */
#define REEL_SHORTEST_SPAN 0.001
#define REEL_MAX_SPEED 1e6
#define REEL_MAX_SEEK 1e15

enum { REEL_MAX_TRACKS = 64, REEL_MAX_SPAWNS = 4096, REEL_MAX_EVENTS = 1 << 20, REEL_MAX_LAYER_PARTS = 32 };

typedef struct reel_state_clip {
    reel_keyframes *keyframes; /* NULL for a movie's animation. */
    reel_channels channels;
    const double *start_values; /* By channel, at clip time 0. */
    uint32_t animation;         /* REEL_NONE for keyframes. */
    double frame_time;          /* Of a movie. */
    double length;
} reel_state_clip;

static inline reel_state_clip reel_movie_clip(const reel_movie *movie, uint32_t animation) {
    return (reel_state_clip){.animation = animation,
                             .frame_time = 1000 / reel_movie_frame_rate(movie),
                             .length = reel_movie_animation(movie, animation).length};
}

typedef struct reel_condition {
    uint32_t parameter;
    reel_comparison op;
    double value;
} reel_condition;

/* How long a switch takes, and how it looks. */
typedef struct reel_fade_spec {
    double duration;
    bool normalized; /* `duration` is a fraction of one pass of a state. */
    reel_fade_mode mode;
} reel_fade_spec;

typedef struct reel_transition {
    const struct reel_state *to; /* NULL for an exit. */
    const reel_condition *conditions;
    uint32_t condition_count;
    uint32_t number; /* Unique among its layer's transitions. */
    reel_fade_spec fade;
    double offset;
    double exit_time; /* 0 if it has none. */
    bool interrupt;
    bool reenter; /* It may lead to the current state, as all but any-state transitions always may. */
} reel_transition;

typedef struct reel_transitions {
    const reel_transition *items;
    uint32_t count;
} reel_transitions;

typedef struct reel_state_event {
    double position; /* From the state's `start`. */
    const char *name, *data;
    uint32_t order; /* Its place in the definition, which orders events that have the same time. */
} reel_state_event;

typedef struct reel_state {
    const char *name;
    const reel_state_clip *clip;
    double speed, start, length;
    reel_wrap wrap;
    bool whole_clip;
    bool has_late_exits; /* One of its transitions, or of the any-state ones, has an exit time above 1. */
    uint32_t layer;
    uint32_t number;                /* Among all of the controller's: the index of its handle. */
    const reel_state_event *events; /* Those from `start` to its end, in order. */
    uint32_t event_count;
    reel_transitions transitions;
    reel_keyframes *animate; /* Started on the animator's tween with each new track; or NULL. */
    reel_start_desc animate_start;
} reel_state;

typedef struct reel_layer {
    const char *name;
    reel_state *states;
    uint32_t state_count, transition_count;
    reel_transitions any_state;
    reel_transitions entry; /* The default state is the last. */
    double weight;
    reel_channels mask;
    bool additive;
    bool has_parts;     /* It drives only `part_bits` of the movie. */
    uint32_t part_bits; /* A bit for each of the controller's `parts` that it lists. */
    uint32_t max_tracks, max_spawns;
} reel_layer;

/* Layer n's states are in scope REEL_NAMES_STATES + n. */
enum { REEL_NAMES_PARAMETERS, REEL_NAMES_CLIPS, REEL_NAMES_LAYERS, REEL_NAMES_STATES };

typedef struct reel_name {
    const char *text;
    uint32_t scope, index;
} reel_name;

struct reel_controller {
    const reel_movie *movie;
    reel_parameter_def *parameters;
    reel_state_clip *clips;
    reel_layer *layers;
    uint32_t parameter_count, clip_count, layer_count, state_count, max_events;
    reel_channels channels;      /* Of all its keyframe clips, and of what its states animate. */
    REEL_ARRAY(reel_part) parts; /* Those that layers list, each once. */
    bool made_from_movie;        /* It had no definition, so state n is animation n. */
    REEL_ARRAY(reel_name) names;
    reel_hash_index name_index;
    reel_arena arena;
};

/* The index of what has that name in the scope, or REEL_NONE. */
uint32_t reel_controller_lookup(const reel_controller *controller, uint32_t scope, const char *name);
/* `name` must last as long as the controller. False if memory ran out. */
bool reel_controller_define(reel_controller *controller, uint32_t scope, const char *name, uint32_t index);

enum { REEL_NAME_LIST_SIZE = 320 };
/* Writes "there are: a, b, c" for the scopes from `first` to `last`, for a message. Returns `out`. */
const char *reel_controller_list_names(const reel_controller *controller, uint32_t first, uint32_t last,
                                       char out[REEL_NAME_LIST_SIZE]);

/* `layer` may be NULL for the first that has the state. */
const reel_state *reel_controller_find_state(const reel_controller *controller, const char *layer, const char *state,
                                             reel_error *err);

/* What a field of a `_def` or `_desc` means, where 0 selects `fallback` and REEL_ZERO is a real 0. */
static inline double reel_field_value(double field, double fallback) {
    if (field == 0) return fallback;
    return field == REEL_ZERO ? 0 : field;
}

/* The inverse: what to put in such a field to get `value`. */
static inline double reel_field_for(double value) {
    return value == 0 ? REEL_ZERO : value;
}

#endif
