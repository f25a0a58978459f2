/* The shaders, meshes and data textures that a plan is drawn with. */
#include "draw/resources.h"

#include <string.h>

enum { SMALLEST_MESH = 4, MESH_SIZES = 24, SHARED_IMAGE_SIZES = 6, PRIMITIVE_TRIANGLES = 3 };

static struct {
    gd_rid shaders[REEL_SHADER_COUNT][4], meshes[MESH_SIZES], copy_shaders[2], copy_materials[2];
    gd_text uniform_names[UNIFORM_COUNT];
    gd_var images[2][SHARED_IMAGE_SIZES]; /* By format, and by the logarithm of their rows. */
} shared;

static const char *const uniform_names[UNIFORM_COUNT] = {"items",    "backdrop_texture", "page0",    "table",
                                                         "surface0", "surface1",         "surface2", "items_drawn"};

/* clang-format off */
#define SHADER(...) #__VA_ARGS__

static const char declarations[] = SHADER(
    uniform highp sampler2D items : filter_nearest, repeat_disable;
    uniform vec4 items_drawn;
    varying vec2 item_pixel;
    varying flat vec4 item_modulate;
    varying flat vec4 item_0;
    varying flat vec4 item_1;
    varying flat vec4 item_2;
    varying flat vec4 item_3;
    varying flat vec4 item_4;
    varying flat vec4 item_5;
    varying flat vec4 item_6;
);

/* A mesh's vertex is the number of an item, and of one of its corners. */
static const char vertex_stage[] = SHADER(
    void vertex() {
        bool is_drawn = VERTEX.x < items_drawn.y;
        int item = int(items_drawn.x + (is_drawn ? VERTEX.x : 0.0));
        int corner = is_drawn ? int(VERTEX.y) : 0;
        ivec2 at = ivec2(item % 16 * 9, item / 16);
        vec4 pair = texelFetch(items, at + ivec2(corner / 2, 0), 0);
        VERTEX = corner % 2 == 0 ? pair.xy : pair.zw;
        item_pixel = VERTEX;
        item_modulate = vec4(COLOR.rgb * COLOR.a, COLOR.a);
        item_0 = texelFetch(items, at + ivec2(2, 0), 0);
        item_1 = texelFetch(items, at + ivec2(3, 0), 0);
        item_2 = texelFetch(items, at + ivec2(4, 0), 0);
        item_3 = texelFetch(items, at + ivec2(5, 0), 0);
        item_4 = texelFetch(items, at + ivec2(6, 0), 0);
        item_5 = texelFetch(items, at + ivec2(7, 0), 0);
        item_6 = texelFetch(items, at + ivec2(8, 0), 0);
    }

    /* Between sRGB values and the linear light of a viewport with HDR 2D. */
    vec4 convert_gamma(vec4 color, bool to_linear) {
        if (items_drawn.z == 0.0) return color;
        float cover = max(max(color.a, 1e-5), to_linear ? max(color.r, max(color.g, color.b)) : 0.0);
        vec3 c = max(color.rgb / cover, vec3(0.0));
        vec3 as_linear = mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, step(c, vec3(0.04045)));
        vec3 as_srgb = mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, c * 12.92, step(c, vec3(0.0031308)));
        return vec4((to_linear ? as_linear : as_srgb) * cover, color.a);
    }
);

static const char no_backdrop[] = SHADER(
    vec4 backdrop_at(vec2 uv) {
        return vec4(0.0);
    }
);

static const char screen_backdrop[] = SHADER(
    uniform sampler2D backdrop_copy : hint_screen_texture, filter_nearest, repeat_disable;

    vec4 backdrop_at(vec2 uv) {
        return textureLod(backdrop_copy, uv, 0.0);
    }
);

static const char texture_backdrop[] = SHADER(
    uniform sampler2D backdrop_texture : filter_nearest, repeat_disable;

    vec4 backdrop_at(vec2 uv) {
        return textureLod(backdrop_texture, uv, 0.0);
    }
);

/* When a draw replaces the backdrop, its colour includes the backdrop's, so `modulate` must scale only the difference.
 * Pixels that it leaves alone are discarded: shade() would clamp their HDR values. */
static const char fragment_stage[] = SHADER(
    void fragment() {
        vec4 under = backdrop_at(SCREEN_UV);
        vec4 backdrop = convert_gamma(under, false);
        vec4 color = shade(item_pixel, backdrop, item_0, item_1, item_2, item_3, item_4, item_5, item_6);
        if (replaces_backdrop && color == clamp(backdrop, 0.0, 1.0)) discard;
        COLOR = mix(replaces_backdrop ? under : vec4(0.0), convert_gamma(color, true), item_modulate);
    }
);

/* Turns a premultiplied picture into the straight alpha that users' shaders expect.
 * A transparent pixel takes its neighbours' colour, or filtering would darken the edges. */
static const char unpremultiply_fragment[] = SHADER(
    void fragment() {
        vec4 color = textureLod(TEXTURE, UV, 0.0);
        vec4 sum = color;
        for (int i = 0; i < 4 && color.a == 0.0; i++) {
            sum += textureLod(TEXTURE, UV + (vec2(float(i % 2), float(i / 2)) - 0.5) * TEXTURE_PIXEL_SIZE, 0.0);
        }
        COLOR = vec4(sum.rgb / max(sum.a, 1e-4), color.a);
    }
);
/* clang-format on */

_Static_assert(ITEMS_PER_ROW == 16 && ITEM_TEXELS == 9, "the vertex stage finds an item by these numbers");

static gd_rid create_shader(const char *code) {
    gd_rid shader = gd_server_create("shader_create");
    GD_SERVER("shader_set_code", gd_from_rid(shader), gd_string(code));
    return shader;
}

gd_rid resources_shader(reel_render_shader shader, reel_render_blending blending, bool backdrop_is_texture) {
    bool replaces = blending == REEL_BLENDING_REPLACE, reads_backdrop = shader == REEL_SHADER_BLEND;
    gd_rid *made = &shared.shaders[shader][2 * backdrop_is_texture + replaces];
    if (*made) return *made;
    const char *code = "";
    for (uint32_t i = 0; reel_render_shader_code(shader, i); i++) {
        code = gd_format("%s%s\n", code, reel_render_shader_code(shader, i));
    }
    /* Godot binds every declared sampler for each draw call, so only those in use are declared. */
    for (uniform i = UNIFORM_PAGE; i < UNIFORM_TEXTURE_COUNT; i++) {
        if (!strstr(code, uniform_names[i])) continue;
        code = gd_format("uniform sampler2D %s : filter_linear, repeat_disable;\n%s", uniform_names[i], code);
    }
    /* A shader that reads the backdrop is unshaded, since Godot's lights have already acted on that. */
    const char *header = gd_format("shader_type canvas_item; render_mode %s%s; const bool replaces_backdrop = %s;",
                                   replaces ? "blend_disabled" : "blend_premul_alpha",
                                   reads_backdrop ? ", unshaded" : "", replaces && reads_backdrop ? "true" : "false");
    const char *backdrop = !reads_backdrop ? no_backdrop : backdrop_is_texture ? texture_backdrop : screen_backdrop;
    *made = create_shader(
        gd_format("%s\n%s\n%s\n%s%s\n%s", header, declarations, backdrop, code, vertex_stage, fragment_stage));
    return *made;
}

gd_rid resources_copy_material(bool unpremultiply) {
    gd_rid *material = &shared.copy_materials[unpremultiply], *shader = &shared.copy_shaders[unpremultiply];
    if (*material) return *material;
    *shader = create_shader(gd_format("shader_type canvas_item; render_mode blend_disabled, unshaded; %s",
                                      unpremultiply ? unpremultiply_fragment : ""));
    *material = gd_server_create("material_create");
    GD_SERVER("material_set_shader", gd_from_rid(*material), gd_from_rid(*shader));
    return *material;
}

static gd_rid create_mesh(uint32_t count) {
    /* ARRAY_FORMAT_VERTEX, ARRAY_FORMAT_INDEX, ARRAY_FLAG_USE_2D_VERTICES and ARRAY_FLAG_FORMAT_VERSION_2. */
    const int64_t format = 1 | 1 << 12 | 1 << 25 | (int64_t)1 << 35;
    static const uint32_t triangles[6] = {0, 1, 2, 0, 2, 3};
    size_t index_size = 4 * count <= 65536 ? 2 : 4;
    reel_point *vertices = gd_allocate(sizeof(reel_point[4]) * count);
    uint8_t *indices = gd_allocate(6 * index_size * count);
    for (uint32_t i = 0; i < 4 * count; i++) vertices[i] = (reel_point){(float)(i >> 2), (float)(i & 3)};
    for (uint32_t i = 0; i < 6 * count; i++) {
        memcpy(indices + i * index_size, &(uint32_t){i / 6 * 4 + triangles[i % 6]}, index_size); /* Little-endian. */
    }
    gd_var surface = gd_empty(GD_DICTIONARY);
    gd_set(surface, "format", gd_int(format));
    gd_set(surface, "primitive", gd_int(PRIMITIVE_TRIANGLES));
    gd_set(surface, "vertex_data", gd_bytes(vertices, sizeof(reel_point[4]) * count));
    gd_set(surface, "vertex_count", gd_int(4 * (int64_t)count));
    gd_set(surface, "index_data", gd_bytes(indices, 6 * index_size * count));
    gd_set(surface, "index_count", gd_int(6 * (int64_t)count));
    gd_set(surface, "aabb", gd_empty(GD_AABB));
    gd_free(vertices);
    gd_free(indices);
    gd_rid mesh = gd_server_create("mesh_create");
    GD_SERVER("mesh_add_surface", gd_from_rid(mesh), surface);
    return mesh;
}

gd_rid resources_mesh(uint32_t count) {
    uint32_t size = 0;
    while (size + 1 < MESH_SIZES && (uint32_t)SMALLEST_MESH << size < count) size++;
    if (!shared.meshes[size]) shared.meshes[size] = create_mesh(SMALLEST_MESH << size);
    return shared.meshes[size];
}

void resources_set_uniform(gd_rid material, uniform which, gd_var value) {
    gd_text *name = &shared.uniform_names[which];
    if (!name->opaque) gd.string_name_new_with_utf8_chars(name, uniform_names[which]);
    GD_DO(engine.rendering_server, material_set_param, &material, name, &value);
}

void resources_release(void) {
    for (size_t i = 0; i < GD_COUNT(shared.copy_materials); i++) {
        gd_server_free(&shared.copy_materials[i]);
        gd_server_free(&shared.copy_shaders[i]);
    }
    for (size_t i = 0; i < REEL_SHADER_COUNT; i++) {
        for (size_t k = 0; k < GD_COUNT(shared.shaders[i]); k++) gd_server_free(&shared.shaders[i][k]);
    }
    for (size_t i = 0; i < MESH_SIZES; i++) gd_server_free(&shared.meshes[i]);
    for (size_t i = 0; i < UNIFORM_COUNT; i++) gd_destroy(GD_STRING_NAME, &shared.uniform_names[i]);
    for (size_t i = 0; i < SHARED_IMAGE_SIZES; i++) {
        gd_keep(&shared.images[0][i], GD_NULL);
        gd_keep(&shared.images[1][i], GD_NULL);
    }
    memset(&shared, 0, sizeof shared);
}

static gd_var create_image(image_format format, uint32_t width, uint32_t rows) {
    return GD_CALL_STATIC("Image", "create_empty", gd_int(width), gd_int(rows), gd_bool(false), gd_int(format));
}

/* A server without a thread of its own has copied an image when its call returns, so textures of one size can share. */
static void choose_image(data_texture *texture, image_format format, uint32_t width, uint32_t size) {
    gd_var *common = &shared.images[format == IMAGE_RGBA8][size < SHARED_IMAGE_SIZES ? size : 0];
    bool shares = size < SHARED_IMAGE_SIZES && gd_to_bool(gd_call(gd_server(), "is_on_render_thread"));
    if (shares && gd_type_of(*common) == GD_NIL) gd_keep(common, create_image(format, width, 1u << size));
    gd_keep(&texture->image, shares ? *common : create_image(format, width, 1u << size));
    texture->object = gd_to_object(texture->image);
    texture->rows = 1u << size;
}

void data_texture_fill(data_texture *texture, image_format format, uint32_t width, reel_bytes contents) {
    if (contents.size == 0) return;
    size_t row_size = width * (format == IMAGE_RGBA8 ? 4 : sizeof(float[4]));
    if (contents.size > texture->rows * row_size) {
        data_texture_release(texture);
        uint32_t size = 0;
        while (row_size << size < contents.size) size++;
        choose_image(texture, format, width, size);
    }
    memcpy(gd.image_ptrw(texture->object), contents.data, contents.size);
    if (texture->rid) {
        GD_DO(engine.rendering_server, texture_2d_update, &texture->rid, &texture->object, &(int64_t){0});
    } else {
        texture->rid = gd_to_rid(GD_SERVER("texture_2d_create", texture->image));
    }
}

void data_texture_release(data_texture *texture) {
    gd_server_free(&texture->rid);
    gd_keep(&texture->image, GD_NULL);
    *texture = (data_texture){0};
}
