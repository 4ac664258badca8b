class_name Crosser
extends GdqnAIController
## CrossTheRoad's AIController: one player in an arena of its own.

## A step has been played. When it ended the episode, [member arena] still shows the ending.
signal stepped(action: int, step_reward: float)
## A new episode has begun.
signal restarted

## Set it before the node enters the tree.
@export var level: Level

## Under a trainer, the levels that it has asked for, by name.
var levels := {}
## Under `gdqn record`, it returns the person's action.
var person: Callable
var arena: Arena
var sensor: RowSensor


func _ready() -> void:
	arena = Arena.new(level)
	sensor = RowSensor.new(arena)


func get_obs() -> Dictionary:
	return {"obs": sensor.observe(arena.cell, arena.time)}


func get_obs_names() -> PackedStringArray:
	return RowSensor.names()


func get_action_space() -> Dictionary:
	var names := Arena.ACTION_NAMES
	return {"move": {"size": names.size(), "action_type": "discrete", "names": names}}


func set_action(action: Dictionary) -> void:
	var move: Arena.Action = action["move"]
	var step_reward := arena.step(move)
	reward += step_reward
	stepped.emit(move, step_reward)
	var outcome := arena.outcome
	if outcome != Arena.Outcome.NONE:
		var is_timeout := outcome == Arena.Outcome.TIMEOUT
		end_episode(Arena.OUTCOME_NAMES[outcome], outcome == Arena.Outcome.GOAL, is_timeout)


func get_action() -> Dictionary:
	return person.call()


func set_seed(value: int) -> void:
	arena.rng.seed = value


func reset() -> void:
	if levels.size() > 1 and levels[get_parameter("level")] != level:
		level = levels[get_parameter("level")]
		arena.change_level(level)
	arena.reset()
	restarted.emit()


## The board, the rays and the value map, for `gdqn inspect`.
func draw_sketch(sketch: GdqnSketch, action: Dictionary) -> void:
	BoardSketch.new(sketch, arena, sensor).draw(action["move"])


## Every state and transition of the level, for `gdqn truth`.
func list_states() -> Dictionary:
	return StateList.new(level).describe()
