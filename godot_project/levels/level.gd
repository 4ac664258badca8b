class_name Level
extends Resource
## A recipe for random boards. Lengths are in cells and speeds in cells a step.

const ROW_KINDS: PackedStringArray = ["grass", "trees", "left", "right", "either"]
const MAX_COLUMNS := 64
const MAX_ROWS := 200
## Half the player's width.
const PLAYER_RADIUS := 0.3
const CAR_LENGTHS := Vector2(1.2, 1.6)
const TRUCK_LENGTHS := Vector2(2.4, 3.2)

@export_range(1, 64) var columns := 9
## The rows between the start and the goal, nearest first: [code]grass[/code], [code]trees[/code],
## or a lane that drives [code]left[/code], [code]right[/code] or [code]either[/code] way.
@export var rows := "right left"
## The episode times out after this many steps.
@export var max_steps := 100
## The chance of a tree on each cell of a [code]trees[/code] row.
@export_range(0.0, 1.0) var tree_share := 0.3
## Above 0, every episode uses the board of this seed, from a random column and moment.
@export var board_seed := 0

@export_group("Traffic")
@export var min_speed := 0.25
@export var max_speed := 0.8
## Above 0, speeds are multiples of this, which makes the traffic periodic.
@export var speed_step := 0.0
## The free space between two vehicles of a lane.
@export var min_gap := 2.0
@export var max_gap := 5.0
@export_range(0.0, 1.0) var truck_share := 0.0
## A lane's vehicles repeat after this length.
@export var loop_length := 24

@export_group("Rewards", "reward_")
@export var reward_goal := 1.0
@export var reward_crash := -1.0
@export var reward_timeout := 0.0
## Earned on every step.
@export var reward_step := -0.01
## Earned for each row gained, and paid back for each row lost.
@export var reward_progress := 0.1


func row_kinds() -> PackedStringArray:
	return rows.to_lower().replace(",", " ").replace(";", " ").replace("\t", " ").split(" ", false)


## The most steps that a board's built-in way across needs, without its waits.
func longest_way() -> int:
	var kinds := row_kinds()
	return columns + kinds.size() + kinds.count("grass") + kinds.count("trees")


## Why no solvable board can be made from this level; empty when one always can.
func problem() -> String:
	for kind in row_kinds():
		if kind not in ROW_KINDS:
			return "rows has '%s'. Choose from: %s." % [kind, ", ".join(ROW_KINDS)]
	var narrowest := 2 * PLAYER_RADIUS + max_speed + speed_step / 2 + 0.05
	var shortest_loop := min_gap + (TRUCK_LENGTHS if truck_share > 0 else CAR_LENGTHS).y
	var fewest_steps := longest_way() * (2 if board_seed > 0 else 1)
	var rules := {
		"columns must be 1 to %d." % MAX_COLUMNS: columns >= 1 and columns <= MAX_COLUMNS,
		"rows must name 1 to %d rows." % MAX_ROWS: row_kinds().size() in range(1, MAX_ROWS + 1),
		"min_speed must be above 0 and at most max_speed.":
		0 < min_speed and min_speed <= max_speed,
		"speed_step must be 0 to min_speed.": 0 <= speed_step and speed_step <= min_speed,
		"min_gap must be at least %.2f for the player to fit." % narrowest: min_gap >= narrowest,
		"max_gap must be at least min_gap.": max_gap >= min_gap,
		"tree_share must be 0 to 1.": tree_share == clampf(tree_share, 0, 1),
		"truck_share must be 0 to 1.": truck_share == clampf(truck_share, 0, 1),
		"loop_length must be %d to 256." % ceili(shortest_loop):
		loop_length >= shortest_loop and loop_length <= 256,
		"max_steps must be at least %d to cross this board." % fewest_steps:
		max_steps >= fewest_steps,
	}
	var broken: Variant = rules.find_key(false)
	return "" if broken == null else broken
