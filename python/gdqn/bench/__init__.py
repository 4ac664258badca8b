"""gdqn and its peers, timed in turn as whole processes. See docs/benchmarks.md."""
