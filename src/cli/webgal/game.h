/* Finding the folders of a WebGAL game. The caller frees each result, which is NULL if memory ran out. */
#ifndef REEL_CLI_WEBGAL_GAME_H
#define REEL_CLI_WEBGAL_GAME_H

#include "cli/options.h"

enum { CLI_DEFAULT_LINE_MS = 1500 };

/* The game that a scene belongs to, with links resolved: `game` for `game/scene/a.txt` or `game/scene/one/a.txt`. A
 * game has figure/, background/ or animation/. A scene may also lie directly beside those. */
char *cli_find_game(const char *scene);
/* `given` itself if it has scene/ or animation/, or else its game/. Fails if neither does. */
char *cli_open_game(const char *given, reel_error *err);
/* Whether `folder`/`name` is a folder. */
bool cli_has_folder(const char *folder, const char *name);

typedef struct cli_game {
    char *folder, *animations;
} cli_game;

/* Takes the folders from --game and --animations, or else from where the scene is. Returns false if memory ran out;
 * free it even then. */
bool cli_locate_game(const cli_args *args, const char *scene, cli_game *game);
void cli_game_free(cli_game *game);

/* `name` is what a script calls the file. Returning false, with `err` filled, ends the visit. */
typedef bool cli_animation_visitor(void *user, const char *path, const char *name, reel_error *err);
/* Visits the keyframe files of a game, or of an animation folder, in order of name. */
bool cli_visit_animations(const char *given, cli_animation_visitor *visit, void *user, reel_error *err);

#endif
