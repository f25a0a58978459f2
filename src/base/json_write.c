/* Writes JSON: escaping, commas, indentation and numbers. */
#include "base/json_write.h"

#include <string.h>

#include "base/text.h"

/* Most of what is written is one character at a time, which is not worth a call. */
static void json_write_character(reel_buffer *out, char character) {
    if (out->capacity - out->size < 2 || out->failed) {
        reel_buffer_append(out, &character, 1);
        return;
    }
    char *end = out->data + out->size++;
    end[0] = character;
    end[1] = '\0';
}

static bool json_is_plain_ascii(char c) {
    return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '<';
}

static void json_write_escaped(reel_buffer *out, const char *text) {
    const char *unwritten = text;
    for (size_t left = strlen(text), length; left > 0; text += length, left -= length) {
        uint32_t character;
        length = reel_utf8_decode(text, left, &character);
        bool is_quoted = character == '"' || character == '\\';
        if (!is_quoted && character != REEL_NONE && character != '<' && !reel_is_control(character)) continue;
        reel_buffer_append(out, unwritten, (size_t)(text - unwritten));
        reel_buffer_printf(out, is_quoted ? "\\%c" : "\\u%04x",
                           character == REEL_NONE ? REEL_REPLACEMENT_CHARACTER : (int)character);
        unwritten = text + length;
    }
    reel_buffer_text(out, unwritten);
}

static void json_write_quoted(reel_buffer *out, const char *text) {
    json_write_character(out, '"');
    while (json_is_plain_ascii(*text)) json_write_character(out, *text++);
    if (*text) json_write_escaped(out, text);
    json_write_character(out, '"');
}

static void json_write_new_line(const reel_json_writer *json) {
    size_t spaces = 0;
    for (uint32_t levels = json->broken; levels; levels >>= 1) spaces += (size_t)(levels & 1) * json->indent;
    char *line = reel_buffer_extend(json->out, 1 + spaces);
    if (!line) return;
    line[0] = '\n';
    memset(line + 1, ' ', spaces);
}

/* Writes all that comes before a value. */
static void json_write_key(reel_json_writer *json, const char *key) {
    if (json->begun & 1) json_write_character(json->out, ',');
    if (json->spaced && (json->begun & ~json->broken & 1)) json_write_character(json->out, ' ');
    if (json->broken & 1) json_write_new_line(json);
    json->begun |= 1;
    if (!key) return;
    json_write_quoted(json->out, key);
    json_write_character(json->out, ':');
    if (json->spaced) json_write_character(json->out, ' ');
}

static void json_write_begin(reel_json_writer *json, const char *key, bool is_array) {
    json_write_key(json, key);
    json_write_character(json->out, is_array ? '[' : '{');
    json->arrays = json->arrays << 1 | is_array;
    json->broken <<= 1;
    json->begun <<= 1;
}

void reel_json_begin_object(reel_json_writer *json, const char *key) {
    json_write_begin(json, key, false);
}

void reel_json_begin_array(reel_json_writer *json, const char *key) {
    json_write_begin(json, key, true);
}

void reel_json_break_lines(reel_json_writer *json) {
    json->broken |= json->indent > 0;
}

void reel_json_end(reel_json_writer *json) {
    bool ends_line = (json->broken & json->begun & 1) && !json->closes_inline;
    json->broken >>= 1;
    json->begun >>= 1;
    if (ends_line) json_write_new_line(json);
    json_write_character(json->out, json->arrays & 1 ? ']' : '}');
    json->arrays >>= 1;
}

void reel_json_put_raw(reel_json_writer *json, const char *key, const char *text) {
    json_write_key(json, key);
    reel_buffer_text(json->out, text);
}

void reel_json_put_string(reel_json_writer *json, const char *key, const char *text) {
    reel_json_put_raw(json, key, text ? "" : "null");
    if (text) json_write_quoted(json->out, text);
}

void reel_json_put_bool(reel_json_writer *json, const char *key, bool value) {
    reel_json_put_raw(json, key, value ? "true" : "false");
}

/* By hand, since printf would be most of the time that writing a bundle's timelines takes. */
void reel_json_put_integer(reel_json_writer *json, const char *key, uint64_t value) {
    char digits[REEL_NUMBER_SIZE] = {0}, *first = digits + sizeof digits - 1;
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    reel_json_put_raw(json, key, first);
}

void reel_json_put_double(reel_json_writer *json, const char *key, double value) {
    char text[REEL_NUMBER_SIZE];
    reel_format_double(value, text);
    reel_json_put_raw(json, key, text);
}

void reel_json_put_float(reel_json_writer *json, const char *key, float value) {
    json_write_key(json, key);
    if (value == 0 || value == 1) { /* Most numbers in a bundle are. */
        json_write_character(json->out, value == 1 ? '1' : '0');
        return;
    }
    char text[REEL_NUMBER_SIZE];
    reel_format_float(value, text);
    reel_buffer_text(json->out, text);
}

void reel_json_put_floats(reel_json_writer *json, const char *key, const float *values, uint32_t count) {
    reel_json_begin_array(json, key);
    for (uint32_t i = 0; i < count; i++) reel_json_put_float(json, NULL, values[i]);
    reel_json_end(json);
}
