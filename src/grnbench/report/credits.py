"""What the report needs to know about the methods and estimators that a study runs."""

from collections.abc import Iterable, Sequence
from typing import Any

from grnbench.estimators.registry import find_estimator
from grnbench.methods.combination import Combination
from grnbench.methods.registry import find_method


def credits(combinations: Sequence[Combination], assayed: Iterable[str]) -> dict[str, Any]:
    """Look them up where they are loaded already, so that drawing need not import them."""
    methods = {each.method: find_method(each.method) for each in combinations}
    estimators = [*(each.estimator for each in combinations if each.estimator), *assayed]
    return {
        "methods": {spec: method.citation for spec, method in methods.items()},
        "estimators": {spec: find_estimator(spec).citation for spec in estimators},
        "directed": [spec for spec, method in methods.items() if method.directed],
    }
