/* A controller: the parameters, clips, layers, states and transitions that animators run. It comes from a JSON file,
 * from the `_def` structs here, which have the file's keys, or from a movie alone. See docs/controller.md. */
#ifndef REEL_CONTROLLER_H
#define REEL_CONTROLLER_H

#include "reel/keyframes.h"
#include "reel/movie.h"
#include "reel/tween.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Stands for 0 in a field where a plain 0 selects another default, such as a state's `speed`. */
#define REEL_ZERO 1e-300

typedef enum reel_wrap {
    REEL_WRAP_DEFAULT, /* For a state, LOOP. For a handle, the state's own. */
    REEL_WRAP_LOOP,
    REEL_WRAP_ONCE, /* Finish at the far end and hold it. */
} reel_wrap;

/* How a fade blends the poses of a movie. */
typedef enum reel_fade_mode {
    REEL_FADE_AUTO,     /* POSE if that keeps the body whole. Else DISSOLVE, with one body moved on to the other. */
    REEL_FADE_POSE,     /* Parts are paired, and move from one pose to the other. */
    REEL_FADE_DISSOLVE, /* Whole pictures are blended: for frame-by-frame art. */
} reel_fade_mode;

typedef enum reel_parameter_type {
    REEL_PARAMETER_NUMBER,
    REEL_PARAMETER_BOOL,
    REEL_PARAMETER_TRIGGER, /* Stays set until a transition that tests it is taken. */
} reel_parameter_type;

typedef enum reel_comparison {
    REEL_IS_SET, /* For a trigger, and nothing else. */
    REEL_EQUAL,
    REEL_NOT_EQUAL,
    REEL_LESS,
    REEL_LESS_OR_EQUAL,
    REEL_GREATER,
    REEL_GREATER_OR_EQUAL,
} reel_comparison;

typedef struct reel_parameter_def {
    const char *name;
    reel_parameter_type type;
    double value; /* Its initial value. A bool is 0 or 1. */
} reel_parameter_def;

/* Has one of `animation` and `keyframes`. */
typedef struct reel_clip_def {
    const char *name;
    const char *animation; /* One of the movie's. */
    const char *keyframes; /* An Animation v2 object, as JSON text. */
} reel_clip_def;

typedef struct reel_condition_def {
    const char *parameter;
    reel_comparison op;
    double value; /* A bool is 0 or 1. */
} reel_condition_def;

typedef struct reel_transition_def {
    const char *to; /* A state of the layer, or NULL for an exit. */
    const reel_condition_def *conditions;
    uint32_t condition_count;
    double duration;            /* Of the fade. */
    double normalized_duration; /* Instead: a fraction of one pass of the destination. */
    double offset;              /* Where the destination starts, as a fraction of its length. */
    double exit_time;           /* When it may be taken, as a fraction of the source's length. Default: at any time. */
    reel_fade_mode mode;
    bool mute, solo; /* Disable this transition; or the others in its list that are not solo. */
    bool interrupt;  /* It may be taken during a fade. */
    bool reenter;    /* From any state: it may lead to the current state. */
} reel_transition_def;

typedef struct reel_event_def {
    double time; /* In the clip. A movie's frame n is at n * 1000 / reel_movie_frame_rate(). */
    const char *name;
    const char *data; /* Optional. */
} reel_event_def;

typedef struct reel_state_def {
    const char *name;
    const char *clip; /* Default: the clip, or else the movie's animation, that has the state's name. */
    double speed;     /* Default: 1. See REEL_ZERO. */
    reel_wrap wrap;
    double clip_start;
    double clip_end; /* Default: the clip's length. See REEL_ZERO. */
    const reel_event_def *events;
    uint32_t event_count;
    const reel_transition_def *transitions;
    uint32_t transition_count;
} reel_state_def;

typedef struct reel_layer_def {
    const char *name;
    const reel_state_def *states;
    uint32_t state_count;
    const char *default_state; /* Default: none, so the layer starts empty. */
    double weight;             /* Default: 1. See REEL_ZERO. */
    bool additive;             /* Add each clip's change since its start, instead of overriding the layers below. */
    const char *const *mask;   /* The keyframe properties that it drives. Default, when NULL: all. */
    uint32_t mask_count;
    const char *const *parts; /* The instance paths of the movie that it drives. Default, when NULL: all. */
    uint32_t part_count;
    const reel_transition_def *entry;
    uint32_t entry_count;
    const reel_transition_def *any_state;
    uint32_t any_state_count;
    uint32_t max_tracks; /* 2 to 64. Default: 8. */
    uint32_t max_spawns; /* Up to 4096, or REEL_NONE to allow none. Default: 32. */
} reel_layer_def;

typedef struct reel_controller_def {
    const reel_parameter_def *parameters;
    uint32_t parameter_count;
    const reel_clip_def *clips;
    uint32_t clip_count;
    const reel_layer_def *layers; /* Bottom first. */
    uint32_t layer_count;
    uint32_t max_events; /* An update that has queued this many drops the rest of its time. Default: 4096. */
} reel_controller_def;

/* Immutable: any number of animators on any threads may share it. */
typedef struct reel_controller reel_controller;

typedef struct reel_controller_desc {
    const reel_movie *movie; /* Whose animations the clips name. It must outlive the controller. */
    const char *file;        /* For messages, where there is no path. Default: "controller". */
    reel_files files;
    reel_allocator allocator;
    reel_warnings warnings;
    reel_limits limits;
} reel_controller_desc;

/* Reads a controller's JSON, which may have comments and trailing commas. A fault is reported with its JSON path. */
REEL_API reel_controller *reel_controller_load(const char *path, const reel_controller_desc *desc, reel_error *err);
REEL_API reel_controller *reel_controller_load_memory(reel_bytes json, const reel_controller_desc *desc,
                                                      reel_error *err);
/* Checks and copies `def`. If it is NULL, the controller has one layer, "base", with a looping state for each animation
 * of `desc->movie`, and starts on the first. */
REEL_API reel_controller *reel_controller_create(const reel_controller_def *def, const reel_controller_desc *desc,
                                                 reel_error *err);
/* Gives a state the file's key `animate`: each new track of it starts a copy of `keyframes`, as reel_animator_animate()
 * does. Call it before any animator has the controller. `layer` may be NULL for the first that has the state. */
REEL_API bool reel_controller_set_animate(reel_controller *controller, const char *layer, const char *state,
                                          const reel_keyframes *keyframes, const reel_start_desc *desc,
                                          reel_error *err);
REEL_API void reel_controller_destroy(reel_controller *controller);

typedef struct reel_state_info {
    const char *name;
    double length; /* From `clip_start` to `clip_end`. */
    double speed;
    reel_wrap wrap;
    uint32_t animation; /* Of the movie, or REEL_NONE for a keyframe clip. */
} reel_state_info;

/* What a controller holds, for tools. Strings belong to it. An index out of range gives NULL or zeros. */
REEL_API uint32_t reel_controller_layer_count(const reel_controller *controller);
REEL_API const char *reel_controller_layer_name(const reel_controller *controller, uint32_t layer);
REEL_API uint32_t reel_controller_state_count(const reel_controller *controller, uint32_t layer);
REEL_API reel_state_info reel_controller_state(const reel_controller *controller, uint32_t layer, uint32_t state);
REEL_API uint32_t reel_controller_parameter_count(const reel_controller *controller);
REEL_API reel_parameter_def reel_controller_parameter(const reel_controller *controller, uint32_t parameter);
/* The properties that any of its keyframe clips has, or that a state animates. */
REEL_API reel_channels reel_controller_channels(const reel_controller *controller);

/* Each returns an index, or REEL_NONE with an `err` that lists the names there are. */
REEL_API uint32_t reel_controller_find_layer(const reel_controller *controller, const char *name, reel_error *err);
REEL_API uint32_t reel_controller_find_parameter(const reel_controller *controller, const char *name, reel_error *err);

#ifdef __cplusplus
}
#endif
#endif
