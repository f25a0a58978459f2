/* Finding the folders of a WebGAL game. The caller frees each result, which is NULL if memory ran out. */
#ifndef REEL_CLI_GAME_H
#define REEL_CLI_GAME_H

#include <stdbool.h>

/* The folder above the one that holds the scene, with links resolved: `game` for `game/scene/a.txt`. */
char *cli_folder_above_scene(const char *scene);
/* That folder, unless it has none of a game's folders and another does: the one above an enclosing `scene`, or else the
 * scene's own. */
char *cli_find_game(const char *scene);
/* Whether `folder`/`name` is a folder. */
bool cli_has_folder(const char *folder, const char *name);

#endif
