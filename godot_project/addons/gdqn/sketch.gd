class_name GdqnSketch
extends RefCounted
## A drawing of one decision for `gdqn inspect`, with places for the network's values.
##
## An agent gets one if it has [code]draw_sketch(sketch: GdqnSketch, action: Dictionary)[/code].
## That is called once the action is chosen and before it is carried out, and must not change the
## game. The units are your own, with y pointing down.

enum Shape { RECT, CIRCLE, LINE, ARROW, TEXT }

## The part of the drawing that is shown.
var bounds := Rect2(0, 0, 1, 1)
## A sentence to go beneath it.
var caption := ""
## The same moment in characters, for the terminal.
var text_board := ""

var _layout: GdqnObservationLayout
## For each shape: its kind, four numbers of colour, two points and a size.
var _shapes := PackedFloat32Array()
var _texts := PackedStringArray()
var _action_values := []
var _state_areas := PackedFloat32Array()
var _observations := PackedFloat32Array()
var _arrows := {}
var _current := -1
var _backdrop := 0
var _shape_count := 0
var _state_count := 0


func _init(layout: GdqnObservationLayout) -> void:
	_layout = layout


func rect(area: Rect2, color: Color, corner_radius := 0.0) -> void:
	_add(Shape.RECT, color, area.position, area.size, corner_radius)


## It is filled, unless its outline has a [param width].
func circle(center: Vector2, radius: float, color: Color, width := 0.0) -> void:
	_add(Shape.CIRCLE, color, center, Vector2(radius, radius), width)


func line(from: Vector2, to: Vector2, color: Color, width: float) -> void:
	_add(Shape.LINE, color, from, to, width)


func arrow(from: Vector2, to: Vector2, color: Color, width: float) -> void:
	_add(Shape.ARROW, color, from, to, width)


func text(center: Vector2, words: String, color: Color, height: float) -> void:
	_add(Shape.TEXT, color, center, Vector2(_texts.size(), 0), height)
	_texts.append(words)


## Shows in [param area] the Q-value of giving the discrete action [param key] this value.
func action_value(area: Rect2, key: String, choice: int) -> void:
	_action_values.append(_numbers(area) + [key, choice])


## Adds [param area] to the value map, with the best Q-value of an [param observation] like that
## of [code]get_obs()[/code]. The shapes drawn before the first call lie beneath the map too.
func state_value(area: Rect2, observation: Dictionary, is_current := false) -> void:
	var inputs := _layout.flatten(observation)
	if inputs.size() != _layout.width:
		push_error("state_value() got %d inputs, not %d." % [inputs.size(), _layout.width])
		return
	if _state_count == 0:
		_backdrop = _shape_count
	if is_current:
		_current = _state_count
	_state_areas.append_array(_numbers(area))
	_observations.append_array(inputs)
	_state_count += 1


## Gives the value map arrows: a direction for each value of the discrete action [param key].
func map_arrows(key: String, directions: Array) -> void:
	var pairs := directions.map(
		func(direction: Vector2) -> Array: return [direction.x, direction.y]
	)
	_arrows = {"key": key, "directions": pairs}


## For the trainer. JSON would round the numbers, and take longer than drawing did.
func plain() -> Dictionary:
	return {
		"bounds": _numbers(bounds),
		"caption": caption,
		"text": text_board,
		"shapes": packed(_shapes),
		"texts": _texts,
		"actions": _action_values,
		"states": packed(_state_areas),
		"observations": packed(_observations),
		"arrows": _arrows,
		"current": _current,
		"backdrop": _backdrop,
	}


static func packed(values: PackedFloat32Array) -> String:
	return Marshalls.raw_to_base64(values.to_byte_array()) if values else ""


func _add(shape: Shape, color: Color, first: Vector2, second: Vector2, size: float) -> void:
	_shapes.append_array([shape, color.r, color.g, color.b, color.a])
	_shapes.append_array([first.x, first.y, second.x, second.y, size])
	_shape_count += 1


func _numbers(area: Rect2) -> Array:
	return [area.position.x, area.position.y, area.size.x, area.size.y]
