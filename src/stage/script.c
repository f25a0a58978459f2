/* Cuts a script into statements, as WebGAL does. */
#include "stage/script.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "keyframes/spelling.h"

typedef struct script_span {
    char *start, *end;
} script_span;

/* What JavaScript's trim() removes, and so WebGAL. */
static bool script_is_blank(uint32_t c) {
    return c == ' ' || (c >= '\t' && c <= '\r') || c == 0xa0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200a) ||
           c == 0x2028 || c == 0x2029 || c == 0x202f || c == 0x205f || c == 0x3000 || c == 0xfeff;
}

/* The length of the blank with which the span starts or ends, or 0. */
static size_t script_blank_length(script_span span, bool at_end) {
    if (span.start == span.end) return 0;
    const char *start = at_end ? span.end - 1 : span.start;
    while (start > span.start && (*start & 0xc0) == 0x80) start--;
    uint32_t character;
    size_t length = reel_utf8_decode(start, (size_t)(span.end - start), &character);
    return script_is_blank(character) ? length : 0;
}

static script_span script_trim(script_span span) {
    for (size_t length; (length = script_blank_length(span, false)) > 0;) span.start += length;
    for (size_t length; (length = script_blank_length(span, true)) > 0;) span.end -= length;
    return span;
}

static bool script_contains(script_span span, const char *text) {
    size_t length = strlen(text);
    for (const char *at = span.start; (size_t)(span.end - at) >= length; at++) {
        if (*at == *text && memcmp(at, text, length) == 0) return true;
    }
    return false;
}

bool reel_script_open(reel_script *script, reel_bytes contents, const char *file, const reel_allocator *allocator,
                      reel_error *err) {
    *script = (reel_script){.allocator = *allocator, .joined.allocator = *allocator, .command.allocator = *allocator};
    size_t size = 0;
    script->text = reel_text_read(allocator, contents, file, &size, err);
    if (!script->text) return false;
    const char *first_cr = memchr(script->text, '\r', size);
    script->only_cr = first_cr && first_cr + 1 < script->text + size && !memchr(script->text, '\n', size);
    uint32_t line = 1;
    for (size_t i = 0; i < size; i++) {
        char c = script->text[i];
        line += c == '\n';
        if (c == '\xef' && !script->first_garbled_line && strncmp(script->text + i, "\xef\xbf\xbd", 3) == 0) {
            script->first_garbled_line = line;
        }
        if (c != '\r') script->text[script->size++] = c;
    }
    return true;
}

void reel_script_close(reel_script *script) {
    reel_free(&script->allocator, script->text);
    reel_buffer_free(&script->joined);
    reel_buffer_free(&script->command);
    REEL_ARRAY_FREE(&script->allocator, &script->pieces);
}

static script_span script_peek_line(const reel_script *script) {
    char *start = script->text + script->at;
    char *end = memchr(start, '\n', script->size - script->at);
    return (script_span){start, end ? end : script->text + script->size};
}

static bool script_is_indented_continuation(script_span line) {
    if (line.start == line.end || *line.start != ' ') return false;
    script_span text = script_trim(line);
    return text.start < text.end && (*text.start == '-' || *text.start == '|') && !script_contains(line, "-concat");
}

/* Reads a line and those that continue it into `joined`. */
static void script_join_lines(reel_script *script) {
    script->joined.size = 0;
    reel_buffer_text(&script->joined, " "); /* So that an empty line has storage too; it is not part of the line. */
    bool first = true, open = true;
    while (script->at < script->size) {
        script_span line = script_peek_line(script);
        if (!open && !script_is_indented_continuation(line)) break;
        script->at = (size_t)(line.end - script->text) + 1;
        script->lines_read++;
        open = line.start < line.end && line.end[-1] == '\\';
        line.end -= open;
        if (!first) line = script_trim(line);
        if (!first && line.start < line.end && *line.start == '-') reel_buffer_text(&script->joined, " ");
        reel_buffer_append(&script->joined, line.start, (size_t)(line.end - line.start));
        first = false;
    }
}

/* Drops, in place, each backslash that comes before one of `characters`, and ends the text with a NUL. */
static char *script_unescape(script_span span, const char *characters) {
    char *out = span.start;
    for (const char *at = span.start; at < span.end; at++) {
        if (*at != '\\' || at + 1 == span.end || !strchr(characters, at[1])) *out++ = *at;
    }
    *out = '\0';
    return out;
}

static script_span script_drop_comment(char *line) {
    char *end = line;
    while (*end && (*end != ';' || (end > line && end[-1] == '\\'))) end++;
    return (script_span){line, script_unescape((script_span){line, end}, ";")};
}

static uint32_t script_count_characters(const char *start, const char *end) {
    uint32_t count = 0;
    for (; start < end; start++) count += (*start & 0xc0) != 0x80;
    return count;
}

/* Cuts the name and the value out in place. `column` is that of the span's start. */
static reel_script_piece script_read_piece(script_span span, bool is_content, uint32_t column) {
    char *equals = is_content ? NULL : memchr(span.start, '=', (size_t)(span.end - span.start));
    reel_script_piece piece = {.value = "true", .column = column};
    if (is_content || equals) {
        script_span value = script_trim((script_span){equals ? equals + 1 : span.start, span.end});
        piece.column += script_count_characters(span.start, value.start);
        script_unescape(value, "{}");
        piece.value = is_content && strcmp(value.start, "none") == 0 ? "" : value.start;
    }
    if (!is_content) {
        script_span name = script_trim((script_span){span.start, equals ? equals : span.end});
        *name.end = '\0';
        piece.name = name.start;
    }
    return piece;
}

static bool script_split(reel_script *script, script_span line) {
    char *colon = strchr(line.start, ':');
    script->command.size = 0;
    reel_buffer_append(&script->command, line.start, (size_t)((colon ? colon : line.end) - line.start));
    reel_buffer_append(&script->command, "", 1);
    script->pieces.count = 0;
    char *start = colon ? colon + 1 : line.start;
    uint32_t column = 1 + script_count_characters(line.start, start);
    while (start) {
        char *end = start;
        while (*end && !(end[0] == ' ' && end[1] == '-')) end++;
        char *next = *end ? end + 2 : NULL;
        uint32_t width = script_count_characters(start, end) + 2;
        reel_script_piece piece = script_read_piece((script_span){start, end}, script->pieces.count == 0, column);
        piece.cut_short = next && *next >= '0' && *next <= '9';
        if (!REEL_PUSH(&script->allocator, &script->pieces, piece)) return false;
        column += width;
        start = next;
    }
    return !script->command.failed;
}

bool reel_script_next(reel_script *script, reel_statement *statement) {
    while (!script->failed && script->at < script->size) {
        uint32_t first_line = script->lines_read + 1;
        script_join_lines(script);
        script->failed = script->joined.failed;
        if (script->failed) break;
        script_span line = script_drop_comment(script->joined.data + 1), text = script_trim(line);
        if (text.start == text.end) continue;
        bool is_ascii = true;
        for (const char *at = line.start; at < line.end; at++) is_ascii &= (uint8_t)*at < 0x80 && *at != '\t';
        script->failed = !script_split(script, line);
        if (script->failed) break;
        *statement = (reel_statement){.line = first_line,
                                      .end_line = script->lines_read,
                                      .command = script->command.data,
                                      .content = script->pieces.items,
                                      .arguments = script->pieces.items + 1,
                                      .argument_count = script->pieces.count - 1,
                                      .is_ascii = is_ascii};
        return true;
    }
    return false;
}

const reel_script_piece *reel_statement_argument(const reel_statement *statement, const char *name) {
    for (uint32_t i = 0; i < statement->argument_count; i++) {
        if (strcmp(statement->arguments[i].name, name) == 0) return &statement->arguments[i];
    }
    return NULL;
}

const char *reel_statement_text(const reel_statement *statement, const char *name) {
    const reel_script_piece *argument = reel_statement_argument(statement, name);
    return argument && *argument->value ? argument->value : NULL;
}

bool reel_script_decimal(const char *text, double *value) {
    size_t length = strlen(text);
    return length > 0 && reel_parse_number(text, length, value) == length && isfinite(*value);
}

static bool script_read_number(const char *text, double *value) {
    *value = strcmp(text, "true") == 0;
    return *value != 0 || !*text || strcmp(text, "false") == 0 || reel_script_decimal(text, value);
}

bool reel_statement_number(const reel_statement *statement, const char *name, double *value) {
    const reel_script_piece *argument = reel_statement_argument(statement, name);
    return argument && script_read_number(argument->value, value);
}

bool reel_statement_resembles(const reel_statement *statement, const char *name) {
    /* A spreadsheet or a page of Markdown leaves its marks before a pasted line. */
    const char *rest = reel_after_word(statement->command + strspn(statement->command, " \t\"'`*>"), name);
    if (!rest) return false;
    rest += strspn(rest, " \t");
    return !*rest || strncmp(rest, "\xef\xbc\x9a", 3) == 0;
}

reel_override reel_script_flag(const char *text) {
    if (reel_is_word(text, "true")) return REEL_OVERRIDE_TRUE;
    if (reel_is_word(text, "false")) return REEL_OVERRIDE_FALSE;
    double value = 0;
    if (!script_read_number(text, &value)) return REEL_OVERRIDE_NONE;
    return value != 0 ? REEL_OVERRIDE_TRUE : REEL_OVERRIDE_FALSE;
}

reel_override reel_statement_override(const reel_statement *statement, const char *name) {
    const reel_script_piece *argument = reel_statement_argument(statement, name);
    return argument ? reel_script_flag(argument->value) : REEL_OVERRIDE_NONE;
}

bool reel_statement_flag(const reel_statement *statement, const char *name) {
    return reel_statement_override(statement, name) == REEL_OVERRIDE_TRUE;
}
