class_name GdqnQNetwork
extends RefCounted
## A multilayer perceptron from observations to Q-values.
##
## Weights are cut into 4x4 blocks, because [code]Projection * Vector4[/code] does 16
## multiplications in the engine for the price of one GDScript operation.

const ACTIVATIONS: PackedStringArray = ["relu", "tanh"]

var input_count := 0
var output_count := 0

var _is_relu: bool
## Per layer, an Array[Projection]: every block of the first four outputs, then of the next four.
var _blocks: Array[Array] = []
var _biases: Array[PackedVector4Array] = []
var _low := PackedVector4Array()
var _high := PackedVector4Array()


## [param activation] follows every layer but the last.
func _init(activation := "relu") -> void:
	_is_relu = activation == "relu"


## From now on, the first layer gets each input clamped to these, minus its [param low].
func clip_inputs(low: PackedFloat32Array, high: PackedFloat32Array) -> void:
	_low = _in_fours(low)
	_high = _in_fours(high)


## [param weights] holds one row per output, as in PyTorch, and [param biases] one value.
func add_layer(weights: PackedFloat32Array, biases: PackedFloat32Array) -> void:
	@warning_ignore("integer_division")
	var inputs := weights.size() / biases.size()
	if _blocks.is_empty():
		input_count = inputs
	output_count = biases.size()
	var blocks: Array[Projection] = []
	for first in range(0, output_count, 4):
		var rows: Array[PackedVector4Array] = []
		for output in range(first, first + 4):
			var row := weights.slice(output * inputs, (output + 1) * inputs)
			row.resize(inputs)
			rows.append(_in_fours(row))
		for index in rows[0].size():
			blocks.append(_block(rows[0][index], rows[1][index], rows[2][index], rows[3][index]))
	_blocks.append(blocks)
	_biases.append(_in_fours(biases))


## [param inputs] must hold [member input_count] values.
func q_values(inputs: PackedFloat32Array) -> PackedFloat32Array:
	var values := _in_fours(inputs)
	for index in _low.size():
		values[index] = values[index].clamp(_low[index], _high[index]) - _low[index]
	var last := _blocks.size() - 1
	for layer in _blocks.size():
		var blocks: Array[Projection] = _blocks[layer]
		var outputs := PackedVector4Array()
		var next := 0
		for sum in _biases[layer]:
			for value in values:
				sum += blocks[next] * value
				next += 1
			if layer == last:
				outputs.append(sum)
			elif _is_relu:
				outputs.append(sum.maxf(0.0))
			else:
				outputs.append(Vector4(tanh(sum.x), tanh(sum.y), tanh(sum.z), tanh(sum.w)))
		values = outputs
	var result := PackedFloat32Array()
	for value in values:
		result.append_array([value.x, value.y, value.z, value.w])
	result.resize(output_count)
	return result


## The index of the largest value. Of equals the first wins, as in NumPy and PyTorch.
static func greedy(values: PackedFloat32Array) -> int:
	var best := 0
	for index in values.size():
		if values[index] > values[best]:
			best = index
	return best


## Padded with zeros.
static func _in_fours(numbers: PackedFloat32Array) -> PackedVector4Array:
	var padded := numbers.duplicate()
	padded.resize(4 * ceili(numbers.size() / 4.0))
	var fours := PackedVector4Array()
	for at in range(0, padded.size(), 4):
		fours.append(Vector4(padded[at], padded[at + 1], padded[at + 2], padded[at + 3]))
	return fours


## The matrix with these rows. A Projection is made from columns.
static func _block(a: Vector4, b: Vector4, c: Vector4, d: Vector4) -> Projection:
	return Projection(
		Vector4(a.x, b.x, c.x, d.x),
		Vector4(a.y, b.y, c.y, d.y),
		Vector4(a.z, b.z, c.z, d.z),
		Vector4(a.w, b.w, c.w, d.w)
	)
