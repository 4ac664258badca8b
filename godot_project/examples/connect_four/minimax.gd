extends RefCounted
## A player that looks two moves ahead: its own, and the best reply to it.
##
## It values a board by its lines of four cells. A line that only one side has entered counts for
## that side, and for more with each disc. Among equal moves it picks at random.

const Board := preload("board.gd")
## A line's worth, by the number of discs in it.
const WORTH: PackedInt32Array = [0, 1, 10, 100]
const WIN := 1_000_000

## For each cell, the lines through it.
var _lines_through := _find_lines()
var _values_lines: bool


## Without [param values_lines] it sees only wins and losses, and all other moves are equal.
func _init(values_lines := true) -> void:
	_values_lines = values_lines


func choose_column(board: Board) -> int:
	var cells := board.cells.duplicate()
	var best_columns := []
	var best := -INF
	for cell in _free_cells(cells):
		var value := _value_of_move(cells, cell, board.turn)
		if value > best:
			best = value
			best_columns.clear()
		if value == best:
			best_columns.append(cell % Board.COLUMNS)
	return best_columns.pick_random()


## What [param side] gains by a disc in [param cell], less what the best reply gains.
func _value_of_move(cells: PackedInt32Array, cell: int, side: int) -> int:
	var gain := _gain(cells, cell, side)
	if gain == WIN:
		return WIN
	cells[cell] = side
	var best_reply := 0
	for reply in _free_cells(cells):
		best_reply = maxi(best_reply, _gain(cells, reply, 1 - side))
	cells[cell] = Board.NOBODY
	return -WIN if best_reply == WIN else gain - best_reply


## By how much a disc in [param cell] changes the board's value for [param side].
func _gain(cells: PackedInt32Array, cell: int, side: int) -> int:
	var gain := 0
	for line: PackedInt32Array in _lines_through[cell]:
		var own := 0
		var others := 0
		for part in line:
			own += int(cells[part] == side)
			others += int(cells[part] == 1 - side)
		if own == Board.LINE - 1:
			return WIN
		if others == 0:
			gain += WORTH[own + 1] - WORTH[own]
		elif own == 0:
			gain += WORTH[others]
	return gain if _values_lines else 0


## The lowest empty cell of each column that has one.
func _free_cells(cells: PackedInt32Array) -> PackedInt32Array:
	var free := PackedInt32Array()
	for column in Board.COLUMNS:
		for cell in range(column, cells.size(), Board.COLUMNS):
			if cells[cell] == Board.NOBODY:
				free.append(cell)
				break
	return free


func _find_lines() -> Dictionary:
	var through := {}
	var grid := Rect2i(0, 0, Board.COLUMNS, Board.ROWS)
	for row in Board.ROWS:
		for column in Board.COLUMNS:
			for direction in Board.DIRECTIONS:
				var start := Vector2i(column, row)
				if not grid.has_point(start + direction * (Board.LINE - 1)):
					continue
				var line := PackedInt32Array()
				for step in Board.LINE:
					var at := start + direction * step
					line.append(at.y * Board.COLUMNS + at.x)
				for cell in line:
					through.get_or_add(cell, []).append(line)
	return through
