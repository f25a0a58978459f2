/* What keeps textures small: tiles for flat and smooth areas, shared morph ratios and the warning; and padding. */
#include "raster/shot.h"
#include "reel/image.h"
#include "reel/plan.h"
#include "reel/player.h"

enum { KIB = 1024, MIB = 1024 * 1024 };

typedef enum art { FLAT, DISC, FRAME, GLOW, RAMP } art;

static test_swf *large(art kind, test_place place) {
    test_swf *swf = test_swf_create(NULL);
    test_fill fill = test_solid(0xff8020c0);
    if (kind == GLOW) fill = test_radial((reel_point){400, 300}, 300, 0xffff80ff, 0xff000000);
    if (kind == RAMP) fill = test_linear((reel_point){0, 0}, RED, (reel_point){700, 500}, BLUE);
    test_stroke line = {.width = 3, .fill = fill};
    const char *path = kind == DISC || kind == GLOW ? "E 400 300 400 300" : "R 0.3 0 800 600.5";
    place.id = test_swf_shape(swf, kind == FRAME ? NULL : &fill, kind == FRAME ? &line : NULL, "%s", path);
    return showing(swf, place);
}

static reel_rect bounds_of(const reel_movie *movie) {
    reel_player *player = reel_player_create(movie, &(reel_player_desc){.root = REEL_ROOT_KEEP}, NULL);
    reel_rect bounds = reel_player_bounds(player);
    reel_player_destroy(player);
    return bounds;
}

static void test_tiles_look_like_the_whole_image(void **state) {
    (void)state;
    static const struct {
        const char *name;
        art kind;
        uint32_t most_kib, most_images;
    } cases[] = {
        {"flat", FLAT, 100, 16},   {"a disc", DISC, 700, 40}, {"a frame", FRAME, 100, 16},
        {"a glow", GLOW, 300, 40}, {"a ramp", RAMP, 600, 40},
    };
    /* Enlarged, an outline along a whole image's side is cut off sharply, where among tiles it is as soft as any other.
     * Far below full size, a tile's edge cuts the filter short. */
    static const struct {
        reel_matrix camera;
        int most;
    } views[] = {
        {{1, 0, 0, 1, 20, 20}, 3},
        {{1, 0, 0, 1, -80.5f, -40.25f}, 3},
        {{0.8f, 0.6f, -0.6f, 0.8f, 30, -460}, 5},
        {{3, 0, 0, 3, -2350, -850}, 255 / 3},
        {{0.4f, 0.1f, -0.1f, 0.4f, 20, 5}, 8},
        {{0.11f, 0.02f, -0.02f, 0.11f, 10, 5}, 48},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        converted tiled = convert(large(cases[i].kind, (test_place){0}), (reel_convert_desc){0});
        converted whole = convert(large(cases[i].kind, (test_place){0}),
                                  (reel_convert_desc){.loose_images = true, .fit = REEL_FIT_AUTO});
        CHECK_INT(cases[i].name, whole.summary.images, 1);
        CHECK_NEAR(cases[i].name, (double)tiled.summary.texture_bytes / KIB, 0, cases[i].most_kib);
        CHECK(cases[i].name, tiled.conversion->data.images.count <= cases[i].most_images);
        for (size_t v = 0; v < REEL_COUNT(views); v++) {
            shot got = shoot_pose(pose_at(tiled.movie, 0), views[v].camera);
            shot want = shoot_pose(pose_at(whole.movie, 0), views[v].camera);
            CHECK_NEAR(cases[i].name, shot_distance(&got, &want), 0, views[v].most);
        }
        reel_rect got = bounds_of(tiled.movie), want = bounds_of(whole.movie);
        CHECK(cases[i].name,
              got.x == want.x && got.y == want.y && got.width == want.width && got.height == want.height);
        converted_free(&whole);
        converted_free(&tiled);
    }
}

static void test_tiles_blend_as_one_picture(void **state) {
    (void)state;
    converted c = convert(large(DISC, (test_place){.blend = REEL_BLEND_LIGHTEN}), (reel_convert_desc){0});
    reel_draw_list *list = list_of(pose_at(c.movie, 0), reel_matrix_identity());
    reel_draw_data data = reel_draw_list_data(list);
    CHECK("tiles in a group", data.quad_count > 1 && data.mark_count == 2 && data.marks[0].blend == REEL_BLEND_LIGHTEN);
    CHECK_INT("for quads only", data.batches[0].flat_blend, REEL_BLEND_LIGHTEN);
    reel_draw_list_destroy(list);
    converted_free(&c);
}

static test_swf *morphing(const char *end, uint32_t end_color, uint32_t frames) {
    test_swf *swf = test_swf_create(NULL);
    test_fill from = test_solid(RED), to = test_solid(end_color);
    uint16_t id =
        test_swf_morph(swf, (test_morph){.start = "R 10 10 40 40", .end = end, .start_fill = &from, .end_fill = &to});
    for (uint32_t i = 0; i < frames; i++) {
        showing(swf,
                (test_place){.id = i == 0 ? id : 0, .ratio = (uint16_t)(65535 * i / (frames - 1)), .set_ratio = true});
    }
    return swf;
}

static void test_ratios_that_look_alike_share_a_picture(void **state) {
    (void)state;
    static const struct {
        const char *name, *end;
        uint32_t color, least, most;
    } cases[] = {
        {"it grows by two pixels", "R 10 10 42 40", RED, 8, 16},
        {"it grows by half a pixel a frame", "R 10 10 90 40", RED, 100, 100},
        {"it darkens a little", "R 10 10 40 40", 0xe00000ff, 15, 20},
        {"it turns blue", "R 10 10 40 40", BLUE, 100, 100},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        converted shared = convert(morphing(cases[i].end, cases[i].color, 100), (reel_convert_desc){0});
        converted each =
            convert(morphing(cases[i].end, cases[i].color, 100), (reel_convert_desc){.fit = REEL_FIT_NONE});
        uint32_t count = shared.conversion->data.variants.count;
        CHECK(cases[i].name, count >= cases[i].least && count <= cases[i].most);
        for (uint32_t frame = 0; frame < 100; frame += 3) {
            shot got = shoot_frame(&shared, frame), want = shoot_frame(&each, frame);
            CHECK_NEAR(cases[i].name, shot_distance(&got, &want), 0, frame == 0 || frame == 99 ? 0 : 255 / 4);
        }
        converted_free(&each);
        converted_free(&shared);
    }
}

static void test_a_flat_wipe_is_small(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    test_fill fill = test_solid(RED);
    uint16_t id = test_swf_morph(
        swf, (test_morph){.start = "R 0 0 800 600", .end = "M 0 0 L 800 0 L 700 600 L 100 600 Z", .start_fill = &fill});
    for (uint32_t i = 0; i < 60; i++)
        showing(swf, (test_place){.id = i == 0 ? id : 0, .ratio = (uint16_t)(1110 * i), .set_ratio = true});
    converted c = convert(swf, (reel_convert_desc){0});
    CHECK("110 MiB as whole images", c.summary.texture_bytes <= 16 * MIB);
    CHECK_STR("no warning", c.warnings.text, "");
    converted_free(&c);
}

static void test_a_large_bundle_is_warned_of(void **state) {
    (void)state;
    for (int has_budget = 0; has_budget < 2; has_budget++) {
        reel_convert_desc desc = {.scale = 16, .fit = REEL_FIT_NONE, .max_texels = has_budget ? 1 << 26 : 0};
        converted c = convert(morphing("R 10 10 90 40", RED, 28), desc);
        CHECK("large", c.summary.texture_bytes > 64 * MIB);
        CHECK_INT("warnings", c.warnings.count, !has_budget);
        if (!has_budget)
            CHECK_CONTAINS("what takes the room", c.warnings.text, "id 1 takes 71.1 MiB in 28 morph ratios");
        converted_free(&c);
    }
}

static void test_padding(void **state) {
    (void)state;
    static const struct {
        uint32_t padding, levels;
        reel_bundle_form form;
    } cases[] = {
        {0, 1, REEL_BUNDLE_JSON}, {2, 2, REEL_BUNDLE_JSON}, {7, 3, REEL_BUNDLE_BINARY}, {8, 4, REEL_BUNDLE_JSON}};
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        converted c = convert(morphing("R 10 10 90 40", BLUE, 9),
                              (reel_convert_desc){.padding = cases[i].padding, .form = cases[i].form});
        reel_error err;
        test_path folder = test_scratch_path("padded");
        CHECK_OK(reel_conversion_write(c.conversion, folder.text, NULL, &err), err);
        reel_movie *loaded = reel_image_load_movie(folder.text, NULL, &err);
        CHECK_OK(loaded, err);
        CHECK_INT("levels", reel_render_mip_levels(reel_movie_page(loaded, 0)), cases[i].levels);
        reel_movie_destroy(loaded);

        /* Around each image is nothing but its own colour, without alpha. */
        const reel_pixels *page = c.conversion->pages;
        int32_t padding = cases[i].padding ? (int32_t)cases[i].padding : 1;
        for (uint32_t n = 0; n < c.conversion->data.images.count; n++) {
            const reel_image *image = &c.conversion->data.images.items[n];
            const uint8_t *corner = page->data + image->y * page->stride + 4 * (size_t)image->x;
            CHECK("on the page", image->x >= padding && image->y >= padding);
            for (int32_t y = -padding; y < image->height + padding; y++) {
                for (int32_t x = -padding; x < image->width + padding; x++) {
                    const uint8_t *texel = corner + y * (ptrdiff_t)page->stride + 4 * (ptrdiff_t)x;
                    if (x >= 0 && y >= 0 && x < image->width && y < image->height) continue;
                    CHECK("padding", texel[3] == 0 && abs(texel[0] - corner[0]) <= 4 && abs(texel[2] - corner[2]) <= 4);
                }
            }
        }
        converted_free(&c);
    }
    test_swf *swf = morphing("R 10 10 90 40", BLUE, 2);
    reel_error err;
    CHECK("too much", !reel_convert(test_swf_finish(swf), &(reel_convert_desc){.padding = 9, .page_size = 32}, &err));
    CHECK_CONTAINS("too much", err.message, "a quarter of the page size");
    test_swf_destroy(swf);
}

static void test_tiles_keep_their_bounds_in_a_bundle(void **state) {
    (void)state;
    for (reel_bundle_form form = REEL_BUNDLE_JSON; form <= REEL_BUNDLE_BINARY; form++) {
        converted c = convert(large(DISC, (test_place){0}), (reel_convert_desc){.form = form});
        reel_error err;
        test_path folder = test_scratch_path("tiled");
        CHECK_OK(reel_conversion_write(c.conversion, folder.text, NULL, &err), err);
        reel_movie *loaded = reel_image_load_movie(folder.text, NULL, &err);
        CHECK_OK(loaded, err);
        CHECK("bounds", bounds_of(loaded).x == 0 && bounds_of(loaded).width == 800);
        reel_matrix camera = reel_matrix_at(0, 0, 0.12f);
        shot got = shoot_pose(pose_at(loaded, 0), camera), want = shoot_pose(pose_at(c.movie, 0), camera);
        CHECK_INT("the same picture", shot_distance(&got, &want), 0);
        reel_movie_destroy(loaded);
        converted_free(&c);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_tiles_look_like_the_whole_image),
        cmocka_unit_test(test_tiles_blend_as_one_picture),
        cmocka_unit_test(test_tiles_keep_their_bounds_in_a_bundle),
        cmocka_unit_test(test_ratios_that_look_alike_share_a_picture),
        cmocka_unit_test(test_a_flat_wipe_is_small),
        cmocka_unit_test(test_a_large_bundle_is_warned_of),
        cmocka_unit_test(test_padding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
