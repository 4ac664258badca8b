class_name GdqnNotice
extends CanvasLayer
## An error message, on screen for as long as this node lives, and in the log.

var message: String


func _init(text: String) -> void:
	message = text
	layer = 100
	push_error(text)
	var style := StyleBoxFlat.new()
	style.bg_color = Color("a3262a")
	style.set_corner_radius_all(12)
	style.set_content_margin_all(18)
	var label := Label.new()
	label.text = text
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.add_theme_stylebox_override(&"normal", style)
	label.add_theme_font_size_override(&"font_size", 20)
	label.anchor_left = 0.22
	label.anchor_right = 0.78
	label.offset_top = 72
	add_child(label)
