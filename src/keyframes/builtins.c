/* The names and the JSON of the built-in keyframe animations. */
#include "keyframes/builtins.h"

#include <string.h>

#include "base/memory.h"
#include "reel/keyframes.h"

/* The arguments are the keyframes, as JSON. An entrance ends at the alpha that the object has, or at 1 from 0. */
#define BUILTIN(...) "{\"keyframes\":[" #__VA_ARGS__ "]}"
#define BUILTIN_ENTRANCE(...) \
    "{\"relativeCalc\":{\"alpha\":\"multiplyWithZeroFallback\"},\"keyframes\":[" #__VA_ARGS__ "]}"

static const struct {
    const char *name, *json;
} builtin_table[] = {
    /* clang-format off */
    {"enter", BUILTIN_ENTRANCE({"time": 0, "alpha": 0}, {"time": 300, "alpha": 1})},
    {"enter-from-left", BUILTIN_ENTRANCE({"time": 0, "alpha": 0, "blur": 5, "position": {"x": -50}},
                                         {"time": 500, "alpha": 1, "blur": 0, "position": {"x": 0}})},
    {"enter-from-right", BUILTIN_ENTRANCE({"time": 0, "alpha": 0, "blur": 5, "position": {"x": 50}},
                                          {"time": 500, "alpha": 1, "blur": 0, "position": {"x": 0}})},
    {"enter-from-bottom", BUILTIN_ENTRANCE({"time": 0, "alpha": 0, "blur": 5, "position": {"y": 50}},
                                           {"time": 500, "alpha": 1, "blur": 0, "position": {"y": 0}})},
    {"exit", BUILTIN({"time": 300, "alpha": 0})},
    {"shake", BUILTIN({"time": 250, "position": {"x": -100}, "ease": "easeOut"},
                      {"time": 750, "position": {"x": 100}},
                      {"time": 1000, "position": {"x": 0}, "ease": "easeIn"})},
    {"move-front-and-back", BUILTIN({"time": 500, "scale": {"x": 1.15, "y": 1.15}},
                                    {"time": 1000, "scale": {"x": 1, "y": 1}})},
    {"blur", BUILTIN({"time": 300, "blur": 5})},
    {"oldFilm", BUILTIN({"time": 0, "oldFilm": 1})},
    {"dotFilm", BUILTIN({"time": 0, "dotFilm": 1})},
    {"reflectionFilm", BUILTIN({"time": 0, "reflectionFilm": 1})},
    {"glitchFilm", BUILTIN({"time": 0, "glitchFilm": 1})},
    {"rgbFilm", BUILTIN({"time": 0, "rgbFilm": 1})},
    {"godrayFilm", BUILTIN({"time": 0, "godrayFilm": 1})},
    {"removeFilm", BUILTIN({"time": 0, "oldFilm": 0, "dotFilm": 0, "reflectionFilm": 0, "glitchFilm": 0, "rgbFilm": 0,
                            "godrayFilm": 0})},
    {"shockwaveIn", BUILTIN({"time": 0, "shockwaveFilter": 0, "radiusAlphaFilter": 0},
                            {"time": 2000, "shockwaveFilter": 3.05, "radiusAlphaFilter": 1.05})},
    {"shockwaveOut", BUILTIN({"time": 0, "shockwaveFilter": 0}, {"time": 2000, "shockwaveFilter": 3})},
    /* clang-format on */
};

uint32_t reel_builtin_count(void) {
    return REEL_COUNT(builtin_table);
}

const char *reel_builtin_name(uint32_t index) {
    return index < REEL_COUNT(builtin_table) ? builtin_table[index].name : NULL;
}

const char *reel_builtin_json(const char *name) {
    for (size_t i = 0; i < REEL_COUNT(builtin_table); i++) {
        size_t length = strlen(builtin_table[i].name);
        if (strncmp(name, builtin_table[i].name, length) != 0) continue;
        if (!name[length] || strcmp(name + length, "-v2") == 0) return builtin_table[i].json;
    }
    return NULL;
}
