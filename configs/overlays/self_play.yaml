# With self_play: true.
net_arch: [256, 256]
