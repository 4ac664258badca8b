class_name StateList
extends RefCounted
## Every state that a player can reach on a level with one board and periodic traffic, found by
## trying each action in the real [Arena]. A state is (column, row, time within the period).

const MAX_STATES := 20_000
const MAX_PERIOD := 2_000
## Resets that are drawn for each cell and moment of the first row, to find where episodes start.
const DRAWS_PER_START := 100
const ENDED := -1

var _arena: Arena
var _period := 1
var _states: Array[Vector3i] = []
var _numbers := {}


func _init(level: Level) -> void:
	_arena = Arena.new(level)
	while _period <= MAX_PERIOD and not _arena.rows.all(_repeats):
		_period += 1


## Why the states cannot be listed; empty when they can.
func problem() -> String:
	if _arena.level.board_seed <= 0:
		return "each episode has a new board. Set board_seed above 0."
	if _period > MAX_PERIOD:
		return "its traffic does not repeat within %d steps. Set speed_step = 0.25." % MAX_PERIOD
	var count := _period * _arena.level.columns * (_arena.rows.size() - 1)
	if count > MAX_STATES:
		var remedy := "Use fewer rows or columns, a shorter loop_length or a larger speed_step."
		return "it has up to %d states, and the limit is %d. %s" % [count, MAX_STATES, remedy]
	return ""


## "transitions" is [state][action] = [next state or -1, reward]. "starts" counts the
## resets that began in each of the first states.
func describe() -> Dictionary:
	if problem():
		return {"problem": problem()}
	var starts := _draw_starts()
	var sensor := RowSensor.new(_arena)
	var observations := PackedFloat32Array()
	var transitions := []
	while transitions.size() < _states.size():
		var state := _states[transitions.size()]
		observations.append_array(sensor.observe(Vector2i(state.x, state.y), state.z))
		transitions.append(Arena.Action.values().map(_try.bind(state)))
	return {
		"board": Scenery.board(_arena),
		"vehicles": range(_period).map(func(t: int) -> Array: return Scenery.vehicles(_arena, t)),
		"states": _states.map(func(state: Vector3i) -> Array: return [state.x, state.y, state.z]),
		"starts": starts,
		"observations": GdqnSketch.packed(observations),
		"transitions": transitions,
		"time_limit": _arena.level.max_steps,
	}


func _repeats(row: Row) -> bool:
	var loops := row.velocity * _period / row.loop_length if row.is_lane() else 0.0
	return absf(loops - roundf(loops)) < 1e-9


func _draw_starts() -> Array:
	var counts := {}
	_arena.rng.seed = 0
	for _draw in DRAWS_PER_START * _period * _arena.level.columns:
		_arena.reset()
		var number := _number_of_present()
		counts[number] = counts.get(number, 0) + 1
	return counts.values()


func _try(action: Arena.Action, state: Vector3i) -> Array:
	_arena.cell = Vector2i(state.x, state.y)
	_arena.time = state.z
	_arena.steps = 0
	_arena.outcome = Arena.Outcome.NONE
	var reward := _arena.step(action)
	return [_number_of_present() if _arena.outcome == Arena.Outcome.NONE else ENDED, reward]


func _number_of_present() -> int:
	var state := Vector3i(_arena.cell.x, _arena.cell.y, posmod(_arena.time, _period))
	if state not in _numbers:
		_numbers[state] = _states.size()
		_states.append(state)
	return _numbers[state]
