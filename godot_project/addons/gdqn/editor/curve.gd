@tool
extends Control
## The learning curve: a line for training, and a dot for each evaluation, for each behaviour.

const Wording := preload("wording.gd")
const GRID_LINES := 4
## How far round the colour wheel each further behaviour's colour is.
const HUE_STEP := 0.42

## The key of a point that is drawn: "success_rate" or "mean_reward".
var measure := "success_rate":
	set(value):
		measure = value
		queue_redraw()
## Every "point" event so far.
var points: Array[Dictionary] = []

var _plot: Rect2
var _lowest: float
var _highest: float
var _last_step: float


func _draw() -> void:
	var series := _series()
	if series.is_empty():
		var hint := (
			"No episode has ended yet" if points.is_empty() else "The game reports no success"
		)
		_label(hint, size / 2 - Vector2(_width_of(hint) / 2, 0))
		return
	_fit(series)
	_draw_axes()
	var color := get_theme_color(&"accent_color", &"Editor")
	var scale_up := EditorInterface.get_editor_scale()
	var legend := Vector2(_plot.position.x, _line_height() / 2)
	for behavior: String in series:
		var line := PackedVector2Array(series[behavior]["training"].map(_placed))
		if line.size() > 1:
			draw_polyline(line, Color(color, 0.8), scale_up, true)
		for value: Vector2 in series[behavior]["evaluation"]:
			draw_circle(_placed(value), 3.5 * scale_up, color, true, -1.0, true)
		if behavior:
			legend.x += _label(behavior + "   ", legend, color)
		color.h = fmod(color.h + HUE_STEP, 1.0)
	var key := "— training   • evaluation"
	if legend.x + _width_of(key) < _plot.end.x:
		_label(key, Vector2(_plot.end.x - _width_of(key), legend.y))


func add_point(point: Dictionary) -> void:
	points.append(point)
	queue_redraw()


func clear() -> void:
	points.clear()
	queue_redraw()


## By behaviour and then by curve, each point as (steps, value). A lone behaviour has no name.
func _series() -> Dictionary:
	var series := {}
	for point in points:
		var scores: Dictionary = point.get("behaviors", {"": point})
		for behavior: String in scores:
			var value: Variant = scores[behavior][measure]
			if value != null:
				var own: Dictionary = series.get_or_add(
					behavior, {"training": [], "evaluation": []}
				)
				own[point["curve"]].append(Vector2(point["timesteps"], value))
	return series


func _fit(series: Dictionary) -> void:
	_lowest = INF
	_highest = -INF
	_last_step = 1.0
	for own: Dictionary in series.values():
		for value: Vector2 in own["training"] + own["evaluation"]:
			_lowest = minf(_lowest, value.y)
			_highest = maxf(_highest, value.y)
			_last_step = maxf(_last_step, value.x)
	if measure == "success_rate":
		_lowest = 0.0
		_highest = 1.0
	elif _highest == _lowest:
		_highest += maxf(absf(_lowest), 1.0)
	var widths := range(GRID_LINES + 1).map(func(n: int) -> float: return _width_of(_tick(n)))
	var line := _line_height()
	var corner := Vector2(widths.max() + line / 2, 1.3 * line)
	_plot = Rect2(corner, size - corner - Vector2(line / 3, 1.1 * line))


func _draw_axes() -> void:
	var faint := Color(get_theme_color(&"font_color", &"Editor"), 0.12)
	var has_room := _plot.size.y > GRID_LINES * _line_height()
	for index in range(0, GRID_LINES + 1, 1 if has_room else 2):
		var y := lerpf(_plot.end.y, _plot.position.y, float(index) / GRID_LINES)
		draw_line(Vector2(_plot.position.x, y), Vector2(_plot.end.x, y), faint)
		var right := _plot.position.x - _line_height() / 3
		_label(_tick(index), Vector2(right - _width_of(_tick(index)), y))
	var steps := "%s steps" % Wording.count(_last_step)
	var below := _plot.end.y + 0.6 * _line_height()
	_label("0", Vector2(_plot.position.x, below))
	_label(steps, Vector2(_plot.end.x - _width_of(steps), below))


func _tick(index: int) -> String:
	var value := lerpf(_lowest, _highest, float(index) / GRID_LINES)
	return Wording.share(value) if measure == "success_rate" else Wording.amount(value)


func _placed(value: Vector2) -> Vector2:
	var share := Vector2(value.x / _last_step, inverse_lerp(_highest, _lowest, value.y))
	return _plot.position + share * _plot.size


## [param at] is the middle of the text's left edge. Returns its width.
func _label(text: String, at: Vector2, color := Color.TRANSPARENT) -> float:
	var font := get_theme_default_font()
	var font_size := get_theme_default_font_size()
	if color == Color.TRANSPARENT:
		color = Color(get_theme_color(&"font_color", &"Editor"), 0.6)
	var baseline := at + Vector2(0, font.get_ascent(font_size) - _line_height() / 2)
	draw_string(font, baseline, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, color)
	return _width_of(text)


func _width_of(text: String) -> float:
	var font_size := get_theme_default_font_size()
	return get_theme_default_font().get_string_size(text, 0, -1, font_size).x


func _line_height() -> float:
	return get_theme_default_font().get_height(get_theme_default_font_size())
