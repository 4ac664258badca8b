class_name BoardView
extends Node3D
## What changes from one board to the next: trees, traffic and lane markings.

## Traffic is drawn this far beyond both sides of the board.
const MARGIN := 17.0
const PAINT := Color("eceae3")
const CENTRE_LINE := Color("f7c531")

var rows: Array[Row]

var _columns: int
## For each row, the parent of its trees or vehicles. A lane's is the row's own frame.
var _frames: Array[Node3D] = []


func _init(columns: int, board: Array[Row]) -> void:
	_columns = columns
	rows = board
	var markings := LowPoly.new()
	for y in rows.size():
		var frame := Node3D.new()
		frame.position.z = -y
		add_child(frame)
		_frames.append(frame)
		if rows[y].is_lane():
			_add_vehicles(frame, rows[y])
			_mark(markings, y)
		else:
			_add_trees(frame, rows[y])
	var paint := MeshInstance3D.new()
	paint.mesh = markings.mesh()
	paint.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(paint)


## Moves the traffic to where it is at [param time], in steps.
func show_time(time: float) -> void:
	for y in rows.size():
		if rows[y].is_lane():
			_frames[y].position.x = -rows[y].to_frame(0.0, time)


## Raises the obstacles out of the ground as [param progress] goes from 0 to 1.
func show_growth(progress: float) -> void:
	for frame in _frames:
		frame.scale.y = maxf(ease(progress, 0.4), 0.01)


func _add_trees(frame: Node3D, row: Row) -> void:
	for x in _columns:
		if row.has_tree(x):
			var look := hash([row.edges, x, frame.position.z])
			var tree := MeshInstance3D.new()
			tree.mesh = Props.mesh(Props.TREES[look % Props.TREES.size()])
			tree.position = Vector3(x, Landscape.LAWN_HEIGHT, 0)
			tree.rotation.y = look % 100
			frame.add_child(tree)


## The frame slides by up to one loop, so the vehicles repeat until they cover that as well.
func _add_vehicles(frame: Node3D, row: Row) -> void:
	var last := _columns + MARGIN + row.loop_length
	for loop in range(floori(-MARGIN / row.loop_length), ceili(last / row.loop_length)):
		for index in range(0, row.edges.size(), 2):
			var length := row.edges[index + 1] - row.edges[index]
			var x := row.edges[index] + length / 2 + loop * row.loop_length
			if x > -MARGIN and x < last:
				var vehicle := VehicleMeshes.instance(length, hash(length))
				vehicle.position.x = x
				vehicle.rotate_y(0.0 if row.velocity > 0 else PI)
				frame.add_child(vehicle)


## Dashes part lanes that flow alike, and a double line parts those that meet.
func _mark(shape: LowPoly, y: int) -> void:
	var middle := Vector3((_columns - 1) / 2.0, 0.01, -y - 0.5)
	var flow := rows[y].velocity * rows[y + 1].velocity
	if flow < 0:
		for offset: float in [-0.04, 0.04]:
			var size := Vector2(_columns + 2 * Landscape.SIDE, 0.04)
			shape.patch(middle + Vector3(0, 0, offset), size, CENTRE_LINE)
	elif flow > 0:
		for x in range(-Landscape.SIDE, _columns + Landscape.SIDE):
			shape.patch(Vector3(x, middle.y, middle.z), Vector2(0.5, 0.05), PAINT)
	for x: float in [-2.0, _columns + 1.0]:
		var heading := signf(rows[y].velocity)
		for side: float in [-1.0, 1.0]:
			var barb := Basis(Vector3.UP, side * heading * 0.7)
			shape.transform = Transform3D(barb, Vector3(x, middle.y, -y + side * 0.09))
			shape.patch(Vector3.ZERO, Vector2(0.33, 0.07), Landscape.ASPHALT.lightened(0.3))
	shape.transform = Transform3D.IDENTITY
