class_name Hud
extends CanvasLayer
## The score card, the list of keys, and the word that ends an episode.
##
## It has no Container: Debian's release template logs two errors for each child of one on exit.

const ENDINGS := {
	Arena.Outcome.GOAL: ["Crossed!", Color("ffd23f")],
	Arena.Outcome.CRASH: ["Crash!", Color("ff6670")],
	Arena.Outcome.TIMEOUT: ["Out of time", Color("cfe3ff")],
}

var _pop: Tween

@onready var _banner: Label = %Banner


func show_heading(level: Level, who: String) -> void:
	%Level.text = level.resource_name.capitalize()
	%Who.text = who


func show_score(figure: String, unit: String, details: String) -> void:
	%Figure.text = figure
	%Unit.text = unit
	%Unit.position.x = %Figure.position.x + %Figure.get_minimum_size().x + 10
	%Details.text = details


## A line at the top, such as "Paused". Empty text hides it.
func show_status(text: String) -> void:
	%Status.text = text
	%Status.visible = not text.is_empty()


## [param keys] maps each key's name to what it does.
func show_keys(keys: Dictionary) -> void:
	var x := 16.0
	for key: String in keys:
		x += _add_key_label(key, &"KeyCap", x) + 7
		x += _add_key_label(keys[key], &"", x) + 16
	%Keys.offset_left = -x / 2
	%Keys.offset_right = x / 2
	%Keys.show()


## Makes room on the card for a chart, and returns it.
func show_chart() -> GdqnSparkline:
	%Card.size.y = %Chart.get_rect().end.y + 16
	%Chart.show()
	return %Chart


func announce(outcome: Arena.Outcome) -> void:
	_banner.text = ENDINGS[outcome][0]
	_banner.add_theme_color_override(&"font_color", ENDINGS[outcome][1])
	# Away from the player: the goal is at the top of the screen, and mishaps happen lower.
	var height := 0.5 if outcome == Arena.Outcome.GOAL else 0.17
	_banner.position.y = $Screen.size.y * height - _banner.size.y / 2
	_banner.pivot_offset = _banner.size / 2
	_banner.show()
	if _pop:
		_pop.kill()
	_pop = create_tween().set_trans(Tween.TRANS_BACK).set_ease(Tween.EASE_OUT)
	_pop.tween_property(_banner, ^"scale", Vector2.ONE, 0.25).from(Vector2.ONE * 0.3)


func end_announcement() -> void:
	_banner.hide()


## Returns the label's width.
func _add_key_label(text: String, look: StringName, x: float) -> float:
	var label := Label.new()
	label.text = text
	label.theme_type_variation = look
	%Keys.add_child(label)
	var needed := label.get_minimum_size()
	label.position = Vector2(x, (%Keys.size.y - needed.y) / 2)
	return needed.x
