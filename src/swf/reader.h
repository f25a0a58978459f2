/* The state and functions that the files of the SWF reader share. */
#ifndef REEL_SWF_READER_H
#define REEL_SWF_READER_H

#include "base/array.h"
#include "base/error.h"
#include "swf/stream.h"
#include "swf/swf.h"
#include "swf/tags.h"

/* Kinds of damage. Each gives one warning, which describes its first case and counts the rest. */
typedef enum swf_damage {
    SWF_DAMAGE_PREFIX,
    SWF_DAMAGE_STREAM,
    SWF_DAMAGE_LENGTH,
    SWF_DAMAGE_END,
    SWF_DAMAGE_FRAME_RATE,
    SWF_DAMAGE_FRAME_COUNT,
    SWF_DAMAGE_TAG,
    SWF_DAMAGE_UNKNOWN_TAG,
    SWF_DAMAGE_REDEFINED,
    SWF_DAMAGE_PACKED,
    SWF_DAMAGE_KINDS,
} swf_damage;

typedef struct swf_note {
    uint32_t count;
    reel_status status;
    size_t offset;
    char text[200];
} swf_note;

/* Owns the swf_file that swf_read() returns, and everything that it points to. */
typedef struct swf_storage {
    swf_file file;
    reel_allocator host;
    reel_allocator allocator; /* Wraps `host`, and refuses to go past `budget`. */
    size_t budget;            /* The bytes that records may still take. */
    bool over_budget;
    uint8_t *inflated; /* The decompressed file. It comes from `host`, outside the budget. */
    reel_arena arena;
    REEL_ARRAY(swf_character) characters;
    REEL_ARRAY(swf_export) exports;
    REEL_ARRAY(swf_label) scenes;
    /* These four are stacks. When a sprite ends, its rows are moved to the arena; the root's stay here. */
    REEL_ARRAY(swf_change) changes;
    REEL_ARRAY(swf_label) labels;
    REEL_ARRAY(swf_sound_cue) sounds;
    REEL_ARRAY(swf_action) actions;
} swf_storage;

typedef struct swf_grid {
    uint16_t id;
    swf_rect rect;
} swf_grid;

typedef struct swf_reader {
    swf_storage *storage;
    swf_file *file;
    const reel_allocator *allocator;
    const swf_read_desc *desc;
    reel_limits limits;
    reel_error *err;
    bool failed; /* Set when `err` is filled. Every loop stops on it. */

    const uint8_t *body; /* What follows the first eight bytes, uncompressed. */
    size_t body_size;
    size_t declared_size; /* The size of the body according to the header. */
    bool cut;             /* The compressed stream ended early. */

    size_t offset; /* Where the tag being read starts. */
    size_t tag_count;
    uint32_t *row_of_id; /* For each id: 1 + its row in `characters`, or 0. */
    uint32_t nesting;
    bool is_as3;

    REEL_ARRAY(swf_grid) grids;
    REEL_ARRAY(swf_label) scene_labels;
    REEL_ARRAY(swf_export) classes;
    REEL_ARRAY(reel_bytes) abc_blocks;
    /* Strings in a code page, each allocated with room to be converted to UTF-8 in place. */
    REEL_ARRAY(char *) legacy_strings;
    REEL_ARRAY(uint32_t *) legacy_codes;
    bool has_shift_jis_font;

    REEL_ARRAY(swf_edge) edges; /* These three hold the shape being read. */
    REEL_ARRAY(swf_path) paths;
    REEL_ARRAY(swf_layer) layers;

    size_t script_steps; /* The work that scripts may still take, over the whole file. */
    uint32_t other_scripts;
    size_t first_other_script;
    swf_note notes[SWF_DAMAGE_KINDS];
} swf_reader;

enum { SWF_HEADER_SIZE = 8, SWF_ID_COUNT = 65536, SWF_UTF8_GROWTH = 3 };

/* reader.c. A function here that fails fills the error and marks the reader as failed. */
swf_storage *swf_storage_create(const reel_allocator *host);
/* Both fail the reader and return false. */
bool swf_refuse(swf_reader *reader, reel_status status, const char *format, ...) REEL_PRINTF(3);
bool swf_out_of_memory(swf_reader *reader);
/* Deducts from the budget without allocating. */
bool swf_charge(swf_reader *reader, size_t bytes);
/* Records damage at the current tag. */
void swf_damaged(swf_reader *reader, swf_damage kind, reel_status status, const char *format, ...) REEL_PRINTF(4);
void swf_report_damage(const swf_reader *reader);
/* Counts a script that is not run. */
void swf_other_script(swf_reader *reader);

#define SWF_PUSH(reader, array, ...) (REEL_PUSH((reader)->allocator, array, __VA_ARGS__) || swf_out_of_memory(reader))
/* Allocates zeroed memory that lasts as long as the swf_file. */
void *swf_allocate(swf_reader *reader, size_t count, size_t size);
/* Copies `count` items, from `first` on, into such memory. Returns NULL if `count` is 0. */
void *swf_keep(swf_reader *reader, const void *items, size_t first, size_t count, size_t size);
/* Copies a string, and never returns NULL. Text in a code page is converted later, by swf_decode_text(). */
const char *swf_keep_string(swf_reader *reader, reel_bytes text);
const char *swf_read_string(swf_reader *reader, swf_stream *in);
/* The character with this id, or NULL if it is not defined yet. The pointer is valid until the next definition. */
swf_character *swf_defined(swf_reader *reader, uint16_t id);

/* container.c: finds the SWF in `bytes`, and sets the version and the body. */
bool swf_open_container(swf_reader *reader, reel_bytes bytes);
bool swf_refuse_scrambled(swf_reader *reader);
/* identify.c: says what a file that is not a SWF seems to be, and what to do about it. */
const char *swf_identify(reel_bytes bytes);
/* The same, but only for a format that has a signature. Otherwise NULL. */
const char *swf_identify_format(reel_bytes bytes);
/* encoding.c */
bool swf_decode_text(swf_reader *reader);

/* frames.c: each reads a timeline's tags, up to its End tag. */
void swf_read_root(swf_reader *reader, swf_stream *in, uint32_t declared_frames);
void swf_read_sprite(swf_reader *reader, swf_stream *in, swf_timeline *timeline);
/* definitions.c: reads a tag that belongs to the whole file and not to a frame. Returns false for an unknown tag. */
bool swf_read_definition(swf_reader *reader, swf_tag_code code, swf_stream *in);

/* Each of these reads the rest of one tag, and leaves `in` failed if it is damaged. */
void swf_read_shape(swf_reader *reader, swf_stream *in, int version, swf_shape *shape);
void swf_read_morph(swf_reader *reader, swf_stream *in, int version, swf_morph *morph);
void swf_read_font(swf_reader *reader, swf_stream *in, int version, swf_font *font);
void swf_read_font_info(swf_reader *reader, swf_stream *in, int version);
void swf_read_text(swf_reader *reader, swf_stream *in, int version, swf_text *text);
void swf_read_edit_text(swf_reader *reader, swf_stream *in, swf_edit_text *text);
void swf_read_button(swf_reader *reader, swf_stream *in, int version, swf_timeline *timeline);
swf_change swf_read_change(swf_reader *reader, swf_stream *in, swf_tag_code code);

/* sound.c */
swf_sound_format swf_read_sound_format(swf_stream *in);
void swf_read_sound(swf_stream *in, swf_sound *sound);
swf_sound_cue swf_read_sound_cue(swf_reader *reader, swf_stream *in, swf_tag_code code);
swf_sound_cue swf_read_stream_block(swf_stream *in, swf_sound_format format);

/* shape.c: reads a shape's records, starting with the styles in `styles`. Version 0 is a glyph or one end of a
 * morph. */
void swf_read_outline(swf_reader *reader, swf_stream *in, int version, swf_layer styles, swf_shape *shape);
/* styles.c: reads fill styles, then stroke styles. `end` is NULL except for a morph. DefineMorphShape2 has `version`
 * 4. */
void swf_read_styles(swf_reader *reader, swf_stream *in, int version, swf_layer *start, swf_layer *end);

/* avm1.c: pushes the actions of one DoAction tag. */
void swf_read_frame_script(swf_reader *reader, swf_stream in, uint32_t frame);
/* classes.c: gives the root and the sprites the actions of their classes. */
void swf_read_class_scripts(swf_reader *reader);

#endif
