/* Follows one ActionScript 3 method: a frame script, or the constructor that registers them. */
#ifndef REEL_SWF_AVM2_H
#define REEL_SWF_AVM2_H

#include "swf/abc.h"

typedef struct avm2_method {
    const abc_block *block;
    uint32_t method;
    uint32_t frame; /* Of the actions that it adds to the reader's stack. */
    bool is_root;
    /* A constructor's: where addFrameScript() puts the name of each frame's method. Otherwise NULL. */
    reel_bytes *frame_scripts;
    uint32_t frame_count;
} avm2_method;

/* Returns whether all of it was understood. */
bool swf_follow_method(swf_reader *reader, const avm2_method *method);

#endif
