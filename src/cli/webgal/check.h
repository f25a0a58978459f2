/* What the parts of `reel webgal check` share. */
#ifndef REEL_CLI_WEBGAL_CHECK_H
#define REEL_CLI_WEBGAL_CHECK_H

#include <glib.h>

#include "base/error.h"

typedef struct cli_mistake {
    const char *file, *message;
    uint32_t line, column; /* From 1; the column is 0 if the whole statement is meant. */
    reel_status status;
} cli_mistake;

typedef struct cli_check {
    const char *game;
    bool in_site; /* An engine lies beside the game, so reel's built-in animations are not there to fall back on. */
    GStringChunk *strings;
    GArray *mistakes;

    /* Sets of names, which are in `strings`. */
    GHashTable *animations, *used_animations;
    GHashTable *listed;    /* By animationTable.json; NULL if that cannot be used. */
    GHashTable *built_ins; /* That are used, and have no file. */
    GHashTable *ids;       /* That any statement of any scene gives an object. */
    bool has_variable_id;  /* So any target may exist. */
    GArray *targets;       /* Of cli_mistake, each with an id for its message. They are judged last. */
    GHashTable *figures;   /* What check_figure.c has loaded, by path. */

    /* Where mistakes are put. */
    const char *file;
    uint32_t line;
} cli_check;

/* mistakes.c */
void cli_check_report(cli_check *check, reel_status status, const char *format, ...) REEL_PRINTF(3);
/* For a library's warning about a file that it was told is named "". It has its own line. */
void cli_check_relay(void *check, const reel_error *warning);
void cli_check_add_name(cli_check *check, GHashTable *set, const char *name);
/* Prints them by file and line, and returns the exit status. */
int cli_check_print(cli_check *check, bool as_json);

/* check_scene.c */
void cli_check_scene(cli_check *check, reel_bytes text);

/* check_figure.c */
/* Reports a picture that is missing. Gives the path of one that is there, for free(). */
char *cli_check_picture(cli_check *check, const char *name, bool background);
/* For a movie, or a Live2D or Spine model. `motion` and `skin` may be NULL. */
void cli_check_look(cli_check *check, const char *path, const char *motion, const char *skin);
void cli_check_free_figure(void *data);

#endif
