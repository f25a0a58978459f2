/* `reel demo`: writes out the samples that are built into the program, and runs other commands on them. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/output_file.h"
#include "cli/report.h"

/* Calls X(symbol, path) for each sample; cmake/Tools.cmake embeds them. */
#define DEMO_SAMPLES(X) \
    X(cli_hero_swf, "hero.swf") \
    X(cli_hero_swf, "game/figure/hero.swf") \
    X(cli_meadow_webp, "game/background/meadow.webp") \
    X(cli_hop_json, "game/animation/hop.json") \
    X(cli_animationTable_json, "game/animation/animationTable.json") \
    X(cli_demo_txt, "game/scene/demo.txt")

/* A sample that its user has changed is kept, and used. */
static bool write_sample(const char *folder, const char *name, reel_bytes contents, reel_error *err) {
    char *path = reel_path_join(NULL, folder, name);
    if (!path) return reel_fail_memory(err, name);
    reel_file old;
    bool ok = reel_file_read(&old, path, NULL, NULL, 0, err);
    if (!ok) {
        ok = old.missing && cli_write_output(path, &cli_own_file, contents, err);
    } else if (old.contents.size != contents.size || memcmp(old.contents.data, contents.data, contents.size) != 0) {
        reel_warnings warnings = cli_warnings();
        reel_warn(&warnings, REEL_DUPLICATE_NAME, "%s differs from the sample, and is used as it is", path);
    }
    reel_file_release(&old);
    free(path);
    return ok;
}

static bool write_samples(const char *folder, reel_error *err) {
    bool ok = true;
#define WRITE_SAMPLE(symbol, path) \
    { \
        extern const unsigned char symbol[]; \
        extern const size_t symbol##_size; \
        ok = ok && write_sample(folder, path, (reel_bytes){symbol, symbol##_size}, err); \
    }
    DEMO_SAMPLES(WRITE_SAMPLE)
    return ok;
}

enum { MAX_WORDS = 14 };

/* A word that starts with `@` is a path inside the demo's folder. */
static const char *const steps[][MAX_WORDS] = {
    {"convert", "@hero.swf", "-o", "@hero"},
    {"render", "@hero", "--animation", "walk", "--background", "dfe8f0", "-o", "@walk.gif"},
    {"render", "@hero", "--animation", "hit", "--fps", "50", "--smooth", "--background", "dfe8f0", "-o", "@hit.gif"},
    {"render", "@hero", "--animation", "hit", "--skin", "hat=crown", "--sheet", "-o", "@sheet.png"},
    {"render", "@game/scene/demo.txt", "--scale", "0.25", "--fps", "20", "-o", "@scene.gif"},
#ifdef REEL_HAS_STUDIO
    {"preview", "@hero.swf", "--scale", "3", "--animations", "@game", "-o", "@studio.html"},
#endif
};

static int run_step(const char *const *step, const char *folder) {
    char *words[MAX_WORDS];
    int count = 0, status = CLI_OK;
    reel_buffer shown = {0};
    for (; count < MAX_WORDS && step[count]; count++) {
        const char *word = step[count];
        words[count] = word[0] == '@' ? reel_path_join(NULL, folder, word + 1) : reel_copy_string(NULL, word);
        shown.failed |= !words[count];
        if (words[count]) reel_buffer_printf(&shown, " %s", words[count]);
    }
    if (shown.failed) {
        status = cli_print_buffer(&shown);
    } else {
        cli_print("$ reel%s", shown.data);
        status = cli_run_command(cli_find_command(step[0]), count - 1, words + 1);
    }
    reel_buffer_free(&shown);
    while (count > 0) free(words[--count]);
    return status;
}

static int run(cli_args *args) {
    if (args->input_count > 0) return cli_misuse(args, "it takes no input; name the folder with -o");
    const char *folder = cli_has(args, "output") ? cli_text(args, "output") : "output/demo";
    if (!folder[0] || folder[0] == '-') return cli_misuse(args, "-o takes a folder, not \"%s\"", folder);
    reel_error err;
    if (!write_samples(folder, &err)) return cli_error(&err);
    for (size_t i = 0; i < REEL_COUNT(steps); i++) {
        int status = run_step(steps[i], folder);
        if (status != CLI_OK) return status;
        cli_print("%s", "");
    }
    cli_print("The results are in %s.", folder);
#ifdef REEL_HAS_STUDIO
    cli_print("Open %s/studio.html in a browser to play with the character.", folder);
#endif
    return CLI_OK;
}

static const cli_option options[] = {
    {"output", "DIR", "Where to write. Default: output/demo.", 'o'},
    {0},
};

const cli_command cli_demo_command = {
    .name = "demo",
    .summary = "Convert and draw the built-in character and scene",
    .usage = "[-o DIR]",
    .description = "Writes out the demo character and a short scene, then converts and draws them,\n"
                   "showing each command that it runs. A sample that you have changed is kept.",
    .options = options,
    .run = run,
};
