/* Scenes and the stage: syntax, the clock, the C API, and what goes into the draw list. */
#include "support/check.h"

#include <stdio.h>

#include "base/buffer.h"
#include "reel/convert.h"
#include "reel/stage.h"

enum { X = REEL_CHANNEL_POSITION_X, Y = REEL_CHANNEL_POSITION_Y, ALPHA = REEL_CHANNEL_ALPHA };

#define ANN "changeFigure:a.png -id=a -duration=0;\n"
#define MOVE_X "setTransform:{\"position\":{\"x\":100}} -target=a -ease=linear"

typedef struct show {
    reel_scene *scene;
    reel_stage *stage;
    reel_texture *portrait, *landscape;
    uint32_t pictures_asked;
    test_warnings warnings;
} show;

static reel_picture get_picture(void *user, const reel_scene_picture *file) {
    show *s = user;
    s->pictures_asked++;
    return (reel_picture){.texture = strcmp(file->file, "wide.png") == 0 ? s->landscape : s->portrait};
}

static void open_show(show *s, const char *script, double line_ms) {
    *s = (show){0};
    reel_error err;
    reel_scene_desc desc = {.file = "s.txt", .line_ms = line_ms, .warnings = test_warnings_sink(&s->warnings)};
    CHECK_OK(s->scene = reel_scene_parse(test_text(script), &desc, &err), err);
    s->portrait = reel_texture_create(&(reel_texture_desc){.pixels = {.width = 100, .height = 200}}, NULL);
    s->landscape = reel_texture_create(&(reel_texture_desc){.pixels = {.width = 400, .height = 100}}, NULL);
    CHECK_OK(s->stage = reel_stage_create(&(reel_stage_desc){.scene = s->scene, .pictures = {get_picture, s}}, &err),
             err);
}

static void close_show(show *s) {
    reel_stage_destroy(s->stage);
    reel_scene_destroy(s->scene);
    reel_texture_destroy(s->portrait);
    reel_texture_destroy(s->landscape);
}

static double channel_of(const reel_stage *stage, const char *id, int channel) {
    const reel_transform *transform = reel_stage_object(stage, reel_stage_find(stage, id)).transform;
    CHECK(id, transform);
    return transform->values[channel];
}

static double channel_at(const show *s, double ms, const char *id, int channel) {
    reel_error err;
    CHECK_OK(reel_stage_seek(s->stage, ms, &err), err);
    return channel_of(s->stage, id, channel);
}

static void test_syntax_and_clock(void **state) {
    (void)state;
    static const struct {
        const char *name, *script;
        double length, x_at_50;
    } cases[] = {
        {"default duration", ANN MOVE_X, 500, 10},
        {"the first argument counts", ANN MOVE_X " -duration=100 -duration=9", 100, 50},
        {"even if it does not fit", ANN MOVE_X " -duration=1s -duration=9", 500, 10},
        {"blanks", ANN MOVE_X " -duration\xe3\x80\x80=\t1e2\xc2\xa0", 100, 50},
        {"a comment", ANN MOVE_X "; -duration=100", 500, 10},
        {"an indented argument", ANN MOVE_X "\r\n  -duration=100", 100, 50},
        {"not with -concat", ANN MOVE_X "\n  -duration=100 -concat", 500, 10},
        {"not after a tab", ANN MOVE_X "\n\t-duration=100", 500, 10},
        {"a backslash", ANN MOVE_X " -dura\\\n   tion=100\\", 100, 50},
        {"a wait cuts", ANN MOVE_X " -next\nwait:20", 20, 100},
        {"a wait is a decimal", ANN MOVE_X " -next=TRUE\nwait:true", 0, 100},
        {"kept", ANN MOVE_X " -keep\nwait:20", 500, 10},
        {"kept, then cut", ANN MOVE_X " -keep\nwait:20\nsetTransform: -target=a -duration=5", 25, 100},
        {"the shortest -continue", ANN MOVE_X " -next\nchangeBg:b.png -duration=30 -continue", 30, 100},
        {"an exit runs on", ANN "changeFigure:b.png -id=a -duration=0", 450, 0},
        {"no target cancels nothing", ANN "setTransform: -duration=70 -next\nsetTransform: -duration=1", 70, 0},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        show s;
        open_show(&s, cases[i].script, 0);
        CHECK_NEAR(cases[i].name, reel_scene_length(s.scene), cases[i].length, 0);
        CHECK_NEAR(cases[i].name, channel_at(&s, 50, "a", X), cases[i].x_at_50, 1e-9);
        close_show(&s);
    }
}

static void test_warnings_name_the_place(void **state) {
    (void)state;
    static const struct {
        const char *script, *warning;
    } cases[] = {
        {ANN "\nsetAnimation:nod\n -target=a", "unknown_animation: s.txt:3: there is no animation \"nod\""},
        {ANN "setAnimation:shake -target=b", "unknown_target: s.txt:2: there is no \"b\" on the stage"},
        {ANN "setTransition:", "unknown_target: s.txt:2: setTransition has no -target"},
        {ANN "setTransform:{\"alpha\":1,} -target=a", "bad_format: s.txt:2:24: a trailing comma"},
        {ANN "setTransform:{\"blur\": -1} -target=a", "s.txt:2:22: a space before a minus sign"},
        {ANN "setTransform:[] -target=a", "bad_format: s.txt:2:14: $: a transform is an object, not an array"},
        {"changeBg:\xe5\xb1\xb1.png -transform={\"blurr\":1}", "bad_value: s.txt:1:36: $.blurr: unknown property"},
        {"changeFigure:a.png -id=\x1b-off", "reserved_id: s.txt:1: a figure cannot have the id \"\\x1b-off\""},
        {ANN "setTransform: -target=a -duration=1s", "bad_value: s.txt:2: -duration=1s is no number"},
        {"changeBg:a.png -ease=Linear", "bad_value: s.txt:1: -ease=Linear is unknown"},
        {"Wait;\n  ChangeBG :a.png", "bad_value: s.txt:2: read as dialogue; the command is \"changeBg:\""},
        {"changeBg\xef\xbc\x9a.png", "read as dialogue"},
        {"\"changeBg:a.png\";", "read as dialogue"},
        {"changeFigures:a.png", "read as dialogue; the command is \"changeFigure:\""},
        {"want;\nwait\xef\xbc\x9a"
         "100",
         "s.txt:2: read as dialogue; the command is \"wait:\""},
        {"wait:1s", "bad_value: s.txt:1: \"1s\" is no number of milliseconds"},
        {"changeFigure:a.json -center -expression=a -bounds=1 -Left",
         "-Left is unknown, so it is ignored; did you mean -left?"},
        {ANN "setAnimation:shake -target=a -paralel", "did you mean -parallel?"},
        {"changeBg:a.png -next\xef\xbc\x9b", "did you mean -next?"},
        {"changeBg:a.png -next=yes", "-next=yes is neither true nor false"},
        {"changeFigure:a.png -blendMode=overlay", "-blendMode=overlay is not normal, add"},
        {ANN "setAnimation:shake -target=a -transformFrom=Default", "-transformFrom=Default is not default"},
        {"One;\rTwo;\r", "bad_format: s.txt:1: lines end in CR alone"},
        {"One;\nchangeBg:\xc9\xbd\xcb\xae\xbb\xad.png\n\xff", "bad_format: s.txt:2: this is not UTF-8"},
        {"changeFigure:a.png -id=fox\uff1b", "U+FF1B (a full-width semicolon) is read as part of \"fox\uff1b\""},
        {"changeBg:a.png\uff1b note", "s.txt:1: U+FF1B"},
        {"changeFigure:a.png -id=fo\u200bx", "U+200B (a zero-width space)"},
        {"changeFigure:a.png -id\uff1dfox", "U+FF1D (a full-width equals sign) is read as text"},
        {"changeFigure:a.png --id=fox", "--id is ignored, for its second hyphen, U+002D; did you mean -id=?"},
        {"changeFigure:a.png -id fox", "did you mean -id=?"},
        {"changeFigure:a.png\u3000-id=fox", "U+3000 (an ideographic space) is read as text"},
        {"changeFigure:a.png -left\u00a0-id=fox", "U+00A0"},
        {"changeFigure:a.png -id=fox\t-left", "U+0009 (a tab)"},
        {"changeFigure:a.png \u2013id=fox", "U+2013 (a typographic dash)"},
        {"changeFigure:a.png -id=fox \uff0dleft", "U+FF0D"},
        {"\u3000changeFigure:a.png", "at the start of the line, with no U+3000"},
        {"\u200bchangeFigure:a.png", "U+200B"},
        {"One;\n\ufeffchangeBg:a.png", "s.txt:2: read as dialogue; the command is \"changeBg:\""},
        {"One;\n\ufeffbgm:a.mp3", "U+FEFF (a byte order mark)"},
        {"\uff1ba note", "U+FF1B (a full-width semicolon) makes this line dialogue"},
        {"\u200b", "U+200B (a zero-width space) makes this line dialogue"},
        {"Ann:Hi -next\uff1b", "did you mean -next?"},
        {"Ann:Hi -when=a>1", "unsupported: s.txt:1: -when"},
        {"\n\nend;", "unsupported: s.txt:3: end"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        show s;
        open_show(&s, cases[i].script, 0);
        CHECK_CONTAINS(cases[i].script, s.warnings.text, cases[i].warning);
        CHECK_INT(cases[i].script, s.warnings.count, 1);
        close_show(&s);
    }
}

static void test_other_scripts_of_writing_get_no_warning(void **state) {
    (void)state;
    static const char *const scripts[] = {
        "changeFigure:\u72d0\uff1a\u7b11\uff1b\uff081\uff09\uff0dleft.png -id=fox",
        "changeFigure:\ufeffa.png\u2003 -id\u3000=\u202ffox\ufeff",
        "\ufeff\ufeff;a note\nchangeFigure:a.png -id=fox;\u200b\uff1b -id\uff1d",
        "changeFigure:a.png -id=fox\n\u72d0:\u3000\u597d\uff1b\u200b\u2014next time\n\u3000:\u597d",
    };
    for (size_t i = 0; i < REEL_COUNT(scripts); i++) {
        show s;
        open_show(&s, scripts[i], 0);
        CHECK_STR(scripts[i], s.warnings.text, "");
        CHECK(scripts[i], reel_stage_seek(s.stage, 1000, NULL) && reel_stage_find(s.stage, "fox"));
        close_show(&s);
    }
}

static void test_text_with_nuls_is_one_error(void **state) {
    (void)state;
    static const reel_bytes texts[] = {
        {"\xff\xfe\0\0e\0\0\0n\0\0\0d\0\0\0", 16}, {"\0\0\0e\0\0\0n\0\0\0d", 12}, {"end;\nOne\0Two;", 13}};
    for (size_t i = 0; i < REEL_COUNT(texts); i++) {
        test_warnings warnings = {0};
        reel_error err;
        reel_scene_desc desc = {.file = "s.txt", .warnings = test_warnings_sink(&warnings)};
        CHECK("refused", !reel_scene_parse(texts[i], &desc, &err) && warnings.count == 0);
        CHECK_CONTAINS("cause", err.message, i < 2 ? "s.txt:1: it holds a NUL" : "s.txt:2: it holds a NUL");
    }
}

static void test_each_line_has_its_statements_time(void **state) {
    (void)state;
    static const struct {
        const char *script;
        double times[8];
    } cases[] = {
        {"", {0}},
        {"wait:10\n -next\nwait:20;\n; note\n\nwait:\\\n40;\n; end", {0, 0, 0, 20, 20, 20, 20, 60}},
        {"One\r\n |more\r\nTwo\r\n -concat\r\nwait:5\r\n  -nobreak", {0, 0, 100, 200, 300, 300, 305, 305}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        show s;
        open_show(&s, cases[i].script, 100);
        for (uint32_t line = 1; line <= 8; line++) {
            CHECK_NEAR(cases[i].script, reel_scene_line_time(s.scene, line), cases[i].times[line - 1], 0);
        }
        close_show(&s);
    }
}

static void test_dialogue_holds_and_the_rest_is_counted(void **state) {
    (void)state;
    show s;
    open_show(&s, "bgm:a;\nAnn:One;\nintro:x;\nchangeBg:b.png -duration=10 -next;\nTwo;\nbgm:b;\nchangeBg:b.png", 100);
    CHECK_NEAR("length", reel_scene_length(s.scene), 1700, 0);
    CHECK_INT("line", reel_scene_line_at(s.scene, 99), 2);
    CHECK_INT("line", reel_scene_line_at(s.scene, 100), 5);
    uint32_t count = 0;
    const reel_skipped_command *skipped = reel_scene_skipped(s.scene, &count);
    CHECK("skipped", count == 2 && strcmp(skipped[0].name, "bgm") == 0 && skipped[0].count == 2);
    CHECK_INT("pictures", reel_scene_picture_count(s.scene), 1);
    CHECK("picture", reel_scene_picture_at(s.scene, 0).background && reel_scene_picture_at(s.scene, 0).line == 4);
    CHECK("past the end", !reel_scene_picture_at(s.scene, 1).file);
    close_show(&s);
}

static void test_parallel_moves_neither_jump_nor_depend_on_a_skip(void **state) {
    (void)state;
    show s;
    open_show(&s,
              ANN MOVE_X " -duration=5000 -next;\n"
                         "setTransform:{\"position\":{\"y\":60}} -target=a -duration=3000 -ease=linear -parallel;",
              0);
    for (int ms = 0; ms <= 5000; ms += 50) {
        CHECK_NEAR("x", channel_at(&s, ms, "a", X), ms / 50.0, 1e-9);
        CHECK_NEAR("y", channel_at(&s, ms, "a", Y), fmin(ms / 50.0, 60), 1e-9);
    }
    CHECK("skip", reel_stage_seek(s.stage, 1000, NULL) && reel_stage_skip(s.stage, NULL));
    CHECK_NEAR("skipped time", reel_stage_time(s.stage), 5000, 0);
    CHECK_NEAR("skipped x", channel_of(s.stage, "a", X), 100, 0);
    CHECK_NEAR("skipped y", channel_of(s.stage, "a", Y), 60, 0);
    close_show(&s);
}

static void test_a_tween_eases_after_a_lone_keyframe(void **state) {
    (void)state;
    show s;
    open_show(&s,
              ANN "setTempAnimation:[{\"duration\":1000,\"position\":{\"x\":20}}] -target=a;\n"
                  "setTransform:{\"position\":{\"x\":100}} -target=a -duration=400;",
              0);
    CHECK_NEAR("held", channel_at(&s, 500, "a", X), 20, 0);
    CHECK_NEAR("eased", channel_at(&s, 1100, "a", X), 30, 1e-9);
    close_show(&s);
}

static void test_a_new_background_keeps_its_position(void **state) {
    (void)state;
    show s;
    open_show(&s,
              "changeBg:1.png -duration=0;\n"
              "setTransform:{\"position\":{\"x\":900}} -target=bg-main -duration=9000 -ease=linear -keep;\nwait:1000;\n"
              "changeBg:2.png -transform={\"position\":{\"x\":-7}};",
              0);
    for (int ms = 1000; ms < 12000; ms += 500) CHECK_NEAR("new", channel_at(&s, ms, "bg-main", X), -7, 1e-9);
    reel_stage_seek(s.stage, 2000, NULL);
    CHECK_NEAR("the old one stopped", reel_stage_object_at(s.stage, 1).transform->values[X], 100, 1e-9);
    close_show(&s);
}

static void write_random_script(test_random *random, int statements, reel_buffer *script) {
    static const char *const starts[] = {"changeFigure:1.png",
                                         "changeFigure:2.png -enter=enter-from-left",
                                         "changeFigure:",
                                         "setAnimation:shake",
                                         "setAnimation:move-front-and-back",
                                         "setTransform:{\"alpha\":0.5,\"position\":{\"x\":9}}",
                                         "wait:130",
                                         "setTempAnimation:[{\"duration\":90,\"blur\":4},{\"duration\":200}]",
                                         "setTransition: -exit=shake"};
    static const char *const flags[] = {" -next", " -parallel", " -keep", " -continue", " -writeDefault"};
    for (int i = 0; i < statements; i++) {
        char id = (char)('a' + test_random_below(random, 2));
        reel_buffer_printf(script, "%s -id=%c -target=%c", starts[test_random_below(random, REEL_COUNT(starts))], id,
                           id);
        for (size_t flag = 0; flag < REEL_COUNT(flags); flag++) {
            if (test_random_below(random, 3) == 0) reel_buffer_text(script, flags[flag]);
        }
        reel_buffer_text(script, ";\n");
    }
}

static void check_same_stage(const reel_stage *a, const reel_stage *b) {
    CHECK_INT("objects", reel_stage_object_count(a), reel_stage_object_count(b));
    for (uint32_t i = 0; i < reel_stage_object_count(a); i++) {
        reel_object_info first = reel_stage_object_at(a, i), second = reel_stage_object_at(b, i);
        CHECK_STR("id", first.id, second.id);
        CHECK_INT(first.id, first.leaving, second.leaving);
        for (int c = 0; c < REEL_CHANNEL_COUNT; c++) {
            CHECK_NEAR(first.id, first.transform->values[c], second.transform->values[c], 0);
        }
    }
}

static void test_seeking_equals_playing(void **state) {
    (void)state;
    test_random random = {1};
    for (int round = 0; round < 60; round++) {
        reel_buffer script = {0};
        write_random_script(&random, round == 0 ? 700 : 25, &script);
        show played, sought;
        open_show(&played, script.data, 0);
        open_show(&sought, script.data, 0);
        double length = reel_scene_length(played.scene);
        size_t events = 0;
        uint32_t count = 0;
        while (reel_stage_time(played.stage) <= length) {
            reel_stage_update(played.stage, test_random_below(&random, 1 + (uint32_t)length / 2) / 8.0, NULL);
            reel_stage_events(played.stage, &count);
            events += count;
            reel_stage_seek(sought.stage, test_random_between(&random, 0, length), NULL);
            reel_stage_seek(sought.stage, reel_stage_time(played.stage), NULL);
            check_same_stage(played.stage, sought.stage);
        }
        reel_stage *fresh = reel_stage_create(&(reel_stage_desc){.scene = played.scene}, NULL);
        reel_stage_seek(fresh, length, NULL);
        reel_stage_events(fresh, &count);
        CHECK_INT("the same events", events, count);
        reel_stage_destroy(fresh);
        close_show(&played);
        close_show(&sought);
        reel_buffer_free(&script);
    }
}

static void check_events(const char *row, const reel_stage *stage, const char *expected) {
    char text[200] = "";
    uint32_t count = 0;
    const reel_stage_event *events = reel_stage_events(stage, &count);
    for (uint32_t i = 0; i < count; i++) {
        snprintf(text + strlen(text), 40, "%d@%g%s%s ", (int)events[i].tag, events[i].time, events[i].cut ? " cut" : "",
                 events[i].gone ? " gone" : "");
    }
    CHECK_STR(row, text, expected);
}

static void test_driven_from_c(void **state) {
    (void)state;
    reel_error err;
    reel_stage *stage = reel_stage_create(NULL, NULL);
    reel_keyframes *shake = reel_keyframes_find(NULL, "shake", NULL, NULL);
    reel_object ann = reel_stage_enter(stage, &(reel_object_desc){.id = "ann", .enter_ms = 300, .tag = 1}, NULL);
    reel_object bob = reel_stage_enter(stage, &(reel_object_desc){.id = "bob", .enter_ms = 100, .tag = 2}, NULL);
    CHECK_NEAR("hidden at first", channel_of(stage, "ann", ALPHA), 0, 0);
    reel_stage_update(stage, 400, NULL);
    check_events("by time", stage, "2@100 1@300 ");

    reel_stage_set(stage, ann, REEL_CHANNEL_POSITION_X, 500, NULL);
    reel_stage_play(stage, ann, shake, &(reel_start_desc){.keep = true, .tag = 3}, NULL);
    reel_goal goal = {REEL_CHANNEL_BIT(Y), .transform.values[Y] = 8, .duration = 900};
    reel_stage_to(stage, bob, &goal, &(reel_start_desc){.tag = 4}, NULL);
    reel_stage_update(stage, 250, NULL);
    reel_stage_skip(stage, NULL);
    check_events("skip", stage, "4@650 cut ");
    CHECK_NEAR("skipped", channel_of(stage, "bob", Y), 8, 0);

    reel_stage_leave(stage, ann, &(reel_exit_desc){.exit_ms = 200, .tag = 5}, NULL);
    reel_stage_update(stage, 100, NULL);
    check_events("leaving stops the rest", stage, "3@650 cut ");
    reel_stage_skip(stage, NULL);
    CHECK_NEAR("stopped", reel_stage_object(stage, ann).transform->values[X], 400, 1e-9);
    CHECK_NEAR("fading", reel_stage_object(stage, ann).transform->values[ALPHA], 0.875, 1e-9);
    CHECK("no target", !reel_stage_find(stage, "ann") && !reel_stage_play(stage, ann, shake, NULL, &err));
    CHECK_INT("no target", err.status, REEL_UNKNOWN_TARGET);
    reel_stage_update(stage, 100, NULL);
    check_events("exit", stage, "5@850 gone ");
    CHECK("gone", !reel_stage_object(stage, ann).id && reel_stage_object_count(stage) == 2);

    CHECK("stage-main stays", !reel_stage_leave(stage, REEL_STAGE_MAIN, NULL, NULL));
    CHECK("no way back", !reel_stage_seek(stage, 0, NULL) && !reel_stage_update(stage, -1, NULL));
    CHECK("not a time", !reel_stage_update(stage, NAN, NULL) && !reel_stage_update(stage, INFINITY, NULL));
    CHECK("a step that would stop the clock", !reel_stage_update(stage, 1.8e19, NULL));
    CHECK("not a movie", !reel_stage_set_motion(stage, bob, "walk", 0, NULL));
    CHECK("not a place", !reel_stage_enter(stage, &(reel_object_desc){.place = 9}, NULL));
    CHECK_NEAR("refused calls change nothing", reel_stage_time(stage), 850, 0);
    reel_stage_destroy(stage);
    reel_keyframes_destroy(shake);
}

static void test_one_object_is_finished(void **state) {
    (void)state;
    reel_stage *stage = reel_stage_create(NULL, NULL);
    reel_object ann = reel_stage_enter(stage, NULL, NULL);
    reel_object bob = reel_stage_enter(stage, &(reel_object_desc){.enter_ms = 300}, NULL);
    reel_goal goal = {REEL_CHANNEL_BIT(Y), .transform.values[Y] = 8, .duration = 200};
    reel_stage_to(stage, ann, &goal, &(reel_start_desc){.keep = true, .tag = 1}, NULL);
    reel_stage_update(stage, 100, NULL);
    reel_object_info info = reel_stage_object(stage, ann);
    CHECK("on its way", !info.idle && info.transform->values[Y] == 4 && info.settled->values[Y] == 8);
    CHECK("finish", reel_stage_finish(stage, ann, NULL) && reel_stage_update(stage, 0, NULL));
    check_events("kept too", stage, "1@100 cut ");
    info = reel_stage_object(stage, ann);
    CHECK("there", info.idle && info.transform->values[Y] == 8);
    CHECK("the other goes on", !reel_stage_object(stage, bob).idle);
    CHECK("no such object", !reel_stage_finish(stage, bob + 1, NULL));
    reel_stage_destroy(stage);
}

static reel_draw_data draw_at(const show *s, double ms, reel_draw_list *list, float scale) {
    reel_matrix camera = reel_matrix_at(0, 0, scale);
    reel_draw_list_begin(list, &(reel_view){.camera = &camera});
    CHECK("draw", reel_stage_seek(s->stage, ms, NULL) && reel_stage_draw(s->stage, list));
    return reel_draw_list_data(list);
}

static void test_layout(void **state) {
    (void)state;
    static const struct {
        const char *script;
        reel_point top_left, bottom_right;
    } cases[] = {
        {"changeFigure:a.png", {920, 0}, {1640, 1440}},
        {"changeFigure:a.png -left", {0, 0}, {720, 1440}},
        {"changeFigure:a.png -right", {1840, 0}, {2560, 1440}},
        {"changeFigure:wide.png -left", {0, 800}, {2560, 1440}},
        {"changeBg:wide.png", {-1600, 0}, {4160, 1440}},
        {"changeBg:a.png", {0, -1840}, {2560, 3280}},
        {"changeFigure:a.png -transform={\"scale\":{\"x\":0.5},\"rotation\":1.5707963,\"position\":{\"y\":10}}",
         {2000, 550},
         {560, 910}},
        {"changeFigure:a.png -left\nsetTransform:{\"scale\":{\"x\":0.5,\"y\":0.5}} -target=stage-main",
         {640, 360},
         {1000, 1080}},
    };
    reel_draw_list *list = reel_draw_list_create(NULL, NULL);
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        show s;
        open_show(&s, cases[i].script, 0);
        reel_draw_data data = draw_at(&s, 5000, list, 1);
        CHECK(cases[i].script, data.quad_count == 1 && data.mark_count == 0);
        CHECK_NEAR(cases[i].script, data.quads[0].corners[0].x, cases[i].top_left.x, 0.01);
        CHECK_NEAR(cases[i].script, data.quads[0].corners[0].y, cases[i].top_left.y, 0.01);
        CHECK_NEAR(cases[i].script, data.quads[0].corners[2].x, cases[i].bottom_right.x, 0.01);
        CHECK_NEAR(cases[i].script, data.quads[0].corners[2].y, cases[i].bottom_right.y, 0.01);
        close_show(&s);
    }
    reel_draw_list_destroy(list);
}

static void test_order_and_effects(void **state) {
    (void)state;
    show s;
    open_show(&s,
              "changeFigure:a.png -right -zIndex=1 -next;\nchangeFigure:a.png -next;\nchangeFigure:a.png -left -next;\n"
              "changeBg:wide.png;\nchangeFigure:a.png -zIndex=2 -blendMode=screen -next;\n"
              "setTransform:{\"blur\":6,\"alpha\":0.5} -target=bg-main;",
              0);
    reel_draw_list *list = reel_draw_list_create(NULL, NULL);
    reel_draw_data data = draw_at(&s, 1000, list, 1);
    static const float before[] = {-1600, 920, 0, 1840}, after[] = {0, 920, 460};
    for (int i = 0; i < 4; i++) CHECK_NEAR("before", data.quads[i].corners[0].x, before[i], 0.01);
    data = draw_at(&s, 9000, list, 0.5f);
    const reel_quad *figures = data.quads + data.quad_count - 3;
    for (int i = 0; i < 3; i++) CHECK_NEAR("after", figures[i].corners[0].x, after[i], 0.01);
    CHECK("groups", data.mark_count == 4 && data.marks[2].blend == REEL_BLEND_SCREEN && data.filter_count == 1);
    CHECK("alpha comes last", data.marks[0].color.multiply[3] == 0.5f && data.quads[0].color.multiply[3] == 1);
    reel_effects effects;
    memcpy(&effects, data.values + data.filters[0].first_value, sizeof effects);
    CHECK("effects", effects.blur == 6 && effects.pixel_scale == 0.5f && effects.color_red == 255);
    CHECK("the box is on screen", effects.box.x == 0 && effects.box.width == 1280 && effects.box.height == 720);
    reel_draw_list_destroy(list);
    close_show(&s);
}

/* Counts memory instead of time: were tidying up put off, or cuts to pass all layers, this would not end in a test. */
static void test_long_scenes_stay_small(void **state) {
    (void)state;
    enum { ROUNDS = 20000 };
    reel_buffer script = {0};
    reel_buffer_text(&script, ANN MOVE_X " -duration=1e9 -keep;\n");
    for (int i = 0; i < ROUNDS; i++) {
        reel_buffer_printf(&script, "changeBg:%d.png -next;\nsetAnimation:blur -target=a -parallel -next;\nwait:1;\n",
                           i);
    }
    show s;
    open_show(&s, script.data, 0);
    test_heap heap = {0};
    reel_stage *stage = reel_stage_create(
        &(reel_stage_desc){.scene = s.scene, .pictures = {get_picture, &s}, .allocator = test_heap_allocator(&heap)},
        NULL);
    reel_stage_seek(stage, 1e6, NULL);
    CHECK_NEAR("blur", channel_of(stage, "a", REEL_CHANNEL_BLUR), 5 * ROUNDS, 0);
    CHECK_INT("only what shows is loaded", s.pictures_asked, 2);
    CHECK("peak", heap.peak_bytes < (size_t)ROUNDS * 1100);
    size_t calls = heap.calls;
    for (int frame = 0; frame < 10; frame++) reel_stage_update(stage, 16, NULL);
    CHECK_INT("a steady state allocates nothing", heap.calls, calls);
    reel_stage_destroy(stage);
    close_show(&s);
    reel_buffer_free(&script);
}

static void test_survives_every_cut(void **state) {
    (void)state;
    size_t size = 0;
    char *script = test_read_file(test_source_path("samples/game/scene/demo.txt").text, &size);
    for (size_t length = size + 1; length-- > 0;) {
        script[length] = '\0';
        show s;
        open_show(&s, script, 100);
        CHECK("plays", reel_stage_seek(s.stage, reel_scene_length(s.scene), NULL));
        close_show(&s);
    }
    free(script);
}

static void test_survives_failed_allocations(void **state) {
    (void)state;
    reel_buffer script = {0};
    write_random_script(&(test_random){5}, 30, &script);
    reel_buffer_text(&script, "bgm:x -when=1\nchangeBg:b.png -transform={\n" ANN "setAnimation:hop -target=a\n"
                              "changeFigure:a.png -id=d;\nchangeFigureDiff:b.png -id=d;\n"
                              "setComplexAnimation:universalSoftOff -target=d -duration=9;\n"
                              "changeFigure:m.swf -motion=walk -skin=none -zIndex=3 -enter=nothing");
    test_path folder = test_source_path("samples/game/animation");
    reel_scene_desc desc = {.animations = folder.text};
    reel_scene *good_scene = reel_scene_parse(test_text(script.data), &desc, NULL);
    reel_stage *good = reel_stage_create(&(reel_stage_desc){.scene = good_scene}, NULL);
    double end = reel_scene_length(good_scene) - 1;
    reel_stage_seek(good, end, NULL);

    for (size_t fail_at = 1, calls = 1; fail_at <= calls; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        desc.allocator = test_heap_allocator(&heap);
        reel_error err = {0};
        reel_scene *scene = reel_scene_parse(test_text(script.data), &desc, &err);
        reel_stage_desc stage_desc = {.scene = scene, .allocator = desc.allocator};
        reel_stage *stage = scene ? reel_stage_create(&stage_desc, &err) : NULL;
        if (stage) {
            CHECK("a second try succeeds", reel_stage_seek(stage, end, &err) || reel_stage_seek(stage, end, NULL));
            check_same_stage(stage, good);
        }
        reel_stage_destroy(stage);
        reel_scene_destroy(scene);
        CHECK_INT("status", err.status, heap.calls >= fail_at ? REEL_NO_MEMORY : REEL_OK);
        CHECK_INT("leaks", heap.blocks, 0);
        calls = heap.calls + 1;
    }
    reel_stage_destroy(good);
    reel_scene_destroy(good_scene);
    reel_buffer_free(&script);
}

static reel_movie *convert_hero(void) {
    size_t size = 0;
    char *swf = test_read_file(test_source_path("samples/hero.swf").text, &size);
    reel_conversion *conversion = reel_convert((reel_bytes){swf, size}, &(reel_convert_desc){.scale = 0.25}, NULL);
    CHECK("converted", conversion);
    reel_movie *movie = reel_conversion_movie(conversion, NULL);
    reel_conversion_destroy(conversion);
    free(swf);
    return movie;
}

static reel_picture get_movie(void *user, const reel_scene_picture *file) {
    return (reel_picture){.movie = file->background ? NULL : user};
}

static void check_same_quads(reel_draw_data a, reel_draw_data b) {
    CHECK("quads", a.quad_count > 0 && a.quad_count == b.quad_count && a.mark_count == b.mark_count);
    for (uint32_t i = 0; i < a.quad_count; i++) {
        CHECK_NEAR("x", a.quads[i].corners[2].x, b.quads[i].corners[2].x, 0.01);
        CHECK_NEAR("y", a.quads[i].corners[2].y, b.quads[i].corners[2].y, 0.01);
    }
}

static void test_movie_figures_seek_as_they_play(void **state) {
    (void)state;
    reel_movie *hero = convert_hero();
    reel_scene *scene = reel_scene_load(test_source_path("samples/game/scene/demo.txt").text, NULL, NULL);
    reel_stage_desc desc = {.scene = scene, .pictures = {get_movie, hero}};
    show played = {.stage = reel_stage_create(&desc, NULL)}, sought = {.stage = reel_stage_create(&desc, NULL)};
    reel_draw_list *first = reel_draw_list_create(NULL, NULL), *second = reel_draw_list_create(NULL, NULL);
    /* At the movie's own rate, so that most times fall on the edge of a frame; then hours later. */
    for (int frame = 1; frame < 200; frame++) {
        double ms = frame * 1000.0 / 24 + (frame > 190 ? (frame - 190) * 1e6 : 0);
        if (frame > 190 && frame < 199) {
            reel_stage_seek(played.stage, ms, NULL);
            continue;
        }
        reel_stage_seek(sought.stage, 0, NULL);
        check_same_quads(draw_at(&played, ms, first, 1), draw_at(&sought, ms, second, 1));
    }
    reel_draw_list_destroy(first);
    reel_draw_list_destroy(second);
    close_show(&played);
    close_show(&sought);
    reel_scene_destroy(scene);
    reel_movie_destroy(hero);
}

static void test_movie_figures_from_c_survive_failed_allocations(void **state) {
    (void)state;
    reel_movie *hero = convert_hero();
    reel_object_desc figure = {.picture = {.movie = hero, .bounds = reel_stage_movie_bounds(hero)}, .motion = "hit"};
    for (size_t fail_at = 1, calls = 1; fail_at <= calls; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        reel_allocator allocator = test_heap_allocator(&heap);
        reel_stage *stage = reel_stage_create(&(reel_stage_desc){.allocator = allocator}, NULL);
        reel_draw_list *list = reel_draw_list_create(&(reel_draw_list_desc){allocator}, NULL);
        reel_object fox = stage && list ? reel_stage_enter(stage, &figure, NULL) : 0;
        if (fox && reel_stage_update(stage, 100, NULL) && reel_stage_set_motion(stage, fox, "hit", 200, NULL)) {
            CHECK("an unknown motion", !reel_stage_set_motion(stage, fox, "fly", 0, NULL));
            reel_stage_update(stage, 50, NULL);
            CHECK_INT("hit fades to hit", reel_animator_layer(reel_stage_animator(stage, fox), 0).track_count, 2);
            CHECK("draws unless memory ran out", reel_stage_draw(stage, list) || heap.calls >= fail_at);
            reel_stage_leave(stage, fox, NULL, NULL);
        } else {
            CHECK("only memory fails", heap.calls >= fail_at);
        }
        reel_draw_list_destroy(list);
        reel_stage_destroy(stage);
        CHECK_INT("leaks", heap.blocks, 0);
        calls = heap.calls + 1;
    }
    reel_movie_destroy(hero);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_syntax_and_clock),
        cmocka_unit_test(test_warnings_name_the_place),
        cmocka_unit_test(test_other_scripts_of_writing_get_no_warning),
        cmocka_unit_test(test_text_with_nuls_is_one_error),
        cmocka_unit_test(test_each_line_has_its_statements_time),
        cmocka_unit_test(test_dialogue_holds_and_the_rest_is_counted),
        cmocka_unit_test(test_parallel_moves_neither_jump_nor_depend_on_a_skip),
        cmocka_unit_test(test_a_tween_eases_after_a_lone_keyframe),
        cmocka_unit_test(test_a_new_background_keeps_its_position),
        cmocka_unit_test(test_seeking_equals_playing),
        cmocka_unit_test(test_driven_from_c),
        cmocka_unit_test(test_one_object_is_finished),
        cmocka_unit_test(test_layout),
        cmocka_unit_test(test_order_and_effects),
        cmocka_unit_test(test_long_scenes_stay_small),
        cmocka_unit_test(test_survives_every_cut),
        cmocka_unit_test(test_survives_failed_allocations),
        cmocka_unit_test(test_movie_figures_seek_as_they_play),
        cmocka_unit_test(test_movie_figures_from_c_survive_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
