/* Reading, building, sampling and writing one animation. */
#include "support/check.h"

#include <stdio.h>

#include "base/buffer.h"
#include "keyframes/spelling.h"
#include "reel/tween.h"

#define JSON(...) #__VA_ARGS__

enum { X = REEL_CHANNEL_POSITION_X, SCALE_X = REEL_CHANNEL_SCALE_X, ALPHA = REEL_CHANNEL_ALPHA };

static reel_keyframes *parse(const char *json) {
    reel_error err;
    reel_keyframes *keyframes = reel_keyframes_parse(test_text(json), NULL, &err);
    CHECK_OK(keyframes, err);
    return keyframes;
}

static double sample(const reel_keyframes *keyframes, int channel, double base, double ms) {
    reel_transform transform = *reel_transform_default();
    transform.values[channel] = base;
    reel_keyframes_sample(keyframes, ms, &transform);
    return transform.values[channel];
}

static void test_channels(void **state) {
    (void)state;
    for (int channel = 0; channel < REEL_CHANNEL_COUNT; channel++) {
        const char *name = reel_channel_name(channel);
        CHECK(name, reel_channels_find(name) == REEL_CHANNEL_BIT(channel));
    }
    CHECK_INT("both axes", reel_channels_find("scale"), 12);
    CHECK_INT("case counts", reel_channels_find("Alpha"), 0);
    CHECK("past the end", !reel_channel_name(REEL_CHANNEL_COUNT));
    CHECK_STR("last", reel_channel_name(REEL_CHANNEL_RADIUS_ALPHA), "radiusAlphaFilter");
}

static void test_easings(void **state) {
    (void)state;
    /* From popmotion 11.0.5. */
    static const struct {
        const char *name;
        double at_3, at_8;
    } cases[REEL_EASE_COUNT] = {
        {"easeInOut", 0.18, 0.92},        {"linear", 0.3, 0.8},
        {"easeIn", 0.09, 0.64},           {"easeOut", 0.51, 0.96},
        {"circIn", 0.0460607986, 0.4},    {"circOut", 0.7141428429, 0.9797958971},
        {"circInOut", 0.4582575695, 0.6}, {"backIn", -0.069075, 0.3168},
        {"backOut", 0.881175, 1.0408},    {"backInOut", -0.0018, 1.0412},
        {"bounceIn", 0.08325, 0.6975},    {"bounceOut", 0.680625, 0.9122437673},
        {"bounceInOut", 0.054, 0.8635},   {"anticipate", -0.0018, 0.9921875},
    };
    for (int ease = 0; ease < REEL_EASE_COUNT; ease++) {
        const char *name = cases[ease].name;
        CHECK_STR(name, reel_ease_name(ease), name);
        CHECK_NEAR(name, reel_ease_apply(ease, 0.3), cases[ease].at_3, 1e-9);
        CHECK_NEAR(name, reel_ease_apply(ease, 0.8), cases[ease].at_8, 1e-9);
        CHECK_NEAR(name, reel_ease_apply(ease, -1), 0, 1e-12);
        CHECK_NEAR(name, reel_ease_apply(ease, 2), 1, 1e-3);
    }
}

static void test_sampling(void **state) {
    (void)state;
    static const struct {
        const char *name, *json;
        int channel;
        double base, ms, value;
    } cases[] = {
        /* clang-format off */
        {"adds", JSON({"keyframes":[{"time":100,"position":{"x":10}}]}), X, 5, 50, 10},
        {"holds the last", JSON({"keyframes":[{"time":100,"position":{"x":10}}]}), X, 5, 1e300, 15},
        {"before the start", JSON({"keyframes":[{"time":100,"position":{"x":10}}]}), X, 5, -1, 5},
        {"not a time", JSON({"keyframes":[{"time":100,"position":{"x":10}}]}), X, 5, NAN, 5},
        {"absolute", JSON({"relative":false,"keyframes":[{"time":100,"position":{"x":10}}]}), X, 4, 50, 7},
        {"multiplies", JSON({"keyframes":[{"scale":{"x":3}}]}), SCALE_X, 2, 0, 6},
        {"zero fallback", JSON({"keyframes":[{"scale":{"x":3}}]}), SCALE_X, 0, 0, 3},
        {"no fallback", JSON({"relativeCalc":{"scale":"multiply"},"keyframes":[{"scale":{"x":3}}]}), SCALE_X, 0, 0, 0},
        {"hides an infinite base", JSON({"keyframes":[{"alpha":0.5}]}), ALPHA, INFINITY, 0, 0.5},
        {"inherits", JSON({"keyframes":[{"time":10,"alpha":0},{"time":20}]}), ALPHA, 1, 20, 0},
        {"does not inherit", JSON({"inherit":false,"keyframes":[{"time":10,"alpha":0},{"time":20}]}), ALPHA, 1, 20, 1},
        {"before a jump", JSON({"keyframes":[{"time":10,"alpha":3},{"time":10,"alpha":9}]}), ALPHA, 1, 5, 2},
        {"at a jump", JSON({"keyframes":[{"time":10,"alpha":3},{"time":10,"alpha":9}]}), ALPHA, 1, 10, 9},
        {"v1 holds its first", JSON([{"duration":100,"alpha":0.5},{"duration":100}]), ALPHA, 1, 0, 0.5},
        {"v1 returns to the base", JSON([{"duration":100,"alpha":0.5},{"duration":100}]), ALPHA, 1, 150, 0.75},
        {"v1 of infinite length", JSON([{"duration":1e308,"alpha":2},{"duration":1e308}]), ALPHA, 1, 1.5e308, 2},
        {"the smallest time", JSON({"keyframes":[{"time":5e-324,"alpha":2}]}), ALPHA, 1, 0, 1},
        {"the last key counts", JSON({"keyframes":[{"alpha":0,"alpha":"x"}]}), ALPHA, 1, 0, 1},
        {"the last object counts", JSON({"keyframes":[{"position":{"x":1},"position":{"y":1}}]}), X, 0, 0, 0},
        /* clang-format on */
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_keyframes *keyframes = parse(cases[i].json);
        CHECK_NEAR(cases[i].name, sample(keyframes, cases[i].channel, cases[i].base, cases[i].ms), cases[i].value,
                   1e-9);
        reel_keyframes_destroy(keyframes);
    }
}

/* Keys in dense clusters, with jumps, against a plain search. */
static void test_finds_the_right_keys(void **state) {
    (void)state;
    test_random random = {1};
    for (int round = 0; round < 200; round++) {
        reel_channel_key keys[300];
        uint32_t count = 1 + test_random_below(&random, REEL_COUNT(keys));
        double time = 0;
        for (uint32_t i = 0; i < count; i++) {
            static const double gaps[] = {0, 1e-3, 1, 1, 50, 1e4};
            time += gaps[test_random_below(&random, REEL_COUNT(gaps))];
            keys[i] = (reel_channel_key){time, REEL_CHANNEL_ALPHA, i, REEL_EASE_LINEAR};
        }
        reel_keyframes *keyframes = reel_keyframes_create(&(reel_keys_desc){.keys = keys, .key_count = count}, NULL);
        for (uint32_t i = 0; i < count; i++) {
            if (i + 1 < count && keys[i + 1].time == keys[i].time) continue;
            CHECK_NEAR("on a key", sample(keyframes, ALPHA, 1, keys[i].time), i, 0);
            if (i + 1 == count) continue;
            CHECK_NEAR("between", sample(keyframes, ALPHA, 1, (keys[i].time + keys[i + 1].time) / 2), i + 0.5, 1e-4);
        }
        reel_keyframes_destroy(keyframes);
    }
}

static void test_warnings_name_the_place(void **state) {
    (void)state;
    static const struct {
        const char *json, *warning;
    } cases[] = {
        /* clang-format off */
        {"[\n  {\"alhpa\":1}]", "a.json:2:12: $[0].alhpa: unknown property, so it is ignored; did you mean alpha?"},
        {JSON([{"alpha":"1"}]), "$[0].alpha: not a finite number"},
        {JSON([{"scale":2}]), "$[0].scale: not an object"},
        {JSON([{"scale":{"z":2}}]), "$[0].scale.z: unknown axis"},
        {JSON([{"ease":"Linear"}]), "$[0].ease: unknown easing, so easeInOut is used; did you mean linear?"},
        {JSON([{"duration":-1}]), "$[0].duration: not a number of 0 or more"},
        {JSON([{"time":5}]), "$[0].time: ignored"},
        {JSON([5]), "$[0]: not an object"},
        {JSON({"keyframes":[{"duration":5}]}), "$.keyframes[0].duration: ignored"},
        {JSON({"keyframes":{}}), "$.keyframes: not an array"},
        {JSON({"keyFrames":[]}), "$.keyFrames: unknown field"},
        {JSON({"version":"1"}), "$.version: neither"},
        {JSON({"relative":0}), "$.relative: neither true nor false"},
        {JSON({"version":1,"inherit":true}), "$.inherit: ignored in version 1"},
        {JSON({"relativeCalc":[]}), "$.relativeCalc: not an object"},
        {JSON({"relativeCalc":{"position.x":"add"}}), "unknown property"},
        {JSON({"relativeCalc":{"alpha":"sum"}}), "$.relativeCalc.alpha: not add"},
        {"null", "the animation is empty"},
        /* clang-format on */
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_warnings warnings = {0};
        reel_keyframes_desc desc = {.file = "a.json", .warnings = test_warnings_sink(&warnings)};
        reel_keyframes_destroy(reel_keyframes_parse(test_text(cases[i].json), &desc, NULL));
        CHECK_INT(cases[i].json, warnings.count, 1);
        CHECK_CONTAINS(cases[i].json, warnings.text, cases[i].warning);
    }
}

static void test_slips_are_told_from_other_names(void **state) {
    (void)state;
    static const struct {
        const char *typed;
        bool resembles;
    } cases[] = {
        {"blur", true}, {"BLUR", true}, {"blr", true},   {"blu", true}, {"blurr", true},   {"bl\xc3\xbcr", true},
        {"bulr", true}, {"blru", true}, {"slur", false}, {"bl", false}, {"blurry", false}, {"", false},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        CHECK_INT(cases[i].typed, reel_resembles(cases[i].typed, "blur"), cases[i].resembles);
    }
}

static void test_warnings_are_bounded(void **state) {
    (void)state;
    reel_buffer json = {0};
    for (int i = 0; i < 5000; i++) reel_buffer_text(&json, i ? ",0" : "[0");
    reel_buffer_text(&json, "]");
    test_warnings warnings = {0};
    reel_keyframes_desc desc = {.warnings = test_warnings_sink(&warnings)};
    reel_keyframes_destroy(reel_keyframes_parse(test_text(json.data), &desc, NULL));
    CHECK_INT("count", warnings.count, 51);
    CHECK_CONTAINS("last", warnings.text, "not listed");
    reel_buffer_free(&json);
}

static void test_keyframes_are_bounded(void **state) {
    (void)state;
    reel_buffer json = {0};
    reel_buffer_text(&json, "[");
    for (int i = 0; i < 250000; i++) reel_buffer_text(&json, "{},");
    reel_buffer_text(&json, "{\"alpha\":1}]");
    test_warnings warnings = {0};
    reel_keyframes_desc desc = {.warnings = test_warnings_sink(&warnings)};
    reel_keyframes *keyframes = reel_keyframes_parse(test_text(json.data), &desc, NULL);
    CHECK_INT("none", reel_keyframes_count(keyframes), 0);
    CHECK_CONTAINS("named", warnings.text, "over the limit of 250000 keyframes");
    reel_keyframes_destroy(keyframes);
    reel_buffer_free(&json);
}

static void test_builds_from_keys(void **state) {
    (void)state;
    reel_channel_key keys[] = {
        {200, REEL_CHANNEL_ALPHA, 0.5, REEL_EASE_LINEAR},
        {100, REEL_CHANNEL_SCALE_X, 2, REEL_EASE_OUT},
        {100, REEL_CHANNEL_SCALE_Y, 3, REEL_EASE_OUT},
        {100, REEL_CHANNEL_SCALE_Y, 4, REEL_EASE_OUT},
    };
    reel_keys_desc desc = {keys, REEL_COUNT(keys), .no_inherit = true, .calc[REEL_CHANNEL_SCALE_Y] = REEL_CALC_ADD};
    reel_keyframes *keyframes = reel_keyframes_create(&desc, NULL);
    char json[400];
    size_t length = reel_keyframes_to_json(keyframes, false, json, sizeof json);
    CHECK_STR("json", json,
              "{\"version\":2,\"relative\":true,\"inherit\":false,\"relativeCalc\":{\"scale\":\"add\"},\"keyframes\":["
              "{\"time\":100,\"ease\":\"easeOut\",\"scale\":{\"x\":2,\"y\":3}},"
              "{\"time\":100,\"ease\":\"easeOut\",\"scale\":{\"y\":4}},"
              "{\"time\":200,\"ease\":\"linear\",\"alpha\":0.5}]}");
    CHECK_INT("measuring", reel_keyframes_to_json(keyframes, false, NULL, 0), length);
    CHECK_INT("cut short", reel_keyframes_to_json(keyframes, false, json, 5), length);
    CHECK_STR("cut short", json, "{\"ve");
    CHECK_INT("channels", reel_keyframes_channels(keyframes), reel_channels_find("scale") | REEL_CHANNEL_BIT(ALPHA));
    reel_keyframes_destroy(keyframes);

    static const reel_channel_key bad[] = {
        {.time = -1}, {.time = NAN}, {.value = INFINITY}, {.channel = REEL_CHANNEL_COUNT}, {.ease = REEL_EASE_COUNT}};
    for (size_t i = 0; i < REEL_COUNT(bad); i++) {
        reel_error err;
        CHECK("refused", !reel_keyframes_create(&(reel_keys_desc){.keys = &bad[i], .key_count = 1}, &err));
        CHECK_CONTAINS("refused", err.message, "key 0: ");
    }
    desc.calc[REEL_CHANNEL_SCALE_X] = REEL_CALC_ABSOLUTE;
    CHECK("axes differ", !reel_keyframes_create(&desc, NULL));
}

static bool read_any_file(void *user, const char *path, reel_bytes *contents) {
    snprintf(user, 100, "%s", path);
    *contents = test_text("[]");
    return true;
}

static void test_finds_names(void **state) {
    (void)state;
    static const struct {
        const char *folder, *name, *path;
    } cases[] = {
        {"game", "a/b", "game/a/b.json"},
        {"game/", "..a", "game/..a.json"},
        {"", "shake", "shake.json"},
        {"game", "../a", ""},
        {"game", "a/../../b", ""},
        {"game", "a/..", ""},
        {"game", "/a", ""},
        {"game", "a\\b", ""},
        {"game", "", ""},
        {"", "C:/a", ""},
        {NULL, "shake-v2-v2", ""},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        char path[100] = "";
        reel_error err = {0};
        reel_keyframes_desc desc = {.files = {.read = read_any_file, .user = path}};
        reel_keyframes_destroy(reel_keyframes_find(cases[i].folder, cases[i].name, &desc, &err));
        CHECK_STR(cases[i].name, path, cases[i].path);
        CHECK_INT(cases[i].name, err.status, *path ? REEL_OK : REEL_UNKNOWN_ANIMATION);
    }
    CHECK_INT("built-ins", reel_builtin_count(), 17);
    for (uint32_t i = 0; i < reel_builtin_count(); i++) {
        char name[100];
        snprintf(name, sizeof name, "%s-v2", reel_builtin_name(i));
        reel_keyframes *keyframes = reel_keyframes_find("no/such/folder", name, NULL, NULL);
        CHECK(name, keyframes && reel_keyframes_version(keyframes) == 2 && reel_keyframes_channels(keyframes));
        reel_keyframes_destroy(keyframes);
    }
}

enum { MOST_KEYS = 8, STACKED = 10 };

typedef struct random_keys {
    char text[MOST_KEYS][200];
    uint32_t times[MOST_KEYS], count;
} random_keys;

/* Few distinct times, so that many are equal. */
static random_keys make_random_keys(test_random *random, const char *timing) {
    random_keys keys = {.count = 1 + test_random_below(random, MOST_KEYS)};
    for (uint32_t i = 0; i < keys.count; i++) {
        keys.times[i] = 100 * test_random_below(random, 5);
        int value = (int)test_random_below(random, 9) - 4;
        uint32_t named = test_random_below(random, 8);
        snprintf(keys.text[i], sizeof keys.text[i],
                 "{\"%s\":%u,\"ease\":\"%s\",\"%s\":%d,\"position\":{\"%s\":%d},\"scale\":{\"%s\":%d}}", timing,
                 keys.times[i], reel_ease_name(test_random_below(random, REEL_EASE_COUNT)), named & 1 ? "alpha" : "z",
                 value, named & 2 ? "x" : "z", value * 10, named & 4 ? "x" : "y", value + 1);
    }
    return keys;
}

static reel_keyframes *parse_keys(const char *fields, const random_keys *keys, const uint32_t *order) {
    reel_buffer json = {0};
    reel_buffer_printf(&json, "{%s,\"keyframes\":[", fields);
    for (uint32_t i = 0; i < keys->count; i++) {
        reel_buffer_printf(&json, "%s%s", i ? "," : "", keys->text[order ? order[i] : i]);
    }
    reel_buffer_text(&json, "]}");
    reel_keyframes *keyframes = parse(json.data);
    reel_buffer_free(&json);
    return keyframes;
}

static void check_same_state(const char *row, const reel_transform *a, const reel_transform *b) {
    for (int i = 0; i < REEL_CHANNEL_COUNT; i++) {
        CHECK_NEAR(row, a->values[i], b->values[i], 1e-9 * (1 + fabs(b->values[i])));
    }
}

/* Destroys both. */
static void check_play_alike(const char *row, reel_keyframes *a, reel_keyframes *b, test_random *random) {
    CHECK_NEAR(row, reel_keyframes_length(a), reel_keyframes_length(b), 0);
    for (int ms = 0; ms < reel_keyframes_length(a) + 100; ms += 25) {
        reel_transform first;
        for (int i = 0; i < REEL_CHANNEL_COUNT; i++) first.values[i] = test_random_below(random, 4);
        reel_transform second = first;
        reel_keyframes_sample(a, ms, &first);
        reel_keyframes_sample(b, ms, &second);
        check_same_state(row, &first, &second);
    }
    reel_keyframes_destroy(a);
    reel_keyframes_destroy(b);
}

static const char *random_fields(test_random *random) {
    static const char *const fields[] = {"\"version\":2", "\"inherit\":false", "\"relative\":false",
                                         "\"relativeCalc\":{\"alpha\":\"multiply\"}"};
    return fields[test_random_below(random, REEL_COUNT(fields))];
}

static void test_key_order_only_matters_at_equal_times(void **state) {
    (void)state;
    test_random random = {2};
    for (int round = 0; round < 500; round++) {
        random_keys keys = make_random_keys(&random, "time");
        uint32_t order[MOST_KEYS] = {0, 1, 2, 3, 4, 5, 6, 7};
        for (int swap = 0; swap < 60 && keys.count > 1; swap++) {
            uint32_t i = test_random_below(&random, keys.count - 1), first = order[i];
            if (keys.times[first] == keys.times[order[i + 1]]) continue;
            order[i] = order[i + 1];
            order[i + 1] = first;
        }
        const char *fields = random_fields(&random);
        check_play_alike("shuffled", parse_keys(fields, &keys, NULL), parse_keys(fields, &keys, order), &random);
    }
}

static void test_version_1_plays_like_its_normal_and_upgraded_forms(void **state) {
    (void)state;
    test_random random = {3};
    for (int round = 0; round < 500; round++) {
        random_keys keys = make_random_keys(&random, "duration");
        reel_keyframes *original = parse_keys("\"version\":1", &keys, NULL);
        bool upgrade = round % 4 != 0;
        char json[4000];
        reel_keyframes_to_json(original, upgrade, json, sizeof json);
        test_warnings warnings = {0};
        reel_keyframes *written = reel_keyframes_parse(
            test_text(json), &(reel_keyframes_desc){.warnings = test_warnings_sink(&warnings)}, NULL);
        CHECK_STR(json, warnings.text, "");
        CHECK_INT(json, reel_keyframes_version(written), upgrade ? 2 : 1);
        check_play_alike(json, original, written, &random);
    }
}

static void test_slicing_an_update_changes_nothing(void **state) {
    (void)state;
    test_random random = {4};
    for (int round = 0; round < 200; round++) {
        reel_tween *whole = reel_tween_create(NULL, NULL), *sliced = reel_tween_create(NULL, NULL);
        reel_keyframes *animations[STACKED];
        for (size_t i = 0; i < STACKED; i++) {
            bool old = test_random_below(&random, 4) == 0;
            random_keys keys = make_random_keys(&random, old ? "duration" : "time");
            animations[i] = parse_keys(old ? "\"version\":1" : random_fields(&random), &keys, NULL);
            uint32_t bits = test_random_below(&random, 256);
            reel_start_desc start = {(bits & 3) != 0, bits & 4, (bits & 24) == 0, bits & 32, i};
            reel_tween_play(whole, animations[i], &start, NULL);
            reel_tween_play(sliced, animations[i], &start, NULL);

            /* In eighths of a millisecond, which add up exactly. */
            uint32_t left = test_random_below(&random, 2400), finished = 0, count = 0;
            reel_tween_update(whole, left / 8.0);
            do {
                uint32_t slice = test_random_below(&random, left + 1);
                reel_tween_update(sliced, slice / 8.0);
                reel_tween_finished(sliced, &count);
                finished += count;
                left -= slice;
            } while (left > 0);
            reel_tween_finished(whole, &count);
            CHECK_INT("finished", finished, count);
            check_same_state("sliced", reel_tween_transform(sliced), reel_tween_transform(whole));
        }
        reel_transform settled = *reel_tween_settled(whole);
        check_same_state("settled", reel_tween_update(whole, 1e6), &settled);
        CHECK("idle", reel_tween_is_idle(whole));
        reel_tween_destroy(whole);
        reel_tween_destroy(sliced);
        for (size_t i = 0; i < STACKED; i++) reel_keyframes_destroy(animations[i]);
    }
}

static const char *const move_right = "{\"keyframes\":[{\"time\":100,\"position\":{\"x\":100},\"ease\":\"linear\"}]}";

static void check_finished(const char *row, const reel_tween *tween, const char *expected) {
    char text[200] = "";
    uint32_t count = 0;
    const reel_finished *finished = reel_tween_finished(tween, &count);
    for (uint32_t i = 0; i < count; i++) {
        snprintf(text + strlen(text), 40, "%d@%g%s ", (int)finished[i].tag, finished[i].time,
                 finished[i].cut ? " cut" : "");
    }
    CHECK_STR(row, text, expected);
}

static void test_tweens_stack_skip_and_report(void **state) {
    (void)state;
    reel_keyframes *right = parse(move_right);
    reel_tween *tween = reel_tween_create(NULL, NULL);
    reel_tween_play(tween, right, &(reel_start_desc){.keep = true, .tag = 1}, NULL);
    reel_tween_update(tween, 20);
    reel_tween_play(tween, right, &(reel_start_desc){.parallel = true, .tag = 2}, NULL);
    CHECK_NEAR("they add up", reel_tween_update(tween, 10)->values[X], 40, 1e-9);
    reel_tween_skip(tween, false);
    CHECK_NEAR("the kept one runs on", reel_tween_update(tween, 10)->values[X], 140, 1e-9);
    check_finished("skipped", tween, "2@30 cut ");
    reel_tween_set(tween, REEL_CHANNEL_POSITION_X, 1000);
    CHECK_NEAR("a new base", reel_tween_update(tween, NAN)->values[X], 1140, 1e-9);
    CHECK_NEAR("a new base", reel_tween_settled(tween)->values[X], 1200, 1e-9);
    check_finished("only once", tween, "");

    reel_goal goal = {REEL_CHANNEL_BIT(ALPHA), .transform.values[ALPHA] = 0, .duration = 50, .ease = REEL_EASE_LINEAR};
    reel_tween_to(tween, &goal, &(reel_start_desc){.reset = true, .tag = 3}, NULL);
    CHECK_NEAR("reset eases too", reel_tween_update(tween, 25)->values[X], 600, 1e-9);
    check_finished("cut by the next", tween, "1@40 cut ");
    CHECK_NEAR("goal", reel_tween_update(tween, 1000)->values[ALPHA], 0, 0);
    check_finished("at its own end", tween, "3@90 ");

    goal.duration = -1;
    CHECK("bad goal", !reel_tween_to(tween, &goal, NULL, NULL) && !reel_tween_play(tween, NULL, NULL, NULL));
    CHECK("refused calls change nothing", reel_tween_is_idle(tween));
    reel_tween_destroy(tween);
    reel_keyframes_destroy(right);
}

static void test_a_steady_state_allocates_nothing(void **state) {
    (void)state;
    test_heap heap = {0};
    reel_keyframes *right = parse(move_right);
    reel_tween *tween = reel_tween_create(&(reel_tween_desc){.allocator = test_heap_allocator(&heap)}, NULL);
    size_t warm_calls = 0;
    for (int frame = 0; frame < 1000; frame++) {
        if (frame == 20) warm_calls = heap.calls;
        reel_tween_play(tween, right, &(reel_start_desc){.parallel = true}, NULL);
        reel_tween_update(tween, 10);
    }
    CHECK_INT("calls", heap.calls, warm_calls);
    CHECK_NEAR("all accumulate", reel_tween_settled(tween)->values[X], 100000, 0);
    reel_tween_destroy(tween);
    CHECK_INT("leaks", heap.blocks, 0);
    reel_keyframes_destroy(right);
}

static void test_survives_cuts_and_failed_allocations(void **state) {
    (void)state;
    size_t size = 0;
    char *json = test_read_file(test_source_path("samples/game/animation/hop.json").text, &size);
    for (size_t length = 0; length + 1 < size; length++) {
        reel_error err;
        CHECK("cut", !reel_keyframes_parse((reel_bytes){json, length}, NULL, &err));
        CHECK("cut", err.status == REEL_BAD_FORMAT && err.line > 0 && err.column > 0);
    }
    free(json);

    for (size_t fail_at = 1, calls = 1; fail_at <= calls; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        reel_allocator allocator = test_heap_allocator(&heap);
        reel_error err = {0};
        reel_keyframes *hop = reel_keyframes_find(test_source_path("samples/game/animation").text, "hop",
                                                  &(reel_keyframes_desc){.allocator = allocator}, &err);
        reel_tween *tween = hop ? reel_tween_create(&(reel_tween_desc){.allocator = allocator}, &err) : NULL;
        reel_start_desc start = {.parallel = true};
        for (int i = 0; tween && i < 3 && reel_tween_play(tween, hop, &start, &err); i++) {
            reel_tween_to(tween, &(reel_goal){.duration = 10}, &start, &err);
        }
        if (tween) reel_tween_update(tween, 100);
        reel_tween_destroy(tween);
        reel_keyframes_destroy(hop);
        CHECK_INT("status", err.status, heap.calls >= fail_at ? REEL_NO_MEMORY : REEL_OK);
        CHECK_INT("leaks", heap.blocks, 0);
        calls = heap.calls + 1;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_channels),
        cmocka_unit_test(test_easings),
        cmocka_unit_test(test_sampling),
        cmocka_unit_test(test_finds_the_right_keys),
        cmocka_unit_test(test_warnings_name_the_place),
        cmocka_unit_test(test_slips_are_told_from_other_names),
        cmocka_unit_test(test_warnings_are_bounded),
        cmocka_unit_test(test_keyframes_are_bounded),
        cmocka_unit_test(test_builds_from_keys),
        cmocka_unit_test(test_finds_names),
        cmocka_unit_test(test_key_order_only_matters_at_equal_times),
        cmocka_unit_test(test_version_1_plays_like_its_normal_and_upgraded_forms),
        cmocka_unit_test(test_slicing_an_update_changes_nothing),
        cmocka_unit_test(test_tweens_stack_skip_and_report),
        cmocka_unit_test(test_a_steady_state_allocates_nothing),
        cmocka_unit_test(test_survives_cuts_and_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
