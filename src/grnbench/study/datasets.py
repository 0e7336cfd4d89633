"""Find the files of a data set."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grnbench.core.errors import InputError
from grnbench.study.fingerprints import of_files
from grnbench.study.settings import Dataset

PLACEHOLDER = "{network}"


@dataclass(frozen=True)
class Located:
    """One network's files."""

    name: str
    reading: dict[str, Any]
    """The arguments of `read_experiment`."""
    truth: str | None

    @property
    def files(self) -> list[str]:
        """The files that the experiment is read from."""
        others = (self.reading["pseudotime"], self.reading["regulators"])
        return [*self.reading["source"], *(path for path in others if isinstance(path, str))]


def locate(dataset: Dataset, folder: Path) -> list[Located]:
    """List the networks of a data set: one, or one for each match of `{network}`."""
    return [_located(dataset, folder, name) for name in _networks(dataset.expression[0], folder)]


def is_absent(dataset: Dataset, folder: Path) -> bool:
    """Tell whether nothing matches a data set's first table."""
    return not _glob(dataset.expression[0].replace(PLACEHOLDER, "*"), folder)


def find_file(pattern: str, folder: Path) -> str:
    """Find the one file that a path or a pattern means."""
    first, *others = _matches(pattern, folder)
    if others:
        raise InputError(f"{pattern} matches both {first} and {others[0]}")
    return str(first)


def _located(dataset: Dataset, folder: Path, name: str) -> Located:
    def one(pattern: Any) -> Any:
        if not isinstance(pattern, str):
            return pattern
        return find_file(pattern.replace(PLACEHOLDER, name), folder)

    tables = [_matches(each.replace(PLACEHOLDER, name), folder) for each in dataset.expression]
    reading = {
        "source": [str(path) for found in tables for path in found],
        "genes_in": dataset.genes_in,
        "pseudotime": one(dataset.pseudotime),
        "regulators": one(dataset.regulators),
    }
    return Located(name, reading, one(dataset.truth))


def _networks(pattern: str, folder: Path) -> list[str]:
    if PLACEHOLDER not in pattern:
        return ["1"]
    tail = re.escape(pattern.rpartition("**/")[2].removeprefix("~").rpartition("./")[2])
    shape = tail.replace(r"\*", "[^/]*").replace(re.escape(PLACEHOLDER), "([^/]+)")
    paths = _matches(pattern.replace(PLACEHOLDER, "*"), folder)
    names = {found[1] for path in paths if (found := re.search(f"{shape}$", path.as_posix()))}
    return sorted(names, key=lambda name: (len(name), name))


def _matches(pattern: str, folder: Path) -> list[Path]:
    """List the files that match. Copies of one file in several subfolders count once."""
    found = _glob(pattern, folder)
    if not found:
        raise InputError(f"there is no file {pattern} in {folder}")
    return list({(path.name, of_files([path])): path for path in found}.values())


def _glob(pattern: str, folder: Path) -> list[Path]:
    path = folder / Path(pattern).expanduser()
    if path.is_file():
        return [path]
    start = folder if path.is_relative_to(folder) else Path(path.anchor)
    return sorted(file for file in start.glob(str(path.relative_to(start))) if file.is_file())
