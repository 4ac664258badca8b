"""Q-learning with tables, checked against exact answers. Start reading at `agents.py`."""
