/* The controller and the actions that `reel trace` and `reel render` run. */
#ifndef REEL_CLI_ANIMATOR_INPUT_H
#define REEL_CLI_ANIMATOR_INPUT_H

#include "animator/actions.h"

/* Without a `path`, the controller has a state for each of the movie's animations. Warnings are printed. */
reel_controller *cli_open_controller(const char *path, const reel_movie *movie, reel_error *err);
/* Without a `path` there are no actions. */
bool cli_open_actions(const char *path, reel_actions *actions, reel_error *err);

#endif
