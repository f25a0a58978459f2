/* Parses a command line against a command's table of options, and reads the values. */
#include "cli/options.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cli/help/help.h"
#include "cli/output_file.h"
#include "cli/report.h"
#include "platform/files.h"

struct cli_given {
    const cli_option *option;
    char *value;
};

int cli_misuse(cli_args *args, const char *format, ...) {
    if (args->misused) return CLI_BAD_USAGE;
    args->misused = true;
    reel_error err;
    va_list arguments;
    va_start(arguments, format);
    reel_vfail(&err, REEL_BAD_VALUE, format, arguments);
    va_end(arguments);
    fprintf(stderr, "reel %s: %s\n", args->command->name, err.message);
    cli_print_usage(stderr, args->command);
    fprintf(stderr, "Run 'reel %s --help' for the options.\n", args->command->name);
    return CLI_BAD_USAGE;
}

/* Finds the option that `word` names, and the value attached to it, if there is one. */
static const cli_option *find_option(const cli_command *command, const char *word, const char **value) {
    for (const cli_option *option = command->options; option && option->name; option++) {
        size_t length = strlen(option->name);
        const char *rest;
        if (word[1] == '-' && strncmp(word + 2, option->name, length) == 0) {
            rest = word + 2 + length;
            if (*rest && *rest != '=') continue;
        } else if (word[1] == option->letter) {
            rest = word + 2;
        } else {
            continue;
        }
        *value = *rest ? rest + (*rest == '=') : NULL;
        return option;
    }
    return NULL;
}

static char *read_value(const cli_option *option, const char *value) {
    const char *form = option->value ? option->value : "";
    bool is_path = strcmp(form, "DIR") == 0 || strcmp(form, "IN") == 0 || g_str_has_prefix(form, "OUT") ||
                   g_str_has_prefix(form, "FILE") || strstr(form, ".json");
    return is_path ? reel_argument_path(value) : g_strdup(value);
}

bool cli_parse(cli_args *args, const cli_command *command, int argc, char **argv) {
    *args = (cli_args){.command = command};
    GPtrArray *inputs = g_ptr_array_new();
    args->given = g_new0(struct cli_given, argc + 1);
    bool options_ended = false;
    for (int i = 0; i < argc && !args->misused; i++) {
        const char *word = argv[i], *value = NULL;
        if (options_ended || word[0] != '-' || !word[1]) {
            reel_expand_argument(word, inputs);
            continue;
        }
        options_ended = strcmp(word, "--") == 0;
        if (options_ended) continue;
        const cli_option *option = find_option(command, word, &value);
        if (!option) {
            cli_misuse(args, "unknown option %s", word);
        } else if (!option->value && value) {
            cli_misuse(args, "--%s takes no value", option->name);
        } else if (option->value && !value && i + 1 == argc) {
            cli_misuse(args, "%s needs a value: %s", word, option->value);
        } else {
            if (!value) value = option->value ? argv[++i] : "";
            args->given[args->given_count++] = (struct cli_given){option, read_value(option, value)};
        }
    }
    args->input_count = inputs->len;
    g_ptr_array_add(inputs, NULL);
    args->inputs = (const char **)g_ptr_array_free(inputs, false);
    return !args->misused;
}

void cli_args_free(cli_args *args) {
    g_strfreev((char **)args->inputs);
    for (uint32_t i = 0; i < args->given_count; i++) g_free(args->given[i].value);
    g_free(args->given);
}

char **cli_worker_arguments(const cli_args *args) {
    char **words = g_new0(char *, args->given_count + 4), **word = words;
    *word++ = g_strdup(args->command->name);
    for (const struct cli_given *given = args->given; given < args->given + args->given_count; given++) {
        *word++ = g_strconcat("--", given->option->name, given->option->value ? "=" : "", given->value, NULL);
    }
    *word++ = g_strdup("--");
    *word = g_strdup(args->inputs[0]);
    return words;
}

static const struct cli_given *last_use(const cli_args *args, const char *name) {
    for (uint32_t i = args->given_count; i-- > 0;) {
        if (strcmp(args->given[i].option->name, name) == 0) return &args->given[i];
    }
    return NULL;
}

void cli_note_arguments(const cli_args *args) {
    for (uint32_t i = 0; i < args->input_count; i++) cli_note_input(args->inputs[i]);
    for (const struct cli_given *given = args->given; given < args->given + args->given_count; given++) {
        if (strcmp(given->option->name, "output") != 0) cli_note_input(given->value);
    }
}

void cli_warn_of_repeats(const cli_args *args) {
    reel_warnings warnings = cli_warnings();
    for (const struct cli_given *given = args->given; given < args->given + args->given_count; given++) {
        const cli_option *option = given->option;
        const struct cli_given *last = last_use(args, option->name);
        if (given == last || !option->value || g_str_has_suffix(option->help, "May repeat.")) continue;
        reel_warn(&warnings, REEL_BAD_VALUE, "--%s is given more than once, so \"%.200s\" is ignored for \"%.200s\"",
                  option->name, given->value, last->value);
    }
}

bool cli_has(const cli_args *args, const char *name) {
    return last_use(args, name) != NULL;
}

const char *cli_text(const cli_args *args, const char *name) {
    const struct cli_given *given = last_use(args, name);
    return given ? given->value : NULL;
}

const char *cli_text_at(const cli_args *args, const char *name, uint32_t use) {
    for (uint32_t i = 0; i < args->given_count; i++) {
        if (strcmp(args->given[i].option->name, name) == 0 && use-- == 0) return args->given[i].value;
    }
    return NULL;
}

bool cli_parse_numbers(const char *text, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        text += strspn(text, " ");
        size_t length = reel_parse_number(text, strlen(text), &numbers[i]);
        if (length == 0 || !isfinite(numbers[i]) || text[length] != (i + 1 < count ? ',' : 0)) return false;
        text += length + 1;
    }
    return true;
}

double cli_number(cli_args *args, const char *name, double least, double most, double fallback) {
    const char *text = cli_text(args, name);
    double number;
    if (!text) return fallback;
    if (cli_parse_numbers(text, &number, 1) && number >= least && number <= most) return number;
    cli_misuse(args, "--%s takes a number from %g to %g, not \"%s\"", name, least, most, text);
    return fallback;
}

uint64_t cli_integer(cli_args *args, const char *name, uint64_t least, uint64_t most, uint64_t fallback) {
    const char *text = cli_text(args, name);
    double number;
    if (!text) return fallback;
    if (cli_parse_numbers(text, &number, 1) && number == floor(number) && number >= (double)least &&
        number <= (double)most && number < 0x1p64) {
        return (uint64_t)number;
    }
    cli_misuse(args, "--%s takes a whole number from %llu to %llu, not \"%s\"", name, (unsigned long long)least,
               (unsigned long long)most, text);
    return fallback;
}

int cli_choice(cli_args *args, const char *name, int fallback) {
    const struct cli_given *given = last_use(args, name);
    if (!given) return fallback;
    const char *choices = given->option->value;
    for (int index = 0; *choices; index++) {
        size_t length = strcspn(choices, "|");
        if (strlen(given->value) == length && strncmp(choices, given->value, length) == 0) return index;
        choices += length + (choices[length] != 0);
    }
    cli_misuse(args, "--%s takes %s, not \"%s\"", name, given->option->value, given->value);
    return fallback;
}
