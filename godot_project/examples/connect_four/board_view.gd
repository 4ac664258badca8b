@tool
extends Node2D
## Draws the board around its position, and turns clicks and keys into columns.

signal column_picked(column: int)

const Board := preload("board.gd")
const CELL := 80.0
const RADIUS := 32.0
const FRAME := Color("2f62c9")
const FRAME_SHADE := Color("21479a")
const HOLE := Color("1b2740")
const DISCS: Array[Color] = [Color("f0505e"), Color("ffd23f")]
const FALL_SECONDS := 0.3

@export var board: Board

## Whether the person's next disc hangs over the board.
var shows_pointer := false
var pointer_color: int = Board.YELLOW

var _pointed_column := 3
## How much of its way the latest disc has fallen.
var _fallen := 1.0


func _ready() -> void:
	set_process(not Engine.is_editor_hint() and DisplayServer.get_name() != "headless")


func _process(delta: float) -> void:
	_fallen = minf(_fallen + delta / FALL_SECONDS, 1.0)
	queue_redraw()


func _unhandled_input(event: InputEvent) -> void:
	var column := _pointed_column
	if event is InputEventMouse:
		column = floori(make_input_local(event).position.x / CELL + Board.COLUMNS / 2.0)
	column += int(event.is_action_pressed(&"ui_right")) - int(event.is_action_pressed(&"ui_left"))
	_pointed_column = clampi(column, 0, Board.COLUMNS - 1)
	var is_click: bool = event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT
	if (is_click and event.is_pressed()) or event.is_action_pressed(&"ui_accept"):
		column_picked.emit(_pointed_column)


func _draw() -> void:
	_draw_frame()
	if Engine.is_editor_hint():
		return
	for cell in board.cells.size():
		var at := _center_of(cell)
		if cell == board.last_cell:
			at.y = lerpf(_above(0).y, at.y, _fallen * _fallen)
		if board.cells[cell] != Board.NOBODY:
			_draw_disc(at, DISCS[board.cells[cell]])
	for cell in board.winning_cells if _fallen == 1.0 else PackedInt32Array():
		draw_circle(_center_of(cell), RADIUS + 1, Color.WHITE, false, 5.0, true)
	if shows_pointer and board.turn == pointer_color:
		_draw_disc(_above(_pointed_column), DISCS[pointer_color])


func _draw_frame() -> void:
	var style := StyleBoxFlat.new()
	style.bg_color = FRAME
	style.border_color = FRAME_SHADE
	style.border_width_bottom = 40
	style.set_corner_radius_all(26)
	var half := Vector2(Board.COLUMNS, Board.ROWS) * CELL / 2
	draw_style_box(style, Rect2(-half, half * 2).grow_individual(14, 14, 14, 50))
	for cell in Board.COLUMNS * Board.ROWS:
		draw_circle(_center_of(cell), RADIUS + 3, FRAME_SHADE, true, -1.0, true)
		draw_circle(_center_of(cell), RADIUS, HOLE, true, -1.0, true)
	for column in Board.COLUMNS:
		var at := Vector2(_above(column).x - CELL / 2, half.y + 37)
		var centered := HORIZONTAL_ALIGNMENT_CENTER
		draw_string(ThemeDB.fallback_font, at, str(column + 1), centered, CELL, 20)


func _draw_disc(at: Vector2, color: Color) -> void:
	draw_circle(at, RADIUS, color, true, -1.0, true)
	draw_circle(at, RADIUS * 0.68, color.darkened(0.15), false, 4.0, true)


func _center_of(cell: int) -> Vector2:
	var row := floorf(float(cell) / Board.COLUMNS)
	return Vector2(_above(cell % Board.COLUMNS).x, ((Board.ROWS - 1) / 2.0 - row) * CELL)


func _above(column: int) -> Vector2:
	return Vector2(column - (Board.COLUMNS - 1) / 2.0, -Board.ROWS / 2.0 - 0.65) * CELL


func _on_board_changed() -> void:
	_fallen = 0.0
