/* Spawns that are placed or blended, colours on a character and its parts, and slots. */
#include "puppet.h"
#include "rig.h"

static const float swap_red_and_green[] = {0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0};

static void check_color(const char *row, const rig *r, int x, int y, const uint8_t want[3]) {
    picture p = rig_picture(r);
    for (int i = 0; i < 3; i++) CHECK_NEAR(row, picture_at(&p, x, y)[i], want[i], 1.5);
}

#define RGB(r, g, b) ((const uint8_t[]){r, g, b})

static reel_part part(const rig *r, const char *path) {
    return reel_movie_find_part(r->movie, path, NULL);
}

static reel_overrides *dress(const rig *r) {
    reel_overrides *overrides = reel_overrides_create(r->movie, NULL, NULL);
    assert_true(reel_animator_set_overrides(r->animator, overrides, NULL));
    return overrides;
}

static double arm_angle(const rig *r) {
    reel_matrix m;
    assert_true(reel_animator_find_part(r->animator, part(r, "arm"), &m));
    return atan2f(m.b, m.a);
}

static void test_a_spawn_has_a_transform_of_its_own(void **state) {
    rig r = rig_open(*state, NULL);
    reel_track_id idle = reel_animator_play(r.animator, "idle", NULL);
    reel_track_id shot = reel_animator_spawn(r.animator, &(reel_spawn_desc){.state = "blink"}, NULL);
    rig_update(&r, 0);
    reel_animator_set_transform(r.animator, (reel_matrix){-1, 0, 0, 1, 0, 0});
    for (int x = 54; x <= 64; x += 10) {
        assert_true(reel_animator_set_track_transform(r.animator, shot, reel_matrix_at((float)x, 30, 1), NULL));
        check_color("inside the character's", &r, 24 - x, 30, puppet_colors[PUPPET_SPARK]);
        CHECK_NEAR("bounds", reel_animator_bounds(r.animator).x, 20 - x, 1e-4);
        assert_true(reel_animator_hit(r.animator, (reel_point){24 - (float)x, 30}, NULL));
    }
    check_color("the body stays", &r, 6, -10, puppet_colors[PUPPET_BODY]);
    assert_false(reel_animator_set_track_transform(r.animator, idle, reel_matrix_identity(), NULL));
    assert_false(reel_animator_set_track_transform(r.animator, shot, reel_matrix_at(INFINITY, 0, 1), NULL));
    rig_close(&r);
}

static void test_blended_spawns_move_the_arm_that_is_there(void **state) {
    static const struct {
        const char *blend;
        double weights[2], quarter_turns;
    } cases[] = {{"additive", {1, 0}, 1}, {"additive", {0.5, 0.25}, 0.75}, {"additive", {1, 0.5}, 1.5},
                 {"override", {1, 0}, 1}, {"override", {0.5, 0}, 0.5},     {"override", {0.5, 0.5}, 0.75}};
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "{'clips': {'idle': {'animation': 'idle'}, 'wave': {'animation': 'wave'}}, 'layers': ["
                 "{'name': 'body', 'default_state': 'idle', 'states': [{'name': 'idle', 'clip': 'idle'}]},"
                 "{'name': 'arm', 'blend': '%s', 'parts': ['arm'],"
                 " 'states': [{'name': 'swing', 'clip': 'wave', 'wrap': 'once'}]}]}",
                 cases[i].blend);
        rig r = rig_open(*state, text);
        rig_update(&r, 0);
        uint32_t quads = rig_draw(&r).quad_count;
        for (int n = 0; n < 2 && cases[i].weights[n] > 0; n++) {
            reel_spawn_desc swing = {.state = "swing", .weight = cases[i].weights[n]};
            assert_true(
                reel_animator_set_track_blend(r.animator, reel_animator_spawn(r.animator, &swing, NULL), true, NULL));
        }
        rig_update(&r, 130);
        CHECK_INT("no third arm", rig_draw(&r).quad_count, quads);
        CHECK_NEAR(text, arm_angle(&r), -cases[i].quarter_turns * PUPPET_QUARTER_TURN, 1e-3);
        rig_update(&r, 100);
        CHECK_NEAR("it has ended", arm_angle(&r), 0, 1e-6);
        rig_close(&r);
    }
}

static void test_a_flash_tints_everything_without_a_pass(void **state) {
    rig r = rig_open(*state, NULL);
    rig_update(&r, 0);
    picture plain = rig_picture(&r);
    reel_animator_set_color(r.animator, (reel_color_transform){{0.5f, 1, 1, 1}, {0, 0, 0.2f, 0}});
    check_color("the body", &r, -6, -10, RGB(100, 40, 51));
    CHECK_INT("marks", rig_draw(&r).mark_count, 0);
    reel_animator_set_color(r.animator, reel_color_identity());
    check_picture("undone", &r, plain, 0);

    reel_animator_set_color(r.animator, (reel_color_transform){{0.5f, 1, 1, 1}, {0, 0, 0.2f, 0}});
    reel_animator_cross_fade(r.animator, "wave", 100, NULL);
    rig_update(&r, 50);
    check_color("in a fade", &r, -6, -8, RGB(100, 40, 51));
    reel_animator_play(r.animator, "spell", NULL);
    check_color("through a filter, once", &r, 14, 0, RGB(20, 200, 51));
    rig_close(&r);
}

static void test_a_colour_matrix_on_the_whole_or_on_a_part(void **state) {
    rig r = rig_open(*state, NULL);
    rig_update(&r, 0);
    picture plain = rig_picture(&r);
    assert_true(reel_animator_set_color_matrix(r.animator, swap_red_and_green, NULL));
    reel_animator_set_color(r.animator, (reel_color_transform){{0.5f, 1, 1, 1}, {0}});
    check_color("before the tint", &r, -6, -10, RGB(20, 200, 0));
    reel_animator_set_color(r.animator, reel_color_identity());
    assert_true(reel_animator_set_color_matrix(r.animator, NULL, NULL));

    reel_overrides *overrides = dress(&r);
    assert_true(reel_overrides_color_matrix(overrides, part(&r, "arm"), swap_red_and_green, NULL));
    check_color("the arm", &r, 18, 0, RGB(200, 40, 0));
    check_color("and only the arm", &r, -6, -10, puppet_colors[PUPPET_BODY]);
    reel_animator_cross_fade(r.animator, "step", 100, NULL);
    rig_update(&r, 50);
    check_color("in a fade", &r, 26, 0, RGB(200, 40, 0));
    reel_animator_play(r.animator, "spell", NULL);
    check_color("after its own filter", &r, 14, 0, RGB(200, 40, 0));
    CHECK_INT("both filters", rig_draw(&r).filter_count, 2);
    assert_true(reel_overrides_color_matrix(overrides, part(&r, "arm"), NULL, NULL));
    reel_animator_play(r.animator, "idle", NULL);
    check_picture("undone", &r, plain, 0);
    assert_false(reel_animator_set_color_matrix(r.animator, (const float[20]){INFINITY}, NULL));
    rig_close(&r);
    reel_overrides_destroy(overrides);
}

/* Draws the animator with the sheet, which is 32 by 24, in each of its slots. */
static picture with_sheet(const rig *r, uint32_t want_slots) {
    reel_draw_list *held = reel_draw_list_create(NULL, NULL);
    rig_draw(r);
    uint32_t count;
    reel_draw_list_slots(r->list, &count);
    CHECK_INT("slots", count, want_slots);
    for (uint32_t i = 0; i < count; i++) {
        reel_matrix matrix = reel_draw_list_slots(r->list, &count)[i].matrix;
        reel_pose sheet = {r->movie, reel_movie_find_animation(r->movie, "flat", NULL), .transform = &matrix};
        reel_draw_list_begin(held, &(reel_view){.camera = &r->camera});
        assert_true(reel_pose_draw(&sheet, 1, held) && reel_draw_list_insert(r->list, i, held));
    }
    assert_false(reel_draw_list_insert(r->list, count, held));
    reel_draw_list_destroy(held);
    return rig_render_list(r);
}

static void test_a_slot_lies_between_the_body_and_the_arm(void **state) {
    rig r = rig_open(*state, NULL);
    rig_update(&r, 0);
    reel_overrides *overrides = dress(&r);
    picture plain = rig_picture(&r);
    uint32_t batches = rig_draw(&r).batch_count;
    assert_true(reel_overrides_slot(overrides, part(&r, "arm"), 5, REEL_SLOT_BEHIND, NULL));
    check_picture("an empty slot changes no picture", &r, plain, 0);
    picture p = with_sheet(&r, 1);
    assert_memory_equal(picture_at(&p, -6, -8), puppet_colors[PUPPET_SHEET], 3);
    assert_memory_equal(picture_at(&p, 8, 0), puppet_colors[PUPPET_ARM], 3);

    assert_true(reel_overrides_slot(overrides, part(&r, "arm"), 5, REEL_SLOT_IN_FRONT, NULL));
    reel_animator_set_color(r.animator, (reel_color_transform){{0.5f, 1, 1, 1}, {0}});
    p = with_sheet(&r, 1);
    assert_memory_equal(picture_at(&p, 8, 0), RGB(120, 240, 0), 3);
    reel_animator_set_color(r.animator, reel_color_identity());
    assert_true(reel_overrides_hide(overrides, part(&r, "arm"), true, NULL));
    with_sheet(&r, 1);
    assert_true(reel_overrides_hide(overrides, part(&r, "arm"), false, NULL));

    assert_true(reel_overrides_slot(overrides, part(&r, "arm"), REEL_NONE, REEL_SLOT_BEHIND, NULL));
    with_sheet(&r, 0);
    CHECK_INT("without slots the batches are whole", rig_draw(&r).batch_count, batches);
    rig_close(&r);
    reel_overrides_destroy(overrides);
}

static void test_a_slot_follows_its_part_through_fades_and_out_of_view(void **state) {
    rig r = rig_open(*state, NULL);
    reel_overrides *overrides = dress(&r);
    assert_true(reel_overrides_slot(overrides, part(&r, "arm"), 5, REEL_SLOT_BEHIND, NULL));
    reel_animator_set_transform(r.animator, reel_matrix_at(3, 4, 1));
    for (reel_fade_mode mode = REEL_FADE_POSE; mode <= REEL_FADE_DISSOLVE; mode++) {
        reel_animator_play(r.animator, "idle", NULL);
        rig_switch(&r, (reel_switch_desc){.state = "step", .duration = 100, .mode = mode});
        rig_update(&r, 25);
        with_sheet(&r, mode == REEL_FADE_POSE ? 1 : 2);
        uint32_t count;
        const reel_slot *slots = reel_draw_list_slots(r.list, &count);
        float x = 0;
        for (uint32_t i = 0; i < count; i++) x += slots[i].matrix.tx * slots[i].flat_alpha;
        CHECK_NEAR("in the world", x, 3 + 4, 1e-4);
        CHECK_INT("id", slots[0].id, 5);
    }
    /* A long spear may reach into the view from a hand that is outside it. */
    reel_animator_play(r.animator, "idle", NULL);
    reel_draw_list_begin(r.list, &(reel_view){.visible = {500, 0, 10, 10}});
    assert_true(reel_animator_draw(r.animator, r.list));
    uint32_t count;
    reel_draw_list_slots(r.list, &count);
    CHECK_INT("out of view", count, 1);
    rig_close(&r);
    reel_overrides_destroy(overrides);
}

/* Inserting into the middle must give the very list that drawing in that order does, masks and filters included. */
static void test_inserting_equals_drawing_in_that_order(void **state) {
    rig r = rig_open(*state, NULL);
    reel_overrides *overrides = dress(&r);
    assert_true(reel_overrides_slot(overrides, part(&r, "body"), 1, REEL_SLOT_BEHIND, NULL));
    reel_draw_list *held = reel_draw_list_create(NULL, NULL), *joined = reel_draw_list_create(NULL, NULL);
    reel_matrix places[] = {reel_matrix_at(-9, -9, 1), reel_matrix_at(0, 6, 1), reel_matrix_at(9, 12, 1)};
    reel_pose spell = {r.movie, reel_movie_find_animation(r.movie, "spell", NULL), .transform = &places[0]};
    reel_animator_play(r.animator, "wave", NULL);
    reel_animator_set_transform(r.animator, reel_matrix_at(20, 0, 1));

    rig_begin(&r);
    for (int i = 0; i < 3; i++) {
        spell.transform = &places[i];
        if (i == 2) reel_animator_draw(r.animator, r.list);
        reel_pose_draw(&spell, 1, r.list);
    }
    picture want = rig_render_list(&r);

    reel_draw_list_begin(joined, &(reel_view){.camera = &r.camera});
    reel_animator_draw(r.animator, joined);
    reel_pose_draw(&spell, 1, joined);
    rig_begin(&r);
    spell.transform = &places[0];
    reel_pose_draw(&spell, 1, r.list);
    assert_true(reel_draw_list_append(r.list, joined));
    reel_draw_list_begin(held, &(reel_view){.camera = &r.camera});
    spell.transform = &places[1];
    reel_pose_draw(&spell, 1, held);
    assert_true(reel_draw_list_insert(r.list, 0, held));
    picture got = rig_render_list(&r);
    CHECK_INT("the same picture", picture_compare(&got, &want).most, 0);

    reel_draw_list_destroy(held);
    reel_draw_list_destroy(joined);
    rig_close(&r);
    reel_overrides_destroy(overrides);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_spawn_has_a_transform_of_its_own),
        cmocka_unit_test(test_blended_spawns_move_the_arm_that_is_there),
        cmocka_unit_test(test_a_flash_tints_everything_without_a_pass),
        cmocka_unit_test(test_a_colour_matrix_on_the_whole_or_on_a_part),
        cmocka_unit_test(test_a_slot_lies_between_the_body_and_the_arm),
        cmocka_unit_test(test_a_slot_follows_its_part_through_fades_and_out_of_view),
        cmocka_unit_test(test_inserting_equals_drawing_in_that_order),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
