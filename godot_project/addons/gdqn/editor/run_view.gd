@tool
extends VBoxContainer
## A training run's figures and curve, made from its events as they come or from their file.

const EventFile := preload("event_file.gd")
const LearningCurve := preload("curve.gd")
const Wording := preload("wording.gd")

var _replayed: EventFile

@onready var _curve: LearningCurve = %Curve
@onready var _success: Button = %Success
@onready var _reward: Button = %Reward
@onready var _speed: Label = %Speed
@onready var _time_left: Label = %TimeLeft


func _ready() -> void:
	_success.pressed.connect(_draw_measure.bind("success_rate"))
	_reward.pressed.connect(_draw_measure.bind("mean_reward"))


func _process(_delta: float) -> void:
	if _replayed:
		_replayed.read().map(_show)
		show_idle()
		if _replayed.is_caught_up:
			_replayed = null


## Shows an earlier training, or none if there is no such file.
func replay(events_path: String) -> void:
	_clear()
	_replayed = EventFile.new(events_path)


## For the events of `gdqn train`.
func show_event(event: Dictionary) -> void:
	if event["event"] == "training":
		_replayed = null
	_show(event)


func show_idle() -> void:
	_time_left.text = ""


func _show(event: Dictionary) -> void:
	match event["event"]:
		"training":
			_clear()
		"point":
			if _curve.points.is_empty():
				_draw_measure("mean_reward" if event["success_rate"] == null else "success_rate")
			_curve.add_point(event)
			_show_score(event)
		"status":
			_speed.text = "%s steps/s" % Wording.count(event["steps_per_second"])
			var bound := "at most " if event["progress"] == null else ""
			if event["seconds_left"] != null:
				_time_left.text = "%s%s left" % [bound, Wording.duration(event["seconds_left"])]
		"result":
			_show_score(event["values"])


func _show_score(score: Dictionary) -> void:
	var each: Array = score.get("behaviors", {"": score}).values()
	var shares := each.map(func(x: Dictionary) -> String: return Wording.share(x.success_rate))
	var rewards := each.map(func(x: Dictionary) -> String: return Wording.amount(x.mean_reward))
	_success.text = "Success " + " / ".join(shares)
	_reward.text = "Reward " + " / ".join(rewards)


func _draw_measure(measure: String) -> void:
	_curve.measure = measure
	_success.set_pressed_no_signal(measure == "success_rate")
	_reward.set_pressed_no_signal(measure == "mean_reward")


func _clear() -> void:
	_curve.clear()
	_show_score({"success_rate": null, "mean_reward": null})
	_speed.text = ""
	show_idle()
