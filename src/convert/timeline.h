/* Turns a SWF's sprites and root into a movie's symbols, timelines and animations. */
#ifndef REEL_CONVERT_TIMELINE_H
#define REEL_CONVERT_TIMELINE_H

#include "convert/audio.h"
#include "movie/builder.h"
#include "reel/convert.h"
#include "swf/swf.h"

/* Fills a fresh builder with the frame rate, the stage and every table but the images, variants and pages, and
 * `sounds`, unless it is NULL, with their files; the name and the anchor are the caller's. Of `desc` it reads symbol,
 * label_lengths, whole_movie, prune, no_scripts, form, warnings and limits.
 *
 * Each sprite and button gets a symbol with a timeline. Each shape, morph, text and edit field, and each bitmap that is
 * exported or placed directly, gets a symbol with no timeline and no variants: swf_find() gives its record by the
 * symbol's id. With `prune`, only those that an animation reaches do. Nothing else is ever a key's symbol. No sprite
 * contains itself, and the limit on nesting holds. */
bool reel_convert_timelines(reel_movie_builder *builder, reel_sound_files *sounds, const swf_file *swf,
                            const reel_convert_desc *desc, reel_error *err);

#endif
