/* Parses JSON text into a tree, with a plain message for each common mistake. */
#include <string.h>

#include "base/array.h"
#include "base/json.h"
#include "base/text.h"

/* A value takes 24 bytes in the tree and as few as 2 in the text. The densest real files have one in every 7 bytes, so
 * this allowance passes them all and keeps any tree within four times its text. */
enum { JSON_FREE_VALUES = 1 << 20, JSON_BYTES_PER_VALUE = 6, JSON_LAST_OFFSET = (1 << 29) - 1 };

typedef struct json_parser {
    reel_json_document *document;
    const char *text; /* Ends in a NUL, so one byte of lookahead is always safe. */
    size_t at, size;
    char *strings;                 /* Where the next unescaped string goes. */
    REEL_ARRAY(reel_json) pending; /* The items of the containers that are open. */
    size_t values, max_values;
    uint32_t depth, max_depth;
    bool lenient;
    reel_error *err;
} json_parser;

static bool json_refuse(json_parser *p, size_t offset, const char *cause) {
    reel_json_fail_at(p->document, offset, p->err, REEL_BAD_FORMAT, cause);
    return false;
}

/* Names the usual slips of people who write JSON by hand, and otherwise says what was wanted. */
static bool json_unexpected(json_parser *p, const char *wanted) {
    const char *here = p->text + p->at;
    reel_error cause;
    uint32_t character = 0;
    size_t length = p->at < p->size ? reel_utf8_decode(here, p->size - p->at, &character) : 0;
    if (length == 0) {
        reel_set_error(&cause, REEL_OK, "the text ends where %s should be", wanted);
    } else if (here[0] == '/' && (here[1] == '/' || here[1] == '*')) {
        reel_set_error(&cause, REEL_OK, "comments are not allowed in this JSON");
    } else if (character == '\'' || character == 0x201c || character == 0x201d) {
        reel_set_error(&cause, REEL_OK, "JSON strings take plain double quotes, not %.*s", (int)length, here);
    } else if (character > 0x20 && character < 0x7f) {
        reel_set_error(&cause, REEL_OK, "expected %s, found '%c'", wanted, here[0]);
    } else {
        reel_set_error(&cause, REEL_OK, "expected %s, found '%.*s' (U+%04X)", wanted, (int)length, here,
                       (unsigned)character);
    }
    return json_refuse(p, p->at, cause.message);
}

static bool json_skip_blanks(json_parser *p) {
    for (;;) {
        const char *here = p->text + p->at;
        if (*here == ' ' || *here == '\n' || *here == '\r' || *here == '\t') {
            p->at++;
        } else if (*here != '/' || !p->lenient || (here[1] != '/' && here[1] != '*')) {
            return true;
        } else if (here[1] == '/') {
            p->at += strcspn(here, "\r\n");
        } else {
            const char *end = strstr(here + 2, "*/");
            if (!end) return json_refuse(p, p->at, "the comment is never closed");
            p->at += (size_t)(end + 2 - here);
        }
    }
}

/* The value of `\uXXXX` at `text`, or REEL_NONE. */
static uint32_t json_unicode_escape(const char *text) {
    if (text[0] != '\\' || text[1] != 'u') return REEL_NONE;
    uint32_t value = 0;
    for (int i = 2; i < 6; i++) {
        int lower = text[i] | 0x20;
        bool digit = text[i] >= '0' && text[i] <= '9';
        if (!digit && (lower < 'a' || lower > 'f')) return REEL_NONE;
        value = value * 16 + (uint32_t)(digit ? text[i] - '0' : lower - 'a' + 10);
    }
    return value;
}

static bool json_parse_escape(json_parser *p) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *here = p->text + p->at;
    const char *letter = here[1] ? strchr(letters, here[1]) : NULL;
    if (letter) {
        *p->strings++ = meanings[letter - letters];
        p->at += 2;
        return true;
    }
    uint32_t character = json_unicode_escape(here);
    if (character == REEL_NONE) return json_refuse(p, p->at, "bad escape in a string; write a backslash as \\\\");
    p->at += 6;
    uint32_t second = character >= 0xd800 && character < 0xdc00 ? json_unicode_escape(here + 6) : 0;
    if (second >= 0xdc00 && second < 0xe000) {
        character = 0x10000 + ((character - 0xd800) << 10) + (second - 0xdc00);
        p->at += 6;
    }
    p->strings += reel_utf8_encode(character ? character : REEL_REPLACEMENT_CHARACTER, p->strings);
    return true;
}

static bool json_parse_string(json_parser *p, const char **string) {
    size_t start = p->at++;
    *string = p->strings;
    for (;;) {
        const char *from = p->text + p->at;
        char *to = p->strings;
        while ((uint8_t)*from >= 0x20 && *from != '"' && *from != '\\') *to++ = *from++;
        p->strings = to;
        p->at = (size_t)(from - p->text);
        if (*from == '"') break;
        if (p->at == p->size || *from == '\n' || *from == '\r')
            return json_refuse(p, start, "the string is never closed");
        if (*from != '\\') return json_refuse(p, p->at, "a control character in a string must be escaped");
        if (!json_parse_escape(p)) return false;
    }
    *p->strings++ = 0;
    p->at++;
    return true;
}

static const char *json_skip_digits(const char *text) {
    while (*text >= '0' && *text <= '9') text++;
    return text;
}

static bool json_parse_number(json_parser *p, double *number) {
    const char *start = p->text + p->at, *digits = start + (*start == '-'), *end = json_skip_digits(digits);
    if (end == digits) return json_refuse(p, p->at, "a minus sign must be followed by a digit");
    if (*digits == '0' && end > digits + 1) return json_refuse(p, p->at, "a number cannot have a leading zero");
    if (*end == '.' && json_skip_digits(end + 1) == end + 1) {
        return json_refuse(p, p->at, "a decimal point must be followed by a digit");
    }
    p->at += reel_parse_number(start, p->size - p->at, number);
    if ((p->text[p->at] | 0x20) == 'e') return json_refuse(p, p->at, "an exponent must have digits");
    return true;
}

static bool json_take_word(json_parser *p, const char *word) {
    size_t length = strlen(word);
    if (strncmp(p->text + p->at, word, length) != 0) return false;
    p->at += length;
    return true;
}

static bool json_parse_value(json_parser *p, reel_json *value);

static bool json_parse_item(json_parser *p, bool in_object) {
    reel_json item = {0};
    if (in_object) {
        if (p->text[p->at] != '"') return json_unexpected(p, "a key in double quotes");
        if (!json_parse_string(p, &item.key) || !json_skip_blanks(p)) return false;
        if (p->text[p->at] != ':') return json_unexpected(p, "':'");
        p->at++;
    }
    if (!json_parse_value(p, &item)) return false;
    /* Items of open containers count twice, since they are copied when their container closes. */
    if (++p->values + p->pending.count > p->max_values) {
        return reel_json_fail_at(
            p->document, item.offset, p->err, REEL_OVER_LIMIT,
            "over the limit of values for JSON of this size: a million, and one for every 6 bytes");
    }
    return REEL_PUSH(&p->document->arena.allocator, &p->pending, item) || reel_fail_memory(p->err, p->document->file);
}

static bool json_parse_container(json_parser *p, reel_json *value) {
    bool is_object = p->text[p->at] == '{';
    char close = is_object ? '}' : ']';
    if (++p->depth > p->max_depth) {
        reel_error cause;
        reel_set_error(&cause, REEL_OK, "nested more than %u deep, the limit max_json_depth", (unsigned)p->max_depth);
        return json_refuse(p, p->at, cause.message);
    }
    uint32_t first = p->pending.count;
    p->at++;
    if (!json_skip_blanks(p)) return false;
    while (p->text[p->at] != close) {
        if (!json_parse_item(p, is_object) || !json_skip_blanks(p)) return false;
        if (p->text[p->at] == close) break;
        if (p->text[p->at] != ',') return json_unexpected(p, is_object ? "',' or '}'" : "',' or ']'");
        size_t comma = p->at++;
        if (!json_skip_blanks(p)) return false;
        if (p->text[p->at] == close && !p->lenient) {
            return json_refuse(p, comma, "a trailing comma is not allowed in this JSON");
        }
    }
    p->at++;
    p->depth--;
    value->type = is_object ? REEL_JSON_OBJECT : REEL_JSON_ARRAY;
    value->count = p->pending.count - first;
    reel_json *items = reel_arena_allocate(&p->document->arena, value->count, sizeof *items);
    if (!items) return reel_fail_memory(p->err, p->document->file);
    for (uint32_t i = 0; i < value->count; i++) items[i] = p->pending.items[first + i];
    value->items = items;
    p->pending.count = first;
    return true;
}

static bool json_parse_value(json_parser *p, reel_json *value) {
    if (!json_skip_blanks(p)) return false;
    value->offset = p->at < JSON_LAST_OFFSET ? (unsigned)p->at : JSON_LAST_OFFSET;
    char first = p->text[p->at];
    if (first == '{' || first == '[') return json_parse_container(p, value);
    if (first == '"') {
        value->type = REEL_JSON_STRING;
        return json_parse_string(p, &value->string);
    }
    if (first == '-' || (first >= '0' && first <= '9')) {
        value->type = REEL_JSON_NUMBER;
        return json_parse_number(p, &value->number);
    }
    if (json_take_word(p, "true") || json_take_word(p, "false")) {
        value->type = REEL_JSON_BOOL;
        value->boolean = first == 't';
        return true;
    }
    if (json_take_word(p, "NaN") || json_take_word(p, "Infinity")) {
        return json_refuse(p, value->offset, "NaN and Infinity are not JSON numbers");
    }
    return json_take_word(p, "null") || json_unexpected(p, "a value");
}

bool reel_json_parse(reel_json_document *document, reel_bytes file, const reel_json_desc *desc, reel_error *err) {
    reel_json_desc options = desc ? *desc : (reel_json_desc){0};
    *document = (reel_json_document){.file = options.file ? options.file : "JSON",
                                     .first_line = options.first_line ? options.first_line : 1,
                                     .arena = {.allocator = options.allocator}};
    json_parser p = {.document = document, .lenient = options.lenient, .err = err};
    p.max_depth = reel_limits_resolve(&(reel_limits){.max_json_depth = options.max_depth}).max_json_depth;
    p.text = document->text = reel_text_read(&options.allocator, file, document->file, &p.size, err);
    if (!p.text) return false;
    p.max_values = JSON_FREE_VALUES + p.size / JSON_BYTES_PER_VALUE;
    /* Unescaping only shortens, so the strings fit in the text's own size. */
    p.strings = document->strings = reel_resize(&options.allocator, NULL, p.size + 1, 1);
    bool ok = p.strings ? json_parse_value(&p, &document->root) : reel_fail_memory(err, document->file);
    ok = ok && json_skip_blanks(&p) && (p.at == p.size || json_unexpected(&p, "nothing after the value"));
    REEL_ARRAY_FREE(&options.allocator, &p.pending);
    if (!ok) reel_json_free(document);
    return ok;
}

void reel_json_free(reel_json_document *document) {
    reel_free(&document->arena.allocator, document->text);
    reel_free(&document->arena.allocator, document->strings);
    reel_arena_free(&document->arena);
    *document = (reel_json_document){0};
}
