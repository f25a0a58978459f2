/* The mistakes in one scene. The scene reader finds those of syntax and of values. Since it follows no branch and has
 * no variables, what a statement names is looked up here instead. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "cli/webgal/check.h"
#include "keyframes/builtins.h"
#include "keyframes/spelling.h"
#include "stage/director.h"

typedef struct scene_check {
    cli_check *check;
    GHashTable *variable_lines; /* Of statements whose values are known only as the game runs. */
} scene_check;

/* Whether the text has a {name}, which WebGAL replaces with a variable's value. Braces with a quote, a colon or a comma
 * between them are JSON. */
static bool has_variable(const char *text) {
    for (const char *brace = text; (brace = strchr(brace, '{')); brace++) {
        size_t length = strcspn(brace + 1, "{}\":,");
        if (brace[1 + length] == '}' && strspn(brace + 1, " ") < length) return true;
    }
    return false;
}

/* The argument's text, or NULL if there is none or it has a variable. */
static const char *fixed_text(const reel_statement *statement, const char *name) {
    const char *text = reel_statement_text(statement, name);
    return text && !has_variable(text) ? text : NULL;
}

static bool is_one_of(const char *word, const char *const *words) {
    return g_strv_contains(words, word);
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void check_animation_name(cli_check *check, const char *name) {
    if (!name || has_variable(name)) return;
    if (g_hash_table_contains(check->animations, name)) {
        cli_check_add_name(check, check->used_animations, name);
        if (!check->listed || g_hash_table_contains(check->listed, name)) return;
        cli_check_report(check, REEL_UNKNOWN_ANIMATION,
                         "animationTable.json does not list \"%.200s\", so WebGAL will not play it", name);
    } else if (reel_builtin_json(name) && !check->in_site) {
        cli_check_add_name(check, check->built_ins, name);
    } else {
        cli_check_report(check, REEL_UNKNOWN_ANIMATION, "there is no animation \"%.200s\"%s", name,
                         reel_path_has_extension(name, ".json") ? "; leave out the .json" : "");
    }
}

static void check_target(cli_check *check, const reel_statement *statement) {
    const char *id = reel_statement_text(statement, "target");
    if (!id) cli_check_report(check, REEL_UNKNOWN_TARGET, "%s has no -target", statement->command);
    if (!id || has_variable(id)) return;
    cli_mistake target = {check->file, g_string_chunk_insert_const(check->strings, id), check->line, 0, REEL_OK};
    g_array_append_val(check->targets, target);
}

/* Gives the picture's path, for free(), or NULL. */
static char *check_picture(cli_check *check, const char *name, bool background) {
    return name && *name && !has_variable(name) ? cli_check_picture(check, name, background) : NULL;
}

static void check_json_argument(cli_check *check, const reel_statement *statement, const char *name) {
    const char *text = fixed_text(statement, name);
    reel_json_document document;
    if (!text) return;
    if (reel_json_parse(&document, (reel_bytes){text, strlen(text)}, NULL, NULL)) {
        reel_json_free(&document);
    } else {
        cli_check_report(check, REEL_BAD_FORMAT, "-%s=%.200s is not JSON", name, text);
    }
}

static void check_figure(cli_check *check, const reel_statement *statement) {
    const char *file = statement->content->value;
    if (!*file || reel_statement_flag(statement, "clear")) return;
    reel_place place;
    const char *id = reel_statement_figure(statement, &place);
    cli_check_add_name(check, check->ids, id);
    check->has_variable_id |= has_variable(id);
    /* The content of `character` names a template, not a picture. */
    if (strcmp(statement->command, "character") == 0) return;
    char *path = check_picture(check, file, false);
    if (path) cli_check_look(check, path, fixed_text(statement, "motion"), fixed_text(statement, "skin"));
    free(path);
    for (const char *const *name = WORDS("mouthOpen", "mouthHalfOpen", "mouthClose", "eyesOpen", "eyesClose"); *name;
         name++) {
        free(check_picture(check, reel_statement_text(statement, *name), false));
    }
    check_json_argument(check, statement, "blink");
    check_json_argument(check, statement, "focus");
}

/* For dialogue and the commands that reel does not run. An unknown argument is a mistake only if it is one letter
 * away from a known one, since dialogue names its voice file as an argument too. */
static void check_other_arguments(cli_check *check, const reel_statement *statement) {
    const char *const *known = WORDS(
        "achievementId", "animation", "backgroundColor", "backgroundImage", "buttonText", "center", "clear", "concat",
        "continue", "defaultChoose", "defaultValue", "delayTime", "duration", "enter", "figureId", "fontColor",
        "fontSize", "global", "hold", "left", "left13", "left14", "name", "next", "notend", "right", "right13",
        "right14", "series", "skipOff", "speaker", "title", "unlockname", "userForward", "vocal", "volume", "when");
    for (uint32_t i = 0; i < statement->argument_count; i++) {
        const char *typed = statement->arguments[i].name, *const *meant = known;
        if (is_one_of(typed, known)) continue;
        while (*meant && !reel_resembles(typed, *meant)) meant++;
        if (!*meant) continue;
        cli_check_report(check, REEL_BAD_VALUE, "-%s is unknown, so it is ignored; did you mean -%s?", typed, *meant);
    }
}

static void check_statement(cli_check *check, const reel_statement *statement) {
    const char *command = statement->command, *content = statement->content->value;
    bool is_figure = is_one_of(command, WORDS("changeFigure", "changeFigureDiff", "character"));
    bool is_background = strcmp(command, "changeBg") == 0;
    if (is_figure) check_figure(check, statement);
    if (is_background && *content) cli_check_add_name(check, check->ids, "bg-main");
    if (is_background || strcmp(command, "unlockCg") == 0) free(check_picture(check, content, true));
    if (strcmp(command, "intro") == 0) free(check_picture(check, fixed_text(statement, "backgroundImage"), true));
    if (strcmp(command, "miniAvatar") == 0) free(check_picture(check, content, false));
    if (is_figure || is_background || strcmp(command, "setTransition") == 0) {
        check_animation_name(check, reel_statement_text(statement, "enter"));
        check_animation_name(check, reel_statement_text(statement, "exit"));
    }
    if (strcmp(command, "setAnimation") == 0) check_animation_name(check, content);
    if (strcmp(command, "setComplexAnimation") == 0 && !has_variable(content) &&
        !is_one_of(content, WORDS("universalSoftIn", "universalSoftOff", "testblur"))) {
        cli_check_report(check, REEL_UNKNOWN_ANIMATION, "\"%.200s\" is neither universalSoftIn nor universalSoftOff",
                         content);
    }
    if (is_one_of(command,
                  WORDS("setAnimation", "setTempAnimation", "setTransform", "setComplexAnimation", "setTransition"))) {
        check_target(check, statement);
    }
    /* The author chooses the names of callScene's arguments. */
    if (!reel_director_runs(statement) && strcmp(command, "callScene") != 0) check_other_arguments(check, statement);
}

static bool statement_has_variable(const reel_statement *statement) {
    bool found = has_variable(statement->content->value);
    for (uint32_t i = 0; i < statement->argument_count; i++) found |= has_variable(statement->arguments[i].value);
    return found;
}

static void relay_reader_warning(void *user, const reel_error *warning) {
    const scene_check *scene = user;
    reel_status status = warning->status;
    if (status == REEL_UNSUPPORTED || status == REEL_UNKNOWN_TARGET || status == REEL_UNKNOWN_ANIMATION) return;
    bool is_spelling = strstr(warning->message, "did you mean -") || strstr(warning->message, "read as dialogue");
    if (is_spelling || !g_hash_table_contains(scene->variable_lines, GUINT_TO_POINTER(warning->line))) {
        cli_check_relay(scene->check, warning);
    }
}

void cli_check_scene(cli_check *check, reel_bytes text) {
    g_autoptr(GHashTable) variable_lines = g_hash_table_new(NULL, NULL);
    reel_script script;
    bool is_open = reel_script_open(&script, text, "", &(reel_allocator){0}, NULL);
    for (reel_statement statement; is_open && reel_script_next(&script, &statement);) {
        check->line = statement.line;
        if (statement_has_variable(&statement)) g_hash_table_add(variable_lines, GUINT_TO_POINTER(statement.line));
        check_statement(check, &statement);
    }
    reel_script_close(&script);

    reel_error fault;
    reel_scene_desc desc = {.file = "", .warnings = {relay_reader_warning, &(scene_check){check, variable_lines}}};
    reel_scene *scene = reel_scene_parse(text, &desc, &fault);
    if (!scene) cli_check_relay(check, &fault);
    reel_scene_destroy(scene);
}
