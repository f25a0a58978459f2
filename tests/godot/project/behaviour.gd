## What scripts see of the classes. It needs no display. Godot runs it at a fixed 60 frames a second.
extends "suite.gd"

const MACHINE := {
	"parameters": [{"name": "speed", "type": "number"}, {"name": "hurt", "type": "trigger"}],
	"clips": {"idle": {"animation": "idle"}, "walk": {"animation": "walk"}, "hit": {"animation": "hit"}},
	"layers": [{
		"name": "body",
		"default_state": "rest",
		"states": [
			{"name": "rest", "clip": "idle",
				"transitions": [{"to": "go", "conditions": [{"parameter": "speed", "op": ">", "value": 0}]}]},
			{"name": "go", "clip": "walk"},
			{"name": "flinch", "clip": "hit", "wrap": "once", "events": [{"time": 100, "name": "cry", "data": "loud"}]},
		],
		"any_state": [{"to": "flinch", "conditions": [{"parameter": "hurt"}]}],
	}],
}
const RIGHT_100 := {"version": 2, "keyframes": [{"time": 100, "position": {"x": 100}}]}


func test_movie():
	var movie: ReelMovie = load("res://hero/animation.reel")
	same("names", movie.get_animation_names().slice(0, 3), PackedStringArray(["idle", "walk", "hit"]))
	same("frames", movie.get_frame_count("hit"), 16)
	near("length", movie.get_animation_length("idle"), 2.0)
	same("skins", movie.get_skin_names(), PackedStringArray(["crown", "leaf", "party"]))
	same("a copy's rate", movie.duplicate().get_frame_rate(), 24.0)
	for form in ["json", "webp", "json/animation.json"]:
		check(form, ReelMovie.load_from_file("res://forms/" + form).has_animation("walk"))


func test_it_plays_at_once():
	var sprite := ReelSprite2D.new()
	sprite.movie = load("res://hero/animation.reel")
	stage.add_child(sprite)
	same("animation", sprite.animation, &"idle")
	await frames(31)
	near("time", sprite.get_time(), 0.5, 0.02)
	same("frame", sprite.frame, 12)


func test_properties_in_any_order():
	var sprite := ReelSprite2D.new()
	sprite.animation = "walk"
	sprite.frame = 7
	sprite.skin = "crown"
	sprite.playing = false
	sprite.movie = load("res://hero/animation.reel")
	stage.add_child(sprite)
	same("rect", sprite.get_rect(), fox({"skin": "crown", "animation": "walk", "frame": 7}).get_rect())
	var scene := PackedScene.new()
	scene.pack(sprite)
	var copy: ReelSprite2D = scene.instantiate()
	stage.add_child(copy)
	same("a scene's copy", [copy.animation, copy.frame, copy.playing, copy.get_rect()], [&"walk", 7, false, sprite.get_rect()])


func test_drop_down():
	for property in fox().get_property_list():
		if property.name == "animation":
			same("hint", property.hint, PROPERTY_HINT_ENUM)
			check(property.hint_string, property.hint_string.begins_with("idle,walk,hit"))


func test_play_pause_and_stop():
	var sprite := fox()
	var changes := listen(sprite, "animation_changed")
	sprite.play("walk")
	sprite.advance(0.5)
	sprite.play("walk")
	same("playing it again keeps the frame", sprite.frame, 12)
	sprite.pause()
	await frames(5)
	same("paused", [sprite.frame, sprite.is_playing()], [12, false])
	sprite.stop()
	same("stopped", sprite.frame, 0)
	sprite.speed_scale = 2
	sprite.play("", 0.25)
	sprite.advance(0.5)
	same("at half speed", sprite.frame, 6)
	sprite.speed_scale = 1
	sprite.play_backwards("hit")
	sprite.advance(0.1)
	same("backwards", sprite.frame, 13)
	same("changes", changes.size(), 2)


func test_loops_and_finishing():
	var sprite := fox({"animation": "walk"})
	var loops := listen(sprite, "animation_looped")
	var ends := listen(sprite, "animation_finished")
	var events := listen(sprite, "animation_event")
	sprite.advance(2.01)
	same("loops and ends", [loops.size(), ends.size()], [2, 0])
	check("steps in %s" % [events], events.count(&"step") >= 4)
	sprite.loop = false
	sprite.play("hit")
	await frames(60)
	same("finished", [ends.size(), sprite.playing, sprite.frame], [1, false, 15])
	sprite.loop = true
	await frames(2)
	check("turning loop on does not start it", not sprite.playing)
	sprite.loop = false
	sprite.play()
	same("it starts again", [sprite.playing, sprite.frame], [true, 0])
	sprite.advance(0.6)
	sprite.cross_fade("idle", 0.5)
	sprite.advance(0.3)
	same("a fading track's end is not the current one's", ends.size(), 1)


func test_queue():
	var sprite := fox({"loop": false})
	sprite.play("hit")
	sprite.queue("walk", 0.1)
	sprite.advance(0.6)
	same("before", sprite.animation, &"hit")
	sprite.advance(0.2)
	same("after", [sprite.animation, sprite.playing], [&"walk", true])


func test_seek_and_frame():
	var played := fox({"animation": "walk"})
	played.advance(2.3)
	var sought := fox({"animation": "walk"})
	var events := listen(sought, "animation_event")
	var changes := listen(sought, "frame_changed")
	sought.seek(2.3)
	same("seek", [sought.frame, sought.get_rect()], [7, played.get_rect()])
	sought.frame = 55
	same("past the end", [sought.frame, sought.get_rect()], [55, played.get_rect()])
	same("signals", [events.size(), changes.size()], [0, 2])


func test_animation_player_keys_the_frame():
	var sprite := fox({"animation": "walk", "name": "Fox"})
	var animation := Animation.new()
	animation.track_set_path(animation.add_track(Animation.TYPE_VALUE), "Fox:frame")
	animation.track_insert_key(0, 0, 0)
	animation.track_insert_key(0, 1, 20)
	var library := AnimationLibrary.new()
	library.add_animation("a", animation)
	var player := AnimationPlayer.new()
	player.add_animation_library("", library)
	stage.add_child(player)
	player.play("a")
	player.seek(0.5, true)
	same("pose", [sprite.frame, sprite.get_rect()], [10, fox({"animation": "walk", "frame": 10}).get_rect()])


func test_pausing_the_tree():
	var sprite := fox({"playing": true})
	var always := fox({"playing": true, "process_mode": Node.PROCESS_MODE_ALWAYS})
	always.set_process(false)
	paused = true
	await frames(10)
	paused = false
	same("paused", sprite.frame, 0)
	check("always", always.frame > 0)


func test_animate():
	var sprite := fox()
	var ends := listen(sprite, "keyframes_finished")
	var start := sprite.get_part_transform("head").origin
	sprite.animate(RIGHT_100)
	sprite.animate(JSON.stringify(RIGHT_100), true)
	await frames(10)
	near("right 100 twice, while paused", sprite.get_part_transform("head").origin, start + Vector2(200, 0), 0.01)
	same("frame and ends", [sprite.frame, ends.size()], [0, 1])
	sprite.clear_keyframes()
	near("cleared", sprite.get_part_transform("head").origin, start)
	sprite.animate("shake")
	await frames(8)
	check("a built-in", sprite.get_part_transform("head").origin != start)


func test_save_and_restore():
	var sprite := fox({"animation": "walk"})
	sprite.advance(0.3)
	sprite.cross_fade("hit", 0.4)
	sprite.animate("shake")
	sprite.advance(0.1)
	var saved := sprite.save_state()
	var other := fox()
	check("restored", other.restore_state(saved))
	same("animation", other.animation, &"hit")
	for each in [sprite, other]:
		each.advance(0.1)
	same("in mid-fade", other.get_part_transform("hand"), sprite.get_part_transform("hand"))
	check("refused", not other.restore_state(saved.slice(0, 20)))
	one_error("saved state")


func test_controller():
	var file := FileAccess.open("user://machine.json", FileAccess.WRITE)
	file.store_string(JSON.stringify(MACHINE))
	file.close()
	for source in ["user://machine.json", MACHINE, load("user://machine.json")]:
		var sprite := fox({"controller": source})
		var entered := listen(sprite, "state_entered")
		var data := []
		sprite.animation_event.connect(func(name, details): data.append([name, details.data, details.role]))
		same("first", sprite.animation, &"rest")
		sprite.set_parameter("speed", 2)
		sprite.advance(0)
		sprite.trigger("hurt")
		sprite.advance(0.2)
		same("states", entered, [&"rest", &"go", &"flinch"])
		same("speed", sprite.get_parameter("speed"), 2.0)
		check("event in %s" % [data], [&"cry", "loud", "current"] in data)
		sprite.set_layer_speed("body", 0)
		sprite.advance(1)
		near("a hit-stop", sprite.get_time(), 0.2)


func test_parts_and_hits():
	var sprite := fox()
	var head := sprite.get_part_bounds("head")
	check("the head is in the whole", head.has_area() and sprite.get_rect().grow(0.01).encloses(head))
	var eye := sprite.get_part_bounds("hat").get_center()
	same("hits", [sprite.hit_test(eye), sprite.get_part_at(eye), sprite.hit_test(Vector2(500, 0))], [true, "hat", false])
	sprite.flip_h = true
	near("flipped", sprite.get_part_bounds("head").end.x, -head.position.x)
	same("a flipped hit", sprite.get_part_at(eye * Vector2(-1, 1)), "hat")
	sprite.flip_h = false
	sprite.set_part_visible("head", false)
	sprite.skin = "party"
	check("hidden, through a change of skin", not sprite.hit_test(eye))
	sprite.clear_overrides("head")
	sprite.skin = ""
	same("as at first", sprite.get_part_bounds("head"), head)
	sprite.set_part_transform("head", Transform2D(0, Vector2(0, -50)))
	near("moved", sprite.get_part_bounds("head").position.y, head.position.y - 50, 2)
	sprite.clear_overrides()
	sprite.animate(RIGHT_100)
	sprite.advance(0.1)
	sprite.frame = 0
	near("bounds after keyframes", sprite.get_part_bounds("head").position.x, head.position.x + 100, 0.01)
	same("a hit after keyframes", sprite.get_part_at(eye + Vector2(100, 0)), "hat")


func test_root_mode():
	var rects := [0, 1, 2].map(func(mode): return fox({"root_mode": mode}).get_rect())
	check("the stage's origin differs", rects[2].position != rects[0].position)
	var sprite := fox({"animation": "walk", "frame": 5})
	sprite.root_mode = ReelSprite2D.ROOT_KEEP
	same("it keeps its place", [sprite.animation, sprite.frame], [&"walk", 5])


func test_part_node_follows():
	var sprite := fox({"animation": "walk", "flip_h": true, "position": Vector2(10, 20)})
	var hand := ReelPart2D.new()
	hand.part = "near_arm/hand"
	sprite.add_child(hand)
	var start := hand.transform
	sprite.cross_fade("hit", 0.5)
	await frames(12)
	check("it moved", hand.is_following() and hand.transform != start)
	check("to the part", hand.transform.is_equal_approx(sprite.get_part_transform("near_arm/hand")))
	sprite.movie = null
	check("nothing to follow", not hand.is_following())


func test_sounds():
	var sprite := fox({"movie": load("res://beeper/animation.reel"), "loop": false})
	var started := listen(sprite, "sound_started")
	var stopped := listen(sprite, "sound_stopped")
	var events := listen(sprite, "animation_event")
	sprite.advance(0.01)
	var players := sprite.get_children(true)
	same("started", [started.size(), players.size()], [1, 1])
	check("it plays", players[0].playing and players[0].stream is AudioStreamWAV)
	sprite.advance(1)
	same("stopped", [started.size(), stopped, events, players[0].playing], [1, started, [], false])
	sprite.play_sounds = false
	sprite.play()
	sprite.advance(0.01)
	same("muted", [started.size(), players[0].playing], [2, false])


func test_sounds_by_name():
	var movie: ReelMovie = load("res://beeper/animation.reel")
	same("names", movie.get_sound_names(), PackedStringArray(["1"]))
	near("length", movie.get_sound("1").get_length(), 1.0)
	same("an unknown name", movie.get_sound("nope"), null)
	one_error("nope")


func test_a_repeated_sound_has_no_gap():
	var sprite := fox({"movie": load("res://beeper/animation.reel")})
	sprite.advance(0.01)
	var player: AudioStreamPlayer2D = sprite.get_child(0, true)
	var playback := player.stream.instantiate_playback()
	playback.start(0.9)
	var mixed := playback.mix_audio(1, int(0.2 * AudioServer.get_mix_rate()))
	check("it sounds past its end", playback.is_playing() and Array(mixed.slice(-16)).any(func(s): return s.x > 0.05))
	await frames(110)
	check("its second time", player.playing)
	await frames(20)
	check("no third time", not player.playing)


func test_a_streamed_sound_follows_the_playhead():
	var sprite := fox({"movie": load("res://singer/animation.reel"), "playing": true})
	await frames(3)
	var player: AudioStreamPlayer2D = sprite.get_child(0, true)
	sprite.pause()
	await frames(90)
	check("paused", player.stream_paused)
	sprite.play()
	await frames(2)
	check("resumed", player.playing and not player.stream_paused)
	sprite.play("rest")
	await frames(2)
	check("another animation stops it", not player.playing)


func test_sleeping_between_frames_changes_nothing():
	for speed in [1.0, 0.37, -1.3]:
		var playing := fox({"animation": "walk", "playing": true, "speed_scale": speed})
		var stepped := fox({"animation": "walk", "speed_scale": speed})
		var heard := [listen(playing, "frame_changed"), listen(stepped, "frame_changed")]
		var hands := [ReelPart2D.new(), ReelPart2D.new()]
		for i in 2:
			hands[i].part = "hand"
			[playing, stepped][i].add_child(hands[i])
		var differences := 0
		for i in 100:
			await process_frame
			stepped.advance(1.0 / 60)
			differences += int(heard[0].size() != heard[1].size() or hands[0].position != hands[1].position)
		same("frames that differ at speed %s" % speed, differences, 0)
		near("time", playing.get_time(), stepped.get_time())


func test_bad_names():
	var sprite := fox({"animation": "walk", "playing": true})
	var part := ReelPart2D.new()
	sprite.add_child(part)
	for action in [
		func(): sprite.play("nope"),
		func(): sprite.cross_fade("nope"),
		func(): sprite.queue("nope"),
		func(): sprite.animation = "nope",
		func(): sprite.skin = "nope",
		func(): sprite.animate("nope"),
		func(): sprite.animate("res://nope.json"),
		func(): sprite.trigger("nope"),
		func(): sprite.set_parameter("nope", 1),
		func(): sprite.set_part_visible("nope", false),
		func(): sprite.get_part_bounds("nope"),
		func(): part.part = "nope",
	]:
		action.call()
		await frames(2)
		one_error("nope")
	same("it plays on", [sprite.animation, sprite.playing], [&"walk", true])
	part.free()
	sprite.controller = "res://nope.json"
	await frames(2)
	one_error("nope.json")
	check("a warning", "nope.json" in sprite.get_warnings()[0])
	sprite.controller = ""
	same("no warning", sprite.get_warnings().size(), 0)


func test_bad_numbers():
	var sprite := fox()
	for action in [
		func(): sprite.seek(NAN),
		func(): sprite.advance(-1),
		func(): sprite.cross_fade("walk", -1),
		func(): sprite.cross_fade("walk", 1, 9),
		func(): sprite.speed_scale = INF,
		func(): sprite.root_mode = 3,
		func(): sprite.set_part_color_matrix("head", [1, 2]),
	]:
		action.call()
		one_error(sprite.name)
	sprite.frame = 1 << 60
	sprite.frame = -5
	same("clamped", sprite.frame, 0)


func test_bad_bundles():
	for case in [["missing", "no such file"], ["cut", "animation.reel"], ["no_page", "atlas-0.png"], ["bad_page", "atlas-0.png"]]:
		same(case[0], ReelMovie.load_from_file("res://forms/%s/animation.reel" % case[0]), null)
		one_error(case[1])


func test_without_a_movie():
	var sprite := fox({"playing": true, "movie": ReelMovie.load_from_file("res://hero")})
	var weak: WeakRef = weakref(sprite.movie)
	await frames(2)
	sprite.movie = null
	await frames(2)
	same("it is freed", weak.get_ref(), null)
	same("warnings", sprite.get_warnings().size(), 1)
	sprite.play("walk")
	one_error("no movie")
	sprite.movie = ReelMovie.new()
	await frames(2)
	check("empty", "empty" in sprite.get_warnings()[0])


func test_a_reimport_carries_on():
	var sprite := fox({"movie": ReelMovie.load_from_file("res://hero"), "animation": "walk", "frame": 9, "skin": "crown"})
	sprite.set_part_visible("tail", false)
	var before := sprite.get_rect()
	sprite.movie.files = ReelMovie.load_from_file("res://forms/json").files
	await frames(2)
	same("the same pose", [sprite.animation, sprite.frame, sprite.get_rect()], [&"walk", 9, before])


func test_listeners_may_do_anything():
	var emptied := fox({"animation": "walk"})
	emptied.animation_event.connect(func(_name, _details): emptied.movie = null)
	emptied.advance(3)
	var chained := fox({"loop": false, "animation": "hit"})
	chained.animation_finished.connect(chained.play.bind("idle"))
	chained.advance(1)
	same("results", [emptied.movie, chained.animation, chained.playing], [null, &"idle", true])
