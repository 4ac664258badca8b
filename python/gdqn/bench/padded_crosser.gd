extends Crosser
## For `gdqn bench commands`: the usual observation, padded with zeros to a wide one.

const WIDTH := 500


func get_obs() -> Dictionary:
	var values: PackedFloat32Array = super()["obs"]
	values.resize(WIDTH)
	return {"obs": values}


func get_obs_names() -> PackedStringArray:
	var names := super()
	for index in range(names.size(), WIDTH):
		names.append("padding_%d" % index)
	return names
