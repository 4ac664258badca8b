name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # Every check and test. .ci/run installs Debian's packages, which Ubuntu names differently.
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    container:
      image: python:3.14-bookworm
      options: --init --shm-size 1g
    steps:
      - uses: actions/checkout@v5
      - run: .ci/run

  # The other tests need Xvfb or a POSIX shell, so these systems run the commands instead.
  desktop:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: python run.py doctor
      - run: python run.py train smoke
      - run: python run.py eval --episodes 16
      - run: python run.py inspect --html build/agent.html --episodes 4
      - run: python run.py export-game --out "build/my game"
      - run: python run.py train smoke --env-path "build/my game" --bridge godot-rl
      - run: python run.py train smoke --project godot_project --scene examples/platformer/platformer.tscn
      - run: python run.py test tests/systems
