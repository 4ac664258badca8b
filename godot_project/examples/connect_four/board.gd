extends Node
## The rules of Connect Four. A cell's index is row * COLUMNS + column, and row 0 is the lowest.

## It has started again, or a disc has been dropped.
signal changed
## [param winner] is NOBODY after a draw.
signal finished(winner: int)

enum { NOBODY = -1, RED, YELLOW }

const COLUMNS := 7
const ROWS := 6
const LINE := 4
const DIRECTIONS: Array[Vector2i] = [
	Vector2i(1, 0), Vector2i(0, 1), Vector2i(1, 1), Vector2i(1, -1)
]

## The side to move, or NOBODY once the game is over.
var turn: int = NOBODY
## The side in each cell.
var cells := PackedInt32Array()
var last_cell := -1
var winning_cells := PackedInt32Array()

var _heights := PackedInt32Array()


func _init() -> void:
	cells.resize(COLUMNS * ROWS)
	_heights.resize(COLUMNS)


func _ready() -> void:
	restart()


## Empties the board. Either side may start.
func restart(first := randi_range(RED, YELLOW)) -> void:
	cells.fill(NOBODY)
	_heights.fill(0)
	last_cell = -1
	winning_cells.clear()
	turn = first
	changed.emit()


func has_room(column: int) -> bool:
	return _heights[column] < ROWS


## Plays the move of the side whose turn it is.
func drop(column: int) -> void:
	var mover := turn
	winning_cells = line_made_by(mover, column)
	last_cell = _heights[column] * COLUMNS + column
	cells[last_cell] = mover
	_heights[column] += 1
	var is_over := not winning_cells.is_empty() or not cells.has(NOBODY)
	turn = NOBODY if is_over else 1 - mover
	changed.emit()
	if is_over:
		finished.emit(mover if winning_cells else NOBODY)


## The cells of the line that [param side] would win with in [param column], or none.
func line_made_by(side: int, column: int) -> PackedInt32Array:
	var start := Vector2i(column, _heights[column])
	for direction in DIRECTIONS:
		var line := PackedInt32Array([start.y * COLUMNS + start.x])
		for step: Vector2i in [direction, -direction]:
			var at := start + step
			while _side_at(at) == side:
				line.append(at.y * COLUMNS + at.x)
				at += step
		if line.size() >= LINE:
			return line
	return []


func _side_at(at: Vector2i) -> int:
	var is_inside := at.x >= 0 and at.x < COLUMNS and at.y >= 0 and at.y < ROWS
	return cells[at.y * COLUMNS + at.x] if is_inside else NOBODY
