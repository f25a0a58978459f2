/* Words the errors and warnings about a SWF's timelines: what was skipped, and why there may be nothing to play. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "convert/timeline_context.h"
#include "movie/timelines.h"

enum { LIST_SIZE = 400, PHRASE_SIZE = 160, SHOWN_NAME = 100 };

static uint32_t count_kind(const swf_file *swf, swf_kind kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < swf->character_count; i++) count += swf->characters[i].kind == kind;
    return count;
}

static bool has_art(const swf_file *swf) {
    return count_kind(swf, SWF_SHAPE) || count_kind(swf, SWF_MORPH) || count_kind(swf, SWF_BITMAP) ||
           count_kind(swf, SWF_TEXT) || count_kind(swf, SWF_EDIT_TEXT);
}

bool reel_check_has_art(const timeline_context *context) {
    const swf_file *swf = context->swf;
    if (has_art(swf)) return true;
    if (count_kind(swf, SWF_BINARY)) {
        return reel_fail(context->err, REEL_UNSUPPORTED,
                         "%s: it is a loader, with no art of its own: the movie is likely packed or encrypted in its "
                         "binary data; extract that with a SWF editor, and convert it",
                         swf->file);
    }
    if (count_kind(swf, SWF_FONT) && !count_kind(swf, SWF_SOUND)) {
        return reel_fail(context->err, REEL_UNSUPPORTED,
                         "%s: it holds only fonts, for other SWFs to use, and has nothing to draw", swf->file);
    }
    if (count_kind(swf, SWF_SOUND) || (!swf->has_code && !count_kind(swf, SWF_IMPORT))) return true;
    return reel_fail(context->err, REEL_UNSUPPORTED,
                     "%s: it is a loader, with code and no art of its own; convert the SWFs that it loads", swf->file);
}

static uint32_t count_animation_labels(const swf_timeline *timeline) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < timeline->label_count; i++) {
        count += !timeline_has_prefix(timeline->labels[i].name, REEL_EVENT_PREFIX);
    }
    return count;
}

/* Adds to a list separated by commas, which ends in "..." when it is full. */
static void list_name(char list[LIST_SIZE], const char *name) {
    size_t used = strlen(list);
    if (used > 3 && strcmp(list + used - 3, "...") == 0) return;
    bool fits = used + strnlen(name, LIST_SIZE) + sizeof ", , ..." < LIST_SIZE;
    snprintf(list + used, LIST_SIZE - used, "%s%s", used ? ", " : "", fits ? name : "...");
}

/* The value of --symbol that selects this sprite. */
static const char *symbol_argument(const swf_character *sprite, char id[8]) {
    snprintf(id, 8, "%u", sprite->id);
    return sprite->name[0] ? sprite->name : id;
}

static void list_root_choices(const swf_file *swf, char list[LIST_SIZE]) {
    char id[8];
    list[0] = '\0';
    for (uint32_t i = 0; i < swf->character_count; i++) {
        const swf_character *sprite = &swf->characters[i];
        if (sprite->kind != SWF_SPRITE || (!sprite->name[0] && !count_animation_labels(&sprite->timeline))) continue;
        list_name(list, symbol_argument(sprite, id));
    }
}

const swf_character *reel_find_root_symbol(const timeline_context *context) {
    const swf_file *swf = context->swf;
    const char *wanted = context->desc->symbol;
    const swf_character *found = swf_find_export(swf, wanted);
    size_t digits = strspn(wanted, "0123456789");
    if (!found && digits > 0 && digits <= 9 && !wanted[digits])
        found = swf_find(swf, (uint32_t)strtoul(wanted, NULL, 10));
    if (found && timeline_is_clip(found)) return found;

    char choices[LIST_SIZE];
    list_root_choices(swf, choices);
    reel_set_error(context->err, REEL_BAD_REFERENCE, "%s: %s \"%.*s\"; %s%s", swf->file,
                   found ? "--symbol needs a sprite, and not" : "there is no symbol", SHOWN_NAME, wanted,
                   choices[0] ? "its exported or labelled sprites are " : "it has no exported or labelled sprite",
                   choices);
    return NULL;
}

static void warn_if_nothing_plays(const timeline_context *context) {
    const swf_file *swf = context->swf;
    const reel_movie_data *data = context->data;
    const reel_warnings *warnings = &context->desc->warnings;
    if (data->animations.count > 0) return;
    if (context->desc->symbol) {
        reel_warn(warnings, REEL_UNKNOWN_ANIMATION, "%s: that symbol shows nothing, so there are no animations",
                  swf->file);
        return;
    }
    for (uint32_t i = 0; i < data->symbols.count && has_art(swf); i++) {
        if (reel_symbol_plays_by_name(data, &data->symbols.items[i])) return;
    }
    reel_warn(warnings, REEL_UNKNOWN_ANIMATION, "%s: the root shows nothing, so there are no animations; %s", swf->file,
              has_art(swf) ? "use --symbol with a sprite's id" : "the file has no art");
}

static void warn_of_skip(const timeline_context *context, const timeline_skip *skip, reel_status status,
                         const char *cause) {
    if (skip->count == 0) return;
    char owner[32] = "the root", more[48] = "";
    if (skip->owner != REEL_NONE) snprintf(owner, sizeof owner, "sprite %u", skip->owner);
    if (skip->count > 1) snprintf(more, sizeof more, " (and %u more like it)", skip->count - 1);
    reel_warn(&context->desc->warnings, status, "%s: %s, frame %u: %s%s", context->swf->file, owner, skip->frame, cause,
              more);
}

static void warn_of_skips(const timeline_context *context) {
    char cause[PHRASE_SIZE + SHOWN_NAME];
    snprintf(cause, sizeof cause, "id %u is undefined as a picture, and is left out", context->undefined.id);
    warn_of_skip(context, &context->undefined, REEL_BAD_REFERENCE, cause);
    snprintf(cause, sizeof cause, "id %u is a video, which is skipped", context->video.id);
    warn_of_skip(context, &context->video, REEL_UNSUPPORTED, cause);
    snprintf(cause, sizeof cause, "the opaque background of id %u is skipped", context->opaque.id);
    warn_of_skip(context, &context->opaque, REEL_UNSUPPORTED, cause);
    if (context->imported.count) {
        snprintf(cause, sizeof cause, "\"%.*s\" is imported from another SWF, and is left out", SHOWN_NAME,
                 context->imported.name);
        warn_of_skip(context, &context->imported, REEL_UNSUPPORTED, cause);
    }
    if (context->unknown_label.count) {
        snprintf(cause, sizeof cause, "a goto to \"%.*s\" is ignored, as there is no such label or scene", SHOWN_NAME,
                 context->unknown_label.name);
        warn_of_skip(context, &context->unknown_label, REEL_BAD_REFERENCE, cause);
    }
}

void reel_warn_of_timelines(const timeline_context *context) {
    const swf_file *swf = context->swf;
    warn_of_skips(context);
    if (context->other_codec.count > 0) {
        reel_warn(
            &context->desc->warnings, REEL_UNSUPPORTED,
            "%s: sound %u is skipped (%u in all), as it is not MP3, PCM or ADPCM; each start of it is still an event",
            swf->file, context->other_codec.id, context->other_codec.count);
    }
    warn_of_skip(context, &context->other_stream_codec, REEL_UNSUPPORTED,
                 "a streamed sound is skipped, as it is not MP3, PCM or ADPCM");
    warn_if_nothing_plays(context);
}
