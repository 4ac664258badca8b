extends GdqnCopies
## The main scene under --copies.


func _init() -> void:
	scene = load(GdqnArguments.parse()["gdqn_copied_scene"])
