/* The JSON reader, and a JSON bundle through loading to drawing. An input is the animation file, and after a byte 1 its
 * atlas.json. */
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "support/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_text(const char *text) {
    if (text && !reel_utf8_is_valid(text, strlen(text))) abort();
}

static void check_value(const reel_json *value) {
    check_text(value->key);
    if (value->type == REEL_JSON_STRING) check_text(value->string);
    for (uint32_t i = 0; i < value->count; i++) check_value(&value->items[i]);
}

static bool parses(reel_bytes text, bool lenient) {
    reel_json_document document;
    reel_error err;
    if (!reel_json_parse(&document, text, &(reel_json_desc){.file = "fuzz", .lenient = lenient}, &err)) {
        check_text(err.message);
        return false;
    }
    check_value(&document.root);
    reel_json_free(&document);
    return true;
}

/* Besides the atlas there are files that end in "1.png", each a header for 8x8 texels. */
static bool read_file(void *user, const char *path, reel_bytes *contents) {
    static const char png[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\10\0\0\0\10\10\6";
    if (strcmp(path, "atlas.json") == 0) {
        *contents = *(const reel_bytes *)user;
    } else {
        *contents = (reel_bytes){png, strstr(path, "1.png") ? sizeof png : 0};
    }
    return contents->size > 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *mark = size > 0 ? memchr(data, 1, size) : NULL;
    reel_bytes animation = {data, mark ? (size_t)(mark - data) : size};
    reel_bytes atlas = {mark ? mark + 1 : NULL, mark ? size - animation.size - 1 : 0};
    bool is_strict = parses(animation, false);
    if (!parses(animation, true) && is_strict) abort();

    reel_movie_desc desc = test_small_movie_desc();
    desc.files = (reel_files){.read = read_file, .user = &atlas};
    reel_error err;
    reel_movie *movie = reel_movie_load_memory(animation, &desc, &err);
    if (movie) {
        test_exercise_movie(movie);
    } else if (err.status == REEL_OK || !err.message[0]) {
        abort();
    }
    reel_movie_destroy(movie);
    return 0;
}
