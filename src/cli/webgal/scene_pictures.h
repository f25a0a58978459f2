/* The pictures of a scene, from a game's figure/ and background/ folders: images, SWFs and bundles. */
#ifndef REEL_CLI_WEBGAL_SCENE_PICTURES_H
#define REEL_CLI_WEBGAL_SCENE_PICTURES_H

#include "reel/convert.h"
#include "reel/stage.h"

typedef struct cli_scene_pictures cli_scene_pictures;

/* Borrowed for the life of the pictures. */
typedef struct cli_scene_pictures_desc {
    const reel_scene *scene;
    const char *scene_file, *game;
    reel_convert_desc convert; /* Its `scale` is that of the output to the stage. */
    bool smooth;
    reel_warnings warnings; /* A picture that cannot be had is one of these, and shows nothing. */
} cli_scene_pictures_desc;

/* Warns about every file that is missing; each of the others is loaded when the stage first asks for it. */
cli_scene_pictures *cli_scene_pictures_open(const cli_scene_pictures_desc *desc, reel_error *err);
void cli_scene_pictures_close(cli_scene_pictures *pictures);
reel_pictures cli_scene_pictures_hook(cli_scene_pictures *pictures);
/* Once they take much memory, frees those that the stage no longer shows; without a stage, any. */
void cli_scene_pictures_trim(cli_scene_pictures *pictures, const reel_stage *stage);

#endif
