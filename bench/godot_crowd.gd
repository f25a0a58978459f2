## Times crowds that are out of phase, at 60 frames a second, by the main thread's CPU time. The user arguments are
## bundles to time besides the fox.
extends SceneTree

const FOXES := 1000
const CHARACTERS := 50
const ROUNDS := 5
const FRAMES := 30

var movie: ReelMovie = load("res://hero/animation.reel")


func _initialize() -> void:
	await process_frame
	var results := {}
	for smooth: bool in [false, true]:
		var way := "smooth" if smooth else "stepping"
		results["rig " + way] = await _measure(_rigged_fox.bind(_rig(smooth)), FOXES, 0.1)
		results["reel " + way] = await _measure(_reel_fox.bind(smooth), FOXES, 0.1)
	results["unbatched"] = await _measure(_unbatched_sprite, FOXES, 0.1)
	for bundle in OS.get_cmdline_user_args():
		results[bundle] = await _measure(_character.bind(ReelMovie.load_from_file("res://" + bundle)), CHARACTERS, 1)
	print("RESULTS ", JSON.stringify(results))
	quit()


## The least that a draw call for each node can cost: a still Sprite2D with a texture of its own.
func _unbatched_sprite(parent: Node, _time: float) -> Node2D:
	var sprite := Sprite2D.new()
	sprite.texture = ImageTexture.create_from_image(Image.create_empty(4, 4, false, Image.FORMAT_RGBA8))
	parent.add_child(sprite)
	return sprite


func _character(parent: Node, time: float, its_movie: ReelMovie) -> Node2D:
	var sprite := ReelSprite2D.new()
	sprite.movie = its_movie
	sprite.seek(time)
	parent.add_child(sprite)
	return sprite


func _reel_fox(parent: Node, time: float, smooth: bool) -> Node2D:
	var fox := ReelSprite2D.new()
	fox.movie = movie
	fox.smooth = smooth
	fox.play("walk")
	fox.seek(time)
	parent.add_child(fox)
	return fox


func _rigged_fox(parent: Node, time: float, rig: PackedScene) -> Node2D:
	var fox: Node2D = rig.instantiate()
	parent.add_child(fox)
	var player: AnimationPlayer = fox.get_node("Player")
	player.play("walk")
	player.seek(time, true)
	return fox


## The walk as a cut-out rig: a Sprite2D for each shape, with a track for each of its position, rotation and scale that
## changes. With `smooth` the tracks interpolate; otherwise they are set once for each of the movie's frames.
func _rig(smooth: bool) -> PackedScene:
	var model := _reel_fox(root, 0, false) as ReelSprite2D
	var page := Image.new()
	page.load_png_from_buffer(movie.files["atlas-0.png"])
	var texture := ImageTexture.create_from_image(page)
	var fox := Node2D.new()
	var walk := Animation.new()
	walk.length = model.get_length()
	walk.loop_mode = Animation.LOOP_LINEAR
	for path in _shape_paths(model, ""):
		var sprite := Sprite2D.new()
		sprite.name = "Part%d" % fox.get_child_count()
		sprite.texture = texture
		sprite.region_enabled = true
		sprite.region_rect = Rect2(Vector2.ZERO, model.get_part_bounds(path).size)
		sprite.transform = model.get_part_transform(path)
		fox.add_child(sprite)
		sprite.owner = fox
		var poses: Array[Transform2D] = []
		for frame in movie.get_frame_count("walk"):
			model.frame = frame
			poses.append(model.get_part_transform(path))
		model.frame = 0
		_add_track(walk, sprite.name + ":position", poses.map(func(t: Transform2D) -> Vector2: return t.origin), smooth)
		_add_track(walk, sprite.name + ":rotation", poses.map(func(t: Transform2D) -> float: return t.get_rotation()), smooth)
		_add_track(walk, sprite.name + ":scale", poses.map(func(t: Transform2D) -> Vector2: return t.get_scale()), smooth)
	model.free()
	print("%d parts, %d tracks" % [fox.get_child_count(), walk.get_track_count()])

	var library := AnimationLibrary.new()
	library.add_animation("walk", walk)
	var player := AnimationPlayer.new()
	player.name = "Player"
	player.add_animation_library("", library)
	fox.add_child(player)
	player.owner = fox
	var scene := PackedScene.new()
	scene.pack(fox)
	fox.free()
	return scene


## The paths, by depth, of the instances under `parent` that hold no others.
func _shape_paths(model: ReelSprite2D, parent: String) -> Array[String]:
	var paths: Array[String] = []
	for depth in range(1, 32):
		var path := "%s/#%d" % [parent, depth]
		if model.has_part(path):
			var inside := _shape_paths(model, path)
			paths.append_array(inside if inside else [path] as Array[String])
	return paths


func _add_track(walk: Animation, path: String, values: Array, smooth: bool) -> void:
	var first: Variant = values[0]
	if values.all(func(v: Variant) -> bool: return v.is_equal_approx(first) if v is Vector2 else is_equal_approx(v, first)):
		return
	var track := walk.add_track(Animation.TYPE_VALUE)
	walk.track_set_path(track, path)
	walk.value_track_set_update_mode(track, Animation.UPDATE_CONTINUOUS if smooth else Animation.UPDATE_DISCRETE)
	for frame in values.size():
		walk.track_insert_key(track, frame / movie.get_frame_rate(), values[frame])


## Gives the fastest round's milliseconds a frame, the mean number of draw calls, and the megabytes of textures.
func _measure(make: Callable, count: int, size: float) -> Dictionary:
	var crowd := Node2D.new()
	root.add_child(crowd)
	for i in count:
		var member: Node2D = make.call(crowd, fmod(i * 0.618, 1))
		member.scale = Vector2(size, size)
		member.position = Vector2(i % 40 + 1, floori(i / 40.0) + 1) * 18
	var best := INF
	var calls := 0.0
	for round in ROUNDS:
		var start := _cpu_ms()
		for frame in FRAMES:
			await process_frame
			if DisplayServer.get_name() == "headless":
				RenderingServer.force_draw(false)  # Otherwise the sprites would never be asked for their pictures.
			calls += Performance.get_monitor(Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME)
		best = minf(best, (_cpu_ms() - start) / FRAMES)
	var bytes := Performance.get_monitor(Performance.RENDER_TEXTURE_MEM_USED)
	crowd.free()
	return {"ms": best, "calls": calls / ROUNDS / FRAMES, "mb": bytes / 1e6}


func _cpu_ms() -> float:
	OS.delay_usec(1)  # Linux brings the count up to date when the thread sleeps.
	return FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line().get_slice(" ", 0).to_int() / 1e6
