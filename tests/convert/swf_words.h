/* Writes a small SWF from a few words. Ids 1 and 2 are shapes, 3 is a morph, 4 a bitmap, and sprites count from 5.
 *     +D:ID places, with *SCALE and 'NAME if they follow    ~D:ID replaces    >D:X moves    -D removes    %D:RATIO
 *     @LABEL    .FRAMES shows    [ ... ] is a sprite    =NAME exports the last sprite
 *     stop    go=FRAME    halt=FRAME    go@LABEL */
#ifndef REEL_TEST_SWF_WORDS_H
#define REEL_TEST_SWF_WORDS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/swf_writer.h"

static inline void write_word(test_swf *swf, const char *word, uint16_t *sprite) {
    char *rest;
    uint16_t first = (uint16_t)strtoul(word + 1, &rest, 10);
    uint16_t second = *rest == ':' ? (uint16_t)strtoul(rest + 1, NULL, 10) : 0;
    const char *frame = strchr(word, '=');
    const char *scale = strchr(word, '*'), *name = strchr(word, '\'');
    test_place place = {.depth = first, .id = second, .name = name ? name + 1 : NULL};
    if (scale) place.matrix = reel_matrix_at(0, 0, strtof(scale + 1, NULL));
    switch (word[0]) {
    case '+': test_swf_place(swf, place); break;
    case '=': test_swf_export(swf, *sprite, word + 1); break;
    case '~': test_swf_place(swf, (test_place){.depth = first, .id = second, .replace = true}); break;
    case '>': test_swf_place(swf, (test_place){.depth = first, .matrix = reel_matrix_at(second, 0, 1)}); break;
    case '%': test_swf_place(swf, (test_place){.depth = first, .ratio = second}); break;
    case '-': test_swf_remove(swf, first); break;
    case '@': test_swf_label(swf, word + 1); break;
    case '.': test_swf_show(swf, first); break;
    case '[': test_swf_begin_sprite(swf); break;
    case ']': *sprite = test_swf_end_sprite(swf); break;
    case 's': test_swf_stop(swf); break;
    default:
        if (frame) test_swf_goto(swf, (uint32_t)strtoul(frame + 1, NULL, 10), word[0] == 'g');
        if (!frame) test_swf_goto_label(swf, word + 3, true);
    }
}

static inline void write_words(test_swf *swf, const char *words) {
    uint16_t sprite = 0;
    for (size_t length; *(words += strspn(words, " ")); words += length) {
        char word[32];
        length = strcspn(words, " ");
        snprintf(word, sizeof word, "%.*s", (int)length, words);
        write_word(swf, word, &sprite);
    }
}

static inline test_swf *create(const test_swf_desc *desc, const char *words) {
    test_swf *swf = test_swf_create(desc);
    test_swf_rect(swf, 0, 0, 1, 1, 0xff);
    test_swf_rect(swf, 0, 0, 2, 2, 0xff);
    test_swf_morph(swf, (test_morph){.start = "R 0 0 1 1", .end = "R 0 0 2 2"});
    test_swf_bitmap(swf, (test_bitmap){.width = 1, .height = 1, .pixels = &(uint32_t){0xff}});
    write_words(swf, words);
    return swf;
}

#endif
