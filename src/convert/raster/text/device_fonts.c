/* Finds a face for device-font text with fontconfig, and turns its glyphs into SWF shapes with FreeType. */
#include "convert/raster/text/device_fonts.h"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include <glib.h>
#include <math.h>
#include <string.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

#include "base/file.h"

/* Sorting the machine's fonts for a name is slow, so a file with more names than this gets the default for the rest. */
enum { EM = 20480, MAX_FAMILIES = 64, CUBIC_PIECES = 4 };

typedef struct face {
    reel_file file;
    FT_Face outlines; /* NULL if the file cannot be used. */
    bool used;
} face;

typedef struct glyph {
    swf_font font;
    swf_glyph glyph;
    swf_layer layer;
    GArray *paths, *edges;
    double scale;
    swf_point pen;
} glyph;

struct reel_device_fonts {
    GMutex lock;
    FT_Library library;
    FcConfig *config;
    face *chosen;
    GHashTable *families; /* Keyed by style and name: the machine's fonts, best first. */
    GHashTable *faces;    /* Keyed by index and file. */
    GHashTable *glyphs;   /* Keyed by character, style and name. NULL where no face has the character. */
    GString *used;
};

static void free_face(void *pointer) {
    face *f = pointer;
    if (f->outlines) FT_Done_Face(f->outlines);
    reel_file_release(&f->file);
    g_free(f);
}

static void free_glyph(void *pointer) {
    glyph *g = pointer;
    if (!g) return;
    g_array_unref(g->paths);
    g_array_unref(g->edges);
    g_free(g);
}

static void free_family(void *set) {
    if (set) FcFontSetDestroy(set);
}

static face *open_face(reel_device_fonts *fonts, const char *path, int index, reel_error *err) {
    g_autofree char *key = g_strdup_printf("%d %s", index, path);
    face *f = g_hash_table_lookup(fonts->faces, key);
    if (f) return f;
    f = g_new0(face, 1);
    g_hash_table_insert(fonts->faces, g_steal_pointer(&key), f);
    if (!reel_file_read(&f->file, path, NULL, NULL, 0, err)) return f;
    FT_Face outlines = NULL;
    bool opened = (fonts->library || FT_Init_FreeType(&fonts->library) == 0) &&
                  FT_New_Memory_Face(fonts->library, f->file.contents.data, (FT_Long)f->file.contents.size, index,
                                     &outlines) == 0;
    if (opened && FT_IS_SCALABLE(outlines) && outlines->units_per_EM > 0) {
        f->outlines = outlines;
        return f;
    }
    if (opened) FT_Done_Face(outlines);
    reel_fail(err, REEL_BAD_FORMAT, "%s: it is not a font with outlines, such as a .ttf or .otf file", path);
    return f;
}

reel_device_fonts *reel_device_fonts_open(const char *file, reel_error *err) {
    reel_device_fonts *fonts = g_new0(reel_device_fonts, 1);
    g_mutex_init(&fonts->lock);
    fonts->families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_family);
    fonts->faces = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_face);
    fonts->glyphs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_glyph);
    fonts->used = g_string_new(NULL);
    if (file) fonts->chosen = open_face(fonts, file, 0, err);
    if (!file || fonts->chosen->outlines) return fonts;
    reel_device_fonts_close(fonts);
    return NULL;
}

void reel_device_fonts_close(reel_device_fonts *fonts) {
    if (!fonts) return;
    g_hash_table_unref(fonts->glyphs);
    g_hash_table_unref(fonts->faces);
    g_hash_table_unref(fonts->families);
    g_string_free(fonts->used, true);
    if (fonts->library) FT_Done_FreeType(fonts->library);
    if (fonts->config) FcConfigDestroy(fonts->config);
    g_mutex_clear(&fonts->lock);
    g_free(fonts);
}

const char *reel_device_fonts_used(const reel_device_fonts *fonts) {
    return fonts->used->len > 0 ? fonts->used->str : NULL;
}

/* Flash has names of its own for the generic families, in English and in Japanese. */
static const char *family_of(const char *name) {
    static const char *const generic[][2] = {
        {"", "sans-serif"}, {"_sans", "sans-serif"},      {"_ゴシック", "sans-serif"}, {"_serif", "serif"},
        {"_明朝", "serif"}, {"_typewriter", "monospace"}, {"_等幅", "monospace"}};
    for (size_t i = 0; i < REEL_COUNT(generic); i++) {
        if (strcmp(name, generic[i][0]) == 0) return generic[i][1];
    }
    return name;
}

static const FcFontSet *candidates_for(reel_device_fonts *fonts, const char *name, bool bold, bool italic) {
    g_autofree char *key = g_strdup_printf("%d%d%s", bold, italic, name);
    FcFontSet *set;
    if (g_hash_table_lookup_extended(fonts->families, key, NULL, (void **)&set)) return set;
    if (name[0] && g_hash_table_size(fonts->families) >= MAX_FAMILIES) return candidates_for(fonts, "", bold, italic);
    if (!fonts->config) fonts->config = FcInitLoadConfigAndFonts();
    FcPattern *wanted = FcPatternBuild(NULL, FC_FAMILY, FcTypeString, family_of(name), FC_WEIGHT, FcTypeInteger,
                                       bold ? FC_WEIGHT_BOLD : FC_WEIGHT_REGULAR, FC_SLANT, FcTypeInteger,
                                       italic ? FC_SLANT_ITALIC : FC_SLANT_ROMAN, FC_OUTLINE, FcTypeBool, FcTrue, NULL);
    set = NULL;
    if (wanted && fonts->config && FcConfigSubstitute(fonts->config, wanted, FcMatchPattern)) {
        FcResult result;
        FcDefaultSubstitute(wanted);
        set = FcFontSort(fonts->config, wanted, FcTrue, NULL, &result);
    }
    if (wanted) FcPatternDestroy(wanted);
    g_hash_table_insert(fonts->families, g_steal_pointer(&key), set);
    return set;
}

static face *face_for(reel_device_fonts *fonts, const char *name, bool bold, bool italic, uint32_t code) {
    const FcFontSet *set = fonts->chosen ? NULL : candidates_for(fonts, name, bold, italic);
    for (int i = 0; set && i < set->nfont; i++) {
        FcCharSet *characters;
        FcChar8 *path;
        int index = 0;
        if (FcPatternGetCharSet(set->fonts[i], FC_CHARSET, 0, &characters) != FcResultMatch ||
            !FcCharSetHasChar(characters, code) ||
            FcPatternGetString(set->fonts[i], FC_FILE, 0, &path) != FcResultMatch) {
            continue;
        }
        FcPatternGetInteger(set->fonts[i], FC_INDEX, 0, &index);
        face *f = open_face(fonts, (const char *)path, index, NULL);
        if (f->outlines) return f;
    }
    return fonts->chosen;
}

static int32_t to_em(const glyph *g, double length) {
    return (int32_t)fmin(fmax(round(length * g->scale), -64.0 * EM), 64.0 * EM);
}

/* A font's y points up, and a SWF's down. */
static swf_point to_point(const glyph *g, const FT_Vector *point) {
    return (swf_point){to_em(g, (double)point->x), -to_em(g, (double)point->y)};
}

static int add_edge(glyph *g, swf_edge edge) {
    g_array_append_val(g->edges, edge);
    g_array_index(g->paths, swf_path, g->paths->len - 1).edge_count++;
    g->pen = edge.to;
    return 0;
}

static int move_to(const FT_Vector *to, void *user) {
    glyph *g = user;
    swf_path path = {.from = g->pen = to_point(g, to), .fill1 = 1};
    g_array_append_val(g->paths, path);
    return 0;
}

static int line_to(const FT_Vector *end, void *user) {
    glyph *g = user;
    swf_point to = to_point(g, end);
    return add_edge(g, (swf_edge){{(g->pen.x + to.x) / 2, (g->pen.y + to.y) / 2}, to, false});
}

static int conic_to(const FT_Vector *control, const FT_Vector *to, void *user) {
    return add_edge(user, (swf_edge){to_point(user, control), to_point(user, to), true});
}

static swf_point cubic_at(const swf_point p[4], double t) {
    double s = 1 - t, a = s * s * s, b = 3 * s * s * t, c = 3 * s * t * t, d = t * t * t;
    return (swf_point){(int32_t)lround(a * p[0].x + b * p[1].x + c * p[2].x + d * p[3].x),
                       (int32_t)lround(a * p[0].y + b * p[1].y + c * p[2].y + d * p[3].y)};
}

/* A SWF has only quadratic curves, so a cubic is cut into pieces. Each quadratic passes through the ends and the middle
 * of its piece. */
static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *end, void *user) {
    glyph *g = user;
    const swf_point points[4] = {g->pen, to_point(g, first), to_point(g, second), to_point(g, end)};
    for (int i = 1; i <= CUBIC_PIECES; i++) {
        swf_point middle = cubic_at(points, (i - 0.5) / CUBIC_PIECES), to = cubic_at(points, (double)i / CUBIC_PIECES);
        add_edge(g, (swf_edge){{2 * middle.x - (g->pen.x + to.x) / 2, 2 * middle.y - (g->pen.y + to.y) / 2}, to, true});
    }
    return 0;
}

static glyph *trace_glyph(FT_Face outlines, uint32_t code) {
    static const swf_fill white = {.color = {255, 255, 255, 255}};
    static const FT_Outline_Funcs tracer = {move_to, line_to, conic_to, cubic_to, 0, 0};
    FT_UInt index = FT_Get_Char_Index(outlines, code);
    if (index == 0 || FT_Load_Glyph(outlines, index, FT_LOAD_NO_SCALE) != 0) return NULL;
    glyph *g = g_new(glyph, 1);
    *g = (glyph){.paths = g_array_new(false, false, sizeof(swf_path)),
                 .edges = g_array_new(false, false, sizeof(swf_edge)),
                 .scale = (double)EM / outlines->units_per_EM};
    if (FT_Outline_Decompose(&outlines->glyph->outline, &tracer, g) != 0) g_array_set_size(g->paths, 0);
    for (uint32_t i = 0, first = 0; i < g->paths->len; i++) {
        swf_path *path = &g_array_index(g->paths, swf_path, i);
        path->edges = &g_array_index(g->edges, swf_edge, first);
        first += path->edge_count;
    }
    g->layer = (swf_layer){
        .fills = &white, .fill_count = 1, .paths = (swf_path *)(void *)g->paths->data, .path_count = g->paths->len};
    g->glyph = (swf_glyph){{.layers = &g->layer, .layer_count = g->paths->len > 0, .nonzero = true},
                           code,
                           to_em(g, (double)outlines->glyph->advance.x)};
    g->font = (swf_font){.name = "",
                         .glyphs = &g->glyph,
                         .glyph_count = 1,
                         .em = EM,
                         .ascent = to_em(g, outlines->ascender),
                         .descent = -to_em(g, outlines->descender),
                         .has_layout = true};
    return g;
}

static void note_use(reel_device_fonts *fonts, face *f) {
    if (f->used) return;
    f->used = true;
    const char *family = f->outlines->family_name, *style = f->outlines->style_name;
    g_string_append_printf(fonts->used, "%s%s%s%s", fonts->used->len > 0 ? ", " : "",
                           family ? family : "an unnamed face", style ? " " : "", style ? style : "");
}

const swf_font *reel_device_glyph(reel_device_fonts *fonts, reel_bytes name, bool bold, bool italic, uint32_t code) {
    g_autofree char *family = g_strndup(name.size > 0 ? name.data : "", MIN(name.size, UINT8_MAX));
    g_autofree char *key = g_strdup_printf("%u %d%d%s", code, bold, italic, family);
    glyph *g;
    g_mutex_lock(&fonts->lock);
    if (!g_hash_table_lookup_extended(fonts->glyphs, key, NULL, (void **)&g)) {
        face *f = face_for(fonts, family, bold, italic, code);
        g = f ? trace_glyph(f->outlines, code) : NULL;
        if (g) note_use(fonts, f);
        g_hash_table_insert(fonts->glyphs, g_steal_pointer(&key), g);
    }
    g_mutex_unlock(&fonts->lock);
    return g ? &g->font : NULL;
}
