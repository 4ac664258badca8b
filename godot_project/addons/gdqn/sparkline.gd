class_name GdqnSparkline
extends Control
## A small chart of the latest values, which scrolls as they arrive.

## How many values it keeps.
@export var capacity := 60
@export var color := Color("6fd3ff")
## The vertical axis always spans at least this range.
@export var least_range := Vector2(0.0, 0.0)

var values := PackedFloat32Array()

## For each value, whether a break in the line comes before it.
var _breaks: Array[bool] = []


func add(value: float, after_break := false) -> void:
	values.append(value)
	_breaks.append(after_break)
	if values.size() > capacity:
		values.remove_at(0)
		_breaks.remove_at(0)
	queue_redraw()


func clear() -> void:
	values.clear()
	_breaks.clear()
	queue_redraw()


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), Color(1, 1, 1, 0.06))
	if values.is_empty():
		return
	var low := minf(Array(values).min(), least_range.x)
	var high := maxf(maxf(Array(values).max(), least_range.y), low + 1e-6)
	var zero := remap(0.0, low, high, size.y - 5, 5)
	draw_line(Vector2(0, zero), Vector2(size.x, zero), Color(1, 1, 1, 0.2))
	var previous := Vector2.ZERO
	for index in values.size():
		var x := remap(index, 0, capacity - 1, 3, size.x - 5)
		var point := Vector2(x, remap(values[index], low, high, size.y - 5, 5))
		if index > 0 and not _breaks[index]:
			var middle := (previous.y + point.y) / 2
			var area := Rect2(previous.x, middle, x - previous.x, zero - middle).abs()
			draw_rect(area, Color(color, 0.18))
			draw_line(previous, point, color, 2.0, true)
		previous = point
	draw_circle(previous, 4.0, Color.WHITE, true, -1.0, true)
