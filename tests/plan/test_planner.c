/* The planner without a GPU: the promises of reel/plan.h on random lists, and the bound of each thing that it keeps. */
#include "cpu/random_scene.h"
#include "reel/plan.h"
#include "support/check.h"

enum { WIDTH = 200, HEIGHT = 150, MOST_SURFACES = 4096 };

static random_scene scene;
static const reel_filter blur = {REEL_FILTER_BLUR, .passes = 1, .blur_x = 3, .blur_y = 3};

static reel_render_plan plan_for(reel_planner *planner, reel_render_target target) {
    reel_render_plan plan;
    reel_error err;
    CHECK_OK(reel_planner_plan(planner, scene.list, &target, &plan, &err), err);
    return plan;
}

static reel_render_plan plan_in(reel_planner *planner, int32_t width, int32_t height) {
    return plan_for(planner, (reel_render_target){.box = {0, 0, width, height}});
}

static void add_quad(reel_rect rect, reel_blend blend) {
    float right = rect.x + rect.width, bottom = rect.y + rect.height;
    *reel_draw_quads(scene.list, scene.textures[1], blend, 0, 1) = (reel_quad){
        {{rect.x, rect.y}, {right, rect.y}, {right, bottom}, {rect.x, bottom}}, 0, 0, 1, 1, reel_color_identity()};
}

static void add_blurred(reel_rect rect) {
    reel_draw_begin_group(scene.list, REEL_BLEND_NORMAL, NULL);
    reel_draw_filter(scene.list, &blur, NULL);
    add_quad(rect, REEL_BLEND_NORMAL);
    reel_draw_end(scene.list);
}

static uint64_t surface_bytes(const reel_render_plan *plan) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < plan->surface_count; i++)
        bytes += 4ull * plan->surfaces[i].width * plan->surfaces[i].height;
    return bytes;
}

static void check_draw(const char *row, const reel_planner_desc *desc, const reel_render_plan *plan,
                       const reel_render_pass *pass, const reel_render_draw *draw, const bool *is_written) {
    CHECK(row, draw->item_count > 0 && draw->first_item + draw->item_count <= plan->item_count);
    CHECK(row, !desc->basic_blending || draw->blending <= REEL_BLENDING_OVER);
    CHECK(row, (draw->shader == REEL_SHADER_BLEND) == !reel_box_is_empty(draw->backdrop));
    CHECK(row, desc->max_pages != 1 || (draw->shader != REEL_SHADER_PAGES && !draw->pages[1]));
    for (int i = 0; i < REEL_PLAN_SOURCES; i++) {
        uint32_t surface = draw->surfaces[i];
        if (surface == REEL_NONE) continue;
        CHECK(row, surface != pass->surface && surface < plan->surface_count && plan->surfaces[surface].width > 0);
        CHECK(row, surface == 0 ? !desc->no_cache : is_written[surface]);
    }
}

static void check_promises(const char *row, const reel_planner_desc *desc, const reel_render_plan *plan) {
    bool is_written[MOST_SURFACES] = {0};
    CHECK(row, plan->surface_count <= MOST_SURFACES);
    for (uint32_t index = 0; index < plan->pass_count; index++) {
        const reel_render_pass *pass = &plan->passes[index];
        for (uint32_t i = 0; i < pass->draw_count; i++) {
            check_draw(row, desc, plan, pass, &plan->draws[pass->first_draw + i], is_written);
        }
        if (pass->surface == REEL_NONE) {
            CHECK(row, !desc->single_pass || pass + 1 == plan->passes + plan->pass_count);
            continue;
        }
        CHECK(row, !desc->single_pass || (!is_written[pass->surface] && pass->start != REEL_START_COPY));
        CHECK(row, (pass->start == REEL_START_KEEP) == (pass->surface == 0));
        reel_render_surface size = plan->surfaces[pass->surface];
        CHECK(row,
              reel_box_width(pass->box) <= (int32_t)size.width && reel_box_height(pass->box) <= (int32_t)size.height);
        is_written[pass->surface] = true;
    }
}

static void test_promises_on_random_lists(void **state) {
    (void)state;
    static const struct {
        const char *name;
        reel_planner_desc desc;
    } hosts[] = {
        {"default", {0}},
        {"a small GPU", {.max_side = 256, .max_pages = 1, .cache_side = 128}},
        {"a scene graph", {.basic_blending = true, .single_pass = true}},
        {"no cache", {.single_pass = true, .no_cache = true, .max_pages = 1}},
    };
    for (size_t i = 0; i < REEL_COUNT(hosts); i++) {
        reel_planner *planner = reel_planner_create(&hosts[i].desc, NULL);
        uint32_t planned = 0;
        for (uint32_t frame = 0; frame < 1200; frame++) {
            scene.is_hostile = frame >= 600;
            scene_build(&scene, frame / 2);
            reel_render_target target = {.box = {-20, -10, WIDTH, HEIGHT}, .opaque = frame % 8 < 2};
            reel_render_plan plan;
            reel_error err;
            bool ok = reel_planner_plan(planner, scene.list, &target, &plan, &err);
            CHECK(hosts[i].name, ok || (err.status == REEL_OVER_LIMIT && plan.pass_count == 0));
            check_promises(hosts[i].name, &hosts[i].desc, &plan);
            planned += ok;
        }
        CHECK(hosts[i].name, planned > 1100);
        reel_planner_destroy(planner);
    }
    scene.is_hostile = false;
}

static void test_what_shares_a_draw(void **state) {
    (void)state;
    static const struct {
        const char *name;
        reel_blend blend;
        float spacing;
        bool opaque;
        uint32_t draws, copies;
    } cases[] = {
        {"Add, apart", REEL_BLEND_ADD, 64, false, 2, 0},
        {"Add, overlapping", REEL_BLEND_ADD, 8, false, 20, 0},
        {"Add, overlapping on an opaque target", REEL_BLEND_ADD, 8, true, 1, 0},
        {"Lighten, apart", REEL_BLEND_LIGHTEN, 64, false, 2, 1},
        {"Lighten, overlapping", REEL_BLEND_LIGHTEN, 8, false, 20, 10},
    };
    reel_planner *planner = reel_planner_create(NULL, NULL);
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_draw_list_begin(scene.list, NULL);
        for (int n = 0; n < 20; n++) {
            int character = n / 2;
            add_quad((reel_rect){(float)character * cases[i].spacing, 0, 40, 40},
                     n % 2 ? cases[i].blend : REEL_BLEND_NORMAL);
        }
        reel_render_plan plan =
            plan_for(planner, (reel_render_target){.box = {0, 0, 700, 40}, .opaque = cases[i].opaque});
        uint32_t copies = 0;
        for (uint32_t d = 0; d < plan.draw_count; d++) copies += plan.draws[d].shader == REEL_SHADER_BLEND;
        CHECK_INT(cases[i].name, plan.draw_count, cases[i].draws);
        CHECK_INT(cases[i].name, copies, cases[i].copies);
        CHECK_INT(cases[i].name, surface_bytes(&plan), 0);
    }
    reel_planner_destroy(planner);
}

static void test_splits(void **state) {
    (void)state;
    reel_draw_list_begin(scene.list, NULL);
    add_quad((reel_rect){0, 0, 10, 10}, REEL_BLEND_NORMAL);
    reel_draw_begin_group(scene.list, REEL_BLEND_LAYER, NULL);
    add_quad((reel_rect){20, 0, 10, 10}, REEL_BLEND_NORMAL);
    add_quad((reel_rect){20, 0, 10, 10}, REEL_BLEND_ADD);
    reel_draw_end(scene.list);
    add_quad((reel_rect){40, 0, 10, 10}, REEL_BLEND_NORMAL);
    reel_planner *planner = reel_planner_create(NULL, NULL);
    /* Before everything, before the group, inside it, and after everything. */
    reel_render_plan plan = plan_for(planner, (reel_render_target){{0, 0, 50, 10}, false, (uint32_t[]){0, 1, 2, 4}, 4});
    const reel_render_pass *last = &plan.passes[plan.pass_count - 1];
    CHECK_INT("draws", last->draw_count, 3);
    for (uint32_t i = 0; i < 3; i++) CHECK_INT("sections", plan.draws[last->first_draw + i].section, i + 1);
    reel_planner_destroy(planner);
}

static void test_what_the_cache_finds(void **state) {
    (void)state;
    static const struct {
        const char *name;
        reel_rect rect;
        bool forgets;
        uint32_t hits;
    } frames[] = {
        {"new, but for its twin", {10.25f, 10, 30, 30}, false, 1},
        {"unchanged", {10.25f, 10, 30, 30}, false, 2},
        {"moved by whole pixels", {17.25f, 40, 30, 30}, false, 2},
        {"moved by part of a pixel", {17.5f, 40, 30, 30}, false, 1},
        {"scaled", {17.5f, 40, 31, 30}, false, 1},
        {"as at first", {10.25f, 10, 30, 30}, false, 2},
        {"forgotten", {10.25f, 10, 30, 30}, true, 1},
    };
    reel_planner *planner = reel_planner_create(NULL, NULL);
    for (size_t i = 0; i < REEL_COUNT(frames); i++) {
        reel_rect rect = frames[i].rect;
        reel_draw_list_begin(scene.list, NULL);
        add_blurred(rect);
        add_blurred((reel_rect){rect.x + 100, rect.y, rect.width, rect.height});
        if (frames[i].forgets) reel_planner_forget(planner);
        reel_render_plan plan = plan_in(planner, WIDTH, HEIGHT);
        CHECK_INT(frames[i].name, plan.cache_hits, frames[i].hits);
        CHECK_INT(frames[i].name, plan.pass_count, frames[i].hits == 2 ? 1 : 5);
    }
    reel_planner_destroy(planner);
}

/* Each of the `count` pictures is unlike all others of any `generation`. */
static void add_unlike_pictures(uint32_t count, float side, uint32_t generation) {
    reel_draw_list_begin(scene.list, NULL);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = generation * count + i;
        float x = (float)(number % 128) / 128, y = (float)(number / 128 % 128) / 128, more = (float)(number >> 14) / 64;
        add_blurred((reel_rect){10 + x, 10 + y, side + more, side});
    }
}

static void test_the_cache_is_bounded(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint32_t cache_side, count;
        float side;
        uint32_t full_side, least_hits, most_hits;
    } cases[] = {
        {"it grows to hold them all", 0, 200, 90, 2048, 200, 200},
        {"more pixels than it holds", 0, 600, 90, 2048, 400, 2048 * 2048 / (92 * 92)},
        {"more pictures than it holds", 0, 9000, 2, 2048, 8192, 8192},
        {"a small one", 100, 9, 40, 100, 4, 4},
        {"a picture of over a quarter", 100, 1, 60, 0, 0, 0},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_planner *planner = reel_planner_create(&(reel_planner_desc){.cache_side = cases[i].cache_side}, NULL);
        /* New pictures then take the place of the old. */
        for (uint32_t generation = 0; generation < 2; generation++) {
            add_unlike_pictures(cases[i].count, cases[i].side, generation);
            reel_render_plan plan;
            for (int frame = 0; frame < 5; frame++) plan = plan_in(planner, WIDTH, HEIGHT);
            CHECK_INT(cases[i].name, plan.surfaces[0].width, cases[i].full_side);
            CHECK(cases[i].name, plan.cache_hits >= cases[i].least_hits && plan.cache_hits <= cases[i].most_hits);
        }
        reel_planner_destroy(planner);
    }
}

static void test_surfaces_are_bounded(void **state) {
    (void)state;
    reel_planner *planner = reel_planner_create(NULL, NULL),
                 *single = reel_planner_create(&(reel_planner_desc){.single_pass = true}, NULL);
    reel_render_target target = {.box = {0, 0, 2000, 2000}};
    reel_render_plan plan;
    reel_error err;
    /* Together these would take 14 GiB, whether they are drawn on the target or in a group. */
    for (int in_group = 0; in_group < 2; in_group++) {
        reel_draw_list_begin(scene.list, NULL);
        if (in_group) reel_draw_begin_group(scene.list, REEL_BLEND_LAYER, NULL);
        for (int i = 0; i < 300; i++) add_blurred((reel_rect){0, 0, 2000, 2000});
        plan = plan_for(planner, target);
        CHECK("in rounds", surface_bytes(&plan) <= 128 << 20);
        CHECK("all at once", !reel_planner_plan(single, scene.list, &target, &plan, &err));
        CHECK_CONTAINS("all at once", err.message, "more than the limit of 1024 MiB");
    }
    target.box.x1 = 5000;
    reel_draw_list_begin(scene.list, NULL);
    add_blurred((reel_rect){0, 0, 5000, 10});
    CHECK("too wide", !reel_planner_plan(single, scene.list, &target, &plan, &err));
    CHECK_CONTAINS("too wide", err.message, "larger than the limit of 4096 a side");

    add_unlike_pictures(1, 10, 0);
    for (int frame = 0; frame < 300; frame++) plan = plan_in(planner, WIDTH, HEIGHT);
    CHECK_INT("only the cache is still used", surface_bytes(&plan), 512 * 512 * 4);
    reel_draw_list_begin(scene.list, NULL);
    for (int frame = 0; frame < 300; frame++) plan = plan_in(planner, WIDTH, HEIGHT);
    CHECK_INT("nothing is", surface_bytes(&plan), 0);
    add_unlike_pictures(1, 10, 0);
    CHECK_INT("the cache went with its surface", plan_in(planner, WIDTH, HEIGHT).cache_hits, 0);
    reel_planner_destroy(single);
    reel_planner_destroy(planner);
}

static void test_the_table_is_bounded(void **state) {
    (void)state;
    reel_planner *planner = reel_planner_create(&(reel_planner_desc){.max_side = 64, .no_cache = true}, NULL);
    for (int kinds = 64; kinds <= 65; kinds++) {
        reel_draw_list_begin(scene.list, NULL);
        for (int i = 0; i < 200; i++) {
            reel_draw_begin_group(scene.list, REEL_BLEND_NORMAL, NULL);
            reel_filter glow = {REEL_FILTER_GRADIENT_GLOW, .strength = 1, .value_count = 5};
            reel_draw_filter(scene.list, &glow, (float[]){0, (float)(i % kinds), 0, 0, 255});
            add_quad((reel_rect){0, 0, 4, 4}, REEL_BLEND_NORMAL);
            reel_draw_end(scene.list);
        }
        reel_render_plan plan;
        reel_error err;
        bool ok = reel_planner_plan(planner, scene.list, &(reel_render_target){.box = {0, 0, 9, 9}}, &plan, &err);
        CHECK_INT("equal gradients share a row", plan.table_rows, kinds == 64 ? 64 : 0);
        if (!ok) CHECK_CONTAINS("one too many", err.message, "the limit of 64 table rows");
    }
    reel_planner_destroy(planner);
}

static void test_memory(void **state) {
    (void)state;
    const reel_render_target target = {.box = {0, 0, WIDTH, HEIGHT}};
    reel_render_plan plan;
    for (uint32_t seed = 0; seed < 20; seed++) {
        scene_build(&scene, seed);
        for (size_t fail_at = 1, calls = 1; fail_at <= calls; fail_at++) {
            test_heap heap = {.fail_at = fail_at};
            reel_error err = {0};
            reel_planner *planner =
                reel_planner_create(&(reel_planner_desc){.allocator = test_heap_allocator(&heap)}, &err);
            bool ok = planner && reel_planner_plan(planner, scene.list, &target, &plan, &err);
            CHECK("a refused allocation", ok ? heap.calls < fail_at : err.status == REEL_NO_MEMORY);
            calls += !ok;
            if (planner) plan_for(planner, target);
            size_t before = heap.calls;
            if (planner) plan_for(planner, target);
            CHECK_INT("a steady state", heap.calls, before);
            reel_planner_destroy(planner);
            CHECK_INT("destroyed", heap.blocks, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_promises_on_random_lists),
        cmocka_unit_test(test_what_shares_a_draw),
        cmocka_unit_test(test_splits),
        cmocka_unit_test(test_what_the_cache_finds),
        cmocka_unit_test(test_the_cache_is_bounded),
        cmocka_unit_test(test_surfaces_are_bounded),
        cmocka_unit_test(test_the_table_is_bounded),
        cmocka_unit_test(test_memory),
    };
    if (!scene_open(&scene, WIDTH, HEIGHT)) return 1;
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    scene_close(&scene);
    return failed;
}
