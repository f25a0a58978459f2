/* Finds the frame actions in one ActionScript 3 method: a frame script, or the constructor that registers them. */
#ifndef REEL_SWF_AVM2_H
#define REEL_SWF_AVM2_H

#include "swf/abc.h"

typedef struct avm2_method {
    const abc_block *block;
    uint32_t method;
    uint32_t frame; /* The frame that its actions belong to. */
    bool is_root;
    /* For a constructor: where to record the method that addFrameScript() gives each frame. Otherwise NULL. */
    reel_bytes *frame_scripts;
    uint32_t frame_count;
} avm2_method;

/* Adds the method's actions to the reader. Returns whether all of the method was understood. */
bool swf_follow_method(swf_reader *reader, const avm2_method *method);

#endif
