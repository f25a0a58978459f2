/* Walks the tags of the root or of a sprite, and gathers those that make up its frames. */
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "swf/reader.h"

enum {
    MAX_FRAMES = 65535, /* The most that a header can declare. */
    MAX_LABELS = 65535,
    BYTES_PER_TAG = 128, /* A file may have one tag for every this many bytes of `max_bytes`. */
    LEAST_TAG_LIMIT = 65536,
    LONG_TAG = 63,
};

typedef enum ending { ENDED, UNENDED, CUT_IN_TAG } ending;

/* How many rows the four stacks hold. */
typedef struct row_counts {
    uint32_t changes, labels, sounds, actions;
} row_counts;

typedef struct open_timeline {
    row_counts first, shown; /* The counts at its start, and at its last ShowFrame. */
    uint32_t frames;
    swf_sound_format stream; /* All 0 until a SoundStreamHead tag is read. */
} open_timeline;

static row_counts count_rows(const swf_storage *storage) {
    return (row_counts){storage->changes.count, storage->labels.count, storage->sounds.count, storage->actions.count};
}

static void drop_rows_after(swf_storage *storage, row_counts counts) {
    storage->changes.count = counts.changes;
    storage->labels.count = counts.labels;
    storage->sounds.count = counts.sounds;
    storage->actions.count = counts.actions;
}

static void show_frame(swf_reader *reader, open_timeline *timeline) {
    timeline->shown = count_rows(reader->storage);
    if (++timeline->frames > MAX_FRAMES) {
        swf_refuse(reader, REEL_OVER_LIMIT, "a timeline is longer than the limit of %d frames", MAX_FRAMES);
    }
}

/* If a timeline ends without a final ShowFrame, Flash Player shows that frame anyway. */
static void show_last_frame(swf_reader *reader, open_timeline *timeline, uint32_t declared_frames) {
    row_counts rows = count_rows(reader->storage);
    bool unshown = rows.changes > timeline->shown.changes || rows.actions > timeline->shown.actions;
    if (timeline->frames == 0 || (unshown && timeline->frames < declared_frames)) show_frame(reader, timeline);
}

static bool read_sound_cue(swf_reader *reader, swf_stream *in, swf_tag_code code, const open_timeline *timeline) {
    bool is_block = code == SWF_TAG_SOUND_STREAM_BLOCK;
    if (is_block && timeline->stream.rate == 0) swf_stream_fail(in);
    swf_sound_cue cue = is_block ? swf_read_stream_block(in, timeline->stream) : swf_read_sound_cue(reader, in, code);
    cue.frame = timeline->frames;
    return in->failed || SWF_PUSH(reader, &reader->storage->sounds, cue);
}

/* Reads SoundStreamHead, whose first byte is only a hint for playback. A timeline has one stream, so a head that comes
 * after its blocks is ignored. */
static void read_stream_head(const swf_reader *reader, swf_stream *in, open_timeline *timeline) {
    uint32_t count = reader->storage->sounds.count;
    bool has_begun =
        count > timeline->first.sounds && reader->storage->sounds.items[count - 1].type == SWF_CUE_STREAM_BLOCK;
    if (!has_begun && swf_left(in) >= 2 && swf_take(in, 1)) timeline->stream = swf_read_sound_format(in);
}

static bool read_frame_change(swf_reader *reader, swf_stream *in, swf_tag_code code, uint32_t frame) {
    swf_change change = swf_read_change(reader, in, code);
    change.frame = frame;
    return in->failed || SWF_PUSH(reader, &reader->storage->changes, change);
}

static bool read_label(swf_reader *reader, swf_stream *in, const open_timeline *timeline) {
    if (reader->storage->labels.count - timeline->first.labels == MAX_LABELS) {
        return swf_refuse(reader, REEL_OVER_LIMIT, "a timeline has more than the limit of %d labels", MAX_LABELS);
    }
    swf_label label = {swf_read_string(reader, in), timeline->frames};
    return SWF_PUSH(reader, &reader->storage->labels, label);
}

static void read_tag(swf_reader *reader, open_timeline *timeline, swf_tag_code code, swf_stream *in) {
    switch (code) {
    case SWF_TAG_SHOW_FRAME: show_frame(reader, timeline); break;
    case SWF_TAG_PLACE:
    case SWF_TAG_PLACE2:
    case SWF_TAG_PLACE3:
    case SWF_TAG_PLACE4:
    case SWF_TAG_REMOVE:
    case SWF_TAG_REMOVE2: read_frame_change(reader, in, code, timeline->frames); break;
    case SWF_TAG_LABEL: read_label(reader, in, timeline); break;
    case SWF_TAG_START_SOUND:
    case SWF_TAG_START_SOUND2:
    case SWF_TAG_SOUND_STREAM_BLOCK: read_sound_cue(reader, in, code, timeline); break;
    case SWF_TAG_SOUND_STREAM_HEAD:
    case SWF_TAG_SOUND_STREAM_HEAD2: read_stream_head(reader, in, timeline); break;
    case SWF_TAG_DO_ACTION:
        reader->file->has_code |= swf_left(in) > 1;
        if (!reader->is_as3 && !reader->desc->no_scripts) swf_read_frame_script(reader, *in, timeline->frames);
        break;
    default:
        if (swf_read_definition(reader, code, in)) break;
        swf_damaged(reader, SWF_DAMAGE_UNKNOWN_TAG, REEL_UNSUPPORTED, "a tag of unknown kind %d is skipped", code);
    }
}

static size_t offset_of(const swf_reader *reader, const swf_stream *in) {
    return SWF_HEADER_SIZE + (size_t)(in->at - reader->body);
}

static ending read_tags(swf_reader *reader, swf_stream *in, open_timeline *timeline) {
    size_t max_tags = reader->limits.max_bytes / BYTES_PER_TAG;
    if (max_tags < LEAST_TAG_LIMIT) max_tags = LEAST_TAG_LIMIT;
    *timeline = (open_timeline){.first = count_rows(reader->storage), .shown = count_rows(reader->storage)};
    while (!reader->failed) {
        size_t offset = reader->offset = offset_of(reader, in);
        if (swf_left(in) == 0) return UNENDED;
        uint16_t header = swf_u16(in);
        swf_tag_code code = (swf_tag_code)(header >> 6);
        if (in->failed) return CUT_IN_TAG;
        swf_stream tag = swf_substream(in, (header & LONG_TAG) == LONG_TAG ? swf_u32(in) : header & LONG_TAG);
        if (code == SWF_TAG_END) break;
        if (in->failed) return CUT_IN_TAG;
        if (++reader->tag_count > max_tags) {
            swf_refuse(reader, REEL_OVER_LIMIT, "it has more than the limit of %zu tags", max_tags);
            break;
        }
        read_tag(reader, timeline, code, &tag);
        if (tag.failed) {
            reader->offset = offset;
            swf_damaged(reader, SWF_DAMAGE_TAG, REEL_BAD_FORMAT,
                        "a tag of kind %d is damaged; what cannot be read of it is skipped", code);
        }
    }
    return ENDED;
}

static swf_timeline count_timeline(const open_timeline *open) {
    return (swf_timeline){
        .change_count = open->shown.changes - open->first.changes,
        .label_count = open->shown.labels - open->first.labels,
        .sound_count = open->shown.sounds - open->first.sounds,
        .action_count = open->shown.actions - open->first.actions,
        .frame_count = open->frames,
        .stream = open->stream,
    };
}

void swf_read_sprite(swf_reader *reader, swf_stream *in, swf_timeline *timeline) {
    if (reader->nesting >= reader->limits.max_nesting) {
        swf_refuse(reader, REEL_OVER_LIMIT, "sprites are nested deeper than the limit of %u",
                   reader->limits.max_nesting);
        return;
    }
    uint32_t declared_frames = swf_u16(in);
    open_timeline open;
    reader->nesting++;
    ending end = read_tags(reader, in, &open);
    reader->nesting--;

    show_last_frame(reader, &open, declared_frames);
    swf_storage *storage = reader->storage;
    *timeline = count_timeline(&open);
    timeline->lacks_end = end != ENDED;
    row_counts first = open.first;
    timeline->changes =
        swf_keep(reader, storage->changes.items, first.changes, timeline->change_count, sizeof(swf_change));
    timeline->labels = swf_keep(reader, storage->labels.items, first.labels, timeline->label_count, sizeof(swf_label));
    timeline->sounds =
        swf_keep(reader, storage->sounds.items, first.sounds, timeline->sound_count, sizeof(swf_sound_cue));
    timeline->actions =
        swf_keep(reader, storage->actions.items, first.actions, timeline->action_count, sizeof(swf_action));
    drop_rows_after(storage, first);
}

static uint64_t hash_label(swf_label label) {
    return reel_hash(label.name, strlen(label.name), label.frame);
}

static bool index_has_label(const reel_hash_index *index, const swf_label *labels, swf_label label) {
    uint64_t hash = hash_label(label);
    uint32_t cursor = 0;
    for (uint32_t row; (row = reel_hash_index_next(index, hash, &cursor)) != REEL_NONE;) {
        if (labels[row].frame == label.frame && strcmp(labels[row].name, label.name) == 0) return true;
    }
    return false;
}

/* The scene tag lists the root's labels a second time. Some tools write them only there, and others leave that list
 * stale when they add frames, so it is used only if there are no label tags. A label repeated on one frame counts
 * once. */
static void keep_root_labels(swf_reader *reader, swf_timeline *root) {
    bool tagged = reader->storage->labels.count > 0;
    const swf_label *labels = tagged ? reader->storage->labels.items : reader->scene_labels.items;
    uint32_t count = tagged ? reader->storage->labels.count : reader->scene_labels.count;
    swf_label *kept = swf_allocate(reader, count, sizeof *kept);
    reel_hash_index seen = {0};
    root->labels = kept;
    root->label_count = 0;
    for (uint32_t i = 0; i < count && kept && !reader->failed; i++) {
        if (labels[i].frame >= root->frame_count || index_has_label(&seen, kept, labels[i])) continue;
        if (!reel_hash_index_add(&seen, reader->allocator, hash_label(labels[i]), root->label_count))
            swf_out_of_memory(reader);
        kept[root->label_count++] = labels[i];
    }
    reel_hash_index_free(&seen, reader->allocator);
}

static bool is_all_zeros(swf_stream in) {
    while (swf_left(&in) > 0) {
        if (swf_u8(&in) != 0) return false;
    }
    return true;
}

static bool has_declared_length(const swf_reader *reader) {
    return !reader->cut && reader->body_size == reader->declared_size;
}

static bool is_truncated(const swf_reader *reader, swf_stream rest, ending end, bool lacks_frames) {
    /* A download manager creates a file at its full size, and the zeros that it never filled in read as an End tag. */
    if (end == ENDED) return lacks_frames && swf_left(&rest) > 0 && (reader->cut || is_all_zeros(rest));
    if (end == CUT_IN_TAG) return lacks_frames || !has_declared_length(reader);
    return reader->cut || (lacks_frames && reader->body_size + 2 < reader->declared_size);
}

/* Whether the body looks encrypted rather than cut short. Random bytes also parse as tags, until one runs past the end
 * of the file. */
static bool is_scrambled(const swf_reader *reader, ending end, uint32_t frames) {
    return end == CUT_IN_TAG && has_declared_length(reader) &&
           (frames == 0 || reader->notes[SWF_DAMAGE_UNKNOWN_TAG].count > reader->tag_count / 2);
}

static void check_whole_root(swf_reader *reader, const swf_stream *in, ending end, uint32_t frames,
                             uint32_t declared_frames) {
    if (end == UNENDED) {
        swf_damaged(reader, SWF_DAMAGE_END, REEL_BAD_FORMAT, "the End tag is missing");
    } else if (end == CUT_IN_TAG) {
        swf_damaged(reader, SWF_DAMAGE_END, REEL_BAD_FORMAT, "its last tag runs past the end, and is ignored");
    } else if (swf_left(in) > 0) {
        swf_damaged(reader, SWF_DAMAGE_END, REEL_BAD_FORMAT, "%zu trailing bytes are ignored", swf_left(in));
    }
    reader->offset = 0;
    size_t length = offset_of(reader, in), declared = SWF_HEADER_SIZE + reader->declared_size;
    if (end == ENDED && length != declared && reader->body_size != reader->declared_size) {
        swf_damaged(reader, SWF_DAMAGE_LENGTH, REEL_BAD_VALUE, "its header gives a length of %zu bytes, but it has %zu",
                    declared, length);
    } else if (reader->cut) {
        swf_damaged(reader, SWF_DAMAGE_LENGTH, REEL_TRUNCATED, "the file is truncated after its last tag");
    }
    if (frames != declared_frames) {
        swf_damaged(reader, SWF_DAMAGE_FRAME_COUNT, REEL_BAD_VALUE,
                    "its header gives a frame count of %u, but it has %u", declared_frames, frames);
    }
}

void swf_read_root(swf_reader *reader, swf_stream *in, uint32_t declared_frames) {
    open_timeline open;
    ending end = read_tags(reader, in, &open);
    if (reader->failed) return;
    if (!is_truncated(reader, *in, end, open.frames < declared_frames)) {
        show_last_frame(reader, &open, end == ENDED ? declared_frames : 0);
        check_whole_root(reader, in, end, open.frames, declared_frames);
    } else if (is_scrambled(reader, end, open.frames)) {
        swf_refuse_scrambled(reader);
        return;
    } else if (open.frames > 0) {
        swf_damaged(reader, SWF_DAMAGE_END, REEL_TRUNCATED,
                    "the file is truncated; its complete frames are kept, %u of %u", open.frames, declared_frames);
    } else {
        swf_refuse(reader, REEL_TRUNCATED, "the file is %s before the end of its first frame; download it again",
                   reader->notes[SWF_DAMAGE_STREAM].count ? "corrupt" : "truncated");
        return;
    }

    swf_storage *storage = reader->storage;
    drop_rows_after(storage, open.shown);
    swf_timeline *root = &reader->file->root;
    *root = count_timeline(&open);
    root->changes = storage->changes.items;
    root->sounds = storage->sounds.items;
    root->actions = storage->actions.items;
    keep_root_labels(reader, root);
}
