@tool
extends RichTextLabel
## What a command says. A script's file and line become a link to that line.

var _first_finding := -1
var _place := RegEx.create_from_string("res://[^:()\\n]+\\.gd:\\d+")


func _ready() -> void:
	meta_clicked.connect(_open)


func show_event(event: Dictionary) -> void:
	match event["event"]:
		"note":
			var is_error: bool = event["message"].begins_with("The game report")
			say(event["message"], &"error_color" if is_error else &"readonly_font_color")
		"error":
			say(event["message"], &"error_color")
		"finding":
			if _first_finding < 0:
				_first_finding = get_paragraph_count() - 1
			var whose: String = "%s: " % event["behavior"] if event["behavior"] else ""
			var is_fault: bool = event["level"] == "fault"
			say(whose + event["message"], &"error_color" if is_fault else &"warning_color")
			push_indent(1)
			say(event["remedy"])
			pop()


## [param color] is the name of one of the editor's colours. The text is never read as BBCode.
func say(message: String, color := &"font_color") -> void:
	push_color(get_theme_color(color, &"Editor"))
	var written := 0
	for found in _place.search_all(message):
		add_text(message.substr(written, found.get_start() - written))
		push_meta(found.get_string())
		add_text(found.get_string())
		pop()
		written = found.get_end()
	add_text(message.substr(written) + "\n")
	pop()


## Scrolls to the first finding, and stays there until the next command.
func show_findings() -> void:
	scroll_following = false
	scroll_to_paragraph(_first_finding)


func start_afresh() -> void:
	clear()
	scroll_following = true
	_first_finding = -1


func _open(place: String) -> void:
	var parts := place.rsplit(":", true, 1)
	if ResourceLoader.exists(parts[0]):
		EditorInterface.edit_script(load(parts[0]), int(parts[1]))
		EditorInterface.set_main_screen_editor("Script")
