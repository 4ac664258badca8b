extends GdqnAIController
## Observes the game's parameters. Each episode lasts one step.

@export_range(0.0, 10.0) var speed := 2.5
@export_enum("sun", "rain") var weather := "sun"

var _reloads := GdqnArguments.parse().has("reload")

@onready var _speed_at_start := speed


func get_obs() -> Dictionary:
	var seen := [_speed_at_start, get_parent().position.x, weather == "rain"]
	seen += [get_parameter("Coin Count"), get_parameter("is_dark")]
	return {"obs": seen + ([0] if get_parameter("is_wide") else [])}


func get_action_space() -> Dictionary:
	return {"move": {"size": 2, "action_type": "discrete"}}


func set_action(_action: Dictionary) -> void:
	end_episode("over", true)
	if _reloads:
		get_tree().reload_current_scene()


func reset() -> void:
	_speed_at_start = speed
