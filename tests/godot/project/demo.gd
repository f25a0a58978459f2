## Plays the demo from its pack.
extends "suite.gd"


func test_demo():
	var demo: Node = load("res://main.tscn").instantiate()
	stage.add_child(demo)
	var hero: ReelSprite2D = demo.get_node("Hero")
	var start := hero.position
	Input.action_press("ui_right")
	await frames(6)
	same("walking", [hero.animation, hero.position.x > start.x], [&"walk", true])
	demo.hurt()
	hero.advance(0.35)
	await frames(2)
	same("hurt", hero.animation, &"hit")
	Input.action_release("ui_right")
	await RenderingServer.frame_post_draw
	var image := root.get_texture().get_image()
	image.save_png(OS.get_environment("REEL_GODOT_PICTURES").path_join("demo.png"))
	var sword: Sprite2D = hero.get_node("Hand/Sword")
	var blade := image.get_pixelv(sword.to_global(sword.offset + Vector2(4, -40)))
	check("the blade is %s" % blade, blade.s < 0.25 and blade.v > 0.65)
	var fur := image.get_pixelv(hero.to_global(hero.get_part_bounds("tail").get_center()))
	check("the tail is %s" % fur, fur.r > 0.8 and fur.r > fur.b)


func test_a_bundle_is_in_the_pack():
	check("it loads", load("res://sampler/animation.reel").has_animation("idle"))
