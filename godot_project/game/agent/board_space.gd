class_name BoardSpace
extends RefCounted
## A board's obstacles in a physics space of their own, for rays to hit.
##
## Row r lies along y = r in its own frame. Rays are moved into that frame, so no body ever moves.
## An obstacle is its two end walls, which lean together like a roof. A ray therefore hits from
## inside it too, and can tell: from outside the normal's y is positive, from inside negative.

const LEAN := Vector2(0.05, 0.25)

var _space := PhysicsServer2D.space_create()
## One body a row: changing a shape updates every other shape of its body.
var _bodies: Array[RID] = []
var _shapes: Array[RID] = []


func _init(row_count: int) -> void:
	for y in row_count:
		_shapes.append(PhysicsServer2D.concave_polygon_shape_create())
		_bodies.append(PhysicsServer2D.body_create())
		PhysicsServer2D.body_set_mode(_bodies[y], PhysicsServer2D.BODY_MODE_STATIC)
		PhysicsServer2D.body_add_shape(_bodies[y], _shapes[y])
		PhysicsServer2D.body_set_space(_bodies[y], _space)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for rid in _bodies + _shapes:
			PhysicsServer2D.free_rid(rid)
		PhysicsServer2D.free_rid(_space)


func direct_state() -> PhysicsDirectSpaceState2D:
	return PhysicsServer2D.space_get_direct_state(_space)


## Puts the obstacles of [param row] at height [param y]. A lane's vehicles are repeated until
## they cover [param reach] beyond both ends of its loop.
func place(row: Row, y: int, reach: float) -> void:
	var walls := PackedVector2Array()
	var loops := ceili(reach / row.loop_length) if row.velocity else 0
	var limit := row.loop_length + reach if row.velocity else INF
	for loop in range(-loops, loops + 1):
		var shift := loop * row.loop_length
		var lean := LEAN
		for edge in row.edges:
			var middle := Vector2(edge + shift, y)
			if middle.x > limit:
				break
			if middle.x > -reach:
				walls.append(middle - lean)
				walls.append(middle + lean)
			lean.x = -lean.x
	PhysicsServer2D.shape_set_data(_shapes[y], walls)
