/* --bake: the same picture from quads alone, and an account of what could not be baked. */
#include "raster/shot.h"

enum { FRAMES = 2 };

static const test_filter glow = {REEL_FILTER_GLOW, BLUE, .blur_x = 10, .blur_y = 10, .strength = 2};
static const test_filter shadow = {REEL_FILTER_DROP_SHADOW, BLACK,        .blur_x = 6, .blur_y = 6,
                                   .angle = 0.8f,           .distance = 8};

/* Each scene has two frames. The arguments are a disc and a bar, both around the origin. */

static test_place centred(uint16_t depth, uint16_t id, const test_filter *filter) {
    return (test_place){depth, id, .matrix = reel_matrix_at(50, 50, 1), .filters = filter,
                        .filter_count = filter != NULL};
}

static void moving_glow(test_swf *swf, uint16_t disc, uint16_t bar) {
    (void)bar;
    showing(swf, centred(1, disc, &glow));
    showing(swf, (test_place){.matrix = reel_matrix_at(40, 55, 1), .color = faded_to(0.5f)});
}

static void shadow_under_a_turned_parent(test_swf *swf, uint16_t disc, uint16_t bar) {
    (void)disc;
    test_swf_begin_sprite(swf);
    showing(swf, (test_place){.id = bar, .filters = &shadow, .filter_count = 1});
    test_swf_place(swf, (test_place){1, test_swf_end_sprite(swf), .matrix = {0, 0.5f, -0.5f, 0, 50, 50}});
    test_swf_show(swf, FRAMES);
}

static void still_mask(test_swf *swf, uint16_t disc, uint16_t bar) {
    test_place mask = centred(1, disc, NULL);
    mask.clip_depth = 2;
    test_swf_place(swf, mask);
    test_swf_place(swf, centred(2, bar, &glow));
    test_swf_place(swf, (test_place){.depth = 3, .id = disc});
    test_swf_show(swf, FRAMES);
}

static void changing_filter(test_swf *swf, uint16_t disc, uint16_t bar) {
    (void)bar;
    showing(swf, centred(1, disc, &glow));
    showing(swf, centred(1, 0, &shadow));
}

static void filter_on_a_playing_clip(test_swf *swf, uint16_t disc, uint16_t bar) {
    test_swf_begin_sprite(swf);
    showing(swf, (test_place){.id = disc});
    showing(swf, (test_place){.id = bar, .replace = true});
    test_swf_place(swf, centred(1, test_swf_end_sprite(swf), &glow));
    test_swf_show(swf, FRAMES);
}

static void filter_over_a_named_part(test_swf *swf, uint16_t disc, uint16_t bar) {
    (void)bar;
    test_swf_begin_sprite(swf);
    showing(swf, (test_place){.id = disc, .name = "hat"});
    test_swf_place(swf, centred(1, test_swf_end_sprite(swf), &glow));
    test_swf_show(swf, FRAMES);
}

static void mask_over_motion(test_swf *swf, uint16_t disc, uint16_t bar) {
    test_place mask = centred(1, disc, NULL);
    mask.clip_depth = 2;
    test_swf_place(swf, mask);
    showing(swf, centred(2, bar, NULL));
    showing(swf, (test_place){.depth = 2, .matrix = reel_matrix_at(50, 60, 1)});
}

static void added_glow(test_swf *swf, uint16_t disc, uint16_t bar) {
    test_place added = centred(2, disc, &glow);
    added.blend = REEL_BLEND_ADD;
    test_swf_place(swf, centred(1, bar, NULL));
    test_swf_place(swf, added);
    test_swf_show(swf, FRAMES);
}

static converted convert_scene(void (*scene)(test_swf *, uint16_t, uint16_t), bool bake) {
    test_swf *swf = test_swf_create(NULL);
    uint16_t disc = test_swf_shape(swf, &(test_fill){.color = RED}, NULL, "E 0 0 20 20");
    scene(swf, disc, test_swf_rect(swf, -40, -8, 80, 16, GREEN));
    return convert(swf, (reel_convert_desc){.bake = bake});
}

static void test_what_is_baked_and_what_is_left(void **state) {
    (void)state;
    static const struct {
        const char *name;
        void (*scene)(test_swf *swf, uint16_t disc, uint16_t bar);
        reel_conversion_summary want;
    } cases[] = {
        {"a glow that moves and fades", moving_glow, {.filters_baked = 1}},
        {"a shadow under a turned parent", shadow_under_a_turned_parent, {.filters_baked = 1}},
        {"a still mask, with a filter inside", still_mask, {.masks_baked = 1}},
        {"a filter that changes", changing_filter, {.filters_left = 1}},
        {"a filter on a clip that plays", filter_on_a_playing_clip, {.filters_left = 1}},
        {"a filter over a named part", filter_over_a_named_part, {.filters_left = 1}},
        {"a mask over motion", mask_over_motion, {.masks_left = 1}},
        {"a glow that is added", added_glow, {.filters_baked = 1, .blends_left = 1}},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        const char *row = cases[i].name;
        reel_conversion_summary want = cases[i].want;
        converted live = convert_scene(cases[i].scene, false), baked = convert_scene(cases[i].scene, true);
        CHECK_INT(row, baked.summary.filters_baked, want.filters_baked);
        CHECK_INT(row, baked.summary.filters_left, want.filters_left);
        CHECK_INT(row, baked.summary.masks_baked, want.masks_baked);
        CHECK_INT(row, baked.summary.masks_left, want.masks_left);
        CHECK_INT(row, baked.summary.blends_left, want.blends_left);
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            shot before = shoot_frame(&live, frame), after = shoot_frame(&baked, frame);
            CHECK(row, ink_of(&before) > 300);
            CHECK_NEAR(row, shot_distance(&before, &after), 0, 3);
            reel_draw_list *list = list_of(pose_at(baked.movie, frame), reel_matrix_identity());
            CHECK_INT(row, reel_draw_list_data(list).mark_count > 0, want.filters_left + want.masks_left > 0);
            reel_draw_list_destroy(list);
        }
        converted_free(&live);
        converted_free(&baked);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_what_is_baked_and_what_is_left)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
