extends RefCounted
## Draws the board for `gdqn inspect`, with a Q-value above each column. A cell is one unit.

const Board := preload("board.gd")
const View := preload("board_view.gd")
const RADIUS := 0.4


static func draw(sketch: GdqnSketch, board: Board, chosen_column: int) -> void:
	sketch.bounds = Rect2(0, -1, Board.COLUMNS, Board.ROWS + 1)
	var side := "Red" if board.turn == Board.RED else "Yellow"
	sketch.caption = "%s is to move. The ring is where its disc lands." % side
	sketch.rect(Rect2(0, 0, Board.COLUMNS, Board.ROWS), View.FRAME, 0.25)
	for cell in board.cells.size():
		var is_empty := board.cells[cell] == Board.NOBODY
		var color := View.HOLE if is_empty else View.DISCS[board.cells[cell]]
		sketch.circle(_center_of(cell), RADIUS, color)
	for cell in range(chosen_column, board.cells.size(), Board.COLUMNS):
		if board.cells[cell] == Board.NOBODY:
			sketch.circle(_center_of(cell), RADIUS - 0.05, View.DISCS[board.turn], 0.1)
			break
	for column in Board.COLUMNS:
		sketch.action_value(Rect2(column, -1, 1, 1), "column", column)


static func _center_of(cell: int) -> Vector2:
	var row := floorf(float(cell) / Board.COLUMNS)
	return Vector2(cell % Board.COLUMNS + 0.5, Board.ROWS - row - 0.5)
