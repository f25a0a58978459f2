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

    /* Sets of names, whose text is in `strings`. */
    GHashTable *animations;      /* The files in animation/. */
    GHashTable *used_animations; /* Those that a scene plays. */
    GHashTable *listed;          /* The entries of animationTable.json; NULL if it is missing or malformed. */
    GHashTable *built_ins;       /* The built-in animations that scenes play, and that have no file. */
    GHashTable *ids;             /* The ids of all objects that any scene creates. */
    bool has_variable_id;        /* Some -id has a {variable}, so any target may exist. */
    GArray *targets;     /* Each -target, as a cli_mistake whose message is the id. They are looked up in `ids` last. */
    GHashTable *figures; /* What check_figure.c has loaded, by path. */

    /* The place that cli_check_report() gives a mistake. */
    const char *file;
    uint32_t line;
} cli_check;

/* mistakes.c */
void cli_check_report(cli_check *check, reel_status status, const char *format, ...) REEL_PRINTF(3);
/* Adds a parser's warning as a mistake, at the warning's own line. Give the parser "" as the file's name. */
void cli_check_relay(void *check, const reel_error *warning);
void cli_check_add_name(cli_check *check, GHashTable *set, const char *name);
/* Prints the mistakes by file and line, and returns the exit status. */
int cli_check_print(cli_check *check, bool as_json);

/* check_scene.c */
void cli_check_scene(cli_check *check, reel_bytes text);

/* check_figure.c */
/* Gives the picture's path, for free(), or NULL. Reports it if it is missing. */
char *cli_check_picture(cli_check *check, const char *name, bool background);
/* Reports a motion or a skin that a movie, or a Live2D or Spine model, lacks. Either name may be NULL. */
void cli_check_look(cli_check *check, const char *path, const char *motion, const char *skin);
void cli_check_free_figure(void *data);

#endif
