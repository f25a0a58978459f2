## Prints some facts about the movie whose path is the user argument.
extends SceneTree


func _initialize():
	var sprite := ReelSprite2D.new()
	sprite.movie = load(OS.get_cmdline_user_args()[0])
	sprite.root_mode = ReelSprite2D.ROOT_KEEP
	var origin := sprite.get_part_transform("/#1").origin
	print("MOVIE ", JSON.stringify({
		"animations": sprite.movie.get_animation_names(),
		"bytes": sprite.movie.files["atlas-0.png"].size(),
		"origin": [roundi(origin.x), roundi(origin.y)],
	}))
	sprite.free()
	quit()
