extends Node
## An agent in the style of Godot RL Agents: it earns 1 for answering the cue that it is shown.
## The game resets it, so the observation that goes with an ending starts the next episode.

var arguments = {}
var index = 0
var reward = 0.0
var done = false
var needs_reset = false
var last_action = {}
var frames = 0

var _cue = 0
var _step = 0
var _decisions = 0
var _last_obs = {}


func _ready():
	add_to_group("AGENT")


func _physics_process(_delta):
	frames += 1
	if needs_reset:
		needs_reset = false
		done = true
		reward -= 100.0
		_step = 0


func get_obs_space():
	match arguments.get("kind"):
		"mixed":
			return {"far": {"size": [2], "space": "box"}, "cue": {"size": 3, "space": "discrete"}}
		"camera":
			return {"eye_2d": {"size": [3, 36, 40], "space": "box"}}
		"camera_and_more":
			var eye = {"size": [3, 36, 40], "space": "box"}
			return {"view_2d": eye, "obs": {"size": [2], "space": "box"}}
	return {"obs": {"size": [2], "space": "box"}}


func get_obs():
	var scale = float(arguments.get("scale", 1))
	var values = [scale * (_cue + 5 * int(scale > 1)), _step]
	match arguments.get("kind"):
		"mixed":
			return {"far": [1000.0, _step], "cue": _cue}
		"camera":
			return {"eye_2d": _picture()}
		"camera_and_more":
			return {"view_2d": _picture(), "obs": values}
	match _fault():
		"nan":
			values[1] = NAN
		"infinite":
			values[1] = -INF
		"short":
			values.pop_back()
		"null":
			return {"obs": null}
	return {"obs": values}


func get_action_space():
	var three = {"size": 3, "action_type": "discrete"}
	match arguments.get("kind"):
		"mixed":
			var jump = {"size": 2, "action_type": "discrete"}
			return {"move": three, "jump": jump, "aim": {"size": 1, "action_type": "continuous"}}
		"button":
			var no_yes = {"size": 2, "action_type": "discrete", "names": ["no", "yes"]}
			var run = {"size": 1, "action_type": "discrete"}
			return {"move": three, "run": run, "jump": no_yes, "dash": no_yes}
		"huge":
			return {"move": {"size": 7, "action_type": "continuous"}}
	return {"move": three}


func set_action(action):
	last_action = action
	_decisions += 1
	while _fault() == "freeze":
		OS.delay_msec(100)
	if _fault() == "crash":
		OS.kill(OS.get_process_id())
	reward += 1.0 if int(action["move"]) == _cue else 0.0
	_cue = randi() % 3
	_step += 1
	if _step == int(arguments.get("length", 4)) * (index + 1 if arguments.has("uneven") else 1):
		_last_obs = get_obs()
		done = true
		_step = 0


func get_reward():
	return NAN if _fault() == "nan_reward" else reward


func get_info():
	if done and arguments.has("timeouts"):
		return {"TimeLimit.truncated": true, "terminal_observation": _last_obs, "is_success": true}
	return {}


func get_done():
	return done


func set_done_false():
	done = false


func zero_reward():
	reward = 0.0


func report():
	return {"last_action": last_action, "frames": frames}


## Agent 2 goes wrong after --after decisions.
func _fault():
	var is_due = index == 2 and _decisions >= int(arguments.get("after", 2))
	return arguments.get("fault", "") if is_due else ""


## Red rises with the cue, and one pixel is green.
func _picture():
	var image = Image.create(40, 36, false, Image.FORMAT_RGBA8)
	var red = 0 if arguments.get("fault") == "covered" else 100 * _cue
	image.fill(Color8(red, 0, 0))
	image.set_pixel(7, 3, Color8(red, 255, 0))
	return image.get_data().hex_encode()
