/* Keyframes as the animator uses them: read from a piece of a larger document, and sampled over the defaults. */
#ifndef REEL_KEYFRAMES_CLIP_H
#define REEL_KEYFRAMES_CLIP_H

#include "base/json.h"
#include "reel/keyframes.h"

/* Converts any JSON value; it fails only if memory runs out. The result does not borrow `document`. `desc` may be
 * NULL, and its `file` is ignored. */
reel_keyframes *reel_keyframes_from_json(const reel_json_document *document, const reel_json *value,
                                         const reel_keyframes_desc *desc, reel_error *err);

/* Writes the channels of reel_keyframes_channels(), and no others, as they are at `ms` over the default transform. */
void reel_keyframes_sample_clip(const reel_keyframes *keyframes, double ms, double values[REEL_CHANNEL_COUNT]);

/* The lowest channel of a set that is not empty. Visit all with `for (; set; set &= set - 1)`. */
static inline reel_channel reel_channels_first(reel_channels channels) {
#if defined(__GNUC__)
    return (reel_channel)__builtin_ctzll(channels);
#else
    int channel = 0;
    while (!(channels & REEL_CHANNEL_BIT(channel))) channel++;
    return (reel_channel)channel;
#endif
}

#endif
