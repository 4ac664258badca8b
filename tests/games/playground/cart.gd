extends GdqnAIController
## Real time, with physics bodies. A cart starts at x = 0 and moves 10 pixels a frame, left or
## right. It pays 0.01 a frame, and earns 1 in the goal area, which it first touches at x = 190.
## Time runs out after 30 frames. It observes its position, and how many frames it has moved.

const ACTION_REPEAT := 8

var _body := CharacterBody2D.new()
var _direction := 0
var _frames := 0

@onready var _start := Vector2(0, 1000 * get_meta("index"))


func _ready():
	var goal := Area2D.new()
	goal.position = _start + Vector2(205, 0)
	goal.body_entered.connect(_on_goal_entered)
	_body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	for part in [goal, _body]:
		var shape := CollisionShape2D.new()
		shape.shape = RectangleShape2D.new()
		part.add_child(shape)
	reset()
	add_child(_body)
	add_child(goal)


func _physics_process(_delta):
	_body.velocity = Vector2(600 * _direction, 0)
	_body.move_and_slide()
	_frames += 1
	reward -= 0.01
	if _frames == 30:
		end_episode("timeout", false, true)


func get_obs():
	return {"obs": [(_body.position - _start).round(), _frames]}


func get_action_space():
	return {"move": {"size": 2, "action_type": "discrete", "names": ["left", "right"]}}


func set_action(action):
	_direction = 2 * action["move"] - 1


func reset():
	_body.position = _start
	_frames = 0
	reward = 0.0


func _on_goal_entered(_entering):
	reward += 1.0
	end_episode("goal", true)
