/* Checks a movie's tables once, at loading, so that no later code needs to. check.h lists what it guarantees. */
#include "movie/check.h"

#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "reel/sound.h"

typedef struct movie_checker {
    const reel_movie_data *data;
    const char *file;
    const reel_limits *limits;
    reel_error *err;
    uint8_t *lane_owned, *key_owned, *label_owned, *action_owned, *variant_owned;
} movie_checker;

static bool check_refuse(const movie_checker *checker, const char *table, uint32_t row, const char *cause) {
    return reel_fail(checker->err, REEL_BAD_FORMAT, "%s: %s %u: %s", checker->file, table, (unsigned)row, cause);
}

/* Looks at the bits, so that it holds in a host that compiles with -ffast-math. */
static inline bool check_finite(const void *floats, size_t size) {
    uint32_t overflow = 0;
    for (size_t at = 0; at < size; at += sizeof(float)) {
        uint32_t bits;
        memcpy(&bits, (const char *)floats + at, sizeof bits);
        overflow |= (bits & 0x7f800000u) + 0x00800000u;
    }
    return overflow >> 31 == 0;
}

static bool check_range(reel_range range, uint32_t count) {
    return range.first <= count && range.count <= count - range.first;
}

/* Marks a range of rows as owned, and fails if any already is. Shared rows would let a small file cost quadratic time,
 * here and in whatever indexes them. */
static bool check_claim(uint8_t *owned, reel_range range, uint32_t count) {
    if (!check_range(range, count) || memchr(owned + range.first, 1, range.count)) return false;
    memset(owned + range.first, 1, range.count);
    return true;
}

static bool check_string(const reel_movie_data *data, reel_string string) {
    return string == 0 || (string < data->strings.count && data->strings.items[string - 1] == '\0');
}

static bool check_header(const movie_checker *checker) {
    const reel_movie_data *data = checker->data;
    const char *text = data->strings.items;
    const char *cause = NULL;
    if (data->strings.count == 0 || text[0] != '\0' || text[data->strings.count - 1] != '\0' ||
        !reel_utf8_is_valid(text, data->strings.count) || !check_string(data, data->name)) {
        cause = "its strings are damaged";
    } else if (!check_finite(&data->frame_rate, sizeof data->frame_rate) || data->frame_rate < 1.0f / 256 ||
               data->frame_rate > 10000) {
        cause = "the frame rate is not between 1/256 and 10000";
    } else if (!check_finite(&data->stage, sizeof data->stage) || !check_finite(&data->anchor, sizeof data->anchor)) {
        cause = "the stage or the anchor is not finite";
    } else if (!check_finite(data->values.items, data->values.count * sizeof(float))) {
        cause = "a value of a filter is not finite";
    } else if (data->styles.count == 0) {
        cause = "it has no default style";
    }
    return !cause || reel_fail(checker->err, REEL_BAD_FORMAT, "%s: %s", checker->file, cause);
}

static bool check_is_byte(float value) {
    return value >= 0 && value <= 255 && value == (float)(int)value;
}

static bool check_filter_values(const reel_movie_data *data, const reel_filter *filter) {
    uint32_t count = filter->value_count;
    if (!check_range((reel_range){filter->first_value, count}, data->values.count)) return false;
    switch (filter->type) {
    case REEL_FILTER_GRADIENT_GLOW:
    case REEL_FILTER_GRADIENT_BEVEL:
        if (count % 5 != 0 || count > 255 * 5) return false;
        for (uint32_t i = 0; i < count; i++) {
            if (!check_is_byte(data->values.items[filter->first_value + i])) return false;
        }
        return true;
    case REEL_FILTER_CONVOLUTION: {
        if (count < 4) return false;
        const float *size = data->values.items + filter->first_value;
        return check_is_byte(size[0]) && check_is_byte(size[1]) && count == 4 + (uint32_t)(size[0] * size[1]);
    }
    case REEL_FILTER_COLOR_MATRIX: return count == 20;
    default: return count == 0;
    }
}

static bool check_filters(const movie_checker *checker) {
    for (uint32_t i = 0; i < checker->data->filters.count; i++) {
        const reel_movie_filter *row = &checker->data->filters.items[i];
        const reel_filter *filter = &row->filter;
        float numbers[] = {filter->blur_x,   filter->blur_y, filter->offset_x, filter->offset_y,
                           filter->strength, row->angle,     row->distance};
        if (filter->type > REEL_FILTER_GRADIENT_BEVEL) return check_refuse(checker, "filter", i, "unknown type");
        if (filter->passes > 31) return check_refuse(checker, "filter", i, "more than 31 passes");
        if (!check_finite(numbers, sizeof numbers)) return check_refuse(checker, "filter", i, "a number is not finite");
        if (!check_filter_values(checker->data, filter)) {
            return check_refuse(checker, "filter", i, "its values do not fit its type");
        }
    }
    return true;
}

static bool check_styles(const movie_checker *checker) {
    const reel_movie_data *data = checker->data;
    for (uint32_t i = 0; i < data->styles.count; i++) {
        const reel_style *style = &data->styles.items[i];
        if (!check_finite(&style->color, sizeof style->color)) {
            return check_refuse(checker, "style", i, "its colour transform is not finite");
        }
        if (!check_range(style->filters, data->filters.count) || style->filters.count > 255) {
            return check_refuse(checker, "style", i, "its filters are out of range");
        }
        if (!check_string(data, style->name)) return check_refuse(checker, "style", i, "its name is out of range");
        if (style->blend > REEL_BLEND_HARD_LIGHT) return check_refuse(checker, "style", i, "unknown blend mode");
    }
    /* Playback does not read the style of a key that has style 0, so that row must really be the default. */
    static const reel_style plain = {.color = {{1, 1, 1, 1}, {0, 0, 0, 0}}};
    const reel_style *first = data->styles.items;
    bool is_plain =
        !first->filters.count && !first->name && !first->clip_depth && !first->ratio && !first->blend && !first->hidden;
    for (int i = 0; i < 4; i++) {
        is_plain &= first->color.multiply[i] == plain.color.multiply[i] && first->color.add[i] == plain.color.add[i];
    }
    return is_plain || check_refuse(checker, "style", 0, "it is not the default style");
}

static bool check_keys(const movie_checker *checker, reel_range keys, uint32_t frame_count) {
    const reel_movie_data *data = checker->data;
    uint32_t end = 0;
    for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
        const reel_key *key = &data->keys.items[i];
        if (!check_finite(&key->matrix, sizeof key->matrix)) {
            return check_refuse(checker, "key", i, "its matrix is not finite");
        }
        if (key->symbol >= data->symbols.count || key->style >= data->styles.count) {
            return check_refuse(checker, "key", i, "its symbol or style is out of range");
        }
        if (key->start < end) return check_refuse(checker, "key", i, "it starts before the previous key ends");
        if (key->duration == 0 || !check_range((reel_range){key->start, key->duration}, frame_count)) {
            return check_refuse(checker, "key", i, "it lasts no frame, or past the end of its timeline");
        }
        if (key->placed > key->start) return check_refuse(checker, "key", i, "it starts before it is placed");
        end = key->start + key->duration;
    }
    return true;
}

static bool check_lanes(const movie_checker *checker, const reel_timeline *timeline) {
    const reel_movie_data *data = checker->data;
    for (uint32_t i = timeline->lanes.first; i < timeline->lanes.first + timeline->lanes.count; i++) {
        const reel_lane *lane = &data->lanes.items[i];
        if (i > timeline->lanes.first && lane->depth <= lane[-1].depth) {
            return check_refuse(checker, "lane", i, "its depth is not above the previous lane's");
        }
        if (!check_claim(checker->key_owned, lane->keys, data->keys.count)) {
            return check_refuse(checker, "lane", i, "its keys are out of range, or another lane's");
        }
        if (!check_keys(checker, lane->keys, timeline->frame_count)) return false;
    }
    return true;
}

static bool check_labels(const movie_checker *checker, const reel_timeline *timeline) {
    for (uint32_t i = timeline->labels.first; i < timeline->labels.first + timeline->labels.count; i++) {
        const reel_label *label = &checker->data->labels.items[i];
        if (!check_string(checker->data, label->name)) {
            return check_refuse(checker, "label", i, "its name is out of range");
        }
        if ((label->frame > 0 && label->frame >= timeline->frame_count) ||
            (i > timeline->labels.first && label->frame < label[-1].frame)) {
            return check_refuse(checker, "label", i, "its frame is out of order, or past the end of its timeline");
        }
    }
    return true;
}

static bool check_actions(const movie_checker *checker, const reel_timeline *timeline) {
    for (uint32_t i = timeline->actions.first; i < timeline->actions.first + timeline->actions.count; i++) {
        const reel_action *action = &checker->data->actions.items[i];
        if (action->type > REEL_ACTION_LEAVE) return check_refuse(checker, "action", i, "unknown type");
        if (action->frame >= timeline->frame_count ||
            (i > timeline->actions.first && action->frame < action[-1].frame)) {
            return check_refuse(checker, "action", i, "its frame is out of order, or past the end of its timeline");
        }
        bool has_target = action->type != REEL_ACTION_STOP && action->type != REEL_ACTION_PLAY;
        uint32_t targets = action->type == REEL_ACTION_LEAVE ? checker->data->animations.count : timeline->frame_count;
        if (has_target && action->target >= targets) {
            return check_refuse(checker, "action", i, "its target is out of range");
        }
    }
    return true;
}

static bool check_timelines(const movie_checker *checker) {
    const reel_movie_data *data = checker->data;
    for (uint32_t i = 0; i < data->timelines.count; i++) {
        const reel_timeline *timeline = &data->timelines.items[i];
        if (timeline->frame_count > REEL_MAX_FRAMES) {
            return reel_fail(checker->err, REEL_OVER_LIMIT, "%s: a timeline of %u frames is over the limit of %d",
                             checker->file, (unsigned)timeline->frame_count, REEL_MAX_FRAMES);
        }
        if (!check_finite(&timeline->scale_grid, sizeof timeline->scale_grid)) {
            return check_refuse(checker, "timeline", i, "its scale grid is not finite");
        }
        if (!check_claim(checker->lane_owned, timeline->lanes, data->lanes.count) ||
            !check_claim(checker->label_owned, timeline->labels, data->labels.count) ||
            !check_claim(checker->action_owned, timeline->actions, data->actions.count)) {
            return check_refuse(checker, "timeline", i, "its lanes, labels or actions are out of range, or another's");
        }
        if (!check_lanes(checker, timeline) || !check_labels(checker, timeline) || !check_actions(checker, timeline)) {
            return false;
        }
    }
    return true;
}

static bool check_pages(const movie_checker *checker) {
    uint32_t most = checker->limits->max_image_side;
    for (uint32_t i = 0; i < checker->data->pages.count; i++) {
        const reel_page *page = &checker->data->pages.items[i];
        if (!check_string(checker->data, page->file))
            return check_refuse(checker, "page", i, "its name is out of range");
        if (page->width == 0 || page->height == 0) return check_refuse(checker, "page", i, "it has no size");
        if (page->width > most || page->height > most) {
            return reel_fail(checker->err, REEL_OVER_LIMIT, "%s: page \"%s\" is %ux%u, over the limit of %u a side",
                             checker->file, reel_movie_string(checker->data, page->file), (unsigned)page->width,
                             (unsigned)page->height, (unsigned)most);
        }
    }
    return true;
}

static bool check_images(const movie_checker *checker) {
    const reel_movie_data *data = checker->data;
    for (uint32_t i = 0; i < data->images.count; i++) {
        const reel_image *image = &data->images.items[i];
        if (!check_finite(&image->rect, sizeof image->rect) || image->width == 0 || image->height == 0) {
            return check_refuse(checker, "image", i, "it has no size, or one that is not finite");
        }
        if (!check_string(data, image->name) || image->page >= data->pages.count || image->rotated > 1) {
            return check_refuse(checker, "image", i, "its name, page or rotation is out of range");
        }
        const reel_page *page = &data->pages.items[image->page];
        reel_range across = {image->x, image->rotated ? image->height : image->width};
        reel_range down = {image->y, image->rotated ? image->width : image->height};
        if (!check_range(across, page->width) || !check_range(down, page->height)) {
            return reel_fail(checker->err, REEL_BAD_FORMAT, "%s: image \"%s\" lies outside its page \"%s\" of %ux%u",
                             checker->file, reel_movie_string(data, image->name), reel_movie_string(data, page->file),
                             (unsigned)page->width, (unsigned)page->height);
        }
    }
    return true;
}

static bool check_variant_order(const reel_variant *before, const reel_variant *after) {
    if (before->is_mask != after->is_mask) return before->is_mask < after->is_mask;
    if (before->ratio != after->ratio) return before->ratio < after->ratio;
    return before->scale >= after->scale;
}

static bool check_variants(const movie_checker *checker, reel_range variants) {
    for (uint32_t i = variants.first; i < variants.first + variants.count; i++) {
        const reel_variant *variant = &checker->data->variants.items[i];
        if (!check_range(variant->images, checker->data->images.count) || variant->is_mask > 1 ||
            variant->underlay_layers > (variant->images.count > 1 ? REEL_MAX_UNDERLAY_LAYERS : 0)) {
            return check_refuse(checker, "variant", i, "its images or its kind are out of range");
        }
        if (!check_finite(&variant->scale, sizeof variant->scale) || variant->scale <= 0) {
            return check_refuse(checker, "variant", i, "its scale is not a positive number");
        }
        if (!check_finite(&variant->bounds, sizeof variant->bounds)) {
            return check_refuse(checker, "variant", i, "its bounds are not finite");
        }
        if (i > variants.first && !check_variant_order(variant - 1, variant)) {
            return check_refuse(checker, "variant", i, "it is out of order");
        }
    }
    return true;
}

/* `seen` has a byte for each timeline. */
static bool check_sprite(const movie_checker *checker, const reel_symbol *symbol, uint8_t *seen) {
    const reel_movie_data *data = checker->data;
    if (symbol->timeline >= data->timelines.count || symbol->variants.count > 0) {
        return check_refuse(checker, "symbol", symbol->id, "its timeline is out of range, or it has images too");
    }
    if (seen[symbol->timeline]) return true;
    seen[symbol->timeline] = 1;
    reel_range actions = data->timelines.items[symbol->timeline].actions;
    for (uint32_t i = actions.first; i < actions.first + actions.count; i++) {
        if (data->actions.items[i].type == REEL_ACTION_LEAVE) {
            return check_refuse(checker, "symbol", symbol->id, "only an animation can leave for another");
        }
    }
    return true;
}

static bool check_symbols(const movie_checker *checker, uint8_t *timeline_seen) {
    const reel_movie_data *data = checker->data;
    for (uint32_t i = 0; i < data->symbols.count; i++) {
        const reel_symbol *symbol = &data->symbols.items[i];
        if (i > 0 && symbol->id <= symbol[-1].id) {
            return check_refuse(checker, "symbol", symbol->id, "its id is repeated, or out of order");
        }
        if (!check_string(data, symbol->name) ||
            !check_claim(checker->variant_owned, symbol->variants, data->variants.count)) {
            return check_refuse(checker, "symbol", symbol->id, "its name or variants are out of range, or another's");
        }
        if (symbol->original > i || (symbol->original && data->symbols.items[symbol->original - 1].original)) {
            return check_refuse(checker, "symbol", symbol->id,
                                "its original is not an earlier symbol, or is a copy itself");
        }
        if (symbol->timeline != REEL_NONE && !check_sprite(checker, symbol, timeline_seen)) return false;
        if (!check_variants(checker, symbol->variants)) return false;
    }
    return true;
}

/* Variants may share images, but not so many that visiting them all takes quadratic time. */
static bool check_image_uses(const movie_checker *checker) {
    const reel_movie_data *data = checker->data;
    uint64_t uses = 0;
    for (uint32_t i = 0; i < data->variants.count; i++) {
        uses += data->variants.items[i].images.count;
        if (uses > 16 * ((uint64_t)data->images.count + data->variants.count)) {
            return check_refuse(checker, "variant", i, "too many of its images are other variants' too");
        }
    }
    return true;
}

static bool check_animations(const movie_checker *checker) {
    const reel_movie_data *data = checker->data;
    for (uint32_t i = 0; i < data->animations.count; i++) {
        const reel_animation *animation = &data->animations.items[i];
        if (!check_string(data, animation->name) || animation->timeline >= data->timelines.count) {
            return check_refuse(checker, "animation", i, "its name or timeline is out of range");
        }
    }
    return true;
}

static bool check_sound_part(float start, float end) {
    return check_finite((float[]){start, end}, 2 * sizeof(float)) && start >= 0 && start <= end;
}

static bool check_sounds(const movie_checker *checker) {
    const reel_movie_data *data = checker->data;
    for (uint32_t i = 0; i < data->sounds.count; i++) {
        const reel_sound *sound = &data->sounds.items[i];
        if (!check_string(data, sound->name) || !check_string(data, sound->file) ||
            !check_sound_part(sound->start, sound->end) || !reel_path_is_inside(reel_movie_string(data, sound->file))) {
            return check_refuse(checker, "sound", i,
                                "its name or times are out of range, or its file is outside the bundle");
        }
    }
    for (uint32_t i = 0; i < data->playbacks.count; i++) {
        const reel_playback *playback = &data->playbacks.items[i];
        if ((i > 0 && playback->label <= playback[-1].label) || playback->command >= REEL_SOUND_STOP ||
            playback->plays == 0 || !check_sound_part(playback->volume, 1) ||
            !check_sound_part(playback->start, playback->end)) {
            return check_refuse(checker, "playback", i, "it is out of order, or a value of it is out of range");
        }
    }
    return true;
}

/* Rows are checked through their owners. One without an owner would go unchecked, and code that scans a whole table
 * would still read it. */
static bool check_all_owned(const movie_checker *checker, const char *table, const uint8_t *owned, uint32_t count) {
    const uint8_t *orphan = memchr(owned, 0, count);
    return !orphan || check_refuse(checker, table, (uint32_t)(orphan - owned), "nothing refers to it");
}

bool reel_movie_check(const reel_movie_data *data, const char *file, const reel_limits *limits,
                      const reel_allocator *allocator, reel_error *err) {
    size_t rows = (size_t)data->lanes.count + data->keys.count + data->labels.count + data->actions.count +
                  data->variants.count + data->timelines.count;
    uint8_t *marks = reel_allocate(allocator, rows, 1);
    if (!marks) return reel_fail_memory(err, file);
    movie_checker checker = {.data = data, .file = file, .limits = limits, .err = err, .lane_owned = marks};
    checker.key_owned = checker.lane_owned + data->lanes.count;
    checker.label_owned = checker.key_owned + data->keys.count;
    checker.action_owned = checker.label_owned + data->labels.count;
    checker.variant_owned = checker.action_owned + data->actions.count;

    bool ok = check_header(&checker) && check_filters(&checker) && check_styles(&checker) &&
              check_timelines(&checker) && check_pages(&checker) && check_images(&checker) &&
              check_symbols(&checker, checker.variant_owned + data->variants.count) && check_image_uses(&checker) &&
              check_animations(&checker) && check_sounds(&checker) &&
              check_all_owned(&checker, "lane", checker.lane_owned, data->lanes.count) &&
              check_all_owned(&checker, "key", checker.key_owned, data->keys.count) &&
              check_all_owned(&checker, "label", checker.label_owned, data->labels.count) &&
              check_all_owned(&checker, "action", checker.action_owned, data->actions.count) &&
              check_all_owned(&checker, "variant", checker.variant_owned, data->variants.count);
    reel_free(allocator, marks);
    return ok && reel_movie_check_nesting(data, file, limits, allocator, err);
}
