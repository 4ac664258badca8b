extends CanvasLayer
## Says who is playing and how it is going. Tab lets a person take over, and hands back.

signal person_toggled(is_playing: bool)

## It stops while the person plays. Leave it empty if the person takes no agent's place.
@export var replaced_player: GdqnPolicyPlayer
@export var agent_text := "The agent plays. Press Tab to take over."
@export var person_text := "Press Tab to hand back."

var _is_person_playing := false
var _outcomes := {}

@onready var _label: Label = $Label


func _ready() -> void:
	visible = not GdqnArguments.are_from_trainer()  # Nobody can take over from gdqn.
	_refresh()


func _input(event: InputEvent) -> void:
	if not event.is_action_pressed(&"ui_focus_next") or GdqnSession.current:
		return
	_is_person_playing = not _is_person_playing
	_outcomes.clear()
	_refresh()
	if replaced_player and _is_person_playing:
		replaced_player.stop()
	elif replaced_player:
		replaced_player.resume()
	person_toggled.emit(_is_person_playing)


## Counts one more episode that ended in [param outcome].
func count(outcome: String) -> void:
	if GdqnSession.current:  # Laying out text would slow the training.
		return
	_outcomes[outcome] = _outcomes.get(outcome, 0) + 1
	_refresh()


func _refresh() -> void:
	var counts := PackedStringArray()
	for outcome: String in _outcomes:
		counts.append("%s: %d" % [outcome, _outcomes[outcome]])
	_label.text = person_text if _is_person_playing else agent_text
	if counts:
		_label.text += "\n" + "     ".join(counts)
	_label.reset_size()
