"""`python -m grnbench` is the `grnbench` command."""

from grnbench.cli import main

main(prog_name="grnbench")
