/* Reads the sounds of animation.json, and how its events play them. */
#include "movie/format.h"
#include "movie/load/reader.h"

static void sounds_read_part(reel_fields *fields, const reel_json *object, float *start, float *end) {
    *start = reel_fields_float(fields, reel_json_get(object, "start"), 0);
    *end = reel_fields_float(fields, reel_fields_need(fields, object, "end"), 0);
    if (*start < 0 || *end < *start) reel_fields_fail(fields, object, REEL_BAD_VALUE, "expected 0 <= start <= end");
}

void reel_read_sounds(reel_json_reader *reader) {
    reel_fields *fields = &reader->fields;
    const reel_json *table = reel_fields_as(fields, reel_json_get(&fields->document->root, "sounds"), REEL_JSON_OBJECT);
    for (uint32_t i = 0; i < reel_fields_count(table) && !fields->failed; i++) {
        const reel_json *entry = &table->items[i], *file = reel_fields_need(fields, entry, "file");
        const char *path = reel_fields_string(fields, file, "");
        if (!fields->failed && !reel_path_is_inside(path)) {
            reel_fields_fail(fields, file, REEL_BAD_REFERENCE, "\"%s\" is not a path inside the bundle's folder", path);
        }
        reel_sound sound = {.name = reel_reader_string(reader, entry->key), .file = reel_reader_string(reader, path)};
        sounds_read_part(fields, entry, &sound.start, &sound.end);
        REEL_READER_PUSH(reader, sounds, sound);
    }
}

reel_string reel_read_playback(reel_json_reader *reader, const reel_json *entry, const char *label) {
    reel_fields *fields = &reader->fields;
    reel_playback playback = {
        .command = reel_fields_choice(fields, reel_json_get(entry, "command"), reel_playback_commands),
        .plays = reel_fields_integer(fields, reel_json_get(entry, "plays"), UINT32_MAX, 1),
        .volume = reel_fields_float(fields, reel_json_get(entry, "volume"), 1),
    };
    sounds_read_part(fields, entry, &playback.start, &playback.end);
    if (playback.plays == 0 || playback.volume < 0 || playback.volume > 1) {
        reel_fields_fail(fields, entry, REEL_BAD_VALUE, "expected 1 or more plays, and a volume from 0 to 1");
    }
    return reel_fields_allocated(fields, reel_builder_playback(&reader->builder, label, &playback)) ? playback.label
                                                                                                    : 0;
}
