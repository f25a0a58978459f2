/* Direct calls to the engine's methods that are made for every node in every frame. The rest go by name. */
#ifndef REEL_GODOT_ENGINE_H
#define REEL_GODOT_ENGINE_H

#include "binding/variant.h"

/* Calls X(class, method, hash). The hash is of the signature, from `godot --dump-extension-api`. */
#define GD_ENGINE_METHODS(X) \
    X(CanvasItem, get_canvas_transform, 3814499831) \
    X(CanvasItem, get_clip_children_mode, 3581808349) \
    X(CanvasItem, get_global_transform, 3814499831) \
    X(CanvasItem, get_light_mask, 3905245786) \
    X(CanvasItem, get_material, 5934680) \
    X(CanvasItem, get_modulate, 3444240500) \
    X(CanvasItem, get_self_modulate, 3444240500) \
    X(CanvasItem, get_use_parent_material, 36873697) \
    X(Node, get_process_delta_time, 1740695150) \
    X(Node2D, set_transform, 2761652528) \
    X(Object, has_connections, 2619796661) \
    X(Object, notification, 4023243586) \
    X(RenderingServer, canvas_item_set_copy_to_backbuffer, 2429202503) \
    X(RenderingServer, canvas_item_set_custom_rect, 1333997032) \
    X(RenderingServer, canvas_item_set_material, 395945892) \
    X(RenderingServer, canvas_item_set_self_modulate, 2948539648) \
    X(RenderingServer, canvas_item_set_transform, 1246044741) \
    X(RenderingServer, material_set_param, 3477296213) \
    X(RenderingServer, texture_2d_update, 999539803) \
    X(RenderingServer, viewport_set_update_mode, 3161116010) \
    X(Viewport, get_global_canvas_transform, 3814499831) \
    X(Viewport, get_stretch_transform, 3814499831) \
    X(Viewport, has_transparent_background, 36873697) \
    X(Viewport, is_using_hdr_2d, 36873697)

typedef struct gd_engine {
#define X(class, method, hash) const void *method;
    GD_ENGINE_METHODS(X)
#undef X
    gd_object *rendering_server; /* Found on first use: it is registered after extensions are. */
} gd_engine;

extern gd_engine engine;

/* Fills `engine`. Returns false if this Godot lacks a method. */
bool gd_load_engine(void);

/* Arguments and results are pointers to the types' own forms: uint8_t, int64_t and double for bool, int and float. */
#define GD_DO(object, method, ...) \
    gd.object_method_bind_ptrcall(engine.method, object, (const void *[]){__VA_ARGS__}, NULL)
#define GD_ASK(object, method, result) gd.object_method_bind_ptrcall(engine.method, object, NULL, result)

/* Calls the RenderingServer by name. */
#define GD_SERVER(method, ...) GD_CALL(gd_server(), method, __VA_ARGS__)
gd_var gd_server(void);
gd_rid gd_server_create(const char *method);
/* Frees `*rid`, if it is one, and clears it. */
void gd_server_free(gd_rid *rid);

#endif
