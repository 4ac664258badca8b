# meta-name: Agent
# meta-description: Rewards and endings for an agent with sensors and input actions
# meta-default: true
extends GdqnAIController


func reset() -> void:
	return_to_start()


## Connect the signal of your goal to this.
func win(_body: Node = null) -> void:
	add_reward(1.0, "goal")
	end_episode("won", true)


## Connect the signals of your hazards to this.
func lose(_body: Node = null) -> void:
	add_reward(-1.0, "hazard")
	end_episode("lost", false)
