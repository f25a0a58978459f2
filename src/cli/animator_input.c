/* Loads the files that --controller and --actions name. */
#include "cli/animator_input.h"

#include "base/file.h"
#include "cli/report.h"

reel_controller *cli_open_controller(const char *path, const reel_movie *movie, reel_error *err) {
    reel_controller_desc desc = {.movie = movie, .warnings = cli_warnings()};
    return path ? reel_controller_load(path, &desc, err) : reel_controller_create(NULL, &desc, err);
}

bool cli_open_actions(const char *path, reel_actions *actions, reel_error *err) {
    if (!path) return reel_actions_open(actions, (reel_bytes){"", 0}, "actions", NULL, err);
    reel_file file;
    if (!reel_file_read(&file, path, NULL, NULL, 0, err)) return false;
    bool opened = reel_actions_open(actions, file.contents, path, NULL, err);
    actions->warnings = cli_warnings();
    reel_file_release(&file);
    return opened;
}
