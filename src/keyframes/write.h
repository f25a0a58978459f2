/* Animations and transforms as JSON. */
#ifndef REEL_KEYFRAMES_WRITE_H
#define REEL_KEYFRAMES_WRITE_H

#include "base/buffer.h"
#include "reel/keyframes.h"

/* An object with every property. */
void reel_transform_write(const reel_transform *transform, reel_buffer *out);
/* As reel_keyframes_to_json(), with the white space `before_keyframe`. */
void reel_keyframes_write(const reel_keyframes *keyframes, bool upgrade, const char *before_keyframe, reel_buffer *out);

#endif
