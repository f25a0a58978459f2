/* Saved state. A checksum would turn nearly every input away, so the input edits a real save, which is then sealed
 * again: two bytes choose the save, and each three after them are a place and a byte. Whatever is accepted must play,
 * draw and be saved again. */
#include "animator/puppet.h"
#include "animator/random_calls.h"
#include "base/saved.h"

enum { MOST_SIZE = 1 << 16 };

static size_t edit(uint8_t *bytes, size_t size, const uint8_t *edits, size_t edits_size, const char *magic) {
    for (size_t i = 0; i + 3 <= edits_size; i += 3) {
        size_t at = REEL_SAVED_HEADER_SIZE + (edits[i] | edits[i + 1] << 8) % (size - REEL_SAVED_HEADER_SIZE);
        bytes[at] = edits[i + 2];
    }
    return reel_saver_finish(&(reel_saver){bytes, size, size}, magic);
}

static void fuzz_animator(const reel_controller *controller, const uint8_t *data, size_t size) {
    static uint8_t bytes[MOST_SIZE];
    reel_animator *animator = reel_animator_create(&(reel_animator_desc){.controller = controller}, NULL);
    reel_draw_list *list = reel_draw_list_create(NULL, NULL);
    if (!animator || !list) abort();
    for (uint64_t i = 0; i < data[1] % 64u; i++) {
        reel_animator_update(animator, 9, NULL);
        random_call(animator, (uint64_t)data[0] << 8 | i);
    }
    size_t saved = reel_animator_save(animator, bytes, sizeof bytes);
    if (saved > sizeof bytes) abort();
    reel_error err = {0};
    reel_bytes edited = {bytes, edit(bytes, saved, data + 2, size - 2, REEL_SAVED_ANIMATOR)};
    if (!reel_animator_restore(animator, edited, &err) && (!err.message[0] || size < 5)) abort();
    for (uint64_t i = 0; i < 6; i++) {
        if (!reel_animator_draw(animator, list) || !reel_animator_update(animator, 70, NULL)) abort();
        random_call(animator, size + i);
    }
    saved = reel_animator_save(animator, bytes, sizeof bytes);
    if (saved <= sizeof bytes && !reel_animator_restore(animator, (reel_bytes){bytes, saved}, NULL)) abort();
    reel_draw_list_destroy(list);
    reel_animator_destroy(animator);
}

/* The input itself, as the body of a tween's state. */
static void fuzz_tween(const uint8_t *data, size_t size) {
    size_t whole = REEL_SAVED_HEADER_SIZE + size;
    uint8_t *bytes = malloc(whole);
    reel_tween *tween = reel_tween_create(NULL, NULL);
    if (!bytes || !tween) abort();
    memcpy(bytes + REEL_SAVED_HEADER_SIZE, data, size);
    reel_tween_restore(tween, (reel_bytes){data, size}, NULL);
    reel_tween_restore(tween, (reel_bytes){bytes, edit(bytes, whole, NULL, 0, REEL_SAVED_TWEEN)}, NULL);
    for (int i = 0; i < 3; i++) reel_tween_update(tween, 100);
    reel_tween_destroy(tween);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const animations[] = {"idle", "spell", "wave"};
    static reel_controller *controller;
    if (!controller) controller = random_calls_controller(puppet_movie(), animations, "arm", NULL);
    if (!controller) abort();
    if (size < 2) return 0;
    fuzz_animator(controller, data, size);
    fuzz_tween(data, size);
    return 0;
}
