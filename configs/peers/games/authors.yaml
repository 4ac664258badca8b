# The scores of the policies that ship with godot_rl_agents_examples, each from one run of its ONNX
# file. Those of JumperHard and BallChase look out of date, and are left out.
3DCarParking: 389
3DLander: 163
CrossTheRoad: 159
DefendTheGoal: -2.4
DownFall: 1240
FlyBy: 4183
ItemSortingCart: 467
MultiLevelRobot: 279
RobotFPS: 24
ScoreTheGoal: 138
SimpleReachGoal: 107
