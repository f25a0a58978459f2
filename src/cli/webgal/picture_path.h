/* From the name that a script gives a picture to a path inside the game's figure/ or background/. */
#ifndef REEL_CLI_WEBGAL_PICTURE_PATH_H
#define REEL_CLI_WEBGAL_PICTURE_PATH_H

#include "reel/scene.h"

/* Gives the path of a file or a folder that exists, for free(), or NULL. The name may have backslashes, %20 or a
 * ?query. One that matches only in another letter case is found, with a warning. A name cannot lead out of its folder,
 * by ".." or by a link, though the folder itself may be a link. */
char *cli_find_picture(const char *game, const reel_scene_picture *file, const reel_warnings *warnings,
                       reel_error *err);

#endif
