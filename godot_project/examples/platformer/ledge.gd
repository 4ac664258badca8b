@tool
extends StaticBody2D
## A block of ground, with its top left corner at its position.

const SOIL := Color("8a5a44")
const PEBBLE := Color("74483a")
const GRASS := Color("6cc551")
const GRASS_SHADE := Color("4c9f47")

@export var size := Vector2(200, 300):
	set(value):
		size = value
		if is_node_ready():
			_resize()


func _ready() -> void:
	_resize()


func _draw() -> void:
	_draw_rounded(Rect2(Vector2.ZERO, size), SOIL)
	var random := RandomNumberGenerator.new()
	random.seed = int(size.x)
	for _pebble in int(size.x * (size.y - 50) / 3000):
		var at := Vector2(random.randf_range(14, size.x - 14), random.randf_range(36, size.y - 14))
		draw_circle(at, random.randf_range(3, 7), PEBBLE)
	_draw_rounded(Rect2(-3, 0, size.x + 6, 20), GRASS_SHADE)
	_draw_rounded(Rect2(-3, 0, size.x + 6, 13), GRASS)


func _resize() -> void:
	$Outline.shape.size = size
	$Outline.position = size / 2
	queue_redraw()


func _draw_rounded(rect: Rect2, color: Color) -> void:
	var style := StyleBoxFlat.new()
	style.bg_color = color
	style.set_corner_radius_all(7)
	draw_style_box(style, rect)
