/* Paths to instances: reading them, writing them and matching them. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "movie/pose/instance.h"
#include "movie/pose/name_list.h"

static bool part_step_is_depth(const reel_part *part, uint32_t step) {
    return part->kinds >> step & 1;
}

bool reel_part_means(const reel_moment *moment, const reel_part *part, const reel_instance *instance) {
    if (part->length - 1 >= REEL_MAX_PART_STEPS) return false;
    for (uint32_t step = part->length; step-- > 0;) {
        if (!instance) return false;
        bool is_depth = part_step_is_depth(part, step);
        if (part->steps[step] != (is_depth ? reel_key_depth(moment, instance->key) : instance->style->name))
            return false;
        instance = instance->parent;
        /* Clips without a name do not come between two names. */
        bool skips = !is_depth && (step == 0 || !part_step_is_depth(part, step - 1));
        while (skips && instance && !instance->style->name) instance = instance->parent;
    }
    return !instance || !(part->kinds & REEL_PART_FROM_ROOT);
}

reel_part reel_instance_part(const reel_moment *moment, const reel_instance *instance) {
    uint32_t level = 0;
    for (const reel_instance *above = instance; above; above = above->parent) level++;
    reel_part part = {.length = level < REEL_MAX_PART_STEPS ? level : REEL_MAX_PART_STEPS,
                      .kinds = REEL_PART_FROM_ROOT};
    for (; instance; instance = instance->parent) {
        if (--level >= REEL_MAX_PART_STEPS) continue;
        part.steps[level] = instance->style->name ? instance->style->name : reel_key_depth(moment, instance->key);
        if (!instance->style->name) part.kinds |= 1u << level;
    }
    return part;
}

/* The end of the step that starts at `text`. */
static const char *part_step_end(const char *text) {
    while (*text && *text != '/') text += text[0] == '\\' && text[1] ? 2 : 1;
    return text;
}

static bool part_step_spells(const char *text, const char *end, const char *name) {
    for (; text < end; text++, name++) {
        if (*text == '\\' && text + 1 < end) text++;
        if (*text != *name) return false;
    }
    return *name == '\0';
}

static reel_string part_find_name(const reel_movie_data *data, const char *text, const char *end) {
    for (uint32_t i = 0; i < data->styles.count; i++) {
        reel_string name = data->styles.items[i].name;
        if (name && part_step_spells(text, end, reel_movie_string(data, name))) return name;
    }
    return 0;
}

static bool part_read_depth(const char *text, const char *end, uint32_t *depth) {
    if (*text++ != '#' || text >= end) return false;
    uint64_t value = 0;
    for (; text < end; text++) {
        if (*text < '0' || *text > '9' || (value = value * 10 + (uint64_t)(*text - '0')) > UINT32_MAX) return false;
    }
    *depth = (uint32_t)value;
    return true;
}

static reel_part part_refuse_name(const reel_movie *movie, const char *text, const char *end, reel_error *err) {
    reel_name_list known = {0};
    for (uint32_t i = 0; i < movie->data.styles.count; i++) {
        reel_name_list_add(&known, reel_movie_string(&movie->data, movie->data.styles.items[i].name));
    }
    reel_fail(err, REEL_UNKNOWN_PART, "%s: no instance is named \"%.*s\"; it has %s", reel_movie_name(movie),
              (int)(end - text < 200 ? end - text : 200), text, reel_name_list_text(&known));
    return (reel_part){0};
}

reel_part reel_movie_find_part(const reel_movie *movie, const char *path, reel_error *err) {
    const char *text = path ? path : "";
    reel_part part = {.kinds = *text == '/' ? REEL_PART_FROM_ROOT : 0};
    if (*text == '/') text++;
    for (; part.length < REEL_MAX_PART_STEPS; text++) {
        const char *end = part_step_end(text);
        uint32_t *step = &part.steps[part.length];
        if (part_read_depth(text, end, step)) {
            part.kinds |= 1u << part.length;
        } else if ((*step = part_find_name(&movie->data, text, end)) == 0) {
            return part_refuse_name(movie, text, end, err);
        }
        part.length++;
        if (!*end) return part;
        text = end;
    }
    reel_fail(err, REEL_OVER_LIMIT, "%s: the path \"%.200s\" is longer than the limit of %d steps",
              reel_movie_name(movie), path, REEL_MAX_PART_STEPS);
    return (reel_part){0};
}

typedef struct part_writer {
    char *text;
    size_t capacity, length;
} part_writer;

static void part_write(part_writer *writer, char character) {
    if (writer->length + 1 < writer->capacity) writer->text[writer->length] = character;
    writer->length++;
}

size_t reel_movie_part_path(const reel_movie *movie, reel_part part, char *text, size_t capacity) {
    part_writer writer = {text, capacity, 0};
    for (uint32_t step = 0; step < part.length && step < REEL_MAX_PART_STEPS; step++) {
        if (step > 0 || part.kinds & REEL_PART_FROM_ROOT) part_write(&writer, '/');
        if (part_step_is_depth(&part, step)) {
            char depth[16];
            snprintf(depth, sizeof depth, "#%u", (unsigned)part.steps[step]);
            for (const char *at = depth; *at; at++) part_write(&writer, *at);
        } else if (part.steps[step] < movie->data.strings.count) {
            const char *name = reel_movie_string(&movie->data, part.steps[step]);
            for (const char *at = name; *at; at++) {
                if (*at == '/' || *at == '\\' || (*at == '#' && at == name)) part_write(&writer, '\\');
                part_write(&writer, *at);
            }
        }
    }
    if (capacity > 0) text[writer.length < capacity ? writer.length : capacity - 1] = '\0';
    return writer.length;
}
