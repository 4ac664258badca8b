class_name Move
extends RefCounted
## One step that an arena has played, kept so that it can be shown at any pace, or later.

var rows: Array[Row]
var from: Vector2i
var to: Vector2i
## The way that the player tried to hop, even into a tree.
var heading: Vector2i
## The traffic's clock when the step began.
var time: int
var outcome: Arena.Outcome


## Make it right after the step, as on [signal Crosser.stepped].
func _init(arena: Arena, start: Vector2i, action: int) -> void:
	rows = arena.rows
	from = start
	to = arena.cell
	heading = Arena.MOVES[action]
	time = arena.time - 1
	outcome = arena.outcome


## The share of the step that the traffic is shown to drive: a crash stops it at the first touch.
func traffic_share() -> float:
	if outcome != Arena.Outcome.CRASH:
		return 1.0
	var row := rows[to.y]
	for slice in 20:
		for side: float in [-1.0, 0.0, 1.0]:
			var point := row.to_frame(to.x + side * Level.PLAYER_RADIUS, time + slice / 20.0)
			if row.edges.bsearch(point) % 2 == 1:
				return slice / 20.0
	return 1.0
