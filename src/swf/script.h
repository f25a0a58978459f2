/* What the readers of ActionScript 1, 2 and 3 share. Neither runs code: each follows the instructions that a script
 * always reaches, tracking only constants and `this`, and keeps the calls that steer the clip's own timeline and
 * the assignments that hide it or a child. */
#ifndef REEL_SWF_SCRIPT_H
#define REEL_SWF_SCRIPT_H

#include "swf/reader.h"

typedef enum swf_value_type {
    SWF_VALUE_UNKNOWN,
    SWF_VALUE_NUMBER, /* Booleans too. */
    SWF_VALUE_STRING,
    SWF_VALUE_NULL,
    SWF_VALUE_THIS,
    SWF_VALUE_MEMBER, /* A member of `this`, named by `text`. */
} swf_value_type;

typedef struct swf_value {
    swf_value_type type;
    double number;
    reel_bytes text;
} swf_value;

typedef struct swf_script {
    swf_reader *reader;
    uint32_t frame;
    bool is_root;
    bool is_as3;
    bool has_other_code;
    /* The known top of the script's stack. An instruction that is not understood empties it. */
    REEL_ARRAY(swf_value) stack;
    const uint8_t *start;
    const uint8_t *certain_from; /* Instructions before this may be skipped by a branch. */
} swf_script;

bool swf_text_is(reel_bytes text, const char *word);

void swf_script_push(swf_script *script, swf_value value);
swf_value swf_script_pop(swf_script *script);
/* Forgets the stack, after an instruction that is not understood. */
void swf_script_lose_track(swf_script *script);
/* Deducts from the file's budget of script steps, and returns false once it is spent. */
bool swf_script_spend(swf_script *script, size_t steps);

/* Whether the instruction at `at` runs every time that the script does. */
bool swf_script_is_certain(const swf_script *script, const uint8_t *at);
/* Handles a branch by `offset` bytes from `code->at`. If it is `always` taken, it is followed. Otherwise the
 * instructions that it may skip become uncertain. */
void swf_script_branch(swf_script *script, swf_stream *code, int64_t offset, bool always);

/* Records an action on the script's frame. */
void swf_script_add(swf_script *script, swf_action action);
/* Records a goto. `frame` is a label, or a number counted from 1. Returns false if it is not a constant. */
bool swf_script_goto(swf_script *script, swf_action action, swf_value frame);
/* Records a call on `this`. Returns false unless it is a timeline method with constant arguments. */
bool swf_script_call(swf_script *script, reel_bytes method, const swf_value *arguments, uint32_t count);
/* Records setting `visible` on `this` or a member of it. Returns false for any other target, or a value that is not a
 * constant. */
bool swf_script_set_visible(swf_script *script, swf_value target, swf_value value);

#endif
