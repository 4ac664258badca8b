@tool
extends VBoxContainer
## The dock's buttons. It does nothing before [method open], so its scene can be edited.

const Jobs := preload("jobs.gd")
const Options := preload("options.gd")
const Program := preload("program.gd")
const RunView := preload("run_view.gd")
## Each button with the editor's icon for it.
const ICONS := {
	"Check": &"ImportCheck",
	"Train": &"Play",
	"Stop": &"Stop",
	"Resume": &"TransitionSync",
	"Inspect": &"Search",
	"Use": &"Instance",
}

## What is going on, such as "Training"; empty when nothing is.
var activity := ""

var _locator: EditorFileDialog

@onready var _jobs: Jobs = %Jobs
@onready var _options: Options = %Options
@onready var _view: RunView = %RunView


func open(undo: EditorUndoRedoManager) -> void:
	for part: Control in [self] + find_children("*", "Control"):
		part.custom_minimum_size *= EditorInterface.get_editor_scale()
	theme_changed.connect(_follow_theme)
	_follow_theme()
	%Check.pressed.connect(_jobs.check)
	%Train.pressed.connect(_jobs.train.bind(false))
	%Stop.pressed.connect(_jobs.stop)
	%Resume.pressed.connect(_jobs.train.bind(true))
	%Inspect.pressed.connect(_jobs.inspect)
	%Use.pressed.connect(_jobs.use_agent.bind(undo))
	%Locate.pressed.connect(_locate)
	_jobs.changed.connect(_show_activity)
	_jobs.program_missing.connect(_show_in_middle.bind(%Missing))
	_options.scene_picked.connect(_on_scene_picked)
	_options.open()
	_show_at_rest()
	_show_activity("")


func offer_scenes() -> void:
	_options.offer_scenes()


func _follow_theme() -> void:
	for button: String in ICONS:
		get_node("%" + button).icon = get_theme_icon(ICONS[button], &"EditorIcons")


func _on_scene_picked() -> void:
	_view.replay(_options.runs.latest_events())
	%Messages.start_afresh()
	if _options.runs.has_run():
		%Messages.say("This is the scene's latest run. Resume carries it on; Train starts another.")
	else:
		%Messages.say("Check looks for faults in the scene. Train then teaches its agents.")
	_show_at_rest()
	_show_activity("")


func _show_activity(doing: String) -> void:
	activity = doing
	var can_start := not activity and _options.runs != null
	for button: Button in [%Check, %Train]:
		button.disabled = not can_start
	for button: Button in [%Resume, %Inspect, %Use]:
		button.disabled = not (can_start and _options.runs.has_run())
	var is_working := activity not in ["", "Stopping"]
	%Stop.disabled = not is_working
	%Activity.text = activity + "…" if activity else ""
	_options.set_locked(activity != "")
	if is_working:
		# A check's findings get the whole width.
		_show_in_middle(null if activity == "Checking" else _view)


## [param part] is the run's view, the advice on a missing gdqn, or null for neither.
func _show_in_middle(part: Control) -> void:
	%Middle.visible = part != null
	for child: Control in %Middle.get_children():
		child.visible = child == part


## The latest run, unless there is none or gdqn is missing.
func _show_at_rest() -> void:
	var has_run := _options.runs != null and _options.runs.has_run()
	if Program.find().is_empty():
		_show_in_middle(%Missing)
	else:
		_show_in_middle(_view if has_run else null)


func _locate() -> void:
	if _locator == null:
		_locator = EditorFileDialog.new()
		_locator.access = EditorFileDialog.ACCESS_FILESYSTEM
		_locator.file_mode = EditorFileDialog.FILE_MODE_OPEN_FILE
		_locator.show_hidden_files = true
		_locator.title = "Pick gdqn, or a Python that has it"
		_locator.file_selected.connect(Program.choose)
		_locator.file_selected.connect(_show_at_rest.unbind(1))
		add_child(_locator)
	_locator.popup_file_dialog()
