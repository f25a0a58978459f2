## What the nodes draw. It needs a display. run.py has put the CPU renderer's pictures in res://expected.
extends "suite.gd"

const SIZE := Vector2i(400, 320)
const FEET := Vector2(200, 290)
const BACKDROP := Color("66707a")


## A view with the backdrop, or with none.
func view(transparent := false) -> SubViewport:
	var made := SubViewport.new()
	made.size = SIZE
	made.transparent_bg = transparent
	made.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	stage.add_child(made)
	if not transparent:
		var layer := CanvasLayer.new()
		layer.layer = -1
		made.add_child(layer)
		block(layer, Rect2(Vector2.ZERO, SIZE), BACKDROP)
	return made


func block(parent: Node, rect: Rect2, color: Color) -> ColorRect:
	var made := ColorRect.new()
	made.position = rect.position
	made.size = rect.size
	made.color = color
	parent.add_child(made)
	return made


func standing(parent: Node, properties := {}) -> ReelSprite2D:
	return fox(properties.merged({"position": FEET}), parent)


## The very next frame: nothing may come a frame late.
func shot(of: SubViewport) -> Image:
	await RenderingServer.frame_post_draw
	var image := of.get_texture().get_image()
	image.convert(Image.FORMAT_RGBA8)
	await process_frame
	return image


func expected(name: String) -> Image:
	var image := Image.new()
	image.load_png_from_buffer(FileAccess.get_file_as_bytes("res://expected/%s.png" % name))
	image.convert(Image.FORMAT_RGBA8)
	return image


func alike(what: String, actual: Image, wanted: Image, slack := 1.0):
	var error: float = actual.compute_image_metrics(wanted, false).root_mean_squared
	check("%s differs by %.2f" % [what, error], error <= slack)
	var folder := OS.get_environment("REEL_GODOT_PICTURES")
	var both := Image.create_empty(2 * SIZE.x, SIZE.y, false, Image.FORMAT_RGBA8)
	both.blit_rect(actual, Rect2i(Vector2i.ZERO, SIZE), Vector2i.ZERO)
	both.blit_rect(wanted, Rect2i(Vector2i.ZERO, SIZE), Vector2i(SIZE.x, 0))
	both.save_png(folder.path_join("%s-%s.png" % [current, what.validate_filename()]))


func test_poses():
	var on := view()
	var sprite := standing(on, {"animation": "walk", "frame": 5})
	alike("walk", await shot(on), expected("walk"))
	sprite.skin = "crown"
	sprite.smooth = true
	sprite.seek(0.23)
	alike("smooth", await shot(on), expected("smooth"))
	sprite.movie = null
	near("nothing is left", (await shot(on)).get_pixelv(FEET - Vector2(0, 100)), BACKDROP, 0.01)


func test_every_step_is_shown():
	var on := view()
	var sprite := standing(on, {"animation": "walk"})
	var other := view()
	var sought := standing(other, {"animation": "walk"})
	for step in 8:
		sprite.advance(1.0 / 48)
		sought.frame = (step + 1) / 2
		alike("step %d" % step, await shot(on), await shot(other), 0)


## A movie that was just loaded has no frames to share yet, so it shows what a sprite would draw by itself.
func test_shared_frames_look_the_same():
	for changes in [{}, {"frame": 6}, {"skin": "crown"}, {"color_offset": Color.RED}, {"flip_h": true}, {"smooth": true}]:
		var properties: Dictionary = {"animation": "walk", "frame": 5}.merged(changes, true)
		var alone := view()
		standing(alone, {"movie": ReelMovie.load_from_file("res://hero")}.merged(properties))
		var on := view()
		for i in 2:
			standing(on, properties).position.x = -1000
		standing(on, properties)
		alike(str(changes.keys()), await shot(on), await shot(alone), 0)


func texture_bytes() -> int:
	await frames(5)  # Forward+ frees textures a few frames late.
	return RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED)


func test_shared_frames_are_bounded():
	var on := view()
	var movie := ReelMovie.load_from_file("res://hero")
	var before := await texture_bytes()
	var crowd := range(200).map(func(_i): return fox({"movie": movie, "position": Vector2(-1000, 0)}, on))
	standing(on, {"movie": movie})
	var taken := await texture_bytes() - before
	check("a crowd on one frame takes %d bytes" % taken, taken > 0 and taken < 200_000)
	for step in 12:
		for i in crowd.size():
			crowd[i].color_offset = Color((step + 1) / 12.0, i / 2 / 100.0, 0)
		await frames(1)
	taken = await texture_bytes() - before
	check("1,200 frames take %d bytes" % taken, taken > 1_000_000 and taken < 4_500_000)
	alike("a frame in use is kept", await shot(on), expected("idle"))


func test_fades():
	for mode in [ReelSprite2D.FADE_POSE, ReelSprite2D.FADE_DISSOLVE]:
		var on := view()
		var sprite := standing(on, {"animation": "walk"})
		sprite.cross_fade("hit", 0.4, mode)
		sprite.pause()
		sprite.advance(0.2)
		alike("fade %d" % mode, await shot(on), expected("fade%d" % mode))


func test_effects():
	var on := view()
	var sprite := standing(on)
	sprite.animate(FileAccess.get_file_as_string("res://effects.json"))
	sprite.advance(0.02)
	alike("effects", await shot(on), expected("effects"), 1.5)


func test_masks_filters_and_blends():
	for transparent in [false, true]:
		var on := view(transparent)
		fox({"movie": load("res://sampler/animation.reel"), "root_mode": 2, "scale": Vector2(2, 2), "frame": 1}, on)
		var wanted := expected("sampler_alone" if transparent else "sampler")
		wanted.premultiply_alpha()
		alike("transparent %s" % transparent, await shot(on), wanted, 1.5)


## A blend mode reads a copy of the screen, which has to be taken from wherever the sprite ends up.
func test_blends_follow_the_sprite():
	var movie := ReelMovie.load_from_file("res://difference")
	var away := Vector2(900, 0)
	var on := view()
	standing(on, {"movie": movie}).position += away
	await shot(on)
	on.canvas_transform = Transform2D(0, -away)
	alike("under a camera", await shot(on), expected("difference"))
	var second := view()
	second.world_2d = on.world_2d
	second.canvas_transform = on.canvas_transform
	on.canvas_transform = Transform2D(0, Vector2(-300, 0) - away)
	alike("in a split screen", await shot(second), expected("difference"))

	var scrolled := view()
	var parallax := Parallax2D.new()
	parallax.repeat_size = away
	parallax.repeat_times = 3
	scrolled.add_child(parallax)
	standing(parallax, {"movie": movie}).position -= away
	alike("repeated by a parallax layer", await shot(scrolled), expected("difference"))


func test_transforms_and_cameras():
	var on := view()
	var sprite := standing(on, {"animation": "walk", "frame": 5, "flip_h": true})
	var mirrored := expected("walk")
	mirrored.flip_x()
	alike("flip_h", await shot(on), mirrored)
	sprite.flip_h = false
	sprite.rotation = PI
	sprite.position = Vector2(SIZE) - FEET
	mirrored.flip_y()
	alike("turned", await shot(on), mirrored)
	sprite.rotation = 0
	sprite.position = Vector2(1000, 0)
	var camera := Camera2D.new()
	camera.zoom = Vector2(0.5, 0.5)
	camera.position = Vector2(1000, -260)
	on.add_child(camera)
	alike("zoomed out", await shot(on), expected("small"))


func test_a_huge_filtered_picture_is_cut_to_the_screen():
	var on := view()
	var sprite := standing(on, {"scale": Vector2(200, 200), "modulate": Color(1, 1, 1, 0.99)})
	for part in ["body", "hat"]:
		sprite.position = Vector2(SIZE) / 2 - 200 * sprite.get_part_bounds(part).get_center()
		var color := (await shot(on)).get_pixelv(SIZE / 2)
		var plain := expected("idle").get_pixelv(FEET + sprite.get_part_bounds(part).get_center())
		near(part, color, plain, 0.15)


func test_modulate():
	var on := view()
	var parent := Node2D.new()
	on.add_child(parent)
	var sprite := standing(parent)
	var belly := FEET + sprite.get_part_bounds("body").get_center()
	var plain := (await shot(on)).get_pixelv(belly)
	for node in [sprite, parent]:
		node.modulate = Color(0.5, 1, 0)
		near("tinted", (await shot(on)).get_pixelv(belly), plain * node.modulate, 0.01)
		node.modulate = Color(1, 1, 1, 0.5)
		alike("it fades as one picture", await shot(on), expected("half"))
		node.modulate.a = 0
		near("gone", (await shot(on)).get_pixelv(belly), BACKDROP, 0.01)
		node.modulate.a = 1
	sprite.self_modulate = Color(0, 1, 1)
	near("self_modulate", (await shot(on)).get_pixelv(belly), plain * sprite.self_modulate, 0.01)
	sprite.self_modulate = Color.WHITE
	sprite.color_offset = Color.WHITE
	near("a flash", (await shot(on)).get_pixelv(belly), Color.WHITE, 0.01)


func test_order_and_visibility():
	var on := view()
	var parent := Node2D.new()
	on.add_child(parent)
	var sprite := standing(parent)
	var belly := FEET + sprite.get_part_bounds("body").get_center()
	var plain := (await shot(on)).get_pixelv(belly)
	var sibling := block(parent, Rect2(Vector2.ZERO, SIZE), Color.RED)
	near("a later sibling", (await shot(on)).get_pixelv(belly), Color.RED)
	sprite.z_index = 1
	near("z_index", (await shot(on)).get_pixelv(belly), plain)
	sprite.z_index = 0
	parent.y_sort_enabled = true
	near("y-sort", (await shot(on)).get_pixelv(belly), plain)
	sprite.hide()
	sprite.frame = 9
	near("hidden", (await shot(on)).get_pixelv(belly), Color.RED)
	sibling.free()
	sprite.frame = 0
	sprite.show()
	var child := block(sprite, Rect2(-FEET, SIZE), Color.BLUE)
	near("a child", (await shot(on)).get_pixelv(belly), Color.BLUE)
	child.show_behind_parent = true
	near("behind its parent", (await shot(on)).get_pixelv(belly), plain)
	child.free()
	var other := view()
	sprite.reparent(other)
	alike("in another viewport", await shot(other), expected("idle"))


func test_materials_and_clip_children():
	var on := view()
	var sprite := standing(on)
	var belly := FEET + sprite.get_part_bounds("body").get_center()
	sprite.material = CanvasItemMaterial.new()
	alike("a plain material", await shot(on), expected("idle"))
	var shader := Shader.new()
	shader.code = "shader_type canvas_item; void fragment() { COLOR.rgb = vec3(0.0, 1.0, 0.0); }"
	var material := ShaderMaterial.new()
	material.shader = shader
	sprite.material = material
	near("a shader", (await shot(on)).get_pixelv(belly), Color.GREEN)
	sprite.material = null
	alike("none again", await shot(on), expected("idle"))
	sprite.clip_children = CanvasItem.CLIP_CHILDREN_ONLY
	block(sprite, Rect2(-FEET, SIZE), Color.BLUE)
	var image := await shot(on)
	near("inside the clip", image.get_pixelv(belly), Color.BLUE, 0.01)
	near("outside it", image.get_pixel(5, 5), BACKDROP, 0.01)


func test_hdr_2d():
	var on := view()
	on.use_hdr_2d = true
	var sprite := standing(on)
	var belly := FEET + sprite.get_part_bounds("body").get_center()
	block(on, Rect2(0, 0, 4, 4), expected("idle").get_pixelv(belly))
	var image := await shot(on)
	near("as Godot draws that colour", image.get_pixelv(belly), image.get_pixel(1, 1), 0.01)


func test_part_nodes_draw_in_order():
	var on := view()
	var sprite := standing(on)
	var head := FEET + sprite.get_part_bounds("hat").get_center()
	var belly := FEET + sprite.get_part_bounds("body").get_center()
	var plain := await shot(on)
	var node := ReelPart2D.new()
	node.part = "body"
	block(node, Rect2(-500, -500, 1000, 1000), Color.BLUE)
	sprite.add_child(node)
	for case in [
		[ReelPart2D.ORDER_IN_FRONT, Color.BLUE, plain.get_pixelv(head)],
		[ReelPart2D.ORDER_AS_CHILD, Color.BLUE, Color.BLUE],
		[ReelPart2D.ORDER_BEHIND, plain.get_pixelv(belly), plain.get_pixelv(head)],
	]:
		node.draw_order = case[0]
		var image := await shot(on)
		same("order %d" % case[0], [image.get_pixelv(belly), image.get_pixelv(head), image.get_pixel(2, 2)], case.slice(1) + [Color.BLUE])
	sprite.cross_fade("idle", 1, ReelSprite2D.FADE_DISSOLVE)
	sprite.advance(0.01)
	near("in a dissolve", (await shot(on)).get_pixel(2, 2), Color.BLUE, 0.01)
	sprite.stop()
	sprite.set_part_visible("body", false)
	near("it takes a hidden part's place", (await shot(on)).get_pixelv(belly), Color.BLUE, 0.01)
	sprite.clear_overrides()
	node.free()
	alike("without it", await shot(on), plain, 0)


func test_one_draw_call_for_each_node():
	var on := view(true)
	for i in 10:
		standing(on, {"frame": i})
	await shot(on)
	await shot(on)
	same("calls", on.get_render_info(Viewport.RENDER_INFO_TYPE_CANVAS, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME), 10)


func test_nothing_leaks():
	var on := view()
	var used := []
	for round in 3:
		var crowd := Node2D.new()
		on.add_child(crowd)
		var movie := ReelMovie.load_from_file("res://hero")
		for i in 1000:
			var sprite := fox({"movie": movie, "playing": true, "position": Vector2(5000, 0)}, crowd)
			if i % 100 == 0:
				sprite.add_child(ReelPart2D.new())
				sprite.get_child(0).part = "hand"
				sprite.cross_fade("hit", 1, ReelSprite2D.FADE_DISSOLVE)
				sprite.animate("shake")
		await frames(2)
		crowd.free()
		movie = null
		await frames(5)
		used.append([
			Performance.get_monitor(Performance.OBJECT_COUNT),
			Performance.get_monitor(Performance.RENDER_TEXTURE_MEM_USED),
			OS.get_static_memory_usage(),
		])
	same("objects and texture memory", used[2].slice(0, 2), used[1].slice(0, 2))
	near("memory", used[2][2], used[1][2], 15000)  # Less than the least that can leak from each node.
