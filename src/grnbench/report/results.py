"""A finished study's tables and archives, read when first asked for."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from grnbench.evaluation.leaderboard import board_keys
from grnbench.evaluation.table1 import Reading
from grnbench.formats.tables import read_table


class Results:
    """The folder `results/STUDY`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest: dict[str, Any] = json.loads((folder / "study.json").read_bytes())
        self.board_keys = board_keys(self.manifest["swept"])
        reading = self.manifest["study"]["table1"]
        self.reading = Reading(**reading) if reading else None
        self._tables: dict[str, pd.DataFrame] = {}

    def table(self, name: str) -> pd.DataFrame:
        """Read a table."""
        if name not in self._tables:
            self._tables[name] = read_table(self.folder / f"{name}.tsv")
        return self._tables[name]
