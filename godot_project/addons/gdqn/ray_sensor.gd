class_name GdqnRaySensor
extends RefCounted
## Distances along 2D physics rays. It needs no node and no frame, so many casts stay cheap.

## How far a ray sees.
var reach: float
## The index of the shape that the last ray hit within its body, or -1 after a miss.
var hit_shape := -1

var _space: PhysicsDirectSpaceState2D
var _query := PhysicsRayQueryParameters2D.new()


## In a scene, [param space] is [code]get_world_2d().direct_space_state[/code].
func _init(space: PhysicsDirectSpaceState2D, ray_reach: float, collision_mask := 1) -> void:
	_space = space
	reach = ray_reach
	_query.collision_mask = collision_mask


## The distance to the first hit along the unit vector [param direction], else [member reach].
func distance(origin: Vector2, direction: Vector2) -> float:
	_query.from = origin
	_query.to = origin + direction * reach
	var hit := _space.intersect_ray(_query)
	if hit.is_empty():
		hit_shape = -1
		return reach
	hit_shape = hit["shape"]
	return origin.distance_to(hit["position"])
