/* `reel manual`: the manual page, made from the commands' tables. */
#include <string.h>

#include "cli/help/help.h"

static void print_roff(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        bool starts_line = i == 0 || text[i - 1] == '\n';
        if (starts_line && text[i] == '.') fputs("\\&", stdout);
        switch (text[i]) {
        case '-': fputs("\\-", stdout); break;
        case '\\': fputs("\\e", stdout); break;
        case '\'': fputs("\\(aq", stdout); break;
        default: putchar(text[i]);
        }
    }
}

static void print_line(const char *text) {
    size_t length = strlen(text);
    print_roff(text, length - (length > 0 && text[length - 1] == '\n'));
    putchar('\n');
}

static void print_synopsis(const cli_command *command) {
    const char *form = command->usage ? command->usage : "";
    do {
        size_t length = strcspn(form, "\n");
        printf("\\fBreel %s\\fR ", command->name);
        print_roff(form, length);
        fputs("\n.br\n", stdout);
        form += length + (form[length] != 0);
    } while (*form);
}

static void print_command(const cli_command *command) {
    printf(".SS \"reel %s\"\n", command->name);
    print_line(command->description ? command->description : command->summary);
    for (const cli_option *option = command->options; option && option->name; option++) {
        fputs(".TP\n\\fB", stdout);
        if (option->letter) printf("\\-%c\\fR, \\fB", option->letter);
        fputs("\\-\\-", stdout);
        print_roff(option->name, strlen(option->name));
        fputs("\\fR \\fI", stdout);
        if (option->value) print_roff(option->value, strlen(option->value));
        fputs("\\fR\n", stdout);
        print_line(option->help);
    }
}

static int run(cli_args *args) {
    if (args->input_count > 0) return cli_misuse(args, "it takes no arguments");
    printf(".TH REEL 1 \"\" \"reel %s\"\n.nh\n.ad l\n.SH NAME\n", reel_version());
    fputs("reel \\- convert, play and draw Flash animation\n.SH SYNOPSIS\n", stdout);
    for (const cli_command *const *command = cli_commands; *command; command++) print_synopsis(*command);
    fputs(".SH DESCRIPTION\n", stdout);
    print_line("reel turns a Flash SWF into a bundle: a texture atlas and timelines that its runtime plays in any\n"
               "engine or browser. An option's value follows a space or an equals sign.");
    fputs(".SH COMMANDS\n", stdout);
    for (const cli_command *const *command = cli_commands; *command; command++) print_command(*command);
    fputs(".SH EXIT STATUS\n0 on success, 1 for bad input, and 2 for bad usage.\n", stdout);
    return CLI_OK;
}

static const cli_option options[] = {{0}};

const cli_command cli_manual_command = {
    .name = "manual",
    .summary = "Print the manual page",
    .usage = "",
    .description = "Prints the manual page as roff. To read it: reel manual | man -l -",
    .options = options,
    .run = run,
};
