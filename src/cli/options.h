/* Commands and their options. One table for each command gives its parsing, its help, the manual page and the shell
 * completion. */
#ifndef REEL_CLI_OPTIONS_H
#define REEL_CLI_OPTIONS_H

#include "base/error.h"

enum { CLI_OK = 0, CLI_BAD_INPUT = 1, CLI_BAD_USAGE = 2 };

typedef struct cli_option {
    const char *name; /* Without its dashes. NULL ends a table. */
    /* How help shows its value, such as "N" or "auto|none"; NULL for a flag. A value that is shown as DIR, IN, OUT...,
     * FILE... or *.json is a path, and may be typed in Windows' way. */
    const char *value;
    const char *help;
    char letter; /* The short form, or 0. */
} cli_option;

typedef struct cli_args cli_args;

typedef struct cli_command {
    const char *name;
    const char *summary;     /* One line. */
    const char *usage;       /* What follows the name; a line for each form. */
    const char *description; /* Lines of at most 80 columns. */
    const cli_option *options;
    int (*run)(cli_args *args); /* Returns the exit status. */
} cli_command;

struct cli_args {
    const cli_command *command;
    const char **inputs; /* The arguments that are not options. */
    uint32_t input_count;
    struct cli_given *given;
    uint32_t given_count;
    const char *worker; /* In a batch's worker, the channel to the batch. */
    bool misused;       /* A usage error has been printed: return CLI_BAD_USAGE. */
};

/* `argv` follows the command's name. Returns false after printing a usage error. */
bool cli_parse(cli_args *args, const cli_command *command, int argc, char **argv);
void cli_args_free(cli_args *args);
/* Notes as inputs the files that any argument but --output names. */
void cli_note_arguments(const cli_args *args);
/* Warns of each option whose earlier value was dropped. One whose help ends in "May repeat." keeps them all. */
void cli_warn_of_repeats(const cli_args *args);
/* The command, its options and its first input, ended by NULL, for g_strfreev(). */
char **cli_worker_arguments(const cli_args *args);

/* Each getter takes the last use of an option. A bad value prints a usage error, sets `misused` and gives the
 * fallback, so read them all and test `misused` once. */
bool cli_has(const cli_args *args, const char *name);
const char *cli_text(const cli_args *args, const char *name);                  /* NULL if absent. */
const char *cli_text_at(const cli_args *args, const char *name, uint32_t use); /* For options that repeat. */
double cli_number(cli_args *args, const char *name, double least, double most, double fallback);
uint64_t cli_integer(cli_args *args, const char *name, uint64_t least, uint64_t most, uint64_t fallback);
/* The position of the value among the option's "a|b|c". */
int cli_choice(cli_args *args, const char *name, int fallback);
/* Reads exactly `count` finite numbers separated by commas. It prints nothing. */
bool cli_parse_numbers(const char *text, double *numbers, size_t count);

/* Prints the first usage error with the command's usage, and returns CLI_BAD_USAGE. */
int cli_misuse(cli_args *args, const char *format, ...) REEL_PRINTF(2);

#endif
