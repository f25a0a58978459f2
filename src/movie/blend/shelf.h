/* The trees that a crowd has sampled in this frame. Its members show far fewer poses than they number, so most find
 * theirs here, exactly as they would have sampled it. */
#ifndef REEL_MOVIE_BLEND_SHELF_H
#define REEL_MOVIE_BLEND_SHELF_H

#include "movie/blend/tree.h"

typedef struct reel_shelf reel_shelf;

/* About 2 MB, for reel_free(). NULL if memory ran out. */
reel_shelf *reel_shelf_create(const reel_allocator *allocator);
/* A movie is known by its address, so each one on the shelf must last until this call. */
void reel_shelf_clear(reel_shelf *shelf);
/* As reel_tree_sample(), which is all that it does if `shelf` is NULL. */
bool reel_shelf_sample(reel_shelf *shelf, const reel_pose *pose, const reel_tree_desc *desc, reel_nodes *nodes,
                       const reel_allocator *allocator, reel_tree *tree);

#endif
