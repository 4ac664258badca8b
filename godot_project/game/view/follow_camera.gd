class_name FollowCamera
extends Camera3D
## Holds still over a board that fits the screen, and follows the player over one that does not.

## The most columns and rows that are framed at once.
@export var most_cells := Vector2(13, 10)
## The higher, the more tightly it follows.
@export var stiffness := 4.0

## The range of cells that may be in the middle of the screen.
var _roam := Rect2()
var _centre := Vector2.ZERO
var _distance := 20.0
var _shake := 0.0


func frame(columns: int, rows: int) -> void:
	var board := Vector2(columns, rows)
	var seen := board.min(most_cells)
	# Half a cell off centre, which keeps the far right corner out from under the Q-values.
	_roam = Rect2(seen / 2, board - seen)
	# The more it sees, the further the start must be kept from the keys at the screen's foot.
	_roam = _roam.grow_side(SIDE_TOP, maxf(seen.y - 8.5, 0.0) * 0.5)
	_roam.end.y = _roam.end.y if board.y > seen.y else _roam.position.y
	_distance = maxf(maxf(seen.y + 3.6, seen.x * 0.85), 10.5) * 0.41 / tan(deg_to_rad(fov / 2))
	_centre = _roam.position


func shake() -> void:
	_shake = 1.0


func follow(player: Vector3, seconds: float) -> void:
	var wanted := Vector2(player.x, 2.0 - player.z).clamp(_roam.position, _roam.end)
	_centre = wanted.lerp(_centre, exp(-stiffness * seconds))
	if _centre.distance_to(wanted) < 0.002:
		_centre = wanted
	_shake = maxf(_shake - 3.0 * seconds, 0.0)
	var tremor := Vector3(sin(_shake * 40), 0, cos(_shake * 31)) * 0.14 * _shake
	position = Vector3(_centre.x, 0, -_centre.y) + basis.z * _distance + tremor
