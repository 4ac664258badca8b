class_name GdqnSession
extends RefCounted
## Answers one trainer's requests, from the handshake on.

var wire: GdqnWire
var group: GdqnAgentGroup
var is_open := true
## "reset" or "step" while the trainer waits for the result of one, else empty.
var owed := ""

var _greet: Callable
var _env_info: Dictionary
## The joint actions that packed frames index. Empty while the trainer speaks only JSON.
var _actions := []
## Each agent's index into those for the current step.
var _choices := PackedInt32Array()


## [param greet] gets the trainer's settings, sets [member group], and returns the env_info reply.
func _init(open_wire: GdqnWire, greet: Callable) -> void:
	wire = open_wire
	_greet = greet


## Blocks for one request and carries it out.
func serve() -> void:
	var frame := wire.receive()
	if frame.size() < 4:
		is_open = false
	elif frame.decode_s32(0) == GdqnReplies.PACKED:
		_choices = frame.to_int32_array().slice(1)
		var agents := group.agents
		for index in agents.size():
			if _choices[index] != GdqnReplies.REST:
				agents[index].set_action(_actions[_choices[index]])
		owed = "step"
	else:
		var message: Variant = JSON.parse_string(frame.get_string_from_utf8())
		_serve_json(message if message is Dictionary else {})


## Sends the result of the last reset or step, once the game has advanced.
func reply() -> void:
	if owed == "reset":
		group.forget()
		_choices.resize(group.agents.size())
		_choices.fill(0)
	if _actions.is_empty():
		wire.send_json(GdqnReplies.json(owed, group))
	else:
		wire.send(GdqnReplies.packed(group, _choices))
	owed = ""


func _serve_json(message: Dictionary) -> void:
	match message.get("type"):
		"handshake":
			_env_info = _greet.call(message.get("gdqn", {}))
		"env_info":
			wire.send_json(_env_info)
			is_open = _env_info["type"] != "error"
		"pack":
			_actions = message["actions"].map(whole_numbers)
		"reset":
			if message.has("seed"):
				group.set_seed(int(message["seed"]), int(message["first_agent"]))
			group.reset()
			owed = "reset"
		"action":
			for index in group.agents.size():
				group.agents[index].set_action(whole_numbers(message["action"][index]))
			owed = "step"
		"call":
			wire.send_json(_call_agents(message))
		_:
			is_open = false


func _call_agents(message: Dictionary) -> Dictionary:
	var returns := []
	var method: String = message["method"]
	for index: int in message.get("agents", range(group.agents.size())):
		var agent := group.agents[index]
		if not agent.has_method(method):
			return GdqnReplies.error("The agent has no method %s(). Check its name." % method)
		returns.append(agent.callv(method, message.get("args", [])))
	return {"type": "call", "returns": returns}


## JSON has only floats, but a discrete action must be an int for [code]match[/code] to see it.
static func whole_numbers(action: Dictionary) -> Dictionary:
	var result := {}
	for key: String in action:
		result[key] = int(action[key]) if action[key] is float else action[key]
	return result
