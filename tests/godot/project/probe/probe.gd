## Reports on the demo as the editor shows it, takes screenshots, and quits.
@tool
extends EditorPlugin


func _enter_tree():
	while not EditorInterface.get_edited_scene_root() or EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	var hero: ReelSprite2D = EditorInterface.get_edited_scene_root().get_node("Hero")
	EditorInterface.set_main_screen_editor("2D")
	EditorInterface.get_selection().add_node(hero)
	var report := {}
	var first := await _canvas()
	await get_tree().create_timer(0.4).timeout
	report.preview_moves = first != await _canvas()
	hero.playing = false
	hero.frame = 0
	await _screenshot("editor")

	first = await _canvas()
	var settings := ConfigFile.new()
	settings.load("res://hero.swf.import")
	settings.set_value("params", "scale", 0.2)
	settings.save("res://hero.swf.import")
	EditorInterface.get_resource_filesystem().reimport_files(["res://hero.swf"])
	report.reimport_shows = first != await _canvas() and hero.get_rect().has_area()

	var script_editor := EditorInterface.get_script_editor()
	EditorInterface.set_main_screen_editor("Script")
	script_editor.goto_help("class_name:ReelSprite2D")
	await _screenshot("help")
	var pages := script_editor.find_children("", "RichTextLabel", true, false)
	report.has_help = pages.any(func(page): return "it is a smooth restart" in page.get_parsed_text())
	print("PROBE ", JSON.stringify(report))
	get_tree().quit()


func _settle():
	for i in 4:
		EditorInterface.get_base_control().queue_redraw()
		await RenderingServer.frame_post_draw
		await get_tree().process_frame


func _canvas() -> PackedByteArray:
	await _settle()
	return EditorInterface.get_editor_viewport_2d().get_texture().get_image().get_data()


func _screenshot(name: String):
	await _settle()
	var folder := OS.get_environment("REEL_GODOT_PICTURES")
	get_viewport().get_texture().get_image().save_png(folder.path_join(name + ".png"))
