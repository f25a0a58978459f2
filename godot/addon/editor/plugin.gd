## Adds the importer of SWF files and the exporter of bundles. The extension starts it, so it needs no turning on.
@tool
extends EditorPlugin

const Importer := preload("importer.gd")
const Exporter := preload("exporter.gd")

var _importer := Importer.new()
var _exporter := Exporter.new()


# The extension may make it before the editor can add it to the tree.
func _init() -> void:
	var settings := EditorInterface.get_editor_settings()
	if not settings.has_setting(Importer.PROGRAM_SETTING):
		settings.set_setting(Importer.PROGRAM_SETTING, "")
	settings.set_initial_value(Importer.PROGRAM_SETTING, "", false)
	settings.add_property_info(
		{"name": Importer.PROGRAM_SETTING, "type": TYPE_STRING, "hint": PROPERTY_HINT_GLOBAL_FILE}
	)
	add_import_plugin(_importer)
	add_export_plugin(_exporter)


## `godot --headless --import` crashes if it quits while it is still reading its help, as it is when it has just found an
## extension (godotengine/godot#111048). The inspector waits for that help.
func _ready() -> void:
	if DisplayServer.get_name() == "headless":
		var anything := Resource.new()
		EditorInterface.get_inspector().edit(anything)
		EditorInterface.get_inspector().edit(null)


func _exit_tree() -> void:
	remove_export_plugin(_exporter)
	remove_import_plugin(_importer)
