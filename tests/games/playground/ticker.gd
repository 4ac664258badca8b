extends GdqnAIController
## Episodes of 20 frames and more, one frame longer for each further agent. Every second one pays
## 1 on its first frame. Action 1 pays 0.1 on each frame. --then says what else happens at the end.

const ACTION_REPEAT := 8

static var episodes := {}

var _frame := 0
var _action := 0
var _then: String = GdqnArguments.parse().get("then", "")


func _physics_process(_delta):
	var index = get_meta("index")
	var is_paid: bool = episodes.get(index, 0) % 2 == 1
	_frame += 1
	reward += float(_frame == 1 and is_paid) + 0.1 * _action
	if _frame < 20 + index:
		return
	episodes[index] = episodes.get(index, 0) + 1
	if _then == "vanish":
		queue_free()
		return
	end_episode("paid" if is_paid else "unpaid", true)
	match _then:
		"twice":
			end_episode("again", false)
		"reload":
			get_tree().reload_current_scene.call_deferred()
		"fade":
			get_tree().create_timer(0.2).timeout.connect(get_tree().reload_current_scene)
		"free":
			queue_free()
		"complain":
			push_error("the door is stuck")
			_action = {}.get("missing", {})["wrong_key"]


func get_obs():
	return {"obs": [_frame]}


func get_action_space():
	return {"move": {"size": 2, "action_type": "discrete"}}


func set_action(action):
	_action = action["move"]


func reset():
	_frame = 0
