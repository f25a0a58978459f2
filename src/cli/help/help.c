/* Prints the list of commands, and each command's usage and options. */
#include "cli/help/help.h"

#include <string.h>

enum { HELP_COLUMN = 28, HELP_WIDTH = 100 };

void cli_print_usage(FILE *out, const cli_command *command) {
    const char *form = command->usage ? command->usage : "";
    const char *lead = "usage:";
    do {
        int length = (int)strcspn(form, "\n");
        fprintf(out, "%6s reel %s %.*s\n", lead, command->name, length, form);
        form += length + (form[length] != 0);
        lead = "";
    } while (*form);
}

static void print_option(FILE *out, const cli_option *option) {
    int column = option->letter ? fprintf(out, "  -%c, --%s", option->letter, option->name)
                                : fprintf(out, "  --%s", option->name);
    if (option->value) column += fprintf(out, " %s", option->value);
    if (column >= HELP_COLUMN) column = HELP_WIDTH;
    for (const char *word = option->help; *word; word += strspn(word, " \n")) {
        int length = (int)strcspn(word, " \n");
        if (column + 1 + length > HELP_WIDTH) column = fprintf(out, "\n") - 1;
        column += fprintf(out, "%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, word);
        word += length;
    }
    fputc('\n', out);
}

void cli_print_help(FILE *out, const cli_command *command) {
    cli_print_usage(out, command);
    const char *text = command->description ? command->description : command->summary;
    fprintf(out, "\n%s%s", text, text[strlen(text) - 1] == '\n' ? "" : "\n");
    if (!command->options || !command->options->name) return;
    fputs("\noptions:\n", out);
    for (const cli_option *option = command->options; option->name; option++) print_option(out, option);
}

void cli_print_overview(FILE *out) {
    fputs("usage: reel COMMAND [ARGUMENTS]\n       reel IN.swf...   (converts each beside itself)\n\n"
          "Turns Flash animation into something a game can ship, and plays it.\n\n"
          "commands:\n",
          out);
    for (const cli_command *const *command = cli_commands; *command; command++) {
        fprintf(out, "  %-12s%s\n", (*command)->name, (*command)->summary);
    }
    fputs("\nRun 'reel COMMAND --help' for a command's options, and 'reel --version' for the version.\n"
          "The exit status is 0, 1 for bad input, or 2 for bad usage.\n",
          out);
}
