class_name GdqnPerson
extends CanvasLayer
## The person at the window, while [code]gdqn record[/code] asks what they want an agent to do.

## While they have made no move, the trainer hears so after this long.
const WAIT_MSEC := 250
const NO_CONTROLS := (
	"gdqn cannot tell what a person wants the agent '%s' to do. Add GdqnInputAction nodes beneath "
	+ "it, or a get_action() that returns what set_action() takes."
)

var _agent: Node
var _asked_at_msec := 0
## For each input action, the physics frame in which it was last pressed.
var _pressed_at := {}
var _answered_at := -1
## For each [GdqnInputAction], the choice that it last had.
var _last_choices := {}
var _sign := Label.new()


func _ready() -> void:
	layer = 99
	process_physics_priority = -1_000_000
	var style := StyleBoxFlat.new()
	style.bg_color = Color("a3262a")
	style.set_corner_radius_all(12)
	style.set_content_margin_all(10)
	_sign.add_theme_stylebox_override(&"normal", style)
	_sign.set_anchors_and_offsets_preset(Control.PRESET_TOP_RIGHT, Control.PRESET_MODE_MINSIZE, 16)
	_sign.grow_horizontal = Control.GROW_DIRECTION_BEGIN
	_sign.hide()
	add_child(_sign)


## A tap may begin and end between two decisions.
func _physics_process(_delta: float) -> void:
	for input_action in _input_actions():
		for action in input_action.actions:
			if Input.is_action_just_pressed(action):
				_pressed_at[action] = Engine.get_physics_frames()


## [param episodes] is how many are stored so far.
func ask(seat: GdqnSeat, episodes: int) -> void:
	_agent = seat.agent if seat else null
	_asked_at_msec = Time.get_ticks_msec()
	_sign.text = "Recording episode %d\nClose the window to stop" % (episodes + 1)
	_sign.show()


## The message for the trainer; empty while it should wait.
func answer() -> Dictionary:
	if not is_instance_valid(_agent):
		return GdqnWire.error(
			"The agent was freed on its turn. End its episode before you free it."
		)
	if not _agent.has_method(&"get_action") and _input_actions().is_empty():
		return GdqnWire.error(NO_CONTROLS % _agent.name)
	var action: Variant = _own_action() if _agent.has_method(&"get_action") else _pressed_action()
	if action is Dictionary:
		if action.is_empty() and Time.get_ticks_msec() - _asked_at_msec < WAIT_MSEC:
			return {}
		action = action.duplicate()
		for key: Variant in action:  # JSON would write a vector as text.
			action[key] = GdqnObservationLayout.numbers(action[key])
	return {"type": "call", "returns": [action]}


func _own_action() -> Variant:
	# A Godot RL Agents controller reads the controls in a set_action() that is given nothing.
	for method in _agent.get_method_list():
		if method["name"] == "set_action" and method["default_args"]:
			_agent.call(&"set_action")
			break
	return _agent.get_action()


## A pause menu is no part of an episode, so there is none until the game goes on.
func _pressed_action() -> Dictionary:
	var action := {}
	if not _agent.can_process():
		return action
	for input_action in _input_actions():
		_last_choices[input_action] = _choice_of(input_action)
		action[input_action.key] = _last_choices[input_action]
	_answered_at = Engine.get_physics_frames()
	return action


## Of the actions that are held or were tapped since the last decision, the one pressed last.
func _choice_of(input_action: GdqnInputAction) -> int:
	var choice: int = 0 if input_action.allow_none else _last_choices.get(input_action, 0)
	var latest := -INF
	for index in input_action.actions.size():
		var action := input_action.actions[index]
		var pressed_at: int = _pressed_at.get(action, -1)
		if (Input.is_action_pressed(action) or pressed_at > _answered_at) and pressed_at > latest:
			latest = pressed_at
			choice = index + int(input_action.allow_none)
	return choice


func _input_actions() -> Array[GdqnInputAction]:
	if is_instance_valid(_agent) and _agent is GdqnAIController:
		return _agent.get_gdqn_rig().input_actions()
	return []
