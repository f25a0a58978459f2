/* The list of mistakes that `reel webgal check` builds and prints. */
#include <string.h>

#include "cli/options.h"
#include "cli/report.h"
#include "cli/webgal/check.h"

static void add(cli_check *check, uint32_t line, uint32_t column, reel_status status, const char *message) {
    cli_mistake mistake = {check->file, g_string_chunk_insert(check->strings, message), line, column, status};
    g_array_append_val(check->mistakes, mistake);
}

void cli_check_report(cli_check *check, reel_status status, const char *format, ...) {
    reel_error fault;
    va_list arguments;
    va_start(arguments, format);
    reel_vfail(&fault, status, format, arguments);
    va_end(arguments);
    add(check, check->line, 0, status, fault.message);
}

void cli_check_relay(void *check, const reel_error *warning) {
    const char *cause = warning->message + strspn(warning->message, ":0123456789");
    add(check, MAX(warning->line, 1), warning->column, warning->status, cause + (*cause == ' '));
}

void cli_check_add_name(cli_check *check, GHashTable *set, const char *name) {
    g_hash_table_add(set, g_string_chunk_insert_const(check->strings, name));
}

static int compare_places(const void *left, const void *right) {
    const cli_mistake *a = left, *b = right;
    int by_file = strcmp(a->file, b->file);
    return by_file ? by_file : (a->line > b->line) - (a->line < b->line);
}

static int print_json(const GArray *mistakes) {
    reel_json_writer *json = &(reel_json_writer){.out = &(reel_buffer){0}};
    reel_json_begin_array(json, NULL);
    for (guint i = 0; i < mistakes->len; i++) {
        const cli_mistake *mistake = &g_array_index(mistakes, cli_mistake, i);
        reel_json_begin_object(json, NULL);
        reel_json_put_string(json, "file", mistake->file);
        reel_json_put_integer(json, "line", mistake->line);
        if (mistake->column) reel_json_put_integer(json, "column", mistake->column);
        reel_json_put_string(json, "code", reel_status_name(mistake->status));
        reel_json_put_string(json, "message", mistake->message);
        reel_json_end(json);
    }
    return cli_print_json(json);
}

int cli_check_print(cli_check *check, bool as_json) {
    GArray *mistakes = check->mistakes;
    g_array_sort(mistakes, compare_places);
    int status = mistakes->len ? CLI_BAD_INPUT : CLI_OK;
    if (as_json) return print_json(mistakes) == CLI_OK ? status : CLI_BAD_INPUT;
    for (guint i = 0; i < mistakes->len; i++) {
        const cli_mistake *m = &g_array_index(mistakes, cli_mistake, i);
        g_autofree char *column = m->column ? g_strdup_printf(":%u", m->column) : g_strdup("");
        cli_print("%s:%u%s: %s [%s]", m->file, m->line, column, m->message, reel_status_name(m->status));
    }
    return status;
}
