extends GdqnAIController
## The platformer's rewards and endings. What it sees and presses is in the nodes beneath it.

const REWARD_PER_PIXEL := 0.001

## Pays only at the flag. Random play almost never gets there, so plain training learns nothing.
@export var goal_only := false

var _furthest := 0.0

@onready var _player: Node2D = get_parent()


func _ready() -> void:
	reset()


func _physics_process(_delta: float) -> void:
	if _player.position.x > _furthest and not goal_only:
		add_reward((_player.position.x - _furthest) * REWARD_PER_PIXEL, "progress")
		_furthest = _player.position.x


func reset() -> void:
	return_to_start()
	_player.position.x += randf_range(-60.0, 60.0)
	_furthest = _player.position.x


func _on_player_finished() -> void:
	add_reward(1.0, "flag")
	end_episode("flag", true)


func _on_player_hurt() -> void:
	if not goal_only:
		add_reward(-0.5, "hurt")
	record_stat("hurt_at_x", _player.position.x)
	end_episode("hurt", false)
