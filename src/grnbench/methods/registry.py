"""Look methods up by name."""

from pathlib import Path

from grnbench.core.plugins import Registry
from grnbench.core.specs import name_in
from grnbench.methods.definition import Method


def _read_rule(path: Path) -> Method:
    from grnbench.methods.rules import read_rule

    return read_rule(path)


METHODS = Registry("method", Method, readers={".smk": _read_rule})

CONTROLS = ("random", "source-variance", "target-variance")


def find_method(spec: str) -> Method:
    """Load and configure `name` or `name:key=value,key=value`."""
    name = name_in(spec)
    return METHODS.get(name).configured(name, spec)
