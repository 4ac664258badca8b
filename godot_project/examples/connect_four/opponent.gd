extends RefCounted
## The scripted player: it wins if it can, otherwise blocks, and otherwise plays at random.

const Board := preload("board.gd")


static func choose_column(board: Board) -> int:
	var open := range(Board.COLUMNS).filter(board.has_room)
	for side: int in [board.turn, 1 - board.turn]:
		for column: int in open:
			if board.line_made_by(side, column):
				return column
	return open.pick_random()
