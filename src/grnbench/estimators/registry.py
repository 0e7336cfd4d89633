"""Look estimators up by name."""

from grnbench.core.plugins import Registry
from grnbench.core.specs import name_in
from grnbench.estimators.definition import Estimator

ESTIMATORS = Registry("estimator", Estimator)


def find_estimator(spec: str) -> Estimator:
    """Load and configure `name` or `name:key=value,key=value`."""
    name = name_in(spec)
    return ESTIMATORS.get(name).configured(name, spec)
