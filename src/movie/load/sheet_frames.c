/* Matches a bundle's images to the frames of its sheets, or to loose files. A sheet may hold several characters whose
 * images have the same names, and it may be older than the bundle. */
#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "movie/format.h"
#include "movie/load/sheets.h"

/* More frames of one name than this are not compared, so that a search stays short. */
enum { FRAMES_MOST_TWINS = 256 };

/* The first frame with the same file name, whatever its folder and extension, or REEL_NONE. */
static uint32_t frames_first(const reel_sheets *sheets, const char *file) {
    const char *name = reel_path_name(file);
    size_t length = reel_path_stem_length(name);
    uint64_t hash = reel_hash(name, length, 0);
    uint32_t row;
    for (uint32_t cursor = 0; (row = reel_hash_index_next(&sheets->frames_by_stem, hash, &cursor)) != REEL_NONE;) {
        const char *other = reel_path_name(sheets->frames.items[row].name);
        if (reel_path_stem_length(other) == length && memcmp(other, name, length) == 0) break;
    }
    return row;
}

static bool frames_share_folder(const char *a, const char *b) {
    size_t length = (size_t)(reel_path_name(a) - a);
    return length == (size_t)(reel_path_name(b) - b) && memcmp(a, b, length) == 0;
}

/* Whether a folder of the path is `name`, or `name.anything`, in any letter case. */
static bool frames_has_folder(const char *path, const char *name, size_t length) {
    for (const char *end = reel_path_name(path); length > 0 && path < end; path += strcspn(path, "/\\") + 1) {
        size_t same = 0;
        while (same < length && path[same] && reel_lower_case(path[same]) == reel_lower_case(name[same])) same++;
        if (same == length && path + same < end && strchr("/\\.", path[same])) return true;
    }
    return false;
}

static bool frames_is_own(const reel_sheets *sheets, const char *path) {
    const reel_movie_data *data = &sheets->reader->builder.data;
    const char *name = reel_movie_string(data, data->name), *file = sheets->reader->source->file;
    /* The bundle's folder is the last one before the animation file. */
    const char *end = reel_path_name(file), *folder = end - (end > file);
    while (folder > file && folder[-1] != '/' && folder[-1] != '\\') folder--;
    return frames_has_folder(path, name, strlen(name)) ||
           (end > file && frames_has_folder(path, folder, (size_t)(end - 1 - folder)));
}

void reel_sheets_add_frame(reel_sheets *sheets, reel_sheet_frame frame) {
    const reel_allocator *allocator = sheets->reader->allocator;
    uint32_t first = frames_first(sheets, frame.name), row = sheets->frames.count;
    frame.own = frames_is_own(sheets, frame.name);
    frame.next = REEL_NONE;
    const char *name = reel_path_name(frame.name);
    uint64_t hash = reel_hash(name, reel_path_stem_length(name), 0);
    frame.name = reel_arena_string(&sheets->arena, frame.name, strlen(frame.name));
    bool added = frame.name && REEL_PUSH(allocator, &sheets->frames, frame) &&
                 (first != REEL_NONE || reel_hash_index_add(&sheets->frames_by_stem, allocator, hash, row));
    if (!reel_fields_allocated(&sheets->reader->fields, added) || !added) return;
    sheets->has_own |= frame.own;
    if (first == REEL_NONE) return;
    reel_sheet_frame *head = &sheets->frames.items[first], *last = &sheets->frames.items[row];
    sheets->has_clash |= frame.sheet && !frames_share_folder(head->name, frame.name);
    /* A search looks at only the first frames of a name, so loose files and the movie's own frames go to the front. The
     * rest keep the sheets' order. */
    for (uint32_t i = 1; frame.sheet && !frame.own && head->next != REEL_NONE && i < FRAMES_MOST_TWINS; i++) {
        head = &sheets->frames.items[head->next];
    }
    last->next = head->next;
    head->next = row;
}

/* Whether one scale gives both of the frame's sides from the image's, allowing each a texel of rounding. */
static bool frames_has_proportions(const reel_sheet_frame *frame, uint32_t width, uint32_t height) {
    return fabs((double)frame->full_width * height - (double)frame->full_height * width) <= (double)width + height;
}

/* A `width` of 0 is unknown, and anything fits it. */
static bool frames_fits(const reel_sheet_frame *frame, uint32_t width, uint32_t height) {
    if (width == 0) return true;
    if (frame->scale == 0) return frames_has_proportions(frame, width, height);
    double slack = frame->scale == 1 ? 0.01 : 1;
    return fabs(frame->full_width - (double)width * frame->scale) <= slack &&
           fabs(frame->full_height - (double)height * frame->scale) <= slack;
}

static void frames_report_twins(reel_sheets *sheets, const reel_sheet_frame *a, const reel_sheet_frame *b) {
    const reel_bundle_source *source = sheets->reader->source;
    const reel_movie_data *data = &sheets->reader->builder.data;
    if (!frames_share_folder(a->name, b->name)) {
        reel_set_error(source->err, REEL_DUPLICATE_NAME,
                       "%s: \"%.80s\" of %s and \"%.80s\" of %s could both be its image; pack its images in a folder "
                       "named \"%.80s\"",
                       source->file, a->name, a->sheet, b->name, b->sheet, reel_movie_string(data, data->name));
        sheets->reader->fields.failed = true;
    } else if (!sheets->warned_of_twins && (a->page != b->page || a->x != b->x || a->y != b->y)) {
        reel_warn(&source->desc->warnings, REEL_DUPLICATE_NAME,
                  "%s: \"%.80s\" is in %s and again in %s, and the first is used", source->file, a->name, a->sheet,
                  b->sheet);
        sheets->warned_of_twins = true;
    }
}

/* The row of the sheets' best frame for an image, or REEL_NONE. */
static uint32_t frames_choose(reel_sheets *sheets, const char *file, uint32_t width, uint32_t height) {
    const reel_sheet_frame *frames = sheets->frames.items;
    /* If several characters share a sheet, frames in the others' folders are never used, even for an image that this
     * one lacks. */
    bool only_own = sheets->has_own && sheets->has_clash;
    uint32_t best = REEL_NONE, twin = REEL_NONE, row = frames_first(sheets, file);
    int best_rank = -1;
    for (uint32_t i = 0; row != REEL_NONE && i < FRAMES_MOST_TWINS; i++, row = frames[row].next) {
        /* A bundle may give its image's folder itself. */
        bool named = reel_path_name(file) != file && frames_share_folder(frames[row].name, file);
        if (!frames[row].sheet || (only_own && !frames[row].own && !named)) continue;
        int rank = 2 * named + frames_fits(&frames[row], width, height);
        if (rank == best_rank && twin == REEL_NONE) twin = row;
        if (rank <= best_rank) continue;
        best = row;
        best_rank = rank;
        twin = REEL_NONE;
    }
    if (twin != REEL_NONE) frames_report_twins(sheets, &frames[best], &frames[twin]);
    return best;
}

/* Adds a page for a loose file in the folder named `prefix` + `suffix`. Returns the row of its frame, or REEL_NONE if
 * the file is not there. */
static uint32_t frames_add_loose(reel_sheets *sheets, const char *prefix, const char *suffix, const char *file,
                                 reel_page page) {
    reel_json_reader *reader = sheets->reader;
    reel_buffer path = {.allocator = *reader->allocator};
    reel_buffer_printf(&path, "%s%s%s%s", prefix, suffix, *prefix ? "/" : "", file);
    /* If no files can be read, the bundle's size is trusted, so that a host that loads its own textures still gets the
     * name. */
    bool missing = false, take_on_trust = !reader->source->folder && page.width > 0;
    if (reel_fields_allocated(&reader->fields, !path.failed) && !take_on_trust) {
        reader->fields.failed = !reel_source_measure(reader->source, path.data, &page.width, &page.height, &missing);
    }
    if (!missing && !reader->fields.failed) {
        page.file = reel_reader_string(reader, path.data);
        /* A side too long for 16 bits is over the limit, so the page is refused later. */
        uint16_t width = (uint16_t)page.width, height = (uint16_t)page.height;
        reel_sheet_frame frame = {.name = file,
                                  .page = reader->builder.data.pages.count,
                                  .width = width,
                                  .height = height,
                                  .full_width = width,
                                  .full_height = height};
        if (REEL_READER_PUSH(reader, pages, page)) reel_sheets_add_frame(sheets, frame);
    }
    reel_buffer_free(&path);
    return missing || reader->fields.failed ? REEL_NONE : sheets->frames.count - 1;
}

static uint32_t frames_find_loose(reel_sheets *sheets, const char *file, reel_page page) {
    const reel_json_reader *reader = sheets->reader;
    uint32_t row = frames_first(sheets, file);
    for (uint32_t i = 0; row != REEL_NONE && i < FRAMES_MOST_TWINS; i++, row = sheets->frames.items[row].next) {
        const reel_sheet_frame *frame = &sheets->frames.items[row];
        if (!frame->sheet && frames_share_folder(frame->name, file)) return row;
    }
    row = frames_add_loose(sheets, "images", "", file, page);
    const char *name = reel_movie_string(&reader->builder.data, reader->builder.data.name);
    if (row == REEL_NONE && !reader->fields.failed && reel_path_is_inside(name)) {
        row = frames_add_loose(sheets, name, REEL_GODOT_SUFFIX, file, page);
    }
    return row == REEL_NONE && !reader->fields.failed ? frames_add_loose(sheets, "", "", file, page) : row;
}

/* Warns of the first frame that is not its image's size, and fails on one that cannot be drawn at all. */
static void frames_report_stale(reel_sheets *sheets, const reel_sheet_frame *frame, reel_page wanted, bool has_loose) {
    const reel_bundle_source *source = sheets->reader->source;
    bool usable = has_loose || frames_has_proportions(frame, wanted.width, wanted.height);
    if (usable && sheets->stale) return;
    reel_error fault;
    reel_set_error(&fault, REEL_BAD_REFERENCE,
                   "%s: \"%.80s\" is %.0fx%.0f in %s, where the bundle's image is %ux%u: the sheet is out of date, so "
                   "pack the images again",
                   source->file, frame->name, frame->full_width, frame->full_height, frame->sheet,
                   (unsigned)wanted.width, (unsigned)wanted.height);
    sheets->stale = true;
    if (usable) {
        reel_warn(&source->desc->warnings, fault.status, "%s; %s", fault.message,
                  has_loose ? "the loose images are used" : "its frames are scaled to fit");
    } else {
        *source->err = fault;
        sheets->reader->fields.failed = true;
    }
}

const reel_sheet_frame *reel_sheets_find(reel_sheets *sheets, const char *file, uint32_t width, uint32_t height) {
    const reel_fields *fields = &sheets->reader->fields;
    if (sheets->needs_search) reel_sheets_search(sheets);
    reel_page wanted = {.width = width, .height = height};
    uint32_t packed = frames_choose(sheets, file, width, height), loose = REEL_NONE;
    bool fits = packed != REEL_NONE && frames_fits(&sheets->frames.items[packed], width, height);
    if (!fields->failed && (!fits || sheets->stale)) loose = frames_find_loose(sheets, file, wanted);
    if (!fields->failed && packed != REEL_NONE && !fits) {
        frames_report_stale(sheets, &sheets->frames.items[packed], wanted, loose != REEL_NONE);
    }
    uint32_t row = loose != REEL_NONE ? loose : packed;
    return fields->failed || row == REEL_NONE ? NULL : &sheets->frames.items[row];
}
