@tool
extends GdqnSensor
## A sensor of the game's own: 1 for each cell with a disc of this side, then of the other side.

const Board := preload("board.gd")


func get_input_names() -> PackedStringArray:
	var names := PackedStringArray()
	for whose: String in ["mine", "theirs"]:
		for row in Board.ROWS:
			for column in Board.COLUMNS:
				names.append("%s_%d_%d" % [whose, column + 1, row + 1])
	return names


func read() -> PackedFloat32Array:
	var side := get_parent()
	var cells: PackedInt32Array = side.board.cells
	var inputs := PackedFloat32Array()
	for color: int in [side.color, 1 - side.color]:
		for cell in cells:
			inputs.append(cell == color)
	return inputs
