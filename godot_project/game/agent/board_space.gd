class_name BoardSpace
extends RefCounted
## A board's obstacles in a physics space of their own, for rays to hit.
##
## Row r lies along y = r in its own frame. Rays are moved into that frame, so no body ever moves.
## An obstacle is two walls, its left end and its right end, so a ray from inside it hits too.

enum Wall { LEFT_END, RIGHT_END }

const HALF_HEIGHT := 0.25

var _space := PhysicsServer2D.space_create()
var _body := PhysicsServer2D.body_create()
## Two per row, in the order of [enum Wall].
var _shapes: Array[RID] = []


func _init(row_count: int) -> void:
	PhysicsServer2D.body_set_mode(_body, PhysicsServer2D.BODY_MODE_STATIC)
	for index in row_count * Wall.size():
		_shapes.append(PhysicsServer2D.concave_polygon_shape_create())
		PhysicsServer2D.shape_set_data(_shapes[index], PackedVector2Array([Vector2.UP, Vector2.UP]))
		PhysicsServer2D.body_add_shape(_body, _shapes[index])
	PhysicsServer2D.body_set_space(_body, _space)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		PhysicsServer2D.free_rid(_body)
		PhysicsServer2D.free_rid(_space)
		for shape in _shapes:
			PhysicsServer2D.free_rid(shape)


func direct_state() -> PhysicsDirectSpaceState2D:
	return PhysicsServer2D.space_get_direct_state(_space)


## Puts the obstacles of [param row] at height [param y]. A lane's vehicles are repeated until
## they cover [param reach] beyond both ends of its loop.
func place(row: Row, y: int, reach: float) -> void:
	var left_ends := PackedVector2Array()
	var right_ends := PackedVector2Array()
	var edges := row.edges
	var loops := ceili(reach / row.loop_length) if row.velocity else 0
	var limit := row.loop_length + reach if row.velocity else INF
	for loop in range(-loops, loops + 1):
		var shift := loop * row.loop_length
		for index in range(0, edges.size(), 2):
			var left := edges[index] + shift
			var right := edges[index + 1] + shift
			if right > -reach and left < limit:
				left_ends.append(Vector2(left, y - HALF_HEIGHT))
				left_ends.append(Vector2(left, y + HALF_HEIGHT))
				right_ends.append(Vector2(right, y - HALF_HEIGHT))
				right_ends.append(Vector2(right, y + HALF_HEIGHT))
	PhysicsServer2D.shape_set_data(_shapes[y * 2 + Wall.LEFT_END], left_ends)
	PhysicsServer2D.shape_set_data(_shapes[y * 2 + Wall.RIGHT_END], right_ends)
