/* Reads the tags that belong to the whole file: characters, their names, scenes and blocks of code. */
#include <stdlib.h>
#include <string.h>

#include "swf/reader.h"

enum { ATTRIBUTE_AS3 = 0x08 };

static void read_lossless(swf_stream *in, swf_bitmap *bitmap) {
    uint8_t format = swf_u8(in);
    bitmap->width = swf_u16(in);
    bitmap->height = swf_u16(in);
    switch (format) {
    case 3:
        bitmap->format = SWF_BITMAP_PALETTE;
        bitmap->palette_count = (uint16_t)(swf_u8(in) + 1);
        break;
    case 4: bitmap->format = SWF_BITMAP_RGB15; break;
    case 5: bitmap->format = SWF_BITMAP_RGB32; break;
    default: swf_stream_fail(in);
    }
    bitmap->data = swf_take_rest(in);
}

static void read_jpeg(swf_stream *in, swf_tag_code code, swf_bitmap *bitmap) {
    bitmap->format = code == SWF_TAG_BITS ? SWF_BITMAP_JPEG_BODY : SWF_BITMAP_IMAGE;
    size_t size = code == SWF_TAG_JPEG3 || code == SWF_TAG_JPEG4 ? swf_u32(in) : swf_left(in);
    if (code == SWF_TAG_JPEG4) swf_u16(in); /* The strength of deblocking. */
    swf_stream image = swf_substream(in, size < swf_left(in) ? size : swf_left(in));
    bitmap->data = swf_take_rest(&image);
    bitmap->alpha = swf_take_rest(in);
}

static void read_binary(swf_reader *reader, swf_stream *in, uint16_t id) {
    swf_u32(in);
    if (!swf_has_signature(swf_take_rest(in))) return;
    swf_damaged(reader, SWF_DAMAGE_PACKED, REEL_UNSUPPORTED,
                "id %u holds another SWF, which is skipped; extract that with a SWF editor to convert it", id);
}

/* False if the tag defines no character. */
static bool kind_of_tag(swf_tag_code code, swf_kind *kind, int *version) {
    static const struct {
        swf_kind kind;
        int version;
    } kinds[] = {
        [SWF_TAG_SHAPE] = {SWF_SHAPE, 1},     [SWF_TAG_SHAPE2] = {SWF_SHAPE, 2},
        [SWF_TAG_SHAPE3] = {SWF_SHAPE, 3},    [SWF_TAG_SHAPE4] = {SWF_SHAPE, 4},
        [SWF_TAG_MORPH] = {SWF_MORPH, 1},     [SWF_TAG_MORPH2] = {SWF_MORPH, 2},
        [SWF_TAG_BITS] = {SWF_BITMAP, 1},     [SWF_TAG_JPEG2] = {SWF_BITMAP, 2},
        [SWF_TAG_JPEG3] = {SWF_BITMAP, 3},    [SWF_TAG_JPEG4] = {SWF_BITMAP, 4},
        [SWF_TAG_LOSSLESS] = {SWF_BITMAP, 1}, [SWF_TAG_LOSSLESS2] = {SWF_BITMAP, 2},
        [SWF_TAG_FONT] = {SWF_FONT, 1},       [SWF_TAG_FONT2] = {SWF_FONT, 2},
        [SWF_TAG_FONT3] = {SWF_FONT, 3},      [SWF_TAG_FONT4] = {SWF_FONT, 4},
        [SWF_TAG_TEXT] = {SWF_TEXT, 1},       [SWF_TAG_TEXT2] = {SWF_TEXT, 2},
        [SWF_TAG_BUTTON] = {SWF_BUTTON, 1},   [SWF_TAG_BUTTON2] = {SWF_BUTTON, 2},
        [SWF_TAG_SPRITE] = {SWF_SPRITE, 1},   [SWF_TAG_EDIT_TEXT] = {SWF_EDIT_TEXT, 1},
        [SWF_TAG_SOUND] = {SWF_SOUND, 1},     [SWF_TAG_VIDEO] = {SWF_VIDEO, 1},
        [SWF_TAG_BINARY] = {SWF_BINARY, 1},
    };
    if ((size_t)code >= REEL_COUNT(kinds) || kinds[code].version == 0) return false;
    *kind = kinds[code].kind;
    *version = kinds[code].version;
    return true;
}

static void read_record(swf_reader *reader, swf_stream *in, swf_tag_code code, int version, swf_character *character) {
    switch (character->kind) {
    /* These three keep what they read before any damage. */
    case SWF_SHAPE: swf_read_shape(reader, in, version, &character->shape); return;
    case SWF_SPRITE: swf_read_sprite(reader, in, &character->timeline); return;
    case SWF_BUTTON: swf_read_button(reader, in, version, &character->timeline); return;
    case SWF_MORPH: swf_read_morph(reader, in, version, &character->morph); break;
    case SWF_FONT: swf_read_font(reader, in, version, &character->font); break;
    case SWF_TEXT: swf_read_text(reader, in, version, &character->text); break;
    case SWF_EDIT_TEXT: swf_read_edit_text(reader, in, &character->edit_text); break;
    case SWF_SOUND: swf_read_sound(in, &character->sound); break;
    case SWF_BINARY: read_binary(reader, in, character->id); break;
    case SWF_BITMAP:
        character->bitmap.has_alpha = code == SWF_TAG_LOSSLESS2;
        if (code == SWF_TAG_LOSSLESS || code == SWF_TAG_LOSSLESS2) {
            read_lossless(in, &character->bitmap);
        } else {
            read_jpeg(in, code, &character->bitmap);
        }
        break;
    default: break;
    }
    if (in->failed) character->kind = SWF_DAMAGED;
}

/* Adds a character with this id, unless there is one already. As in Flash Player, the first definition wins. */
static bool claim_id(swf_reader *reader, uint16_t id, swf_kind kind, swf_character *character) {
    if (swf_defined(reader, id)) {
        swf_damaged(reader, SWF_DAMAGE_REDEFINED, REEL_DUPLICATE_NAME, "id %u is defined twice; the first is kept", id);
        return false;
    }
    memset(character, 0, sizeof *character);
    character->id = id;
    character->kind = kind;
    character->offset = reader->offset;
    character->name = "";
    if (!SWF_PUSH(reader, &reader->storage->characters, *character)) return false;
    reader->row_of_id[id] = reader->storage->characters.count;
    return true;
}

static void read_character(swf_reader *reader, swf_stream *in, swf_tag_code code, swf_kind kind, int version) {
    swf_character character;
    uint16_t id = swf_u16(in);
    if (in->failed || !claim_id(reader, id, kind, &character)) return;
    read_record(reader, in, code, version, &character);
    *swf_defined(reader, id) = character;
}

static void read_names(swf_reader *reader, swf_stream *in, swf_tag_code code) {
    for (uint32_t left = swf_u16(in); left > 0 && !reader->failed; left--) {
        swf_export export = {.id = swf_u16(in)};
        if (in->failed) return;
        export.name = swf_read_string(reader, in);
        swf_character imported;
        if (code == SWF_TAG_IMPORT) claim_id(reader, export.id, SWF_IMPORT, &imported);
        if (code == SWF_TAG_SYMBOL_CLASS && !SWF_PUSH(reader, &reader->classes, export)) return;
        if (!SWF_PUSH(reader, &reader->storage->exports, export)) return;
    }
}

static void read_imports(swf_reader *reader, swf_stream *in, swf_tag_code code) {
    swf_raw_string(in); /* The other file's address. */
    if (code == SWF_TAG_IMPORT2) swf_u16(in);
    read_names(reader, in, SWF_TAG_IMPORT);
}

static int compare_labels(const void *a, const void *b) {
    const swf_label *first = a, *second = b;
    if (first->frame != second->frame) return first->frame < second->frame ? -1 : 1;
    return strcmp(first->name, second->name);
}

static void read_scenes(swf_reader *reader, swf_stream *in) {
    swf_storage *storage = reader->storage;
    if (reader->nesting > 0 || storage->scenes.count > 0 || reader->scene_labels.count > 0) return;
    for (int list = 0; list < 2; list++) {
        uint32_t count = swf_varint(in);
        if (count > UINT16_MAX) swf_stream_fail(in);
        for (uint32_t i = 0; i < count; i++) {
            swf_label label = {.frame = swf_varint(in)};
            if (in->failed) break;
            label.name = swf_read_string(reader, in);
            if (list == 0 && !SWF_PUSH(reader, &storage->scenes, label)) return;
            if (list == 1 && !SWF_PUSH(reader, &reader->scene_labels, label)) return;
        }
    }
    if (storage->scenes.count) qsort(storage->scenes.items, storage->scenes.count, sizeof(swf_label), compare_labels);
    if (reader->scene_labels.count) {
        qsort(reader->scene_labels.items, reader->scene_labels.count, sizeof(swf_label), compare_labels);
    }
}

static bool read_scaling_grid(swf_reader *reader, swf_stream *in) {
    swf_grid grid = {.id = swf_u16(in)};
    grid.rect = swf_read_rect(in);
    return in->failed || SWF_PUSH(reader, &reader->grids, grid);
}

static bool read_abc_block(swf_reader *reader, swf_stream *in, swf_tag_code code) {
    if (code == SWF_TAG_DO_ABC) {
        swf_u32(in); /* Flags. */
        swf_raw_string(in);
    }
    reader->file->has_code = true;
    reel_bytes block = swf_take_rest(in);
    return in->failed || SWF_PUSH(reader, &reader->abc_blocks, block);
}

/* Reads DefineButtonCxform, which colours a button of the original DefineButton tag. It has a transform for each of the
 * button's records, in order; if they run out, the last serves for the rest. */
static void read_button_color(swf_reader *reader, swf_stream *in) {
    swf_character *button = swf_defined(reader, swf_u16(in));
    if (!button || button->kind != SWF_BUTTON) return;
    swf_change *changes = (swf_change *)button->timeline.changes;
    swf_color_transform color = {0};
    for (uint32_t record = 0, i = 0; i < button->timeline.change_count; record++) {
        if (record == 0 || swf_left(in) > 0) color = swf_read_color_transform(in, false);
        swf_align_byte(in);
        if (in->failed || (changes[i].flags & SWF_HAS_COLOR)) return;
        if (changes[i].record != record && swf_left(in) > 0) continue;
        changes[i].color = color;
        changes[i++].flags |= SWF_HAS_COLOR;
    }
}

/* Documented tags that have no bearing on the picture: protection, debugging, metadata, buttons' sounds, video data,
 * and hints for text. */
static bool is_harmless(swf_tag_code code) {
    static const uint8_t codes[] = {3,  17, 24, 25, 29, 31, 40, 41, 49, 51, 58,
                                    61, 63, 64, 65, 66, 73, 74, 77, 88, 92, 93};
    return code <= UINT8_MAX && memchr(codes, (int)code, sizeof codes);
}

bool swf_read_definition(swf_reader *reader, swf_tag_code code, swf_stream *in) {
    swf_kind kind;
    int version;
    if (kind_of_tag(code, &kind, &version)) {
        read_character(reader, in, code, kind, version);
        return true;
    }
    swf_file *file = reader->file;
    switch (code) {
    case SWF_TAG_ATTRIBUTES: reader->is_as3 |= reader->tag_count == 1 && (swf_u8(in) & ATTRIBUTE_AS3); break;
    case SWF_TAG_BACKGROUND:
        if (file->background.a == 0) file->background = swf_read_color(in, false);
        break;
    case SWF_TAG_JPEG_TABLES:
        if (file->jpeg_tables.size == 0) file->jpeg_tables = swf_take_rest(in);
        break;
    case SWF_TAG_FONT_INFO: swf_read_font_info(reader, in, 1); break;
    case SWF_TAG_FONT_INFO2: swf_read_font_info(reader, in, 2); break;
    case SWF_TAG_BUTTON_COLOR: read_button_color(reader, in); break;
    case SWF_TAG_EXPORT:
    case SWF_TAG_SYMBOL_CLASS: read_names(reader, in, code); break;
    case SWF_TAG_IMPORT:
    case SWF_TAG_IMPORT2: read_imports(reader, in, code); break;
    case SWF_TAG_SCENES: read_scenes(reader, in); break;
    case SWF_TAG_SCALING_GRID: read_scaling_grid(reader, in); break;
    case SWF_TAG_DO_ABC:
    case SWF_TAG_DO_ABC_UNNAMED: read_abc_block(reader, in, code); break;
    case SWF_TAG_DO_INIT_ACTION:
        file->has_code = true;
        swf_other_script(reader);
        break;
    default: return is_harmless(code);
    }
    return true;
}
