extends Node
## A game whose picture says what its agent observes: a red square at that x, in a 400-pixel view.
## --lanes sets how many agents there are, --space=3d hides each in a viewport with no camera or
## light, --link=stock talks as Godot RL Agents does, and --quit-at closes it at that physics frame.

var _arguments = GdqnArguments.parse()


func _ready():
	for index in int(_arguments.get("lanes", 1)):
		if _arguments.get("space") == "3d":
			_add_hidden_lane()
		else:
			var lane = preload("res://lane.tscn").instantiate()
			lane.position = Vector2(130, 500) * index
			lane.visible = index != 1
			add_child(lane)
	if _arguments.get("space") == "3d":
		_add_camera_and_light()
	if _arguments.get("link") == "stock":
		add_child(load("res://json_link.gd").new())
	else:
		var link = GdqnTrainerLink.new()
		link.action_repeat = 3
		add_child(link)


func _physics_process(_delta):
	if Engine.get_physics_frames() == int(_arguments.get("quit-at", -1)):
		get_tree().quit()


func _add_hidden_lane():
	var viewport = SubViewport.new()
	viewport.own_world_3d = true
	viewport.disable_3d = true
	viewport.add_child(preload("res://lane_3d.tscn").instantiate())
	add_child(viewport)


func _add_camera_and_light():
	var camera = Camera3D.new()
	camera.set_orthogonal(100, 1, 200)
	camera.position = Vector3(200, 0, 100)
	add_child(camera)
	add_child(DirectionalLight3D.new())
