## Adds the importer of SWF files and the exporter of bundles. The extension starts it, so it needs no turning on.
@tool
extends EditorPlugin

const Importer := preload("importer.gd")
const Exporter := preload("exporter.gd")

var _importer := Importer.new()
var _exporter := Exporter.new()


# Not in _enter_tree(): in a new project, the editor chooses what to import before it adds plug-ins to the tree.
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


## Works around godotengine/godot#111048: after finding a new extension, `godot --headless --import` crashes if it quits
## before the class help has loaded. Showing any object in the inspector makes it wait for that.
func _ready() -> void:
	if DisplayServer.get_name() == "headless":
		var anything := Resource.new()
		EditorInterface.get_inspector().edit(anything)
		EditorInterface.get_inspector().edit(null)


func _exit_tree() -> void:
	remove_export_plugin(_exporter)
	remove_import_plugin(_importer)
