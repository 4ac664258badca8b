# Laid over outside_game.yaml for a game with a camera, whose CNN needs smaller steps.
learning_rate: 1e-3
final_learning_rate: 5e-5
batch_size: 128
