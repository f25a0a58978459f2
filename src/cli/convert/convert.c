/* reel convert: its options, and the summary for one file. */
#include <stdlib.h>

#include "cli/convert/batch.h"
#include "cli/convert/drawing_cost.h"
#include "cli/convert/file.h"
#include "cli/info/advice.h"
#include "cli/input.h"
#include "cli/report.h"
#include "convert/converter.h"

static reel_convert_desc read_conversion(cli_args *args) {
    reel_convert_desc desc = cli_read_swf_options(args);
    desc.scale = cli_number(args, "scale", 0.001, 1000, 1);
    cli_read_anchor(args, &desc);
    desc.fit = (reel_fit)(REEL_FIT_AUTO + cli_choice(args, "fit", REEL_FIT_DEFAULT - REEL_FIT_AUTO));
    desc.page_size = (uint32_t)cli_integer(args, "page-size", 32, reel_limits_resolve(NULL).max_image_side, 0);
    desc.max_texels = cli_integer(args, "max-texels", 1, (uint64_t)1 << 40, 0);
    desc.prune = cli_has(args, "prune");
    desc.loose_images = cli_has(args, "images");
    desc.padding = (uint32_t)cli_integer(args, "padding", 1, 64, 0);
    if (desc.padding && desc.loose_images)
        cli_misuse(args, "--padding cannot go with --images, which leaves padding to your packer");
    desc.webp = cli_has(args, "webp");
    desc.bake = cli_has(args, "bake");
    if (cli_choice(args, "dialect", 0) == 1) desc.form = REEL_BUNDLE_GODOT;
    if (cli_has(args, "binary")) {
        if (desc.form == REEL_BUNDLE_GODOT) cli_misuse(args, "--binary cannot go with --dialect godot, which is JSON");
        desc.form = REEL_BUNDLE_BINARY;
    }
    return desc;
}

static cli_plan_desc read_inputs(cli_args *args) {
    cli_plan_desc inputs = {args->inputs, args->input_count, cli_text(args, "output"), 0, 1, cli_has(args, "beside")};
    if (inputs.beside && inputs.output) cli_misuse(args, "--beside cannot go with --output");
    if (args->input_count == 0) cli_misuse(args, "give a SWF or a folder to convert");
    if (inputs.output && !inputs.output[0]) cli_misuse(args, "--output needs a folder's name");
    const char *shard = cli_text(args, "shard");
    if (!shard) return inputs;
    char *end;
    unsigned long number = strtoul(shard, &end, 10);
    unsigned long count = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    if (*end || number < 1 || number > count || count > UINT32_MAX) {
        cli_misuse(args, "--shard must be K/N with K from 1 to N, such as 2/8, not \"%s\"", shard);
    }
    inputs.shard = (uint32_t)number - 1;
    inputs.shard_count = (uint32_t)count;
    return inputs;
}

enum { MOST_NAMED = 24 };

static void print_symbols(const reel_movie *movie) {
    reel_buffer names = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < reel_movie_suggested_count(movie); i++) {
        uint32_t index = reel_movie_suggested_animation(movie, i);
        if (index < reel_movie_animation_count(movie) || count++ > MOST_NAMED) continue;
        reel_buffer_printf(&names, "%s%s", count > 1 ? ", " : "",
                           count <= MOST_NAMED ? reel_movie_animation(movie, index).name : "...");
    }
    if (names.data) cli_print("  symbols     %u to play by name: %s", count, names.data);
    reel_buffer_free(&names);
}

static void print_animations(const reel_movie_data *data) {
    reel_buffer names = {0}, stretched = {0};
    for (uint32_t i = 0; i < data->animations.count; i++) {
        const reel_animation *animation = &data->animations.items[i];
        const char *name = reel_movie_string(data, animation->name);
        if (i <= MOST_NAMED) reel_buffer_printf(&names, "%s%s", i > 0 ? ", " : ": ", i < MOST_NAMED ? name : "...");
        if (animation->label_frames == 0) continue;
        reel_buffer_printf(&stretched, "%s%s %u -> %u", stretched.size > 0 ? ", " : "", name, animation->label_frames,
                           data->timelines.items[animation->timeline].frame_count);
    }
    cli_print("  animations  %u%s", data->animations.count, names.data ? names.data : "");
    if (stretched.data) cli_print("  stretched   %s frames; --length label keeps the labels' own", stretched.data);
    reel_buffer_free(&names);
    reel_buffer_free(&stretched);
}

static void print_images(const reel_conversion *conversion, const reel_convert_desc *desc) {
    const reel_conversion_summary *summary = &conversion->summary;
    cli_print("  images      %u%s", summary->images, desc->loose_images ? ", as loose files" : "");
    if (summary->reduced > 0) cli_print("  reduced     %u, too large for the resolution asked for", summary->reduced);
    if (summary->split > 0) cli_print("  split       %u, larger than a page, into tiles", summary->split);
    if (summary->budget_scale < 1) cli_print("  scaled      by %.3g, to fit --max-texels", summary->budget_scale);
    if (!desc->loose_images && summary->pages > 0) {
        const reel_page *first = conversion->data.pages.items;
        cli_print("  pages       %u, %s%ux%u, %.0f%% used", summary->pages, summary->pages > 1 ? "the first " : "",
                  first->width, first->height, summary->page_use * 100);
    }
    cli_print("  textures    %s in memory", cli_format_size(summary->texture_bytes).text);
    if (conversion->fonts) cli_print("  fonts       %s, for text in a device font", conversion->fonts);
    if (conversion->sounds.count > 0) cli_print("  sounds      %u", conversion->sounds.count);
    if (!desc->bake) return;
    cli_print("  baked       %u filter%s and %u mask%s", summary->filters_baked, cli_plural(summary->filters_baked),
              summary->masks_baked, cli_plural(summary->masks_baked));
    cli_print("  left        %u filter%s and %u mask%s that change, and %u blend%s", summary->filters_left,
              cli_plural(summary->filters_left), summary->masks_left, cli_plural(summary->masks_left),
              summary->blends_left, cli_plural(summary->blends_left));
}

static int convert_one(const cli_planned *item, const reel_convert_desc *desc, uint32_t jobs) {
    cli_conversion task = {item->input, item->output, *desc, jobs, false};
    cli_converted result;
    reel_conversion *conversion;
    reel_error err;
    if (!cli_convert_file(&task, &result, &conversion, &err)) {
        cli_error(&err);
        /* Only the file can tell a mistyped --anchor from the name of a part. */
        return err.status == REEL_UNKNOWN_PART ? CLI_BAD_USAGE : CLI_BAD_INPUT;
    }
    cli_print("%s -> %s", item->input, item->output);
    print_animations(&conversion->data);
    /* Only a loaded movie knows its symbols' animations. The bundle is written, so a failure loses just these lines. */
    reel_movie *movie = reel_movie_of(&conversion->data, NULL, conversion->file, &conversion->limits, NULL);
    if (movie) {
        print_symbols(movie);
        cli_print_advice(movie, NULL);
    }
    print_images(conversion, desc);
    if (movie) cli_print_drawing_cost(movie);
    reel_movie_destroy(movie);
    cli_print("  written     %s (%llu bytes) in %.2f s", cli_format_size(result.bytes).text,
              (unsigned long long)result.bytes, result.seconds);
    cli_print("  warnings    %u", result.summary.warnings);
    if (desc->form == REEL_BUNDLE_GODOT) {
        cli_print("  note        The plug-in loses repeated parts, masks and tints. reel's own node, ReelSprite2D,");
        cli_print("              draws them all, and takes the SWF itself: see docs/godot.md.");
    }
    reel_conversion_destroy(conversion);
    return CLI_OK;
}

static bool convert_for_batch(const void *user, const cli_conversion *task, cli_converted *result, reel_error *err) {
    (void)user;
    return cli_convert_file(task, result, NULL, err);
}

static int run_convert(cli_args *args) {
    reel_convert_desc desc = read_conversion(args);
    cli_batch_desc options = {.args = args, .json = cli_has(args, "json")};
    options.jobs = (uint32_t)cli_integer(args, "jobs", 1, 1024, 0);
    options.memory = cli_integer(args, "memory", 16, (uint64_t)1 << 30, 0) << 20;
    cli_plan_desc inputs = read_inputs(args);
    if (args->misused) return CLI_BAD_USAGE;
    if (args->worker) return cli_work_for_batch(args, desc, convert_for_batch, NULL);
    if (cli_has(args, "watch")) return cli_watch(&inputs, &options);

    cli_plan plan = cli_plan_batch(&inputs);
    reel_error err;
    int status;
    if (plan.count == 0 && inputs.shard_count == 1) {
        reel_set_error(&err, REEL_UNREADABLE, "%s: there is no SWF in this folder, or below it", inputs.inputs[0]);
        status = cli_error(&err);
    } else if (plan.count == 1 && cli_is_single_file(&inputs) && !options.json && !options.memory) {
        status = convert_one(plan.items, &desc, options.jobs);
    } else {
        status = cli_run_batch(&plan, &options);
    }
    cli_plan_free(&plan);
    return status;
}

static const cli_option convert_options[] = {
    {"output", "DIR", "Where to write. Default: output/NAME for each input.", 'o'},
    {"beside", NULL, "Write each bundle beside its SWF: art/hero for art/hero.swf.", 0},
    {"scale", "S", "Multiply the resolution of the images. Default: 1.", 0},
    {"fit", "auto|none",
     "Draw each image at the largest scale shown, or all at one scale. Default: auto, but none with --images or "
     "--dialect godot.",
     0},
#include "cli/swf_options.def"
    {"anchor", "A", "Move the origin to X,Y, center, bottom-center, a PART, or center:PART or bottom-center:PART.", 0},
    {"prune", NULL, "Leave out the symbols that the root never shows. A library keeps its exported ones.", 0},
    {"bake", NULL, "Bake filters and masks that do not change into images.", 0},
    {"strict", NULL, "Fail on any warning.", 0},
    {"images", NULL, "Write loose images/ID.png for another packer, and no atlas.", 0},
    {"page-size", "N", "The longest side of an atlas page. Default: 4096.", 0},
    {"padding", "N", "Texels around each image. 2, 4 or 8 leave room for 1, 2 or 3 levels of mipmaps. Default: 1.", 0},
    {"max-texels", "N", "Scale down until the pages hold no more than this.", 0},
    {"webp", NULL, "Write lossless WebP instead of PNG.", 0},
    {"binary", NULL, "Write animation.reel, which loads faster, in place of the JSON.", 0},
    {"dialect", "reel|godot",
     "godot: write NAME.json and NAME.sprites for the godot_flash_animation plug-in. reel's own Godot node, "
     "ReelSprite2D, draws more, and takes the SWF itself or --binary.",
     0},
    {"jobs", "N", "How many cores to use. Default: all.", 'j'},
    {"memory", "MIB", "The most memory for a batch to use. Default: half of the machine's.", 0},
    {"force", NULL, "In a batch, also convert what is up to date.", 0},
    {"shard", "K/N", "Convert only the Kth of N shares of a batch.", 0},
    {"watch", NULL, "Keep running, and convert whatever changes.", 0},
    {"json", NULL, "Report every file and failure as JSON.", 0},
    {NULL, NULL, NULL, 0},
};

const cli_command cli_convert_command = {
    .name = "convert",
    .summary = "Turn SWFs into bundles: an atlas and timelines",
    .usage = "IN.swf [-o DIR] [OPTIONS]\nIN.swf|FOLDER... [-o DIR] [OPTIONS]",
    .description = "One file is written to DIR. Several files, or a folder, are a batch: each is\n"
                   "written to DIR/NAME, keeping the structure of the folders. A batch skips what is\n"
                   "up to date, goes on past a bad file, lists the failures at the end and exits 1.\n"
                   "A bundle appears whole or not at all, and replaces only files that reel wrote.",
    .options = convert_options,
    .run = run_convert,
};
