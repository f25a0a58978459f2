/* Stores a large picture small: cuts it into tiles, leaves out the empty ones, and keeps flat and smooth ones at a
 * lower resolution, to be stretched when they are drawn. */
#ifndef REEL_CONVERT_TILES_H
#define REEL_CONVERT_TILES_H

#include "convert/picture.h"

/* Gives the picture its `tiles` and `inked` extent, unless too little would be saved. False if memory ran out. */
bool reel_cut_into_tiles(reel_atlas_picture *picture, const reel_drawn *drawn);

#endif
