/* Any text as an animation: what is read must play, and be written as JSON that reads back as the same animation. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "keyframes/write.h"
#include "reel/tween.h"

static void ignore_warning(void *user, const reel_error *warning) {
    (void)user;
    if (!warning->message[0]) abort();
}

static void play(const reel_keyframes *keyframes, uint8_t choices) {
    reel_tween *tween = reel_tween_create(NULL, NULL);
    for (int i = 0; tween && i < 8; i++) {
        reel_start_desc start = {.parallel = i & 1, .keep = i & 2, .from_default = choices & 1, .reset = choices & 2};
        if (choices >> i & 1) reel_tween_play(tween, keyframes, &start, NULL);
        reel_tween_update(tween, reel_keyframes_length(keyframes) / 7);
    }
    if (tween) {
        reel_tween_skip(tween, true);
        reel_tween_update(tween, 0);
        if (!reel_tween_is_idle(tween)) abort();
    }
    reel_tween_destroy(tween);
}

static void check_round_trip(const reel_keyframes *keyframes) {
    reel_buffer first = {0}, second = {0};
    reel_keyframes_write(&(reel_json_writer){.out = &first}, keyframes, true);
    reel_keyframes *again = reel_keyframes_parse((reel_bytes){first.data, first.size}, NULL, NULL);
    if (!again) abort();
    reel_keyframes_write(&(reel_json_writer){.out = &second}, again, true);
    /* Durations can add up to infinity, which JSON cannot hold. */
    if (isfinite(reel_keyframes_length(keyframes)) && strcmp(first.data, second.data) != 0) abort();
    reel_keyframes_destroy(again);
    reel_buffer_free(&first);
    reel_buffer_free(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    reel_keyframes_desc desc = {.relative = (reel_override)(size % 3), .warnings = {ignore_warning, NULL}};
    reel_keyframes *keyframes = reel_keyframes_parse((reel_bytes){data, size}, &desc, NULL);
    if (!keyframes) return 0;
    play(keyframes, (uint8_t)(size * 37));
    check_round_trip(keyframes);
    reel_keyframes_destroy(keyframes);
    return 0;
}
