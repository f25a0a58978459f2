#include "support/swf_sampler.h"

static uint16_t add_shape(test_swf *swf, uint16_t bitmap) {
    test_fill linear = test_linear((reel_point){0, 0}, 0xff0000ff, (reel_point){20, 0}, 0x0000ff80);
    test_fill focal = test_radial((reel_point){10, 10}, 8, 0xffffffff, 0x008000ff);
    focal.focus = 0.5f;
    test_swf_begin_shape(swf, NULL);
    test_swf_draw(swf, &linear, &(test_stroke){.width = 2, .fill = focal, .join = SWF_JOIN_MITER}, "R 0 0 20 20");
    test_swf_draw(swf, &(test_fill){.type = SWF_FILL_BITMAP, .bitmap = bitmap}, NULL, "M 2 2 Q 9 0 9 9 Z");
    return test_swf_end_shape(swf);
}

static void place_text(test_swf *swf) {
    static const test_glyph glyphs[] = {{'a', 0.5f, "R 0 -0.5 0.4 0.5"}, {' ', 0.3f, NULL}};
    uint16_t font = test_swf_font(swf, (test_font){.glyphs = glyphs, .glyph_count = 2});
    uint16_t text = test_swf_text(swf, &(test_run){font, "a a", 10, 0x000000ff, 0, 10}, 1);
    uint16_t field = test_swf_edit_text(
        swf,
        (test_edit_text){
            .bounds = {0, 0, 30, 20}, .font = font, .text = "<p>a a</p>", .size = 10, .color = 0xff, .html = true});
    test_swf_place(swf, (test_place){.depth = 6, .id = text, .version = 1});
    test_swf_place(swf, (test_place){.depth = 7, .id = field});
}

static uint16_t add_clip(test_swf *swf, uint16_t shape) {
    test_fill from = test_solid(0xff0000ff), to = test_solid(0x00ff00ff);
    uint16_t morph = test_swf_morph(
        swf,
        (test_morph){.start = "R 0 0 8 8", .end = "M 0 0 Q 8 -4 12 0 V 9 H 0 Z", .start_fill = &from, .end_fill = &to});
    uint16_t clip = test_swf_begin_sprite(swf);
    test_swf_place(swf, (test_place){.depth = 1, .id = shape, .clip_depth = 2});
    test_swf_place(swf, (test_place){.depth = 2, .id = morph});
    test_swf_label(swf, "top");
    test_swf_show(swf, 1);
    test_swf_place(swf, (test_place){.depth = 2, .ratio = 40000});
    test_swf_goto_label(swf, "top", true);
    test_swf_show(swf, 1);
    test_swf_end_sprite(swf);
    test_swf_export(swf, clip, "Clip");
    test_swf_scaling_grid(swf, clip, (reel_rect){4, 4, 8, 8});
    return clip;
}

test_swf *test_swf_sampler(const test_swf_desc *desc) {
    static const uint32_t pixels[] = {0xff0000ff, 0x00ff0080, 0x0000ffff, 0};
    static const float stops[] = {0, 255, 0, 0, 0, 255, 0, 0, 255, 255}, kernel[] = {2, 1, 2, 0, 1, 1};
    static const test_filter filters[] = {
        {.type = REEL_FILTER_DROP_SHADOW, .color = 0xff, .blur_x = 2, .blur_y = 2, .distance = 2},
        {.type = REEL_FILTER_GRADIENT_GLOW, .blur_x = 2, .blur_y = 2, .values = stops, .value_count = 10},
        {.type = REEL_FILTER_CONVOLUTION, .values = kernel, .value_count = 6},
    };
    test_swf *swf = test_swf_create(desc);
    test_swf_scenes(swf, &(swf_label){"Scene 1", 0}, 1, &(swf_label){"idle", 0}, 1);
    uint16_t bitmap = test_swf_bitmap(swf, (test_bitmap){2, 2, pixels, SWF_BITMAP_PALETTE, false});
    uint16_t shape = add_shape(swf, bitmap), clip = add_clip(swf, shape);
    test_swf_label(swf, "idle");
    test_swf_place(swf, (test_place){.depth = 1, .id = clip, .name = "body", .matrix = reel_matrix_at(20, 20, 1.5f)});
    test_swf_show(swf, 1);

    test_swf_label(swf, "hit");
    test_swf_place(swf, (test_place){.depth = 1, .filters = filters, .filter_count = 3, .blend = REEL_BLEND_ADD});
    test_swf_place(swf, (test_place){.depth = 3, .id = bitmap, .color = {{1, 1, 1, 0.5f}, {0.2f, 0, 0, 0}}});
    test_swf_show(swf, 1);

    uint16_t button = test_swf_button(swf, 2, (test_place){.depth = 1, .id = shape}, (test_place){0});
    test_swf_place(swf, (test_place){.depth = 4, .id = button});
    place_text(swf);
    test_swf_label(swf, "event_bang");
    test_swf_show(swf, 1);

    test_swf_remove(swf, 3);
    test_swf_goto(swf, 0, true);
    test_swf_show(swf, 1);
    return swf;
}
