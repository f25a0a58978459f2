/* `reel completion`: shell completion, made from the commands' tables. */
#include <string.h>

#include "cli/help/help.h"

/* Whether the value is a list of literal words, such as "auto|none", and not placeholders such as "NAME|ID". */
static bool has_choices(const cli_option *option) {
    const char *value = option->value;
    return value && strchr(value, '|') && value[strspn(value, "abcdefghijklmnopqrstuvwxyz|-")] == 0;
}

static void print_choices(const cli_option *option) {
    for (const char *c = option->value; *c; c++) putchar(*c == '|' ? ' ' : *c);
}

/* The first sentence, with nothing that a shell's quotes or brackets would trip on. */
static void print_hint(const char *help) {
    const char *end = strstr(help, ". ");
    size_t length = end ? (size_t)(end - help) : strlen(help);
    for (size_t i = 0; i < length; i++) {
        if (!strchr("'\\[]\n", help[i]) && (help[i] != '.' || i + 1 < length)) putchar(help[i]);
    }
}

/* The lower-case words with which a command's forms of usage begin, such as "install" and "check". */
static int print_actions(const cli_command *command, bool only_count) {
    int count = 0;
    for (const char *form = command->usage; form; form = strchr(form, '\n')) {
        form += *form == '\n';
        int length = (int)strspn(form, "abcdefghijklmnopqrstuvwxyz");
        if (length == 0 || form[length] != ' ') continue;
        if (!only_count) printf("%.*s ", length, form);
        count++;
    }
    return count;
}

static void print_bash(void) {
    fputs("_reel() {\n    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} words=\n"
          "    if ((COMP_CWORD == 1)); then\n        words='",
          stdout);
    for (const cli_command *const *command = cli_commands; *command; command++) printf("%s ", (*command)->name);
    fputs("--help --version'\n    else\n        case \"${COMP_WORDS[1]} $before $word\" in\n", stdout);
    for (const cli_command *const *command = cli_commands; *command; command++) {
        for (const cli_option *option = (*command)->options; option && option->name; option++) {
            if (!has_choices(option)) continue;
            printf("        '%s --%s '*) words='", (*command)->name, option->name);
            print_choices(option);
            fputs("' ;;\n", stdout);
        }
        printf("        '%s '*' -'*) words='", (*command)->name);
        for (const cli_option *option = (*command)->options; option && option->name; option++) {
            printf("--%s ", option->name);
        }
        fputs("--help' ;;\n", stdout);
        if (print_actions(*command, true) == 0) continue;
        printf("        '%s %s '*) words='", (*command)->name, (*command)->name);
        print_actions(*command, false);
        fputs("' ;;\n", stdout);
    }
    fputs("        esac\n    fi\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
          "complete -o default -F _reel reel\n",
          stdout);
}

static void print_zsh(void) {
    fputs("#compdef reel\nif (( CURRENT == 2 )); then\n  local -a reel_commands=(\n", stdout);
    for (const cli_command *const *command = cli_commands; *command; command++) {
        printf("    '%s:", (*command)->name);
        print_hint((*command)->summary);
        fputs("'\n", stdout);
    }
    fputs("  )\n  _describe command reel_commands\n  return\nfi\nshift words\n(( CURRENT-- ))\ncase $words[1] in\n",
          stdout);
    for (const cli_command *const *command = cli_commands; *command; command++) {
        printf("%s) _arguments \\\n", (*command)->name);
        for (const cli_option *option = (*command)->options; option && option->name; option++) {
            printf("  '--%s%s[", option->name, option->value ? "=" : "");
            print_hint(option->help);
            fputs(!option->value ? "]" : has_choices(option) ? "]:value:(" : "]:value:_files", stdout);
            if (has_choices(option)) print_choices(option), putchar(')');
            fputs("' \\\n", stdout);
        }
        if (print_actions(*command, true) > 0) {
            fputs("  '1:action:(", stdout);
            print_actions(*command, false);
            fputs(")' \\\n", stdout);
        }
        fputs("  '*:file:_files' ;;\n", stdout);
    }
    fputs("esac\n", stdout);
}

static int run(cli_args *args) {
    const char *shell = args->input_count == 1 ? args->inputs[0] : "";
    if (strcmp(shell, "bash") == 0) {
        print_bash();
    } else if (strcmp(shell, "zsh") == 0) {
        print_zsh();
    } else {
        return cli_misuse(args, "name one shell: bash or zsh");
    }
    return CLI_OK;
}

static const cli_option options[] = {{0}};

const cli_command cli_completion_command = {
    .name = "completion",
    .summary = "Print the completion script for a shell",
    .usage = "bash|zsh",
    .description = "Prints a shell's completion script; installing reel puts both in place. To try\n"
                   "it in bash: source <(reel completion bash)",
    .options = options,
    .run = run,
};
