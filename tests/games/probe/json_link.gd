extends Node
## Behaves on the wire as the Godot RL Agents plugin does, faults included: it plays on after
## answering a reset, and leaves the reset's ending for the next step to report.

var _arguments = GdqnArguments.parse()
var _is_old = _arguments.get("link") == "old"
var _stream = StreamPeerTCP.new()
var _owed = ""

@onready var _agents = get_tree().get_nodes_in_group("AGENT")


func _ready():
	seed(int(_arguments["env_seed"]))
	_stream.connect_to_host("127.0.0.1", int(_arguments["port"]))
	while _stream.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		_stream.poll()
	_stream.set_no_delay(_arguments.get("fault") != "nagle")


func _physics_process(_delta):
	if _owed == "reset":
		_send({"type": "reset", "obs": _each("get_obs")})
		_owed = ""
		return
	if _owed == "step":
		_send_step()
	_owed = ""
	while not _owed:
		var text = _stream.get_string()
		_answer(JSON.parse_string(text) if text else {"type": "close"})


func _answer(message):
	match message["type"]:
		"env_info":
			var info = {"type": "env_info", "n_agents": _agents.size()}
			info["observation_space"] = _each("get_obs_space")
			info["action_space"] = _each("get_action_space")
			for key in ["observation_space", "action_space"] if _is_old else []:
				info[key] = info[key][0]
			if "policy_name" in _agents[0]:
				info["agent_policy_names"] = _agents.map(func(agent): return agent.policy_name)
			_send(info)
		"reset":
			for agent in _agents:
				agent.needs_reset = true
			_owed = "reset"
		"action":
			for index in _agents.size():
				_agents[index].set_action(message["action"][index])
			_owed = "step"
		"call":
			_send({"type": "call", "returns": _each(message["method"])})
		"close" when _arguments.get("fault") == "reload":
			_owed = "nothing"
		"close":
			_owed = "nothing"
			get_tree().quit()


func _send_step():
	match _arguments.get("fault"):
		"huge_prefix":
			_stream.put_u32(0xFFFFFFF0)
			return
		"broken_json":
			_stream.put_string('{"type": "step", "obs": [')
			return
		"bare_nan":
			var rewards = str(_each("get_reward")).replace("[0.0", "[NaN").replace("[1.0", "[NaN")
			_stream.put_string('{"type":"step","obs":%s,"reward":%s}' % [_each("get_obs"), rewards])
			return
		"reload":
			_stream.disconnect_from_host()
			set_physics_process(false)
			return
	var step = {"type": "step", "obs": _each("get_obs"), "reward": _each("get_reward")}
	step["done"] = _each("get_done")
	if not _is_old:
		step["info"] = _each("get_info")
	_each("zero_reward")
	_each("set_done_false")
	_send(step)


func _each(method):
	return _agents.map(func(agent): return agent.call(method))


func _send(message):
	_stream.put_string(JSON.stringify(message, "", _is_old))
