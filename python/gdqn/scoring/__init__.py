"""How episodes become a score, and when a score ends a run. It needs no learner."""
