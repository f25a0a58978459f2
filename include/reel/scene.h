/* A scene: a WebGAL script, read once into a timetable that any number of stages (reel/stage.h) can play. These
 * are the rules that the guide leaves out.
 *
 * Syntax:
 * - What follows a `;` is a comment. `\;`, `\{` and `\}` stand for those characters. Of two equal arguments the first
 *   counts. The content `none` is empty.
 * - A line continues after a final `\`, or onto a line that starts with spaces and then `-` or `|`. WebGAL 4.6.1 has no
 *   continuation lines.
 * - Files are UTF-8 or UTF-16, with LF or CRLF. A full-width semicolon or equals sign, or an invisible character, is
 *   text as it is in WebGAL, and gets a warning that names it.
 *
 * Commands:
 * - `-clear` removes a figure. `-enterDuration` overrides `-duration`. A negative `-zIndex` is ignored.
 * - `-fade` cross-fades a movie that stays, even to the `-motion` that is playing.
 * - `changeFigureDiff` blends for 200 ms, and keeps the figure's state.
 * - `setTransition` changes an entrance only in the group where the object entered, and before it is animated. It joins
 *   the next statement without `-next`, as do commands such as `bgm`.
 * - A leaving object stops where it is, and cannot be targeted. A trace lists it as `ID-off`.
 * - An animation file hides the built-in of its name, which is then `NAME-v2`.
 * - `-relative` and `-inherit`, also as `=false`, override those fields of a `setTempAnimation`.
 * - `setComplexAnimation` runs beside the target's other animations. Its `-duration` is 0 by default.
 * - `-writeDefault` is like `-transformFrom=default`. With either, a version 1 animation or a `setTransform` also
 *   resets what it does not name, unless it is parallel. `-ignoreDefault` turns that reset off for `-writeDefault`.
 * - An animation with `-keep`, or one that a later statement of its group cuts, adds nothing to the group's length.
 *
 * Warnings:
 * - `bad_format`: JSON is malformed. The animation does nothing and takes no time.
 * - `bad_value`: a value is invalid or a name is misspelt. The default is used, and a misspelt command is dialogue.
 * - `unknown_animation`: there is no such file, built-in or motion, so nothing plays. A file that `animationTable.json`
 *   omits gets this warning too, but reel plays it.
 * - `unknown_target`: there is no such object. The command only takes its time.
 * - `reserved_id`: a figure's id is `stage-main` or `bg-main`, or ends in `-off`. The statement is ignored.
 * - `unsupported`: `-when` is ignored, or a command such as `choose` is stepped over.
 * - The `reel` program adds `unreadable` for a missing picture, and `unsupported` for a Live2D, Spine, SVG or video
 *   file. Such an object shows nothing.
 *
 * Where reel differs from WebGAL 4.6.1:
 * - Parallel animations of one property combine, where WebGAL shows the last. When the shorter one ends its result
 *   stays, where WebGAL may snap back.
 * - The same file and id on another side replaces the object, where WebGAL leaves it.
 * - A `setTransform -writeDefault` without a reset changes only what it names, where WebGAL also resets `position` and
 *   `scale`.
 * - A change with `-exit` lasts as long as its entrance, where in WebGAL it lasts as long as its exit. */
#ifndef REEL_SCENE_H
#define REEL_SCENE_H

#include "reel/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Immutable once loaded: any thread may read it. */
typedef struct reel_scene reel_scene;

typedef struct reel_scene_desc {
    const char *file;       /* For messages about text in memory. Default: "scene". */
    const char *animations; /* The folder of the game's own NAME.json files; "" is no prefix. Default: none. */
    double line_ms;         /* How long a line of dialogue holds the picture. Default: 0. */
    reel_warnings warnings; /* Each has the line of its statement; the scene goes on after it. */
    reel_files files;
    reel_allocator allocator;
    reel_limits limits;
} reel_scene_desc;

/* Read a script and the animations that it names. They fail only if a file cannot be read, is over a limit or holds
 * a NUL, if `line_ms` is not valid, or if memory runs out. Release the result with reel_scene_destroy(). */
REEL_API reel_scene *reel_scene_load(const char *path, const reel_scene_desc *desc, reel_error *err);
REEL_API reel_scene *reel_scene_parse(reel_bytes script, const reel_scene_desc *desc, reel_error *err);
REEL_API void reel_scene_destroy(reel_scene *scene);

/* The time from which nothing but a looping movie moves: after the last statement, kept animation and exit. */
REEL_API double reel_scene_length(const reel_scene *scene);
/* The line of the last statement that has run by `ms`, from 1; 0 if there is none. */
REEL_API uint32_t reel_scene_line_at(const reel_scene *scene, double ms);
/* When the statement on a line runs, counting lines from 1. A comment or a blank line goes with the next statement, or
 * if there is none, with the end of the last. */
REEL_API double reel_scene_line_time(const reel_scene *scene, uint32_t line);

/* A file that the script shows. Strings belong to the scene. */
typedef struct reel_scene_picture {
    const char *file; /* As the script has it, so not to be trusted. */
    bool background;  /* A game keeps it in background/, otherwise in figure/. */
    uint32_t index;   /* In the scene's list. */
    uint32_t line;    /* Where it is first used. */
} reel_scene_picture;

/* Each picture once, for a host that fetches them ahead. An index out of range gives zeros. */
REEL_API uint32_t reel_scene_picture_count(const reel_scene *scene);
REEL_API reel_scene_picture reel_scene_picture_at(const reel_scene *scene, uint32_t index);

/* A command that reel steps over, such as "bgm", or the condition "-when". */
typedef struct reel_skipped_command {
    const char *name;
    uint32_t count;
} reel_skipped_command;

/* Each such command once. The array belongs to the scene. */
REEL_API const reel_skipped_command *reel_scene_skipped(const reel_scene *scene, uint32_t *count);

#ifdef __cplusplus
}
#endif
#endif
