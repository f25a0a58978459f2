/* Reads an actions file line by line, and makes each call. */
#include "animator/actions.h"

#include <string.h>

#include "animator/ops.h"
#include "base/text.h"

/* The next line that is not blank, without the space and the comma that may end it. Empty at the end. */
static reel_bytes actions_take_line(reel_actions *actions) {
    while (actions->position < actions->size) {
        const char *start = actions->text + actions->position;
        const char *newline = memchr(start, '\n', actions->size - actions->position);
        size_t size = newline ? (size_t)(newline - start) : actions->size - actions->position;
        actions->position += size + 1;
        actions->line++;
        while (size && (start[size - 1] == ' ' || start[size - 1] == '\t' || start[size - 1] == '\r')) size--;
        if (size > 1 && start[size - 1] == ',') size--;
        if (size) return (reel_bytes){start, size};
    }
    return (reel_bytes){0};
}

reel_actions_result reel_actions_next(reel_actions *actions, reel_animator *animator, double *dt, reel_error *err) {
    if (actions->position == 0) reel_actions_forget_saves(actions);
    reel_bytes line = actions_take_line(actions);
    if (!line.size) return REEL_ACTIONS_END;
    if (*(const char *)line.data == '[') {
        reel_set_error(err, REEL_BAD_FORMAT, "%s:%lu:1: actions are one object a line, with no array around them",
                       actions->file, (unsigned long)actions->line);
        return REEL_ACTIONS_FATAL;
    }
    reel_json_desc syntax = {
        .file = actions->file, .lenient = true, .first_line = actions->line, .allocator = actions->allocator};
    reel_json_document document;
    if (!reel_json_parse(&document, line, &syntax, err)) return REEL_ACTIONS_FATAL;
    reel_actions_result result = reel_actions_run(actions, &document, animator, dt, err);
    reel_json_free(&document);
    return result;
}

static char *actions_skip_string(char *text) {
    for (text++; *text && *text != '"' && *text != '\n'; text++) text += *text == '\\' && text[1] && text[1] != '\n';
    return text + (*text == '"');
}

/* A comment may be all of a line, or span several, so comments become spaces before the lines are parsed. One that is
 * never closed stays, for the parser to report. */
static void actions_blank_comments(char *text) {
    while (*text) {
        if (*text == '"') {
            text = actions_skip_string(text);
        } else if (text[0] == '/' && (text[1] == '/' || text[1] == '*')) {
            const char *end = text[1] == '/' ? text + strcspn(text, "\n") : strstr(text + 2, "*/");
            if (!end) return;
            if (text[1] == '*') end += 2;
            for (; text != end; text++) *text = *text == '\n' ? '\n' : ' ';
        } else {
            text++;
        }
    }
}

bool reel_actions_open(reel_actions *actions, reel_bytes contents, const char *file, const reel_allocator *allocator,
                       reel_error *err) {
    *actions = (reel_actions){.file = file};
    if (allocator) actions->allocator = *allocator;
    char *text = actions->text = reel_text_read(allocator, contents, file, &actions->size, err);
    if (!text) return false;
    for (size_t i = 0; i < actions->size; i++) {
        if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
    }
    actions_blank_comments(text);
    return true;
}

void reel_actions_close(reel_actions *actions) {
    reel_actions_forget_saves(actions);
    reel_free(&actions->allocator, actions->text);
    actions->text = NULL;
}
