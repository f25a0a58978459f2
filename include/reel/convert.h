/* reel-convert: turns a SWF into a movie in memory, or a bundle on disk. */
#ifndef REEL_CONVERT_H
#define REEL_CONVERT_H

#include "reel/movie.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum reel_fit {
    REEL_FIT_DEFAULT, /* NONE for loose images and the Godot dialect, otherwise AUTO. */
    /* Each image is drawn at the largest scale at which the movie shows it, along each axis, and an exported or
     * labelled symbol also at its own size. This enlarges no image past 2,048 texels a side, and no bitmap past its own
     * resolution, except for unsmoothed pixel art of up to 256 a side. A graphic of 1 MiB or more may be cut into
     * tiles: empty ones are left out, and flat or smooth ones are stored smaller, within about 3/255. */
    REEL_FIT_AUTO,
    REEL_FIT_NONE, /* Every image is drawn at `scale`. */
} reel_fit;

typedef enum reel_anchor {
    REEL_ANCHOR_NONE,
    REEL_ANCHOR_POINT, /* The origin goes to `anchor_point`. */
    REEL_ANCHOR_CENTER,
    REEL_ANCHOR_BOTTOM_CENTER,
} reel_anchor;

typedef enum reel_bundle_form {
    REEL_BUNDLE_JSON,
    REEL_BUNDLE_BINARY,
    REEL_BUNDLE_GODOT, /* For the godot_flash_animation plug-in. */
} reel_bundle_form;

typedef struct reel_convert_desc {
    const char *file;     /* For messages; its stem names the movie. Default: "movie". */
    const char *symbol;   /* The exported name or id of a sprite to convert as the root. */
    const char *encoding; /* The encoding of text in SWF 5 and older, as iconv names it. Default: guessed. */
    double scale;         /* Multiplies the resolution. Default: 1. */
    reel_fit fit;
    reel_anchor anchor;
    reel_point anchor_point;
    reel_bundle_form form;
    /* A page's longest side. A larger image is cut into tiles, or reduced for the Godot dialect. Default: 4096. */
    uint32_t page_size;
    /* A budget for the pages. All images are scaled down alike until they fit, and the conversion fails if that needs
     * less than 1/128 of the resolution. Default: the pages may take 3/4 of `limits.max_bytes` and one image a third of
     * that, and the largest images are reduced to fit. */
    uint64_t max_texels;
    /* Keep each animation as long as its label's frames, even if the clip that it shows is longer. */
    bool label_lengths;
    bool whole_movie;   /* Ignore labels: the root is one animation, "default". */
    bool prune;         /* Leave out what the root never shows. A library keeps its exported symbols. */
    bool no_scripts;    /* Leave out frame actions and skins. */
    bool loose_images;  /* A file for each image, and no atlas. */
    bool webp;          /* Lossless WebP instead of PNG. */
    bool bake;          /* Bake filters and masks that do not change into images. */
    bool fixed_strokes; /* Strokes marked as not scaling keep their width. Default: they scale, as in Ruffle. */
    bool strict;        /* Fail on the first warning. */
    reel_jobs jobs;
    reel_warnings warnings;
    reel_limits limits;
    const char *font; /* A font file, for text that the SWF leaves to a device font. Default: fontconfig's choice. */
    /* A path, as in reel_movie_find_part(). The origin goes to that part where it first shows: to its registration
     * point, or with a CENTER or BOTTOM_CENTER `anchor` to that point of its bounds. */
    const char *anchor_part;
    const char *keep_animation; /* With `prune`: the name of an animation to keep even if the root never shows it. */
    /* Texels around each image on a page, up to 64. Each doubling leaves room for one more level of mipmaps, which
     * reel-gl then uses. Default: 1. */
    uint32_t padding;
} reel_convert_desc;

/* A converted SWF. Immutable: any thread may read it. */
typedef struct reel_conversion reel_conversion;

/* `swf` is read during the call only. */
REEL_API reel_conversion *reel_convert(reel_bytes swf, const reel_convert_desc *desc, reel_error *err);
REEL_API void reel_conversion_destroy(reel_conversion *conversion);

/* What a conversion made, and what it had to reduce, split or leave. */
typedef struct reel_conversion_summary {
    uint32_t animations;
    uint32_t images; /* Identical ones count once. */
    uint32_t pages;
    uint32_t warnings;
    uint64_t texture_bytes; /* The memory that all pages take, at four bytes a texel. */
    double page_use;        /* The share of the pages' area that images fill, from 0 to 1. */
    double budget_scale;    /* What `max_texels` multiplied the resolution by; 1 if it changed nothing. */
    uint32_t reduced;       /* Graphics drawn at a lower resolution than asked for, because of their size. */
    uint32_t split;         /* Graphics cut into tiles, because they are larger than a page. */
    /* With `bake`: the filtered objects and masks that became images, and those that change and were left. */
    uint32_t filters_baked, filters_left, masks_baked, masks_left;
    uint32_t blends_left; /* With `bake`: objects with a blend mode, which needs the backdrop and cannot be baked. */
} reel_conversion_summary;

REEL_API reel_conversion_summary reel_conversion_summarize(const reel_conversion *conversion);

/* The names of the faces that device-font text was drawn in, separated by commas; NULL if there was no such text. */
REEL_API const char *reel_conversion_fonts(const reel_conversion *conversion);

/* The movie that loading the bundle would give, pixels and sounds included. It may outlive the conversion. */
REEL_API reel_movie *reel_conversion_movie(const reel_conversion *conversion, reel_error *err);

typedef struct reel_write_desc {
    reel_jobs jobs;
    const char *stamp;       /* Any text that stands for the input and the options, for reel_bundle_is_current(). */
    uint64_t *bytes_written; /* If not NULL, receives the total size of the files. */
} reel_write_desc;

/* Writes the bundle whole or not at all. It replaces an earlier bundle, and never any other file. Two writers of one
 * folder take turns; on Windows that holds only for one user on one machine. It does not wait for the disk, so a power
 * cut can damage what was just written, which reel_bundle_is_current() then notices. */
REEL_API bool reel_conversion_write(const reel_conversion *conversion, const char *folder, const reel_write_desc *desc,
                                    reel_error *err);
/* Whether `folder` holds all the files of a bundle that was written with this stamp. A bundle that was edited since is
 * still current as long as it loads, so that converting again does not lose the edits. */
REEL_API bool reel_bundle_is_current(const char *folder, const char *stamp);

#ifdef __cplusplus
}
#endif
#endif
