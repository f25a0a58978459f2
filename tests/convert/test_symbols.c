/* Exported sprites and the labels of any sprite, played by name; and parts named by their symbol. */
#include "base/buffer.h"
#include "movie/check.h"
#include "movie/movie.h"
#include "reel/animator.h"
#include "reel/catalog.h"
#include "reel/convert.h"
#include "reel/player.h"
#include "support/check.h"
#include "swf_words.h"

/* Sprites 5 and 6 of a library, and a character as sprite 5. */
#define LIBRARY "[ +1:1 .1 >1:5 .3 ] =walk [ +1:2 .1 >1:9 .2 ] =hit "
#define MONSTER "[ @Idle +1:1 stop .1 @Attack >1:5 .1 >1:9 .8 ] =Monster "

static reel_movie *try_convert(test_swf *swf, reel_convert_desc desc, reel_error *err) {
    desc.file = "t.swf";
    reel_conversion *conversion = reel_convert(test_swf_finish(swf), &desc, err);
    reel_movie *movie = conversion ? reel_conversion_movie(conversion, err) : NULL;
    reel_conversion_destroy(conversion);
    test_swf_destroy(swf);
    return movie;
}

static reel_movie *convert(const char *words, reel_convert_desc desc) {
    reel_error err;
    reel_movie *movie = try_convert(create(NULL, words), desc, &err);
    CHECK_OK(movie, err);
    return movie;
}

static void test_names(void **state) {
    (void)state;
    static const struct {
        const char *words, *name;
        const char *found; /* NAME:FRAMES and then >NEXT, or else part of the error. */
        reel_convert_desc desc;
    } cases[] = {
#define ROW(...) {.words = __VA_ARGS__, .desc.file = NULL}
        ROW(LIBRARY, "walk", "walk:4"),
        ROW(LIBRARY, "hit", "hit:3"),
        ROW(LIBRARY "=ouch", "ouch", "ouch:3"),
        ROW(LIBRARY "=ouch +1:1 .1", "ouch", "ouch:3", .desc.prune = true, .desc.keep_animation = "ouch"),
        ROW(LIBRARY, "6", "hit:3"),
        ROW(LIBRARY, "fly", "there is no animation \"fly\"; it has walk, hit"),
        ROW(LIBRARY "[ +1:5 ]", "7", "there is no animation"),
        ROW(LIBRARY "[ +1:5 ] =anim_run", "run", "anim_run:4"),
        ROW(LIBRARY "@walk +1:1 .2", "walk", "walk:2"),
        ROW(LIBRARY "@anim_walk +1:1 .2", "walk", "anim_walk:2"),
        ROW(LIBRARY "@walk +1:1 .2", "5", "5:4"),
        ROW(MONSTER "+1:5 .1", "Monster/Idle", "Monster/Idle:1"),
        ROW(MONSTER "+1:5 .1", "Monster/Attack", "Monster/Attack:9"),
        ROW(MONSTER "+1:5 .1", "5/Attack", "Monster/Attack:9"),
        ROW(MONSTER "+1:5 .1", "Attack", "Monster/Attack:9"),
        ROW(MONSTER "+1:5 .1", "Monster", "Monster:10"),
        ROW(MONSTER "+1:5 .1", "Monster/Fly", "; it has Monster/Idle, Monster/Attack"),
        ROW(MONSTER "@Attack +1:1 .2", "Attack", "Attack:2"),
        ROW(MONSTER "@Monster +1:1 .2", "Monster/Idle", "Monster/Idle:1"),
        ROW(MONSTER "[ +1:1 ] =Attack", "Attack", "Attack:1"),
        ROW(MONSTER "[ @Idle +1:1 .1 ]", "Idle", "2 sprites have the label \"Idle\"; name one of Monster/Idle, 6/Idle"),
        ROW("[ @anim_a +1:1 .2 ]", "5/a", "5/anim_a:2"),
        ROW("[ @a +1:1 .1 @a .2 ]", "5/a#2", "5/a#2:2"),
        ROW("[ @a/b +1:1 .2 ] =x/y", "x/y/a/b", "x/y/a/b:2"),
        ROW("[ @5 +1:1 .2 @b .1 ]", "5", "5/5:2"),
        ROW("[ +1:1 .2 @a .1 ]", "5/default", "5/default:2"),
        ROW("[ +1:1 .2 @a .1 ]", "default", "there is no animation"),
        ROW("[ @a +1:1 .1 @event_x .1 ]", "5/event_x", "there is no animation"),
        ROW("[ @a +1:1 .1 go@b .1 @b .1 ] +1:1 .1", "a", "5/a:2>5/b"),
        ROW(LIBRARY "[ @a +1:5 .1 -1 @b +1:6 .1 ]", "b", "7/b:3"),
        ROW(LIBRARY "[ .1 +1:5 stop .1 ] =late", "late", "late:5"),
        ROW(LIBRARY "[ @a +1:5 .1 ] =x", "a", "x/a:1", .desc.label_lengths = true),
        ROW(LIBRARY "[ +1:5 ] =x", "x", "x:1", .desc.label_lengths = true),
        ROW(LIBRARY, "hit", "hit:3", .desc.prune = true),
        ROW(LIBRARY "+1:5 .1", "hit", "there is no animation", .desc.prune = true),
        ROW(LIBRARY "+1:5 .1", "hit", "hit:3", .desc.prune = true, .desc.keep_animation = "hit"),
        ROW(MONSTER "+1:1 .1", "Idle", "Monster/Idle:1", .desc.prune = true, .desc.keep_animation = "Idle"),
        ROW(MONSTER "+1:1 .1", "5/Idle", "Monster/Idle:1", .desc.prune = true, .desc.keep_animation = "5/Idle"),
#undef ROW
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_movie *movie = convert(cases[i].words, cases[i].desc);
        reel_error err;
        uint32_t index = reel_movie_find_animation(movie, cases[i].name, &err);
        reel_animation_info info = reel_movie_animation(movie, index);
        if (index == REEL_NONE) {
            CHECK_CONTAINS(cases[i].name, err.message, cases[i].found);
        } else {
            char got[64];
            snprintf(got, sizeof got, "%s:%u%s%s", info.name, info.frame_count, info.next ? ">" : "",
                     info.next ? info.next : "");
            CHECK_STR(cases[i].name, got, cases[i].found);
            CHECK_INT(info.name, reel_movie_find_animation(movie, info.name, NULL), index);
        }
        reel_movie_destroy(movie);
    }
}

static void test_suggestions(void **state) {
    (void)state;
    static const struct {
        const char *name, *words, *suggested;
    } cases[] = {
        {"a library", LIBRARY, "walk hit"},
        {"a helper with labels", LIBRARY "[ @static +1:1 .1 >1:5 .1 ]", "walk hit"},
        {"one inside an action", "[ +1:1 .1 @static >1:5 .1 >1:6 .1 ] [ +1:5 ] =walkR", "walkR"},
        {"the one at rest first", LIBRARY "[ +1:1 ] =staticR", "staticR walk hit"},
        {"stills last", "[ +1:1 ] =icon " LIBRARY, "walk hit icon"},
        {"a nested character", MONSTER "+1:5 .1", "Monster/Idle Monster/Attack default"},
        {"with no name", "[ @a +1:1 .1 @b >1:5 .1 >1:6 .1 ] +1:5 .1", "5/a 5/b default"},
        {"in an exported wrapper", "[ @a +1:1 .1 @b >1:5 .1 >1:6 .1 @c .1 ] [ +1:5 ] =Hero", "5/a 5/b 5/c Hero"},
        {"small in a scene", "[ @a +1:1 .1 @b >1:5 .1 >1:6 .1 ] +1:5 +2:1 +3:1 .1", "default 5/a 5/b"},
        {"a limb with its character's labels", "[ @a +1:1 .1 @b >1:5 .1 >1:6 .1 ] [ @a +1:5 .1 @b .2 ] =Hero",
         "Hero/a Hero/b"},
        {"the root's labels first", LIBRARY "@a +1:1 .1 @b .1", "a b walk hit"},
        {"the root over again", MONSTER "@Idle +1:1 stop .1 @Attack >1:5 .1 >1:9 .8", "Idle Attack"},
        {"another with the root's labels", MONSTER "@Idle +1:2 stop .1 @Attack >1:5 .1 >1:9 .8",
         "Idle Attack Monster/Idle Monster/Attack"},
        {"exported parts", "[ +1:1 ] =arm [ +1:5 .1 >1:5 .1 ] =walk", "walk"},
        {"names that Flash made up", LIBRARY "[ +1:1 .1 >1:5 .1 ] =a_fla.Eye_3 [ +1:1 ] =Button_upSkin", "walk hit"},
        {"unless there is no other", "[ +1:1 ] =a_fla.Eye_3", "a_fla.Eye_3"},
        {"languages", LIBRARY "[ @english +1:5 .1 -1 @french +1:6 .1 ] +1:7 .1", "default walk hit"},
        {"numbered stills", "[ @1 +1:1 .1 @2 ~1:2 .1 ] +1:5 .1", "default"},
        {"skins", "[ @skin_a +1:1 .1 @b ~1:2 .1 @c .1 ] +1:5 .1", "default"},
        {"an empty export", LIBRARY "[ ] =Code", "walk hit"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_movie *movie = convert(cases[i].words, (reel_convert_desc){0});
        reel_buffer names = {0};
        for (uint32_t j = 0; j < reel_movie_suggested_count(movie); j++)
            reel_buffer_printf(&names, " %s",
                               reel_movie_animation(movie, reel_movie_suggested_animation(movie, j)).name);
        CHECK_STR(cases[i].name, names.data ? names.data + 1 : "", cases[i].suggested);
        reel_buffer_free(&names);
        reel_movie_destroy(movie);
    }
}

static reel_rect bounds_at(const reel_movie *movie, const char *name, uint32_t frame, const reel_overrides *overrides) {
    reel_pose pose = {movie, reel_movie_find_animation(movie, name, NULL), .time = frame * 1000.0 / 24,
                      .overrides = overrides};
    CHECK(name, pose.animation != REEL_NONE);
    return reel_pose_bounds(&pose);
}

static void test_the_root_is_as_it_was(void **state) {
    (void)state;
    /* Were it one of the root's animations, this symbol of two objects would turn automatic anchoring off. */
    reel_movie *movie = convert("[ +1:1 >1:30 +2:1 >2:40 ] =pair +1:1 >1:50 .1", (reel_convert_desc){0});
    CHECK_INT("count", reel_movie_animation_count(movie), 1);
    CHECK("nothing just past it", !reel_movie_animation(movie, 1).name);
    CHECK_NEAR("the root is anchored", bounds_at(movie, "default", 0, NULL).x, 0, 0.01);
    CHECK_NEAR("a symbol keeps its origin", bounds_at(movie, "pair", 0, NULL).x, 30, 0.01);
    reel_player *player = reel_player_create(movie, NULL, NULL);
    CHECK("not playable", !reel_player_play_index(player, 1, NULL));
    CHECK("playable", reel_player_play(player, "pair", NULL));
    CHECK_INT("its symbol",
              reel_movie_symbol(movie, reel_movie_animation_symbol(movie, reel_player_animation(player))).id, 5);
    reel_player_destroy(player);
    reel_movie_destroy(movie);
}

static void test_symbols_play_and_fade(void **state) {
    (void)state;
    /* A library is no cause for a warning. */
    reel_movie *movie =
        convert("[ +1:1 .2 ] =left [ @a +1:1 .1 @right >1:40 .2 ] .1", (reel_convert_desc){.strict = true});
    reel_player *player = reel_player_create(movie, NULL, NULL);
    CHECK_STR("a library's default", reel_movie_animation(movie, reel_player_animation(player)).name, "left");
    reel_player_destroy(player);

    reel_error err;
    reel_animator *animator = reel_animator_create(&(reel_animator_desc){.movie = movie}, &err);
    CHECK_OK(reel_animator_cross_fade(animator, "left", 0, &err), err);
    reel_animator_update(animator, 10, NULL);
    CHECK_OK(reel_animator_cross_fade(animator, "right", 100, &err), err);
    reel_animator_update(animator, 50, NULL);
    CHECK_NEAR("halfway", reel_animator_bounds(animator).x, 20, 0.5);
    CHECK("unknown", !reel_animator_cross_fade(animator, "up", 0, &err));
    CHECK_CONTAINS("unknown", err.message, "it has left");
    reel_animator_destroy(animator);
    reel_movie_destroy(movie);
}

static void write_random_sprite(reel_buffer *words, test_random *random, unsigned id) {
    reel_buffer_text(words, "[ ");
    for (uint32_t left = 2 + test_random_below(random, 12); left > 0; left--) {
        unsigned depth = 1 + test_random_below(random, 2), number = test_random_below(random, 6);
        switch (test_random_below(random, 9)) {
        case 0: reel_buffer_printf(words, "+%u:%u ", depth, 1 + number % 2); break;
        case 1:
        case 2: reel_buffer_printf(words, "+%u:%u ", depth, id > 5 ? 5 + number % (id - 5) : 1); break;
        case 3: reel_buffer_printf(words, number % 2 ? "-%u " : ">%u:9 ", depth); break;
        case 4: reel_buffer_printf(words, "@%c ", 'a' + number % 3); break;
        case 5: reel_buffer_printf(words, number < 4 ? "stop " : depth == 1 ? "go=%u " : "halt=%u ", number); break;
        default: reel_buffer_printf(words, ".%u ", 1 + number);
        }
    }
    reel_buffer_text(words, ".1 ] ");
}

static void test_a_label_plays_as_it_would_on_the_root(void **state) {
    (void)state;
    uint32_t compared = 0;
    test_random random = {14};
    for (int round = 0; round < 400; round++) {
        reel_buffer words = {0};
        for (unsigned id = 5; id <= 7; id++) write_random_sprite(&words, &random, id);
        reel_buffer_text(&words, "=s");
        bool whole = round % 4 == 0;
        reel_movie *library = convert(words.data, (reel_convert_desc){0});
        reel_movie *rooted = convert(words.data, (reel_convert_desc){.symbol = "s", .whole_movie = whole});
        reel_error err;
        reel_limits limits = reel_limits_resolve(NULL);
        CHECK_OK(reel_movie_check(&library->data, words.data, &limits, NULL, &err), err);
        for (uint32_t i = 0; i < reel_movie_animation_count(rooted) && (whole || strchr(strrchr(words.data, '['), '@'));
             i++) {
            char name[32];
            snprintf(name, sizeof name, whole ? "s" : "s/%s", reel_movie_animation(rooted, i).name);
            reel_pose want = {rooted, i, .root = REEL_ROOT_KEEP};
            reel_pose got = {.movie = library, .animation = reel_movie_find_animation(library, name, NULL)};
            CHECK_INT(words.data, reel_movie_animation(library, got.animation).frame_count,
                      reel_movie_animation(rooted, i).frame_count);
            for (int frame = 0; frame < 40; frame++, compared++) {
                got.time = want.time = frame * 1000.0 / 24;
                CHECK_NEAR(words.data, reel_pose_bounds(&got).x, reel_pose_bounds(&want).x, 0.01);
                CHECK_NEAR(words.data, reel_pose_bounds(&got).width, reel_pose_bounds(&want).width, 0.01);
            }
        }
        reel_movie_destroy(library);
        reel_movie_destroy(rooted);
        reel_buffer_free(&words);
    }
    CHECK("enough were compared", compared > 10000);
}

static void test_a_late_clip_plays(void **state) {
    (void)state;
    for (int whole = 0; whole < 2; whole++) {
        reel_movie *movie =
            convert("[ +1:1 .4 >1:60 .5 >1:170 .1 ] .1 +1:5 stop .1", (reel_convert_desc){.whole_movie = whole});
        CHECK_INT("frames", reel_movie_animation(movie, 0).frame_count, 11);
        CHECK_NEAR("frame 5", bounds_at(movie, "default", 5, NULL).x, 60, 0.01);
        CHECK_NEAR("bounds", reel_pose_animation_bounds(&(reel_pose){.movie = movie}).width, 171, 0.01);
        /* An action starts again, blank frame and all. In Flash the root stays stopped, and the clip loops. */
        CHECK_INT("after its end", reel_rect_is_empty(bounds_at(movie, "default", 11, NULL)), !whole);
        CHECK_INT("it is not frozen", reel_movie_early_stop(movie, 0), REEL_NONE);
        reel_movie_destroy(movie);
    }
}

static void test_a_stray_frame_is_left_out_of_the_bounds(void **state) {
    (void)state;
    static const struct {
        const char *name, *words;
        float width;
    } cases[] = {
        {"one frame of ten", "+1:1 +2:2 .5 >2:60000 .1 >2:8 .4", 10},
        {"far, but in sight", "+1:1 +2:2 .5 >2:9000 .1 >2:8 .4", 9002},
        {"half of the frames", "+1:1 +2:2 .5 >2:60000 .5", 60002},
        {"in a large scene", "+1:1 +2:2 .5 >2:20000 .1 >2:800 .4", 20002},
        {"the whole character travels", "+2:2 .9 >2:60000 .1", 60002},
        {"all that there is to see", ".9 +1:1 +2:2 >2:60000 .1", 60002},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_movie *movie = convert(cases[i].words, (reel_convert_desc){0});
        for (int zoom = 1; zoom <= 16; zoom *= 16) {
            reel_matrix camera = reel_matrix_at(0, 0, (float)zoom / 4);
            reel_rect bounds = reel_pose_animation_bounds(&(reel_pose){.movie = movie, .transform = &camera});
            CHECK_NEAR(cases[i].name, bounds.width * 4 / zoom, cases[i].width, 0.1);
        }
        reel_movie_destroy(movie);
    }
}

static void test_an_action_repeats_inside_a_still_clip(void **state) {
    (void)state;
    reel_movie *movie = convert("[ +1:1 .3 >1:60 stop .1 ] [ +1:5 +2:1 .3 ] @hit +1:6 .1", (reel_convert_desc){0});
    for (uint32_t frame = 0; frame < 12; frame++)
        CHECK_NEAR("width", bounds_at(movie, "hit", frame, NULL).width, frame % 4 == 3 ? 61 : 1, 0.01);
    reel_movie_destroy(movie);
}

static void test_a_layer_may_drive_the_parts_of_a_symbol(void **state) {
    (void)state;
    static const char json[] =
        "{\"clips\":{\"a\":{\"animation\":\"a\"},\"b\":{\"animation\":\"b\"}},\"layers\":["
        "{\"name\":\"body\",\"default_state\":\"a\",\"states\":[{\"name\":\"a\",\"clip\":\"a\"}]},"
        "{\"name\":\"arm\",\"parts\":[\"@arm\"],\"default_state\":\"b\",\"states\":[{\"name\":\"b\",\"clip\":\"b\"}]}]"
        "}";
    reel_movie *movie = convert("[ +1:2 ] =arm [ @a +1:1 +2:5 .1 @b >1:90 >2:30 .1 ] =Hero", (reel_convert_desc){0});
    reel_error err;
    reel_controller *controller =
        reel_controller_load_memory((reel_bytes){json, sizeof json - 1}, &(reel_controller_desc){.movie = movie}, &err);
    CHECK_OK(controller, err);
    reel_animator *animator = reel_animator_create(&(reel_animator_desc){.controller = controller}, &err);
    reel_animator_update(animator, 10, NULL);
    CHECK_NEAR("the body stays", reel_animator_bounds(animator).x, 0, 0.01);
    CHECK_NEAR("the arm moves", reel_animator_bounds(animator).width, 32, 0.01);
    reel_animator_destroy(animator);
    reel_controller_destroy(controller);
    reel_movie_destroy(movie);
}

static void test_early_stops(void **state) {
    (void)state;
    static const struct {
        const char *words;
        uint32_t frame;
    } cases[] = {
        {"+1:1 .2 stop .1 >1:5 .1", 2},
        {"+1:1 .1 >1:5 stop .1", REEL_NONE},
        {"+1:1 .1 >1:5 stop .9", REEL_NONE},
        {"+1:1 go=2 .1 stop .1 >1:5 .1", REEL_NONE},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_movie *movie = convert(cases[i].words, (reel_convert_desc){0});
        CHECK_INT(cases[i].words, reel_movie_early_stop(movie, 0), cases[i].frame);
        reel_movie_destroy(movie);
    }
}

static void test_symbols_are_sharp_at_their_own_size(void **state) {
    (void)state;
    static const struct {
        const char *words;
        uint32_t texels;
    } cases[] = {
        {"[ +1:2*20 ] +1:5*0.25 .1", 10},
        {"[ +1:2*20 ] =big +1:5*0.25 .1", 40},
        {"[ @a +1:2*20 .1 ] +1:5*0.25 .1", 40},
        {"[ +1:2*20 ] =big +1:5*2 .1", 80},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_movie *movie = convert(cases[i].words, (reel_convert_desc){.prune = true});
        CHECK_INT(cases[i].words, reel_movie_image(movie, 0).width, cases[i].texels);
        reel_movie_destroy(movie);
    }
}

/* The staff is on another depth in each action, and in `b` inside a named arm. */
#define STAFF "[ +1:2 ] =staff [ +1:5 >1:20 ] =arm @a +1:1 +2:5 >2:10 .1 -1 -2 @b +1:6'left +2:1 .1"

static void test_parts_by_symbol(void **state) {
    (void)state;
    static const struct {
        const char *path, *printed;
        float width_a, width_b;
    } cases[] = {
        {"@staff", "@staff", 1, 1},
        {"@5", "@staff", 1, 1},
        {"@2", "@2", 1, 1},
        {"@1", "@1", 2, 2},
        {"@arm/@staff", "@arm/@staff", 12, 1},
        {"@arm/@2", "@arm/@2", 12, 1},
        {"left/@staff", "left/@staff", 12, 1},
        {"/@staff", "/@staff", 1, 22},
        {"@arm/#1", "@arm/#1", 12, 1},
        {"@staff/@arm", "@staff/@arm", 12, 22},
    };
    reel_movie *movie = convert(STAFF, (reel_convert_desc){0});
    reel_error err;
    char path[32];
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_overrides *overrides = reel_overrides_create(movie, NULL, NULL);
        reel_part part = reel_movie_find_part(movie, cases[i].path, &err);
        CHECK_OK(part.length > 0 && reel_overrides_hide(overrides, part, true, &err), err);
        reel_movie_part_path(movie, part, path, sizeof path);
        CHECK_STR(cases[i].path, path, cases[i].printed);
        CHECK_NEAR(cases[i].path, bounds_at(movie, "a", 0, overrides).width, cases[i].width_a, 0.01);
        CHECK_NEAR(cases[i].path, bounds_at(movie, "b", 0, overrides).width, cases[i].width_b, 0.01);
        reel_overrides_destroy(overrides);
    }
    reel_movie_part_path(movie, reel_movie_symbol_part(movie, 6), path, sizeof path);
    CHECK_STR("by id", path, "@arm");
    CHECK_INT("no such id", reel_movie_symbol_part(movie, 99).length, 0);
    CHECK_INT("unknown", reel_movie_find_part(movie, "@wand", &err).length, 0);
    CHECK_CONTAINS("unknown", err.message, "no symbol has the name or id \"wand\"; it exports staff, arm");
    CHECK_INT("no @", reel_movie_find_part(movie, "staff", &err).length, 0);
    CHECK_CONTAINS("no @", err.message, "put @ before it");
    reel_movie_destroy(movie);

    movie = convert("[ +1:1 ] =x +1:5 +2:2'@x .1", (reel_convert_desc){0});
    reel_part_info info;
    CHECK("an instance's name wins",
          reel_pose_find(&(reel_pose){.movie = movie}, reel_movie_find_part(movie, "@x", NULL), &info) &&
              info.depth == 2);
    reel_movie_destroy(movie);
}

static void test_anchors(void **state) {
    (void)state;
    static const struct {
        const char *words, *part;
        reel_anchor anchor;
        reel_point point;
        const char *error;
    } cases[] = {
        {STAFF, "@staff", REEL_ANCHOR_NONE, {10, 0}, NULL},
        {STAFF, "@staff", REEL_ANCHOR_BOTTOM_CENTER, {11, 2}, NULL},
        {STAFF, "left/@staff", REEL_ANCHOR_CENTER, {21, 1}, NULL},
        {"+1:1 .2 +2:2'late >2:7 .1", "late", REEL_ANCHOR_NONE, {7, 0}, NULL},
        {"[ +1:2 >1:6 ] =still", NULL, REEL_ANCHOR_BOTTOM_CENTER, {7, 2}, NULL},
        {STAFF, "feet", REEL_ANCHOR_NONE, {0, 0}, "no instance is named \"feet\""},
        {STAFF, "@3", REEL_ANCHOR_NONE, {0, 0}, "no animation shows \"@3\""},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_error err;
        reel_convert_desc desc = {.anchor = cases[i].anchor, .anchor_part = cases[i].part};
        reel_movie *movie = try_convert(create(NULL, cases[i].words), desc, &err);
        CHECK_CONTAINS(cases[i].words, movie ? "" : err.message, cases[i].error ? cases[i].error : "");
        CHECK_INT(cases[i].words, movie == NULL, cases[i].error != NULL);
        if (!movie) continue;
        CHECK_NEAR(cases[i].words, reel_movie_anchor(movie).x, cases[i].point.x, 0.01);
        CHECK_NEAR(cases[i].words, reel_movie_anchor(movie).y, cases[i].point.y, 0.01);
        reel_movie_destroy(movie);
    }
}

static void test_a_file_of_fonts_is_no_loader(void **state) {
    (void)state;
    for (int has_code = 0; has_code < 2; has_code++) {
        test_swf *swf = test_swf_create(NULL);
        test_swf_font(swf, (test_font){.name = "Own", .glyphs = &(test_glyph){'a', 1, "R 0 -1 1 1"}, .glyph_count = 1});
        if (has_code) test_swf_code(swf, TEST_BYTES(0x08));
        test_swf_show(swf, 1);
        reel_error err;
        CHECK("refused", !try_convert(swf, (reel_convert_desc){0}, &err));
        CHECK_CONTAINS("cause", err.message, "it holds only fonts");
    }
}

/* Each label gets a copy of what stays on the stage, so this sprite would need 90,000 keys. */
static void test_a_bundle_opens_even_if_its_labels_pass_the_limit(void **state) {
    (void)state;
    reel_buffer json = {0};
    reel_buffer_text(&json, "{\"frame_rate\":24,\"animations\":{\"root\":{\"time_lines\":{}}},\"base_animations\":{"
                            "\"1\":{\"name\":\"small\",\"time_lines\":{},\"total_frames\":1},"
                            "\"2\":{\"name\":\"big\",\"total_frames\":300,\"time_lines\":{");
    for (int i = 0; i < 300; i++)
        reel_buffer_printf(&json, "%s\"%d\":[{\"id\":1,\"place_frame\":0,\"duration\":300}]", i ? "," : "", i + 1);
    reel_buffer_text(&json, "},\"labels\":[");
    for (int i = 0; i < 300; i++) reel_buffer_printf(&json, "%s{\"frame\":%d,\"name\":\"l%d\"}", i ? "," : "", i, i);
    reel_buffer_text(&json, "]}}}");
    test_warnings warnings = {0};
    reel_movie_desc desc = {.warnings = test_warnings_sink(&warnings), .limits.max_bytes = 4 << 20};
    reel_error err;
    reel_movie *movie = reel_movie_load_memory((reel_bytes){json.data, json.size}, &desc, &err);
    CHECK_OK(movie, err);
    CHECK_CONTAINS("warning", warnings.text, "so sprite 2 and those after it cannot be played by name");
    CHECK("earlier ones play", reel_movie_find_animation(movie, "small", NULL) != REEL_NONE);
    CHECK_INT("that one", reel_movie_find_animation(movie, "big", NULL), REEL_NONE);
    reel_movie_destroy(movie);
    reel_buffer_free(&json);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_names),
        cmocka_unit_test(test_suggestions),
        cmocka_unit_test(test_the_root_is_as_it_was),
        cmocka_unit_test(test_symbols_play_and_fade),
        cmocka_unit_test(test_a_label_plays_as_it_would_on_the_root),
        cmocka_unit_test(test_a_late_clip_plays),
        cmocka_unit_test(test_a_stray_frame_is_left_out_of_the_bounds),
        cmocka_unit_test(test_an_action_repeats_inside_a_still_clip),
        cmocka_unit_test(test_a_layer_may_drive_the_parts_of_a_symbol),
        cmocka_unit_test(test_early_stops),
        cmocka_unit_test(test_symbols_are_sharp_at_their_own_size),
        cmocka_unit_test(test_parts_by_symbol),
        cmocka_unit_test(test_anchors),
        cmocka_unit_test(test_a_bundle_opens_even_if_its_labels_pass_the_limit),
        cmocka_unit_test(test_a_file_of_fonts_is_no_loader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
