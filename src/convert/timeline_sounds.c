/* Adds a SWF's sounds to the movie, and gives a timeline an event wherever it starts or stops one. */
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "convert/timeline_context.h"
#include "movie/format.h"
#include "reel/sound.h"

static float to_ms(swf_sound_format format, double samples) {
    return (float)(samples * 1000 / format.rate);
}

/* Adds a sound with an empty file, which is named after `stem`. */
static bool add_sound(timeline_context *context, const char *name, const char *stem, swf_sound_format format) {
    /* In the Godot form, characters share a folder. */
    bool apart = context->desc->form == REEL_BUNDLE_GODOT;
    g_autofree char *file =
        g_strdup_printf("%s%ssound-%s.%s", apart ? reel_movie_string(context->data, context->data->name) : "",
                        apart ? REEL_GODOT_SUFFIX "/" : "", stem, reel_audio_extension(format));
    reel_sound sound = {0};
    return (reel_builder_string(context->builder, name, &sound.name) &&
            reel_builder_string(context->builder, file, &sound.file) &&
            REEL_PUSH(NULL, context->sounds, (reel_buffer){0}) &&
            REEL_PUSH(context->allocator, &context->data->sounds, sound)) ||
           timeline_no_memory(context);
}

/* Appends samples to the last sound. Decoding can make ADPCM eight times larger, so the limit counts the bytes
 * written. */
static bool add_samples(timeline_context *context, swf_sound_format format, const swf_samples *samples) {
    context->sound_bytes += reel_audio_size(format, samples);
    if (context->sound_bytes > context->limits.max_bytes || context->sound_bytes > INT32_MAX) {
        return reel_fail(context->err, REEL_OVER_LIMIT, "%s: its sounds are over the limit of %zu bytes decompressed",
                         context->swf->file, context->limits.max_bytes);
    }
    reel_audio_append(&context->sounds->items[context->sounds->count - 1], format, samples);
    return true;
}

static bool finish_sound(timeline_context *context, swf_sound_format format, double start, double end) {
    reel_sound *sound = &context->data->sounds.items[context->data->sounds.count - 1];
    sound->start = to_ms(format, start);
    sound->end = to_ms(format, end);
    reel_buffer *file = &context->sounds->items[context->sounds->count - 1];
    reel_audio_finish(file, format);
    return !file->failed || timeline_no_memory(context);
}

/* A sound is called by its exported name, or by its id if it has none of up to 255 bytes. */
static const char *sound_name(const char *exported, uint16_t id, char digits[8]) {
    snprintf(digits, 8, "%u", id);
    return exported[0] && strnlen(exported, UINT8_MAX + 1) <= UINT8_MAX ? exported : digits;
}

/* Adds the sound unless it is there already. Sets `row` to its row in the movie's sounds, or to REEL_NONE if its codec
 * cannot be written. */
static bool keep_sound(timeline_context *context, const swf_character *character, uint32_t *row) {
    const swf_sound *sound = &character->sound;
    uint32_t *known = &context->sound_of_id[character->id];
    if (*known == 0 && !reel_audio_extension(sound->format)) {
        if (context->other_codec.count++ == 0) context->other_codec.id = character->id;
        *known = REEL_NONE;
    } else if (*known == 0) {
        char digits[8];
        double start = sound->samples.skipped;
        if (!add_sound(context, sound_name(character->name, character->id, digits), digits, sound->format) ||
            !add_samples(context, sound->format, &sound->samples) ||
            !finish_sound(context, sound->format, start,
                          start + (double)reel_audio_length(sound->format, &sound->samples))) {
            return false;
        }
        *known = context->data->sounds.count;
    }
    *row = *known == REEL_NONE ? REEL_NONE : *known - 1;
    return true;
}

bool reel_keep_all_sounds(timeline_context *context) {
    for (uint32_t i = 0, row; i < context->swf->character_count; i++) {
        const swf_character *character = &context->swf->characters[i];
        if (character->kind == SWF_SOUND && !keep_sound(context, character, &row)) return false;
    }
    return true;
}

/* `playback` is NULL for a stop, and for a start that plays the whole sound once. */
static bool add_event(timeline_context *context, uint32_t frame, const char *prefix, const char *name,
                      reel_playback *playback) {
    g_autofree char *text = g_strconcat(REEL_EVENT_PREFIX, prefix, name, NULL);
    reel_label label = {.frame = frame};
    bool named = playback ? reel_builder_playback(context->builder, text, playback)
                          : reel_builder_string(context->builder, text, &label.name);
    if (!named) return timeline_no_memory(context);
    if (playback) label.name = playback->label;
    return TIMELINE_PUSH(context, &context->draft.labels, label);
}

static bool add_cue(timeline_context *context, const swf_sound_cue *cue) {
    const swf_character *character =
        cue->class_name ? swf_find_export(context->swf, cue->class_name) : swf_find(context->swf, cue->sound);
    uint32_t row = REEL_NONE;
    if (character && character->kind == SWF_SOUND && !keep_sound(context, character, &row)) return false;
    char digits[8];
    const char *name = sound_name(cue->class_name ? cue->class_name
                                  : character     ? character->name
                                                  : "",
                                  cue->sound, digits);
    if (cue->type == SWF_CUE_STOP) return add_event(context, cue->frame, REEL_STOP_SOUND_PREFIX, name, NULL);
    bool is_plain = cue->type == SWF_CUE_START && cue->plays == 1 && cue->volume == 1 && cue->in == 0 && cue->out == 0;
    if (row == REEL_NONE || is_plain) return add_event(context, cue->frame, REEL_SOUND_PREFIX, name, NULL);

    const reel_sound *sound = &context->data->sounds.items[row];
    reel_playback playback = {.command = cue->type == SWF_CUE_START ? REEL_SOUND_START : REEL_SOUND_START_IF_QUIET,
                              .plays = cue->plays,
                              .volume = cue->volume};
    playback.end = cue->out > 0 ? fminf(sound->start + cue->out, sound->end) : sound->end;
    playback.start = fminf(sound->start + cue->in, playback.end);
    return add_event(context, cue->frame, REEL_SOUND_PREFIX, name, &playback);
}

/* A streamed sound follows the playhead, so it is played in pieces: one begins wherever the playhead can arrive from
 * elsewhere, and ends where it can stop or leave. Positions are samples. */
typedef struct stream {
    const swf_timeline *timeline;
    char name[16];
    uint32_t next_label, next_action;
    /* The first frames of the current piece, and of the unbroken run of blocks that it is in. */
    uint32_t piece_frame, run_frame;
    double piece_start, run_start, length;
} stream;

static bool end_piece(timeline_context *context, const stream *s, double end) {
    swf_sound_format format = s->timeline->stream;
    reel_playback playback = {0, REEL_SOUND_RESTART, 1, 1, to_ms(format, s->piece_start), to_ms(format, end)};
    return end <= s->piece_start || add_event(context, s->piece_frame, REEL_SOUND_PREFIX, s->name, &playback);
}

/* Whether the timeline has passed a label, a stop or a goto since the last call. A new piece must then begin. */
static bool passes_a_break(const timeline_context *context, stream *s, uint32_t frame) {
    const swf_timeline *timeline = s->timeline;
    bool passes = false;
    for (; s->next_label < timeline->label_count && timeline->labels[s->next_label].frame <= frame; s->next_label++) {
        passes |= !timeline_has_prefix(timeline->labels[s->next_label].name, REEL_EVENT_PREFIX);
    }
    const reel_draft *draft = &context->draft;
    for (; s->next_action < draft->actions.count && draft->actions.items[s->next_action].frame < frame;
         s->next_action++) {
        passes |= draft->actions.items[s->next_action].type != REEL_ACTION_PLAY;
    }
    return passes;
}

static bool add_block(timeline_context *context, stream *s, const swf_sound_cue *cue) {
    swf_sound_format format = s->timeline->stream;
    double frame_length = format.rate / (double)context->swf->frame_rate;
    double due = s->run_start + (cue->frame - s->run_frame) * frame_length;
    /* MP3 comes in units of 1,152 samples, which need not fit a frame. So the stream has paused only if it lags by more
     * than a frame and a unit. */
    bool resumes = s->length == 0 || due - s->length > frame_length + 1152;
    if (passes_a_break(context, s, cue->frame) || resumes) {
        double start = resumes ? s->length + cue->block.skipped : due;
        if (!end_piece(context, s, resumes ? s->length : due)) return false;
        s->piece_frame = cue->frame;
        s->piece_start = start;
        if (resumes) s->run_frame = cue->frame;
        if (resumes) s->run_start = start;
    }
    s->length += (double)reel_audio_length(format, &cue->block);
    return add_samples(context, format, &cue->block);
}

static bool add_stream(timeline_context *context, const swf_timeline *timeline) {
    stream s = {.timeline = timeline, .name = "stream"};
    if (timeline != &context->swf->root)
        snprintf(s.name, sizeof s.name, "stream-%u", context->draft_owner & UINT16_MAX);
    bool begun = false;
    for (uint32_t i = 0; i < timeline->sound_count; i++) {
        const swf_sound_cue *cue = &timeline->sounds[i];
        if (cue->type != SWF_CUE_STREAM_BLOCK || (!begun && cue->block.data.size == 0)) continue;
        if (!reel_audio_extension(timeline->stream)) {
            timeline_note_skip(context, &context->other_stream_codec, cue->frame, 0, "");
            return true;
        }
        if ((!begun && !add_sound(context, s.name, s.name, timeline->stream)) || !add_block(context, &s, cue))
            return false;
        begun = true;
    }
    return !begun || (finish_sound(context, timeline->stream, 0, s.length) && end_piece(context, &s, s.length));
}

static int compare_frames(const void *left, const void *right, void *unused) {
    (void)unused;
    uint32_t a = ((const reel_label *)left)->frame, b = ((const reel_label *)right)->frame;
    return (a > b) - (a < b);
}

bool reel_draft_sounds(timeline_context *context, const swf_timeline *timeline) {
    for (uint32_t i = 0; i < timeline->sound_count; i++) {
        if (timeline->sounds[i].type != SWF_CUE_STREAM_BLOCK && !add_cue(context, &timeline->sounds[i])) return false;
    }
    if (!add_stream(context, timeline)) return false;
    /* This sort is stable, so on each frame the labels stay first, and the events as authored. */
    reel_draft *draft = &context->draft;
    if (timeline->sound_count > 0)
        g_qsort_with_data(draft->labels.items, (int)draft->labels.count, sizeof(reel_label), compare_frames, NULL);
    return true;
}
