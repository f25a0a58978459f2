## Puts the pages and sounds of each exported `.reel` bundle into the pack as they are. Godot would export only its own
## imports of them, whose pixels depend on import settings.
@tool
extends EditorExportPlugin

var _added: Dictionary[String, bool] = {}


func _get_name() -> String:
	return "reel"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	_added.clear()


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path.get_extension().to_lower() != "reel":
		return
	var movie := ReelMovie.load_from_file(path)
	var files: Dictionary = movie.files if movie else {}
	for name: String in files:
		var file := path.get_base_dir().path_join(name)
		if name and not file in _added:
			_added[file] = true
			add_file(file, files[name], false)
