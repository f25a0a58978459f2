/* Paths, overrides, skins, attachment points and hit tests, on one small figure. */
#include "showing.h"

enum { HAT = LETTERS, HEAD, WRAPPER, CAPE, SWORD, BODY };

static const reel_color_transform half = {{1, 1, 1, 0.5f}, {0}};

/* A hat that flickers between A and B sits on a head, C, and another lies at the figure's feet. The cape and the sword
 * are skin slots. The artist hid a scar. */
static reel_movie *make_figure(void) {
    const test_timeline sprites[] = {
        {"Hat", 2, TEST_LABELS({1, "tilted"}, {1, "event_tilt"})},
        {"Head", 1, TEST_KEYS({1, .symbol = C}, {2, HAT, .y = -10, .name = "hat"})},
        {NULL, 1, TEST_KEYS({1, HEAD, .name = "head"})},
        {"Cape", 3, TEST_KEYS({1, D, .duration = 1}, {1, E, 1, .duration = 1}, {1, F, .start = 2}),
         TEST_LABELS({0, "plain"}, {1, "skin_red"}, {2, "skin_gold"})},
        {"Sword", 2, TEST_KEYS({1, D, .duration = 1}, {1, E, .start = 1}),
         TEST_LABELS({0, "skin_iron"}, {1, "skin_red"})},
        {"Body", 1,
         TEST_KEYS({1, WRAPPER, .x = 20}, {2, HAT, .name = "hat"}, {3, CAPE, .x = 40, .name = "cape"},
                   {4, SWORD, .x = 60, .name = "a/b"}, {5, F, .x = 80, .name = "scar", .hidden = true})},
    };
    reel_movie *movie =
        letter_movie((test_timeline){NULL, 2, TEST_KEYS({1, .symbol = BODY})}, sprites, REEL_COUNT(sprites));
    CHECK("precompute", reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, NULL));
    return movie;
}

typedef struct figure {
    reel_movie *movie;
    reel_overrides *overrides;
    reel_player *player;
    reel_pose pose;
} figure;

static figure dress(reel_movie *movie, reel_player_desc desc) {
    desc.root = REEL_ROOT_KEEP;
    figure f = {movie, create_overrides(movie), .player = create_player(movie, desc)};
    CHECK("overrides", reel_player_set_overrides(f.player, f.overrides, NULL));
    f.pose = reel_player_pose(f.player);
    return f;
}

static void destroy_figure(figure *f) {
    reel_player_destroy(f->player);
    reel_overrides_destroy(f->overrides);
    reel_movie_destroy(f->movie);
}

typedef enum change_kind {
    NOTHING,
    HIDE,
    SHOW,
    FADE,
    TURN,
    HOLD,
    HOLD_LABEL,
    SWAP,
    SKIN,
    UNSKIN,
    CLEAR,
    RESET
} change_kind;

typedef struct figure_change {
    change_kind kind;
    const char *path, *text;
    uint32_t frame;
} figure_change;

static bool apply(const figure *f, figure_change change, reel_error *err) {
    reel_part part = reel_movie_find_part(f->movie, change.path, NULL);
    switch (change.kind) {
    case NOTHING: break;
    case HIDE: return reel_overrides_hide(f->overrides, part, true, err);
    case SHOW: return reel_overrides_hide(f->overrides, part, false, err);
    case FADE: return reel_overrides_tint(f->overrides, part, half, err);
    case TURN: return reel_overrides_transform(f->overrides, part, (reel_matrix){0, 1, -1, 0, 0, 0}, err);
    case HOLD: return reel_overrides_hold_frame(f->overrides, part, change.frame, err);
    case HOLD_LABEL: return reel_overrides_hold_label(f->overrides, part, change.text, err);
    case SWAP: return reel_overrides_swap(f->overrides, part, change.text, err);
    case SKIN: return reel_overrides_skin(f->overrides, change.path, change.text, err);
    case UNSKIN: return reel_overrides_remove_skin(f->overrides, change.path, change.text, err);
    case CLEAR: reel_overrides_clear(f->overrides, part); break;
    case RESET: reel_overrides_reset(f->overrides); break;
    }
    return true;
}

#define PLAIN "C@20,0 A@20,-10 A D@40,0 D@60,0|C@20,0 B@20,-10 B D@40,0 D@60,0"

static void test_changes(void **state) {
    (void)state;
    static const struct {
        const char *name, *want;
        figure_change changes[3];
        bool no_scripts;
    } cases[] = {
        {"none: slots are held on their first skin", PLAIN, .changes = {{.kind = NOTHING}}},
        {"a name means every such instance", "C@20,0 D@40,0 D@60,0", .changes = {{HIDE, .path = "hat"}}},
        {"a path", "C@20,0 A D@40,0 D@60,0", .changes = {{HIDE, .path = "head/hat"}}},
        {"from the root, past clips without a name", "C@20,0 A@20,-10 D@40,0 D@60,0",
         .changes = {{HIDE, .path = "/hat"}}},
        {"by depth", "A D@40,0 D@60,0", .changes = {{HIDE, .path = "/#1/#1"}}},
        {"a name, then a depth", "A@20,-10 A D@40,0 D@60,0", .changes = {{HIDE, .path = "head/#1"}}},
        {"an escaped name", "C@20,0 A@20,-10 A D@40,0", .changes = {{HIDE, .path = "a\\/b"}}},
        {"a later path wins", "C@20,0 A@20,-10 D@40,0 D@60,0",
         .changes = {{HIDE, .path = "hat"}, {SHOW, .path = "head/hat"}}},
        {"what the artist hid", "C@20,0 A@20,-10 A D@40,0 D@60,0 F@80,0", .changes = {{SHOW, .path = "scar"}}},
        {"a tint passes down", "C@20,0*0.5 A@20,-10*0.5 A D@40,0 D@60,0", .changes = {{FADE, .path = "head"}}},
        {"the same tint replaces itself, and others add up", "C@20,0*0.5 A@20,-10*0.25 A*0.5 D@40,0 D@60,0",
         .changes = {{FADE, .path = "head"}, {FADE, .path = "head"}, {FADE, .path = "hat"}}},
        {"a turn is about the registration point", "C@20,0 A@30,0 A D@40,0 D@60,0",
         .changes = {{TURN, .path = "head"}}},
        {"a held frame", "C@20,0 B@20,-10 A D@40,0 D@60,0|C@20,0 B@20,-10 B D@40,0 D@60,0",
         .changes = {{HOLD, "head/hat", .frame = 1}}},
        {"past the end is the last", "C@20,0 B@20,-10 B D@40,0 D@60,0", .changes = {{HOLD, "hat", .frame = 99}}},
        {"the clips in a held one play on", PLAIN, .changes = {{HOLD, "head", .frame = 0}}},
        {"a clip that would stay on its first", "C@20,0 A@20,-10 A F@40,0 D@60,0",
         .changes = {{HOLD, "cape", .frame = 2}}},
        {"a held label", "C@20,0 B@20,-10 B D@40,0 D@60,0", .changes = {{HOLD_LABEL, "hat", .text = "tilted"}}},
        {"another clip's label", PLAIN, .changes = {{HOLD_LABEL, "hat", .text = "plain"}}},
        {"letting go", PLAIN, .changes = {{HOLD_LABEL, "hat", .text = "tilted"}, {HOLD, "hat", .frame = REEL_NONE}}},
        {"a swap by id", "C@20,0 F@20,-10 F D@40,0 D@60,0", .changes = {{SWAP, "hat", .text = "6"}}},
        {"a swap by name plays", "A@20,0 A D@40,0 D@60,0|B@20,0 B D@40,0 D@60,0",
         .changes = {{SWAP, "head", .text = "Hat"}}},
        {"a swap for what holds it ends", "C@20,0 A@20,-10 C A@0,-10 D@40,0 D@60,0",
         .changes = {{SWAP, "/hat", .text = "Head"}}},
        {"also if the path means the inner one", "C@20,0 C@20,-10 A@20,-20 C A@0,-10 D@40,0 D@60,0",
         .changes = {{SWAP, "hat", .text = "Head"}}},
        {"a swap undone", PLAIN, .changes = {{SWAP, "hat", .text = "6"}, {SWAP, "hat", .text = NULL}}},
        {"a skin for every slot", "C@20,0 A@20,-10 A E@40,0 E@60,0", .changes = {{SKIN, .text = "red"}}},
        {"that has it", "C@20,0 A@20,-10 A F@40,0 E@60,0",
         .changes = {{SKIN, .text = "red"}, {SKIN, .text = "skin_gold"}}},
        {"for a slot by path", "C@20,0 A@20,-10 A E@40,0 D@60,0", .changes = {{SKIN, "cape", .text = "red"}}},
        {"for a slot by exported name", "C@20,0 A@20,-10 A D@40,0 E@60,0", .changes = {{SKIN, "Sword", .text = "red"}}},
        {"any label of a slot, and a path wins", "C@20,0 A@20,-10 A D@40,0 E@60,0",
         .changes = {{SKIN, "cape", .text = "plain"}, {SKIN, .text = "red"}}},
        {"for a slot that was swapped in", "C@20,0 A@20,-10 F D@40,0 D@60,0",
         .changes = {{SWAP, "/hat", .text = "Cape"}, {SKIN, "/hat", .text = "gold"}}},
        {"no_scripts holds only what is chosen",
         "C@20,0 A@20,-10 A F@40,0 D@60,0|C@20,0 B@20,-10 B F@40,0 E@60,0",
         {{SKIN, .text = "gold"}},
         true},
        {"a skin removed", PLAIN, .changes = {{SKIN, .text = "red"}, {UNSKIN, .text = "red"}}},
        {"from a slot by path", PLAIN, .changes = {{SKIN, "cape", .text = "red"}, {UNSKIN, "cape", .text = "red"}}},
        {"but not a later choice", "C@20,0 A@20,-10 A F@40,0 D@60,0",
         .changes = {{SKIN, .text = "red"}, {SKIN, .text = "gold"}, {UNSKIN, .text = "red"}}},
        {"nor a later one by path", "C@20,0 A@20,-10 A F@40,0 D@60,0",
         .changes = {{SKIN, "cape", .text = "red"}, {SKIN, "cape", .text = "gold"}, {UNSKIN, "cape", .text = "red"}}},
        {"clearing one path", "C@20,0 A@20,-10 A D@60,0",
         .changes = {{HIDE, .path = "hat"}, {HIDE, .path = "cape"}, {CLEAR, .path = "hat"}}},
        {"resetting", PLAIN, .changes = {{HIDE, .path = "hat"}, {SKIN, .text = "red"}, {.kind = RESET}}},
    };
    EACH_ROW(i, cases) {
        figure f = dress(make_figure(), (reel_player_desc){.no_scripts = cases[i].no_scripts});
        reel_error err;
        EACH_ROW(j, cases[i].changes) CHECK_OK(apply(&f, cases[i].changes[j], &err), err);
        check_steps(cases[i].name, f.player, TEST_FRAME_MS, cases[i].want);
        destroy_figure(&f);
    }
}

static void test_refusals(void **state) {
    (void)state;
    static const struct {
        figure_change change;
        reel_status status;
        const char *message;
    } cases[] = {
        {{HIDE, .path = "boot"}, REEL_UNKNOWN_PART, "test: the part to change was not found"},
        {{HOLD_LABEL, "hat", .text = "flat"}, REEL_BAD_REFERENCE, "no timeline has the label \"flat\"; it has "},
        {{SWAP, "hat", .text = "Crown"}, REEL_BAD_REFERENCE, "no symbol has the name or id \"Crown\"; it exports "},
        {{SWAP, "hat", .text = "4294967297"}, REEL_BAD_REFERENCE, "no symbol has the name or id"},
        {{SWAP, "hat", .text = ""}, REEL_BAD_REFERENCE, "no symbol has the name or id"},
        {{SKIN, .text = "blue"}, REEL_BAD_REFERENCE, "there is no skin \"blue\"; it has "},
        {{SKIN, "cape", .text = "iron"}, REEL_BAD_REFERENCE, "there is no skin \"iron\" for cape; it has "},
        {{SKIN, "hat", .text = "red"}, REEL_UNKNOWN_PART, "there is no skin slot \"hat\"; its named slots are "},
    };
    figure f = dress(make_figure(), (reel_player_desc){0});
    reel_error err;
    EACH_ROW(i, cases) {
        CHECK(cases[i].message, !apply(&f, cases[i].change, &err));
        CHECK_INT(cases[i].message, err.status, cases[i].status);
        CHECK_CONTAINS("the message", err.message, cases[i].message);
    }
    reel_part hat = find_part(f.movie, "hat");
    CHECK("NaN", !reel_overrides_transform(f.overrides, hat, reel_matrix_at(NAN, 0, 1), &err));
    CHECK("infinity", !reel_overrides_tint(f.overrides, hat, (reel_color_transform){.add = {INFINITY}}, &err));
    check_steps("nothing has changed", f.player, TEST_FRAME_MS, PLAIN);

    figure other = dress(make_figure(), (reel_player_desc){0});
    CHECK("another movie's", !reel_player_set_overrides(f.player, other.overrides, &err));
    destroy_figure(&other);
    destroy_figure(&f);
}

static void test_paths_as_text(void **state) {
    (void)state;
    static const char *const good[] = {"hat", "/head/hat", "#3", "/#1/head/#2", "a\\/b"};
    static const char *const bad[] = {"",    "/",  "boot", "head/", "head//hat", "#", "#1x", "#99999999999",
                                      "a/b", "\\", NULL};
    reel_movie *movie = make_figure();
    char text[2 * REEL_MAX_PART_STEPS * 2] = "";
    EACH_ROW(i, good) {
        CHECK_INT(good[i], reel_movie_part_path(movie, find_part(movie, good[i]), text, sizeof text), strlen(good[i]));
        CHECK_STR("there and back", text, good[i]);
    }
    CHECK_INT("cut short", reel_movie_part_path(movie, find_part(movie, "head/hat"), text, 3), 8);
    CHECK_STR("cut short", text, "he");
    reel_error err;
    EACH_ROW(i, bad) {
        CHECK_INT(bad[i] ? bad[i] : "NULL", reel_movie_find_part(movie, bad[i], &err).length, 0);
        CHECK_CONTAINS("the names are listed", err.message, "cape");
    }
    words deep = {""};
    for (int i = 0; i <= REEL_MAX_PART_STEPS; i++) ADD_TEXT(&deep, "/#1");
    CHECK_INT("too deep", reel_movie_find_part(movie, deep.text, &err).length, 0);
    CHECK_INT("too deep", err.status, REEL_OVER_LIMIT);
    reel_movie_destroy(movie);
}

static void test_attachment_points(void **state) {
    (void)state;
    figure f = dress(make_figure(), (reel_player_desc){0});
    reel_player_set_transform(f.player, reel_matrix_at(100, 200, 2));
    CHECK("changes", apply(&f, (figure_change){TURN, .path = "head"}, NULL) &&
                         apply(&f, (figure_change){HIDE, .path = "head"}, NULL));
    f.pose.time = TEST_FRAME_MS;
    reel_part_info hat;
    CHECK("a hidden part is found", reel_pose_find(&f.pose, find_part(f.movie, "hat"), &hat) && hat.hidden);
    words got = {""};
    reel_matrix m = hat.matrix;
    ADD_TEXT(&got, "%s %s level %u depth %u frame %u/%u at %g %g %g %g %g %g", hat.name, hat.symbol_name, hat.level,
             hat.depth, hat.frame, hat.frame_count, m.a + 0.0, m.b, m.c, m.d + 0.0, m.tx, m.ty);
    CHECK_STR("the first in drawing order", got.text, "hat Hat level 3 depth 2 frame 1/2 at 0 2 -2 0 160 200");
    reel_movie_part_path(f.movie, hat.part, got.text, sizeof got.text);
    CHECK_STR("its own path", got.text, "/#1/#1/head/hat");
    CHECK("a path that means nothing now", !reel_pose_find(&f.pose, find_part(f.movie, "cape/hat"), &hat));
    CHECK("no part", !reel_pose_find(&f.pose, (reel_part){0}, &hat));

    reel_overrides_reset(f.overrides);
    check_rect("a part", reel_pose_part_bounds(&f.pose, find_part(f.movie, "head")), (reel_rect){140, 180, 20, 40}, 0);
    check_rect("two", reel_pose_part_bounds(&f.pose, find_part(f.movie, "hat")), (reel_rect){100, 180, 60, 40}, 0);
    destroy_figure(&f);
}

static void test_hit_boxes_and_masks(void **state) {
    (void)state;
    static const reel_color_transform clear = {{1, 1, 1, 0}, {0}};
    test_timeline root = STILL({1, A, .x = 5, .clip_depth = 2, .name = "window"}, {2, .symbol = B},
                               {3, C, .x = 30, .color = &clear, .name = "box"});
    figure f = dress(letter_movie(root, NULL, 0), (reel_player_desc){0});
    check_rect("a transparent part", reel_pose_part_bounds(&f.pose, find_part(f.movie, "box")),
               (reel_rect){30, 0, 10, 10}, 0);
    check_rect("a mask", reel_pose_part_bounds(&f.pose, find_part(f.movie, "window")), (reel_rect){5, 0, 10, 10}, 0);
    CHECK("hide", apply(&f, (figure_change){HIDE, .path = "window"}, NULL));
    CHECK_SHOWN("a hidden mask clips nothing", f.player, "B");
    destroy_figure(&f);
}

static bool add_name(void *user, const reel_part_info *info) {
    words *names = user;
    if (*info->name) ADD_WORD(names, "%s%s", info->name, info->hidden ? "?" : "");
    return strcmp(info->name, "scar") != 0;
}

static void test_visiting(void **state) {
    (void)state;
    figure f = dress(make_figure(), (reel_player_desc){0});
    words names = {""};
    reel_pose_visit(&f.pose, add_name, &names);
    CHECK_STR("parents first", names.text, "head hat hat cape a/b scar?");
    destroy_figure(&f);
}

static void test_events_follow_overrides(void **state) {
    (void)state;
    static const struct {
        const char *name, *want;
        figure_change change;
    } cases[] = {
        {"none", "hat hat", {.kind = NOTHING}},
        {"a hidden clip still plays", "hat hat", {HIDE, .path = "hat"}},
        {"a held one does not", "hat", {HOLD, "head/hat", .frame = 0}},
        {"swapped out", "hat", {SWAP, "head", .text = "1"}},
        {"swapped in", "hat hat cape", {SWAP, "cape", .text = "Hat"}},
    };
    EACH_ROW(i, cases) {
        figure f = dress(make_figure(), (reel_player_desc){0});
        CHECK(cases[i].name, apply(&f, cases[i].change, NULL));
        reel_player_update(f.player, TEST_FRAME_MS);
        reel_player_event_list events = reel_player_events(f.player);
        words got = {""};
        for (uint32_t j = 0; j < events.count; j++) ADD_WORD(&got, "%s", events.items[j].part);
        CHECK_STR(cases[i].name, got.text, cases[i].want);
        destroy_figure(&f);
    }
}

/* Only the left half of the first square is painted. */
static void paint_half_of_a(reel_movie *movie) {
    static uint8_t texels[TEST_PAGE_SIDE][TEST_PAGE_SIDE][4];
    memset(texels, 255, sizeof texels);
    for (int y = 0; y < TEST_CELL_SIDE; y++) memset(texels[y][TEST_CELL_SIDE / 2], 0, 4 * TEST_CELL_SIDE / 2);
    reel_pixels pixels = {.data = &texels[0][0][0], .width = TEST_PAGE_SIDE, .height = TEST_PAGE_SIDE};
    CHECK("pixels", reel_texture_set_pixels(reel_movie_page(movie, 0), &pixels, NULL));
}

static void test_hits(void **state) {
    (void)state;
    static const reel_color_transform clear = {{1, 1, 1, 0}, {0}};
    const test_key under = {1, B, .name = "under"};
    const struct {
        const char *name, *want; /* The named instance, and the shape. */
        reel_point point;        /* The movie is at (100, 0). */
        test_timeline root;
        bool no_pixels;
    } cases[] = {
        {"the topmost", "top A", {102, 5}, .root = {NULL, 1, TEST_KEYS(under, {2, A, .name = "top"})}},
        {"through a hole", "under B", {108, 5}, .root = {NULL, 1, TEST_KEYS(under, {2, A, .name = "top"})}},
        {"without pixels there are none", "top A", {108, 5}, {NULL, 1, TEST_KEYS(under, {2, A, .name = "top"})}, true},
        {"outside", "", {111, 5}, .root = {NULL, 1, TEST_KEYS(under)}},
        {"not a number", "", {NAN, 5}, .root = {NULL, 1, TEST_KEYS(under)}},
        {"mirrored",
         "top A",
         {108, 5},
         .root = {NULL, 1, TEST_KEYS(under, {2, A, .matrix = {-1, 0, 0, 1, 10, 0}, .name = "top"})}},
        {"flattened", "under B", {102, 0}, .root = {NULL, 1, TEST_KEYS(under, {2, C, .matrix = {1, 0, 0, 0, 0, 0}})}},
        {"the name is an ancestor's", "clip A", {102, 5}, .root = {NULL, 1, TEST_KEYS({1, LETTERS, .name = "clip"})}},
        {"hidden", "under B", {102, 5}, .root = {NULL, 1, TEST_KEYS(under, {2, C, .hidden = true})}},
        {"transparent", "under B", {102, 5}, .root = {NULL, 1, TEST_KEYS(under, {2, C, .color = &clear})}},
        {"inside a mask",
         "top C",
         {102, 5},
         .root = {NULL, 1, TEST_KEYS(under, {2, A, .clip_depth = 3}, {3, C, .name = "top"})}},
        {"outside it",
         "under B",
         {108, 5},
         .root = {NULL, 1, TEST_KEYS(under, {2, A, .clip_depth = 3}, {3, C, .name = "top"})}},
        {"above it",
         "top C",
         {108, 5},
         .root = {NULL, 1, TEST_KEYS({1, A, .clip_depth = 2}, {2, .symbol = B}, {3, C, .name = "top"})}},
        {"a mask itself", "", {102, 5}, .root = {NULL, 1, TEST_KEYS({1, A, .clip_depth = 2})}},
    };
    EACH_ROW(i, cases) {
        figure f = dress(letter_movie(cases[i].root, &(test_timeline){.frame_count = 2}, 1), (reel_player_desc){0});
        if (!cases[i].no_pixels) paint_half_of_a(f.movie);
        reel_player_set_transform(f.player, reel_matrix_at(100, 0, 1));
        reel_hit hit;
        words got = {""};
        if (reel_pose_hit(&f.pose, cases[i].point, &hit)) {
            ADD_TEXT(&got, "%s %c", hit.named.name, 'A' + (int)hit.shape.symbol_id - 1);
        }
        CHECK_STR(cases[i].name, got.text, cases[i].want);
        CHECK_INT(cases[i].name, reel_pose_hit(&f.pose, cases[i].point, NULL), got.text[0] != '\0');
        destroy_figure(&f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_changes),       cmocka_unit_test(test_refusals),
        cmocka_unit_test(test_paths_as_text), cmocka_unit_test(test_attachment_points),
        cmocka_unit_test(test_visiting),      cmocka_unit_test(test_events_follow_overrides),
        cmocka_unit_test(test_hits),          cmocka_unit_test(test_hit_boxes_and_masks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
