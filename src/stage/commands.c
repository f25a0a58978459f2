/* What each of a script's commands adds to the timetable. */
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "stage/director.h"

enum {
    COMMAND_TRANSFORM_MS = 500,
    COMMAND_FIGURE_ENTER_MS = 300,
    COMMAND_FIGURE_EXIT_MS = 450,
    COMMAND_BACKGROUND_MS = 1500,
};

/* Returns the actor that -target names, or REEL_NONE after a warning. `name` gets the id's row, or REEL_NONE. */
static uint32_t command_target(reel_director *director, uint32_t *name) {
    const char *target = reel_statement_text(&director->statement, "target");
    *name = target ? reel_director_find_name(director, REEL_NAME_ID, target) : REEL_NONE;
    uint32_t actor = *name != REEL_NONE ? director->names.items[*name].index : REEL_NONE;
    if (!target) {
        reel_director_warn(director, REEL_UNKNOWN_TARGET, "%s has no -target", director->statement.command);
    } else if (actor == REEL_NONE) {
        reel_director_warn(director, REEL_UNKNOWN_TARGET, "there is no \"%.200s\" on the stage", target);
    }
    return actor;
}

static void command_animate(reel_director *director, const reel_keyframes *keyframes, reel_start_desc start) {
    uint32_t name = REEL_NONE, actor = command_target(director, &name);
    if (director->failed) return;
    if (name != REEL_NONE && !start.parallel) reel_director_cancel_holds(director, name);
    if (!start.keep) {
        reel_director_hold(director, keyframes->length, name, reel_statement_flag(&director->statement, "continue"));
    }
    if (actor == REEL_NONE) return;

    reel_actor_state *state = &director->states.items[actor];
    state->targeted = true;
    if (!start.parallel) state->kept_until = 0;
    if (start.keep) {
        state->kept_until = fmax(state->kept_until, director->now + keyframes->length);
    } else {
        reel_director_note_running(director, actor, keyframes->length);
    }
    reel_director_cue(director,
                      (reel_scene_cue){.type = REEL_CUE_PLAY, .actor = actor, .keyframes = keyframes, .start = start});
}

void reel_director_set_animation(reel_director *director) {
    const reel_keyframes *keyframes = reel_director_named_animation(director, director->statement.content->value);
    command_animate(director, keyframes, reel_director_start(director));
}

void reel_director_set_temp_animation(reel_director *director) {
    const reel_keyframes *keyframes = reel_director_inline_animation(director);
    command_animate(director, keyframes, reel_director_start(director));
}

void reel_director_set_transform(reel_director *director) {
    const reel_statement *statement = &director->statement;
    reel_start_desc start = reel_director_start(director);
    start.from_default = false;
    const reel_keyframes *keyframes = director->empty;
    reel_named_values goal;
    if (reel_director_transform(director, statement->content, &goal)) {
        double duration = reel_director_duration(director, "duration", COMMAND_TRANSFORM_MS);
        reel_ease ease = reel_director_ease(director);
        const reel_allocator *allocator = &director->scene->allocator;
        keyframes =
            reel_director_own(director, reel_keyframes_toward(&goal, start.reset, duration, ease, allocator, NULL));
    }
    command_animate(director, keyframes, start);
}

void reel_director_set_complex_animation(reel_director *director) {
    const char *name = director->statement.content->value;
    bool fades_in = strcmp(name, "universalSoftIn") == 0;
    if (!fades_in && strcmp(name, "universalSoftOff") != 0) {
        reel_director_warn(director, strcmp(name, "testblur") == 0 ? REEL_UNSUPPORTED : REEL_UNKNOWN_ANIMATION,
                           "\"%.200s\" is neither universalSoftIn nor universalSoftOff, so it is not run", name);
        return;
    }
    reel_named_values goal = {.named = REEL_CHANNEL_BIT(REEL_CHANNEL_ALPHA)};
    goal.transform.values[REEL_CHANNEL_ALPHA] = fades_in;
    reel_ease ease = (reel_ease)(fades_in ? REEL_EASE_CUBIC_OUT : REEL_EASE_CUBIC_IN);
    double duration = reel_director_duration(director, "duration", 0);
    reel_keyframes *fade = reel_keyframes_toward(&goal, false, duration, ease, &director->scene->allocator, NULL);
    /* It does not cut the target's other animations. */
    reel_start_desc start = {.parallel = true, .tag = director->statement.line};
    command_animate(director, reel_director_own(director, fade), start);
}

static void command_set_exit(reel_director *director, uint32_t actor) {
    const char *exit = reel_statement_text(&director->statement, "exit");
    if (exit) director->states.items[actor].exit = reel_director_named_animation(director, exit);
}

void reel_director_set_transition(reel_director *director) {
    uint32_t name = REEL_NONE, actor = command_target(director, &name);
    if (actor == REEL_NONE) return;
    command_set_exit(director, actor);
    const reel_actor_state *state = &director->states.items[actor];
    const char *enter = reel_statement_text(&director->statement, "enter");
    if (!enter || state->group != director->group || state->targeted) return;
    const reel_keyframes *entrance = reel_director_named_animation(director, enter);
    if (director->failed) return;
    director->scene->cues.items[state->entrance_cue].keyframes = entrance;
    director->holds.items[state->entrance_hold].length = entrance->length;
    reel_director_note_running(director, actor, entrance->length);
}

void reel_director_wait(reel_director *director) {
    const char *text = director->statement.content->value;
    double ms = 0;
    if (!reel_script_decimal(text, &ms)) {
        reel_director_warn(director, REEL_BAD_VALUE, "\"%.200s\" is no number of milliseconds, so it waits 0", text);
        ms = 0;
    }
    director->wait = fmax(director->wait, fmax(ms, 0));
}

/* A changeFigure or a changeBg, with the defaults of its kind. */
typedef struct command_change {
    const char *id, *file;
    reel_place place;
    double enter_ms, exit_ms;
} command_change;

static uint32_t command_picture(reel_director *director, const command_change *change) {
    bool background = change->place == REEL_PLACE_BACKGROUND;
    uint32_t row =
        reel_director_find_name(director, background ? REEL_NAME_BACKGROUND : REEL_NAME_FIGURE, change->file);
    if (director->failed) return REEL_NONE;
    reel_scene *scene = director->scene;
    reel_director_name *name = &director->names.items[row];
    if (name->index == REEL_NONE) {
        name->index = scene->pictures.count;
        reel_scene_picture picture = {name->text, background, name->index, director->statement.line};
        reel_director_check(director, REEL_PUSH(&scene->allocator, &scene->pictures, picture));
    }
    return name->index;
}

static void command_leave(reel_director *director, uint32_t name) {
    uint32_t actor = director->names.items[name].index;
    reel_actor_state *state = &director->states.items[actor];
    const reel_keyframes *exit = state->group == director->group ? director->empty : state->exit;
    if (!exit) {
        exit = reel_director_own(director, reel_keyframes_fade_out(state->exit_ms, &director->scene->allocator, NULL));
    }
    if (!exit) return;
    state->busy_until = 0;
    state->kept_until = director->scene->actors.items[actor].gone_at = director->now + exit->length;
    director->names.items[name].index = REEL_NONE;
    reel_director_cancel_holds(director, name);
    reel_director_cue(director, (reel_scene_cue){.type = REEL_CUE_LEAVE, .actor = actor, .keyframes = exit});
}

/* The statement's entrance. It is needed even if nothing enters, since its length is still the statement's length. */
static const reel_keyframes *command_entrance(reel_director *director, const command_change *change) {
    const reel_statement *statement = &director->statement;
    const char *enter = reel_statement_text(statement, "enter");
    if (enter && *change->file) return reel_director_named_animation(director, enter);
    reel_named_values pose;
    reel_director_transform(director, reel_statement_argument(statement, "transform"), &pose);
    double duration =
        reel_director_duration(director, "enterDuration", reel_director_number(director, "duration", change->enter_ms));
    return reel_director_own(director, reel_keyframes_fade_in(&pose, duration, reel_director_ease(director),
                                                              &director->scene->allocator, NULL));
}

static void command_enter(reel_director *director, uint32_t name, reel_actor actor, uint32_t picture,
                          const reel_keyframes *entrance) {
    reel_scene *scene = director->scene;
    reel_actor_state state = {
        .group = director->group, .entrance_cue = scene->cues.count, .picture_cue = scene->cues.count};
    state.entrance_hold = director->holds.count;
    bool added =
        REEL_PUSH(&scene->allocator, &scene->actors, actor) && REEL_PUSH(&scene->allocator, &director->states, state);
    reel_director_check(director, added);
    if (!added) return;
    uint32_t index = director->names.items[name].index = scene->actors.count - 1;
    reel_director_cancel_holds(director, name);
    reel_director_note_running(director, index, entrance->length);
    reel_scene_cue cue = {.type = REEL_CUE_ENTER, .actor = index, .picture = picture, .picture_until = INFINITY};
    cue.keyframes = entrance;
    reel_director_cue(director, cue);
}

static reel_scene_cue *command_picture_cue(reel_director *director, uint32_t actor) {
    return &director->scene->cues.items[director->states.items[actor].picture_cue];
}

/* Adds the cue, with the argument's value for its name, if the statement has that argument. */
static void command_cue_name(reel_director *director, const char *argument, reel_scene_cue cue) {
    const char *name = reel_statement_text(&director->statement, argument);
    if (!name) return;
    cue.name = reel_arena_string(&director->scene->strings, name, strlen(name));
    if (reel_director_check(director, cue.name != NULL)) reel_director_cue(director, cue);
}

static void command_order(reel_director *director, uint32_t actor) {
    reel_actor_state *state = &director->states.items[actor];
    reel_scene_cue cue = {.type = REEL_CUE_ORDER, .actor = actor, .blend = reel_director_blend(director, state->blend)};
    double z_index = reel_director_number(director, "zIndex", -1);
    cue.z_index = z_index >= 0 ? z_index : state->z_index;
    if (cue.z_index == state->z_index && cue.blend == state->blend) return;
    state->z_index = cue.z_index;
    state->blend = cue.blend;
    reel_director_cue(director, cue);
}

static void command_change_object(reel_director *director, const command_change *change) {
    const reel_statement *statement = &director->statement;
    uint32_t name = reel_director_find_name(director, REEL_NAME_ID, change->id);
    uint32_t picture = *change->file ? command_picture(director, change) : REEL_NONE;
    const reel_keyframes *entrance = command_entrance(director, change);
    if (director->failed) return;

    uint32_t actor = director->names.items[name].index;
    const reel_actor *actors = director->scene->actors.items;
    bool present = actor != REEL_NONE;
    bool stays =
        present && command_picture_cue(director, actor)->picture == picture && actors[actor].place == change->place;
    bool enters = !stays && picture != REEL_NONE;
    if (present && !stays) command_leave(director, name);
    if (enters) {
        reel_actor newcomer = {director->names.items[name].text, change->place, INFINITY};
        command_enter(director, name, newcomer, picture, entrance);
    }
    reel_director_hold(director, entrance->length, enters ? name : REEL_NONE,
                       reel_statement_flag(statement, "continue"));

    actor = director->names.items[name].index;
    if (director->failed || actor == REEL_NONE) return;
    double exit_ms = reel_director_number(director, "exitDuration", -1);
    director->states.items[actor].exit_ms = exit_ms >= 0 ? exit_ms : change->exit_ms;
    command_set_exit(director, actor);
    double fade_ms = stays ? reel_director_duration(director, "fade", 0) : 0;
    command_cue_name(director, "motion", (reel_scene_cue){.type = REEL_CUE_MOTION, .actor = actor, .fade_ms = fade_ms});
    command_cue_name(director, "skin", (reel_scene_cue){.type = REEL_CUE_SKIN, .actor = actor});
    if (change->place != REEL_PLACE_BACKGROUND) command_order(director, actor);
}

static bool command_is_reserved_id(const char *id) {
    size_t length = strlen(id);
    return strcmp(id, "stage-main") == 0 || strcmp(id, "bg-main") == 0 ||
           (length >= 4 && strcmp(id + length - 4, "-off") == 0);
}

void reel_director_change_figure(reel_director *director) {
    const reel_statement *statement = &director->statement;
    command_change change = {
        .file = reel_statement_flag(statement, "clear") ? "" : statement->content->value,
        .enter_ms = COMMAND_FIGURE_ENTER_MS,
        .exit_ms = COMMAND_FIGURE_EXIT_MS,
    };
    change.id = reel_statement_figure(statement, &change.place);
    if (command_is_reserved_id(change.id)) {
        reel_director_warn(director, REEL_RESERVED_ID, "a figure cannot have the id \"%.200s\"", change.id);
        return;
    }
    command_change_object(director, &change);
}

/* A movie is a SWF, an animation file or a bundle's folder, and a model is a .json or a .skel. */
static bool command_is_still_picture(const char *file) {
    static const char *const others[] = {".swf", ".json", ".reel", ".skel"};
    for (size_t i = 0; i < REEL_COUNT(others); i++) {
        if (reel_path_has_extension(file, others[i])) return false;
    }
    return strchr(reel_path_name(file), '.') != NULL;
}

void reel_director_change_figure_diff(reel_director *director) {
    const reel_statement *statement = &director->statement;
    command_change change = {.file = statement->content->value};
    change.id = reel_statement_figure(statement, &change.place);
    uint32_t name = reel_director_find_name(director, REEL_NAME_ID, change.id);
    if (director->failed) return;
    uint32_t actor = director->names.items[name].index;
    if (actor == REEL_NONE || !*change.file || command_is_reserved_id(change.id)) {
        reel_director_change_figure(director);
        return;
    }
    reel_scene *scene = director->scene;
    uint32_t before = command_picture_cue(director, actor)->picture;
    if (!command_is_still_picture(change.file) || !command_is_still_picture(scene->pictures.items[before].file)) {
        reel_director_warn(director, REEL_BAD_VALUE, "changeFigureDiff is only for still pictures, so it is not run");
        return;
    }
    uint32_t picture = command_picture(director, &change);
    if (director->failed || picture == before) return;
    command_picture_cue(director, actor)->picture_until = director->now + REEL_SWAP_MS;
    director->states.items[actor].picture_cue = scene->cues.count;
    reel_director_cue(
        director,
        (reel_scene_cue){.type = REEL_CUE_SWAP, .actor = actor, .picture = picture, .picture_until = INFINITY});
    reel_director_note_running(director, actor, REEL_SWAP_MS);
    reel_director_hold(director, COMMAND_FIGURE_ENTER_MS, name, reel_statement_flag(statement, "continue"));
}

void reel_director_change_background(reel_director *director) {
    command_change change = {"bg-main", director->statement.content->value, REEL_PLACE_BACKGROUND,
                             COMMAND_BACKGROUND_MS, COMMAND_BACKGROUND_MS};
    command_change_object(director, &change);
}
