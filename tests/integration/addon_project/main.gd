extends Node
## Builds a scene from the command line, and prints what happened in it on leaving.

const Sync := preload("res://sync.gd")
const Controller := preload("res://controller.gd")

var _sync := Sync.new()
var _agent := Controller.new()
var _person := Controller.new()
var _player := GdqnPolicyPlayer.new()
var _returns := []


func _ready() -> void:
	var arguments := GdqnArguments.parse()
	_sync.control_mode = Sync.ControlModes[arguments.get("mode", "TRAINING")]
	_agent.is_broken = arguments.has("nan")
	_person.control_mode = Controller.ControlModes.HUMAN
	_player.policy_file = arguments.get("policy", "res://policy.json")
	_player.show_overlay = true
	_player.episode_ended.connect(_on_episode_ended)
	var parts: Array[Node] = [_agent, _person, _sync]
	parts.insert(0 if arguments.has("first") else parts.size(), _player)
	var scene := Node.new()
	for part in parts:
		scene.add_child(part)
	add_child(scene)


func _exit_tree() -> void:
	var overlays := find_children("*", "Control", true, false).filter(
		func(node: Node) -> bool: return node is GdqnQOverlay and node.visible
	)
	var labels := find_children("*", "Label", true, false)
	var seen := {
		"decisions": _agent.decisions,
		"returns": _returns,
		"agent": [_agent.heuristic, Controller.ControlModes.find_key(_agent.control_mode)],
		"person": [_person.heuristic, _person.decisions.size()],
		"sync": {"has_run": _sync.has_run, "action_repeat": _sync.action_repeat},
		"time_scale": Engine.time_scale,
		"bars": overlays[0].shown_actions().size() if overlays else 0,
		"on_screen": labels.map(func(label: Label) -> String: return label.text),
	}
	print("@@seen ", JSON.stringify(seen))


func _on_episode_ended(_node: Node, total_reward: float, _info: Dictionary) -> void:
	_returns.append(total_reward)
