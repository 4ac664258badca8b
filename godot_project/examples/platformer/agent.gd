extends GdqnAIController
## The platformer's rewards and endings. What it sees and presses is in the nodes beneath it.

const REWARD_PER_PIXEL := 0.001
## How far to each side of its spot the player may start, in pixels.
const FIRST_SCATTER := 60.0
const SCATTER := 20.0

## Pays only at the flag. Random play almost never gets there, so plain training learns nothing.
@export var goal_only := false
## How far along the level the player starts: at the nearest of the safe spots.
@export_range(0.0, 1.0) var start := 0.0
## Its children mark the safe spots, from the first to the last.
@export var spots: Node2D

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
	var spot := _nearest_spot()
	_player.position = spot.position
	var scatter := FIRST_SCATTER if spot.get_index() == 0 else SCATTER
	_player.position.x += randf_range(-scatter, scatter)
	_furthest = _player.position.x


func _nearest_spot() -> Node2D:
	var nearest: Node2D = spots.get_child(0)
	var wanted := lerpf(nearest.position.x, spots.get_child(-1).position.x, start)
	for spot: Node2D in spots.get_children():
		if absf(spot.position.x - wanted) < absf(nearest.position.x - wanted):
			nearest = spot
	return nearest


func _on_player_finished() -> void:
	add_reward(1.0, "flag")
	end_episode("flag", true)


func _on_player_hurt() -> void:
	if not goal_only:
		add_reward(-0.5, "hurt")
	record_stat("hurt_at_x", _player.position.x)
	end_episode("hurt", false)
