/* usage: make-hero OUT.swf
 * Animates the demo character: a fox with the labels `idle`, `walk` and `hit`, whose origin is between its feet. */
#include <math.h>
#include <stdio.h>

#include "art.h"

#define TURN 6.2831853f

/* Angles are degrees, clockwise. A limb's first entry is the far one. */
typedef struct stance {
    float x, y, lean, head, tail, arms[2], legs[2], lifts[2], feet_apart, flash;
    bool wincing;
} stance;

/* Each takes the part of the action that has passed, from 0 to 1. */
static stance idle(float t) {
    float breath = sinf(TURN * t), after = sinf(TURN * t - 0.9f);
    return (stance){.y = 1.5f + 1.5f * breath,
                    .feet_apart = 11,
                    .head = 2 * after,
                    .tail = 7 * sinf(2 * TURN * t),
                    .arms = {-20 - 3 * after, 14 + 3 * after}};
}

static stance walk(float t) {
    float swing = cosf(TURN * t), passing = sinf(TURN * t);
    return (stance){.y = 1 + 3.5f * cosf(2 * TURN * t),
                    .lean = 5,
                    .feet_apart = 3,
                    .head = -3 + 2.5f * sinf(2 * TURN * t),
                    .tail = -12 + 9 * sinf(2 * TURN * t - 1),
                    .arms = {-8 - 36 * swing, 4 + 36 * swing},
                    .legs = {29 * swing - 3, -29 * swing - 3},
                    .lifts = {8 * fmaxf(passing, 0), 8 * fmaxf(-passing, 0)}};
}

/* Thrown back in the first fifth, then settling into the start of `idle`. */
static stance hit(float t) {
    float settle = (t - 0.2f) / 0.8f;
    float force = t < 0.2f ? sinf(t / 0.2f * TURN / 4) : (1 - settle * settle) * cosf(settle * TURN * 0.32f);
    stance s = idle(0);
    s.x = -24 * force;
    s.y -= 5 * force;
    s.lean = -17 * force;
    s.head -= 11 * force;
    s.tail += 22 * force;
    s.arms[0] -= 75 * force;
    s.arms[1] -= 80 * force;
    s.legs[0] = -38 * force;
    s.legs[1] = -16 * force;
    s.lifts[0] = 5 * fmaxf(force, 0);
    s.flash = t > 0 ? fmaxf(0.5f - 1.6f * t, 0) : 0;
    s.wincing = t > 0 && t < 0.65f;
    return s;
}

static reel_matrix attach(reel_matrix parent, float x, float y, float degrees) {
    return reel_matrix_multiply(parent, hero_joint(x, y, degrees));
}

enum { PART_COUNT = 9, STAR_COUNT = 3 };

/* `shown` holds what is at each depth. */
static void place_stance(test_swf *swf, const hero_art *art, stance s, uint16_t shown[PART_COUNT]) {
    reel_matrix hips = hero_joint(s.x, s.y - 46, s.lean);
    const struct {
        const char *name;
        uint16_t id;
        reel_matrix matrix;
        float light;
    } parts[PART_COUNT] = {
        {"shadow", art->shadow, hero_joint(s.x * 0.7f, -1, 0), 1},
        {"tail", art->tail, attach(hips, -22, -4, s.tail - 14), 1},
        {"far_arm", art->arm, attach(hips, 19, -42, s.arms[0]), 0.85f},
        {"far_leg", art->leg,
         hero_joint(s.x + s.feet_apart, -45 * cosf(s.legs[0] * TURN / 360) - s.lifts[0], s.legs[0]), 0.85f},
        {"near_leg", art->leg,
         hero_joint(s.x - s.feet_apart, -44 * cosf(s.legs[1] * TURN / 360) - s.lifts[1], s.legs[1]), 1},
        {"body", art->body, hips, 1},
        {"near_arm", art->arm, attach(hips, -18, -40, s.arms[1]), 1},
        {"scarf", art->scarf, attach(hips, 1, -56, 0), 1},
        {"head", s.wincing ? art->wincing_head : art->head, attach(hips, 0, -55, s.head), 1},
    };
    for (int i = 0; i < PART_COUNT; i++) {
        float light = parts[i].light, flash = i > 0 ? s.flash : 0;
        test_place place = {
            .depth = i + 1, .matrix = parts[i].matrix, .color = {{light, light, light, 1}, {flash, flash, flash, 0}}};
        if (shown[i] != parts[i].id) {
            if (shown[i]) test_swf_remove(swf, place.depth);
            place.id = shown[i] = parts[i].id;
            place.name = parts[i].name;
        }
        test_swf_place(swf, place);
    }
}

static void place_stars(test_swf *swf, const hero_art *art, float t) {
    static const test_filter glow = {
        .type = REEL_FILTER_GLOW, .color = 0xffe070ff, .blur_x = 8, .blur_y = 8, .passes = 2};
    float out = 1 - (1 - t) * (1 - t) * (1 - t), alpha = fmaxf(fminf(fminf(t * 9, 2.6f - 3 * t), 1), 0);
    for (int i = 0; i < STAR_COUNT; i++) {
        float direction = -1.15f + 0.7f * (float)i, size = 0.5f + 0.25f * (float)(2 - i % 2) * out;
        reel_point at = {36 + 58 * out * cosf(direction), -140 + 58 * out * sinf(direction)};
        test_swf_place(swf, (test_place){.depth = (uint16_t)(PART_COUNT + 1 + i),
                                         .id = t == 0 ? art->star : 0,
                                         .matrix = reel_matrix_compose(at, 3 * t + (float)i, (reel_point){size, size}),
                                         .color = {{1, 1, 1, alpha}, {0}},
                                         .filters = &glow,
                                         .filter_count = 1});
    }
}

typedef struct action {
    const char *label;
    stance (*stance_at)(float t);
    uint32_t frames;
    const char *event; /* On the second frame, and every `event_period` after it. */
    uint32_t event_period;
} action;

static uint16_t animate(test_swf *swf, const hero_art *art, const action *a) {
    uint16_t shown[PART_COUNT] = {0};
    test_swf_begin_sprite(swf);
    for (uint32_t frame = 0; frame < a->frames; frame++) {
        float t = (float)frame / (float)a->frames;
        if (a->event && frame % a->event_period == 1) test_swf_label(swf, a->event);
        place_stance(swf, art, a->stance_at(t), shown);
        if (a->stance_at == hit) place_stars(swf, art, t);
        test_swf_show(swf, 1);
    }
    return test_swf_end_sprite(swf);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: make-hero OUT.swf\n");
        return 2;
    }
    static const action actions[] = {
        {"idle", idle, 48, NULL, 0},
        {"walk", walk, 24, "event_step", 12},
        {"hit", hit, 16, "event_ouch", 16},
    };
    test_swf *swf = test_swf_create(&(test_swf_desc){.compression = 'C', .width = 320, .height = 280});
    hero_art art = hero_draw_parts(swf);
    for (size_t i = 0; i < REEL_COUNT(actions); i++) {
        if (i > 0) test_swf_remove(swf, 1);
        test_swf_label(swf, actions[i].label);
        uint16_t clip = animate(swf, &art, &actions[i]);
        test_swf_place(swf, (test_place){.depth = 1, .id = clip, .matrix = reel_matrix_at(170, 260, 1)});
        test_swf_show(swf, actions[i].frames);
    }
    test_swf_save(swf, argv[1]);
    return 0;
}
