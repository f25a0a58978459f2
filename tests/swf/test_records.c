/* Each kind of tag, written and read back. */
#include "support/check.h"
#include "support/swf_writer.h"
#include "swf/stream.h"

static swf_file *read_cleanly(test_swf *swf) {
    reel_error err;
    test_warnings warnings = {0};
    test_swf_show(swf, 1);
    swf_file *file = swf_read(test_swf_finish(swf), &(swf_read_desc){.warnings = test_warnings_sink(&warnings)}, &err);
    CHECK_OK(file, err);
    CHECK_STR("warnings", warnings.text, "");
    return file;
}

static const swf_character *find(const swf_file *file, uint16_t id, swf_kind kind) {
    const swf_character *character = swf_find(file, id);
    CHECK("defined", character && character->kind == kind);
    return character;
}

static uint32_t packed(swf_color c) {
    return (uint32_t)c.r << 24 | (uint32_t)c.g << 16 | (uint32_t)c.b << 8 | c.a;
}

static void check_point(const char *row, swf_point point, int x, int y) {
    CHECK_INT(row, point.x, x);
    CHECK_INT(row, point.y, y);
}

static void test_bits_agree_with_a_plain_reader(void **state) {
    (void)state;
    test_random random = {1};
    uint8_t bytes[64];
    for (int round = 0; round < 500; round++) {
        for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)test_random_next(&random);
        swf_stream in = swf_stream_over(bytes, sizeof bytes);
        for (uint32_t at = 0, count; (count = test_random_below(&random, 33)) + at <= 8 * sizeof bytes; at += count) {
            int64_t want = 0;
            for (uint32_t i = at; i < at + count; i++)
                want = 2 * want + (bytes[i / 8] >> (7 - i % 8) & 1) * (i == at ? -1 : 1);
            CHECK_INT("signed", swf_signed_bits(&in, count), want);
        }
        CHECK("inside", !in.failed);
        swf_bits(&in, 32);
        CHECK("past the end", in.failed);
    }
}

static void test_headers(void **state) {
    (void)state;
    for (const char *compression = "FCZ"; *compression; compression++) {
        test_swf *swf = test_swf_create(&(test_swf_desc){13, *compression, 550, 400, 29.5f, .background = 0x102030ff});
        swf_file *file = read_cleanly(swf);
        CHECK_INT(compression, file->version, 13);
        CHECK_INT(compression, file->stage.x_max, 11000);
        CHECK_INT(compression, file->stage.y_max, 8000);
        CHECK_NEAR(compression, file->frame_rate, 29.5, 0);
        CHECK_INT(compression, packed(file->background), 0x102030ff);
        swf_free(file);
        test_swf_destroy(swf);
    }
}

static void test_shape_versions_and_edges(void **state) {
    (void)state;
    static const char *const names[] = {"DefineShape", "DefineShape2", "DefineShape3", "DefineShape4"};
    for (int version = 1; version <= 4; version++) {
        const char *row = names[version - 1];
        test_swf *swf = test_swf_create(NULL);
        test_swf_begin_shape(swf, &(test_shape){.version = version, .nonzero = true});
        test_swf_fill(swf, test_solid(0x11223344));
        test_swf_fill(swf, test_solid(0x55667788));
        test_swf_stroke(swf, (test_stroke){.width = 1.5f, .fill.color = 0x99aabbcc});
        test_swf_path(swf, 1, 2, 1, "M -1 2 H 3 V 4 L 5 -6 Q 7 8 9 10");
        test_swf_path(swf, 3, 0, 2, "M 0 0 H 1");
        test_swf_draw(swf, &(test_fill){.color = 0xff}, NULL, "R 0 0 1 1");
        uint16_t id = test_swf_end_shape(swf);
        swf_file *file = read_cleanly(swf);

        const swf_shape *shape = &find(file, id, SWF_SHAPE)->shape;
        CHECK_INT(row, shape->nonzero, version == 4);
        CHECK_INT(row, shape->layer_count, 2);
        const swf_layer *layer = shape->layers;
        CHECK_INT(row, packed(layer->fills[1].color), version >= 3 ? 0x55667788 : 0x556677ff);
        CHECK_INT(row, layer->strokes[0].width, 30);
        CHECK_INT(row, layer->path_count, 2);
        const swf_path *path = layer->paths;
        CHECK(row, path->fill0 == 1 && path->fill1 == 2 && path->stroke == 1 && path->edge_count == 4);
        check_point(row, path->from, -20, 40);
        check_point(row, path->edges[0].to, 60, 40);
        check_point(row, path->edges[1].to, 60, 80);
        check_point(row, path->edges[2].to, 100, -120);
        check_point(row, path->edges[3].control, 140, 160);
        check_point(row, path->edges[3].to, 180, 200);
        CHECK(row, !path->edges[2].curved && path->edges[3].curved);
        CHECK("styles out of range are none", path[1].fill0 == 0 && path[1].stroke == 0);
        CHECK(row, layer[1].fill_count == 1 && layer[1].stroke_count == 0 && layer[1].paths[0].edge_count == 4);
        swf_free(file);
        test_swf_destroy(swf);
    }
}

static void test_fills_and_strokes(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    test_fill focal = test_radial((reel_point){5, 6}, 819.2f, 0x01020304, 0x05060708);
    focal.focus = -0.5f;
    focal.spread = SWF_SPREAD_REFLECT;
    focal.linear_rgb = true;
    test_swf_begin_shape(swf, NULL);
    test_swf_fill(swf, focal);
    test_swf_fill(swf, (test_fill){.type = SWF_FILL_BITMAP, .bitmap = 9, .clipped = true});
    test_swf_fill(swf, (test_fill){.type = SWF_FILL_BITMAP, .not_smoothed = true});
    for (uint32_t i = 3; i < 300; i++) test_swf_fill(swf, test_solid(i));
    test_swf_stroke(swf, (test_stroke){2, focal, SWF_CAP_NONE, SWF_CAP_SQUARE, SWF_JOIN_MITER, 4.5f, .no_scale_y = true,
                                       .no_close = true});
    test_swf_path(swf, 0, 300, 1, "R 0 0 1 1");
    uint16_t id = test_swf_end_shape(swf);
    swf_file *file = read_cleanly(swf);

    const swf_layer *layer = find(file, id, SWF_SHAPE)->shape.layers;
    const swf_fill *fill = layer->fills;
    CHECK("focal", fill->type == SWF_FILL_RADIAL && fill->focus == -0.5f && fill->spread == SWF_SPREAD_REFLECT &&
                       fill->linear_rgb);
    CHECK("matrix", fill->matrix.a == 1 && fill->matrix.tx == 100 && fill->matrix.ty == 120);
    CHECK("stops", fill->stop_count == 2 && fill->stops[1].ratio == 255 && packed(fill->stops[1].color) == 0x05060708);
    CHECK("clipped", fill[1].bitmap == 9 && !fill[1].repeat && fill[1].smooth && fill[1].matrix.a == 20);
    CHECK("repeated", fill[2].repeat && !fill[2].smooth);
    CHECK("long count", layer->fill_count == 300 && layer->paths->fill1 == 300 && packed(fill[299].color) == 299);
    const swf_stroke *stroke = layer->strokes;
    CHECK("caps", stroke->start_cap == SWF_CAP_NONE && stroke->end_cap == SWF_CAP_SQUARE && stroke->no_close);
    CHECK("join", stroke->join == SWF_JOIN_MITER && stroke->miter_limit == 4.5f);
    CHECK("scaling", !stroke->no_scale_x && stroke->no_scale_y && stroke->fill.focus == -0.5f);
    swf_free(file);
    test_swf_destroy(swf);
}

static void test_morphs(void **state) {
    (void)state;
    for (int version = 1; version <= 2; version++) {
        test_swf *swf = test_swf_create(NULL);
        test_fill from = test_linear((reel_point){0, 0}, 0x000000ff, (reel_point){2, 0}, 0xff), to = from;
        to.stops[0] = (test_stop){100, 0xc80000ff};
        /* The end lifts the pen where the start does not, bends a line, and is an edge short. */
        uint16_t id =
            test_swf_morph(swf, (test_morph){version, "M 0 0 H 10 V 10 H 0", "M 0 2 Q 5 -8 10 2 M 20 0 V 20", &from,
                                             &to, &(test_stroke){.width = 1}, &(test_stroke){.width = 3}});
        swf_file *file = read_cleanly(swf);
        reel_arena arena = {0};
        swf_shape half;
        CHECK("memory", swf_morph_at(&find(file, id, SWF_MORPH)->morph, 32768, &arena, &half));
        const swf_layer *layer = half.layers;
        CHECK_INT("stop", layer->fills->stops[0].ratio, 50);
        CHECK_INT("colour", packed(layer->fills->stops[0].color), 0x640000ff);
        CHECK_INT("width", layer->strokes->width, 40);
        CHECK("split", layer->path_count == 2 && layer->paths[1].edge_count == 2 && layer->paths[1].fill1 == 1);
        CHECK("bent", layer->paths->edges->curved);
        check_point("control", layer->paths->edges->control, 100, -80);
        check_point("second start", layer->paths[1].from, 300, 0);
        check_point("unpaired edge", layer->paths[1].edges[1].to, 200, 300);
        reel_arena_free(&arena);
        swf_free(file);
        test_swf_destroy(swf);
    }
}

static void test_bitmaps(void **state) {
    (void)state;
    static const uint32_t pixels[] = {1, 2, 3, 3, 3, 3};
    test_swf *swf = test_swf_create(NULL);
    test_swf_tag(swf, SWF_TAG_JPEG_TABLES, test_text("tables"));
    test_swf_jpeg(swf, SWF_TAG_BITS, test_text("body"), (reel_bytes){0});
    test_swf_jpeg(swf, SWF_TAG_JPEG2, test_text("image"), (reel_bytes){0});
    test_swf_jpeg(swf, SWF_TAG_JPEG3, test_text("image"), test_text("alpha"));
    test_swf_jpeg(swf, SWF_TAG_JPEG4, test_text("image"), test_text("alpha"));
    test_swf_bitmap(swf, (test_bitmap){3, 2, pixels, SWF_BITMAP_PALETTE, false});
    test_swf_bitmap(swf, (test_bitmap){3, 2, pixels, SWF_BITMAP_RGB15, true});
    test_swf_bitmap(swf, (test_bitmap){3, 2, pixels, SWF_BITMAP_RGB32, true});
    swf_file *file = read_cleanly(swf);
    CHECK_INT("tables", file->jpeg_tables.size, 6);
    CHECK_INT("body", find(file, 1, SWF_BITMAP)->bitmap.format, SWF_BITMAP_JPEG_BODY);
    for (uint16_t id = 2; id <= 4; id++) {
        const swf_bitmap *jpeg = &find(file, id, SWF_BITMAP)->bitmap;
        CHECK("image",
              jpeg->format == SWF_BITMAP_IMAGE && jpeg->data.size == 5 && !memcmp(jpeg->data.data, "image", 5));
        CHECK_INT("alpha", jpeg->alpha.size > 0, id > 2);
    }
    for (uint16_t id = 5; id <= 7; id++) {
        const swf_bitmap *lossless = &find(file, id, SWF_BITMAP)->bitmap;
        CHECK_INT("format", lossless->format, SWF_BITMAP_PALETTE + id - 5);
        CHECK("size", lossless->width == 3 && lossless->height == 2 && lossless->has_alpha == (id == 5));
        CHECK_INT("palette", lossless->palette_count, id == 5 ? 3 : 0);
        CHECK_INT("zlib", *(const uint8_t *)lossless->data.data, 0x78);
    }
    swf_free(file);
    test_swf_destroy(swf);
}

static void test_fonts_and_text(void **state) {
    (void)state;
    static const test_glyph glyphs[] = {{' ', 0.25f, NULL}, {0x4e2d, 0.5f, "R 0 -1 0.5 1"}};
    for (int version = 1; version <= 3; version++) {
        test_swf *swf = test_swf_create(NULL);
        uint16_t id =
            test_swf_font(swf, (test_font){version, "Serif", glyphs, 2, .kerning = &(swf_kerning){' ', 0x4e2d, -64},
                                           .kerning_count = 1, .italic = true});
        uint16_t device = test_swf_font(swf, (test_font){.version = version});
        uint16_t text_id = test_swf_text(swf, &(test_run){id, "中 中", 12, 0x01020304, 3, 4}, 1);
        uint16_t field = test_swf_edit_text(
            swf, (test_edit_text){{0, 0, 9, 9}, id, "hi", 12, 0xff, SWF_ALIGN_CENTER, .leading = -2, .html = true});
        swf_file *file = read_cleanly(swf);

        const swf_font *font = &find(file, id, SWF_FONT)->font;
        CHECK_STR("name", font->name, "Serif");
        CHECK("style", font->italic && !font->bold && font->em == (version == 3 ? 20480 : 1024));
        CHECK("glyphs",
              font->glyph_count == 2 && font->glyphs[0].shape.layer_count == 0 && font->glyphs[1].code == 0x4e2d);
        check_point("outline", font->glyphs[1].shape.layers->paths->edges->to, font->em / 2, -font->em);
        CHECK_INT("advance", font->glyphs[1].advance, version > 1 ? font->em / 2 : 0);
        CHECK("kerning", version == 1 || (font->kerning_count == 1 && font->kerning->adjustment == -font->em / 16));
        CHECK_INT("device font", find(file, device, SWF_FONT)->font.glyph_count, 0);

        const swf_text_run *run = find(file, text_id, SWF_TEXT)->text.runs;
        CHECK("run",
              run->font == id && run->height == 240 && packed(run->color) == 0x01020304 && run->glyph_count == 3);
        CHECK("entries", run->glyphs[0].index == 1 && run->glyphs[0].advance == 120 && run->glyphs[1].index == 0);
        check_point("origin", run->origin, 60, 80);
        const swf_edit_text *edit = &find(file, field, SWF_EDIT_TEXT)->edit_text;
        CHECK_STR("initial text", edit->text, "hi");
        CHECK("field", edit->html && edit->use_outlines && !edit->multiline && edit->align == SWF_ALIGN_CENTER &&
                           edit->leading == -40);
        swf_free(file);
        test_swf_destroy(swf);
    }
}

static void test_text_records_inherit(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    uint16_t id = test_swf_define(
        swf, SWF_TAG_TEXT, TEST_BYTES(0, 0, 8, 8, 0x8f, 7, 0, 1, 2, 3, 10, 0, 20, 0, 99, 0, 1, 0, 5, 0x80, 1, 0, 6, 0));
    swf_file *file = read_cleanly(swf);
    const swf_text *text = &find(file, id, SWF_TEXT)->text;
    CHECK("style", text->run_count == 2 && text->runs[1].font == 7 && text->runs[1].height == 99);
    CHECK_INT("colour", packed(text->runs[1].color), 0x010203ff);
    check_point("pen", text->runs[1].origin, 15, 20);
    swf_free(file);
    test_swf_destroy(swf);
}

static void test_filters(void **state) {
    (void)state;
    static const float stops[] = {0, 1, 2, 3, 4, 255, 5, 6, 7, 8}, kernel[] = {2, 1, 3, 4, 5, 6},
                       matrix[20] = {[19] = 9};
    static const struct {
        test_filter filter;
        uint8_t flags;
    } cases[] = {
        {{REEL_FILTER_DROP_SHADOW, 0x01020304, 0, 1, 2, 0.5f, -3, 4, 2, REEL_FILTER_INNER, 0, NULL}, 0xa2},
        {{REEL_FILTER_BLUR, 0, 0, 1.5f, 2, 0, 0, 0, 3, 0, 0, NULL}, 0x18},
        {{REEL_FILTER_GLOW, 0x01020304, 0, 1, 2, 0, 0, 200, 1, REEL_FILTER_KNOCKOUT, 0, NULL}, 0x61},
        {{REEL_FILTER_BEVEL, 0x01020304, 0x05060708, 1, 2, 0.5f, 3, 4, 1, REEL_FILTER_ON_TOP, 0, NULL}, 0x31},
        {{REEL_FILTER_GRADIENT_GLOW, 0, 0, 1, 2, 0.5f, 3, 4, 1, 0, 10, stops}, 0x21},
        {{REEL_FILTER_CONVOLUTION, 0x01020304, 0, 0, 0, 0, 0, 0, 0, REEL_FILTER_CLAMP, 6, kernel}, 2},
        {{REEL_FILTER_COLOR_MATRIX, 0, 0, 0, 0, 0, 0, 0, 0, 0, 20, matrix}, 0},
        {{REEL_FILTER_GRADIENT_BEVEL, 0, 0, 1, 2, 0.5f, 3, 4, 1, 0, 10, stops}, 0x21},
    };
    test_filter filters[REEL_COUNT(cases)];
    for (size_t i = 0; i < REEL_COUNT(cases); i++) filters[i] = cases[i].filter;
    test_swf *swf = test_swf_create(NULL);
    test_swf_place(
        swf,
        (test_place){
            .depth = 1, .id = 1, .filters = filters, .filter_count = 8, .blend = REEL_BLEND_HARD_LIGHT, .hide = true});
    swf_file *file = read_cleanly(swf);
    const swf_change *change = file->root.changes;
    CHECK("after the filters",
          change->blend == REEL_BLEND_HARD_LIGHT && (change->flags & SWF_HAS_VISIBLE) && !change->visible);
    CHECK_INT("count", change->filter_count, 8);
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        const swf_filter *got = &change->filters[i];
        const test_filter *want = &filters[i];
        char row[] = {(char)('0' + i), 0};
        CHECK(row, got->type == want->type && got->flags == cases[i].flags);
        CHECK(row, packed(got->color) == want->color && packed(got->highlight) == want->highlight);
        CHECK(row, got->blur_x == want->blur_x && got->blur_y == want->blur_y && got->strength == want->strength);
        CHECK(row,
              got->angle == want->angle && got->distance == want->distance && got->value_count == want->value_count);
        for (uint32_t j = 0; j < want->value_count; j++) CHECK_NEAR(row, got->values[j], want->values[j], 0);
    }
    swf_free(file);
    test_swf_destroy(swf);
}

static void test_buttons_and_names(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    test_place up = {.depth = 2, .id = 70, .blend = REEL_BLEND_ADD}, over = {.depth = 1, .id = 71};
    uint16_t second = test_swf_button(swf, 2, up, over);
    uint16_t first = test_swf_button(swf, 1, (test_place){.depth = 2, .id = 70}, over);
    test_swf_tag(swf, SWF_TAG_BUTTON_COLOR, TEST_BYTES((uint8_t)first, 0, 0x88, 0x60)); /* Adds 0, 1 and -2. */
    test_swf_export(swf, second, "Ok");
    test_swf_export(swf, second, "Yes");
    test_swf_scaling_grid(swf, second, (reel_rect){1, 2, 3, 4});
    swf_file *file = read_cleanly(swf);

    const swf_character *button = find(file, second, SWF_BUTTON);
    CHECK("up state", button->timeline.change_count == 1 && button->timeline.changes->character == 70);
    CHECK_INT("blend", button->timeline.changes->blend, REEL_BLEND_ADD);
    CHECK_INT("colour", find(file, first, SWF_BUTTON)->timeline.changes->color.add[2], -2);
    CHECK_STR("first name", button->name, "Ok");
    CHECK("any name", swf_find_export(file, "Yes") == button && !swf_find_export(file, "No"));
    CHECK_INT("grid", button->scale_grid.y_max, 120);
    swf_free(file);
    test_swf_destroy(swf);
}

static void test_scenes_give_labels_only_without_label_tags(void **state) {
    (void)state;
    for (int tagged = 0; tagged < 2; tagged++) {
        test_swf *swf = test_swf_create(NULL);
        test_swf_scenes(swf, (swf_label[]){{"one", 0}, {"two", 1}}, 2, (swf_label[]){{"walk", 0}, {"past", 9}}, 2);
        test_swf_show(swf, 1);
        if (tagged) test_swf_label(swf, "walk");
        swf_file *file = read_cleanly(swf);
        CHECK("scenes", file->scene_count == 2 && file->scenes[1].frame == 1);
        CHECK_INT("labels", file->root.label_count, 1);
        CHECK_INT("frame", file->root.labels->frame, tagged);
        swf_free(file);
        test_swf_destroy(swf);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_bits_agree_with_a_plain_reader),
        cmocka_unit_test(test_headers),
        cmocka_unit_test(test_shape_versions_and_edges),
        cmocka_unit_test(test_fills_and_strokes),
        cmocka_unit_test(test_morphs),
        cmocka_unit_test(test_bitmaps),
        cmocka_unit_test(test_fonts_and_text),
        cmocka_unit_test(test_text_records_inherit),
        cmocka_unit_test(test_filters),
        cmocka_unit_test(test_buttons_and_names),
        cmocka_unit_test(test_scenes_give_labels_only_without_label_tags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
