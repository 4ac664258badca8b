class_name Duckling
extends MeshInstance3D
## The player's poses. Each is a function of progress, from 0 to 1, so any speed looks right.

const SIZE := 1.15
const HOP_HEIGHT := 0.42
## The share of a step that is spent in the air. The rules count the player as landed at once.
const AIRBORNE := 0.55

var _facing := 0.0
var _old_facing := 0.0


func _ready() -> void:
	mesh = Props.duckling()


## Where a player on [param cell] stands.
static func spot(rows: Array[Row], cell: Vector2i) -> Vector3:
	return Vector3(cell.x, 0.0 if rows[cell.y].is_lane() else Landscape.LAWN_HEIGHT, -cell.y)


func drop_in(at: Vector3, progress: float) -> void:
	_facing = 0.0
	_old_facing = 0.0
	_pose(at + Vector3.UP * 2.0 * (1.0 - progress * progress), 1.0, 0.0)


func turn_for(move: Move) -> void:
	_old_facing = _facing
	if move.heading != Vector2i.ZERO:
		_facing = atan2(-move.heading.x, move.heading.y)


func hop(move: Move, progress: float) -> void:
	var flight := minf(progress / AIRBORNE, 1.0)
	var arc := sin(PI * flight)
	var landing := sin(PI * maxf(progress - AIRBORNE, 0.0) / (1.0 - AIRBORNE))
	var at := spot(move.rows, move.from).lerp(spot(move.rows, move.to), ease(flight, 0.7))
	var facing := lerp_angle(_old_facing, _facing, flight)
	if move.heading == Vector2i.ZERO:
		_pose(at, 1.0 - 0.07 * sin(PI * progress), facing)
	elif move.from == move.to:
		var bump := Vector3(move.heading.x, 0.5, -move.heading.y) * 0.22 * arc
		_pose(at + bump, 1.0 - 0.1 * landing, facing)
	else:
		_pose(at + Vector3.UP * HOP_HEIGHT * arc, 1.0 + 0.18 * arc - 0.2 * landing, facing)


func end(move: Move, progress: float) -> void:
	var at := spot(move.rows, move.to)
	match move.outcome:
		Arena.Outcome.GOAL:
			var jump := absf(sin(TAU * progress))
			var spin := _facing + 3 * PI * ease(minf(progress * 2, 1.0), -1.6)
			_pose(at + Vector3.UP * 0.6 * jump, 0.9 + 0.25 * jump, spin)
		Arena.Outcome.CRASH:
			var flight := minf(progress * 1.8, 1.0)
			var push := signf(move.rows[move.to.y].velocity) * 0.9 * flight
			var height := 1.0 if flight < 1.0 else 0.3
			_pose(at + Vector3(push, 1.4 * sin(PI * flight), 0), height, _facing)
			rotate_z(-TAU * flight * signf(push))
		_:
			_pose(at, lerpf(1.0, 0.7, minf(progress * 3, 1.0)), _facing + 0.5 * sin(progress * 12))


## [param height] stretches or squashes the body, which keeps its volume.
func _pose(at: Vector3, height: float, facing: float) -> void:
	var girth := minf(1.0 / sqrt(height), 1.4)
	var shape := Basis.from_scale(Vector3(girth, height, girth) * SIZE)
	transform = Transform3D(Basis(Vector3.UP, facing) * shape, at)
