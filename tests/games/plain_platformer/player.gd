extends CharacterBody2D

const SPEED = 300.0
const JUMP_VELOCITY = -480.0


func _physics_process(delta):
	velocity += get_gravity() * delta
	if Input.is_action_just_pressed("ui_accept") and is_on_floor():
		velocity.y = JUMP_VELOCITY
	velocity.x = Input.get_axis("ui_left", "ui_right") * SPEED
	move_and_slide()
