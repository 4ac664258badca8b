class_name Scenery
extends RefCounted
## A board as plain data, for Python to draw without knowing the rules.


## What never moves. Row 0 is the start, and "moves" holds each action's hop.
static func board(arena: Arena) -> Dictionary:
	var trees := []
	for y in arena.rows.size():
		for x in arena.level.columns:
			if arena.rows[y].has_tree(x):
				trees.append([x, y])
	return {
		"columns": arena.level.columns,
		"velocities": arena.rows.map(func(row: Row) -> float: return row.velocity),
		"trees": trees,
		"moves": Arena.MOVES.map(func(move: Vector2i) -> Array: return [move.x, move.y]),
		"player_radius": Level.PLAYER_RADIUS,
	}


## [row, left end, right end] of each vehicle that is on the board, or is within a step of it.
static func vehicles(arena: Arena, time: int) -> Array:
	var found := []
	for y in arena.rows.size():
		var row := arena.rows[y]
		if not row.is_lane():
			continue
		var first := -0.5 - maxf(row.velocity, 0.0)
		var last := arena.level.columns - 0.5 - minf(row.velocity, 0.0)
		var shift := first - row.to_frame(first, time)
		while shift < last:
			for index in range(0, row.edges.size(), 2):
				var left := row.edges[index] + shift
				var right := row.edges[index + 1] + shift
				if right > first and left < last:
					found.append([y, left, right])
			shift += row.loop_length
	return found


## JSON would round the numbers, and take longer than sensing them did.
static func packed(values: PackedFloat32Array) -> String:
	return Marshalls.raw_to_base64(values.to_byte_array()) if values else ""
