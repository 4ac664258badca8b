extends GdqnAIController
## Real time, with physics. A body runs left or right and hops. It wins in an Area2D on its right,
## which two rays see, and loses in a pit on its left. Its behaviour's name says what is wrong.

const GOAL := 70.0
const PIT := -150.0
const LIMIT_FRAMES := 60

@export var lane := 0

var _body := CharacterBody2D.new()
var _action := {"move": 1, "hop": 0}
var _height := 0
var _frames := 0
var _door := 0


func _ready():
	var goal := Area2D.new()
	goal.position = Vector2(GOAL + 20, lane)
	for part in [goal, _body]:
		var shape := CollisionShape2D.new()
		shape.shape = RectangleShape2D.new()
		part.add_child(shape)
	_body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	reset()
	add_child(_body)
	add_child(goal)


func _physics_process(_delta):
	_frames += 1
	if _is("doors"):
		return
	_body.velocity.x = 600 * (randi_range(-1, 1) if _is("deaf") else _action["move"] - 1)
	_body.move_and_slide()
	_height = maxi(_height - 1, 0)
	if _action["hop"] and _height == 0 and not (_is("deaf") or _is("no_hop")):
		_height = 5
	if _is("endless") or _is("forgets_to_end"):
		_body.position.x = clampf(_body.position.x, PIT, GOAL)
		reward += _body.position.x if _is("endless") or _frames < 20 else 0.0
	elif _body.position.x >= GOAL:
		reward += 0.0 if _is("unpaid") or (_is("rare") and randf() > 0.05) else 1.0
		end_episode("goal", true)
	elif _body.position.x <= PIT:
		end_episode("pit", false)
	elif _frames == LIMIT_FRAMES:
		end_episode("timeout", false, not _is("unmarked"))


func get_obs():
	if _is("typo") and _frames == 10:
		_misspell()
	if _is("blind"):
		return {"obs": [0, 0, 0, 0, 0]}
	var x = 0.0 / (_frames - 10) if _is("nan") else _body.position.x
	return {"obs": [x, _height, _door, _ray(Vector2.RIGHT), _ray(Vector2.UP)]}


func get_obs_names():
	return ["x", "height", "door", "ray_0", "ray_1"]


func get_action_space():
	var moves := ["left", "stay", "right"] + (["duck"] if _is("no_duck") else [])
	return {
		"move": {"size": moves.size(), "action_type": "discrete", "names": moves},
		"hop": {"size": 2, "action_type": "discrete"},
	}


func get_action_mask():
	return {"hop": [true, _frames == 0 and randf() < 0.1]} if _is("masked") else {}


func set_action(action):
	_action = action.duplicate()
	if _action["move"] == 3:
		_action["move"] = 1
	_door = randi() % 3 if not _is("doors") else _door
	if _is("doors"):  # Every choice pays the same on average: the right one depends on the door.
		reward += int(action["move"] == _door) + int(action["hop"] == int(_height > 2))
		_door = randi() % 3
		_height = randi() % 6
		_body.position.x = -randi() % 50
		if randf() < 0.1:
			end_episode("over", true)


func reset():
	_body.position = Vector2(0, lane)
	_height = 0
	_frames = 0


func _is(kind):
	return behavior_name == kind


func _misspell():
	var body = _body
	body.postion.x = 0


func _ray(direction):
	var query := PhysicsRayQueryParameters2D.create(
		_body.position, _body.position + 400 * direction
	)
	query.exclude = [_body]
	query.collide_with_areas = not _is("dead_rays")
	var hit := _body.get_world_2d().direct_space_state.intersect_ray(query)
	return _body.position.distance_to(hit["position"]) if hit else 400.0
