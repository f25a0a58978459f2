/* A project is all that the studio shows of one input, as one JSON object. web/studio/src/project.ts has its form. */
#ifndef REEL_CLI_PREVIEW_PROJECT_H
#define REEL_CLI_PREVIEW_PROJECT_H

#include <glib.h>

#include "base/json_write.h"
#include "cli/options.h"
#include "reel/convert.h"
#include "reel/pose.h"

typedef struct cli_project {
    reel_buffer json; /* Whole after cli_project_end(). */
    uint32_t warning_count;
    reel_buffer warnings;
    reel_json_writer writer, warning_writer; /* Of `json` and of `warnings`. */
    GPtrArray *inputs;                       /* Their paths, which the page shortens in its warnings. */
    reel_warnings listener;
    reel_convert_desc convert; /* Its warnings go to the project, and on to the listener. */
} cli_project;

/* The project must not move from here on. `convert->warnings` is the listener. */
void cli_project_begin(cli_project *project, const char *title, const reel_convert_desc *convert);
void cli_project_end(cli_project *project);
void cli_project_free(cli_project *project);

/* Adds a SWF or a bundle with its sounds, and gives it to the caller to destroy. */
reel_movie *cli_project_add_movie(cli_project *project, const char *path, reel_root root, reel_error *err);
/* Adds the controller and the actions that the options name, if they can run on the movie. */
bool cli_project_add_animator(cli_project *project, const cli_args *args, const reel_movie *movie, reel_error *err);
/* Adds a script, with the pictures and keyframe animations of its game. */
bool cli_project_add_scene(cli_project *project, const cli_args *args, const char *path, double line_ms,
                           reel_error *err);
/* Adds the keyframe animations of a game or an animation folder, for the picker. */
bool cli_project_add_animations(cli_project *project, const char *folder, reel_error *err);

#endif
