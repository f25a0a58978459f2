/* The animations and transforms that a script names or spells out, and the warnings about them. */
#include <string.h>

#include "base/file.h"
#include "keyframes/builtins.h"
#include "stage/director.h"

const reel_keyframes *reel_director_own(reel_director *director, reel_keyframes *keyframes) {
    reel_scene *scene = director->scene;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers. */
    if (keyframes && REEL_PUSH(&scene->allocator, &scene->animations, keyframes)) return keyframes;
    reel_keyframes_destroy(keyframes);
    reel_director_check(director, false);
    return NULL;
}

/* Puts the statement's place before a warning about an animation file. */
static void director_relay_warning(void *user, const reel_error *warning) {
    reel_director_warn(user, warning->status, "%s", warning->message);
}

/* Reads NAME.json in the animation folder. If that succeeds, the caller releases `file`. */
static bool director_read_json(reel_director *director, const char *name, reel_file *file) {
    const reel_scene_desc *desc = director->desc;
    size_t length = strlen(desc->animations);
    reel_buffer path = {.allocator = desc->allocator};
    reel_buffer_printf(&path, "%s%s%s.json", desc->animations, length && desc->animations[length - 1] != '/' ? "/" : "",
                       name);
    reel_error fault = {.status = REEL_NO_MEMORY};
    bool found =
        !path.failed && reel_file_read(file, path.data, &desc->files, &desc->allocator, desc->limits.max_bytes, &fault);
    reel_buffer_free(&path);
    reel_director_check(director, found || fault.status != REEL_NO_MEMORY);
    return found;
}

static void director_read_table(reel_director *director) {
    director->looked_for_table = true;
    reel_file file;
    if (!director_read_json(director, "animationTable", &file)) return;
    reel_json_desc desc = {.file = "animationTable.json", .allocator = director->desc->allocator};
    reel_json_document table;
    reel_error fault;
    director->has_table = reel_json_parse(&table, file.contents, &desc, &fault);
    reel_file_release(&file);
    if (!director->has_table) {
        if (reel_director_check(director, fault.status != REEL_NO_MEMORY)) director_relay_warning(director, &fault);
        return;
    }
    for (uint32_t i = 0; table.root.type == REEL_JSON_ARRAY && i < table.root.count; i++) {
        if (table.root.items[i].type != REEL_JSON_STRING) continue;
        uint32_t row = reel_director_find_name(director, REEL_NAME_LISTED, table.root.items[i].string);
        if (!director->failed) director->names.items[row].index = 0;
    }
    reel_json_free(&table);
}

static bool director_is_from_file(reel_director *director, const char *name) {
    if (!reel_builtin_json(name)) return true;
    reel_file file;
    if (!director_read_json(director, name, &file)) return false;
    reel_file_release(&file);
    return true;
}

/* Warns if animationTable.json omits an animation's file. A game without that table is not meant for WebGAL. */
static void director_check_listed(reel_director *director, const char *name) {
    if (!director->desc->warnings.report || !director->desc->animations) return;
    if (!director_is_from_file(director, name)) return;
    if (!director->looked_for_table) director_read_table(director);
    uint32_t row = director->has_table ? reel_director_find_name(director, REEL_NAME_LISTED, name) : REEL_NONE;
    if (row == REEL_NONE || director->names.items[row].index == 0) return;
    reel_director_warn(director, REEL_UNKNOWN_ANIMATION,
                       "animationTable.json does not list \"%.200s\", so WebGAL will not play it", name);
}

static void director_look_up(reel_director *director, reel_director_name *name) {
    const reel_scene_desc *scene_desc = director->desc;
    reel_keyframes_desc desc = {.files = scene_desc->files, .allocator = scene_desc->allocator};
    desc.limits = scene_desc->limits;
    if (scene_desc->warnings.report) desc.warnings = (reel_warnings){director_relay_warning, director};
    reel_error fault;
    reel_keyframes *keyframes = reel_keyframes_find(scene_desc->animations, name->text, &desc, &fault);
    if (keyframes) {
        name->keyframes = reel_director_own(director, keyframes);
    } else if (fault.status == REEL_BAD_FORMAT || fault.status == REEL_UNKNOWN_ANIMATION) {
        name->keyframes = director->empty;
        name->fault = fault.status;
        name->fault_message = reel_arena_string(&director->scene->strings, fault.message, strlen(fault.message));
        reel_director_check(director, name->fault_message != NULL);
    } else {
        uint32_t line = director->statement.line;
        reel_set_error(director->err, fault.status, "%s:%lu: %s", director->scene->file, (unsigned long)line,
                       fault.message);
        if (director->err) director->err->line = line;
        director->failed = true;
    }
}

const reel_keyframes *reel_director_named_animation(reel_director *director, const char *text) {
    uint32_t row = reel_director_find_name(director, REEL_NAME_ANIMATION, text);
    if (director->failed) return NULL;
    reel_director_name *name = &director->names.items[row];
    bool is_new = !name->keyframes;
    if (is_new) director_look_up(director, name);
    const reel_keyframes *keyframes = name->keyframes; /* Reading the table may move `name`. */
    if (name->fault_message) {
        reel_director_warn(director, name->fault, "%s", name->fault_message);
    } else if (is_new && keyframes) {
        director_check_listed(director, text);
    }
    return keyframes;
}

static void director_report(reel_director *director, const reel_error *warning) {
    const reel_warnings *warnings = &director->desc->warnings;
    if (warnings->report) warnings->report(warnings->user, warning);
}

/* Parses JSON that is written in the statement. It is indented to its column, so that messages give its place in the
 * scene. */
static bool director_parse_piece(reel_director *director, const reel_script_piece *piece,
                                 reel_json_document *document) {
    const reel_scene *scene = director->scene;
    size_t indent = piece->column - 1, length = strlen(piece->value);
    char *text = reel_resize(&scene->allocator, NULL, indent + length, 1);
    if (!text) {
        reel_director_check(director, false);
        return false;
    }
    memset(text, ' ', indent);
    memcpy(text + indent, piece->value, length);
    reel_json_desc desc = {.file = scene->file, .first_line = director->statement.line, .allocator = scene->allocator};
    desc.max_depth = director->desc->limits.max_json_depth;
    reel_error fault;
    bool parsed = reel_json_parse(document, (reel_bytes){text, indent + length}, &desc, &fault);
    reel_free(&scene->allocator, text);
    if (parsed) return true;
    if (!reel_director_check(director, fault.status != REEL_NO_MEMORY)) return false;
    reel_error warning = fault;
    if (piece->cut_short) {
        reel_set_error(&warning, fault.status,
                       "%s:%lu:%lu: a space before a minus sign starts an argument, even inside JSON: write "
                       "\"x\":-100, not \"x\": -100",
                       scene->file, (unsigned long)fault.line, (unsigned long)fault.column);
    }
    warning.line = fault.line;
    warning.column = fault.column;
    warning.offset = 0;
    director_report(director, &warning);
    return false;
}

const reel_keyframes *reel_director_inline_animation(reel_director *director) {
    const reel_statement *statement = &director->statement;
    reel_json_document document;
    if (!director_parse_piece(director, statement->content, &document)) return director->empty;
    reel_keyframes_desc desc = {
        .relative = reel_statement_override(statement, "relative"),
        .inherit = reel_statement_override(statement, "inherit"),
        .warnings = director->desc->warnings,
        .allocator = director->scene->allocator,
    };
    reel_keyframes *keyframes = reel_keyframes_from_json(&document, &document.root, &desc, NULL);
    reel_json_free(&document);
    return reel_director_own(director, keyframes);
}

bool reel_director_transform(reel_director *director, const reel_script_piece *piece, reel_named_values *values) {
    *values = (reel_named_values){0};
    if (!piece || !*piece->value) return true;
    reel_json_document document;
    if (!director_parse_piece(director, piece, &document)) return false;
    bool is_object = document.root.type == REEL_JSON_OBJECT;
    if (is_object) {
        *values = reel_transform_from_json(&document, &document.root, &director->desc->warnings);
    } else {
        reel_error warning;
        reel_json_set_error(&document, &document.root, &warning, REEL_BAD_FORMAT, "a transform is an object, not %s",
                            reel_json_type_name(document.root.type));
        director_report(director, &warning);
    }
    reel_json_free(&document);
    return is_object;
}
