extends Crosser
## For `gdqn bench limit`: plays recorded actions with nothing but the rules and the rays.

var _actions := PackedByteArray()


## [param hex] has a byte for each action.
func keep_actions(hex: String) -> void:
	_actions = hex.hex_decode()


## Returns how many episodes ended.
func replay_actions() -> int:
	var endings := 0
	for action in _actions:
		arena.step(action as Arena.Action)
		if arena.outcome != Arena.Outcome.NONE:
			endings += 1
			arena.reset()
		sensor.observe(arena.cell, arena.time)
	return endings
