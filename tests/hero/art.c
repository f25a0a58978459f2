#include "art.h"

#include <math.h>

#define INK 0x4a2420ffu
#define FUR 0xff9a3dffu
#define DARK_FUR 0xe8631fffu
#define CREAM 0xfff3dcffu
#define GOLD 0xffd24affu

static const test_stroke outline = {.width = 3, .fill = {.color = INK}};

static test_fill downwards(float top, uint32_t top_color, float bottom, uint32_t bottom_color) {
    return test_linear((reel_point){0, top}, top_color, (reel_point){0, bottom}, bottom_color);
}

static void paint(test_swf *swf, test_fill fill, const char *path) {
    test_swf_draw(swf, &fill, NULL, "%s", path);
}

static void paint_outlined(test_swf *swf, test_fill fill, const char *path) {
    test_swf_draw(swf, &fill, &outline, "%s", path);
}

static void ink(test_swf *swf, const char *path) {
    test_swf_draw(swf, NULL, &outline, "%s", path);
}

static uint16_t outlined_shape(test_swf *swf, test_fill fill, const char *path) {
    return test_swf_shape(swf, &fill, &outline, "%s", path);
}

static void put(test_swf *swf, uint16_t depth, uint16_t id, const char *name, reel_matrix matrix) {
    test_swf_place(swf, (test_place){.depth = depth, .id = id, .name = name, .matrix = matrix});
}

/* Only a clip can have an instance name. */
static uint16_t clip_of(test_swf *swf, uint16_t shape) {
    test_swf_begin_sprite(swf);
    put(swf, 1, shape, NULL, reel_matrix_identity());
    return test_swf_end_sprite(swf);
}

static uint16_t end_part(test_swf *swf) {
    return clip_of(swf, test_swf_end_shape(swf));
}

static uint16_t draw_tail(test_swf *swf) {
    const char *edge = "M 4 6 C -30 22 -74 4 -78 -36 C -80 -54 -74 -70 -82 -86 C -48 -84 -28 -62 -26 -38 "
                       "C -25 -22 -14 -14 4 -12 Z";
    test_swf_begin_shape(swf, NULL);
    paint(swf, downwards(-60, FUR, 14, DARK_FUR), edge);
    paint(swf, test_solid(CREAM),
          "M -78 -36 C -80 -54 -74 -70 -82 -86 C -58 -85 -41 -73 -32 -58 L -46 -59 L -46 -46 L -60 -51 L -64 -37 "
          "L -72 -44 Z");
    ink(swf, edge);
    return end_part(swf);
}

static uint16_t draw_leg(test_swf *swf) {
    test_swf_begin_shape(swf, NULL);
    paint_outlined(swf, test_solid(DARK_FUR), "M -9 0 Q 0 -12 9 0 L 7 28 L -7 28 Z");
    paint_outlined(swf, downwards(24, 0x96603cff, 44, 0x6b3d28ff),
                   "M -9 24 L 9 24 L 9 30 C 20 30 23 38 21 44 L -9 44 Q -12 36 -9 24 Z");
    paint_outlined(swf, test_solid(0xc98f5aff), "M -9 20 L 9 20 Q 14 24 9 28 L -9 28 Q -14 24 -9 20 Z");
    return end_part(swf);
}

static uint16_t draw_arm(test_swf *swf) {
    uint16_t hand = clip_of(swf, outlined_shape(swf, test_solid(CREAM), "E 0 0 9 9"));
    uint16_t sleeve = outlined_shape(swf, downwards(0, 0x3fc1b4ff, 28, 0x249790ff),
                                     "M -8 0 C -8 -11 8 -11 8 0 L 10 26 Q 0 31 -10 26 Z");
    test_swf_begin_sprite(swf);
    put(swf, 1, hand, "hand", hero_joint(0, 33, 0));
    put(swf, 2, sleeve, NULL, reel_matrix_identity());
    return test_swf_end_sprite(swf);
}

static uint16_t draw_body(test_swf *swf) {
    test_swf_begin_shape(swf, NULL);
    paint_outlined(swf, downwards(-56, 0x35b3a8ff, 8, 0x1d7f80ff),
                   "M -18 -60 C -27 -44 -31 -14 -30 4 C -14 12 14 12 30 4 C 31 -14 27 -44 18 -60 Z");
    paint_outlined(swf, test_solid(0x7a4830ff), "M -29 -18 Q 0 -10 29 -18 L 30 -9 Q 0 -1 -30 -9 Z");
    paint_outlined(swf, test_solid(GOLD), "R 3 -16 13 12");
    paint(swf, test_solid(GOLD), "E 10 -25 2.5 2.5");
    return end_part(swf);
}

/* Its loose end flutters on a clock of its own, whatever the character does. */
static uint16_t draw_scarf(test_swf *swf) {
    enum { FRAMES = 12 };
    test_fill red = downwards(-8, 0xf4565aff, 16, 0xc92f45ff);
    uint16_t end =
        clip_of(swf, outlined_shape(swf, red, "M 0 -4 C -12 -8 -24 4 -40 -2 L -35 7 L -42 15 C -24 20 -14 6 0 6 Z"));
    uint16_t wrap =
        outlined_shape(swf, red, "M -24 -8 L 24 -8 C 33 0 28 10 20 13 Q 2 21 -18 13 C -28 10 -33 0 -24 -8 Z");
    test_swf_begin_sprite(swf);
    put(swf, 2, wrap, NULL, reel_matrix_identity());
    for (int frame = 0; frame < FRAMES; frame++) {
        put(swf, 1, frame ? 0 : end, NULL, hero_joint(-20, 6, -12 + 7 * sinf((float)frame * 6.2831853f / FRAMES)));
        test_swf_show(swf, 1);
    }
    return test_swf_end_sprite(swf);
}

static uint16_t draw_ear(test_swf *swf) {
    const char *edge = "M -21 12 C -25 -14 -14 -38 0 -50 C 14 -38 25 -14 21 12 Z";
    test_swf_begin_shape(swf, NULL);
    paint(swf,
          (test_fill){.type = SWF_FILL_LINEAR,
                      .matrix = downwards(-50, 0, 0, 0).matrix,
                      .stops = {{50, 0x6b3428ff}, {130, DARK_FUR}, {255, FUR}}},
          edge);
    paint(swf, downwards(-28, CREAM, 6, 0xffc4a8ff), "M -11 10 C -13 -6 -8 -20 0 -29 C 8 -20 13 -6 11 10 Z");
    ink(swf, edge);
    return end_part(swf);
}

static uint16_t draw_face(test_swf *swf) {
    const char *edge =
        "M -50 -50 C -50 -78 -26 -90 4 -90 C 36 -90 56 -76 57 -50 C 59 -42 64 -37 70 -34 L 61 -28 L 64 -22 "
        "C 52 -5 28 1 6 1 C -18 1 -44 -5 -58 -22 L -55 -28 L -65 -34 C -57 -37 -52 -42 -50 -50 Z";
    test_swf_begin_shape(swf, NULL);
    paint(swf, test_radial((reel_point){14, -66}, 74, 0xffad52ff, 0xf0742aff), edge);
    paint(swf, downwards(-30, CREAM, 4, 0xf7ddbcff),
          "M -65 -34 C -46 -42 -22 -40 -4 -31 C 6 -26 9 -33 16 -33 C 23 -33 26 -26 34 -31 C 46 -39 58 -39 70 -34 "
          "L 61 -28 L 64 -22 C 52 -5 28 1 6 1 C -18 1 -44 -5 -58 -22 L -55 -28 Z");
    paint(swf, test_radial((reel_point){-24, -25}, 12, 0xff8f86c0, 0xff8f8600), "E -24 -25 12 12");
    paint(swf, test_radial((reel_point){47, -25}, 10, 0xff8f86c0, 0xff8f8600), "E 47 -25 10 10");
    paint(swf, test_solid(CREAM), "E -13 -68 6 3.5 E 38 -68 5 3.5");
    paint(swf, test_solid(INK), "M 9 -33 Q 16 -37 23 -33 Q 22 -26 16 -25 Q 10 -26 9 -33 Z");
    ink(swf, edge);
    return test_swf_end_shape(swf);
}

static uint16_t draw_blinking_eyes(test_swf *swf) {
    test_swf_begin_shape(swf, NULL);
    paint(swf, downwards(-4, 0x2c1618ff, 12, 0x7a3c24ff), "E -24 0 7.5 10.5 E 23 0 7 10.5");
    paint(swf, test_solid(0xffffffff), "E -22 -4 3 3.5 E 25 -4 3 3.5 E -26.5 4.5 1.4 1.4 E 20.5 4.5 1.4 1.4");
    uint16_t open = test_swf_end_shape(swf);
    uint16_t shut = test_swf_shape(swf, NULL, &outline, "M -32 2 Q -24 9 -16 2 M 16 2 Q 23 9 30 2");
    test_swf_begin_sprite(swf);
    put(swf, 1, open, NULL, reel_matrix_identity());
    test_swf_show(swf, 34);
    test_swf_place(swf, (test_place){.depth = 1, .id = shut, .replace = true});
    test_swf_show(swf, 3);
    test_swf_place(swf, (test_place){.depth = 1, .id = open, .replace = true});
    test_swf_show(swf, 11);
    return test_swf_end_sprite(swf);
}

/* A skin slot: each `skin_` label is one hat. */
static uint16_t draw_hats(test_swf *swf) {
    uint16_t hats[3];
    test_swf_begin_shape(swf, NULL);
    paint_outlined(swf, downwards(-24, 0x9bdc54ff, 0, 0x4fa83dff),
                   "M 0 -3 C -4 -20 8 -28 22 -27 C 24 -12 14 -1 0 -3 Z");
    ink(swf, "M -2 4 Q 1 -9 11 -16");
    hats[0] = test_swf_end_shape(swf);
    test_swf_begin_shape(swf, NULL);
    paint_outlined(swf, downwards(-24, 0xffe88aff, 6, 0xf0a820ff),
                   "M -16 4 L -20 -22 L -9 -12 L 0 -27 L 9 -12 L 20 -22 L 16 4 Q 0 9 -16 4 Z");
    paint(swf, test_solid(0xe23a55ff), "E 0 -4 4 4");
    hats[1] = test_swf_end_shape(swf);
    test_swf_begin_shape(swf, NULL);
    paint_outlined(swf, downwards(-36, 0x9b7bffff, 6, 0x5a45c9ff), "M -17 3 L 0 -36 L 17 3 Q 0 11 -17 3 Z");
    paint(swf, test_solid(CREAM), "E -5 -2 2.5 2.5 E 6 -7 2.5 2.5 E -1 -17 2.5 2.5");
    paint_outlined(swf, test_solid(GOLD), "E 0 -36 5 5");
    hats[2] = test_swf_end_shape(swf);

    static const char *const labels[] = {"skin_leaf", "skin_crown", "skin_party"};
    test_swf_begin_sprite(swf);
    for (int i = 0; i < 3; i++) {
        test_swf_label(swf, labels[i]);
        test_swf_place(swf, (test_place){.depth = 1, .id = hats[i], .replace = i > 0});
        test_swf_show(swf, 1);
    }
    return test_swf_end_sprite(swf);
}

typedef struct head_parts {
    uint16_t ear, face, hat, eyes, mouth;
    float ear_droop;
} head_parts;

static uint16_t assemble_head(test_swf *swf, head_parts parts) {
    test_swf_begin_sprite(swf);
    put(swf, 1, parts.ear, "left_ear", hero_joint(-27, -76, -24 - parts.ear_droop));
    put(swf, 2, parts.ear, "right_ear", hero_joint(35, -76, 22 + parts.ear_droop));
    put(swf, 3, parts.face, NULL, reel_matrix_identity());
    put(swf, 4, parts.eyes, "eyes", hero_joint(14, -48, 0));
    put(swf, 5, parts.mouth, "mouth", hero_joint(16, -20, 0));
    put(swf, 6, parts.hat, "hat", hero_joint(4, -88, 0));
    return test_swf_end_sprite(swf);
}

hero_art hero_draw_parts(test_swf *swf) {
    hero_art art;
    test_fill shade = test_solid(0x1a203038);
    art.shadow = clip_of(swf, test_swf_shape(swf, &shade, NULL, "E 0 0 48 8"));
    art.tail = draw_tail(swf);
    art.leg = draw_leg(swf);
    art.arm = draw_arm(swf);
    art.body = draw_body(swf);
    art.scarf = draw_scarf(swf);
    art.star =
        clip_of(swf, outlined_shape(swf, test_solid(GOLD),
                                    "M 0 -13 L 4 -5 L 13 -4 L 6 3 L 8 12 L 0 7 L -8 12 L -6 3 L -13 -4 L -4 -5 Z"));
    head_parts head = {0};
    head.ear = draw_ear(swf);
    head.face = draw_face(swf);
    head.hat = draw_hats(swf);
    head.eyes = draw_blinking_eyes(swf);
    head.mouth = clip_of(swf, test_swf_shape(swf, NULL, &(test_stroke){.width = 2.5f, .fill = {.color = INK}},
                                             "M -10 1 Q -4 8 0 0 Q 4 8 10 1 M 0 0 L 0 -5"));
    art.head = assemble_head(swf, head);
    head.eyes = clip_of(swf, test_swf_shape(swf, NULL, &outline, "M -31 -7 L -18 0 L -31 7 M 29 -7 L 17 0 L 29 7"));
    head.mouth = clip_of(swf, outlined_shape(swf, test_solid(0xd9485aff), "E 0 6 6 7"));
    head.ear_droop = 14;
    art.wincing_head = assemble_head(swf, head);
    return art;
}
