/* The SWF writer's files, definitions and bitmaps. */
#include <lzma.h>
#include <math.h>
#include <stdlib.h>

#include "support/support.h"
#include "support/swf_writer_state.h"

test_swf *test_swf_create(const test_swf_desc *desc) {
    test_swf *swf = calloc(1, sizeof *swf);
    if (!swf) writer_die("out of memory");
    if (desc) swf->desc = *desc;
    if (!swf->desc.version) swf->desc.version = 11;
    if (!swf->desc.compression) swf->desc.compression = 'F';
    if (swf->desc.width == 0) swf->desc.width = 200;
    if (swf->desc.height == 0) swf->desc.height = 200;
    if (swf->desc.frame_rate == 0) swf->desc.frame_rate = 24;
    swf->next_id = 1;
    WRITER_PUSH(&swf->timelines, (timeline_writer){0});
    if (swf->desc.version >= 8) test_swf_tag(swf, SWF_TAG_ATTRIBUTES, TEST_BYTES(swf->desc.as3 ? 8 : 0, 0, 0, 0));
    if (swf->desc.background) {
        bit_writer color = {0};
        put_color(&color, swf->desc.background, false);
        add_tag(swf, SWF_TAG_BACKGROUND, &color);
    }
    return swf;
}

void test_swf_destroy(test_swf *swf) {
    if (!swf) return;
    for (uint32_t i = 0; i < swf->timelines.count; i++) reel_buffer_free(&swf->timelines.items[i].tags.bytes);
    REEL_ARRAY_FREE(NULL, &swf->timelines);
    REEL_ARRAY_FREE(NULL, &swf->glyphs);
    free_classes(swf);
    reel_buffer_free(&swf->file.bytes);
    free(swf);
}

static void put_lzma(bit_writer *out, reel_bytes data) {
    lzma_options_lzma options;
    lzma_lzma_preset(&options, 0);
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA1, &options}, {LZMA_VLI_UNKNOWN, NULL}};
    size_t room = data.size + data.size / 2 + 1024, size = 0;
    uint8_t properties[5], *packed = malloc(room);
    if (!packed || lzma_properties_encode(filters, properties) != LZMA_OK ||
        lzma_raw_buffer_encode(filters, NULL, data.data, data.size, packed, &size, room) != LZMA_OK) {
        writer_die("LZMA failed");
    }
    put_u32(out, (uint32_t)size);
    put_bytes(out, properties, sizeof properties);
    put_bytes(out, packed, size);
    free(packed);
}

static void put_body(test_swf *swf, bit_writer *body) {
    const test_swf_desc *desc = &swf->desc;
    const timeline_writer *root = swf->timelines.items;
    put_rect(body, (reel_rect){0, 0, desc->width, desc->height});
    put_u16(body, desc->frame_rate < 0 ? 0 : (uint32_t)lroundf(desc->frame_rate * 256));
    put_u16(body, root->frames + (uint32_t)desc->frame_error);
    size_t split = root->frames ? swf->first_frame_end : root->tags.bytes.size;
    put_bytes(body, root->tags.bytes.data, split);
    put_classes(swf, body);
    if (root->frames) put_bytes(body, root->tags.bytes.data + split, root->tags.bytes.size - split);
    if (!desc->no_end) put_u16(body, SWF_TAG_END);
}

reel_bytes test_swf_finish(test_swf *swf) {
    if (swf->timelines.count != 1) writer_die("a sprite is still open");
    if (swf->file.bytes.size == 0) {
        bit_writer body = {0};
        put_body(swf, &body);
        reel_bytes plain = {body.bytes.data, body.bytes.size};
        put_bytes(&swf->file, (uint8_t[]){(uint8_t)swf->desc.compression, 'W', 'S', swf->desc.version}, 4);
        put_u32(&swf->file, (uint32_t)plain.size + 8 + (uint32_t)swf->desc.length_error);
        if (swf->desc.compression == 'C') put_zlib(&swf->file, plain);
        if (swf->desc.compression == 'Z') put_lzma(&swf->file, plain);
        if (swf->desc.compression == 'F') put_bytes(&swf->file, plain.data, plain.size);
        reel_buffer_free(&body.bytes);
    }
    return (reel_bytes){swf->file.bytes.data, swf->file.bytes.size};
}

void test_swf_save(test_swf *swf, const char *path) {
    test_write_file(path, test_swf_finish(swf));
    test_swf_destroy(swf);
}

timeline_writer *open_timeline_of(test_swf *swf) {
    return &swf->timelines.items[swf->timelines.count - 1];
}

void add_tag(test_swf *swf, int code, bit_writer *contents) {
    put_tag(&open_timeline_of(swf)->tags, code, contents);
}

uint16_t add_definition(test_swf *swf, int code, bit_writer *contents) {
    bit_writer tag = {0};
    put_u16(&tag, swf->next_id);
    put_part(&tag, contents);
    put_tag(&swf->timelines.items[0].tags, code, &tag);
    return (uint16_t)swf->next_id++;
}

void test_swf_tag(test_swf *swf, int code, reel_bytes contents) {
    bit_writer tag = {0};
    put_bytes(&tag, contents.data, contents.size);
    add_tag(swf, code, &tag);
}

uint16_t test_swf_define(test_swf *swf, int code, reel_bytes contents) {
    bit_writer tag = {0};
    put_bytes(&tag, contents.data, contents.size);
    return add_definition(swf, code, &tag);
}

uint16_t test_swf_sound(test_swf *swf) {
    return test_swf_define(swf, SWF_TAG_SOUND, TEST_BYTES(0x30, 2, 0, 0, 0, 0x80, 0x80)); /* Two samples of silence. */
}

static uint32_t premultiply(uint32_t color) {
    uint32_t alpha = color & 0xff, result = alpha;
    for (int shift = 8; shift < 32; shift += 8) result |= ((color >> shift & 0xff) * alpha + 127) / 255 << shift;
    return result;
}

typedef struct palette {
    uint32_t colors[256], count;
} palette;

static uint32_t palette_index(palette *table, uint32_t color) {
    for (uint32_t i = 0; i < table->count; i++) {
        if (table->colors[i] == color) return i;
    }
    if (table->count == REEL_COUNT(table->colors)) writer_die("a palette has more than 256 colours");
    table->colors[table->count] = color;
    return table->count++;
}

static void put_pixel(bit_writer *out, const test_bitmap *bitmap, palette *table, uint32_t straight) {
    uint32_t color = bitmap->opaque ? straight | 0xff : premultiply(straight);
    if (bitmap->format == SWF_BITMAP_PALETTE) {
        put_u8(out, palette_index(table, color));
    } else if (bitmap->format == SWF_BITMAP_RGB15) {
        put_bits(out, (color >> 27) << 10 | (color >> 19 & 31) << 5 | (color >> 11 & 31), 16);
    } else {
        put_color(out, color << 24 | color >> 8, true);
    }
}

uint16_t test_swf_bitmap(test_swf *swf, test_bitmap bitmap) {
    bitmap.opaque |= bitmap.format == SWF_BITMAP_RGB15;
    palette table = {0};
    bit_writer rows = {0}, plain = {0}, tag = {0};
    for (size_t y = 0; y < bitmap.height; y++) {
        for (size_t x = 0; x < bitmap.width; x++)
            put_pixel(&rows, &bitmap, &table, bitmap.pixels[y * bitmap.width + x]);
        while (rows.bytes.size % 4) put_u8(&rows, 0);
    }
    for (uint32_t i = 0; i < table.count; i++) put_color(&plain, table.colors[i], !bitmap.opaque);
    put_part(&plain, &rows);

    put_u8(&tag, bitmap.format == SWF_BITMAP_PALETTE ? 3 : bitmap.format == SWF_BITMAP_RGB15 ? 4 : 5);
    put_u16(&tag, bitmap.width);
    put_u16(&tag, bitmap.height);
    if (bitmap.format == SWF_BITMAP_PALETTE) put_u8(&tag, table.count - 1);
    put_zlib(&tag, (reel_bytes){plain.bytes.data, plain.bytes.size});
    reel_buffer_free(&plain.bytes);
    return add_definition(swf, bitmap.opaque ? SWF_TAG_LOSSLESS : SWF_TAG_LOSSLESS2, &tag);
}

uint16_t test_swf_jpeg(test_swf *swf, int code, reel_bytes image, reel_bytes alpha) {
    bit_writer tag = {0};
    if (code == SWF_TAG_JPEG3 || code == SWF_TAG_JPEG4) put_u32(&tag, (uint32_t)image.size);
    if (code == SWF_TAG_JPEG4) put_u16(&tag, 0);
    put_bytes(&tag, image.data, image.size);
    if (alpha.size > 0) put_zlib(&tag, alpha);
    return add_definition(swf, code, &tag);
}
