/* Which images a conversion makes, how large, and how they lie on pages. */
#include "convert/pack.h"
#include "raster/shot.h"

static const reel_image *image_at(const converted *c, uint32_t index) {
    CHECK("image", index < c->conversion->data.images.count);
    return &c->conversion->data.images.items[index];
}

static void test_resolution(void **state) {
    (void)state;
    static const struct {
        const char *name;
        reel_point placed;
        reel_convert_desc desc;
        uint32_t width, height;
        bool bitmap;
    } cases[] = {
        {"as it is", {1, 1}, {0}, 40, 20, false},
        {"enlarged", {5, 5}, {0}, 200, 100, false},
        {"reduced", {0.25f, 0.25f}, {0}, 10, 5, false},
        {"stretched and mirrored", {-4, 1}, {0}, 160, 20, false},
        {"--scale multiplies", {5, 5}, {.scale = 2}, 400, 200, false},
        {"fitting stops at 2048", {200, 1}, {0}, 2048, 20, false},
        {"--fit none", {5, 5}, {.fit = REEL_FIT_NONE}, 40, 20, false},
        {"--fit none --scale 1.5", {5, 5}, {.fit = REEL_FIT_NONE, .scale = 1.5}, 60, 30, false},
        {"--images does not fit", {5, 5}, {.loose_images = true}, 40, 20, false},
        {"unless it is asked to", {5, 5}, {.loose_images = true, .fit = REEL_FIT_AUTO}, 200, 100, false},
        {"nor does Godot", {5, 5}, {.form = REEL_BUNDLE_GODOT}, 40, 20, false},
        {"a bitmap gains nothing", {5, 5}, {0}, 40, 20, true},
        {"a bitmap is kept if it is nearly whole", {0.75f, 0.75f}, {0}, 40, 20, true},
        {"a bitmap is reduced", {0.25f, 0.25f}, {0}, 10, 5, true},
    };
    uint32_t pixels[40 * 20];
    for (size_t i = 0; i < REEL_COUNT(pixels); i++) pixels[i] = RED;
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        uint16_t id = cases[i].bitmap ? test_swf_bitmap(swf, (test_bitmap){40, 20, .pixels = pixels})
                                      : test_swf_rect(swf, 0, 0, 40, 20, RED);
        showing(swf, (test_place){.id = id, .matrix = {.a = cases[i].placed.x, .d = cases[i].placed.y}});
        converted c = convert(swf, cases[i].desc);
        CHECK_INT(cases[i].name, image_at(&c, 0)->width, cases[i].width);
        CHECK_INT(cases[i].name, image_at(&c, 0)->height, cases[i].height);
        CHECK_NEAR(cases[i].name, image_at(&c, 0)->rect.width, 40, 1e-3);
        converted_free(&c);
    }
}

static void test_fitting_multiplies_down_the_tree_and_takes_the_largest(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    uint16_t box = test_swf_rect(swf, 0, 0, 10, 10, RED), clip = test_swf_begin_sprite(swf);
    showing(swf, (test_place){.id = box});
    showing(swf, (test_place){.matrix = reel_matrix_at(0, 0, 3)});
    test_swf_end_sprite(swf);
    converted c =
        convert(showing(swf, (test_place){.id = clip, .matrix = {0, 2, -2, 0, 0, 0}}), (reel_convert_desc){0});
    CHECK_INT("one image", c.summary.images, 1);
    CHECK_INT("six times", image_at(&c, 0)->width, 60);
    converted_free(&c);
}

static void test_repeats_and_pruning(void **state) {
    (void)state;
    for (int prune = 0; prune < 2; prune++) {
        test_swf *swf = test_swf_create(NULL);
        test_swf_rect(swf, 0, 0, 20, 20, GREEN);
        test_swf_place(swf, (test_place){.depth = 2, .id = test_swf_rect(swf, 0, 0, 20, 20, RED)});
        converted c = convert(showing(swf, (test_place){.id = test_swf_rect(swf, 50, 50, 20, 20, RED)}),
                              (reel_convert_desc){.prune = prune});
        CHECK_INT("images", c.summary.images, prune ? 1 : 2);
        shot s = shoot_frame(&c, 0);
        check_spots("each in its place", &s, SPOTS({19, 19, RED}, {50, 50, RED}, {30, 30, CLEAR}), 0);
        converted_free(&c);
    }
}

static void test_no_foreign_colour(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    uint16_t red = test_swf_shape(swf, &(test_fill){.color = RED}, NULL, "R 0 0 40 40 E 20 20 10 10");
    test_swf_rect(swf, 0, 0, 40, 40, GREEN);
    converted c = convert(showing(swf, (test_place){.id = red}), (reel_convert_desc){0});
    CHECK_INT("one page", c.summary.pages, 1);
    shot s = shoot_pose(pose_at(c.movie, 0), reel_matrix_at(10.5f, 10.5f, 0.37f));
    CHECK_NEAR("drawn", ink_of(&s), (1600 - M_PI * 100) * 0.37 * 0.37, 4);
    for (int at = 0; at < SHOT_SIDE * SHOT_SIDE; at++)
        CHECK_INT("green", s.pixels[at / SHOT_SIDE][at % SHOT_SIDE][1], 0);

    /* An engine that filters straight alpha reads the hole and the ring too. */
    const reel_image *image = image_at(&c, 0);
    const reel_pixels *page = c.conversion->pages;
    for (int y = image->y - 1; y <= image->y + image->height; y++) {
        for (int x = image->x - 1; x <= image->x + image->width; x++)
            CHECK("bled", memcmp(page->data + y * page->stride + 4 * (size_t)x, "\xff\0\0", 3) == 0);
    }
    converted_free(&c);
}

static void test_shapes_wider_than_a_page(void **state) {
    (void)state;
    static const struct {
        const char *name;
        float width;
        reel_convert_desc desc;
        uint32_t split, reduced;
    } cases[] = {
        {"2046", 2046, {.page_size = 2048}, 0, 0},
        {"2047", 2047, {.page_size = 2048}, 1, 0},
        {"2048", 2048, {.page_size = 2048}, 1, 0},
        {"5000", 5000, {.page_size = 2048}, 1, 0},
        {"5000 for Godot, which has no tiles", 5000, {.page_size = 2048, .form = REEL_BUNDLE_GODOT}, 0, 1},
        {"20000, past the limit on a side", 20000, {.page_size = 2048}, 1, 1},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        converted c =
            convert(showing(swf, (test_place){.id = test_swf_rect(swf, 0, 0, cases[i].width, 12, RED)}), cases[i].desc);
        CHECK_INT(cases[i].name, c.summary.split, cases[i].split);
        CHECK_INT(cases[i].name, c.summary.reduced, cases[i].reduced);
        CHECK_INT(cases[i].name, c.warnings.count, cases[i].reduced);
        for (uint32_t page = 0; page < c.summary.pages; page++)
            CHECK(cases[i].name, c.conversion->pages[page].width <= 2048);
        for (int left = 4; left < (int)cases[i].width - 4; left += SHOT_SIDE) {
            shot s = shoot_pose(pose_at(c.movie, 0), reel_matrix_at(0.3f - (float)left, 0, 1));
            for (int x = 0; x < SHOT_SIDE && left + x < (int)cases[i].width - 4; x++)
                CHECK_INT(cases[i].name, s.pixels[6][x][3], 255);
        }
        converted_free(&c);
    }
}

static test_swf *create_discs(void) {
    test_swf *swf = test_swf_create(NULL);
    for (uint16_t i = 1; i <= 20; i++) {
        uint16_t disc = test_swf_shape(swf, &(test_fill){.color = RED}, NULL, "E 50 50 %d %d", 20 + i, 20 + i);
        test_swf_place(swf, (test_place){.depth = i, .id = disc});
    }
    test_swf_show(swf, 1);
    return swf;
}

static void test_a_budget_scales_down(void **state) {
    (void)state;
    static const uint64_t budgets[] = {1000000, 60000, 10000};
    for (size_t i = 0; i < REEL_COUNT(budgets); i++) {
        converted c = convert(create_discs(), (reel_convert_desc){.max_texels = budgets[i]});
        uint64_t texels = c.summary.texture_bytes / 4;
        CHECK("within it", texels <= budgets[i]);
        CHECK("and no smaller than need be", i == 0 ? c.summary.budget_scale == 1 : texels > budgets[i] * 8 / 10);
        shot s = shoot_frame(&c, 0);
        CHECK_NEAR("the same size as shown", ink_of(&s), M_PI * 1600, 200);
        converted_free(&c);
    }
}

static void test_bad_options(void **state) {
    (void)state;
    static const struct {
        reel_convert_desc desc;
        const char *message;
    } cases[] = {
        {{.scale = -1}, "the scale must be"},
        {{.scale = NAN}, "the scale must be"},
        {{.page_size = 8}, "the page size is 8"},
        {{.page_size = 20000}, "the limit on an image's side"},
        {{.anchor = REEL_ANCHOR_POINT, .anchor_point = {INFINITY, 0}}, "the anchor"},
        {{.max_texels = 10}, "even at their smallest, and the budget is 10"},
    };
    test_swf *swf = create_discs();
    reel_bytes file = test_swf_finish(swf);
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_error err;
        CHECK(cases[i].message, !reel_convert(file, &cases[i].desc, &err));
        CHECK_CONTAINS("refusal", err.message, cases[i].message);
    }
    test_swf_destroy(swf);
}

static bool overlap(const reel_packed_rect *a, const reel_packed_rect *b) {
    return a->page == b->page && a->x < b->x + b->width && b->x < a->x + a->width && a->y < b->y + b->height &&
           b->y < a->y + a->height;
}

static void test_packed_rectangles_never_overlap(void **state) {
    (void)state;
    enum { COUNT = 400 };
    for (uint64_t seed = 1; seed <= 20; seed++) {
        test_random random = {seed};
        uint32_t page_size = 50 + test_random_below(&random, 900);
        reel_packed_rect slots[COUNT];
        for (int i = 0; i < COUNT; i++)
            slots[i] =
                (reel_packed_rect){3 + test_random_below(&random, 48), .height = 3 + test_random_below(&random, 48)};
        reel_page_sizes pages = {0};
        CHECK("packed", reel_pack(slots, COUNT, page_size, &pages));
        for (const reel_packed_rect *slot = slots; slot < slots + COUNT; slot++) {
            reel_page_size page = pages.items[slot->page];
            CHECK("page size", page.width <= page_size && page.height <= page_size);
            CHECK("on its page", slot->x + slot->width <= page.width && slot->y + slot->height <= page.height);
            for (const reel_packed_rect *other = slots; other < slot; other++) CHECK("apart", !overlap(slot, other));
        }
        REEL_ARRAY_FREE(NULL, &pages);
    }
}

static void test_silhouettes(void **state) {
    (void)state;
    static const struct {
        const char *name, *path;
        uint32_t color, upper, lower;
    } cases[] = {
        {"solid", "M 0 0 L 80 0 L 80 80 L 0 80 L 0 0", RED, 0, 0},
        {"see-through", "M 0 0 L 80 0 L 80 80 L 0 80 L 0 0", RED - 0x80, UINT32_MAX, UINT32_MAX},
        {"an L", "M 0 0 L 20 0 L 20 70 L 80 70 L 80 80 L 0 80 L 0 0", RED, 0xfcfcfcfc, 0x00fcfcfc},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        uint16_t id = test_swf_shape(swf, &(test_fill){.color = cases[i].color}, NULL, "%s", cases[i].path);
        converted c = convert(showing(swf, (test_place){.id = id}), (reel_convert_desc){0});
        CHECK_INT(cases[i].name, c.conversion->data.variants.items[0].holes[0], cases[i].upper);
        CHECK_INT(cases[i].name, c.conversion->data.variants.items[0].holes[1], cases[i].lower);
        converted_free(&c);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_resolution),
        cmocka_unit_test(test_fitting_multiplies_down_the_tree_and_takes_the_largest),
        cmocka_unit_test(test_repeats_and_pruning),
        cmocka_unit_test(test_no_foreign_colour),
        cmocka_unit_test(test_shapes_wider_than_a_page),
        cmocka_unit_test(test_a_budget_scales_down),
        cmocka_unit_test(test_silhouettes),
        cmocka_unit_test(test_bad_options),
        cmocka_unit_test(test_packed_rectangles_never_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
