## Imports a SWF as a ReelMovie, by running `reel convert`. The resource holds the whole bundle.
@tool
extends EditorImportPlugin

## In the editor's settings, since where a program is differs from one machine to the next.
const PROGRAM_SETTING := "filesystem/import/reel/program"
const MISSING := (
	"%s: importing a SWF needs the reel program, which %s. Install it from reel's packages, or with `make install` in"
	+ " its source. Then put it on the PATH, or set Editor Settings > FileSystem > Import > Reel > Program, and reimport."
)

## The options that are flags of the same name.
const FLAGS: Dictionary[String, String] = {
	"bake": "--bake", "prune": "--prune", "whole_movie": "--whole-movie", "no_scripts": "--no-scripts"
}


func _get_importer_name() -> String:
	return "reel.swf"


func _get_visible_name() -> String:
	return "ReelMovie"


func _get_recognized_extensions() -> PackedStringArray:
	return ["swf"]


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "ReelMovie"


func _get_preset_count() -> int:
	return 0


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	var options: Array[Dictionary] = [
		{
			"name": "scale",
			"default_value": 1.0,
			"property_hint": PROPERTY_HINT_RANGE,
			"hint_string": "0.1,8,0.05,or_greater",
		},
		{
			"name": "anchor",
			"default_value": "",
			"property_hint": PROPERTY_HINT_ENUM_SUGGESTION,
			"hint_string": "bottom-center,center",
		},
	]
	for flag: String in FLAGS:
		options.append({"name": flag, "default_value": false})
	options.append({"name": "symbol", "default_value": ""})
	return options


func _import(
	source: String, save_path: String, options: Dictionary, _variants: Array[String], _made: Array[String]
) -> Error:
	var chosen: String = EditorInterface.get_editor_settings().get_setting(PROGRAM_SETTING)
	var program := chosen if chosen else _search_path()
	if not FileAccess.file_exists(program):
		push_error(MISSING % [source, "is not at " + chosen if chosen else "is not on the PATH"])
		return ERR_CANT_FORK

	var scratch := DirAccess.create_temp("reel")  # It is deleted with this variable.
	if not scratch:
		return DirAccess.get_open_error()
	var bundle := scratch.get_current_dir().path_join("bundle")
	var arguments: PackedStringArray = ["convert", ProjectSettings.globalize_path(source), "-o", bundle, "--binary"]
	arguments.append("--scale=%s" % options.scale)
	for option: String in ["anchor", "symbol"]:
		if options[option]:
			arguments.append("--%s=%s" % [option, options[option]])
	for flag: String in FLAGS:
		if options[flag]:
			arguments.append(FLAGS[flag])
	if not _run(program, arguments, source):
		return ERR_FILE_CORRUPT
	var movie := ReelMovie.load_from_file(bundle)
	if not movie:
		return ERR_FILE_CORRUPT
	return ResourceSaver.save(movie, save_path + ".res", ResourceSaver.FLAG_COMPRESS)


static func _search_path() -> String:
	var on_windows := OS.get_name() == "Windows"
	for folder in OS.get_environment("PATH").split(";" if on_windows else ":", false):
		var program := folder.path_join("reel.exe" if on_windows else "reel")
		if FileAccess.file_exists(program):
			return program
	return ""


## Passes on what the program says on its standard error. OS.execute() would hand the file's name to a shell.
static func _run(program: String, arguments: PackedStringArray, source: String) -> bool:
	var process := OS.execute_with_pipe(program, arguments, false)
	if process.is_empty():
		push_error(MISSING % [source, "could not be started at " + program])
		return false
	var summary: FileAccess = process.stdio
	var messages: FileAccess = process.stderr
	var said := PackedByteArray()
	var running := true
	while running:
		OS.delay_msec(10)
		running = OS.is_process_running(process.pid)
		summary.get_buffer(summary.get_length())
		said.append_array(messages.get_buffer(messages.get_length()))

	var text := said.get_string_from_utf8().strip_edges().replace(ProjectSettings.globalize_path(source), source)
	var status := OS.get_process_exit_code(process.pid)
	if status != 0:
		push_error(text if source in text else "%s: %s ended with %d. %s" % [source, program, status, text])
	elif text:
		push_warning(text)
	return status == 0
