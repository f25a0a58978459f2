/* Writes SWFs for tests, benchmarks and samples. Lengths are pixels, colours are 0xRRGGBBAA, frames count from 0 and
 * zero fields are defaults. Misuse and a lack of memory end the program.
 *
 *     test_swf *swf = test_swf_create(NULL);
 *     uint16_t box = test_swf_rect(swf, 0, 0, 40, 20, 0xff0000ff);
 *     test_swf_label(swf, "idle");
 *     test_swf_place(swf, (test_place){.depth = 1, .id = box, .matrix = reel_matrix_at(10, 10, 1)});
 *     test_swf_show(swf, 5);
 *     reel_bytes file = test_swf_finish(swf);
 *     ...
 *     test_swf_destroy(swf);
 */
#ifndef REEL_TEST_SWF_WRITER_H
#define REEL_TEST_SWF_WRITER_H

#include "base/error.h"
#include "reel/filter.h"
#include "swf/swf.h"
#include "swf/tags.h"

typedef struct test_swf test_swf;

typedef struct test_swf_desc {
    uint8_t version;     /* Default: 11. */
    char compression;    /* 'F' for none, the default; 'C' for zlib; 'Z' for LZMA. */
    float width, height; /* Default: 200 each. */
    float frame_rate;    /* Default: 24. Negative for 0. */
    uint32_t background; /* Default: no such tag. */
    bool as3;            /* Actions become the frame scripts of classes. */
    bool no_end;         /* Leave out the last End tag. */
    int length_error;    /* Added to the header's length. */
    int frame_error;     /* Added to the header's frame count. */
} test_swf_desc;

test_swf *test_swf_create(const test_swf_desc *desc);
/* The file, which lives until test_swf_destroy(). Nothing may be added afterwards. */
reel_bytes test_swf_finish(test_swf *swf);
/* Finishes, writes the file and destroys the writer. */
void test_swf_save(test_swf *swf, const char *path);
void test_swf_destroy(test_swf *swf);

/* Bytes written in place: TEST_BYTES(0x07, 0x00). */
#define TEST_BYTES(...) ((reel_bytes){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})

/* Any tag, in the open timeline. */
void test_swf_tag(test_swf *swf, int code, reel_bytes contents);
/* A tag that defines a character: its new id, which is returned, and then `contents`. */
uint16_t test_swf_define(test_swf *swf, int code, reel_bytes contents);

/* ---- Shapes ---- */

typedef struct test_stop {
    uint8_t ratio;
    uint32_t color;
} test_stop;

typedef struct test_fill {
    swf_fill_type type;
    uint32_t color;
    /* A gradient's maps the square from -1 to 1, and a bitmap's maps its pixels. All 0 is the identity. */
    reel_matrix matrix;
    test_stop stops[15];
    uint32_t stop_count; /* Default: up to the last that is not all 0. */
    swf_spread spread;
    float focus;
    uint16_t bitmap;
    bool linear_rgb, clipped, not_smoothed;
} test_fill;

test_fill test_solid(uint32_t color);
test_fill test_linear(reel_point from, uint32_t from_color, reel_point to, uint32_t to_color);
test_fill test_radial(reel_point center, float radius, uint32_t inner_color, uint32_t outer_color);

/* Shapes before version 4 have only the width and the colour. */
typedef struct test_stroke {
    float width;
    test_fill fill;
    swf_cap start_cap, end_cap;
    swf_join join;
    float miter_limit; /* Default: 3. */
    bool no_scale_x, no_scale_y, pixel_hinting, no_close;
} test_stroke;

typedef struct test_shape {
    int version;  /* Of DefineShape. Default: 4. */
    bool nonzero; /* The winding rule. */
} test_shape;

/* A shape is a list of layers, each with its own styles and the paths that use them. A path is written as in SVG, with
 * absolute M, L, H, V, Q, C and Z, and also `R x y width height` and `E x y radius_x radius_y` for a closed rectangle
 * and ellipse. It goes through printf first. `desc` may be NULL. */
void test_swf_begin_shape(test_swf *swf, const test_shape *desc);
/* Each returns the style's index in the layer, from 1. */
uint16_t test_swf_fill(test_swf *swf, test_fill fill);
uint16_t test_swf_stroke(test_swf *swf, test_stroke stroke);
/* Going clockwise on the screen, `fill1` is inside and `fill0` outside. 0 is no style. */
void test_swf_path(test_swf *swf, uint16_t fill0, uint16_t fill1, uint16_t stroke, const char *path, ...)
    REEL_PRINTF(5);
void test_swf_new_layer(test_swf *swf);
/* A layer of one path, over what is drawn so far. `fill` or `stroke` may be NULL. */
void test_swf_draw(test_swf *swf, const test_fill *fill, const test_stroke *stroke, const char *path, ...)
    REEL_PRINTF(4);
uint16_t test_swf_end_shape(test_swf *swf);

/* Whole shapes of one path. */
uint16_t test_swf_shape(test_swf *swf, const test_fill *fill, const test_stroke *stroke, const char *path, ...)
    REEL_PRINTF(4);
uint16_t test_swf_rect(test_swf *swf, float x, float y, float width, float height, uint32_t color);

typedef struct test_morph {
    int version;                            /* Of DefineMorphShape. Default: 2. */
    const char *start, *end;                /* Paths. */
    const test_fill *start_fill, *end_fill; /* No start is no style, and no end is the same as the start. */
    const test_stroke *start_stroke, *end_stroke;
} test_morph;

uint16_t test_swf_morph(test_swf *swf, test_morph morph);

/* ---- Bitmaps ---- */

typedef struct test_bitmap {
    uint16_t width, height;
    const uint32_t *pixels;   /* Straight alpha. */
    swf_bitmap_format format; /* SWF_BITMAP_PALETTE or SWF_BITMAP_RGB15; anything else is SWF_BITMAP_RGB32. */
    bool opaque;              /* DefineBitsLossless, and not its second form. RGB15 always is. */
} test_bitmap;

uint16_t test_swf_bitmap(test_swf *swf, test_bitmap bitmap);
/* `code` is SWF_TAG_BITS or SWF_TAG_JPEG2 to 4. The last two may have `alpha`, a byte a pixel, which is compressed
 * here. SWF_TAG_JPEG_TABLES is written with test_swf_tag(). */
uint16_t test_swf_jpeg(test_swf *swf, int code, reel_bytes image, reel_bytes alpha);

/* ---- Text ---- */

typedef struct test_glyph {
    uint16_t code;
    float advance;    /* In ems. */
    const char *path; /* In ems, from the baseline: up is negative. NULL is blank. */
} test_glyph;

typedef struct test_font {
    int version; /* Of DefineFont; the first comes with a DefineFontInfo. Default: 3. */
    const char *name;
    const test_glyph *glyphs; /* A device font has none. */
    uint32_t glyph_count;
    float ascent, descent, leading; /* In ems. Default: 0.8, 0.2 and 0. */
    const swf_kerning *kerning;     /* Adjustments are 1024 to the em. */
    uint32_t kerning_count;
    bool bold, italic;
} test_font;

uint16_t test_swf_font(test_swf *swf, test_font font);

typedef struct test_run {
    uint16_t font;
    const char *text; /* UTF-8, of characters that the font has. */
    float size;
    uint32_t color;
    float x, y; /* On the baseline. */
} test_run;

/* Static text. Its bounds take each glyph for an em square. */
uint16_t test_swf_text(test_swf *swf, const test_run *runs, uint32_t count);

typedef struct test_edit_text {
    reel_rect bounds;
    uint16_t font;
    const char *text;
    float size;
    uint32_t color;
    swf_align align;
    float left_margin, right_margin, indent, leading;
    bool word_wrap, multiline, password, border, html, device_font, auto_size;
} test_edit_text;

uint16_t test_swf_edit_text(test_swf *swf, test_edit_text text);

/* ---- Timelines ---- */

typedef struct test_filter {
    reel_filter_type type;
    uint32_t color, highlight;
    float blur_x, blur_y, angle, distance;
    float strength; /* Default: 1. */
    uint8_t passes; /* Default: 1. */
    uint8_t flags;  /* reel_filter_flag bits. */
    uint32_t value_count;
    const float *values; /* As reel_filter_type says. */
} test_filter;

typedef struct test_place {
    uint16_t depth;
    uint16_t id;                /* 0 alters the object that is at the depth. */
    bool replace;               /* The id takes over from the one at the depth. */
    reel_matrix matrix;         /* All 0 leaves it out. */
    reel_color_transform color; /* Likewise. */
    const char *name;
    uint16_t clip_depth;
    uint16_t ratio;
    reel_blend blend;
    const test_filter *filters; /* Not NULL with a count of 0 takes them off. */
    uint8_t filter_count;
    bool hide, show, cached;
    uint32_t background;
    bool set_ratio, set_blend; /* Write these even if they are 0. */
    int version;               /* Of PlaceObject. Default: 2, or 3 where that is needed. */
} test_place;

/* These write to the sprite that is open, or else to the root. */
void test_swf_place(test_swf *swf, test_place place);
void test_swf_remove(test_swf *swf, uint16_t depth);
void test_swf_label(test_swf *swf, const char *name);
void test_swf_start_sound(test_swf *swf, uint16_t sound);
/* Ends the frame, and holds it for `frames` in all. */
void test_swf_show(test_swf *swf, uint32_t frames);

/* Returns the sprite's id. Characters, sprites too, may be defined while it is open. */
uint16_t test_swf_begin_sprite(test_swf *swf);
/* Returns the id again. A sprite that has shown no frame gets one. */
uint16_t test_swf_end_sprite(test_swf *swf);

/* Each state shows one placed object; `over` is also the down state and the hit area, and may have no id. */
uint16_t test_swf_button(test_swf *swf, int version, test_place up, test_place over);
uint16_t test_swf_sound(test_swf *swf);
void test_swf_export(test_swf *swf, uint16_t id, const char *name);
void test_swf_scaling_grid(test_swf *swf, uint16_t id, reel_rect grid);
void test_swf_scenes(test_swf *swf, const swf_label *scenes, uint32_t scene_count, const swf_label *labels,
                     uint32_t label_count);

/* ---- Actions, on the frame being written ---- */

void test_swf_stop(test_swf *swf);
void test_swf_play(test_swf *swf);
void test_swf_goto(test_swf *swf, uint32_t frame, bool play);
void test_swf_goto_label(test_swf *swf, const char *label, bool play);
/* Bytecode of the file's kind, with no final end or return. In ActionScript 3 it adds to the frame's one method. */
void test_swf_code(test_swf *swf, reel_bytes code);
/* ActionScript 3: adds to the constructor of the open timeline's class. */
void test_swf_constructor_code(test_swf *swf, reel_bytes code);
/* ActionScript 3: the index of a string, which is also that of the name spelt so. Below 128 it is one byte of code. */
uint32_t test_swf_abc_string(test_swf *swf, const char *text);

#endif
