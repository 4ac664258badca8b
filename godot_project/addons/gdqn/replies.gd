class_name GdqnReplies
extends RefCounted
## Decisions in the form that the trainer reads: packed for gdqn, and JSON for any other.

var json: GdqnJsonReplies
## Null unless the trainer reads packed frames.
var packed: GdqnPackedReplies

var _wire: GdqnWire
var _has_camera := false


func _init(wire: GdqnWire, behaviors: Array[GdqnBehavior], is_packed: bool) -> void:
	_wire = wire
	json = GdqnJsonReplies.new(behaviors)
	if is_packed:
		packed = GdqnPackedReplies.new(behaviors)
	var has_window := DisplayServer.get_name() != "headless"
	for behavior in behaviors:
		if has_window and behavior.observations.has_camera:
			_has_camera = true


## [param type] is "reset" or "step". Returns why nothing could be sent; empty if it was.
func send(type: String, due: Array[GdqnSeat], endings: Array[GdqnEnding]) -> String:
	if _has_camera and not DisplayServer.window_can_draw():
		RenderingServer.force_draw(false)  # A system may stop drawing a window that is hidden.
	if packed == null:
		_wire.send_json(json.message(type, due, endings))
		return ""
	var frame := packed.frame(due, endings)
	if not packed.problem:
		_wire.send(frame)
	return packed.problem
