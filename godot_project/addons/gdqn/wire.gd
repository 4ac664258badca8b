class_name GdqnWire
extends RefCounted
## Frames over a loopback socket: a 4-byte little-endian length, then that many bytes.

const HOST := "127.0.0.1"
const POLL_USEC := 50

var _stream := StreamPeerTCP.new()


## Starts to connect without blocking. [method status] tells how it went.
func dial(port: int) -> void:
	_stream.disconnect_from_host()
	_stream.connect_to_host(HOST, port)


func status() -> StreamPeerTCP.Status:
	_stream.poll()
	return _stream.get_status()


func send_without_delay() -> void:
	_stream.set_no_delay(true)


## Waits until [method receive] has something to return; false if [param deadline_usec] came first.
func wait(deadline_usec: int) -> bool:
	while Time.get_ticks_usec() < deadline_usec:
		if status() != StreamPeerTCP.STATUS_CONNECTED or _stream.get_available_bytes() > 0:
			return true
		OS.delay_usec(POLL_USEC)
	return false


## Blocks until a frame arrives. Empty once the trainer has gone.
func receive() -> PackedByteArray:
	var header := _stream.get_data(4)
	if header[0] != OK:
		return PackedByteArray()
	var body := _stream.get_data((header[1] as PackedByteArray).decode_u32(0))
	return body[1] if body[0] == OK else PackedByteArray()


func send(body: PackedByteArray) -> void:
	_stream.put_data(PackedInt32Array([body.size()]).to_byte_array() + body)


func send_json(message: Dictionary) -> void:
	send(JSON.stringify(message, "", false).to_utf8_buffer())


## A JSON frame's message; empty for any other frame.
static func parse(frame: PackedByteArray) -> Dictionary:
	var json := JSON.new()
	var is_json := json.parse(frame.get_string_from_utf8()) == OK
	return json.data if is_json and json.data is Dictionary else {}


## The message that shows [param text] to the trainer's user.
static func error(text: String) -> Dictionary:
	return {"type": "error", "message": text}
