class_name Arena
extends RefCounted
## The rules of CrossTheRoad. One action is one step: the player hops, then the traffic moves.
## Nothing here depends on frames, the clock or drawing.

enum Action { LEFT, RIGHT, UP, DOWN, WAIT }
enum Outcome { NONE, GOAL, CRASH, TIMEOUT }

const ACTION_NAMES: PackedStringArray = ["left", "right", "up", "down", "wait"]
const OUTCOME_NAMES: PackedStringArray = ["", "goal", "crash", "timeout"]
const MOVES: Array[Vector2i] = [
	Vector2i(-1, 0), Vector2i(1, 0), Vector2i(0, 1), Vector2i(0, -1), Vector2i(0, 0)
]

var level: Level
## From the start to the goal. A new board is a new array, so an old one can be kept.
var rows: Array[Row]
## The player's column and row.
var cell: Vector2i
## The traffic's clock, in steps.
var time := 0
## The steps taken in this episode.
var steps := 0
var outcome := Outcome.NONE
var rng := RandomNumberGenerator.new()

var _maker: BoardMaker


func _init(of_level: Level) -> void:
	change_level(of_level)
	reset()


## Call [method reset] next.
func change_level(new_level: Level) -> void:
	level = new_level
	_maker = BoardMaker.new(level, rng)
	if level.board_seed > 0:
		var board_rng := RandomNumberGenerator.new()
		board_rng.seed = level.board_seed
		rows = BoardMaker.new(level, board_rng).make()


func reset() -> void:
	if level.board_seed > 0:
		# The board's way across starts late enough to be caught from any of these moments.
		time = -rng.randi_range(0, level.longest_way())
	else:
		rows = _maker.make()
		time = 0
	cell = Vector2i(rng.randi_range(0, level.columns - 1), 0)
	steps = 0
	outcome = Outcome.NONE


## Plays one step and returns its reward. A hop into a tree or off the board stays in place.
func step(action: Action) -> float:
	var reward := level.reward_step
	var target := cell + MOVES[action]
	if can_stand(target):
		reward += level.reward_progress * (target.y - cell.y)
		cell = target
	steps += 1
	if rows[cell.y].runs_over(cell.x, time):
		outcome = Outcome.CRASH
		reward += level.reward_crash
	elif cell.y == rows.size() - 1:
		outcome = Outcome.GOAL
		reward += level.reward_goal
	elif steps >= level.max_steps:
		outcome = Outcome.TIMEOUT
		reward += level.reward_timeout
	time += 1
	return reward


## Whether [param place] is on the board and has no tree.
func can_stand(place: Vector2i) -> bool:
	if place.x < 0 or place.x >= level.columns or place.y < 0 or place.y >= rows.size():
		return false
	return not rows[place.y].has_tree(place.x)
