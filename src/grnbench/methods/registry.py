"""Look methods up by name."""

from grnbench.core.plugins import Registry
from grnbench.core.specs import name_in
from grnbench.methods.definition import Method

METHODS = Registry("method", Method)

CONTROLS = ("random", "source-variance", "target-variance")


def find_method(spec: str) -> Method:
    """Load and configure `name` or `name:key=value,key=value`."""
    name = name_in(spec)
    return METHODS.get(name).configured(name, spec)
