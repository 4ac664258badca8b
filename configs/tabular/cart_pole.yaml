# The four numbers are the cart's position and speed, and the pole's angle and angular speed.
env: cart_pole
bins: [1, 3, 6, 12]
bounds: [[-2.4, 2.4], [-1.5, 1.5], [-0.21, 0.21], [-1.5, 1.5]]
episodes: 1_000
gamma: 0.99
alpha: 0.5
alpha_decay: 0.002
epsilon_end: 0.02
epsilon_decay: 0.002
curve: reward
window: 20
