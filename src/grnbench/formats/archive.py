"""What one job hands to the next: networks, experiments or scores, in a NumPy `.npz` file.

An archive holds numbered entries. Field `values` of entry `3` is the array `3/values`, and none
needs pickle to load. A matrix that repeats itself is stored once; see `_folded`.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from os import PathLike
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.lib.format import read_array, write_array
from numpy.typing import NDArray

from grnbench.core.atomic import replacing
from grnbench.core.experiment import Experiment
from grnbench.core.network import Network
from grnbench.core.scores import Scores

Path = str | PathLike[str]


class ArchiveWriter:
    """Adds entries one at a time, so that only one is ever in memory."""

    def __init__(self, file: ZipFile) -> None:
        self._file = file

    def add(self, key: object, item: Network | Experiment | Scores | None, **notes: Any) -> None:
        """Store an item, if there is one, and notes about it."""
        for field in fields(item) if item else ():
            value = getattr(item, field.name)
            if isinstance(value, np.ndarray):
                form, array = _folded(value) if isinstance(item, Scores) else ("", value)
                with self._file.open(f"{key}/{field.name}{form}.npy", "w", force_zip64=True) as out:
                    write_array(out, array.astype(np.str_) if array.dtype == object else array)
            else:
                notes.setdefault("fields", {})[field.name] = value
        self._file.writestr(f"{key}/notes.json", json.dumps(notes))


@contextmanager
def writing(path: Path) -> Iterator[ArchiveWriter]:
    """Write an archive, which appears only when it is whole."""
    with replacing(path) as scratch, ZipFile(scratch, "w") as file:
        yield ArchiveWriter(file)


class Archive(ZipFile):
    """Reads entries on demand."""

    def notes(self, key: object) -> dict[str, Any]:
        """Give the notes stored with an entry."""
        return json.loads(self.read(f"{key}/notes.json"))

    def network(self, key: object) -> Network:
        """Load an entry that is a network."""
        return Network(**self._fields(key))

    def experiment(self, key: object) -> Experiment:
        """Load an entry that is an experiment."""
        return Experiment(**self._fields(key))

    def scores(self, key: object) -> Scores:
        """Load an entry that is a method's scores."""
        return Scores(**self._fields(key))

    def _fields(self, key: object) -> Mapping[str, Any]:
        plain = self.notes(key).get("fields", {})
        found = {name: tuple(v) if isinstance(v, list) else v for name, v in plain.items()}
        for member in self.namelist():
            if member.startswith(f"{key}/") and member.endswith(".npy"):
                name, _, form = member.removesuffix(".npy").rpartition("/")[2].partition(".")
                with self.open(member) as stored:
                    found[name] = _unfolded(form, read_array(stored))
        return found


def _folded(matrix: NDArray[Any]) -> tuple[str, NDArray[Any]]:
    """Keep only the upper triangle of a symmetric matrix, and one bit for each truth value."""
    if matrix.dtype == np.bool_:
        return ".bits", np.packbits(matrix, axis=1)
    if np.array_equal(matrix[:1], matrix[:, :1].T) and np.array_equal(matrix, matrix.T):
        return ".upper", matrix[_upper(len(matrix))]
    return "", matrix


def _unfolded(form: str, array: NDArray[Any]) -> NDArray[Any]:
    if form == "bits":
        return np.unpackbits(array, axis=1, count=len(array)).view(np.bool_)
    if form == "upper":
        size = int(np.sqrt(2 * len(array)))
        matrix = np.empty((size, size), dtype=array.dtype)
        matrix[_upper(size)] = matrix.T[_upper(size)] = array
        return matrix
    return array


def _upper(size: int) -> NDArray[np.bool_]:
    return np.tri(size, dtype=np.bool_).T
