"""Digests of code and data. They go into job parameters, so an edit reruns what depends on it."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from grnbench.core.plugins import PACKAGE
from grnbench.core.specs import name_in
from grnbench.estimators.registry import ESTIMATORS
from grnbench.methods.combination import Combination
from grnbench.methods.registry import METHODS

_IMPORT = re.compile(
    r"^\s*(?:from|import) grnbench\.([\w.]+)(?: import (\(.*?\)|[^\n]*))?", re.M | re.S
)


def of_files(paths: Iterable[Path | str]) -> str:
    """Digest the contents of some files."""
    return hashlib.sha256(b"".join(sorted(_digest(Path(path)) for path in paths))).hexdigest()[:16]


def of_modules(*names: str) -> str:
    """Digest some of our modules, such as `jobs.inference`, and all of ours that they import."""
    return _of_closure(*(_module_file(name) for name in names))


def of_estimator(spec: str) -> str:
    """Digest the code of an estimator."""
    return _of_closure(ESTIMATORS.source(name_in(spec)))


def of_combination(combination: Combination) -> str:
    """Digest the code of a method and its estimator."""
    method = _of_closure(METHODS.source(name_in(combination.method)))
    return method + (of_estimator(combination.estimator) if combination.estimator else "")


@cache
def _of_closure(*roots: Path) -> str:
    found, pending = set(), list(roots)
    while pending:
        if (path := pending.pop()) not in found:
            found.add(path)
            pending += _used_by(path)
    return of_files(found)


@cache
def _used_by(path: Path) -> list[Path]:
    """List our modules that a file imports, and the files beside it that it names."""
    text = path.read_text(encoding="utf-8", errors="replace")
    modules = []
    for module, names in _IMPORT.findall(text):
        modules += [module, *(f"{module}.{name}" for name in re.findall(r"\w+", names))]
    used = [file for module in modules if (file := _module_file(module)).is_file()]
    if path.is_relative_to(PACKAGE):
        return used + [file for file in path.parent.glob("templates/*") if file.is_file()]
    words = set(re.findall(r"[\w-]+", text))
    beside = [file for file in path.parent.iterdir() if file.is_file()]
    helpers = [file for file in beside if file.name[0] == "_" and file.stem in words]
    return used + helpers + [file for file in beside if file.name in text]


def _module_file(name: str) -> Path:
    return PACKAGE.joinpath(*name.split(".")).with_suffix(".py")


@cache
def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
