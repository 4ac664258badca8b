"""The seeds that users may give. It imports nothing, so that `--help` can show the range."""

MAX_SEED = 2**31 - 1
