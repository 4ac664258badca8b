# The recipe of the official example's tutorial: godot-rl's SB3 example script with
# --timesteps=250_000 --n_parallel=4 --speedup=32. The script leaves torch its default threads,
# which is slower on two cores than the one thread here.
algorithm: sb3_ppo
policy: MultiInputPolicy
n_parallel: 4
speedup: 32
fixed_fps: null
total_timesteps: 250_000
arguments: {n_steps: 32, ent_coef: 0.0001}
