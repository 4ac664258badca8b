class_name Stage
extends Node3D
## Shows boards and moves in 3D. It only reads the rules, and moves only when advanced.

## The last move of an episode has been played, and its ending begins.
signal ended(outcome: Arena.Outcome)

enum Phase { IDLE, OPENING, MOVING, ENDING }

@export_range(0.05, 1.0, 0.01, "suffix:s") var step_time := 0.3
@export_range(0.05, 2.0, 0.01, "suffix:s") var opening_time := 0.35
@export_range(0.05, 3.0, 0.01, "suffix:s") var ending_time := 1.1

var _phase := Phase.IDLE
var _progress := 0.0
var _level: Level
var _landscape: Landscape
var _board: BoardView
var _start: Vector3
var _move: Move
var _traffic_share := 1.0

@onready var rays: RayView = $Rays
@onready var _duckling: Duckling = $Duckling
@onready var _camera: FollowCamera = $Camera
@onready var _confetti: CPUParticles3D = $Confetti
@onready var _feathers: CPUParticles3D = $Feathers


## Starts an episode with the player on [param cell] at the traffic's [param time].
func open(level: Level, rows: Array[Row], cell: Vector2i, time: int) -> void:
	if level != _level:
		_level = level
		if _landscape:
			_landscape.free()
		_landscape = Landscape.new(level.columns, rows)
		add_child(_landscape)
		_camera.frame(level.columns, rows.size())
	if _board:
		_board.free()
	_board = BoardView.new(level.columns, rows)
	add_child(_board)
	_board.show_time(time)
	rays.clear()
	_start = Duckling.spot(rows, cell)
	_enter(Phase.OPENING)


func play(move: Move) -> void:
	_move = move
	_traffic_share = move.traffic_share()
	_duckling.turn_for(move)
	_enter(Phase.MOVING)


func is_idle() -> bool:
	return _phase == Phase.IDLE


## Plays on for [param seconds], and returns what is left of them once there is no more to show.
func advance(seconds: float) -> float:
	while seconds > 0.0 and not is_idle():
		var duration: float = [0.0, opening_time, step_time, ending_time][_phase]
		var needed := (1.0 - _progress) * duration
		_progress = 1.0 if seconds >= needed else _progress + seconds / duration
		_pose()
		_camera.follow(_duckling.position, minf(seconds, needed))
		seconds = maxf(seconds - needed, 0.0)
		if _progress >= 1.0:
			var is_last := _phase == Phase.MOVING and _move.outcome != Arena.Outcome.NONE
			_enter(Phase.ENDING if is_last else Phase.IDLE)
	return seconds


## Lets the camera catch up while nothing else moves.
func rest(seconds: float) -> void:
	_camera.follow(_duckling.position, seconds)


func _enter(phase: Phase) -> void:
	_phase = phase
	_progress = 0.0
	_pose()
	if phase != Phase.ENDING:
		return
	rays.clear()
	if _move.outcome != Arena.Outcome.TIMEOUT:
		var burst := _confetti if _move.outcome == Arena.Outcome.GOAL else _feathers
		burst.position = _duckling.position + Vector3.UP * 0.5
		burst.restart()
	if _move.outcome == Arena.Outcome.CRASH:
		_camera.shake()
	ended.emit(_move.outcome)


func _pose() -> void:
	match _phase:
		Phase.OPENING:
			_board.show_growth(_progress)
			_duckling.drop_in(_start, _progress)
		Phase.MOVING:
			var driven := minf(_progress, _traffic_share)
			_board.show_time(_move.time + driven)
			rays.slide(driven)
			_duckling.hop(_move, _progress)
		Phase.ENDING:
			if _move.outcome == Arena.Outcome.GOAL:
				_board.show_time(_move.time + 1 + _progress * ending_time / step_time)
			_duckling.end(_move, _progress)
