class_name GdqnPolicyDisplay
extends CanvasLayer
## What a [GdqnPolicyPlayer] shows of one agent: its Q-values, and what its sensors see.

var _overlay := GdqnQOverlay.new()
var _drawn_sensors: Array[GdqnSensor] = []


func _init(corner: GdqnFloatingPanel.Place) -> void:
	_overlay.visible = false
	_overlay.corner = corner
	add_child(_overlay)


## [param is_first] marks the first decision of an episode.
func show_choice(agent: Node, policy: GdqnPolicy, actor: GdqnActor, is_first: bool) -> void:
	_overlay.show()
	_overlay.show_choice(policy, actor, is_first)
	_draw_sensors_of(agent)


func show_nothing() -> void:
	_overlay.hide()
	_draw_sensors_of(null)


func _draw_sensors_of(agent: Node) -> void:
	var sensors: Array[GdqnSensor] = []
	if agent is GdqnAIController:
		sensors = agent.get_gdqn_rig().sensors().duplicate()
	for sensor: Variant in _drawn_sensors + sensors:
		if is_instance_valid(sensor):
			sensor.is_drawn = sensor in sensors
	_drawn_sensors = sensors
