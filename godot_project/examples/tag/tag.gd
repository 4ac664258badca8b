extends Node3D
## The rules of tag. The hunter wins by touching the runner, and the runner by lasting the round.

signal tagged
signal escaped

const TOUCH_DISTANCE := 1.0
## Paid to the hunter, and taken from the runner, for each metre by which the gap closes.
const REWARD_PER_METRE := 0.03

@export_range(1.0, 60.0, 0.5, "suffix:s") var round_seconds := 10.0

var _seconds := 0.0
var _gap := 0.0

@onready var _hunter: CharacterBody3D = $Hunter
@onready var _runner: CharacterBody3D = $Runner
@onready var _hunter_agent: GdqnAIController = $Hunter/Agent
@onready var _runner_agent: GdqnAIController = $Runner/Agent


func _ready() -> void:
	start_round()


func _physics_process(delta: float) -> void:
	_seconds += delta
	var gap := _hunter.position.distance_to(_runner.position)
	_pay_hunter((_gap - gap) * REWARD_PER_METRE, "gap")
	_gap = gap
	if gap < TOUCH_DISTANCE:
		_pay_hunter(1.0, "tag")
		_hunter_agent.record_stat("seconds_to_tag", _seconds)
		_end_round("tagged", true)
		tagged.emit()
	elif _seconds >= round_seconds:
		_end_round("escaped", false)
		escaped.emit()


## Puts the two on different starting spots.
func start_round() -> void:
	var spots := $Yard/Starts.get_children()
	spots.shuffle()
	for kid: CharacterBody3D in [_hunter, _runner]:
		kid.position = spots.pop_back().position + Vector3(randf() - 0.5, 0.0, randf() - 0.5)
		kid.velocity = Vector3.ZERO
	_seconds = 0.0
	_gap = _hunter.position.distance_to(_runner.position)


func _pay_hunter(value: float, part: String) -> void:
	_hunter_agent.add_reward(value, part)
	_runner_agent.add_reward(-value, part)


## An escape is only time running out, which neither agent can see coming.
func _end_round(outcome: String, is_tagged: bool) -> void:
	_hunter_agent.end_episode(outcome, is_tagged, not is_tagged)
	# Last, since its reset() starts the next round, and both must first observe this one's end.
	_runner_agent.end_episode(outcome, not is_tagged, not is_tagged)
