/* `reel webgal install` and `uninstall`. Each game/figure/NAME.swf becomes the folder reel-figures/figure/NAME.swf.
 * That holds the bundle, and a blank picture of the figure's size, which the engine loads in place of the SWF. */
#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "cli/convert/file.h"
#include "cli/input.h"
#include "cli/output_file.h"
#include "cli/report.h"
#include "cli/webgal/site.h"
#include "cli/webgal/webgal.h"
#include "convert/write/manifest.h"
#include "image/codec.h"
#include "movie/format.h"
#include "reel/stage.h"

#define BLANK_PICTURE "blank.png"

/* 128 MiB of textures for one figure, which a phone can still hold. */
static const uint64_t default_max_texels = 32u << 20;
/* A SWF is first converted this coarsely, to measure it. */
static const double probe_scale = 0.25;

typedef struct installation {
    const char *figures; /* The folder for the bundles: reel-figures/figure. */
    double scale;
    uint64_t max_texels;
    uint32_t count, failures;
} installation;

static reel_bytes built_in_script(void) {
#ifdef REEL_HAS_STUDIO
    extern const unsigned char cli_webgal_js[];
    extern const size_t cli_webgal_js_size;
    return (reel_bytes){cli_webgal_js, cli_webgal_js_size};
#else
    return (reel_bytes){0};
#endif
}

static bool measure(const char *path, double scale, reel_rect *bounds, reel_error *err) {
    reel_movie *movie =
        cli_open_movie(path, &(reel_convert_desc){.scale = scale, .max_texels = default_max_texels}, err);
    if (movie) *bounds = reel_stage_movie_bounds(movie);
    reel_movie_destroy(movie);
    return movie != NULL;
}

static double fitting_scale(reel_rect bounds, double factor) {
    return fmin(fmax(reel_stage_fit(bounds, REEL_PLACE_CENTER) * factor, 0.001), 100);
}

static bool write_blank(const char *bundle, reel_error *err) {
    reel_movie *movie = reel_movie_load(bundle, NULL, err);
    if (!movie) return false;
    reel_rect bounds = reel_stage_movie_bounds(movie);
    reel_movie_destroy(movie);
    double fit = reel_stage_fit(bounds, REEL_PLACE_CENTER);
    reel_pixels pixels = {.width = (uint32_t)fmin(fmax(round(bounds.width * fit), 1), REEL_STAGE_WIDTH),
                          .height = (uint32_t)fmin(fmax(round(bounds.height * fit), 1), REEL_STAGE_HEIGHT)};
    g_autofree uint8_t *clear = g_malloc0((size_t)pixels.width * pixels.height * 4);
    pixels.data = clear;
    g_autofree char *path = g_build_path("/", bundle, BLANK_PICTURE, NULL);
    reel_buffer png = {0};
    bool written = (reel_png_encode(&pixels, NULL, &png) || reel_fail_memory(err, path)) &&
                   cli_write_output(path, &cli_own_file, (reel_bytes){png.data, png.size}, err);
    reel_buffer_free(&png);
    return written;
}

static bool install_figure(const installation *job, const char *path, const char *relative, reel_error *err) {
    /* Bounds are rounded out to texels, so a small figure has to be measured again at a finer scale. */
    reel_rect bounds;
    if (!measure(path, probe_scale, &bounds, err) || !measure(path, fitting_scale(bounds, probe_scale), &bounds, err)) {
        return false;
    }
    g_autofree char *bundle = g_build_path("/", job->figures, relative, NULL);
    cli_conversion task = {.input = path, .output = bundle, .skip_if_current = true};
    task.desc = (reel_convert_desc){.scale = fitting_scale(bounds, job->scale),
                                    .form = REEL_BUNDLE_BINARY,
                                    .max_texels = job->max_texels,
                                    .warnings = cli_warnings()};
    cli_converted result;
    if (!cli_convert_file(&task, &result, NULL, err) || !write_blank(bundle, err)) return false;
    if (result.skipped) {
        cli_print("%s is up to date", relative);
    } else {
        cli_print("converted %s: %s", relative, cli_format_size(result.bytes).text);
    }
    return true;
}

static bool visit_source(void *user, const char *path, const char *relative, reel_path_info info) {
    installation *job = user;
    bool is_swf = reel_path_has_extension(path, ".swf") && info.kind != REEL_PATH_FOLDER;
    /* An archive that was made on macOS has a "._NAME" of metadata beside each file. */
    if (!(is_swf || (info.error && info.kind == REEL_PATH_FOLDER)) || g_str_has_prefix(reel_path_name(path), "._")) {
        return true;
    }
    reel_error err;
    bool installed = info.kind == REEL_PATH_FILE ? install_figure(job, path, relative, &err)
                                                 : reel_fail(&err, REEL_UNREADABLE, "%s: cannot read: %s", path,
                                                             info.error ? strerror(info.error) : "it is not a file");
    if (!installed) cli_error(&err);
    job->count += installed;
    job->failures += !installed;
    return true;
}

/* Removes a file, or a folder if it is empty. */
static bool remove_path(const char *path) {
    g_autofree char *native = reel_native_path(path);
    return g_remove(native) == 0;
}

/* Removes only what reel wrote there. */
static void remove_bundle(const char *path) {
    reel_folder *folder = reel_folder_open_path(path);
    reel_manifest manifest = {0};
    if (folder && reel_manifest_read(&manifest, folder) && manifest.found) {
        for (uint32_t i = 0; i < manifest.count; i++) {
            if (reel_manifest_matches(&manifest.files[i], folder)) reel_folder_remove(folder, manifest.files[i].key);
        }
        reel_folder_remove(folder, BLANK_PICTURE);
        reel_folder_remove(folder, REEL_MANIFEST_FILE);
    }
    reel_manifest_free(&manifest);
    reel_folder_close(folder);
}

/* Removes the bundles below `figures` that have no SWF below `sources`, or all if that is NULL. It follows no link. */
static void remove_figures(const char *figures, const char *sources) {
    if (reel_path_lstat(figures).kind != REEL_PATH_FOLDER) return;
    if (!sources || reel_path_stat(sources).kind == REEL_PATH_MISSING) remove_bundle(figures);
    g_auto(GStrv) names = reel_list_folder(figures);
    for (char **name = names; name && *name; name++) {
        g_autofree char *below = g_build_path("/", figures, *name, NULL);
        g_autofree char *source = sources ? g_build_path("/", sources, *name, NULL) : NULL;
        if (!source || reel_path_stat(source).kind != REEL_PATH_FILE) remove_figures(below, source);
    }
    remove_path(figures);
}

static bool is_reels_script(const char *path) {
    static const char mark[] = "/* reel webgal install";
    char start[sizeof mark - 1];
    return reel_read_part(path, 0, start, sizeof start) == sizeof start && memcmp(start, mark, sizeof start) == 0;
}

static const cli_file_kind script_kind = {"reel's script", is_reels_script};

static bool prepare(cli_site *site, const char *folder, const char *script, bool *changes_page, reel_error *err) {
    if (!cli_site_open(site, folder, err) || !cli_site_check_engine(site, folder, err)) return false;
    if (built_in_script().size == 0) {
        return reel_fail(err, REEL_UNSUPPORTED,
                         "this reel was built without the web player, which needs Node.js, esbuild, and clang with lld "
                         "and wasi-libc; install them and build it again");
    }
    *changes_page = cli_site_add_script(site);
    return (!*changes_page || cli_check_rewrite(site->page_path, err)) &&
           cli_write_output(script, &script_kind, built_in_script(), err);
}

int cli_webgal_install(cli_args *args, const char *folder) {
    installation job = {.scale = cli_number(args, "scale", 0.01, 4, 1)};
    job.max_texels = cli_integer(args, "max-texels", 1, (uint64_t)1 << 40, default_max_texels);
    if (args->misused) return CLI_BAD_USAGE;
    g_autofree char *script = g_build_path("/", folder, CLI_SITE_FOLDER, CLI_SITE_SCRIPT, NULL);
    g_autofree char *sources = g_build_path("/", folder, "game/figure", NULL);
    g_autofree char *figures = g_build_path("/", folder, CLI_SITE_FOLDER, "figure", NULL);
    job.figures = figures;
    reel_error err;
    cli_site site;
    bool changes_page = false, ok = prepare(&site, folder, script, &changes_page, &err);
    if (ok) {
        remove_figures(figures, sources);
        if (reel_path_is_folder(sources)) reel_walk_folder(sources, visit_source, &job);
        /* The page is written last, so that it never loads a script or a figure that is not there yet. */
        ok = !changes_page || cli_site_write(&site, &err);
    }
    if (ok) {
        cli_print("%s %s %u SWF figure%s", site.page_path, changes_page ? "now shows" : "shows", job.count,
                  cli_plural(job.count));
    }
    cli_site_free(&site);
    if (!ok) return cli_error(&err);
    return job.failures ? CLI_BAD_INPUT : CLI_OK;
}

int cli_webgal_uninstall(cli_args *args, const char *folder) {
    (void)args;
    reel_error err;
    cli_site site;
    bool ok = cli_site_open(&site, folder, &err), changes_page = ok && cli_site_remove_script(&site);
    ok = ok && (!changes_page || cli_site_write(&site, &err));
    cli_site_free(&site);
    if (!ok) return cli_error(&err);

    g_autofree char *own = g_build_path("/", folder, CLI_SITE_FOLDER, NULL);
    g_autofree char *script = g_build_path("/", own, CLI_SITE_SCRIPT, NULL);
    g_autofree char *figures = g_build_path("/", own, "figure", NULL);
    bool has_script = is_reels_script(script);
    if (!changes_page && !has_script) {
        cli_print("reel is not installed in %s", folder);
        return CLI_OK;
    }
    remove_figures(figures, NULL);
    if (has_script && !remove_path(script)) {
        reel_set_error(&err, REEL_UNWRITABLE, "%s: cannot remove: %s", script, strerror(errno));
        return cli_error(&err);
    }
    if (reel_path_lstat(own).kind == REEL_PATH_FOLDER && !remove_path(own)) {
        reel_warnings warnings = cli_warnings();
        reel_warn(&warnings, REEL_UNWRITABLE, "%s is kept, since it holds files that reel did not write", own);
    }
    cli_print("removed reel from %s", folder);
    return CLI_OK;
}
