/* Finds the command and runs it. */
#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "cli/help/help.h"
#include "cli/output_file.h"
#include "cli/report.h"
#include "platform/files.h"
#include "platform/process.h"

#define COMMAND(name) extern const cli_command cli_##name##_command;
#include "cli/commands.def"
#undef COMMAND

const cli_command *const cli_commands[] = {
#define COMMAND(name) &cli_##name##_command,
#include "cli/commands.def"
#undef COMMAND
    NULL,
};

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

const cli_command *cli_find_command(const char *name) {
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) return *command;
    }
    return NULL;
}

int cli_run_command(const cli_command *command, int argc, char **argv) {
    for (int i = 0; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (!is_help(argv[i])) continue;
        cli_print_help(stdout, command);
        return CLI_OK;
    }
    cli_args args;
    int status = CLI_BAD_USAGE;
    if (cli_parse(&args, command, argc, argv)) {
        cli_note_arguments(&args);
        status = command->run(&args);
    }
    /* This warning comes last, so that it does not hide an error or scroll away. */
    if (status != CLI_BAD_USAGE) cli_warn_of_repeats(&args);
    cli_forget_inputs();
    cli_args_free(&args);
    return status;
}

/* A batch starts `reel --worker CHANNEL COMMAND ...`. */
static int run_worker(const char *channel, const cli_command *command, int argc, char **argv) {
    cli_args args;
    bool is_valid = cli_parse(&args, command, argc, argv);
    args.worker = channel;
    int status = is_valid ? command->run(&args) : CLI_BAD_USAGE;
    cli_args_free(&args);
    return status;
}

/* Files that are dropped on the program arrive as absolute paths, with no command. */
static bool is_dropped(const char *word) {
    return reel_path_has_extension(word, ".swf") ||
           (g_path_is_absolute(word) && reel_path_stat(word).kind != REEL_PATH_MISSING);
}

static int convert_dropped(int argc, char **argv) {
    argv[0] = (char *)"--beside";
    int status = cli_run_command(cli_find_command("convert"), argc, argv);
    reel_keep_terminal_open();
    return status;
}

static int run(int argc, char **argv) {
    if (argc < 2) {
        cli_print_overview(stderr);
        reel_keep_terminal_open();
        return CLI_BAD_USAGE;
    }
    if (is_dropped(argv[1])) return convert_dropped(argc, argv);
    if (strcmp(argv[1], "--version") == 0) {
        printf("reel %s\n", reel_version());
        return CLI_OK;
    }
    if (argc > 3 && strcmp(argv[1], "--worker") == 0 && cli_find_command(argv[3])) {
        return run_worker(argv[2], cli_find_command(argv[3]), argc - 4, argv + 4);
    }
    bool wants_help = is_help(argv[1]) || strcmp(argv[1], "help") == 0;
    if (wants_help && argc == 2) {
        cli_print_overview(stdout);
        return CLI_OK;
    }
    const char *name = argv[wants_help ? 2 : 1];
    const cli_command *command = cli_find_command(name);
    if (command && !wants_help) return cli_run_command(command, argc - 2, argv + 2);
    if (command) {
        cli_print_help(stdout, command);
        return CLI_OK;
    }
    reel_error err;
    reel_set_error(&err, REEL_BAD_VALUE, "unknown command \"%s\"", name);
    fprintf(stderr, "reel: %s\n", err.message);
    cli_print_overview(stderr);
    return CLI_BAD_USAGE;
}

int main(int argc, char **argv) {
    reel_process_begin(&argc, &argv);
    int status = run(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    reel_error err;
    reel_set_error(&err, REEL_UNWRITABLE, "standard output: cannot write: %s", strerror(errno));
    return cli_error(&err);
}
