"""Lay one study's keys over another's."""

from collections.abc import Mapping
from typing import Any


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Lay changes over a mapping, key by key at every depth. An empty value removes its key."""
    result = dict(base)
    for key, value in changes.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict):
            inherited = result.get(key)
            both = isinstance(inherited, dict)
            result[key] = merged(result[key], value) if both else _without_empties(key, value)
        else:
            result[key] = value
    return result


def _without_empties(key: str, value: dict[str, Any]) -> dict[str, Any]:
    """A variant keeps its empty values, which remove keys when it is laid over the study."""
    return value if key == "variants" else merged({}, value)
