extends Node
## An autoload with no state.

const GOAL_REWARD := 1.0


func _ready() -> void:
	add_to_group("rules")
