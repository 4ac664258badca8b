class_name GdqnCalls
extends RefCounted
## Answers a trainer's requests that call a method of the agents.


## [param seats] are in the order of the protocol's lists.
static func returns(message: Dictionary, cast: GdqnCast, seats: Array[GdqnSeat]) -> Dictionary:
	var returned := []
	var method: String = message["method"]
	var callees: Array = message.get("agents", range(seats.size())).map(
		func(index: int) -> GdqnSeat: return seats[index]
	)
	if message.has("seat"):
		callees = [cast.seat_at(message["seat"])]
	for seat: GdqnSeat in callees:
		if seat == null or not seat.is_present() or not seat.agent.has_method(method):
			return GdqnWire.error("The agent has no method %s(). Check its name." % method)
		returned.append(seat.agent.callv(method, message.get("args", [])))
	return {"type": "call", "returns": returned}


## It has null for an agent that draws none.
static func sketches(message: Dictionary, cast: GdqnCast) -> Dictionary:
	var drawn := []
	for index: int in message["seats"].size():
		var seat := cast.seat_at(message["seats"][index])
		drawn.append(null)
		if seat and seat.agent.has_method(&"draw_sketch"):
			var sketch := GdqnSketch.new(seat.behavior.observations)
			seat.agent.draw_sketch(sketch, GdqnJsonReplies.whole_numbers(message["actions"][index]))
			drawn[index] = sketch.plain()
	return {"type": "call", "returns": drawn}
