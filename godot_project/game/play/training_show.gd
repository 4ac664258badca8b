extends Node
## Training, made watchable: the first arena's latest episode is replayed at a human pace,
## beside live counts from all of this process's arenas. It only listens to them.

## Drawing may take this share of the time. On a slow renderer, frames are dropped for that.
const DRAWING_SHARE := 0.1
const SPEED := 1.5
## Of a longer episode, only the end is replayed.
const MOST_MOVES := 30
const COUNT_EVERY_MSEC := 500

## Set by the main scene.
var crossers: Array[Node]

var _recording: Array[Move] = []
var _latest: Array[Move] = []
var _replaying: Array[Move] = []
## The level of [member _latest]. A curriculum may have moved on to another.
var _latest_level: Level
var _cell: Vector2i
var _steps := 0
var _episodes := 0
var _crossings := 0
## The time, steps, episodes and crossings when the counts were last shown.
var _counted := Vector4i(Time.get_ticks_msec(), 0, 0, 0)
var _shown_usec := Time.get_ticks_usec()
var _next_draw_usec := 0
var _is_drawing := false

@onready var _stage: Stage = $Stage
@onready var _hud: Hud = $Hud
@onready var _chart := _hud.show_chart()
@onready var _arena: Arena = crossers[0].arena


func _ready() -> void:
	# The trainer is served between frames, so waiting for the screen would stall it.
	DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	get_viewport().msaa_3d = Viewport.MSAA_DISABLED
	# Ahead of the trainer link, so that a frame's cost is measured without the trainer's steps.
	process_priority = -1
	RenderingServer.frame_pre_draw.connect(_on_pre_draw)
	for crosser: Crosser in crossers:
		crosser.stepped.connect(_count.bind(crosser.arena))
	crossers[0].stepped.connect(_record)
	crossers[0].restarted.connect(_restart)
	_restart()
	_stage.ended.connect(_hud.announce)
	_stage.open(_arena.level, _arena.rows, _arena.cell, _arena.time)
	_show_heading(_arena.level)
	_hud.show_score("-", "cross", "Waiting for the trainer")
	_hud.show_status("Replaying a recent episode, random moves included")


func _process(_delta: float) -> void:
	var now := Time.get_ticks_usec()
	if _is_drawing:
		_is_drawing = false
		var cost := now - _next_draw_usec
		_next_draw_usec += mini(int(cost / DRAWING_SHARE), 3_000_000)
	RenderingServer.render_loop_enabled = now >= _next_draw_usec
	if RenderingServer.render_loop_enabled:
		# Frames have a fixed delta during training, so only the clock knows the real time.
		_replay(SPEED * minf((now - _shown_usec) / 1e6, 0.5))
		_shown_usec = now
	if Time.get_ticks_msec() - _counted.x >= COUNT_EVERY_MSEC and _episodes > _counted.z:
		_show_counts()


func _on_pre_draw() -> void:
	_is_drawing = true
	_next_draw_usec = Time.get_ticks_usec()


func _replay(seconds: float) -> void:
	while seconds > 0.0:
		seconds = _stage.advance(seconds)
		if not _stage.is_idle():
			return
		if _replaying:
			_stage.play(_replaying.pop_front())
		elif _latest:
			_replaying = _latest.slice(-MOST_MOVES)
			_latest = []
			_hud.end_announcement()
			_show_heading(_latest_level)
			_stage.open(_latest_level, _replaying[0].rows, _replaying[0].from, _replaying[0].time)
		else:
			return


func _show_heading(level: Level) -> void:
	_hud.show_heading(level, "Training, %d arenas here" % crossers.size())


func _show_counts() -> void:
	var now := Vector4i(Time.get_ticks_msec(), _steps, _episodes, _crossings)
	var since := now - _counted
	_counted = now
	var rate := float(since.w) / since.z
	_chart.add(rate)
	var details := "%d episodes\n%d steps\n%d steps a second"
	details %= [_episodes, _steps, 1000.0 * since.y / since.x]
	_hud.show_score("%d%%" % floori(100 * rate), "cross", details)


func _count(_action: int, _reward: float, arena: Arena) -> void:
	_steps += 1
	if arena.outcome != Arena.Outcome.NONE:
		_episodes += 1
		_crossings += int(arena.outcome == Arena.Outcome.GOAL)


func _record(action: int, _reward: float) -> void:
	_recording.append(Move.new(_arena, _cell, action))
	_cell = _arena.cell
	if _arena.outcome != Arena.Outcome.NONE:
		_latest = _recording
		_latest_level = _arena.level


func _restart() -> void:
	_recording = []
	_cell = _arena.cell
