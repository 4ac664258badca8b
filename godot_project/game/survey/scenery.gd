class_name Scenery
extends RefCounted
## A board as plain data, for Python to draw without knowing the rules.

const CHARACTERS_PER_CELL := 3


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


## The goal is at the top. @ is the player, ^ a tree, and a vehicle points its way.
static func text(arena: Arena, on_board: Array) -> String:
	var lines := PackedStringArray()
	for row in arena.rows:
		var ground := " . " if row.is_lane() else "   "
		var line := ""
		for x in arena.level.columns:
			line += " ^ " if row.has_tree(x) else ground
		lines.append(line)
	lines[-1] = "=".repeat(lines[-1].length())
	for vehicle: Array in on_board:
		var y: int = vehicle[0]
		var first := maxi(0, ceili((vehicle[1] + 0.5) * CHARACTERS_PER_CELL - 0.5))
		var last := floori((vehicle[2] + 0.5) * CHARACTERS_PER_CELL - 0.5)
		for index in range(first, mini(last + 1, lines[y].length())):
			lines[y][index] = ">" if arena.rows[y].velocity > 0 else "<"
	lines[arena.cell.y][arena.cell.x * CHARACTERS_PER_CELL + 1] = "@"
	lines.reverse()
	return "|%s|" % "|\n|".join(lines)
