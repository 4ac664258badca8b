class_name GdqnQOverlay
extends GdqnFloatingPanel
## A bar for each Q-value with the greedy action marked, and the state's value over time.

## With more actions than this, only the best are shown.
const MAX_BARS := 10
const WIDTH := 264.0
const ROW_HEIGHT := 26.0
const CHART_HEIGHT := 48.0
const FONT_SIZE := 16
const AXIS_SHRINK := 0.98
const TEXT := Color("eef3fa")
const DIM := Color("9fb0c6")
const GREEDY := Color("ffd23f")
const POSITIVE := Color("5aa9d6")
const NEGATIVE := Color("e8636b")

var _names := PackedStringArray()
var _q_values := PackedFloat32Array()
## The indices of the highlighted values: one for each branch.
var _chosen := PackedInt32Array()
## The bars' axis. It widens at once and narrows slowly, so that bars compare from step to step.
var _axis_low := 0.0
var _axis_high := 0.0
var _panel := StyleBoxFlat.new()
var _chart := GdqnSparkline.new()


func _init() -> void:
	_chart.mouse_filter = MOUSE_FILTER_IGNORE
	_panel.bg_color = Color("18212ff5")
	_panel.set_corner_radius_all(14)
	add_child(_chart)


## Call it once per state, with -INF for a masked action. [param is_first] marks the first state
## of an episode.
func show_decision(names: PackedStringArray, q_values: PackedFloat32Array, is_first: bool) -> void:
	_show(names, q_values, [GdqnQNetwork.greedy(q_values)], is_first)


## Shows an actor's last choice. With several branches, each choice of each branch gets a bar.
func show_choice(policy: GdqnPolicy, actor: GdqnActor, is_first: bool) -> void:
	if policy.is_joint and policy.actions.sizes.size() == 1:
		_show(policy.action_names, actor.q_values, actor.outputs.duplicate(), is_first)
		return
	var branches := GdqnBranchValues.new(policy, actor)
	_show(branches.names, branches.values, branches.chosen, is_first)


## Forgets the values so far.
func clear() -> void:
	_q_values = PackedFloat32Array()
	_chosen = PackedInt32Array()
	_axis_low = 0.0
	_axis_high = 0.0
	_chart.clear()
	queue_redraw()


## The actions that have a bar, in the network's order. The chosen ones always have one.
func shown_actions() -> Array:
	var rest := range(_q_values.size()).filter(
		func(index: int) -> bool: return index not in _chosen
	)
	rest.sort_custom(
		func(a: int, b: int) -> bool:
			return _q_values[a] > _q_values[b] or (_q_values[a] == _q_values[b] and a < b)
	)
	var shown := Array(_chosen) + rest.slice(0, maxi(MAX_BARS - _chosen.size(), 0))
	shown.sort()
	return shown


## The names of the highlighted rows.
func chosen_names() -> Array:
	return Array(_chosen).map(func(index: int) -> String: return _names[index])


func _show(
	names: PackedStringArray, q_values: PackedFloat32Array, chosen: PackedInt32Array, is_first: bool
) -> void:
	_names = names
	_q_values = q_values
	_chosen = chosen
	var best := q_values[GdqnQNetwork.greedy(q_values)]
	var worst: float = Array(q_values).filter(is_finite).min()
	_axis_low = minf(_axis_low * AXIS_SHRINK, worst)
	_axis_high = maxf(_axis_high * AXIS_SHRINK, best)
	var rows := maxi(mini(q_values.size(), MAX_BARS), chosen.size())
	_chart.add(best, is_first)
	_chart.position = Vector2(MARGIN, 78 + ROW_HEIGHT * rows)
	_chart.size = Vector2(WIDTH - 2 * MARGIN, CHART_HEIGHT)
	size = Vector2(WIDTH, _chart.position.y + CHART_HEIGHT + MARGIN)
	queue_redraw()


func _draw() -> void:
	if _q_values.is_empty():
		return
	var shown := shown_actions()
	draw_style_box(_panel, Rect2(Vector2.ZERO, size))
	var is_cut := shown.size() < _q_values.size()
	var share := "best %d of %d" % [shown.size(), _q_values.size()] if is_cut else ""
	_draw_pair(30, "Q-values", share, DIM)
	var name_width := 0.0
	for action: int in shown:
		name_width = maxf(name_width, _text_width(_names[action], FONT_SIZE) + 12)
	for row in shown.size():
		_draw_bar(42 + row * ROW_HEIGHT, shown[row], shown[row] in _chosen, name_width)
	_draw_pair(_chart.position.y - 10, "State value, max Q", "%.2f" % _q_values[_chosen[0]], DIM)


func _draw_bar(top: float, action: int, is_greedy: bool, name_width: float) -> void:
	var value := _q_values[action]
	if value == -INF:
		_draw_pair(top + 19, _names[action], "masked", DIM)
		return
	var right := WIDTH - MARGIN - 52
	# A long name, as of a joint action, stands above a thin bar instead of beside a thick one.
	var is_long := name_width > 80
	var left := MARGIN if is_long else MARGIN + name_width
	var track := Rect2(left, top + 5, right - left, 16)
	if is_long:
		track = Rect2(left, top + 22, right - left, 3)
	if is_greedy:
		draw_rect(Rect2(0, top, WIDTH, ROW_HEIGHT), Color(GREEDY, 0.13))
		var pointer := [Vector2(3, top + 7), Vector2(11, top + 13), Vector2(3, top + 19)]
		draw_colored_polygon(pointer, GREEDY)
	var sign_color := POSITIVE if value >= 0 else NEGATIVE
	_draw_track(track, value, GREEDY if is_greedy else sign_color)
	var baseline := top + (16 if is_long else 19)
	_draw_pair(baseline, _names[action], "%.2f" % value, GREEDY if is_greedy else TEXT)


func _draw_track(track: Rect2, value: float, color: Color) -> void:
	var high := maxf(_axis_high, _axis_low + 1e-6)
	var zero := remap(0.0, _axis_low, high, track.position.x, track.end.x)
	var tip := remap(value, _axis_low, high, track.position.x, track.end.x)
	draw_rect(track, Color(1, 1, 1, 0.06))
	draw_rect(Rect2(zero, track.position.y, tip - zero, track.size.y).abs(), color)
	draw_rect(Rect2(zero - 0.5, track.position.y - 2, 1, track.size.y + 4), DIM)


func _draw_pair(baseline: float, left: String, right: String, color: Color) -> void:
	var font := get_theme_default_font()
	var at := Vector2(MARGIN, baseline)
	var width := WIDTH - 2 * MARGIN
	var room := width - _text_width(right, FONT_SIZE) - 8
	var fitting := clampi(
		int(FONT_SIZE * room / maxf(_text_width(left, FONT_SIZE), 1)), 8, FONT_SIZE
	)
	draw_string(font, at, left, HORIZONTAL_ALIGNMENT_LEFT, room, fitting, color)
	draw_string(font, at, right, HORIZONTAL_ALIGNMENT_RIGHT, width, FONT_SIZE, color)


func _text_width(text: String, font_size: int) -> float:
	return (
		get_theme_default_font().get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size).x
	)
