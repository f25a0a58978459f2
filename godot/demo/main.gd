## A fox with a sword that walks and flinches, in front of a crowd.
extends Node2D

const CROWD_SIZE := 80
const PACE := 170.0

@onready var hero: ReelSprite2D = $Hero


func _ready() -> void:
	var skins := hero.movie.get_skin_names()
	for i in CROWD_SIZE:
		var fox := ReelSprite2D.new()
		fox.movie = hero.movie
		fox.skin = skins[i % skins.size()]
		fox.position = Vector2(randf_range(20, 740), randf_range(135, 270))
		fox.scale = Vector2.ONE * fox.position.y / 800
		fox.flip_h = randf() < 0.5
		fox.play(["idle", "walk"].pick_random())
		fox.seek(randf() * 2)
		$Crowd.add_child(fox)


func _process(delta: float) -> void:
	if hero.animation == &"hit" and hero.playing:
		return
	var direction := Input.get_axis("ui_left", "ui_right")
	if direction:
		hero.flip_h = direction < 0
		hero.position.x = clampf(hero.position.x + direction * PACE * delta, 60, 700)
	var wanted := &"walk" if direction else &"idle"
	if hero.animation != wanted:
		hero.cross_fade(wanted, 0.15)
		hero.loop = true


func _unhandled_input(event: InputEvent) -> void:
	var clicked := event is InputEventMouseButton and event.is_pressed()
	if event.is_action_pressed("ui_accept") or (clicked and hero.hit_test(hero.get_local_mouse_position())):
		hurt()


## A second hit during the flinch fades it into a fresh one.
func hurt() -> void:
	hero.cross_fade("hit", 0.08)
	hero.loop = false
