extends GdqnAIController
## Observes everything through which another copy of its scene could be felt.

const NAMES := [
	"bodies_2d",
	"areas_2d",
	"ray_2d",
	"ball_2d",
	"bodies_3d",
	"areas_3d",
	"ray_3d",
	"ball_3d",
	"group",
	"calls",
	"children",
	"radius",
	"autoloads"
]

var _calls := 0

@onready var _scene: Node = get_parent()
@onready var _circle: CircleShape2D = $"../Area2D/Shape".shape


func _ready() -> void:
	add_to_group("touchers")
	_circle.radius += 1
	get_tree().current_scene.add_child.call_deferred(Node.new())


func count(calls: int) -> void:
	_calls += calls


func get_obs() -> Dictionary:
	var seen := []
	for kind: String in ["2D", "3D"]:
		var area := _scene.get_node("Area" + kind)
		seen.append(area.get_overlapping_bodies().size())
		seen.append(area.get_overlapping_areas().size())
		seen.append(_scene.get_node("Wall%s/Ray" % kind).is_colliding())
		seen.append(_scene.get_node("Ball" + kind).position.length())
	seen.append(get_tree().get_nodes_in_group("touchers").size())
	seen.append(_calls)
	seen.append(get_tree().current_scene.get_child_count())
	seen.append(_circle.radius)
	seen.append(get_tree().get_node_count_in_group("rules"))
	return {"obs": seen}


func get_obs_names() -> Variant:
	return NAMES


func get_action_space() -> Dictionary:
	return {"wait": {"size": 2, "action_type": "discrete"}}


func set_action(_action: Dictionary) -> void:
	get_tree().call_group("touchers", "count", 1)
	add_reward(0.5, "waiting")
	record_stat("width", get_viewport().get_visible_rect().size.x)
