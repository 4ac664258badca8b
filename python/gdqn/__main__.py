"""`python -m gdqn` is the same as `gdqn`."""

from gdqn.cli.app import main

main()
