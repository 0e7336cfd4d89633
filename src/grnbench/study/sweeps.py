"""A list in place of a value is a sweep."""

import itertools
import math
from collections.abc import Mapping
from typing import Any

from grnbench.core.errors import InputError

MOST_POINTS = 10_000


def swept_keys(raw: Mapping[str, Any]) -> list[str]:
    """List the keys that are swept."""
    return [key for key, value in raw.items() if isinstance(value, list)]


def points(raw: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Give the mapping once for each combination of its swept values."""
    axes = {key: raw[key] for key in swept_keys(raw)}
    for key, values in axes.items():
        if not values or any(values.count(value) > 1 for value in values):
            raise InputError(f"{key} must list each of its values once")
    if (count := math.prod(map(len, axes.values()))) > MOST_POINTS:
        raise InputError(f"a sweep of {count:,} points is past the limit of {MOST_POINTS:,}")
    grid = itertools.product(*axes.values())
    return [{**raw, **dict(zip(axes, values, strict=True))} for values in grid]
