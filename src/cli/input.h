/* Opening the movie that a command was given. */
#ifndef REEL_CLI_INPUT_H
#define REEL_CLI_INPUT_H

#include "cli/options.h"
#include "reel/convert.h"
#include "reel/overrides.h"

/* Whether `path` is a bundle's folder or animation file, as opposed to something to convert. */
bool cli_is_bundle(const char *path);
/* Reads the options of swf_options.def, and --strict if the command has it. Warnings are printed. */
reel_convert_desc cli_read_swf_options(cli_args *args);
void cli_read_anchor(cli_args *args, reel_convert_desc *desc);
/* These warn that an option is ignored because `path` is a bundle: the one named, or each such one in `desc`. */
void cli_warn_of_swf_option(const char *path, const char *name, const reel_warnings *warnings);
void cli_warn_of_swf_options(const char *path, const reel_convert_desc *desc);
/* Loads a bundle with its pixels, or converts a SWF in memory as `desc` says; `desc->file` is ignored. */
reel_movie *cli_open_movie(const char *path, const reel_convert_desc *desc, reel_error *err);
/* What --skin and --hide ask of `movie`, for the caller to destroy. */
reel_overrides *cli_read_overrides(const cli_args *args, const reel_movie *movie, reel_error *err);

#endif
