## Runs the script of docs/tutorial.md, and clicks once.
extends SceneTree


func _initialize():
	var hero := ReelSprite2D.new()
	hero.set_script(load("res://hero.gd"))
	root.add_child(hero)
	for i in 90:
		await process_frame
	print("BEFORE ", hero.animation)
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	root.push_input(click)
	for i in 90:
		await process_frame
	print("AFTER ", hero.animation)
	quit()
