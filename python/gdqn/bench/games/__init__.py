"""`gdqn bench games`: one config for each contender, on a folder of other people's games."""
