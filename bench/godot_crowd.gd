## Times a crowd of walking foxes, out of phase, at 60 frames a second. It counts the main thread's CPU time for whole
## frames, with Godot's culling and its calls to the driver. The user argument is how many frames make a round.
extends SceneTree

const COUNT := 1000
const ROUNDS := 5

var movie: ReelMovie = load("res://hero/animation.reel")


func _initialize() -> void:
	await process_frame
	var times := {}
	for smooth: bool in [false, true]:
		var way := "smooth" if smooth else "stepping"
		var rig := _rig(smooth)
		times["sprites " + way] = await _measure(_rigged_fox.bind(rig))
		times["reel " + way] = await _measure(_reel_fox.bind(smooth))
	print("TIMES ", JSON.stringify(times))
	quit()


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


func _measure(make: Callable) -> float:
	var crowd := Node2D.new()
	crowd.scale = Vector2(0.1, 0.1)
	root.add_child(crowd)
	for i in COUNT:
		var fox: Node2D = make.call(crowd, fmod(i * 0.618, 1))
		fox.position = Vector2(i % 40 + 1, floori(i / 40.0) + 1) * 240
	var frames := int(OS.get_cmdline_user_args()[0])
	var best := INF
	for round in ROUNDS:
		var start := _cpu_ms()
		for frame in frames:
			await process_frame
			if DisplayServer.get_name() == "headless":
				RenderingServer.force_draw(false)  # Without a window, Godot would leave the drawing out.
		best = minf(best, (_cpu_ms() - start) / frames)
	crowd.free()
	return best


func _cpu_ms() -> float:
	OS.delay_usec(1)  # Linux brings the count up to date when the thread sleeps.
	return FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line().get_slice(" ", 0).to_int() / 1e6
