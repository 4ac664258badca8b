"""How run.py sets up .venv. Nothing is installed yet, so this uses only the standard library."""
