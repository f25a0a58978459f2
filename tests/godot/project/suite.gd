## Runs each `test_` method of a script that extends it, and fails on any error that a test did not expect.
extends SceneTree


class Errors:
	extends Logger
	var lines: Array[String] = []

	func _log_error(_function, _file, _line, code, rationale, _notify, type, _backtraces):
		if type != ERROR_TYPE_WARNING:
			lines.append(rationale if rationale else code)


var errors := Errors.new()
var checks := 0
var failures := 0
var current := ""
var stage: Node  ## Is freed after each test.


func _initialize():
	OS.add_logger(errors)
	await process_frame
	var only := OS.get_environment("REEL_GODOT_ONLY")
	for method in get_method_list():
		if not method.name.begins_with("test_") or (only and not only in method.name):
			continue
		current = method.name
		stage = Node.new()
		root.add_child(stage)
		await call(method.name)
		stage.free()
		same("unexpected errors", take_errors(), [])
	# Godot's mixer lets go of a stopped sound in real time, which --fixed-fps outruns. At exit that looks like a leak.
	for i in 5:
		OS.delay_msec(100)
		await process_frame
	OS.remove_logger(errors)
	print("RESULT %d checks, %d failed" % [checks, failures])
	quit(1 if failures else 0)


func check(what: String, holds: bool):
	checks += 1
	if not holds:
		failures += 1
		print("FAIL %s: %s" % [current, what])


func same(what: String, actual, expected):
	check("%s is %s, not %s" % [what, actual, expected], actual == expected)


func near(what: String, actual, expected, slack := 0.001):
	var gap = actual - expected
	if gap is Color:
		gap = Vector4(gap.r, gap.g, gap.b, gap.a)
	var distance = absf(gap) if gap is float or gap is int else gap.length()
	check("%s is %s, not %s" % [what, actual, expected], distance <= slack)


func take_errors() -> Array[String]:
	var lines := errors.lines
	errors.lines = []
	return lines


func one_error(about: String):
	var lines := take_errors()
	check("expected one error about %s, not %s" % [about, lines], lines.size() == 1 and about in lines[0])


func frames(count: int):
	for i in count:
		await process_frame


func fox(properties := {}, parent: Node = stage) -> ReelSprite2D:
	var sprite := ReelSprite2D.new()
	sprite.movie = load("res://hero/animation.reel")
	sprite.playing = false
	for name in properties:
		sprite.set(name, properties[name])
	parent.add_child(sprite)
	return sprite


## Gives an array that gets the first argument of each emission, or true if it has none.
func listen(source: Object, name: String) -> Array:
	var heard := []
	source.connect(name, func(first = true, _second = null): heard.append(first))
	return heard
