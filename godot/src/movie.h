/* ReelMovie, the resource that holds a bundle, and the loader that makes one from a `.reel` file. */
#ifndef REEL_GODOT_MOVIE_H
#define REEL_GODOT_MOVIE_H

#include "binding/class.h"
#include "draw/frame_cache.h"
#include "reel/catalog.h"

/* A movie with its pages on the GPU. It has a reference count of its own, because a reimport replaces the resource's
 * movie while sprites are still playing the old one. */
typedef struct loaded_movie {
    uint32_t references;
    reel_movie *movie;
    gd_rid *pages;
    frame_cache *frames;
    gd_var *streams; /* An AudioStream for each sound. */
} loaded_movie;

typedef struct movie_resource {
    gd_instance instance;
    gd_var files;         /* What is saved: each file's bytes by its name in the bundle, with the animation as "". */
    loaded_movie *loaded; /* NULL while it is empty. */
} movie_resource;

extern const gd_class movie_class, movie_loader_class;

/* Each accepts NULL. */
loaded_movie *loaded_movie_retain(loaded_movie *loaded);
void loaded_movie_release(loaded_movie *loaded);

/* The names that a picker should offer, best first, as a PackedStringArray. */
gd_var movie_animation_names(const reel_movie *movie);

/* `movie` may be NULL. */
gd_var movie_names(const reel_movie *movie, reel_name_kind kind);

/* Reads through Godot's file system, so from packs too. Gives null if there is no such file. */
gd_var read_file(const char *path);

#endif
