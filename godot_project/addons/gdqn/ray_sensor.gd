class_name GdqnRaySensor
extends RefCounted
## Distances along 2D physics rays. It needs no node and no frame, so many casts stay cheap.

## How far a ray sees.
var reach: float
## The normal of the surface that the last ray hit, or zero after a miss.
var hit_normal := Vector2.ZERO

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
		hit_normal = Vector2.ZERO
		return reach
	hit_normal = hit["normal"]
	return origin.distance_to(hit["position"])
