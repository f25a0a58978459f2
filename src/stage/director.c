/* Runs through the statements of a script, and keeps the tables that its commands share. */
#include "stage/director.h"

#include <math.h>
#include <string.h>

#include "keyframes/spelling.h"
#include "stage/lookalikes.h"

enum {
    DIRECTOR_CHAINS = 1,      /* It joins the next statement's group, even without -next. */
    DIRECTOR_UNSUPPORTED = 2, /* Stepping over it may change the picture, so that gets a warning. */
};

/* WebGAL's commands. Those without a function come last and are stepped over, and anything else is dialogue. */
static const struct director_command {
    const char *name;
    void (*run)(reel_director *director);
    unsigned flags;
} director_commands[] = {
    {"setAnimation", reel_director_set_animation, 0},
    {"setTempAnimation", reel_director_set_temp_animation, 0},
    {"setTransform", reel_director_set_transform, 0},
    {"setTransition", reel_director_set_transition, DIRECTOR_CHAINS},
    {"changeFigure", reel_director_change_figure, 0},
    {"setComplexAnimation", reel_director_set_complex_animation, 0},
    {"changeFigureDiff", reel_director_change_figure_diff, 0},
    {"changeBg", reel_director_change_background, 0},
    {"wait", reel_director_wait, 0},
    {"applyStyle", NULL, DIRECTOR_CHAINS},
    {"bgm", NULL, DIRECTOR_CHAINS},
    {"callScene", NULL, DIRECTOR_UNSUPPORTED},
    {"callSteam", NULL, DIRECTOR_CHAINS},
    {"changeScene", NULL, DIRECTOR_UNSUPPORTED},
    {"character", NULL, DIRECTOR_UNSUPPORTED},
    {"choose", NULL, DIRECTOR_UNSUPPORTED},
    {"end", NULL, DIRECTOR_UNSUPPORTED},
    {"filmMode", NULL, DIRECTOR_CHAINS},
    {"getUserInput", NULL, 0},
    {"intro", NULL, 0},
    {"jumpLabel", NULL, DIRECTOR_CHAINS | DIRECTOR_UNSUPPORTED},
    {"label", NULL, DIRECTOR_CHAINS},
    {"miniAvatar", NULL, DIRECTOR_CHAINS},
    {"pixiInit", NULL, DIRECTOR_CHAINS},
    {"pixiPerform", NULL, DIRECTOR_CHAINS | DIRECTOR_UNSUPPORTED},
    {"playEffect", NULL, DIRECTOR_CHAINS},
    {"playVideo", NULL, DIRECTOR_UNSUPPORTED},
    {"return", NULL, DIRECTOR_UNSUPPORTED},
    {"setFilter", NULL, DIRECTOR_UNSUPPORTED},
    {"setTextbox", NULL, 0},
    {"setVar", NULL, DIRECTOR_CHAINS},
    {"showVars", NULL, 0},
    {"unlockBgm", NULL, DIRECTOR_CHAINS},
    {"unlockCg", NULL, DIRECTOR_CHAINS},
};

static const struct director_command *director_find_command(const reel_statement *statement) {
    for (size_t i = 0; i < REEL_COUNT(director_commands); i++) {
        if (strcmp(statement->command, director_commands[i].name) == 0) return &director_commands[i];
    }
    return NULL;
}

bool reel_director_runs(const reel_statement *statement) {
    const struct director_command *command = director_find_command(statement);
    return command && command->run;
}

bool reel_director_check(reel_director *director, bool ok) {
    if (!ok && !director->failed) reel_fail_memory(director->err, director->scene->file);
    director->failed |= !ok;
    return !director->failed;
}

void reel_director_warn(reel_director *director, reel_status status, const char *format, ...) {
    const reel_warnings *warnings = &director->desc->warnings;
    if (!warnings->report || director->failed) return;
    reel_error warning;
    va_list arguments;
    va_start(arguments, format);
    reel_vfail(&warning, status, format, arguments);
    va_end(arguments);
    uint32_t line = director->statement.line;
    reel_set_error(&warning, status, "%s:%lu: %s", director->scene->file, (unsigned long)line, warning.message);
    warning.line = line;
    warnings->report(warnings->user, &warning);
}

uint32_t reel_director_find_name(reel_director *director, reel_director_name_kind kind, const char *text) {
    size_t length = strlen(text);
    uint64_t hash = reel_hash(text, length, kind);
    uint32_t cursor = 0;
    for (uint32_t row; (row = reel_hash_index_next(&director->name_index, hash, &cursor)) != REEL_NONE;) {
        const reel_director_name *name = &director->names.items[row];
        if (name->kind == kind && strcmp(name->text, text) == 0) return row;
    }
    reel_scene *scene = director->scene;
    reel_director_name name = {.text = reel_arena_string(&scene->strings, text, length), .kind = kind};
    name.index = REEL_NONE;
    bool added = name.text && REEL_PUSH(&scene->allocator, &director->names, name) &&
                 reel_hash_index_add(&director->name_index, &scene->allocator, hash, director->names.count - 1);
    return reel_director_check(director, added) ? director->names.count - 1 : REEL_NONE;
}

void reel_director_cue(reel_director *director, reel_scene_cue cue) {
    cue.time = director->now;
    cue.line = director->statement.line;
    reel_director_check(director, REEL_PUSH(&director->scene->allocator, &director->scene->cues, cue));
}

static void director_count_skipped(reel_director *director, const char *name) {
    reel_scene *scene = director->scene;
    for (uint32_t i = 0; i < scene->skipped.count; i++) {
        if (strcmp(scene->skipped.items[i].name, name) != 0) continue;
        scene->skipped.items[i].count++;
        return;
    }
    reel_director_check(director, REEL_PUSH(&scene->allocator, &scene->skipped, (reel_skipped_command){name, 1}));
}

static bool director_is_misspelt(const reel_statement *statement, const struct director_command *command) {
    bool resembles = reel_statement_resembles(statement, command->name);
    /* "Wait" and "want" are also things that people say. */
    if (command->run == reel_director_wait) return resembles && *statement->command == 'w';
    return resembles || reel_resembles(statement->command, command->name);
}

/* Warns of dialogue that was meant as something else. */
static void director_check_dialogue(reel_director *director) {
    const reel_statement *statement = &director->statement;
    reel_lookalike odd;
    if (reel_lookalike_hides_comment(statement, &odd)) {
        reel_director_warn(director, REEL_BAD_VALUE, "%s makes this line dialogue; a comment starts with \";\"",
                           odd.description);
        return;
    }
    for (size_t i = 0; i < REEL_COUNT(director_commands); i++) {
        const struct director_command *command = &director_commands[i];
        bool hidden = reel_lookalike_hides_command(statement, command->name, &odd);
        if (!hidden && !(command->run && director_is_misspelt(statement, command))) continue;
        reel_director_warn(director, REEL_BAD_VALUE,
                           "read as dialogue; the command is \"%s:\", at the start of the line%s%s", command->name,
                           hidden ? ", with no " : "", hidden ? odd.description : "");
        return;
    }
    reel_director_check_next(director);
}

static void director_say(reel_director *director) {
    if (director->desc->warnings.report) director_check_dialogue(director);
    reel_director_hold(director, director->desc->line_ms, REEL_NONE, false);
}

/* Returns whether the statement chains to the next. */
static bool director_run_statement(reel_director *director) {
    const reel_statement *statement = &director->statement;
    if (reel_statement_argument(statement, "when")) {
        reel_director_warn(director, REEL_UNSUPPORTED, "-when is ignored, so the statement always runs");
        director_count_skipped(director, "-when");
    }
    const struct director_command *command = director_find_command(statement);
    if (!command) {
        director_say(director);
    } else if (command->run) {
        reel_director_check_arguments(director);
        command->run(director);
    } else {
        if (command->flags & DIRECTOR_UNSUPPORTED) {
            reel_director_warn(director, REEL_UNSUPPORTED, "%s is not run", command->name);
        }
        reel_director_check_next(director);
        director_count_skipped(director, command->name);
    }
    return (command && command->flags & DIRECTOR_CHAINS) || reel_statement_flag(statement, "next");
}

static void director_begin(reel_director *director) {
    reel_scene *scene = director->scene;
    director->empty = reel_director_own(director, reel_keyframes_empty(&scene->allocator, NULL));
    uint32_t name = reel_director_find_name(director, REEL_NAME_ID, "stage-main");
    if (director->failed) return;
    director->names.items[name].index = 0;
    reel_actor actor = {.id = "stage-main", .gone_at = INFINITY};
    reel_director_check(director, REEL_PUSH(&scene->allocator, &scene->actors, actor) &&
                                      REEL_PUSH(&scene->allocator, &director->states, (reel_actor_state){0}));
}

/* Warns of a file that was saved with the wrong line ends or encoding. WebGAL misreads such a file too. */
static void director_check_text(reel_director *director, const reel_script *script) {
    director->statement.line = 1;
    if (script->only_cr) {
        reel_director_warn(director, REEL_BAD_FORMAT,
                           "lines end in CR alone, so they are read as one; save with LF or CRLF");
    }
    director->statement.line = script->first_garbled_line;
    if (script->first_garbled_line) {
        reel_director_warn(director, REEL_BAD_FORMAT, "this is not UTF-8, so names may be misread; save it as UTF-8");
    }
    director->statement.line = 0;
}

bool reel_director_write(reel_scene *scene, reel_bytes text, const reel_scene_desc *desc, reel_error *err) {
    /* Groups count from 1, so that none of them created stage-main. */
    reel_director director = {.scene = scene, .desc = desc, .group = 1, .wait = -1, .err = err};
    director_begin(&director);
    reel_script script;
    director.failed |= !reel_script_open(&script, text, scene->file, &scene->allocator, err);
    director_check_text(&director, &script);
    while (!director.failed && reel_script_next(&script, &director.statement)) {
        if (!director_run_statement(&director)) reel_director_end_group(&director);
    }
    if (reel_director_check(&director, !script.failed)) reel_director_end_scene(&director);
    reel_script_close(&script);
    REEL_ARRAY_FREE(&scene->allocator, &director.names);
    REEL_ARRAY_FREE(&scene->allocator, &director.states);
    REEL_ARRAY_FREE(&scene->allocator, &director.holds);
    REEL_ARRAY_FREE(&scene->allocator, &director.animated);
    reel_hash_index_free(&director.name_index, &scene->allocator);
    return !director.failed;
}
