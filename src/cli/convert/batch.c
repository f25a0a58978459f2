/* Both sides of a batch: the parent that hands out files, and the worker processes that convert them. */
#include "cli/convert/batch.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "platform/process.h"

/* Most files need less memory; fewer workers are started rather than give each less. */
#define MIN_WORKER_MEMORY ((uint64_t)128 << 20)
/* Starting a worker costs more than a small file does, so one takes many. After a file that took this long it is
 * replaced, which gives back all of the memory that the file used. */
#define LONG_FILE_SECONDS 0.25

/* What a worker is sent for each file, before the two paths. It answers with a cli_outcome. */
typedef struct worker_request {
    uint64_t memory;
    uint32_t threads, input_length, output_length, unused;
} worker_request;

static void collect_warning(void *user, const reel_error *warning) {
    cli_outcome *outcome = user;
    outcome->warning_count++;
    outcome->is_partial |= warning->status == REEL_TRUNCATED;
    outcome->lacked_memory |= warning->status == REEL_NO_MEMORY;
    size_t used = strlen(outcome->warnings), room = sizeof outcome->warnings - used;
    if (outcome->warnings_are_cut) return;
    outcome->warnings_are_cut = room < 3 * sizeof warning->message;
    snprintf(outcome->warnings + used, room, "%s%s\t%s\n", warning->message,
             outcome->warnings_are_cut ? "; convert this file alone to see any later warnings" : "",
             reel_status_name(warning->status));
}

int cli_work_for_batch(const cli_args *args, reel_convert_desc desc, cli_file_converter *convert, const void *user) {
    reel_worker parent = reel_worker_connect(args->worker);
    g_autoptr(GString) input = g_string_new(NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    for (worker_request next; reel_worker_receive(&parent, &next, sizeof next);) {
        g_string_set_size(input, next.input_length);
        g_string_set_size(output, next.output_length);
        if (!reel_worker_receive(&parent, input->str, input->len)) break;
        if (!reel_worker_receive(&parent, output->str, output->len)) break;
        reel_limit_memory(next.memory, next.threads);
        cli_outcome outcome = {0};
        desc.warnings = (reel_warnings){collect_warning, &outcome};
        cli_conversion task = {input->str, output->str, desc, next.threads, !cli_has(args, "force")};
        outcome.ok = convert(user, &task, &outcome.converted, &outcome.error);
        outcome.lacked_memory |= !outcome.ok && outcome.error.status == REEL_NO_MEMORY;
        reel_worker_send(&parent, &outcome, sizeof outcome);
    }
    return CLI_OK;
}

/* The file that a worker is converting. */
typedef struct assignment {
    uint32_t item;
    double start;
    bool is_last_try; /* The worker is new and has all of the memory, so a retry would not help. */
} assignment;

typedef struct batch {
    const cli_plan *plan;
    const cli_batch_desc *desc;
    char **arguments;
    uint32_t cores;
    uint64_t memory;
    reel_worker *workers;
    assignment *assignments;
    uint32_t worker_count, busy;
    GArray *queue; /* Rows of the plan: all of them, and then those that are to be tried alone. */
    uint32_t next, end;
    cli_batch_report report;
} batch;

static void report_outcome(batch *run, uint32_t item, const cli_outcome *outcome) {
    cli_report_file(&run->report, item, outcome);
    if (run->desc->failures && !outcome->ok) run->desc->failures[item] = outcome->error;
}

/* Gives the worker the next file, starting it if need be, or ends it if there is none. */
static void assign_file(batch *run, uint32_t slot) {
    reel_worker *worker = &run->workers[slot];
    while (run->next < run->end && !reel_is_interrupted()) {
        /* The last files get threads for the cores that are about to fall idle. */
        uint32_t threads = run->cores / MAX(1, MIN(run->end - run->next, run->worker_count));
        uint32_t row = g_array_index(run->queue, uint32_t, run->next++);
        const cli_planned *item = &run->plan->items[row];
        run->assignments[slot] = (assignment){row, cli_now(), !worker->process && run->worker_count == 1};
        if (item->error || (!worker->process && !reel_worker_start(worker, (const char **)run->arguments))) {
            int cause = item->error ? item->error : errno;
            cli_outcome outcome = {0};
            reel_set_error(&outcome.error, cause == ENOMEM ? REEL_NO_MEMORY : REEL_UNREADABLE, "%s: cannot %s: %s",
                           item->input, item->error ? "read" : "start a process for it", strerror(cause));
            report_outcome(run, row, &outcome);
            continue;
        }
        /* A failed send is ignored: if the worker has died, reading its answer fails too. */
        worker_request sent = {run->memory / run->worker_count, threads, strlen(item->input), strlen(item->output), 0};
        reel_worker_send(worker, &sent, sizeof sent);
        reel_worker_send(worker, item->input, sent.input_length);
        reel_worker_send(worker, item->output, sent.output_length);
        run->busy++;
        return;
    }
    if (worker->process) reel_worker_end(worker);
}

static void take_outcome(batch *run, uint32_t slot) {
    const assignment *task = &run->assignments[slot];
    const char *input = run->plan->items[task->item].input;
    cli_outcome outcome;
    reel_error *err = &outcome.error;
    run->busy--;
    bool answered = reel_worker_receive(&run->workers[slot], &outcome, sizeof outcome);
    if (!answered) outcome = (cli_outcome){0};
    bool may_need_more = !answered || outcome.lacked_memory;
    bool is_replaced = may_need_more || run->next > run->plan->count || cli_now() - task->start > LONG_FILE_SECONDS;
    const char *ending = is_replaced ? reel_worker_end(&run->workers[slot]) : "";
    if (!answered && reel_is_interrupted()) return;
    if (may_need_more && !task->is_last_try) {
        g_array_append_val(run->queue, task->item);
        return;
    }
    if (outcome.lacked_memory) {
        outcome.ok = reel_fail(err, REEL_NO_MEMORY,
                               "%s: it needs more memory than the limit of %s; raise --memory or lower --scale", input,
                               cli_format_size(run->memory).text);
    } else if (!answered) {
        reel_set_error(err, REEL_UNSUPPORTED, "%s: the converter stopped: %s", input, ending);
    } else if (!outcome.ok && err->status == REEL_UNWRITABLE) { /* The message names only the output. */
        reel_set_error(err, err->status, "%s: %s", input, err->message);
    }
    report_outcome(run, task->item, &outcome);
}

static void run_queue(batch *run) {
    run->end = run->queue->len;
    for (uint32_t slot = 0; slot < run->worker_count; slot++) assign_file(run, slot);
    while (run->busy > 0) {
        uint32_t slot = reel_worker_wait(run->workers, run->worker_count);
        take_outcome(run, slot);
        assign_file(run, slot);
    }
}

int cli_run_batch(const cli_plan *plan, const cli_batch_desc *desc) {
    batch run = {.plan = plan,
                 .desc = desc,
                 .arguments = cli_worker_arguments(desc->args),
                 .cores = desc->jobs ? desc->jobs : reel_count_cores(),
                 .memory = desc->memory ? desc->memory : reel_machine_memory() / 2,
                 .queue = g_array_new(false, false, sizeof(uint32_t))};
    run.worker_count = (uint32_t)MAX(1, MIN(MIN(run.cores, plan->count), run.memory / MIN_WORKER_MEMORY));
    run.workers = g_new0(reel_worker, run.worker_count);
    run.assignments = g_new0(assignment, run.worker_count);
    for (uint32_t row = 0; row < plan->count; row++) g_array_append_val(run.queue, row);
    cli_report_begin(&run.report, plan, desc->json);
    reel_hold_interrupts();
    run_queue(&run);
    run.worker_count = 1;
    run_queue(&run);
    int status = cli_report_end(&run.report);
    g_array_unref(run.queue);
    g_strfreev(run.arguments);
    g_free(run.assignments);
    g_free(run.workers);
    reel_release_interrupts();
    return status;
}
