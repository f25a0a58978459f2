/* Reading a statement's arguments, with a warning for each that WebGAL would pass over in silence. */
#include <math.h>
#include <string.h>

#include "keyframes/spelling.h"
#include "stage/director.h"
#include "stage/lookalikes.h"

/* The arguments of the commands that reel runs. Other builds of WebGAL have more, so an unknown name gets a warning
 * only if it looks like a misspelling of one of these. */
static const struct argument_kind {
    const char *name;
    bool is_flag;
} argument_kinds[] = {
    {"animationFlag", false},
    {"blendMode", false},
    {"blink", false},
    {"bounds", false},
    {"center", true},
    {"clear", true},
    {"continue", true},
    {"duration", false},
    {"ease", false},
    {"enter", false},
    {"enterDuration", false},
    {"exit", false},
    {"exitDuration", false},
    {"expression", false},
    {"eyesClose", false},
    {"eyesOpen", false},
    {"fade", false},
    {"focus", false},
    {"id", false},
    {"ignoreDefault", true},
    {"inherit", true},
    {"keep", true},
    {"left", true},
    {"left13", true},
    {"left14", true},
    {"motion", false},
    {"mouthClose", false},
    {"mouthHalfOpen", false},
    {"mouthOpen", false},
    {"next", true},
    {"parallel", true},
    {"relative", true},
    {"right", true},
    {"right13", true},
    {"right14", true},
    {"series", false},
    {"skin", false},
    {"target", false},
    {"transform", false},
    {"transformFrom", false},
    {"unlockname", false},
    {"when", false},
    {"writeDefault", true},
    {"zIndex", false},
};

/* Whether `typed` is the name with a hyphen too many, or with a colon or a space where its `=` should be. */
static bool argument_is_mispunctuated(const char *typed, const char *name) {
    const char *rest = reel_after_word(typed + strspn(typed, "-"), name);
    return rest && (*rest == ':' || *rest == ' ' || (!*rest && *typed == '-'));
}

static void argument_check_unknown(reel_director *director, const char *typed) {
    for (size_t i = 0; i < REEL_COUNT(argument_kinds); i++) {
        const struct argument_kind *kind = &argument_kinds[i];
        if (argument_is_mispunctuated(typed, kind->name)) {
            reel_director_warn(director, REEL_BAD_VALUE, "-%.200s is ignored, for its %s; did you mean -%s%s?", typed,
                               *typed == '-' ? "second hyphen, U+002D" : "lack of an equals sign", kind->name,
                               kind->is_flag ? "" : "=");
            return;
        }
        if (reel_resembles(typed, kind->name)) {
            reel_director_warn(director, REEL_BAD_VALUE, "-%s is unknown, so it is ignored; did you mean -%s?", typed,
                               kind->name);
            return;
        }
    }
}

static void argument_check(reel_director *director, const reel_script_piece *argument) {
    for (size_t i = 0; i < REEL_COUNT(argument_kinds); i++) {
        const struct argument_kind *kind = &argument_kinds[i];
        if (strcmp(argument->name, kind->name) != 0) continue;
        if (kind->is_flag && reel_script_flag(argument->value) == REEL_OVERRIDE_NONE) {
            reel_director_warn(director, REEL_BAD_VALUE, "-%s=%.200s is neither true nor false, so it is ignored",
                               kind->name, argument->value);
        }
        return;
    }
    argument_check_unknown(director, argument->name);
}

/* These two return whether they warned. */

static bool argument_check_hidden(reel_director *director, const char *name) {
    reel_lookalike odd;
    if (!reel_lookalike_hides_argument(&director->statement, name, &odd)) return false;
    reel_director_warn(director, REEL_BAD_VALUE, "%s is read as text, so an argument is lost; did you mean -%s?",
                       odd.description, name);
    return true;
}

static bool argument_check_value(reel_director *director, const reel_script_piece *piece) {
    reel_lookalike odd;
    if (!reel_lookalike_in_value(piece->value, &odd)) return false;
    reel_director_warn(director, REEL_BAD_VALUE, "%s is read as part of \"%.200s\"", odd.description, piece->value);
    return true;
}

void reel_director_check_next(reel_director *director) {
    if (director->desc->warnings.report) argument_check_hidden(director, "next");
}

void reel_director_check_arguments(reel_director *director) {
    const reel_statement *statement = &director->statement;
    if (!director->desc->warnings.report) return;
    for (size_t i = 0; i < REEL_COUNT(argument_kinds); i++) {
        if (argument_check_hidden(director, argument_kinds[i].name)) return;
    }
    argument_check_value(director, statement->content);
    for (uint32_t i = 0; i < statement->argument_count; i++) {
        const reel_script_piece *argument = &statement->arguments[i];
        if (!argument_check_value(director, argument)) argument_check(director, argument);
    }
}

double reel_director_number(reel_director *director, const char *name, double fallback) {
    double value = 0;
    if (reel_statement_number(&director->statement, name, &value)) return value;
    const char *text = reel_statement_text(&director->statement, name);
    if (text) reel_director_warn(director, REEL_BAD_VALUE, "-%s=%.200s is no number, so it is ignored", name, text);
    return fallback;
}

double reel_director_duration(reel_director *director, const char *name, double fallback) {
    return fmax(reel_director_number(director, name, fallback), 0);
}

reel_ease reel_director_ease(reel_director *director) {
    reel_ease ease = REEL_EASE_IN_OUT;
    const char *name = reel_statement_text(&director->statement, "ease");
    if (name && !reel_ease_find(name, &ease)) {
        reel_director_warn(director, REEL_BAD_VALUE, "-ease=%.200s is unknown, so easeInOut is used", name);
    }
    return ease;
}

reel_blend reel_director_blend(reel_director *director, reel_blend fallback) {
    static const struct {
        const char *name;
        reel_blend blend;
    } modes[] = {
        {"normal", REEL_BLEND_NORMAL},
        {"add", REEL_BLEND_ADD},
        {"multiply", REEL_BLEND_MULTIPLY},
        {"screen", REEL_BLEND_SCREEN},
    };
    const char *mode = reel_statement_text(&director->statement, "blendMode");
    if (!mode) return fallback;
    for (size_t i = 0; i < REEL_COUNT(modes); i++) {
        if (strcmp(mode, modes[i].name) == 0) return modes[i].blend;
    }
    reel_director_warn(director, REEL_BAD_VALUE,
                       "-blendMode=%.200s is not normal, add, multiply or screen, so it is ignored", mode);
    return fallback;
}

reel_start_desc reel_director_start(reel_director *director) {
    const reel_statement *statement = &director->statement;
    reel_start_desc start = {
        .parallel = reel_statement_flag(statement, "parallel"),
        .keep = reel_statement_flag(statement, "keep"),
        .tag = statement->line,
    };
    const char *from = reel_statement_text(statement, "transformFrom");
    start.from_default = from ? strcmp(from, "default") == 0 : reel_statement_flag(statement, "writeDefault");
    start.reset = start.from_default && !start.parallel && (from || !reel_statement_flag(statement, "ignoreDefault"));
    if (from && !start.from_default && strcmp(from, "current") != 0) {
        reel_director_warn(director, REEL_BAD_VALUE, "-transformFrom=%.200s is not default, so current is used", from);
    }
    return start;
}

const char *reel_statement_figure(const reel_statement *statement, reel_place *place) {
    /* Each flag is its id without the "fig-". Of several, the first here counts. */
    static const struct {
        const char *id;
        reel_place place;
    } sides[] = {
        {"fig-right", REEL_PLACE_RIGHT},     {"fig-left", REEL_PLACE_LEFT},     {"fig-left13", REEL_PLACE_LEFT13},
        {"fig-right13", REEL_PLACE_RIGHT13}, {"fig-left14", REEL_PLACE_LEFT14}, {"fig-right14", REEL_PLACE_RIGHT14},
        {"fig-center", REEL_PLACE_CENTER},
    };
    size_t side = 0;
    while (side + 1 < REEL_COUNT(sides) && !reel_statement_flag(statement, sides[side].id + strlen("fig-"))) side++;
    *place = sides[side].place;
    const char *id = reel_statement_text(statement, "id");
    return id ? id : sides[side].id;
}
