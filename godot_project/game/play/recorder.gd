class_name Recorder
extends Node
## Saves each drawn frame as a numbered PNG, then quits. Run with [code]--fixed-fps[/code].

var _clip: Dictionary
var _saved := 0


## [param clip] is [member PlayRequest.clip].
func _init(clip: Dictionary) -> void:
	_clip = clip
	RenderingServer.frame_post_draw.connect(_save)


func _save() -> void:
	if _saved >= _clip["count"]:
		return
	var image := get_viewport().get_texture().get_image()
	image.convert(Image.FORMAT_RGB8)
	image.save_png("%s/%05d.png" % [_clip["frames"], _saved])
	_saved += 1
	if _saved >= _clip["count"]:
		get_tree().quit()
