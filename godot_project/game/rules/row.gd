class_name Row
extends RefCounted
## One row of a board: lawn, with or without trees, or a lane of traffic. It never changes.
##
## Obstacles stand still in the row's own frame, which slides along the board with the traffic.
## On the board, the centre of column c is at x = c.

## Every edge is a multiple of this.
const GRAIN := 1.0 / 256

## Cells a step; positive is to the right, and 0 is a lawn.
var velocity := 0.0
## Where each vehicle or clump of trees starts and ends in the row's frame, in rising order.
var edges := PackedFloat64Array()
## A lane's vehicles repeat after this length.
var loop_length := 0.0
## Where a lane's frame starts on the board at time 0.
var phase := 0.0


func is_lane() -> bool:
	return velocity != 0.0


## The point of the row's frame that is at [param x] on the board at [param time].
func to_frame(x: float, time: float) -> float:
	return fposmod(x - phase - velocity * time, loop_length) if velocity else x


func has_tree(column: int) -> bool:
	return not velocity and edges.bsearch(column) % 2 == 1


## Whether a vehicle touches a player on [param column] at any moment from [param time] to the
## next step. Testing the whole sweep means that no speed lets a vehicle jump over the player.
func runs_over(column: int, time: int) -> bool:
	if not velocity:
		return false
	var start := to_frame(column - Level.PLAYER_RADIUS - maxf(velocity, 0.0), time)
	var next := edges.bsearch(start)
	var next_edge := edges[next] if next < edges.size() else edges[0] + loop_length
	return next % 2 == 1 or next_edge < start + 2 * Level.PLAYER_RADIUS + absf(velocity)
