extends Node
## The game under [code]gdqn record[/code]. It waits for each of the person's moves.

const HINTS := {"Arrows": "hop", "Space": "wait", "Esc": "quit"}

## Set by the main scene.
var crosser: Crosser

var _scoreboard := Scoreboard.new()
var _cell: Vector2i
var _next_action := Controls.NO_ACTION
## Whether the arena has a board that the stage does not show yet.
var _has_new_board := true

@onready var _stage: Stage = $Stage
@onready var _hud: Hud = $Hud


func _ready() -> void:
	crosser.person = _take_action
	crosser.stepped.connect(_on_stepped)
	crosser.restarted.connect(func() -> void: _has_new_board = true)
	_stage.ended.connect(_on_stage_ended)
	_hud.show_keys(HINTS)
	_hud.show_status("The traffic moves only when you do")
	_show_score()


func _process(delta: float) -> void:
	_stage.rest(_stage.advance(delta))
	if _stage.is_idle() and _has_new_board:
		var arena := crosser.arena
		_has_new_board = false
		_next_action = Controls.NO_ACTION  # It was meant for the last board.
		_cell = arena.cell
		_stage.open(arena.level, arena.rows, arena.cell, arena.time)
		_hud.show_heading(arena.level, "You play")
		_hud.end_announcement()


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key.pressed or key.echo:
		return
	if key.keycode == KEY_ESCAPE:
		get_tree().quit()
	elif key.keycode == KEY_SPACE:
		_next_action = Arena.Action.WAIT
	else:
		_next_action = Controls.HOPS.get(key.physical_keycode, _next_action)


func _take_action() -> Dictionary:
	if _next_action == Controls.NO_ACTION or _has_new_board or not _stage.is_idle():
		return {}
	var action := {"move": _next_action}
	_next_action = Controls.NO_ACTION
	return action


func _on_stepped(action: int, _reward: float) -> void:
	_stage.play(Move.new(crosser.arena, _cell, action))
	_cell = crosser.arena.cell


func _on_stage_ended(outcome: Arena.Outcome) -> void:
	_scoreboard.count(outcome)
	_hud.announce(outcome)
	_show_score()


func _show_score() -> void:
	_hud.show_score(str(_scoreboard.crossings), "crossed", _scoreboard.details())
