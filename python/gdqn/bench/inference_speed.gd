extends Node
## Times one decision of the addon's network, and of a plain scalar loop over the same weights.
## inference_speed.py exports it as a game, and runs that with [code]-- --time[/code].

const ROUNDS := 15
const DECISIONS := 40

var _weights: Array[PackedFloat32Array] = []
var _biases: Array[PackedFloat32Array] = []


func _ready() -> void:
	get_tree().quit()
	if "--time" not in OS.get_cmdline_user_args():
		return
	var file := GdqnPolicyFile.new("res://policy.json")
	_split(file.fields)
	var inputs := PackedFloat32Array()
	seed(0)
	for _index in file.network.input_count:
		inputs.append(randf_range(-1.0, 1.0))
	var figures := {"network_us": INF, "scalar_us": INF, "largest_difference": 0.0}
	# Taking turns, and each one's best round, keeps other programs out of the comparison.
	for _round in ROUNDS:
		figures.network_us = minf(figures.network_us, _time(file.network.q_values, inputs))
		figures.scalar_us = minf(figures.scalar_us, _time(_scalar_q_values, inputs))
	var ours := file.network.q_values(inputs)
	var plain := _scalar_q_values(inputs)
	for index in plain.size():
		figures.largest_difference = maxf(
			figures.largest_difference, absf(ours[index] - plain[index])
		)
	print("@@figures ", JSON.stringify(figures))


func _time(q_values: Callable, inputs: PackedFloat32Array) -> float:
	var start := Time.get_ticks_usec()
	for _decision in DECISIONS:
		GdqnQNetwork.greedy(q_values.call(inputs))
	return float(Time.get_ticks_usec() - start) / DECISIONS


## As quick as a loop over single numbers gets: typed, on packed arrays, with no index arithmetic.
func _scalar_q_values(inputs: PackedFloat32Array) -> PackedFloat32Array:
	var values := inputs
	for layer in _weights.size():
		var weights := _weights[layer]
		var outputs := PackedFloat32Array()
		var next := 0
		for sum in _biases[layer]:
			for value in values:
				sum += weights[next] * value
				next += 1
			outputs.append(sum if layer == _weights.size() - 1 else maxf(sum, 0.0))
		values = outputs
	return values


func _split(fields: Dictionary) -> void:
	var numbers := Marshalls.base64_to_raw(fields["weights"]).to_float32_array()
	var sizes := PackedInt32Array(fields["layer_sizes"])
	var start := 0
	for layer in range(1, sizes.size()):
		var middle := start + sizes[layer - 1] * sizes[layer]
		_weights.append(numbers.slice(start, middle))
		_biases.append(numbers.slice(middle, middle + sizes[layer]))
		start = middle + sizes[layer]
