extends Node
## An autoload with no state.

const GOAL_REWARD := 1.0
