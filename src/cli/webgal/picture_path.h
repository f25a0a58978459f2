/* From the name that a script gives a picture to a path inside the game's figure/ or background/. */
#ifndef REEL_CLI_WEBGAL_PICTURE_PATH_H
#define REEL_CLI_WEBGAL_PICTURE_PATH_H

#include "reel/scene.h"

/* A file or a folder that exists. The caller frees it. `warnings` hears of a name that only matches in another letter
 * case. */
char *cli_find_picture(const char *game, const reel_scene_picture *file, const reel_warnings *warnings,
                       reel_error *err);

#endif
