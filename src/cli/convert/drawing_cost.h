/* The summary's lines on what a movie costs to draw, and on what it loses in an engine that draws only quads. */
#ifndef REEL_CLI_CONVERT_DRAWING_COST_H
#define REEL_CLI_CONVERT_DRAWING_COST_H

#include "reel/movie.h"

/* Prints nothing if the movie has no frames, or if memory runs out. */
void cli_print_drawing_cost(const reel_movie *movie);

#endif
