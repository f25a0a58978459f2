/* Which frame each clip is on: placing, looping, frame actions and events. */
#include "showing.h"

enum { CLIP = LETTERS, OUTER };

#define STOP(frame) \
    { frame, REEL_ACTION_STOP, 0 }
#define PLAY(frame) \
    { frame, REEL_ACTION_PLAY, 0 }
#define GOTO(frame, target) \
    { frame, REEL_ACTION_GOTO_AND_PLAY, target }
#define GOTO_AND_STOP(frame, target) \
    { frame, REEL_ACTION_GOTO_AND_STOP, target }

/* By playing and by seeking, from the last tick to the first, and with and without the row cache. */
static void check_frames(const char *row, reel_movie *movie, reel_player_desc desc, const char *want) {
    desc.root = REEL_ROOT_KEEP;
    for (int taped = 0; taped < 2; taped++) {
        CHECK(row, reel_movie_precompute(movie, taped ? REEL_DEFAULT_PRECOMPUTE_BYTES : 0, NULL));
        reel_player *player = create_player(movie, desc);
        check_steps(row, player, TEST_FRAME_MS, want);
        uint32_t tick = 0;
        for (const char *at = want; *at; at++) tick += *at == '|';
        words rest;
        snprintf(rest.text, sizeof rest.text, "%s", want);
        for (char *bar; (bar = strrchr(rest.text, '|')); *bar = '\0') {
            reel_player_seek_frame(player, tick--);
            CHECK_SHOWN(row, player, bar + 1);
        }
        reel_player_destroy(player);
    }
    reel_movie_destroy(movie);
}

static void test_clips_keep_their_own_time(void **state) {
    (void)state;
    const struct {
        const char *name, *want;
        test_timeline root, sprites[2];
        reel_player_desc desc;
    } cases[] = {
        {"a clip starts when it is placed",
         "||A|B|C|A|||A",
         .root = {.frame_count = 6, TEST_KEYS({1, CLIP, .start = 2})},
         {{.frame_count = 3}}},
        {"keys that move it leave its clock alone",
         "A|B|C@5,0|A@5,0|B|C",
         .root = {.frame_count = 4, TEST_KEYS({1, CLIP, .duration = 2}, {1, CLIP, 2, .moves = true, .x = 5})},
         {{.frame_count = 3}}},
        {"placed again on the next frame, it is new",
         "A|B|A|B|A|B",
         .root = {.frame_count = 4, TEST_KEYS({1, CLIP, .duration = 2}, {1, CLIP, .start = 2})},
         {{.frame_count = 3}}},
        {"what is there throughout runs through a loop",
         "A|B|C|A|B|C|A",
         .root = {.frame_count = 2, TEST_KEYS({1, .symbol = CLIP})},
         {{.frame_count = 3}}},
        {"what is not starts again",
         "A|B||A|B|",
         .root = {.frame_count = 3, TEST_KEYS({1, CLIP, .duration = 2})},
         {{.frame_count = 3}}},
        {"a jump back keeps what was there, and restarts the rest",
         "A|B|C A|D B|E|F A|A B",
         .root = {.frame_count = 5, TEST_KEYS({1, .symbol = CLIP}, {2, CLIP, .start = 2}), TEST_ACTIONS(GOTO(4, 1))},
         {{.frame_count = 6}}},
        {"the first lap of a cycle can be unlike the later ones",
         "A|B|C||A|B||A|B",
         .root = {.frame_count = 1, TEST_KEYS({1, .symbol = OUTER})},
         {{.frame_count = 3},
          {.frame_count = 6, TEST_KEYS({1, CLIP, .duration = 4}), TEST_ACTIONS(GOTO(2, 3), GOTO(5, 1))}}},
        {"a long clip deep in short ones",
         "A F|B F|B F",
         .root = STILL({1, .symbol = OUTER}, {2, .symbol = F}),
         {{.frame_count = 5000, TEST_KEYS({1, A, .duration = 1}, {1, B, .start = 1})}, STILL({1, .symbol = CLIP})}},
        {"a clip inside a stopped clip plays on",
         "A|B|C|A",
         .root = {.frame_count = 1, TEST_KEYS({1, .symbol = OUTER})},
         {{.frame_count = 3}, {.frame_count = 2, TEST_KEYS({1, .symbol = CLIP}), TEST_ACTIONS(STOP(0))}}},
        {"a stop on the root does not freeze the clips",
         "A|B|C|A|B",
         .root = {.frame_count = 2, TEST_KEYS({1, .symbol = CLIP}), TEST_ACTIONS(STOP(0))},
         {{.frame_count = 3}}},
        {"a stopped root clip starts again with the loop",
         "A|B|C|C|A|B|C|C|A",
         .root = {.frame_count = 4, TEST_KEYS({1, .symbol = CLIP})},
         {{.frame_count = 3, TEST_ACTIONS(STOP(2))}}},
        {"one that has yet to stop runs through it",
         "A|B|C|C|A|B",
         .root = {.frame_count = 2, TEST_KEYS({1, .symbol = CLIP})},
         {{.frame_count = 3, TEST_ACTIONS(STOP(2))}}},
        {"in a whole movie it stays stopped",
         "A|B|C|C|C|C",
         .root = {.frame_count = 4, TEST_KEYS({1, .symbol = CLIP}), .whole_movie = true},
         {{.frame_count = 3, TEST_ACTIONS(STOP(2))}}},
        {"a deeper clip stays stopped",
         "A|B|B|B|B|B",
         .root = {.frame_count = 3, TEST_KEYS({1, .symbol = OUTER})},
         {{.frame_count = 2, TEST_ACTIONS(STOP(1))}, {.frame_count = 3, TEST_KEYS({1, .symbol = CLIP})}}},
        {"unless the animation was stretched to it",
         "A|B|C|A|B|C",
         .root = {.frame_count = 3, TEST_KEYS({1, .symbol = OUTER}), .label_frames = 1},
         {{.frame_count = 3, TEST_ACTIONS(STOP(2))}, {.frame_count = 1, TEST_KEYS({1, .symbol = CLIP})}}},
        {"played once, the last picture is held",
         "A|B|B|B",
         .root = {.frame_count = 2, TEST_KEYS({1, .symbol = CLIP})},
         {{.frame_count = 3}},
         {.once = true}},
        {"no_scripts ignores actions",
         "A|B|C|A",
         .root = {.frame_count = 1, TEST_KEYS({1, .symbol = CLIP})},
         {{.frame_count = 3, TEST_ACTIONS(STOP(0))}},
         {.no_scripts = true}},
    };
    EACH_ROW(i, cases) {
        check_frames(cases[i].name, letter_movie(cases[i].root, cases[i].sprites, 2), cases[i].desc, cases[i].want);
    }
}

/* A whole movie and a clip inside one follow the same rules. */
static void test_frame_actions(void **state) {
    (void)state;
    const struct {
        const char *name, *want;
        test_timeline timeline;
    } cases[] = {
        {"stop", "A|B|B|B|B|B", {.frame_count = 4, TEST_ACTIONS(STOP(1))}},
        {"play undoes it", "A|B|C|D|A", {.frame_count = 4, TEST_ACTIONS(STOP(1), PLAY(1))}},
        {"a goto's own frame never shows", "A|D|A|D", {.frame_count = 4, TEST_ACTIONS(GOTO(1, 3))}},
        {"an introduction, then a loop", "A|B|C|B|C|B", {.frame_count = 4, TEST_ACTIONS(GOTO(3, 1))}},
        {"goto and stop", "A|D|D|D|D", {.frame_count = 4, TEST_ACTIONS(GOTO_AND_STOP(1, 3))}},
        {"the target's actions run too", "A|C|C|C", {.frame_count = 4, TEST_ACTIONS(GOTO(1, 2), STOP(2))}},
        {"a chain of gotos", "D|D|D", {.frame_count = 4, TEST_ACTIONS(GOTO(0, 2), GOTO(2, 3))}},
        {"a goto to its own frame plays on", "A|B|C|D|A", {.frame_count = 4, TEST_ACTIONS(GOTO(1, 1))}},
        {"a circle of gotos stops", "A|C|C|C|C", {.frame_count = 4, TEST_ACTIONS(GOTO(1, 2), GOTO(2, 1))}},
        {"a circle from the first frame",
         "C|C|C",
         {.frame_count = 3, TEST_ACTIONS(GOTO(0, 1), GOTO(1, 2), GOTO(2, 0))}},
        {"one frame that goes to itself", "A|A|A", {.frame_count = 1, TEST_ACTIONS(GOTO(0, 0))}},
    };
    EACH_ROW(i, cases) {
        test_timeline root = cases[i].timeline;
        root.whole_movie = true;
        check_frames(cases[i].name, letter_movie(root, NULL, 0), (reel_player_desc){0}, cases[i].want);
        root = (test_timeline){.frame_count = 1, TEST_KEYS({1, .symbol = CLIP}), .whole_movie = true};
        check_frames(cases[i].name, letter_movie(root, &cases[i].timeline, 1), (reel_player_desc){0}, cases[i].want);
    }
}

static words event_words(const reel_player *player) {
    reel_player_event_list events = reel_player_events(player);
    words out = {""};
    for (uint32_t i = 0; i < events.count; i++) {
        const reel_player_event *event = &events.items[i];
        ADD_WORD(&out, "%s%s%s@%g", event->part, *event->part ? "." : "", event->name, event->time);
    }
    if (events.overflowed) ADD_WORD(&out, "...");
    return out;
}

static void test_events(void **state) {
    (void)state;
    const test_timeline marked = {.frame_count = 4, TEST_LABELS({0, "event_go"}, {1, "plain"}, {2, "event_hit"})};
    const test_timeline foot = {.frame_count = 3, TEST_LABELS({1, "event_step"})};
    const struct {
        const char *name, *want; /* One part for each step, between bars. */
        double steps[4];
        test_timeline root, sprites[2];
        reel_player_desc desc;
        double seek;
    } cases[] = {
        {"the first frame's come with the first update", "go@0||hit@80|", {0, 79, 1, 0}, .root = marked},
        {"once for each crossing", "go@0 hit@80 go@160 hit@240 go@320 hit@400 go@480 hit@560", {560}, .root = marked},
        {"played once, the end is no new start", "go@0 hit@80|", {1000, 1000}, marked, .desc.once = true},
        {"backwards", "hit@80 go@0|hit@-80", {-150, -80}, marked, .seek = 150},
        {"turning round on one does not repeat it", "go@0 hit@80||hit@80", {80, -10, 20}, .root = marked},
        {"a seek skips those on the way", "", {10}, marked, .seek = 100},
        {"but not the one that it lands on", "hit@80", {10}, marked, .seek = 80},
        {"too many", "go@0 hit@80 go@160 ...|", {1000, 1}, marked, .desc.max_events = 3},
        {"a step of years ends", "go@0 hit@80 ...", {1e12}, marked, .desc.max_events = 2},
        {"a loop of one frame", "go@0 go@40 go@80", {100}, .root = {.frame_count = 1, TEST_LABELS({0, "event_go"})}},
        {"a frame that a goto leaves at once",
         "from@40 to@40",
         {50},
         .root = {.frame_count = 4,
                  TEST_LABELS({1, "event_from"}, {2, "event_not"}, {3, "event_to"}),
                  TEST_ACTIONS(GOTO(1, 3))}},
        {"a clip's name its innermost named instance",
         "leg.step@40 leg.step@160",
         {160},
         .root = {.frame_count = 1, TEST_KEYS({1, OUTER, .name = "leg"})},
         {foot, {.frame_count = 1, TEST_KEYS({1, .symbol = CLIP})}}},
        {"parents first, then by depth",
         "root@40 left.step@40 right.step@40",
         {40},
         .root = {.frame_count = 2,
                  TEST_KEYS({1, CLIP, .name = "left"}, {2, CLIP, .name = "right"}),
                  TEST_LABELS({1, "event_root"})},
         {foot}},
        {"a stopped clip says it once",
         "end@40",
         {400},
         .root = {.frame_count = 1, TEST_KEYS({1, .symbol = CLIP}), .whole_movie = true},
         {{.frame_count = 2, TEST_LABELS({1, "event_end"}), TEST_ACTIONS(STOP(1))}}},
        {"a clip of one frame says it when placed",
         "here@40 here@160",
         {200},
         .root = {.frame_count = 3, TEST_KEYS({1, CLIP, .start = 1})},
         {{.frame_count = 1, TEST_LABELS({0, "event_here"})}}},
    };
    EACH_ROW(i, cases) {
        reel_movie *movie = letter_movie(cases[i].root, cases[i].sprites, 2);
        reel_player *player = create_player(movie, cases[i].desc);
        reel_player_seek(player, cases[i].seek);
        words got = {""};
        const double *step = cases[i].steps;
        for (const char *at = cases[i].want; at; at = strchr(at + (*at == '|'), '|')) {
            reel_player_update(player, *step);
            words now = event_words(player);
            ADD_TEXT(&got, "%s%.500s", step++ == cases[i].steps ? "" : "|", now.text);
        }
        CHECK_STR(cases[i].name, got.text, cases[i].want);
        reel_player_destroy(player);
        reel_movie_destroy(movie);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_clips_keep_their_own_time),
        cmocka_unit_test(test_frame_actions),
        cmocka_unit_test(test_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
