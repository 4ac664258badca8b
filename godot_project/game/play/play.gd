extends Node
## The game in a window: an agent or a person plays, and the agent's Q-values show either way.

const CROSSER := preload("res://game/agent/crosser.tscn")
## After a stall, the game carries on instead of catching up.
const LONGEST_FRAME := 0.25

## Set by the main scene.
var defaults: Dictionary
var crosser: Crosser
## The last info of each episode so far.
var endings: Array[Dictionary] = []

var _request: PlayRequest
var _policy: GdqnPolicy
var _actor: GdqnActor
var _problem := ""
var _scoreboard: Scoreboard
var _move: Move
var _cell: Vector2i
var _steps := 0
## The greedy action in the state on screen; NO_ACTION until that state has been observed.
var _advice := Controls.NO_ACTION

@onready var controls: Controls = $Controls
@onready var overlay: GdqnQOverlay = $Hud/QOverlay
@onready var _stage: Stage = $Stage
@onready var _hud: Hud = $Hud


func _ready() -> void:
	_request = PlayRequest.new(defaults)
	controls.shows_overlay = _request.overlay
	_hud.show_keys(Controls.HINTS)
	if _request.clip:
		add_child(Recorder.new(_request.clip))
	_load_level(_request.level_name)


func _exit_tree() -> void:
	_request.report(endings, _problem)


func _process(delta: float) -> void:
	var seconds := minf(delta, LONGEST_FRAME) * controls.speed
	while crosser and seconds > 0.0:
		seconds = _stage.advance(seconds)
		if _stage.is_idle() and not _go_on():
			_stage.rest(seconds)
			break


## Starts whatever comes next. False if that has to wait.
func _go_on() -> bool:
	if crosser.done:
		var info: Dictionary = GdqnAgentGroup.take_ending(crosser)
		endings.append(PlayRequest.ending(info, GdqnAgentGroup.take_reward(crosser), _steps))
		if _request.quotas and endings.size() >= _request.quotas[0]:
			get_tree().quit()
			return false
		_open()
		return true
	if _advice == Controls.NO_ACTION:
		_think()
	var action := controls.take_action(_advice)
	if action == Controls.NO_ACTION:
		return false
	_cell = crosser.arena.cell
	_advice = Controls.NO_ACTION
	_steps += 1
	crosser.set_action({"move": action})
	_stage.play(_move)
	return true


func _think() -> void:
	_advice = Arena.Action.WAIT
	var arena := crosser.arena
	_stage.rays.show_rays(crosser.sensor.rays(arena.cell, arena.time), arena.rows)
	if _policy.problem:
		return
	if _steps == 0:
		_actor = GdqnActor.new(_policy, crosser)
	_advice = _actor.choose()["move"]
	overlay.show_choice(_policy, _actor, _steps == 0)
	var target := arena.cell + Arena.MOVES[_advice]
	_stage.rays.show_choice(
		Duckling.spot(arena.rows, target if arena.can_stand(target) else arena.cell)
	)


func _load_level(level_name: String) -> void:
	var loader := LevelLoader.new(level_name, _request.rewards)
	if loader.problem:
		_fail(loader.problem)
		loader = LevelLoader.new(LevelLoader.default_name())
	if crosser:
		crosser.free()
	crosser = CROSSER.instantiate()
	crosser.level = loader.level
	crosser.stepped.connect(_on_stepped)
	add_child(crosser)
	if _request.run_seed != null:
		GdqnAgentGroup.set_seed(crosser, _request.run_seed, 0)
		crosser.reset()
	_policy = _request.policy_for(loader.level)
	if not _policy.fit(crosser):
		_fail(_policy.problem)
		controls.is_human = true
	_scoreboard = Scoreboard.new()
	overlay.clear()
	_open()


func _open() -> void:
	var arena := crosser.arena
	_steps = 0
	_stage.open(arena.level, arena.rows, arena.cell, arena.time)
	_think()
	_hud.end_announcement()
	controls.start_episode()


func _fail(problem: String) -> void:
	if not _problem:
		_problem = problem
		add_child(GdqnNotice.new(problem))
	if _request.report(endings, problem):
		get_tree().quit(1)


func _on_stepped(action: int, _reward: float) -> void:
	_move = Move.new(crosser.arena, _cell, action)


func _on_stage_ended(outcome: Arena.Outcome) -> void:
	_scoreboard.count(outcome)
	_hud.announce(outcome)
	_refresh()


func _on_next_level_asked() -> void:
	var names := LevelLoader.names()
	_load_level(names[(names.find(crosser.level.resource_name) + 1) % names.size()])


func _refresh() -> void:
	_hud.show_heading(crosser.level, "You play" if controls.is_human else "The agent plays")
	_hud.show_score(str(_scoreboard.crossings), "crossed", _scoreboard.details())
	_hud.show_status(controls.status())
	overlay.visible = controls.shows_overlay
	_stage.rays.visible = controls.shows_overlay
