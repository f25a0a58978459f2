## Draws each job of res://jobs.json to a PNG file.
extends SceneTree


func _initialize():
	await process_frame
	for job in JSON.parse_string(FileAccess.get_file_as_string("res://jobs.json")):
		var view := SubViewport.new()
		view.size = Vector2i(job.view[2], job.view[3])
		view.render_target_update_mode = SubViewport.UPDATE_ONCE
		var backdrop := ColorRect.new()
		backdrop.size = view.size
		backdrop.color = Color(job.background)
		view.add_child(backdrop)
		var sprite := ReelSprite2D.new()
		sprite.movie = load(job.bundle)
		sprite.root_mode = ReelSprite2D.ROOT_KEEP
		sprite.playing = false
		sprite.frame = job.frame
		sprite.position = -Vector2(job.view[0], job.view[1])
		view.add_child(sprite)
		root.add_child(view)
		await RenderingServer.frame_post_draw
		view.get_texture().get_image().save_png(job.picture)
		await process_frame
		view.free()
	quit()
