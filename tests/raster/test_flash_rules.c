/* Small rules of Flash Player that show in a picture. Each is the smallest form of a fault met in a real file. */
#include "movie/movie.h"
#include "shot.h"

/* A red square that moves 25 px to the right on each of its frames. */
static uint16_t add_mover(test_swf *swf, uint32_t frames) {
    uint16_t square = test_swf_rect(swf, 0, 0, 20, 20, RED);
    test_swf_begin_sprite(swf);
    for (uint32_t i = 0; i < frames; i++)
        showing(swf, (test_place){.id = i ? 0 : square, .matrix = reel_matrix_at(25.0f * i, 0, 1)});
    return test_swf_end_sprite(swf);
}

static uint16_t add_wrapper(test_swf *swf, test_place inner) {
    test_swf_begin_sprite(swf);
    showing(swf, inner);
    return test_swf_end_sprite(swf);
}

static void check_frame(const char *row, test_swf *swf, uint32_t frame, const spot *spots, int tolerance) {
    converted c = convert(swf, (reel_convert_desc){.whole_movie = true});
    shot s = shoot_frame(&c, frame);
    check_spots(row, &s, spots, tolerance);
    converted_free(&c);
}

static const reel_color_transform MORE_ALPHA = {{1, 1, 1, 1}, {0, 0, 0, 1}};
static const reel_color_transform DARKER = {{1, 1, 1, 1}, {-128 / 255.0f, 0, -128 / 255.0f, 0}};

static uint16_t add_gradient(test_swf *swf) {
    test_fill ramp = test_linear((reel_point){0, 0}, RED, (reel_point){100, 0}, BLUE);
    return test_swf_shape(swf, &ramp, NULL, "R 0 0 100 100");
}

static void test_colours_are_transformed_before_drawing(void **state) {
    (void)state;
    for (int depth = 0; depth < 3; depth++) {
        test_swf *swf = test_swf_create(NULL);
        uint16_t id = test_swf_rect(swf, 10, 20, 60, 0.25f, BLACK);
        for (int i = 0; i < depth; i++) id = add_wrapper(swf, (test_place){.id = id});
        check_frame("a thin bar", showing(swf, (test_place){.id = id, .color = MORE_ALPHA}), 0,
                    SPOTS({40, 20, 0x00000040}), 3);

        swf = test_swf_create(NULL);
        id = add_gradient(swf);
        for (int i = 0; i < depth; i++) id = add_wrapper(swf, (test_place){.id = id});
        showing(swf, (test_place){.id = id});
        check_frame("a gradient", showing(swf, (test_place){.color = DARKER}), 1,
                    SPOTS({50, 50, 0x400040ff}, {0, 50, 0x7f0000ff}), 3);
    }
}

static void test_which_keys_get_a_copy(void **state) {
    (void)state;
    static const struct {
        const char *name;
        float offsets[5], fades[5];
        uint32_t symbols;
    } cases[] = {
        {"nothing is clamped", {0, 0, 0, 0, 0}, {1, 1, 1, 1, 1}, 1},
        {"too little is clamped to see", {-0.1f, -0.1f, -0.1f, -0.1f, -0.1f}, {1, 1, 1, 1, 1}, 1},
        {"one copy serves a fade", {-0.5f, -0.5f, -0.5f, -0.5f, -0.5f}, {1, 0.8f, 0.6f, 0.4f, 0.2f}, 2},
        {"a flash", {0, -0.5f, -0.5f, 0, 0}, {1, 1, 1, 1, 1}, 2},
        {"a tween", {-0.3f, -0.4f, -0.5f, -0.6f, -0.7f}, {1, 1, 1, 1, 1}, 1},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        uint16_t id = add_gradient(swf);
        for (int frame = 0; frame < 5; frame++) {
            float offset = cases[i].offsets[frame];
            showing(swf, (test_place){.id = frame ? 0 : id,
                                      .color = {{1, 1, 1, cases[i].fades[frame]}, {offset, 0, offset, 0}}});
        }
        converted c = convert(swf, (reel_convert_desc){0});
        const reel_movie_data *data = &c.conversion->data;
        CHECK_INT(cases[i].name, data->symbols.count, cases[i].symbols);
        for (uint32_t k = 0; k < data->keys.count; k++) {
            const reel_key *key = &data->keys.items[k];
            const reel_color_transform *color = &data->styles.items[key->style].color;
            CHECK_INT(cases[i].name, reel_symbol_origin(data, key->symbol), 0);
            CHECK_NEAR(cases[i].name, color->multiply[3], cases[i].fades[key->start], 0.01);
            CHECK_NEAR(cases[i].name, color->add[0], key->symbol ? 0 : cases[i].offsets[key->start], 0.01);
        }
        converted_free(&c);
    }
}

static void test_a_copy_of_a_clip_plays_and_is_written(void **state) {
    (void)state;
    for (reel_bundle_form form = REEL_BUNDLE_JSON; form <= REEL_BUNDLE_BINARY; form++) {
        test_swf *swf = test_swf_create(NULL);
        uint16_t gradient = add_gradient(swf), clip = test_swf_begin_sprite(swf);
        showing(swf, (test_place){.id = gradient});
        showing(swf, (test_place){.matrix = reel_matrix_at(20, 0, 1)});
        test_swf_end_sprite(swf);
        converted c =
            convert(showing(swf, (test_place){.id = clip, .color = DARKER}), (reel_convert_desc){.form = form});
        shot s = shoot_frame(&c, 1);
        check_spots("moved", &s, SPOTS({70, 50, 0x400040ff}, {10, 50, CLEAR}), 3);

        reel_error err;
        test_path folder = test_scratch_path("copies");
        CHECK_OK(reel_conversion_write(c.conversion, folder.text, NULL, &err), err);
        reel_movie *movie = reel_movie_load(folder.text, NULL, &err);
        CHECK_OK(movie, err);
        CHECK_INT("the sprite's copy", reel_symbol_origin(&movie->data, 2), 1);
        CHECK_INT("the shape's copy", reel_symbol_origin(&movie->data, 3), 0);
        reel_movie_destroy(movie);
        converted_free(&c);
    }
}

static void test_a_sprite_without_an_end_does_not_loop(void **state) {
    (void)state;
    for (int ended = 0; ended < 2; ended++) {
        test_swf *swf = test_swf_create(NULL);
        test_swf_rect(swf, 0, 0, 20, 20, RED);
        /* Two frames: PlaceObject2 and ShowFrame, then RemoveObject2 and ShowFrame, then End. */
        static const uint8_t tags[] = {2, 0, 0x85, 6, 2, 1, 0, 1, 0, 0x40, 0, 2, 7, 1, 0, 0x40, 0, 0, 0};
        uint16_t clip = test_swf_define(swf, SWF_TAG_SPRITE, (reel_bytes){tags, sizeof tags - (ended ? 0 : 2)});
        check_frame("end", showing(swf, (test_place){.id = clip}), 2, SPOTS({10, 10, ended ? RED : CLEAR}), 0);
    }
}

static void test_replacing_does_nothing_to_a_clip(void **state) {
    (void)state;
    for (int wrapped = 0; wrapped < 2; wrapped++) {
        test_swf *swf = test_swf_create(NULL);
        uint16_t red = test_swf_rect(swf, 0, 0, 20, 20, RED), blue = test_swf_rect(swf, 0, 0, 20, 20, BLUE);
        if (wrapped) red = add_wrapper(swf, (test_place){.id = red});
        if (wrapped) blue = add_wrapper(swf, (test_place){.id = blue});
        showing(swf, (test_place){.id = red});
        showing(swf, (test_place){.id = blue, .replace = true, .matrix = reel_matrix_at(30, 0, 1)});
        check_frame("replaced", swf, 1, SPOTS({40, 10, wrapped ? RED : BLUE}), 0);
    }
}

static void test_a_clip_with_the_same_id_and_ratio_survives_a_rewind(void **state) {
    (void)state;
    /* A clip is placed on frame 0 and again on frame 1, of three. `shown` is its frame on each tick. */
    static const struct {
        const char *name;
        uint16_t ratios[2];
        bool other_clip, by_goto, nested;
        uint32_t shown[7];
    } cases[] = {
        {"no ratio", {0, 0}, .shown = {0, 0, 1, 2, 0, 1, 2}},
        {"one ratio", {65535, 65535}, .shown = {0, 0, 1, 2, 0, 1, 2}},
        {"inside a clip", {7, 7}, .nested = true, .shown = {0, 0, 1, 2, 0, 1, 2}},
        {"by a goto", {0, 0}, .by_goto = true, .shown = {0, 0, 1, 2, 0, 1, 2}},
        {"as Animate writes it", {0, 1}, .shown = {0, 0, 1, 0, 0, 1, 0}},
        {"another clip", {0, 0}, .other_clip = true, .shown = {0, 0, 1, 0, 0, 1, 0}},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        uint16_t first = add_mover(swf, 5), second = cases[i].other_clip ? add_mover(swf, 5) : first;
        if (cases[i].nested) test_swf_begin_sprite(swf);
        showing(swf, (test_place){.id = first, .ratio = cases[i].ratios[0]});
        test_swf_remove(swf, 1);
        showing(swf, (test_place){.id = second, .ratio = cases[i].ratios[1]});
        test_swf_show(swf, 1);
        if (cases[i].by_goto) {
            test_swf_goto(swf, 0, true);
            test_swf_show(swf, 1);
        }
        if (cases[i].nested) showing(swf, (test_place){.id = test_swf_end_sprite(swf)});
        converted c = convert(swf, (reel_convert_desc){.whole_movie = true});
        for (uint32_t tick = 0; tick < REEL_COUNT(cases[i].shown); tick++) {
            shot s = shoot_frame(&c, tick);
            check_spots(cases[i].name, &s, SPOTS({10 + 25 * (int)cases[i].shown[tick], 10, RED}), 0);
        }
        converted_free(&c);
    }
}

static void test_the_visible_byte_counts_from_swf_11(void **state) {
    (void)state;
    for (uint8_t version = 10; version <= 11; version++) {
        test_swf *swf = test_swf_create(&(test_swf_desc){.version = version});
        showing(swf, (test_place){.id = add_mover(swf, 1), .hide = true});
        check_frame("visible", swf, 0, SPOTS({10, 10, version == 10 ? RED : CLEAR}), 0);
    }
}

static void test_a_fill_may_span_any_length_of_its_bitmap(void **state) {
    (void)state;
    static const struct {
        const char *name;
        float scale, offset;
        bool clipped;
        uint32_t left, right;
    } cases[] = {
        {"40,000 texels, repeated", 1 / 400.0f, 0, false, 0x800080ff, 0x800080ff},
        {"millions of texels, repeated", 1 / 40000.0f, 0, false, 0x800080ff, 0x800080ff},
        {"40,000 texels, clipped", 1 / 400.0f, 50, true, RED, BLUE},
        {"far to the right of a clipped one", 1, -40000, true, BLUE, BLUE},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        uint16_t bitmap = test_swf_bitmap(swf, (test_bitmap){2, 1, (uint32_t[]){RED, BLUE}, .opaque = true});
        test_fill fill = {SWF_FILL_BITMAP, .matrix = {cases[i].scale, 0, 0, 1, cases[i].offset, 0}, .bitmap = bitmap,
                          .clipped = cases[i].clipped};
        showing(swf, (test_place){.id = test_swf_shape(swf, &fill, NULL, "R 0 0 100 20")});
        check_frame(cases[i].name, swf, 0, SPOTS({10, 10, cases[i].left}, {95, 10, cases[i].right}), 24);
    }
}

static void test_a_button_has_a_colour_for_each_record(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    test_place white = {.depth = 1, .id = test_swf_rect(swf, 0, 0, 20, 20, WHITE)};
    uint16_t button = test_swf_button(swf, 1, white, white);
    /* The over state comes first, and keeps only red. The up state keeps only blue. */
    test_swf_tag(swf, SWF_TAG_BUTTON_COLOR, TEST_BYTES((uint8_t)button, 0, 0x69, 0, 0, 0, 0, 0x68, 0, 0, 0x10, 0));
    check_frame("button", showing(swf, (test_place){.id = button}), 0, SPOTS({10, 10, BLUE}), 0);
}

#define CODE(text) \
    { text, sizeof text - 1 }
#define STRING(size, text) "\x96" size "\0\0" text "\0"
#define FALSE_ "\x96\2\0\5\0"
#define TRUE_ "\x96\2\0\5\1"
#define SEVEN "\x96\5\0\7\7\0\0\0"
#define VISIBLE STRING("\12", "_visible")
#define WALL STRING("\6", "wall")
#define THIS STRING("\6", "this") "\x1c"

/* A room with a red "wall" at the left, and a blue floor at the right that has no name. Its frames are left open. */
static void begin_room(test_swf *swf) {
    uint16_t wall = add_mover(swf, 1), floor = test_swf_rect(swf, 50, 0, 20, 20, BLUE);
    test_swf_begin_sprite(swf);
    test_swf_place(swf, (test_place){.depth = 1, .id = wall, .name = "wall"});
    test_swf_place(swf, (test_place){.depth = 2, .id = floor});
}

static void check_room(const char *row, test_swf *swf, uint32_t frame, bool wall, bool floor) {
    test_swf_show(swf, 1);
    showing(swf, (test_place){.id = test_swf_end_sprite(swf), .name = "room"});
    check_frame(row, swf, frame, SPOTS({10, 10, wall ? RED : CLEAR}, {60, 10, floor ? BLUE : CLEAR}), 0);
}

static void test_a_script_hides_its_clip_or_a_child(void **state) {
    (void)state;
    static const struct {
        const char *name;
        reel_bytes code;
        bool wall, floor;
    } cases[] = {
        {"setProperty of itself", CODE(STRING("\2", "") SEVEN FALSE_ "\x23"), false, false},
        {"setProperty of a child", CODE(WALL SEVEN FALSE_ "\x23"), false, true},
        {"_visible", CODE(VISIBLE FALSE_ "\x1d"), false, false},
        {"a path", CODE(STRING("\17", "wall._visible") FALSE_ "\x1d"), false, true},
        {"this._visible", CODE(THIS VISIBLE FALSE_ "\x4f"), false, false},
        {"wall._visible", CODE(WALL "\x1c" VISIBLE FALSE_ "\x4f"), false, true},
        {"this.wall._visible", CODE(THIS WALL "\x4e" VISIBLE FALSE_ "\x4f"), false, true},
        {"shown again", CODE(VISIBLE FALSE_ "\x1d" VISIBLE TRUE_ "\x1d"), true, true},
        {"another property", CODE(THIS STRING("\11", "enabled") FALSE_ "\x4f"), true, true},
        {"a variable's value", CODE(VISIBLE WALL "\x1c\x1d"), true, true},
        {"the parent's", CODE(STRING("\11", "_parent") "\x1c" VISIBLE FALSE_ "\x4f"), true, true},
        {"a child's child", CODE(WALL "\x1c" WALL "\x4e" VISIBLE FALSE_ "\x4f"), true, true},
        {"under a condition", CODE(WALL "\x1c\x9d\2\0\23\0" VISIBLE FALSE_ "\x1d"), true, true},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        begin_room(swf);
        test_swf_code(swf, cases[i].code);
        check_room(cases[i].name, swf, 0, cases[i].wall, cases[i].floor);
    }
    for (int i = 0; i < 4; i++) {
        test_swf *swf = test_swf_create(&(test_swf_desc){.as3 = true});
        begin_room(swf);
        uint8_t wall = (uint8_t)test_swf_abc_string(swf, "wall"),
                visible = (uint8_t)test_swf_abc_string(swf, "visible");
        bool child = i & 1;
        reel_bytes code =
            child ? TEST_BYTES(0xd0, 0x66, wall, 0x27, 0x61, visible) : TEST_BYTES(0x5e, visible, 0x27, 0x68, visible);
        (i & 2 ? test_swf_constructor_code : test_swf_code)(swf, code);
        check_room("ActionScript 3", swf, 0, false, child);
    }
}

static void test_hiding_lasts_from_its_frame(void **state) {
    (void)state;
    /* The wall goes on frame 1 and is back on 2. The room hides on 3, and on 5 jumps to 6, which is not hidden. */
    static const bool shown[][2] = {{true, true},   {false, true},  {true, true},
                                    {false, false}, {false, false}, {true, true}};
    for (uint32_t tick = 0; tick < REEL_COUNT(shown); tick++) {
        test_swf *swf = test_swf_create(NULL);
        begin_room(swf);
        test_swf_show(swf, 1);
        test_swf_code(swf, (reel_bytes)CODE(WALL SEVEN FALSE_ "\x23"));
        test_swf_show(swf, 1);
        test_swf_code(swf, (reel_bytes)CODE(WALL SEVEN TRUE_ "\x23"));
        test_swf_show(swf, 1);
        test_swf_code(swf, (reel_bytes)CODE(VISIBLE FALSE_ "\x1d"));
        test_swf_show(swf, 2);
        test_swf_goto(swf, 6, false);
        test_swf_show(swf, 1);
        check_room("frame", swf, tick, shown[tick][0], shown[tick][1]);
    }
}

static void test_an_instance_hides_itself_on_loading(void **state) {
    (void)state;
    /* PlaceObject2 with one clip action, for the load event and then for a mouse press. */
    uint8_t tag[] = "\x82\1\0\2\0\0\0\1\0\0\0\1\0\0\0\24\0\0\0" VISIBLE FALSE_ "\x1d\0\0\0\0";
    for (int on_load = 0; on_load < 2; on_load++) {
        test_swf *swf = test_swf_create(NULL);
        add_mover(swf, 1);
        tag[11] = on_load ? 0x01 : 0x20;
        test_swf_tag(swf, SWF_TAG_PLACE2, (reel_bytes){tag, sizeof tag});
        test_swf_show(swf, 1);
        check_frame("clip action", swf, 0, SPOTS({10, 10, on_load ? CLEAR : RED}), 0);
    }
}

static void test_an_exported_bitmap_is_drawn_by_its_name(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    test_swf_export(swf, test_swf_bitmap(swf, (test_bitmap){2, 2, (uint32_t[]){RED, RED, RED, BLUE}, .opaque = true}),
                    "chair");
    test_swf_bitmap(swf, (test_bitmap){1, 1, (uint32_t[]){GREEN}, .opaque = true});
    test_swf_show(swf, 1);
    converted c = convert(swf, (reel_convert_desc){0});
    CHECK_INT("only that one", c.summary.images, 1);
    reel_pose pose = {c.movie, reel_movie_find_animation(c.movie, "chair", NULL), .root = REEL_ROOT_KEEP};
    shot s = shoot_pose(pose, reel_matrix_identity());
    check_spots("chair", &s, SPOTS({1, 0, RED}, {1, 1, BLUE}, {2, 2, CLEAR}), 0);
    converted_free(&c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_colours_are_transformed_before_drawing),
        cmocka_unit_test(test_which_keys_get_a_copy),
        cmocka_unit_test(test_a_copy_of_a_clip_plays_and_is_written),
        cmocka_unit_test(test_a_sprite_without_an_end_does_not_loop),
        cmocka_unit_test(test_replacing_does_nothing_to_a_clip),
        cmocka_unit_test(test_a_clip_with_the_same_id_and_ratio_survives_a_rewind),
        cmocka_unit_test(test_the_visible_byte_counts_from_swf_11),
        cmocka_unit_test(test_a_fill_may_span_any_length_of_its_bitmap),
        cmocka_unit_test(test_a_button_has_a_colour_for_each_record),
        cmocka_unit_test(test_a_script_hides_its_clip_or_a_child),
        cmocka_unit_test(test_hiding_lasts_from_its_frame),
        cmocka_unit_test(test_an_instance_hides_itself_on_loading),
        cmocka_unit_test(test_an_exported_bitmap_is_drawn_by_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
