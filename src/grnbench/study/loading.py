"""Read a study file, with whatever it extends."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, MappingNode, SafeConstructor, ScalarNode, SequenceNode, YAMLError
from ruamel.yaml.error import MarkedYAMLError

from grnbench.core.errors import InputError
from grnbench.core.merging import merged
from grnbench.study.checking import at
from grnbench.study.locations import find_study

_TEXT_KEYS = {"title", "folder", "extends", "file", "expression", "truth", "regulators"}
_KEPT_TAGS = ("tag:yaml.org,2002:null", "tag:yaml.org,2002:merge")


class _NamesAsTyped(SafeConstructor):
    """Keeps keys, titles, paths and genes as text, so that `007` and `2310009E13` stay names."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        for key, value in node.value if isinstance(node, MappingNode) else ():
            values = value.value if isinstance(value, SequenceNode) else [value]
            for name in [key, *values] if str(key.value) in _TEXT_KEYS else [key]:
                if isinstance(name, ScalarNode) and name.tag not in _KEPT_TAGS:
                    name.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)


def read_study(path: Path, descendants: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Give the keys of a study, unchecked, with `folder` made absolute."""
    if path in descendants:
        raise InputError(f"{path.name} extends itself")
    raw = _parsed(path)
    if not isinstance(raw, dict):
        raise InputError("expected keys such as `collections:` and `methods:`")
    base: dict[str, Any] = {"folder": str(path.parent)}
    if raw.get("extends"):
        with at("extends"):
            parent = find_study(str(raw["extends"]), path.parent)
            base = read_study(parent, (*descendants, path))
        if not _names_files(base):
            base["folder"] = str(path.parent)
    if raw.get("folder"):
        raw["folder"] = str(path.parent / Path(str(raw["folder"])).expanduser())
    return merged(base, raw)


def _names_files(raw: Mapping[str, Any]) -> bool:
    collections = raw.get("collections", {}).values()
    return bool(raw.get("datasets")) or any("file" in entry for entry in collections)


def _parsed(path: Path) -> Any:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _NamesAsTyped
    try:
        return yaml.load(path)
    except MarkedYAMLError as error:
        problem = str(error.problem)
        if r"'\t'" in problem:
            problem = "YAML allows no tab here; use spaces"
        elif problem.startswith("but "):
            problem = f"{error.context}, {problem}"
        raise InputError(f"line {error.problem_mark.line + 1}: {problem}") from None
    except YAMLError as error:
        raise InputError(f"not YAML text: {str(error).splitlines()[0]}") from None
