extends Node
## A caller sees a colour and calls a word, every 6 frames. A sorter, which decides every 2 frames,
## sees only that word. Both earn 1 for a sorting that names the colour, so neither learns alone.

const ACTION_REPEAT := 2
const Role := preload("role.gd")

var colour := 0
var word := 0


static func late_agent():
	var guest := Role.new()
	guest.behavior_name = "guest"
	return guest


func _ready():
	for role in ["caller", "sorter"]:
		var agent := Role.new()
		agent.behavior_name = role
		agent.frames_per_decision = 6 if role == "caller" else 0
		add_child(agent)
	if GdqnArguments.parse().has("guest"):
		await get_tree().create_timer(0.5).timeout
		add_child(late_agent())
