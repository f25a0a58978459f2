/* Finds a JSON bundle's images: in the sheets of a texture packer, reel's own included, or in loose files. */
#ifndef REEL_MOVIE_LOAD_SHEETS_H
#define REEL_MOVIE_LOAD_SHEETS_H

#include "movie/load/reader.h"

/* What is left of an image after a packer trimmed it. Everything is in texels. */
typedef struct reel_sheet_frame {
    /* Its name as the sheet spells it, folders included; and the sheet's file, or NULL for a loose image. */
    const char *name, *sheet;
    uint32_t page;
    uint32_t next; /* Another frame with the same file name, or REEL_NONE. */
    uint16_t x, y, width, height;
    float left, top, full_width, full_height; /* Its place in the untrimmed image, and that image's size. */
    float scale;                              /* The scale that the packer says it applied, or 0. */
    bool rotated;
    bool own; /* One of its folders is named after the movie. */
} reel_sheet_frame;

typedef struct reel_sheets {
    reel_json_reader *reader;
    REEL_ARRAY(reel_sheet_frame) frames;
    REEL_ARRAY(const char *) files; /* The sheets to read. */
    reel_hash_index frames_by_stem, files_by_name;
    reel_arena arena;
    uint64_t bytes_read;
    bool has_own, has_clash; /* Some frame is `own`; some file name is in two folders. */
    bool warned_of_twins;
    /* No sheet was named. The search waits until an image is wanted, since on the web each guess is a request. */
    bool needs_search;
    /* Some frame's size differs from its image's, so the sheet is out of date and loose files are preferred. */
    bool stale;
} reel_sheets;

/* Reads the sheets that the bundle or the host names, and adds their pages to the movie. Failures go to the reader's
 * fields. */
void reel_sheets_read(reel_sheets *sheets, reel_json_reader *reader);
/* The same for sheets that nobody named. */
void reel_sheets_search(reel_sheets *sheets);
void reel_sheets_free(reel_sheets *sheets);

/* Adds a frame, with a copy of its name. */
void reel_sheets_add_frame(reel_sheets *sheets, reel_sheet_frame frame);

/* Finds an image by its file name, whatever extension the packer gave it. One that is in no sheet is looked for as a
 * loose file, which becomes a page; `width` and `height` are its size if the bundle gives it, otherwise 0. NULL if it
 * is nowhere, or on failure. The result lasts until the next call. */
const reel_sheet_frame *reel_sheets_find(reel_sheets *sheets, const char *file, uint32_t width, uint32_t height);

#endif
