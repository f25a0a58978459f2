/* The pictures of a scene, from a game's figure/ and background/ folders: images, SWFs and bundles. */
#ifndef REEL_CLI_WEBGAL_SCENE_PICTURES_H
#define REEL_CLI_WEBGAL_SCENE_PICTURES_H

#include "reel/convert.h"
#include "reel/stage.h"

typedef struct cli_scene_pictures cli_scene_pictures;

/* What it points to must outlive the cli_scene_pictures. */
typedef struct cli_scene_pictures_desc {
    const reel_scene *scene;
    const char *scene_file, *game;
    reel_convert_desc convert; /* Its `scale` is the output's pixels for each unit of the stage. */
    bool smooth;
    reel_warnings warnings; /* A missing or unusable picture is reported here, and shows nothing. */
} cli_scene_pictures_desc;

/* Warns about every file that is missing; each of the others is loaded when the stage first asks for it. */
cli_scene_pictures *cli_scene_pictures_open(const cli_scene_pictures_desc *desc, reel_error *err);
void cli_scene_pictures_close(cli_scene_pictures *pictures);
reel_pictures cli_scene_pictures_hook(cli_scene_pictures *pictures);
/* If the loaded pictures take much memory, frees some that `stage` no longer shows. With NULL it may free any. */
void cli_scene_pictures_trim(cli_scene_pictures *pictures, const reel_stage *stage);

#endif
