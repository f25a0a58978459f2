/* Blended poses: they hold together, depend only on the calls that change state, and are the same on every machine. */
#include "../animator/rig.h"
#include "draw/draw_list.h"
#include "random_movie.h"

static uint64_t add_to_hash(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
    return hash;
}

static uint64_t add_picture_to_hash(uint64_t hash, const reel_draw_list *list, reel_rect bounds) {
    hash = add_to_hash(hash, list->quads.items, list->quads.count * sizeof(reel_quad));
    hash = add_to_hash(hash, list->marks.items, list->marks.count * sizeof(reel_mark));
    hash = add_to_hash(hash, list->filters.items, list->filters.count * sizeof(reel_filter));
    return add_to_hash(hash, &bounds, sizeof bounds);
}

static uint64_t add_animator_to_hash(uint64_t hash, const rig *r) {
    rig_draw(r);
    return add_picture_to_hash(hash, r->list, reel_animator_bounds(r->animator));
}

#define CLIPS(a, b, c) \
    "'clips': {'a': {'animation': '" a "'}, 'b': {'animation': '" b "'}, 'c': {'animation': '" c "'}}"
#define TWO_LAYERS(a, b, c) \
    "{" CLIPS(a, b, c) ", 'layers': [" \
                       " {'name': 'low', 'default_state': 'a', " STATES "}, {'name': 'high', 'weight': 0.5, " STATES \
                       "}]}"
#define STATES "'states': [{'name': 'a', 'clip': 'a'}, {'name': 'b', 'clip': 'b'}, {'name': 'c', 'clip': 'c'}]"

/* One frame of a game that now and then starts a fade, which often interrupts another. */
static void play_random_frame(random_recipe *recipe, const rig *r, bool uses_both_layers) {
    if (random_one_in(recipe, 5)) {
        reel_switch_desc fade = {.state = (const char *[]){"a", "b", "c"}[test_random_below(&recipe->random, 3)]};
        fade.layer = uses_both_layers && random_one_in(recipe, 3) ? "high" : "low";
        fade.duration = random_float(recipe, 50, 400);
        fade.offset = random_float(recipe, 0, 0.9);
        fade.mode = (reel_fade_mode)(test_random_below(&recipe->random, 5) % 3);
        rig_switch(r, fade);
    }
    rig_update(r, 23);
}

/* Replays and lockstep games need the same bits from every compiler and processor. */
static void test_every_machine_gives_the_same_bits(void **state) {
    (void)state;
    uint64_t poses = 0xcbf29ce484222325, fades = poses;
    for (uint32_t seed = 0; seed < 200; seed++) {
        random_recipe recipe = {{seed}, .effects = seed % 4 > 0, .oddities = true, .more_animations = 3};
        reel_movie *movie = random_movie(&recipe);
        CHECK("precompute", reel_movie_precompute(movie, seed % 2 ? REEL_DEFAULT_PRECOMPUTE_BYTES : 0, NULL));
        rig r = rig_open(movie, TWO_LAYERS("a", "b", "c"));
        for (int i = 0; i < 10; i++) {
            reel_matrix transform = i % 2 ? random_matrix(&recipe) : reel_matrix_at(3, 4, 1.5f);
            reel_pose pose = random_pose(&recipe, movie);
            pose.transform = &transform;
            reel_draw_list_begin(r.list, NULL);
            CHECK("draw", reel_pose_draw(&pose, 1, r.list));
            poses = add_picture_to_hash(poses, r.list, reel_pose_bounds(&pose));
        }
        reel_animator_set_smooth(r.animator, seed % 3 == 0);
        for (int frame = 0; frame < 20; frame++) {
            play_random_frame(&recipe, &r, seed % 5 == 0);
            fades = add_animator_to_hash(fades, &r);
        }
        rig_close(&r);
        reel_movie_destroy(movie);
    }
    CHECK_INT("poses", poses >> 32, 4216647560);
    CHECK_INT("fades", fades >> 32, 2729241126);
}

static void test_drawing_changes_no_later_picture(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 300; seed++) {
        random_recipe recipe = {{seed}, .effects = seed % 2, .oddities = seed % 3 == 0, .more_animations = 3};
        reel_movie *movie = random_movie(&recipe);
        CHECK("precompute", reel_movie_precompute(movie, seed % 4 ? REEL_DEFAULT_PRECOMPUTE_BYTES : 0, NULL));
        random_recipe same = recipe;
        rig watched = rig_open(movie, TWO_LAYERS("a", "b", "c")),
            unwatched = rig_open(movie, TWO_LAYERS("a", "b", "c"));
        reel_animator_set_smooth(watched.animator, seed % 5 < 2);
        reel_animator_set_smooth(unwatched.animator, seed % 5 < 2);
        for (uint32_t frame = 1; frame <= 36; frame++) {
            play_random_frame(&recipe, &watched, seed % 3 == 1);
            play_random_frame(&same, &unwatched, seed % 3 == 1);
            reel_animator_hit(watched.animator, (reel_point){0, 0}, &(reel_hit){0});
            uint64_t hash = add_animator_to_hash(0, &watched);
            if (frame % 9 == 0 && hash != add_animator_to_hash(0, &unwatched)) FAIL("seed %u, frame %u", seed, frame);
        }
        rig_close(&watched);
        rig_close(&unwatched);
        reel_movie_destroy(movie);
    }
}

static void test_the_row_cache_keeps_a_fade(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 1000; seed++) {
        reel_movie *movies[2];
        reel_overrides *overrides[2];
        random_recipe recipes[2];
        rig rigs[2];
        for (int cached = 0; cached < 2; cached++) {
            recipes[cached] =
                (random_recipe){{seed}, .effects = seed % 7 > 2, .slots = seed % 11 > 3, .more_animations = 3};
            movies[cached] = random_movie(&recipes[cached]);
            CHECK("precompute",
                  reel_movie_precompute(movies[cached], cached ? REEL_DEFAULT_PRECOMPUTE_BYTES : 0, NULL));
            overrides[cached] = create_random_overrides(movies[cached], seed);
            rigs[cached] = rig_open(movies[cached], TWO_LAYERS("a", "b", "c"));
            CHECK("overrides", reel_animator_set_overrides(rigs[cached].animator, overrides[cached], NULL));
            reel_animator_set_smooth(rigs[cached].animator, seed % 13 < 4);
        }
        for (uint32_t frame = 0; frame < 20; frame++) {
            char row[64];
            snprintf(row, sizeof row, "seed %u, frame %u", seed, frame);
            for (int cached = 0; cached < 2; cached++) {
                const reel_movie_data *data = &movies[cached]->data;
                if (frame >= 8 && frame - 8 < data->labels.count)
                    reel_overrides_skin(overrides[cached], NULL,
                                        reel_movie_string(data, data->labels.items[frame - 8].name), NULL);
                play_random_frame(&recipes[cached], &rigs[cached], false);
                rig_draw(&rigs[cached]);
            }
            check_same_quads(row, rigs[1].list, rigs[0].list);
        }
        for (int cached = 0; cached < 2; cached++) {
            rig_close(&rigs[cached]);
            reel_overrides_destroy(overrides[cached]);
            reel_movie_destroy(movies[cached]);
        }
    }
}

/* Animations "a", "b" and "c", in stage coordinates. */
static reel_movie *three_poses(const test_timeline poses[3]) {
    reel_movie_builder builder;
    begin_letters(&builder);
    for (int i = 0; i < 3; i++) {
        test_timeline pose = poses[i];
        pose.name = (const char *[]){"a", "b", "c"}[i];
        pose.frame_count = 50;
        test_add_animation(&builder, pose);
    }
    test_add_animation(&builder, PAIR);
    return test_movie_finish(&builder);
}

static void fade_to(const rig *r, const char *state, reel_fade_mode mode, double duration, double played) {
    rig_switch(r, (reel_switch_desc){.state = state, .duration = duration, .mode = mode});
    rig_update(r, played);
}

static void test_what_has_no_partner(void **state) {
    (void)state;
    static const reel_color_transform faint = {{1, 1, 1, 0.25f}, {0}};
    const struct {
        const char *name;
        test_timeline from, to;
        const char *halfway;
    } cases[] = {
        {"a head that is another drawing stays on its neck", STILL({1, .symbol = A}, {2, B, .y = -9}),
         STILL({1, A, .x = 40}, {2, C, .x = 40, .y = -9}), "A@20,0 B@20,-9 C@20,-9"},
        {"a hat rides on that head", STILL({1, .symbol = A}, {2, B, .y = -9}, {3, D, .y = -18}), STILL({1, A, .x = 40}),
         "A@20,0 B@20,-9 D@20,-18"},
        {"what touches nothing stays", STILL({1, .symbol = A}, {2, B, .y = -30}), STILL({1, A, .x = 40}),
         "A@20,0 B@0,-30"},
        {"a solid part does not pair with a faint copy", STILL({1, .symbol = A}, {2, B, .y = -30}),
         STILL({1, .symbol = A}, {2, B, .x = 40, .y = -30, .color = &faint}), "A B@0,-30 B@40,-30*0.25"},
    };
    EACH_ROW(i, cases) {
        reel_movie *movie = three_poses((test_timeline[]){cases[i].from, cases[i].to, PAIR});
        rig r = rig_open(movie, NULL);
        r.camera = reel_matrix_identity();
        fade_to(&r, "a", REEL_FADE_POSE, 0, 0);
        fade_to(&r, "b", REEL_FADE_POSE, 100, 50);
        rig_draw(&r);
        CHECK_STR(cases[i].name, describe_list(r.list).text, cases[i].halfway);
        rig_close(&r);
        reel_movie_destroy(movie);
    }
}

static void test_a_rider_keeps_its_size(void **state) {
    (void)state;
    const struct {
        const char *name;
        uint32_t carriers;
        float growth, rider_scale;
    } cases[] = {
        {"a backdrop, behind a body whose parts overlap", 14, 2, 4},
        {"a body, on a ring of light that bursts", 1, 19, 1},
    };
    EACH_ROW(i, cases) {
        test_key from[15] = {{1, B, .matrix = reel_matrix_at(0, 0, cases[i].rider_scale)}}, to[14];
        for (uint32_t k = 0; k < cases[i].carriers; k++) {
            from[k + 1] = (test_key){k + 2, .symbol = A};
            to[k] = (test_key){k + 2, A, .matrix = reel_matrix_at(0, 0, cases[i].growth)};
        }
        reel_movie *movie = three_poses((test_timeline[]){
            {.keys = from, .key_count = cases[i].carriers + 1}, {.keys = to, .key_count = cases[i].carriers}, PAIR});
        rig r = rig_open(movie, NULL);
        r.camera = reel_matrix_identity();
        fade_to(&r, "a", REEL_FADE_POSE, 0, 0);
        fade_to(&r, "b", REEL_FADE_POSE, 100, 50);
        const reel_point *corners = rig_draw(&r).quads->corners;
        CHECK_NEAR(cases[i].name, (corners[1].x - corners[0].x) / SQUARE, cases[i].rider_scale, 0.2);
        rig_close(&r);
        reel_movie_destroy(movie);
    }
}

static void test_a_layer_s_part_does_not_pair_with_a_mask(void **state) {
    (void)state;
    reel_movie *movie = three_poses((test_timeline[]){
        STILL({1, A, .name = "arm"}), STILL({1, A, .x = 100, .clip_depth = 2}, {2, B, .x = 100}), PAIR});
    rig r = rig_open(movie, "{" CLIPS("a", "b", "c") ", 'layers': [{'name': 'low', " STATES "},"
                                                     " {'name': 'high', 'parts': ['arm'], " STATES "}]}");
    r.camera = reel_matrix_identity();
    fade_to(&r, "a", REEL_FADE_POSE, 0, 0);
    fade_to(&r, "b", REEL_FADE_POSE, 100, 50);
    CHECK_NEAR("the arm stays", rig_draw(&r).quads->corners[0].x, 0, 1e-3);
    rig_close(&r);
    reel_movie_destroy(movie);
}

/* A leaves a tiny clip, and halfway there a third pose takes it back in as the clip grows. */
static void test_a_tiny_clip_flings_nothing_away(void **state) {
    (void)state;
    reel_movie_builder builder;
    begin_letters(&builder);
    uint32_t full = test_add_sprite(&builder, PAIR), rest = test_add_sprite(&builder, STILL({1, B, .x = 1}));
    reel_matrix tiny = reel_matrix_at(0, 0, 0.01f);
    test_add_animation(&builder, (test_timeline){"a", 50, TEST_KEYS({1, full, .matrix = tiny, .name = "bud"})});
    test_add_animation(
        &builder, (test_timeline){
                      "b", 50, TEST_KEYS({1, rest, .matrix = tiny, .name = "bud"}, {2, A, .matrix = tiny, .x = 100})});
    test_add_animation(&builder, (test_timeline){"c", 50, TEST_KEYS({1, full, .name = "bud"})});
    reel_movie *movie = test_movie_finish(&builder);
    rig r = rig_open(movie, NULL);
    fade_to(&r, "a", REEL_FADE_POSE, 0, 0);
    fade_to(&r, "b", REEL_FADE_POSE, 100, 40);
    fade_to(&r, "c", REEL_FADE_POSE, 100, 50);
    CHECK("it stays between its poses", reel_animator_bounds(r.animator).width < 110);
    rig_close(&r);
    reel_movie_destroy(movie);
}

static void test_an_interrupted_fade_turns_the_short_way(void **state) {
    (void)state;
    const float degree = 3.14159265f / 180;
    reel_matrix turns[3];
    EACH_ROW(i, turns)
    turns[i] = reel_matrix_compose((reel_point){0}, (float[]){0, 170, 190}[i] * degree, (reel_point){1, 1});
    reel_movie *movie = three_poses((test_timeline[]){
        STILL({1, A, .matrix = turns[0]}), STILL({1, A, .matrix = turns[1]}), STILL({1, A, .matrix = turns[2]})});
    rig r = rig_open(movie, NULL);
    fade_to(&r, "a", REEL_FADE_AUTO, 0, 0);
    fade_to(&r, "b", REEL_FADE_AUTO, 400, 360);
    fade_to(&r, "c", REEL_FADE_AUTO, 400, 0);
    for (int step = 0; step <= 10; step++, rig_update(&r, 40)) {
        const reel_point *corners = rig_draw(&r).quads[0].corners;
        float angle = 180 + atan2f(corners[0].y - corners[1].y, corners[0].x - corners[1].x) / degree;
        CHECK("from 153 degrees to 190", angle > 152.9f && angle < 190.1f);
    }
    rig_close(&r);
    reel_movie_destroy(movie);
}

static bool note_visit(void *user, const reel_part_info *info) {
    char *text = user;
    snprintf(text + strlen(text), 64 - strlen(text), "%s@%g ", info->name, info->matrix.tx);
    return true;
}

static void test_questions_see_the_blend(void **state) {
    (void)state;
    reel_movie *movie = three_poses((test_timeline[]){STILL({1, A, .name = "body"}, {2, B, .name = "hat", .y = -9}),
                                                      STILL({1, A, .name = "body", .x = 80}), PAIR});
    rig r = rig_open(movie, NULL);
    fade_to(&r, "a", REEL_FADE_POSE, 0, 0);
    fade_to(&r, "b", REEL_FADE_POSE, 100, 25);
    reel_hit hit;
    CHECK("between the poses", reel_animator_hit(r.animator, (reel_point){25, 5}, &hit));
    CHECK_STR("between the poses", hit.named.name, "body");
    CHECK("a rider", reel_animator_hit(r.animator, (reel_point){25, -5}, &hit));
    CHECK_STR("a rider", hit.named.name, "hat");
    CHECK("where it was", !reel_animator_hit(r.animator, (reel_point){5, 5}, NULL));
    char visited[64] = "";
    CHECK("visit", reel_animator_visit(r.animator, note_visit, visited));
    CHECK_STR("visit", visited, "body@20 hat@20 ");
    reel_pose heaviest = reel_animator_pose(r.animator);
    CHECK("the pose is of one track", reel_pose_hit(&heaviest, (reel_point){5, 5}, NULL));
    rig_close(&r);
    reel_movie_destroy(movie);
}

/* Each switch comes just after a frame's start, so that no track steps to another frame while it is looked at. */
static void test_no_switch_pops_between_two_layers(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 60; seed++) {
        random_recipe recipe = {{seed}, .more_animations = 3};
        reel_movie *movie = random_movie(&recipe);
        random_paint_page(&recipe, movie);
        rig r = rig_open(movie, TWO_LAYERS("a", "b", "c"));
        rig_update(&r, 1);
        for (int i = 0; i < 4; i++, rig_update(&r, 2 * TEST_FRAME_MS + 1)) {
            picture before = rig_picture(&r);
            const char *next = (const char *[]){"a", "b", "c"}[test_random_below(&recipe.random, 3)];
            rig_switch(&r, (reel_switch_desc){next, i % 3 ? "low" : "high", .duration = 400, .mode = REEL_FADE_POSE});
            rig_update(&r, 0.001);
            picture after = rig_picture(&r);
            double apart = picture_compare(&before, &after).mean;
            if (apart > 0.05) FAIL("seed %u, switch %d: it pops by %g", seed, i, apart);
        }
        rig_close(&r);
        reel_movie_destroy(movie);
    }
}

static void test_auto_dissolves_what_would_flip_over(void **state) {
    (void)state;
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        /* Two more lie under it, so that the blend loses no area. */
        reel_matrix cloak = {mirrored ? -1.0f : 1.0f, 0, 0, 1, mirrored ? SQUARE : 0, 0};
        reel_movie *movie =
            three_poses((test_timeline[]){STILL({1, .symbol = A}, {2, .symbol = B}, {3, .symbol = C}),
                                          STILL({1, .symbol = A}, {2, .symbol = B}, {3, C, .matrix = cloak}), PAIR});
        rig r = rig_open(movie, NULL);
        fade_to(&r, "a", REEL_FADE_AUTO, 0, 0);
        fade_to(&r, "b", REEL_FADE_AUTO, 100, 50);
        CHECK_INT("it dissolves", rig_draw(&r).mark_count > 0, mirrored);
        rig_close(&r);
        reel_movie_destroy(movie);
    }
}

static void test_a_dissolve_moves_the_bodies_together_and_not_the_effects(void **state) {
    (void)state;
    reel_movie *movie =
        three_poses((test_timeline[]){STILL({1, .symbol = A}, {2, B, .matrix = reel_matrix_at(60, 0, 3)}),
                                      STILL({1, A, .x = 20}, {2, C, .matrix = reel_matrix_at(0, 30, 3)}), PAIR});
    rig r = rig_open(movie, NULL);
    r.camera = reel_matrix_identity();
    fade_to(&r, "a", REEL_FADE_AUTO, 0, 0);
    fade_to(&r, "b", REEL_FADE_AUTO, 100, 50);
    reel_draw_data drawn = rig_draw(&r);
    CHECK_INT("both pictures", drawn.quad_count, 4);
    CHECK_NEAR("across", drawn.quads[0].corners->x, drawn.quads[2].corners->x, 3);
    CHECK_NEAR("down", drawn.quads[0].corners->y, drawn.quads[2].corners->y, 3);
    rig_close(&r);
    reel_movie_destroy(movie);
}

/* Three squares pair up, and each pose has one large shape of its own, on opposite sides of them. */
static void test_auto_goes_by_what_is_solid(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint32_t holes;
        bool is_masked_away, dissolves;
    } cases[] = {
        {"both would be solid at once", 0, false, true},
        {"a glow hides nothing", UINT32_MAX, false, false},
        {"nor does what is masked away", 0, true, false},
    };
    EACH_ROW(i, cases) {
        reel_movie_builder builder;
        begin_letters(&builder);
        for (int side = 0; side < 2; side++) {
            uint32_t own =
                test_add_shape(&builder, (reel_rect){0, side ? SQUARE - 2 : 2 - 2 * SQUARE, 3 * SQUARE, 2 * SQUARE});
            reel_variant *variant = &builder.data.variants.items[builder.data.variants.count - 1];
            variant->holes[0] = variant->holes[1] = cases[i].holes;
            test_key keys[] = {
                {1, .symbol = A}, {2, B, .x = SQUARE - 2}, {3, C, .x = 2 * SQUARE - 4}, {5, .symbol = own}, {0}};
            if (cases[i].is_masked_away) keys[4] = keys[3], keys[3] = (test_key){4, D, .x = 500, .clip_depth = 5};
            test_add_animation(&builder,
                               (test_timeline){side ? "b" : "a", 9, keys, .key_count = 4u + cases[i].is_masked_away});
        }
        reel_movie *movie = test_movie_finish(&builder);
        rig r = rig_open(movie, NULL);
        fade_to(&r, "a", REEL_FADE_AUTO, 0, 0);
        fade_to(&r, "b", REEL_FADE_AUTO, 100, 50);
        reel_draw_data data = rig_draw(&r);
        CHECK_INT(cases[i].name, data.mark_count > 0 && data.marks[0].type == REEL_MARK_MIX, cases[i].dissolves);
        rig_close(&r);
        reel_movie_destroy(movie);
    }
}

static void test_a_shape_turns_in_place_however_far_its_origin(void **state) {
    (void)state;
    reel_movie_builder builder;
    test_movie_begin(&builder);
    uint32_t far = test_add_shape(&builder, (reel_rect){300, -5, SQUARE, SQUARE});
    test_add_animation(&builder, (test_timeline){"a", 9, TEST_KEYS({1, far, .x = -305})});
    test_add_animation(&builder, (test_timeline){"b", 9, TEST_KEYS({1, far, .matrix = {0, 1, -1, 0, 0, -305}})});
    test_add_animation(&builder, STILL({1, .symbol = far}, {2, .symbol = far}));
    reel_movie *movie = test_movie_finish(&builder);
    rig r = rig_open(movie, NULL);
    fade_to(&r, "a", REEL_FADE_POSE, 0, 0);
    fade_to(&r, "b", REEL_FADE_POSE, 100, 50);
    reel_rect bounds = reel_animator_bounds(r.animator);
    CHECK_NEAR("across", bounds.x + bounds.width / 2, 0, 2);
    CHECK_NEAR("down", bounds.y + bounds.height / 2, 0, 2);
    rig_close(&r);
    reel_movie_destroy(movie);
}

static void test_a_fade_survives_each_lack_of_memory(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 8; seed++) {
        random_recipe recipe = {{seed}, .effects = true, .more_animations = 3};
        reel_movie *movie = random_movie(&recipe);
        rig r = rig_open(movie, TWO_LAYERS("a", "b", "c"));
        uint64_t want = 0;
        for (size_t fail_at = 0, calls = 0; fail_at <= calls; fail_at++) {
            test_heap heap = {0};
            rig own = r;
            own.list = create_list(&heap);
            own.animator = reel_animator_create(
                &(reel_animator_desc){.controller = r.controller, .allocator = test_heap_allocator(&heap)}, NULL);
            rig_update(&own, 1);
            fade_to(&own, "b", REEL_FADE_AUTO, 100, 40);
            fade_to(&own, "c", REEL_FADE_AUTO, 100, 40);
            heap.calls = 0, heap.fail_at = fail_at;
            rig_begin(&own);
            reel_animator_draw(own.animator, own.list);
            heap.fail_at = 0;
            if (fail_at == 0) calls = heap.calls, want = add_animator_to_hash(0, &own);
            if (add_animator_to_hash(0, &own) != want) FAIL("seed %u, after request %zu failed", seed, fail_at);
            reel_animator_destroy(own.animator);
            reel_draw_list_destroy(own.list);
        }
        rig_close(&r);
        reel_movie_destroy(movie);
    }
}

static void test_a_layer_s_part_fades_as_one_group(void **state) {
    (void)state;
    for (size_t budget = 0; budget <= REEL_DEFAULT_PRECOMPUTE_BYTES; budget += REEL_DEFAULT_PRECOMPUTE_BYTES) {
        reel_movie_builder builder;
        begin_letters(&builder);
        uint32_t arm = test_add_sprite(&builder, PAIR);
        test_add_animation(
            &builder,
            (test_timeline){"a", 9, TEST_KEYS({1, .symbol = C}, {2, arm, .name = "arm", .blend = REEL_BLEND_ADD})});
        test_add_animation(&builder, (test_timeline){"b", 9, TEST_KEYS({1, .symbol = C})});
        reel_movie *movie = test_movie_finish(&builder);
        CHECK("precompute", reel_movie_precompute(movie, budget, NULL));
        rig r = rig_open(movie, "{'clips': {'a': {'animation': 'a'}, 'b': {'animation': 'b'}}, 'layers': ["
                                " {'name': 'low', 'states': [{'name': 'a', 'clip': 'a'}]},"
                                " {'name': 'high', 'weight': 0.75, 'parts': ['arm'],"
                                "  'states': [{'name': 'b', 'clip': 'b'}]}]}");
        r.camera = reel_matrix_identity();
        fade_to(&r, "a", REEL_FADE_POSE, 0, 0);
        fade_to(&r, "b", REEL_FADE_POSE, 0, 0);
        rig_draw(&r);
        CHECK_STR(budget ? "from the cache" : "from the keys", describe_list(r.list).text, "C add*0.5 ( A B )");
        rig_close(&r);
        reel_movie_destroy(movie);
    }
}

/* The panel of "b" is sliced as the fade begins, and later, at its own size, is not. */
static void test_a_whole_shape_does_not_pair_with_a_piece(void **state) {
    (void)state;
    reel_movie_builder builder;
    begin_letters(&builder);
    uint32_t panel = test_add_sprite(
        &builder, (test_timeline){.frame_count = 1, TEST_KEYS({1, .symbol = A}), .scale_grid = {3, 3, 4, 4}});
    reel_matrix wide = {2, 0, 0, 1, 0, 0};
    test_add_animation(&builder, (test_timeline){"a", 50, TEST_KEYS({1, panel, .matrix = wide})});
    test_add_animation(
        &builder,
        (test_timeline){"b", 50, TEST_KEYS({1, panel, .duration = 1, .matrix = wide}, {1, panel, 1, .moves = true})});
    reel_movie *movie = test_movie_finish(&builder);
    rig r = rig_open(movie, NULL);
    fade_to(&r, "a", REEL_FADE_POSE, 0, 0);
    fade_to(&r, "b", REEL_FADE_POSE, 400, 390);
    CHECK_INT("nine pieces and the whole", rig_draw(&r).quad_count, 10);
    rig_close(&r);
    reel_movie_destroy(movie);
}

/* The art lies elsewhere under the grid in each pose, so its pieces are cut differently. */
static void test_a_fade_between_panels_ends_on_the_new_one(void **state) {
    (void)state;
    reel_movie_builder builder;
    begin_letters(&builder);
    for (int i = 0; i < 2; i++) {
        uint32_t panel = test_add_sprite(
            &builder,
            (test_timeline){.frame_count = 1, TEST_KEYS({1, A, .x = 2.0f * (float)i}), .scale_grid = {3, 3, 4, 4}});
        test_add_animation(&builder,
                           (test_timeline){i ? "b" : "a", 50, TEST_KEYS({1, panel, .matrix = {2, 0, 0, 1, 0, 0}})});
    }
    reel_movie *movie = test_movie_finish(&builder);
    rig fading = rig_open(movie, NULL), arrived = rig_open(movie, NULL);
    fade_to(&fading, "a", REEL_FADE_POSE, 0, 0);
    fade_to(&fading, "b", REEL_FADE_POSE, 400, 399.99);
    fade_to(&arrived, "b", REEL_FADE_POSE, 0, 0);
    CHECK_INT("pieces", rig_draw(&fading).quad_count, 9);
    rig_draw(&arrived);
    check_same_quads("the last moment of the fade", fading.list, arrived.list);
    rig_close(&fading);
    rig_close(&arrived);
    reel_movie_destroy(movie);
}

/* A part that pairs with its mirror image is seen edge-on halfway, and the next fade begins from there. */
static void test_an_interrupted_flip_flings_nothing_away(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 300; seed++) {
        random_recipe recipe = {{seed}, .more_animations = 3};
        reel_movie *movie = random_movie(&recipe);
        rig r = rig_open(movie, TWO_LAYERS("a", "b", "c"));
        for (int frame = 0; frame < 40; frame++) {
            play_random_frame(&recipe, &r, seed % 2);
            reel_rect bounds = reel_animator_bounds(r.animator);
            if (!(bounds.width + bounds.height < 500))
                FAIL("seed %u, frame %d: it is %g by %g", seed, frame, bounds.width, bounds.height);
        }
        rig_close(&r);
        reel_movie_destroy(movie);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_machine_gives_the_same_bits),
        cmocka_unit_test(test_drawing_changes_no_later_picture),
        cmocka_unit_test(test_the_row_cache_keeps_a_fade),
        cmocka_unit_test(test_what_has_no_partner),
        cmocka_unit_test(test_a_rider_keeps_its_size),
        cmocka_unit_test(test_a_layer_s_part_does_not_pair_with_a_mask),
        cmocka_unit_test(test_a_tiny_clip_flings_nothing_away),
        cmocka_unit_test(test_an_interrupted_fade_turns_the_short_way),
        cmocka_unit_test(test_questions_see_the_blend),
        cmocka_unit_test(test_no_switch_pops_between_two_layers),
        cmocka_unit_test(test_auto_dissolves_what_would_flip_over),
        cmocka_unit_test(test_a_dissolve_moves_the_bodies_together_and_not_the_effects),
        cmocka_unit_test(test_auto_goes_by_what_is_solid),
        cmocka_unit_test(test_a_shape_turns_in_place_however_far_its_origin),
        cmocka_unit_test(test_a_fade_survives_each_lack_of_memory),
        cmocka_unit_test(test_a_layer_s_part_fades_as_one_group),
        cmocka_unit_test(test_a_whole_shape_does_not_pair_with_a_piece),
        cmocka_unit_test(test_a_fade_between_panels_ends_on_the_new_one),
        cmocka_unit_test(test_an_interrupted_flip_flings_nothing_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
