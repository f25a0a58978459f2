/* Animations and transforms as JSON. */
#ifndef REEL_KEYFRAMES_WRITE_H
#define REEL_KEYFRAMES_WRITE_H

#include "base/json_write.h"
#include "reel/keyframes.h"

/* An object with every property. */
void reel_transform_write(reel_json_writer *json, const char *key, const reel_transform *transform);
/* As reel_keyframes_to_json(). A writer that indents gives each keyframe a line. */
void reel_keyframes_write(reel_json_writer *json, const reel_keyframes *keyframes, bool upgrade);

#endif
