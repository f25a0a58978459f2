/* The entry point: registers the classes, the loader of `.reel` files and the editor's plug-in. */
#include "binding/help.h"
#include "sprite/sprite.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

enum { CONNECT_ONE_SHOT = 4 };

static const char editor_script[] = "res://addons/reel/editor/plugin.gd";

static gd_var script_plugin;

/* The importer and the exporter are GDScript. Starting them from here spares users a plug-in to turn on. */
static void start_script(void) {
    if (gd_to_object(script_plugin)) return;
    gd_var script = GD_CALL(gd_singleton("ResourceLoader"), "load", gd_string(editor_script));
    if (gd_to_object(script)) gd_keep(&script_plugin, gd_call(script, "new"));
}

static void notify_plugin(void *self, int what) {
    if (what != GD_ENTER_TREE) return;
    start_script();
    if (gd_to_object(script_plugin)) GD_CALL(gd_self(self), "add_child", script_plugin);
}

static const gd_class plugin_class = {
    .name = "ReelEditorPlugin",
    .parent = "EditorPlugin",
    .size = sizeof(gd_instance),
    .notify = notify_plugin,
};

static const gd_class *const classes[] = {&movie_class, &movie_loader_class, &sprite_class, &part_class};
static gd_get_function find_function;
static gd_var loader;
static bool started;

static void initialize(void *user, int32_t level) {
    (void)user;
    gd_temporary *scope = gd_begin_scope();
    if (level == GD_LEVEL_SCENE) {
        started = gd_load_engine();
        if (!started) gd_error("reel: this version of Godot is not supported; 4.6 is");
        for (size_t i = 0; started && i < GD_COUNT(classes); i++) gd_register(classes[i]);
        if (started) gd_keep(&loader, gd_new(movie_loader_class.name));
        if (started) GD_CALL(gd_singleton("ResourceLoader"), "add_resource_format_loader", loader);
    } else if (level == GD_LEVEL_EDITOR && started) {
        gd.editor_help_load_xml_from_utf8_chars =
            (void (*)(const char *))find_function("editor_help_load_xml_from_utf8_chars");
        for (size_t i = 0; i < GD_COUNT(classes); i++) gd_add_help(classes[i]);
        gd_register(&plugin_class);
        gd.editor_add_plugin(gd_raw_name(plugin_class.name));
        /* In a project that is opened for the first time, the editor adds the plug-in only after it has decided which
         * files to import. */
        if (gd_to_object(gd_call(gd_singleton("Engine"), "get_main_loop"))) {
            GD_CALL(gd_singleton("GDExtensionManager"), "connect", gd_name("extension_loaded"),
                    gd_callable(start_script), gd_int(CONNECT_ONE_SHOT));
        }
    }
    gd_end_scope(scope);
}

static void deinitialize(void *user, int32_t level) {
    (void)user;
    gd_temporary *scope = gd_begin_scope();
    if (level == GD_LEVEL_EDITOR && started) {
        gd.editor_remove_plugin(gd_raw_name(plugin_class.name));
        gd_unregister(&plugin_class);
    } else if (level == GD_LEVEL_SCENE && started) {
        GD_CALL(gd_singleton("ResourceLoader"), "remove_resource_format_loader", loader);
        gd_keep(&loader, GD_NULL);
        pictures_release();
        clocks_release();
        for (size_t i = GD_COUNT(classes); i-- > 0;) gd_unregister(classes[i]);
    }
    gd_end_scope(scope);
}

EXPORTED uint8_t reel_godot_init(gd_get_function get_function, void *library, gd_initialization *initialization);

uint8_t reel_godot_init(gd_get_function get_function, void *library, gd_initialization *initialization) {
    find_function = get_function;
    *initialization = (gd_initialization){GD_LEVEL_SCENE, NULL, initialize, deinitialize};
    return gd_load_interface(get_function, library);
}
