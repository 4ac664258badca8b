extends CharacterBody2D
## Runs and jumps. It reads [member input] where any other player script reads [Input].

signal hurt
signal finished

@export var speed := 300.0
@export var jump_speed := 620.0
@export var gravity := 1700.0

@onready var input := GdqnInput.of(self)
@onready var _look: Node2D = $Look


func _physics_process(delta: float) -> void:
	velocity.y += gravity * delta
	if input.is_action_just_pressed("ui_accept") and is_on_floor():
		velocity.y = -jump_speed
	velocity.x = input.get_axis("ui_left", "ui_right") * speed
	move_and_slide()


func _process(_delta: float) -> void:
	var stretch := 1.0 + minf(absf(velocity.y) / jump_speed, 1.0) * 0.18
	var facing := signf(velocity.x if velocity.x else _look.scale.x)
	_look.scale = Vector2(facing / stretch, stretch)


func _on_hitbox_area_entered(area: Area2D) -> void:
	if area.is_in_group(&"hazard"):
		hurt.emit()
	elif area.is_in_group(&"flag"):
		finished.emit()
