# Turn on with `.venv/bin/pre-commit install`. CI runs the same command; run.py lists its checks.
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, gdlint, gdformat, mypy, lint-imports
        entry: ./run.py lint
        language: system
        pass_filenames: false
        files: \.(py|gd|toml)$
