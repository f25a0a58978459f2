/* Sounds: the files that a bundle gets, and what its events ask of them. */
#include <stdio.h>

#include "base/buffer.h"
#include "reel/animator.h"
#include "reel/convert.h"
#include "reel/player.h"
#include "reel/sound.h"
#include "support/check.h"
#include "support/swf_writer.h"

#define BYTES(text) \
    { text, sizeof text - 1 }

static reel_conversion *convert(test_swf *swf, reel_convert_desc desc, test_warnings *warnings) {
    reel_error err;
    desc.warnings = test_warnings_sink(warnings);
    reel_conversion *conversion = reel_convert(test_swf_finish(swf), &desc, &err);
    CHECK_OK(conversion, err);
    test_swf_destroy(swf);
    return conversion;
}

/* At 10 frames a second, with something to see. */
static test_swf *create(void) {
    test_swf *swf = test_swf_create(&(test_swf_desc){.frame_rate = 10});
    test_swf_place(swf, (test_place){.depth = 1, .id = test_swf_rect(swf, 0, 0, 4, 4, 0xff0000ff)});
    return swf;
}

static void test_each_codec_gives_its_file(void **state) {
    (void)state;
    static const struct {
        const char *name;
        reel_bytes tag, contents;
        const char *file;
        double start, end;
    } cases[] = {
        {"8 bits, mono, and padded", BYTES("\x34\1\0\0\0\xff"),
         BYTES("RIFF\x26\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x11\x2b\0\0\x11\x2b\0\0\1\0\x08\0data\1\0\0\0\xff\0"),
         "sound-2.wav", 0, 1 / 11.025},
        {"16 bits, stereo, and fewer than it declares", BYTES("\x0f\xff\0\0\0\1\2\3\4\5"),
         BYTES("RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\1\0\2\0\x44\xac\0\0\x10\xb1\2\0\4\0\x10\0data\4\0\0\0\1\2\3\4"),
         "sound-2.wav", 0, 1 / 44.1},
        /* Four-bit codes from 256 at step 7: 0111 adds 7 + 3 + 1, and at step 16, 1100 takes 16 + 2. */
        {"ADPCM", BYTES("\x16\3\0\0\0\x80\x40\0\x7c"),
         BYTES(
             "RIFF\x2a\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x11\x2b\0\0\x22\x56\0\0\2\0\x10\0data\6\0\0\0\0\1\x0b\1\xf9\0"),
         "sound-2.wav", 0, 3 / 11.025},
        {"MP3", BYTES("\x2e\x44\xac\0\0\xb9\1frames"), BYTES("frames"), "sound-2.mp3", 10, 1010},
        {"Nellymoser", BYTES("\x6e\1\0\0\0data"), {0}, NULL, 0, 0},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = create();
        test_swf_define(swf, SWF_TAG_SOUND, cases[i].tag);
        test_swf_show(swf, 1);
        test_warnings warnings = {0};
        reel_conversion *conversion = convert(swf, (reel_convert_desc){0}, &warnings);
        reel_movie *movie = reel_conversion_movie(conversion, NULL);
        reel_conversion_destroy(conversion);
        reel_sound_info sound = reel_movie_sound(movie, 0);
        CHECK_INT(cases[i].name, reel_movie_sound_count(movie), cases[i].file != NULL);
        CHECK_INT(cases[i].name, warnings.count, cases[i].file == NULL);
        if (cases[i].file) {
            CHECK_STR(cases[i].name, sound.file, cases[i].file);
            CHECK_INT(cases[i].name, sound.contents.size, cases[i].contents.size);
            CHECK(cases[i].name, memcmp(sound.contents.data, cases[i].contents.data, sound.contents.size) == 0);
            CHECK_NEAR(cases[i].name, sound.start, cases[i].start, 1e-3);
            CHECK_NEAR(cases[i].name, sound.end, cases[i].end, 1e-3);
        } else {
            CHECK_CONTAINS(cases[i].name, warnings.text, "sound 2 is skipped");
        }
        reel_movie_destroy(movie);
    }
}

/* Each cue of one pass as "FRAME EVENT FILE COMMAND xPLAYS VOLUME% START-END;". */
static void check_cues(const char *row, const reel_movie *movie, const char *animation, const char *wanted) {
    static const char *const commands[] = {"start", "if-quiet", "restart", "stop"};
    reel_player *player = reel_player_create(movie, &(reel_player_desc){.animation = animation, .once = true}, NULL);
    CHECK(row, player);
    reel_player_update(player, 5000);
    reel_buffer text = {0};
    reel_buffer_text(&text, "");
    for (uint32_t i = 0; i < reel_player_events(player).count; i++) {
        reel_player_event event = reel_player_events(player).items[i];
        reel_sound_cue cue;
        if (!reel_movie_sound_cue(movie, event.name, &cue)) continue;
        reel_buffer_printf(&text, "%.0f %s %s %s x%u %.0f%% %.0f-%.0f;", event.time / 100, event.name,
                           reel_movie_sound(movie, cue.sound).file, commands[cue.command], cue.plays,
                           100.0 * cue.volume, cue.start, cue.end);
    }
    CHECK_STR(row, text.data, wanted);
    reel_buffer_free(&text);
    reel_player_destroy(player);
}

/* In memory, and from a bundle of each form, which must hold the files too. */
static void check_in_every_form(test_swf *(*make)(void), const char *animation, const char *wanted) {
    for (reel_bundle_form form = REEL_BUNDLE_JSON; form <= REEL_BUNDLE_BINARY; form++) {
        reel_error err;
        test_warnings warnings = {0};
        reel_conversion *conversion = convert(make(), (reel_convert_desc){.form = form}, &warnings);
        CHECK_STR("warnings", warnings.text, "");
        test_path folder = test_scratch_path("sounds");
        CHECK_OK(reel_conversion_write(conversion, folder.text, NULL, &err), err);
        reel_movie *made = reel_conversion_movie(conversion, &err), *loaded = reel_movie_load(folder.text, NULL, &err);
        CHECK_OK(made && loaded, err);
        check_cues("in memory", made, animation, wanted);
        check_cues("loaded", loaded, animation, wanted);
        for (uint32_t i = 0; i < reel_movie_sound_count(loaded); i++) {
            char path[sizeof folder.text + 64];
            snprintf(path, sizeof path, "%s/%s", folder.text, reel_movie_sound(loaded, i).file);
            size_t size;
            char *file = test_read_file(path, &size);
            reel_bytes contents = reel_movie_sound(made, i).contents;
            CHECK(path, size == contents.size && memcmp(file, contents.data, size) == 0);
            free(file);
        }
        reel_movie_destroy(made);
        reel_movie_destroy(loaded);
        reel_conversion_destroy(conversion);
    }
}

static test_swf *with_cues(void) {
    static const reel_bytes cues[] = {
        BYTES("\2\0\0"),
        BYTES("\2\0\x04\3\0"),
        BYTES("\2\0\x10"),
        BYTES("\2\0\x03\x3a\x11\0\0\x22\x56\0\0"),
        BYTES("\2\0\x08\2\0\0\0\0\0\0\0\0\x10\0\0\0\0\x40\0\x20"),
        BYTES("\2\0\x20"),
    };
    test_swf *swf = create();
    test_swf_export(swf, test_swf_define(swf, SWF_TAG_SOUND, (reel_bytes)BYTES("\x2e\x44\xac\0\0\0\0frames")), "bang");
    for (size_t i = 0; i < REEL_COUNT(cues); i++) {
        test_swf_tag(swf, SWF_TAG_START_SOUND, cues[i]);
        test_swf_show(swf, 1);
    }
    return swf;
}

static void test_events_say_how_to_play(void **state) {
    (void)state;
    check_in_every_form(
        with_cues, "default",
        "0 sound:bang sound-2.mp3 start x1 100% 0-1000;1 sound:bang sound-2.mp3 start x3 100% 0-1000;"
        "2 sound:bang sound-2.mp3 if-quiet x1 100% 0-1000;3 sound:bang sound-2.mp3 start x1 100% 100-500;"
        "4 sound:bang sound-2.mp3 start x1 50% 0-1000;5 stop_sound:bang sound-2.mp3 stop x1 100% 0-1000;");
}

/* Frames 1 to 5 and 9 each hold 100 ms. "second" begins on frame 3. */
static test_swf *with_a_stream(void) {
    static const uint8_t block[4410 * 2];
    test_swf *swf = create();
    test_swf_tag(swf, SWF_TAG_SOUND_STREAM_HEAD2, TEST_BYTES(0x0e, 0x3e, 0x3a, 0x11));
    for (int frame = 0; frame < 10; frame++) {
        if (frame == 0 || frame == 3) test_swf_label(swf, frame ? "second" : "first");
        if ((frame >= 1 && frame <= 5) || frame == 9)
            test_swf_tag(swf, SWF_TAG_SOUND_STREAM_BLOCK, (reel_bytes){block, sizeof block});
        test_swf_show(swf, 1);
    }
    return swf;
}

static void test_a_stream_plays_in_pieces(void **state) {
    (void)state;
    check_in_every_form(with_a_stream, "first", "1 sound:stream sound-stream.wav restart x1 100% 0-200;");
    check_in_every_form(with_a_stream, "second",
                        "0 sound:stream sound-stream.wav restart x1 100% 200-500;6 sound:stream sound-stream.wav "
                        "restart x1 100% 500-600;");
}

/* A label of a sprite is cut from it at loading, and an animator has a queue of its own. Neither may lose the cue. */
static void test_an_animator_hears_a_symbols_sounds(void **state) {
    (void)state;
    test_swf *swf = create();
    test_swf_define(swf, SWF_TAG_SOUND, (reel_bytes)BYTES("\x2e\x44\xac\0\0\0\0frames"));
    test_swf_begin_sprite(swf);
    test_swf_place(swf, (test_place){.depth = 1, .id = 1});
    test_swf_show(swf, 2);
    test_swf_label(swf, "hit");
    test_swf_show(swf, 1);
    test_swf_tag(swf, SWF_TAG_START_SOUND, (reel_bytes)BYTES("\2\0\x04\3\0"));
    test_swf_show(swf, 4);
    test_swf_end_sprite(swf);
    test_swf_show(swf, 1);
    reel_conversion *conversion = convert(swf, (reel_convert_desc){0}, &(test_warnings){0});
    reel_movie *movie = reel_conversion_movie(conversion, NULL);
    reel_error err;
    reel_animator *animator = reel_animator_create(&(reel_animator_desc){.movie = movie}, &err);
    CHECK_OK(animator && reel_animator_cross_fade(animator, "hit", 0, &err), err);
    reel_animator_update(animator, 150, NULL);
    uint32_t plays = 0;
    for (uint32_t i = 0; i < reel_animator_events(animator).count; i++) {
        reel_sound_cue cue;
        if (reel_movie_sound_cue(movie, reel_animator_events(animator).items[i].name, &cue)) plays += cue.plays;
    }
    CHECK_INT("plays", plays, 3);
    reel_animator_destroy(animator);
    reel_movie_destroy(movie);
    reel_conversion_destroy(conversion);
}

static void test_pruning_keeps_what_is_started(void **state) {
    (void)state;
    for (int prune = 0; prune < 2; prune++) {
        test_swf *swf = create();
        test_swf_sound(swf);
        test_swf_start_sound(swf, test_swf_sound(swf));
        test_swf_show(swf, 1);
        reel_conversion *conversion = convert(swf, (reel_convert_desc){.prune = prune}, &(test_warnings){0});
        reel_movie *movie = reel_conversion_movie(conversion, NULL);
        CHECK_INT("count", reel_movie_sound_count(movie), prune ? 1 : 2);
        reel_sound_cue cue;
        CHECK("a copy of the name", reel_movie_sound_cue(movie, "sound:3", &cue) && cue.sound == (prune ? 0 : 1));
        CHECK("other events", !reel_movie_sound_cue(movie, "sound:4", &cue) &&
                                  !reel_movie_sound_cue(movie, "3", &cue) && !reel_movie_sound_cue(movie, NULL, &cue));
        reel_movie_destroy(movie);
        reel_conversion_destroy(conversion);
    }
}

static void test_bad_sounds_in_a_bundle_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{\"file\":\"../a.mp3\",\"end\":1}", "is not a path inside the bundle's folder"},
        {"{\"file\":\"a.mp3\",\"start\":2,\"end\":1}", "expected 0 <= start <= end"},
        {"{\"end\":1}", "file"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, "{\"frame_rate\":24,\"animations\":{},\"sounds\":{\"a\":%s}}", cases[i][0]);
        reel_error err;
        CHECK(text, !reel_movie_load_memory((reel_bytes){text, strlen(text)}, NULL, &err));
        CHECK_CONTAINS(text, err.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_codec_gives_its_file),
        cmocka_unit_test(test_events_say_how_to_play),
        cmocka_unit_test(test_a_stream_plays_in_pieces),
        cmocka_unit_test(test_pruning_keeps_what_is_started),
        cmocka_unit_test(test_an_animator_hears_a_symbols_sounds),
        cmocka_unit_test(test_bad_sounds_in_a_bundle_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
