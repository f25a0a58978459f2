/* Looks up the engine's methods that are called directly. */
#include "binding/engine.h"

gd_engine engine;

bool gd_load_engine(void) {
#define X(class, method, hash) \
    engine.method = gd.classdb_get_method_bind(gd_raw_name(#class), gd_raw_name(#method), hash); \
    if (!engine.method) return false;
    GD_ENGINE_METHODS(X)
#undef X
    return true;
}

gd_var gd_server(void) {
    if (!engine.rendering_server) engine.rendering_server = gd_to_object(gd_singleton("RenderingServer"));
    return gd_from_object(engine.rendering_server);
}

gd_rid gd_server_create(const char *method) {
    return gd_to_rid(gd_call(gd_server(), method));
}

void gd_server_free(gd_rid *rid) {
    if (*rid) GD_SERVER("free_rid", gd_from_rid(*rid));
    *rid = 0;
}
