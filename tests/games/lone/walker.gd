extends GdqnAIController
## Walks to a goal on its left or right. It uses the scene tree as a plain game does.

var _move := 0.0
var _after: String = GdqnArguments.parse().get("after", "")
var _speed: float = JSON.parse_string(FileAccess.get_file_as_string("res://tuning.json"))["speed"]

@onready var _body: CharacterBody2D = get_parent()
@onready var _goal: Area2D = get_tree().get_first_node_in_group("goal")


func _ready() -> void:
	reset()


func _physics_process(_delta: float) -> void:
	_body.velocity.x = _move * _speed
	_body.move_and_slide()
	if absf(_goal.position.x - _body.position.x) < 20:
		add_reward(Rules.GOAL_REWARD, "goal")
		record_stat("side", signf(_goal.position.x))
		end_episode("goal", true)
		_after_goal()


func _after_goal() -> void:
	match _after:
		"reload":
			get_tree().reload_current_scene()
		"free":
			_body.queue_free()
		"typo":
			_body.get_node("Shape").misspelled()


func get_obs() -> Dictionary:
	return {"obs": [(_goal.position.x - _body.position.x) / 100]}


func get_action_space() -> Dictionary:
	return {"move": {"size": 2, "action_type": "discrete", "names": ["left", "right"]}}


func set_action(action: Dictionary) -> void:
	_move = action["move"] * 2.0 - 1.0
	add_reward(-0.01, "time")


func reset() -> void:
	return_to_start()
	_goal.position.x = 140.0 if randf() < 0.5 else -140.0
