class_name Controls
extends Node
## The keyboard, and the state that it sets.

signal changed
signal next_level_asked

const HINTS := {
	"Space": "pause",
	"Enter": "step",
	"- +": "speed",
	"N": "next level",
	"O": "overlay",
	"H": "you / agent",
	"Arrows": "hop",
	"Esc": "quit",
}
## By the key's place, so that WASD is the same cluster on every keyboard layout.
const HOPS := {
	KEY_LEFT: Arena.Action.LEFT,
	KEY_RIGHT: Arena.Action.RIGHT,
	KEY_UP: Arena.Action.UP,
	KEY_DOWN: Arena.Action.DOWN,
	KEY_A: Arena.Action.LEFT,
	KEY_D: Arena.Action.RIGHT,
	KEY_W: Arena.Action.UP,
	KEY_S: Arena.Action.DOWN,
}
const NO_ACTION := -1

var is_paused := false
var is_human := false
var shows_overlay := true
var speed := 1.0
## True while a person has yet to make their first hop, and the traffic waits for it.
var awaits_hop := false

var _hop := NO_ACTION
var _step_asked := false


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key.pressed:
		return
	if HOPS.has(key.physical_keycode):
		if not key.echo:
			is_human = true
			awaits_hop = false
			_hop = HOPS[key.physical_keycode]
	elif key.keycode in [KEY_ENTER, KEY_KP_ENTER]:
		is_paused = true
		_step_asked = true
	elif not key.echo:
		_press(key.keycode)
	changed.emit()


## The next step's action, given the agent's [param advice]; NO_ACTION while the game stands still.
func take_action(advice: int) -> int:
	var action := advice
	if _hop != NO_ACTION:
		action = _hop
	elif (is_paused or awaits_hop) and not _step_asked:
		return NO_ACTION
	elif is_human:
		action = Arena.Action.WAIT
	_hop = NO_ACTION
	_step_asked = false
	return action


## A hop that was pressed too late for the last episode must not open this one.
func start_episode() -> void:
	_hop = NO_ACTION
	awaits_hop = is_human
	changed.emit()


func status() -> String:
	var parts := PackedStringArray()
	if is_paused:
		parts.append("Paused: each hop plays one step" if is_human else "Paused")
	elif awaits_hop:
		parts.append("Your turn: hop with the arrows or WASD")
	if speed != 1.0:
		parts.append("Speed x%s" % String.num(speed).trim_suffix(".0"))
	return "   ·   ".join(parts)


func _press(keycode: Key) -> void:
	match keycode:
		KEY_SPACE:
			is_paused = not is_paused
		KEY_MINUS, KEY_KP_SUBTRACT:
			speed = maxf(speed / 2, 0.25)
		KEY_PLUS, KEY_EQUAL, KEY_KP_ADD:
			speed = minf(speed * 2, 16.0)
		KEY_O:
			shows_overlay = not shows_overlay
		KEY_H:
			is_human = not is_human
			start_episode()
		KEY_N:
			next_level_asked.emit()
		KEY_ESCAPE:
			get_tree().quit()
