/* Writes tests/fixtures/sampler.swf: a tiny movie that needs every field of a bundle. */
#include <stdio.h>

#include "base/memory.h"
#include "support/swf_writer.h"

static void place_filters(test_swf *swf, uint16_t dot) {
    static const float stops[] = {0, 255, 255, 0, 0, 128, 255, 0, 0, 255, 255, 0, 0, 255, 255};
    static const float kernel[] = {3, 1, 4, 8, 1, 2, 1};
    static const float swap[] = {0, 1, 0, 0, 0, 0, 0, 1, 0, 10, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0};
    const test_filter shadow = {
        .color = 0x000040ff, .highlight = 0xffffffff, .blur_x = 2, .blur_y = 3, .angle = 0.8f, .distance = 2};
    for (int type = 0; type <= REEL_FILTER_GRADIENT_BEVEL; type++) {
        test_filter filter = shadow;
        filter.type = (reel_filter_type)type;
        if (type == REEL_FILTER_BEVEL) filter.flags = REEL_FILTER_INNER;
        if (type == REEL_FILTER_CONVOLUTION) {
            filter.values = kernel, filter.value_count = REEL_COUNT(kernel);
        } else if (type == REEL_FILTER_COLOR_MATRIX) {
            filter.values = swap, filter.value_count = REEL_COUNT(swap);
        } else if (type == REEL_FILTER_GRADIENT_GLOW || type == REEL_FILTER_GRADIENT_BEVEL) {
            filter.values = stops, filter.value_count = REEL_COUNT(stops);
        }
        test_swf_place(swf, (test_place){.depth = (uint16_t)(20 + type),
                                         .id = dot,
                                         .matrix = reel_matrix_at(8 + 11.0f * type, 54, 1),
                                         .filters = &filter,
                                         .filter_count = 1});
    }
}

static uint16_t make_hat(test_swf *swf) {
    test_fill felt = test_solid(0xd03030ff), band = test_solid(0xf0f0f0ff);
    test_swf_begin_shape(swf, NULL);
    test_swf_draw(swf, &felt, NULL, "R 0 0 12 8");
    test_swf_draw(swf, &band, NULL, "R 0 3 12 4");
    uint16_t red = test_swf_end_shape(swf), blue = test_swf_rect(swf, 0, 0, 5, 10, 0x3030d0ff);
    uint16_t hat = test_swf_begin_sprite(swf);
    test_swf_label(swf, "skin_red");
    test_swf_place(swf, (test_place){.depth = 1, .id = red});
    test_swf_show(swf, 1);
    test_swf_label(swf, "skin_blue");
    test_swf_place(swf, (test_place){.depth = 1, .id = blue, .replace = true});
    test_swf_show(swf, 1);
    test_swf_end_sprite(swf);
    test_swf_export(swf, hat, "Hat");
    return hat;
}

static uint16_t make_bud(test_swf *swf) {
    test_fill green = test_solid(0x30a040ff), pink = test_solid(0xf070b0ff);
    uint16_t morph = test_swf_morph(swf, (test_morph){.start = "M 0 0 L 6 0 L 3 6 Z",
                                                      .end = "M -3 -3 L 12 0 L 3 14 Z",
                                                      .start_fill = &green,
                                                      .end_fill = &pink});
    test_swf_begin_sprite(swf);
    test_swf_place(swf, (test_place){.depth = 1, .id = morph});
    test_swf_show(swf, 1);
    test_swf_label(swf, "event_开花");
    test_swf_place(swf, (test_place){.depth = 1, .ratio = 30000});
    test_swf_show(swf, 1);
    test_swf_place(swf, (test_place){.depth = 1, .ratio = 65535});
    test_swf_goto(swf, 1, true);
    test_swf_show(swf, 1);
    return test_swf_end_sprite(swf);
}

static uint16_t make_panel(test_swf *swf) {
    test_fill fill = test_solid(0xf0e0b0ff);
    test_stroke edge = {.width = 2, .fill = test_solid(0x604020ff)};
    uint16_t shape = test_swf_shape(swf, &fill, &edge, "R 0 0 12 12");
    uint16_t panel = test_swf_begin_sprite(swf);
    test_swf_place(swf, (test_place){.depth = 1, .id = shape});
    test_swf_stop(swf);
    test_swf_end_sprite(swf);
    test_swf_scaling_grid(swf, panel, (reel_rect){4, 4, 4, 4});
    return panel;
}

static void write_root(test_swf *swf) {
    test_fill dusk = test_linear((reel_point){0, 0}, 0xffc060ff, (reel_point){90, 0}, 0x6040c0ff);
    test_fill faint = test_solid(0x20b0c080);
    uint16_t banner = test_swf_shape(swf, &dusk, NULL, "M 0 0 H 90 L 80 16 H 0 Z");
    uint16_t dot = test_swf_shape(swf, &faint, NULL, "E 0 0 4 4");
    uint16_t hat = make_hat(swf), bud = make_bud(swf), panel = make_panel(swf);
    test_swf_export(swf, dot, "Dot");

    test_swf_label(swf, "idle");
    test_swf_place(swf, (test_place){.depth = 1, .id = banner, .matrix = reel_matrix_at(3, 2, 1)});
    test_swf_place(swf, (test_place){.depth = 2, .id = dot, .matrix = reel_matrix_at(14, 32, 2.5f), .clip_depth = 3});
    test_swf_place(swf, (test_place){.depth = 3, .id = banner, .matrix = reel_matrix_at(0, 26, 1)});
    test_swf_place(swf,
                   (test_place){.depth = 4, .id = hat, .matrix = {0.8f, 0.6f, -0.6f, 0.8f, 34, 24}, .name = "hat"});
    test_swf_place(swf, (test_place){.depth = 5, .id = bud, .matrix = reel_matrix_at(50, 26, 1)});
    test_swf_place(swf, (test_place){.depth = 6, .id = panel, .matrix = {2, 0, 0, 1, 68, 26}});
    test_swf_place(
        swf, (test_place){.depth = 7, .id = dot, .matrix = reel_matrix_at(40, 10, 1.5f), .blend = REEL_BLEND_MULTIPLY});
    test_swf_place(swf, (test_place){.depth = 8, .id = dot, .matrix = reel_matrix_at(60, 10, 1), .hide = true});
    place_filters(swf, dot);
    test_swf_show(swf, 2);
    test_swf_label(swf, "event_step");
    test_swf_place(swf, (test_place){.depth = 4, .color = {{1, 1, 1, 0.5f}, {0, 0.4f, 0, 0}}});
    test_swf_remove(swf, 5);
    test_swf_place(swf, (test_place){.depth = 5, .id = bud, .matrix = reel_matrix_at(50, 26, 1)});
    test_swf_show(swf, 2);

    test_swf_label(swf, "../\"hit\"\033[1m");
    for (uint16_t depth = 2; depth < 28; depth++) test_swf_remove(swf, depth);
    test_swf_show(swf, 1);
    test_swf_goto_label(swf, "idle", true);
    test_swf_show(swf, 1);

    test_swf_label(swf, "bloom");
    test_swf_remove(swf, 1);
    test_swf_place(swf, (test_place){.depth = 5, .id = bud, .matrix = reel_matrix_at(30, 20, 2)});
    test_swf_show(swf, 1);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: make-sampler OUT.swf\n", stderr);
        return 2;
    }
    test_swf *swf = test_swf_create(&(test_swf_desc){.width = 96, .height = 64});
    write_root(swf);
    test_swf_save(swf, argv[1]);
    return 0;
}
