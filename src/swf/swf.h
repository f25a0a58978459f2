/* The SWF reader: bytes to records. It knows nothing of pixels or movies. All text is given as valid UTF-8. */
#ifndef REEL_SWF_SWF_H
#define REEL_SWF_SWF_H

#include "swf/shape.h"
#include "swf/text.h"
#include "swf/timeline.h"

typedef enum swf_bitmap_format {
    SWF_BITMAP_JPEG_BODY, /* DefineBits: its tables are the file's `jpeg_tables`. */
    SWF_BITMAP_IMAGE,     /* DefineBitsJPEG2 to 4: a JPEG, PNG or GIF, stray markers and all. */
    SWF_BITMAP_PALETTE,   /* The rest are zlib streams, with rows padded to four bytes. The palette comes first. */
    SWF_BITMAP_RGB15,
    SWF_BITMAP_RGB32, /* Alpha or padding, then red, green and blue. */
} swf_bitmap_format;

/* A bitmap as stored. It is neither decoded nor checked against the limits. */
typedef struct swf_bitmap {
    swf_bitmap_format format;
    reel_bytes data;
    reel_bytes alpha;       /* DefineBitsJPEG3 and 4: a zlib stream of a byte a pixel, or empty. */
    uint16_t width, height; /* Set only for the zlib formats. */
    uint16_t palette_count;
    bool has_alpha; /* DefineBitsLossless2: pixels are premultiplied ARGB, and a palette's entries RGBA. */
} swf_bitmap;

typedef enum swf_kind {
    SWF_SHAPE,
    SWF_MORPH,
    SWF_BITMAP,
    SWF_FONT,
    SWF_TEXT,
    SWF_EDIT_TEXT,
    SWF_SPRITE,
    SWF_BUTTON, /* Its `timeline` is one frame: the up state. */
    SWF_SOUND,
    SWF_VIDEO, /* This kind and those below have no member in the character's union. */
    SWF_BINARY,
    SWF_IMPORT,  /* Defined in another file. */
    SWF_DAMAGED, /* Its tag could not be read, and the reader has warned of it. */
} swf_kind;

typedef struct swf_character {
    uint16_t id;
    swf_kind kind;
    size_t offset;       /* Where its tag starts, for messages. */
    const char *name;    /* Its exported name or class, or "". */
    swf_rect scale_grid; /* The 9-slice grid of a sprite or button; all 0 if there is none. */
    union {
        swf_shape shape;
        swf_morph morph;
        swf_bitmap bitmap;
        swf_font font;
        swf_text text;
        swf_edit_text edit_text;
        swf_timeline timeline;
        swf_sound sound;
    };
} swf_character;

typedef struct swf_export {
    const char *name;
    uint16_t id;
} swf_export;

/* Immutable: any thread may read it. */
typedef struct swf_file {
    const char *file; /* For messages. */
    uint8_t version;
    float frame_rate; /* Above 0. */
    swf_rect stage;
    swf_color background; /* Transparent if the file sets none. */
    bool has_code;
    reel_bytes jpeg_tables;
    swf_timeline root;
    const swf_character *characters; /* By rising id. */
    const swf_export *exports;       /* As authored; a character may have several names. */
    const swf_label *scenes;         /* By frame. */
    uint32_t character_count, export_count, scene_count;
} swf_file;

typedef struct swf_read_desc {
    const char *file;     /* For messages. Default: "movie". */
    const char *encoding; /* The encoding of text that is not UTF-8, as iconv names it. Default: guessed. */
    bool no_scripts;      /* Do not look at ActionScript. */
    reel_warnings warnings;
    reel_limits limits;
    reel_allocator allocator;
} swf_read_desc;

/* Reads whatever Flash Player would play, with a warning for each kind of damage. The result may point into `bytes`,
 * which must outlive it. `desc` may be NULL. */
swf_file *swf_read(reel_bytes bytes, const swf_read_desc *desc, reel_error *err);
void swf_free(swf_file *file);

/* NULL if the id is not defined. */
const swf_character *swf_find(const swf_file *file, uint32_t id);
const swf_character *swf_find_export(const swf_file *file, const char *name);

bool swf_knows_encoding(const char *encoding);
/* Converts a file's name to UTF-8, since old archives unpack to names in their maker's code page. That is guessed if
 * `encoding` is NULL. The caller frees the result, which is NULL if memory ran out. */
char *swf_decode_name(const char *name, const char *encoding);

/* A projector (a Flash player with a movie attached) ends with the movie, this mark and the movie's length. */
#define SWF_PROJECTOR_MARK 0xfa123456u

/* Whether a file's first three bytes are a SWF's signature. It finds SWFs whatever their extension. */
bool swf_has_signature(reel_bytes start);

#endif
