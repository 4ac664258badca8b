class_name RowSpace
extends RefCounted
## A physics space that holds the stretch of one row that is about to be sensed, for rays to hit.
##
## All arenas take turns with one space, which so stays in the processor's cache.
## The row lies along y = 0 in its own frame, and rays are moved into that frame.
## An obstacle is its two end walls, which lean together like a roof. A ray therefore hits from
## inside it too, and can tell: from outside the normal's y is positive, from inside negative.

const LEAN := Vector2(0.05, 0.25)

static var _shared: WeakRef = weakref(null)

var _space := PhysicsServer2D.space_create()
var _body := PhysicsServer2D.body_create()
var _shape := PhysicsServer2D.concave_polygon_shape_create()


func _init() -> void:
	PhysicsServer2D.body_set_mode(_body, PhysicsServer2D.BODY_MODE_STATIC)
	PhysicsServer2D.body_add_shape(_body, _shape)
	PhysicsServer2D.body_set_space(_body, _space)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for rid: RID in [_body, _shape, _space]:
			PhysicsServer2D.free_rid(rid)


## It lives for as long as anybody holds it.
static func shared() -> RowSpace:
	var space: RowSpace = _shared.get_ref()
	if space == null:
		space = RowSpace.new()
		_shared = weakref(space)
	return space


func direct_state() -> PhysicsDirectSpaceState2D:
	return PhysicsServer2D.space_get_direct_state(_space)


## Puts in the walls of [param row] that are within [param reach] of [param x].
## A lane's vehicles repeat beyond both ends of its loop.
func place(row: Row, x: float, reach: float) -> void:
	var edges := row.edges
	var loop_length := row.loop_length
	var walls := PackedVector2Array()
	var shift := floorf((x - reach) / loop_length) * loop_length if loop_length else 0.0
	var index := edges.bsearch(x - reach - shift)
	while index < edges.size() or loop_length:
		if index == edges.size():
			index = 0
			shift += loop_length
		var middle := Vector2(edges[index] + shift, 0.0)
		if middle.x > x + reach:
			break
		var lean := Vector2(-LEAN.x, LEAN.y) if index & 1 else LEAN
		walls.append(middle - lean)
		walls.append(middle + lean)
		index += 1
	PhysicsServer2D.shape_set_data(_shape, walls)
