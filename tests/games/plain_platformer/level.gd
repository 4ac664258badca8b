extends Node2D
## A platformer with no learning in it, from which docs/own_game.md starts.


func _on_flag_body_entered(_body):
	print("You win")
	get_tree().reload_current_scene.call_deferred()


func _on_lava_body_entered(_body):
	print("You lose")
	get_tree().reload_current_scene.call_deferred()
