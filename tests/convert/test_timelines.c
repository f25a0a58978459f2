/* From a SWF's root to animations.
 *
 * A case's SWF is written in the words of swf_words.h.
 * Each animation of the result is NAME:FRAMES, with /LENGTH for the label's own if that was changed, and then its keys
 * as DEPTH:ID(START+DURATION), with ^PLACED if that is not its start; then its labels, then its actions. */
#include <stdio.h>

#include "base/buffer.h"
#include "convert/timeline.h"
#include "movie/check.h"
#include "support/check.h"
#include "swf_words.h"

typedef struct result {
    bool ok;
    reel_movie_builder builder;
    test_warnings warnings;
    reel_error err;
} result;

/* Destroys the writer. */
static void convert(result *out, test_swf *swf, reel_convert_desc desc) {
    *out = (result){0};
    desc.warnings = test_warnings_sink(&out->warnings);
    swf_file *file =
        swf_read(test_swf_finish(swf), &(swf_read_desc){.file = "t.swf", .warnings = desc.warnings}, &out->err);
    CHECK_OK(file, out->err);
    CHECK("memory", reel_builder_init(&out->builder, NULL));
    out->ok = reel_convert_timelines(&out->builder, NULL, file, &desc, &out->err);
    reel_limits limits = reel_limits_resolve(NULL);
    if (out->ok) CHECK_OK(reel_movie_check(&out->builder.data, "t.swf", &limits, NULL, &out->err), out->err);
    swf_free(file);
    test_swf_destroy(swf);
}

static void describe_timeline(reel_buffer *out, const reel_movie_data *data, const reel_timeline *timeline) {
    static const char *const verbs[] = {"stop", "play", "halt", "go", "leave"};
    for (uint32_t i = 0; i < timeline->lanes.count; i++) {
        const reel_lane *lane = &data->lanes.items[timeline->lanes.first + i];
        for (uint32_t j = 0; j < lane->keys.count; j++) {
            const reel_key *key = &data->keys.items[lane->keys.first + j];
            reel_buffer_printf(out, " %u:%u(%u+%u)", lane->depth, data->symbols.items[key->symbol].id, key->start,
                               key->duration);
            if (key->placed != key->start) reel_buffer_printf(out, "^%u", key->placed);
        }
    }
    for (uint32_t i = 0; i < timeline->labels.count; i++) {
        const reel_label *label = &data->labels.items[timeline->labels.first + i];
        reel_buffer_printf(out, " %u@%s", label->frame, reel_movie_string(data, label->name));
    }
    for (uint32_t i = 0; i < timeline->actions.count; i++) {
        const reel_action *action = &data->actions.items[timeline->actions.first + i];
        reel_buffer_printf(out, " %u:%s", action->frame, verbs[action->type]);
        if (action->type >= REEL_ACTION_GOTO_AND_STOP) reel_buffer_printf(out, "=%u", action->target);
    }
}

static void check_animations(const char *row, result *got, const char *want) {
    CHECK_OK(got->ok, got->err);
    const reel_movie_data *data = &got->builder.data;
    reel_buffer text = {0};
    for (uint32_t i = 0; i < data->animations.count; i++) {
        const reel_animation *animation = &data->animations.items[i];
        const reel_timeline *timeline = &data->timelines.items[animation->timeline];
        reel_buffer_printf(&text, "%s%s:%u", i ? "; " : "", reel_movie_string(data, animation->name),
                           timeline->frame_count);
        if (animation->label_frames) reel_buffer_printf(&text, "/%u", animation->label_frames);
        describe_timeline(&text, data, timeline);
    }
    CHECK_STR(row, text.size ? text.data : "", want);
    reel_buffer_free(&text);
    reel_builder_free(&got->builder);
}

typedef struct root_case {
    const char *name, *words, *animations;
    const char *warning;
    reel_convert_desc desc;
} root_case;

#define CASE(...) \
    { .name = __VA_ARGS__, .desc.file = "t.swf" }

static void check_cases(const root_case *cases, size_t count) {
    for (size_t i = 0; i < 2 * count; i++) {
        const root_case *row = &cases[i / 2];
        result got;
        convert(&got, create(&(test_swf_desc){.as3 = i % 2}, row->words), row->desc);
        check_animations(row->name, &got, row->animations);
        CHECK_CONTAINS(row->name, got.warnings.text, row->warning ? row->warning : "");
        if (!row->warning) CHECK_STR(row->name, got.warnings.text, "");
    }
}

static void test_keys(void **state) {
    (void)state;
    static const root_case cases[] = {
        CASE("a key lasts while nothing changes", "+1:1 .2 >1:0 .1 >1:5 .2", "default:5 1:1(0+3) 1:1(3+2)^0"),
        CASE("depths are sorted", "+9:1 +2:2 .1", "default:1 2:2(0+1) 9:1(0+1)"),
        CASE("a gap", "+1:1 .1 -1 .2 +1:1 .1", "default:4 1:1(0+1) 1:1(3+1)"),
        CASE("placed again is a new instance", "+1:1 .1 -1 +1:1 .1", "default:2 1:1(0+1) 1:1(1+1)"),
        CASE("replaced", "+1:1 .1 ~1:2 .1 ~1:2 .1", "default:3 1:1(0+1) 1:2(1+2)"),
        CASE("an occupied depth is kept", "+1:1 .1 +1:2 .1", "default:2 1:1(0+2)"),
        CASE("what is absent is not moved", "+1:1 >2:5 ~3:2 -4 .1", "default:1 1:1(0+1)"),
        CASE("gone within its frame", "+1:1 +2:2 -2 .1", "default:1 1:1(0+1)"),
        CASE("only a morph has a ratio", "+1:1 +2:3 .1 %1:9 %2:9 .1", "default:2 1:1(0+2) 2:3(0+1) 2:3(1+1)^0"),
        CASE("a bitmap", "+1:4 .1", "default:1 1:4(0+1)"),
        CASE("an undefined id holds its depth", "+1:1 .1 +2:77 +2:1 +3:78 .1", "default:2 1:1(0+2)",
             "t.swf: the root, frame 1: id 77 is undefined as a picture, and is left out (and 1 more like it)"),
    };
    check_cases(cases, REEL_COUNT(cases));
}

static void test_labels(void **state) {
    (void)state;
    static const root_case cases[] = {
        CASE("nothing shown", "@a .3", "", "the root shows nothing"),
        CASE("spans", "@a +1:1 .2 @b >1:5 .1 +2:2 .1 >2:5 .1", "a:2 1:1(0+2); b:3 1:1(0+3) 2:2(1+1) 2:2(2+1)^1"),
        CASE("before the first label", ".1 +1:1 .1 @a .1", "default:2 1:1(1+1); a:1 1:1(0+1)"),
        CASE("blank before it", ".2 @anim_a +1:1 .1", "anim_a:1 1:1(0+1)"),
        CASE("two on one frame", "@a @b +1:1 .2", "a:2 1:1(0+2); b:2 1:1(0+2)"),
        CASE("one written twice", "@a @a +1:1 .1", "a:1 1:1(0+1)"),
        CASE("repeats, and empty spans", "@a +1:1 .1 -1 @a .1 @a#2 .1 @a .1", "a:1 1:1(0+1); a#3:1; a#2:1; a#4:1"),
        CASE("a label keeps its name", "+1:1 .1 -1 @default .1", "default#2:1 1:1(0+1); default:1"),
        CASE("no name", "@a +1:1 .1 -1 @ .1", "a:1 1:1(0+1); default:1"),
        CASE("events start nothing", "@a +1:1 .1 @b .1 @event_x .2", "a:1 1:1(0+1); b:3 1:1(0+3) 1@event_x"),
        CASE("only events", "@event_x +1:1 .1", "default:1 1:1(0+1) 0@event_x"),
        CASE("the whole movie", "@a +1:1 .1 @b go@a .1", "default:2 1:1(0+2) 0@a 1@b 1:go=0", .desc.whole_movie = true),
    };
    check_cases(cases, REEL_COUNT(cases));
}

static void test_lengths(void **state) {
    (void)state;
    static const root_case cases[] = {
        CASE("the longest clip", "[ .6 +1:1 .1 ] [ .8 +1:1 .1 ] +1:5 +2:6 .1", "default:9/1 1:5(0+9) 2:6(0+9)"),
        CASE("through one-frame clips", "[ .6 +1:1 .1 ] [ +1:5 ] [ +1:6 ] @a @b +1:7 .2",
             "a:7/2 1:7(0+7); b:7/2 1:7(0+7)"),
        CASE("through still ones", "[ .6 +1:1 .1 ] [ +1:5 .3 ] +1:6 .1", "default:7/1 1:6(0+7)"),
        CASE("a still clip alone", "[ +1:1 .9 ] +1:5 .2", "default:2 1:5(0+2)"),
        CASE("but no others", "[ .6 +1:1 .1 ] [ +1:5 .1 >1:5 .2 ] +1:6 .1", "default:3/1 1:6(0+3)"),
        CASE("a shorter clip", "[ .2 +1:1 .1 ] +1:5 .5 @event_x go=4 .1", "default:3/6 1:5(0+3) 2@event_x 2:go=2"),
        CASE("a late clip", "[ .9 +1:1 .1 ] .1 +1:5 stop .1", "default:11/2 1:5(1+10) 1:stop"),
        CASE("in a whole movie", "[ .9 +1:1 .1 ] .1 +1:5 stop .1", "default:11/2 1:5(1+10) 1:stop",
             .desc.whole_movie = true),
        CASE("that stops itself", "[ +1:1 .4 >1:5 stop .5 ] .1 +1:5 stop .1", "default:6/2 1:5(1+5) 1:stop"),
        CASE("with no stop", "[ .9 +1:1 .1 ] .1 +1:5 .1", "default:2 1:5(1+1)"),
        CASE("before the stop", "[ .9 +1:1 .1 ] +2:1 .1 +1:5 .2 stop .1", "default:11/4 1:5(1+10) 2:1(0+11) 3:stop"),
        CASE("gone by the stop", "[ .9 +1:1 .1 ] .1 +1:5 .1 -1 stop .1", "default:3 1:5(1+1) 2:stop"),
        CASE("over by the stop", "[ .2 +1:1 .1 ] .1 +1:5 .7 stop .1", "default:9 1:5(1+8) 8:stop"),
        CASE("with frames to spare", "[ .2 +1:1 .1 ] .1 +1:5 stop .9", "default:4/10 1:5(1+3) 1:stop"),
        CASE("stopped by a goto", "[ .4 +1:1 .1 ] halt=2 .2 +1:5 .1", "default:5/3 1:5(2+3) 0:halt=2"),
        CASE("a goto that leaves", "[ .8 +1:1 .1 ] @a +1:5 .2 go@b .1 @b .1", "a:3 1:5(0+3) 2:leave=1; b:9/1 1:5(0+9)"),
        CASE("only one-frame clips", "[ +1:1 ] +1:5 .4", "default:4 1:5(0+4)"),
        CASE("the same length", "[ .3 +1:1 .1 ] +1:5 .4", "default:4 1:5(0+4)"),
        CASE("something changes", "[ .6 +1:1 .1 ] +1:5 .1 +2:1 .1", "default:2 1:5(0+2) 2:1(1+1)"),
        CASE("skins are not time", "[ @skin_a .1 @b +1:1 .5 ] +1:5 .1", "default:1 1:5(0+1)"),
        CASE("unless they play", "[ @skin_a .1 @b +1:1 .5 ] +1:5 .1", "default:6/1 1:5(0+6)", .desc.no_scripts = true),
        CASE("the label's own", "[ .6 +1:1 .1 ] +1:5 .2", "default:2 1:5(0+2)", .desc.label_lengths = true),
    };
    check_cases(cases, REEL_COUNT(cases));
}

static void test_root_actions(void **state) {
    (void)state;
    static const root_case cases[] = {
        CASE("inside a span", "@a +1:1 .1 -1 @b .2 halt=2 .1 go@b stop .1", "a:1 1:1(0+1); b:4 2:halt=1 3:go=0 3:stop"),
        CASE("out of it", "@a +1:1 go=2 .1 -1 @b .2 go@a .1", "a:1 1:1(0+1) 0:leave=1; b:3 2:leave=0"),
        CASE("into the blank start", "stop .2 @a +1:1 .1 go=0 .1", "a:2 1:1(0+2) 1:go=0"),
        CASE("past the end", "+1:1 halt=99 .3", "default:3 1:1(0+3) 0:halt=2"),
        CASE("letter case", "@Ab +1:1 .1 -1 @ab go@AB .1 go@ab .1", "Ab:1 1:1(0+1); ab:2 0:leave=0 1:go=0"),
        CASE("no such label", "+1:1 go@x .1", "default:1 1:1(0+1)", "a goto to \"x\" is ignored"),
        CASE("no scripts", "+1:1 stop .1", "default:1 1:1(0+1)", .desc.no_scripts = true),
    };
    check_cases(cases, REEL_COUNT(cases));
}

static void test_frames_count_from_their_scene(void **state) {
    (void)state;
    for (int as3 = 0; as3 < 2; as3++) {
        test_swf *swf = create(&(test_swf_desc){.as3 = as3}, "+1:1 .3 go=1 .1");
        test_swf_scenes(swf, (swf_label[]){{"one", 0}, {"two", 2}}, 2, NULL, 0);
        result got;
        convert(&got, swf, (reel_convert_desc){0});
        check_animations("only in AS3", &got, as3 ? "default:4 1:1(0+4) 3:go=3" : "default:4 1:1(0+4) 3:go=1");
    }
}

static void test_symbol_as_root(void **state) {
    (void)state;
    static const char hero[] = "[ @a +1:1 .1 @b go@a .2 ] [ @skin_x .1 @y .1 @z .1 ]";
    static const struct {
        const char *root, *symbol;
        bool ok;
        const char *text; /* The animations, if there is no `message`. */
        const char *message;
    } cases[] = {
        {".1", "Hero", true, "a:1 1:1(0+1); b:2 1:1(0+2) 0:leave=0", ""},
        {".1", "5", true, "a:1 1:1(0+1); b:2 1:1(0+2) 0:leave=0", ""},
        {".1", NULL, true, "", ""},
        {"+1:1 .1", NULL, true, "default:1 1:1(0+1)", ""},
        {".1", "hero", false, NULL, "there is no symbol \"hero\"; its exported or labelled sprites are Hero, 6"},
        {".1", "4294967301", false, NULL, "there is no symbol"},
        {".1", "1", false, NULL, "needs a sprite"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = create(NULL, hero);
        test_swf_export(swf, 5, "Hero");
        write_words(swf, cases[i].root);
        result got;
        convert(&got, swf, (reel_convert_desc){.symbol = cases[i].symbol});
        CHECK_INT(cases[i].message, got.ok, cases[i].ok);
        CHECK_CONTAINS("message", got.ok ? got.warnings.text : got.err.message, cases[i].message);
        if (got.ok) check_animations("symbol", &got, cases[i].text);
        if (!got.ok) reel_builder_free(&got.builder);
    }
}

static void test_pruning(void **state) {
    (void)state;
    for (int prune = 0; prune < 2; prune++) {
        result got;
        convert(&got, create(NULL, "[ +1:2 ] [ +1:5 ] [ +1:1 ] +1:6 .1"), (reel_convert_desc){.prune = prune});
        char ids[8] = "";
        for (uint32_t i = 0; i < got.builder.data.symbols.count && i + 1 < sizeof ids; i++)
            ids[i] = (char)('0' + got.builder.data.symbols.items[i].id);
        CHECK_STR("symbols", ids, prune ? "256" : "123567");
        check_animations("pruned", &got, "default:1 1:6(0+1)");
    }
}

static void test_styles(void **state) {
    (void)state;
    static const test_filter blur = {.type = REEL_FILTER_BLUR, .blur_x = 3, .blur_y = 4, .passes = 2};
    test_swf *swf = create(NULL, "");
    test_swf_place(swf, (test_place){.depth = 1,
                                     .id = 1,
                                     .matrix = {2, 0.5f, -0.25f, 3, 1.05f, -7},
                                     .color = {{0.5f, 1, 1, 1}, {0, 1, 0, 0}},
                                     .name = "hat",
                                     .clip_depth = 4,
                                     .blend = REEL_BLEND_SCREEN,
                                     .filters = &blur,
                                     .filter_count = 1,
                                     .hide = true});
    write_words(swf, ".1 ~1:3 %1:500 .1");
    test_swf_place(swf, (test_place){.depth = 1, .name = "cap", .set_blend = true, .filters = &blur, .show = true});
    test_swf_show(swf, 1);
    test_swf_place(swf, (test_place){.depth = 1, .id = 2, .version = 1});
    test_swf_show(swf, 1);
    result got;
    convert(&got, swf, (reel_convert_desc){0});
    const reel_movie_data *data = &got.builder.data;
    CHECK_INT("keys", data->keys.count, 4);
    for (uint32_t i = 0; i < 3; i++) {
        const reel_key *key = &data->keys.items[i];
        const reel_style *style = &data->styles.items[key->style];
        CHECK("matrix", key->matrix.b == 0.5f && key->matrix.c == -0.25f && key->matrix.tx == 1.05f);
        CHECK("colour", style->color.multiply[0] == 0.5f && style->color.add[1] == 1);
        CHECK_STR("a move renames nothing", reel_movie_string(data, style->name), "hat");
        CHECK("mask and ratio", style->clip_depth == 4 && style->ratio == (i ? 500 : 0));
        CHECK("kept until set", style->hidden == (i < 2) && style->filters.count == (i < 2));
        CHECK_INT("blend", style->blend, i < 2 ? REEL_BLEND_SCREEN : REEL_BLEND_NORMAL);
    }
    CHECK("filter", data->filters.items->filter.blur_y == 4 && data->filters.items->filter.passes == 2);
    CHECK_INT("the first PlaceObject starts afresh", data->keys.items[3].style, 0);
    reel_builder_free(&got.builder);
}

static void test_buttons_sound_video_and_imports(void **state) {
    (void)state;
    test_swf *swf = create(NULL, "");
    test_swf_button(swf, 2, (test_place){.depth = 3, .id = 1}, (test_place){.depth = 1, .id = 2});
    uint16_t named = test_swf_sound(swf), unnamed = test_swf_sound(swf);
    test_swf_export(swf, named, "bang");
    test_swf_define(swf, SWF_TAG_VIDEO, TEST_BYTES(1, 0, 1, 0, 1, 0, 0, 2));
    test_swf_tag(swf, SWF_TAG_IMPORT, TEST_BYTES('u', 0, 1, 0, 9, 0, 'L', 'i', 'b', 0));
    test_swf_start_sound(swf, named);
    write_words(swf, "+1:5 +2:8 +3:9 .1 @event_x");
    test_swf_start_sound(swf, unnamed);
    test_swf_tag(swf, SWF_TAG_START_SOUND, TEST_BYTES((uint8_t)named, 0, 0x20)); /* A stop. */
    test_swf_show(swf, 1);
    result got;
    convert(&got, swf, (reel_convert_desc){0});
    reel_buffer button = {0};
    describe_timeline(&button, &got.builder.data, got.builder.data.timelines.items);
    CHECK_STR("up state", button.data, " 3:1(0+1)");
    reel_buffer_free(&button);
    check_animations("events", &got,
                     "default:2 1:5(0+2) 0@event_sound:bang 1@event_x 1@event_sound:7 1@event_stop_sound:bang");
    CHECK_CONTAINS("video", got.warnings.text, "id 8 is a video");
    CHECK_CONTAINS("import", got.warnings.text, "\"Lib\" is imported");
}

static void check_refused(test_swf *swf, const char *message) {
    result got;
    convert(&got, swf, (reel_convert_desc){0});
    CHECK(message, !got.ok);
    CHECK_CONTAINS("refusal", got.err.message, message);
    reel_builder_free(&got.builder);
}

static test_swf *create_tower(uint16_t height, uint16_t width) {
    test_swf *swf = create(NULL, "");
    uint16_t below = 1;
    for (uint16_t level = 0; level < height; level++) {
        test_swf_begin_sprite(swf);
        for (uint16_t depth = 1; depth <= width; depth++)
            test_swf_place(swf, (test_place){.depth = depth, .id = below});
        below = test_swf_end_sprite(swf);
    }
    test_swf_place(swf, (test_place){.depth = 1, .id = below});
    test_swf_show(swf, 1);
    return swf;
}

static void test_nesting(void **state) {
    (void)state;
    check_refused(create(NULL, "[ +1:5 ] +1:5 .1"), "contains itself");
    check_refused(create(NULL, "[ +1:6 ] [ .2 +1:5 .1 ] +1:5 .1"), "contains itself");
    check_refused(create_tower(257, 1), "256");
    check_refused(create_tower(20000, 1), "256");
    check_refused(create_tower(12, 10), "parts");
    result got;
    convert(&got, create_tower(256, 1), (reel_convert_desc){0});
    check_animations("at the limit", &got, "default:1 1:260(0+1)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_keys),
        cmocka_unit_test(test_labels),
        cmocka_unit_test(test_lengths),
        cmocka_unit_test(test_root_actions),
        cmocka_unit_test(test_frames_count_from_their_scene),
        cmocka_unit_test(test_symbol_as_root),
        cmocka_unit_test(test_pruning),
        cmocka_unit_test(test_styles),
        cmocka_unit_test(test_buttons_sound_video_and_imports),
        cmocka_unit_test(test_nesting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
