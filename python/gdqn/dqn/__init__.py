"""Deep Q-learning: the learner, its replay, evaluation, run folders and model files."""
