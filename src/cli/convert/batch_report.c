/* Prints a batch's progress, and its totals as text or JSON. */
#include "cli/convert/batch_report.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cli/options.h"
#include "cli/report.h"
#include "platform/process.h"

typedef struct cli_reported {
    const char *status; /* NULL until it is done. */
    reel_status code;
    bool is_partial;
    char *failure;  /* The message. */
    char *warnings; /* Kept only for JSON. */
} cli_reported;

static uint32_t done_count(const cli_batch_report *report) {
    return report->converted + report->skipped + report->failed;
}

static void hide_bar(cli_batch_report *report) {
    if (report->bar_is_shown) fputs("\r\033[K", stderr);
    report->bar_is_shown = false;
}

static void show_bar(cli_batch_report *report) {
    static const char full[] = "########################";
    const int width = (int)sizeof full - 1;
    double now = cli_now();
    if (!report->has_bar || (report->bar_is_shown && now - report->bar_time < 0.1)) return;
    uint32_t done = done_count(report), total = report->plan->count;
    fprintf(stderr, "\r[%-*.*s] %u/%u", width, (int)((uint64_t)done * width / total), full, done, total);
    if (report->failed > 0) fprintf(stderr, ", %u failed", report->failed);
    if (report->converted > 0) {
        unsigned left = (unsigned)((now - report->start) / (done - report->skipped) * (total - done) + 0.5);
        fprintf(stderr, ", %u:%02u left", left / 60, left % 60);
    }
    fputs("\033[K", stderr);
    report->bar_is_shown = true;
    report->bar_time = now;
}

void cli_report_begin(cli_batch_report *report, const cli_plan *plan, bool json) {
    *report = (cli_batch_report){.plan = plan, .json = json, .start = cli_now()};
    report->has_bar = plan->count > 1 && reel_terminal_can_redraw();
    report->files = g_new0(cli_reported, plan->count);
    show_bar(report);
}

static void print_warnings(const char *lines) {
    for (const char *tab; (tab = strchr(lines, '\t')); lines = tab + strcspn(tab, "\n")) {
        lines += *lines == '\n';
        fprintf(stderr, "reel: warning: %.*s [%.*s]\n", (int)(tab - lines), lines, (int)strcspn(tab + 1, "\n"),
                tab + 1);
    }
}

static void print_line(const cli_batch_report *report, const cli_planned *item, const cli_outcome *outcome) {
    const cli_converted *converted = &outcome->converted;
    char position[32];
    snprintf(position, sizeof position, "[%u/%u]", done_count(report), report->plan->count);
    if (!outcome->ok) {
        cli_print("%s %s: failed", position, item->input);
    } else if (converted->skipped) {
        cli_print("%s %s -> %s: up to date", position, item->input, item->output);
    } else {
        uint32_t animations = converted->summary.animations, images = converted->summary.images;
        cli_print("%s %s -> %s: %u animation%s, %u image%s, %s, %.2f s", position, item->input, item->output,
                  animations, cli_plural(animations), images, cli_plural(images),
                  cli_format_size(converted->bytes).text, converted->seconds);
    }
    fflush(stdout);
}

void cli_report_file(cli_batch_report *report, uint32_t index, const cli_outcome *outcome) {
    cli_reported *file = &report->files[index];
    if (!outcome->ok) {
        *file = (cli_reported){"failed", outcome->error.status, .failure = g_strdup(outcome->error.message)};
        report->failed++;
    } else if (outcome->converted.skipped) {
        file->status = "skipped";
        report->skipped++;
    } else {
        file->status = "converted";
        file->is_partial = outcome->is_partial;
        report->converted++;
        report->bytes += outcome->converted.bytes;
    }
    if (report->json) {
        if (outcome->warning_count > 0) file->warnings = g_strdup(outcome->warnings);
    } else {
        if (outcome->warning_count > 0) hide_bar(report);
        print_warnings(outcome->warnings);
        if (!report->has_bar) print_line(report, &report->plan->items[index], outcome);
    }
    show_bar(report);
}

/* JSON has no place for a name that is not UTF-8, so a script gets the bytes of one in a second member. */
static void json_path(reel_json_writer *json, const char *key, const char *hex_key, const char *path) {
    reel_json_put_string(json, key, path);
    if (reel_utf8_is_valid(path, strlen(path))) return;
    reel_buffer hex = {0};
    for (; *path; path++) reel_buffer_printf(&hex, "%02x", (unsigned)(uint8_t)*path);
    json->out->failed |= hex.failed;
    reel_json_put_string(json, hex_key, hex.data);
    reel_buffer_free(&hex);
}

static void json_file(reel_json_writer *json, const cli_planned *item, const cli_reported *file) {
    reel_json_begin_object(json, NULL);
    json_path(json, "input", "input_hex", item->input);
    json_path(json, "output", "output_hex", item->output);
    reel_json_put_string(json, "status", file->status ? file->status : "interrupted");
    if (file->is_partial) reel_json_put_bool(json, "cut_short", true);
    reel_json_begin_array(json, "warnings");
    for (char *line = file->warnings, *tab; line && (tab = strchr(line, '\t'));) {
        *tab = '\0';
        reel_json_put_string(json, NULL, line + (*line == '\n'));
        line = tab + 1 + strcspn(tab + 1, "\n");
    }
    reel_json_end(json);
    reel_json_end(json);
}

static int print_json(const cli_batch_report *report) {
    reel_json_writer *json = &(reel_json_writer){.out = &(reel_buffer){0}, .indent = 2, .spaced = true};
    reel_json_begin_object(json, NULL);
    reel_json_break_lines(json);
    reel_json_put_integer(json, "converted", report->converted);
    reel_json_put_integer(json, "skipped", report->skipped);
    reel_json_put_integer(json, "failed", report->failed);
    reel_json_begin_array(json, "failures");
    reel_json_break_lines(json);
    for (uint32_t i = 0; i < report->plan->count; i++) {
        const cli_reported *file = &report->files[i];
        if (file->code == REEL_OK) continue;
        reel_json_begin_object(json, NULL);
        json_path(json, "input", "input_hex", report->plan->items[i].input);
        reel_json_put_string(json, "code", reel_status_name(file->code));
        reel_json_put_string(json, "message", file->failure ? file->failure : "");
        reel_json_end(json);
    }
    reel_json_end(json);
    reel_json_begin_array(json, "files");
    reel_json_break_lines(json);
    for (uint32_t i = 0; i < report->plan->count; i++) json_file(json, &report->plan->items[i], &report->files[i]);
    reel_json_end(json);
    return cli_print_json(json);
}

static void print_text(const cli_batch_report *report) {
    const cli_plan *plan = report->plan;
    for (uint32_t i = 0; i < plan->count; i++) {
        const cli_planned *item = &plan->items[i];
        if (item->renamed && report->files[i].status && report->files[i].code == REEL_OK) {
            cli_print("%s shares its name with another input, so its bundle is %s", item->input, item->output);
        }
        if (report->files[i].is_partial) cli_print("%s is cut short, so its bundle may lack frames", item->input);
    }
    cli_print("%u converted, %u up to date, %u failed; %s written in %.2f s", report->converted, report->skipped,
              report->failed, cli_format_size(report->bytes).text, cli_now() - report->start);
    if (done_count(report) < plan->count) {
        cli_print("Interrupted with %u left; the same command goes on from here", plan->count - done_count(report));
    }
    for (uint32_t i = 0; i < plan->count; i++) {
        const cli_reported *file = &report->files[i];
        if (file->code == REEL_OK) continue;
        reel_error err;
        reel_set_error(&err, file->code, "%s", file->failure ? file->failure : plan->items[i].input);
        cli_error(&err);
    }
}

int cli_report_end(cli_batch_report *report) {
    hide_bar(report);
    int status = report->json ? print_json(report) : CLI_OK;
    if (!report->json) print_text(report);
    fflush(stdout);
    for (uint32_t i = 0; i < report->plan->count; i++) {
        g_free(report->files[i].failure);
        g_free(report->files[i].warnings);
    }
    g_free(report->files);
    return report->failed > 0 ? CLI_BAD_INPUT : status;
}
