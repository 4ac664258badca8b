class_name Hud
extends CanvasLayer
## The score card, the list of keys, and the word that ends an episode.

const ENDINGS := {
	Arena.Outcome.GOAL: ["Crossed!", Color("ffd23f")],
	Arena.Outcome.CRASH: ["Crash!", Color("ff6670")],
	Arena.Outcome.TIMEOUT: ["Out of time", Color("cfe3ff")],
}

var _pop: Tween

@onready var chart: GdqnSparkline = %Chart
@onready var _banner: Label = %Banner


func show_heading(level: Level, who: String) -> void:
	%Level.text = level.resource_name.capitalize()
	%Who.text = who


func show_score(figure: String, unit: String, details: String) -> void:
	%Figure.text = figure
	%Unit.text = unit
	%Details.text = details


## A line at the top, such as "Paused". Empty text hides it.
func show_status(text: String) -> void:
	%Status.text = text
	%Status.get_parent().visible = not text.is_empty()


## [param keys] maps each key's name to what it does.
func show_keys(keys: Dictionary) -> void:
	%Keys.get_parent().show()
	for key: String in keys:
		var cap := Label.new()
		cap.text = key
		cap.theme_type_variation = &"KeyCap"
		%Keys.add_child(cap)
		var meaning := Label.new()
		meaning.text = keys[key] + "  "
		%Keys.add_child(meaning)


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
