extends CharacterBody3D
## Runs about the yard with the arrow keys, or with what its agent presses.

@export_range(1.0, 10.0, 0.1, "suffix:m/s") var speed := 5.0
@export_range(5.0, 100.0, 1.0, "suffix:m/s²") var acceleration := 24.0

@onready var input := GdqnInput.of(self)
@onready var _look: Node3D = $Look


func _physics_process(delta: float) -> void:
	var wanted := input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * speed
	velocity = velocity.move_toward(Vector3(wanted.x, 0.0, wanted.y), acceleration * delta)
	move_and_slide()


func _process(delta: float) -> void:
	if velocity.length() > 0.5:
		var heading := atan2(velocity.x, velocity.z)
		_look.rotation.y = lerp_angle(_look.rotation.y, heading, minf(14.0 * delta, 1.0))
	_look.rotation.x = 0.25 * velocity.length() / speed
