extends SceneTree
## Given a policy file, a JSON file of inputs and an output path after [code]--[/code], writes
## the Q-values and the greedy action of each input.


func _initialize() -> void:
	quit()
	var files := OS.get_cmdline_user_args()
	var network := GdqnPolicy.new(files[0]).network
	var result := {"q_values": [], "greedy": []}
	for inputs: Array in JSON.parse_string(FileAccess.get_file_as_string(files[1])):
		var q_values := network.q_values(inputs)
		result["q_values"].append(Array(q_values))
		result["greedy"].append(GdqnQNetwork.greedy(q_values))
	FileAccess.open(files[2], FileAccess.WRITE).store_string(JSON.stringify(result))
