/* Turns a SWF's sprites and root into a movie's symbols, timelines and animations. */
#ifndef REEL_CONVERT_TIMELINE_H
#define REEL_CONVERT_TIMELINE_H

#include "convert/audio.h"
#include "movie/builder.h"
#include "reel/convert.h"
#include "swf/swf.h"

/* Fills a fresh builder with the frame rate, the stage and every table except images, variants and pages. Unless
 * `sounds` is NULL, it receives the sound files. The caller sets the name and the anchor.
 *
 * Every sprite and button becomes a symbol with a timeline. Every shape, morph, text and edit field, and every bitmap
 * that is exported or placed directly, becomes a symbol with no timeline and no variants yet; swf_find() gives its
 * record by the symbol's id. With `prune`, only those that an animation reaches become symbols. On success no sprite
 * contains itself, and nesting is within the limit. */
bool reel_convert_timelines(reel_movie_builder *builder, reel_sound_files *sounds, const swf_file *swf,
                            const reel_convert_desc *desc, reel_error *err);

#endif
