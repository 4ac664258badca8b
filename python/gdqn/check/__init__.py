"""Finding what is wrong with a game, from play that is stored in a replay buffer."""
