extends Node2D
## Runs a game: lets the script or a person move for Yellow, and tells the agents the result.

const Board := preload("board.gd")
const Opponent := preload("opponent.gd")
const Minimax := preload("minimax.gd")
const RESULTS := {Board.RED: "Red", Board.YELLOW: "Yellow", Board.NOBODY: "Draws"}

## Turn it off where an agent plays Yellow.
@export var script_plays_yellow := true
## Which script that is.
@export_enum("script", "bare_minimax", "minimax") var opponent := "script"

var _opponents := {
	"script": Opponent.new(), "bare_minimax": Minimax.new(false), "minimax": Minimax.new()
}
var _is_person_playing := false
## Under `gdqn record`, the person plays an agent's side.
var _is_recording := false
## In training nobody watches, so nothing waits.
var _is_training := GdqnArguments.are_from_trainer()

@onready var _board: Board = $Board
@onready var _thinking: Timer = $Thinking
@onready var _showing_result: Timer = $ShowingResult


func _ready() -> void:
	_board.changed.connect(_on_board_changed)
	_on_board_changed()


func _on_board_changed() -> void:
	if _board.turn != Board.YELLOW or not script_plays_yellow:
		return
	if _is_training:
		_let_script_move()
	else:
		_thinking.start()


func _let_script_move() -> void:
	if _board.turn == Board.YELLOW and not _is_person_playing:
		_board.drop(_opponents[opponent].choose_column(_board))


func _on_board_finished(winner: int) -> void:
	$Caption.count(RESULTS[winner])
	if _is_recording:
		_hold_picture()
	elif not _is_training:
		_showing_result.start()
		await _showing_result.timeout
	$Sides.propagate_call(&"finish", [winner])


## The episode ends at once, so that it is stored. The view shows a copy of its board for a while.
func _hold_picture() -> void:
	var copy := Board.new()
	add_child(copy)
	for property: StringName in [&"turn", &"last_cell"]:
		copy.set(property, _board.get(property))
	copy.cells = _board.cells.duplicate()
	copy.winning_cells = _board.winning_cells.duplicate()
	$View.board = copy
	_showing_result.start()
	await _showing_result.timeout
	$View.board = _board
	copy.queue_free()


func _on_trainer_arrived(settings: Dictionary) -> void:
	_is_recording = settings.has("has_person")
	if _is_recording:
		$View.shows_pointer = true
		$View.pointer_color = Board.RED


func _on_person_toggled(is_playing: bool) -> void:
	_is_person_playing = is_playing
	$View.shows_pointer = is_playing
	_on_board_changed()


func _on_view_column_picked(column: int) -> void:
	if _is_recording and $View.board == _board:
		$Sides.propagate_call(&"pick", [column])
	if _is_person_playing and _board.turn == Board.YELLOW and _board.has_room(column):
		_board.drop(column)
