/* The reel program from start to finish: on a real character, a batch, and files that grow tenfold. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "support/support.h"
#include "support/swf_writer.h"

typedef struct command {
    const char *program;      /* Default: the one that was built. */
    const char *arguments[8]; /* From the program's name, up to a NULL. */
    double cpu_seconds;       /* The least of any run. */
    double peak_mib;
} command;

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

static void run_command(void *context) {
    command *c = context;
    const char *program = c->program ? c->program : getenv("REEL");
    pid_t child = fork();
    if (child == 0) {
        int quiet = open("/dev/null", O_WRONLY);
        dup2(quiet, STDOUT_FILENO);
        dup2(quiet, STDERR_FILENO);
        execv(program ? program : "build/reel", (char **)c->arguments);
        _exit(1);
    }
    int status = 0;
    struct rusage usage = {0};
    bench_require(child > 0 && wait4(child, &status, 0, &usage) == child && status == 0,
                  &(reel_error){.message = "the reel program failed"});
    double taken = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    if (c->cpu_seconds == 0 || taken < c->cpu_seconds) c->cpu_seconds = taken;
    c->peak_mib = (double)usage.ru_maxrss / 1024;
}

static void time_command(const char *title, const char *input, command c) {
    bench_work work = {.run = run_command, .context = &c};
    bench_compare(&work, 1, 0.5);
    bench_row(title, input, "%.0f ms, %.0f ms of CPU, %.0f MiB", work.seconds * 1e3, c.cpu_seconds * 1e3, c.peak_mib);
}

static void convert_and_render(const char *swf, const char *name, const char *animation) {
    test_path bundle = test_scratch_path(name), gif = test_scratch_path("animation.gif");
    time_command("reel convert --scale 2.0", name,
                 (command){.arguments = {"reel", "convert", swf, "--scale", "2.0", "-o", bundle.text}});
    time_command("reel render, one animation as a GIF", name,
                 (command){.arguments = {"reel", "render", bundle.text, "--animation", animation, "-o", gif.text}});
}

typedef struct extent {
    uint16_t shapes, frames, depths;
} extent;

/* Every shape is different and is shown, and every depth moves on every frame. */
static void write_swf(extent size, const char *path) {
    test_swf *swf = test_swf_create(NULL);
    for (uint32_t i = 0; i < size.shapes; i++)
        test_swf_shape(swf, &(test_fill){.color = i << 8 | 255}, &(test_stroke){2, .fill.color = 255}, "E 0 0 %u 20",
                       10 + i % 20);
    for (uint32_t frame = 0, shown = 0; frame < size.frames; frame++) {
        for (uint16_t depth = 1; depth <= size.depths; depth++) {
            test_swf_place(swf, (test_place){depth, (uint16_t)(1 + shown++ % size.shapes), frame > 0,
                                             .matrix = reel_matrix_at((float)(frame % 100), depth, 1)});
        }
        test_swf_show(swf, 1);
    }
    test_swf_save(swf, path);
}

static void compare_growth(const char *what, extent small, extent large) {
    test_path files[] = {test_scratch_path("small.swf"), test_scratch_path("large.swf")};
    test_path bundles[] = {test_scratch_path("small"), test_scratch_path("large")};
    command commands[2];
    bench_work work[2];
    for (int i = 0; i < 2; i++) {
        write_swf(i ? large : small, files[i].text);
        commands[i] = (command){.arguments = {"reel", "convert", files[i].text, "-o", bundles[i].text}};
        work[i] = (bench_work){.run = run_command, .context = &commands[i]};
    }
    bench_compare(work, 2, 0.5);
    bench_row("reel convert, ten times as many", what, "%.1fx the CPU time (%.0f ms), %.1fx the memory (%.0f MiB)",
              commands[1].cpu_seconds / commands[0].cpu_seconds, commands[1].cpu_seconds * 1e3,
              commands[1].peak_mib / commands[0].peak_mib, commands[1].peak_mib);
}

/* `baseline` is another build of the program to compare with, or NULL. */
static void time_batch(const char *baseline) {
    test_path inputs = test_scratch_path("batch"), output = test_scratch_path("bundles");
    bench_require(mkdir(inputs.text, 0777) == 0, &(reel_error){.message = "cannot make a scratch folder"});
    for (int i = 0; i < 1000; i++) {
        char name[32];
        snprintf(name, sizeof name, "batch/%d.swf", i);
        write_swf((extent){2, 4, 2}, test_scratch_path(name).text);
    }
    command commands[2] = {{.arguments = {"reel", "convert", inputs.text, "--force", "-o", output.text}}};
    commands[1] = commands[0];
    commands[1].program = baseline;
    bench_work work[2] = {{.run = run_command, .context = &commands[0]}, {.run = run_command, .context = &commands[1]}};
    bench_compare(work, baseline ? 2 : 1, 0.5);
    if (baseline) {
        bench_row("A batch, against the release", "1,000 small", "%.2fx the time, %.2fx the CPU time",
                  work[0].seconds / work[1].seconds, commands[0].cpu_seconds / commands[1].cpu_seconds);
    } else {
        bench_row("reel convert, a batch", "1,000 small", "%.0f ms, %.0f ms of CPU", work[0].seconds * 1e3,
                  commands[0].cpu_seconds * 1e3);
    }
}

/* Given the release's program, as by release.bench.sh, it only compares the batch with that. */
int main(int argc, char **argv) {
    if (argc > 1) {
        time_batch(argv[1]);
        return 0;
    }
    convert_and_render(test_source_path("samples/hero.swf").text, "hero", "walk");
    test_path spirit;
    if (test_shared_path("corpus/swf/spirit2159src.swf", &spirit))
        convert_and_render(spirit.text, "spirit2159src", "ATT");
    time_batch(NULL);
    compare_growth("shapes", (extent){500, 100, 50}, (extent){5000, 100, 50});
    compare_growth("frames", (extent){10, 1600, 20}, (extent){10, 16000, 20});
    compare_growth("depths", (extent){10, 20, 1600}, (extent){10, 20, 16000});
    return 0;
}
