extends GdqnAIController
## An agent that plays one colour. Both colours can share a policy, since each sees "mine" and
## "theirs".

const Board := preload("board.gd")
const BoardDrawing := preload("board_sketch.gd")

@export var board: Board
@export_enum("Red", "Yellow") var color := 0

## For `gdqn record`: the action that the person has picked, until it is taken.
var _picked := {}


func get_action_space() -> Dictionary:
	var names := range(1, Board.COLUMNS + 1).map(
		func(number: int) -> String: return "col %d" % number
	)
	return {"column": {"size": Board.COLUMNS, "action_type": "discrete", "names": names}}


func get_action_mask() -> Dictionary:
	return {"column": range(Board.COLUMNS).map(board.has_room)}


func needs_decision() -> bool:
	return board.turn == color


func set_action(action: Dictionary) -> void:
	board.drop(action["column"])


func get_action() -> Dictionary:
	var action := _picked
	_picked = {}
	return action


func pick(column: int) -> void:
	if needs_decision():
		_picked = {"column": column}


func reset() -> void:
	board.restart()


## For `gdqn inspect`.
func draw_sketch(sketch: GdqnSketch, action: Dictionary) -> void:
	BoardDrawing.draw(sketch, board, action["column"])


func finish(winner: int) -> void:
	if winner == Board.NOBODY:
		end_episode("draw", false)
		return
	add_reward(1.0 if winner == color else -1.0, "result")
	end_episode("won" if winner == color else "lost", winner == color)
