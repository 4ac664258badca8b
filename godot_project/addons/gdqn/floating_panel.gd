class_name GdqnFloatingPanel
extends Control
## A panel over a game. It shrinks to fit the window, and can be dragged.

enum Place { TOP_RIGHT, TOP_LEFT, BOTTOM_RIGHT, BOTTOM_LEFT }

const MARGIN := 16.0
## It covers at most this share of the window's width.
const WIDTH_SHARE := 0.4
const SPOTS := {
	Place.TOP_RIGHT: Vector2(1, 0),
	Place.TOP_LEFT: Vector2(0, 0),
	Place.BOTTOM_RIGHT: Vector2(1, 1),
	Place.BOTTOM_LEFT: Vector2(0, 1),
}

## Where it starts, unless it has been given a position.
@export var corner := Place.TOP_RIGHT

## How far across and down the window it is, each from 0 to 1. It holds when the window changes.
var _spot := Vector2.ZERO
## Whether its scene decides its position.
var _is_placed := false
var _is_dragged := false


func _ready() -> void:
	_is_placed = position != Vector2.ZERO
	_spot = SPOTS[corner]
	mouse_default_cursor_shape = CURSOR_MOVE
	resized.connect(_fit)
	get_viewport().size_changed.connect(_fit)
	_fit()


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT:
		_is_dragged = event.pressed
	elif event is InputEventMouseMotion and _is_dragged:
		var room := _room()
		var wanted: Vector2 = global_position + event.relative * scale
		_spot = ((wanted - room.position) / room.size.max(Vector2.ONE)).clampf(0.0, 1.0)
		_is_placed = false
		_fit()


func _fit() -> void:
	if not is_inside_tree():
		return
	var window := get_viewport_rect().size
	var largest := Vector2(window.x * WIDTH_SHARE, window.y)
	var fitting := largest / (size + Vector2.ONE * 2 * MARGIN)
	scale = Vector2.ONE * minf(1.0, minf(fitting.x, fitting.y))
	if not _is_placed:
		var room := _room()
		global_position = room.position + room.size * _spot


## Where its top left corner may be.
func _room() -> Rect2:
	var margin := scale * MARGIN
	return Rect2(margin, get_viewport_rect().size - size * scale - 2 * margin)
