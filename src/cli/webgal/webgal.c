/* `reel webgal`: chooses among the actions on a whole WebGAL game. */
#include "cli/webgal/webgal.h"

#include <glib.h>
#include <string.h>

#include "cli/report.h"
#include "platform/files.h"

static const struct action {
    const char *name;
    int (*run)(cli_args *args, const char *folder);
    const char *options[3];
} actions[] = {
    {"install", cli_webgal_install, {"scale", "max-texels"}},
    {"uninstall", cli_webgal_uninstall, {NULL}},
    {"check", cli_webgal_check, {"json"}},
    {"upgrade", cli_webgal_upgrade, {"dry-run", "relative"}},
};

static const cli_option options[] = {
    {"scale", "N", "install: multiplies the figures' resolution. At 1, the default, they are sharp at 2560 x 1440.", 0},
    {"max-texels", "N", "install: the most texels for one figure. The default, 33554432, takes 128 MiB.", 0},
    {"json", NULL, "check: print a JSON array.", 0},
    {"dry-run", NULL, "upgrade: list the files, and change nothing.", 0},
    {"relative", NULL, "upgrade: make the animations start from wherever their target is.", 0},
    {0},
};

static int run(cli_args *args) {
    const struct action *action = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(actions) && args->input_count > 0; i++) {
        if (strcmp(args->inputs[0], actions[i].name) == 0) action = &actions[i];
    }
    if (!action) return cli_misuse(args, "name an action: install, uninstall, check or upgrade");
    if (args->input_count != 2) return cli_misuse(args, "%s takes one folder", action->name);
    for (const cli_option *option = options; option->name; option++) {
        if (cli_has(args, option->name) && !g_strv_contains(action->options, option->name)) {
            return cli_misuse(args, "--%s is not an option of %s", option->name, action->name);
        }
    }
    const char *folder = args->inputs[1];
    if (reel_path_is_folder(folder)) return action->run(args, folder);
    reel_error err;
    reel_set_error(&err, REEL_UNREADABLE, "%s: there is no such folder", folder);
    return cli_error(&err);
}

const cli_command cli_webgal_command = {
    .name = "webgal",
    .summary = "Show SWF figures in a WebGAL game, find its mistakes, or upgrade its animations",
    .usage = "install SITE [--scale N] [--max-texels N]\n"
             "uninstall SITE\n"
             "check GAME [--json]\n"
             "upgrade GAME [--dry-run] [--relative]",
    .description = "SITE is a built game: the folder with index.html and game/. GAME is the folder\n"
                   "with scene/ and animation/, or a SITE.\n"
                   "\n"
                   "install converts the SWFs in game/figure and adds one script to the page, so\n"
                   "that changeFigure shows them. Run it again when they change. uninstall puts\n"
                   "everything back.\n"
                   "\n"
                   "check lists the mistakes in every scene and animation file, by file and line,\n"
                   "and exits with 1 if there are any.\n"
                   "\n"
                   "upgrade rewrites version 1 animations as version 2, which needs WebGAL 4.6.6.\n"
                   "Each original is kept as NAME.json.v1.",
    .options = options,
    .run = run,
};
