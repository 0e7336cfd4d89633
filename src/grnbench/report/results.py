"""A finished study's tables and archives, read when first asked for."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from grnbench.core.experiment import Experiment
from grnbench.core.merging import merged
from grnbench.core.network import Network
from grnbench.core.specs import name_in
from grnbench.evaluation.leaderboard import board_keys
from grnbench.evaluation.table1 import Reading
from grnbench.formats.archive import Archive
from grnbench.formats.tables import read_table
from grnbench.report.boards import Board, flags_of, in_turns, select
from grnbench.report.style import Style
from grnbench.report.words import distinct_labels, short_specs, value_text

Setting = dict[str, Any]
"""An entry of the manifest's `settings`: one experiment on one collection."""

_TEXT = ("variant", "other_method", "other_estimator")

NEUTRAL, CONTROL = "#4A5560", "#A3A3A3"
USUAL_ORDER = ("te", "mi", "aracne", "clr", "pearson", "granger", "spearman", "genie3")
"""These take the palette's colours in this order, and so keep them from study to study."""


class Results:
    """The folder `results/STUDY`, with the names and colours under which it is shown."""

    def __init__(self, folder: Path, style: Style, credits: dict[str, Any]) -> None:
        self.folder, self.style, self.credits = folder, style, credits
        self.manifest: dict[str, Any] = json.loads((folder / "study.json").read_bytes())
        self.settings: list[Setting] = self.manifest["settings"]
        self.swept: list[str] = self.manifest["swept"]
        self.pooled = [key for key in self.swept if key not in board_keys(self.swept)]
        self.reading = _reading(self.manifest["study"])
        self._tables: dict[str, pd.DataFrame] = {}

    def table(self, name: str) -> pd.DataFrame:
        """Read a table, or give an empty one. Swept values are text; `combination` is added."""
        if name not in self._tables:
            path = self.folder / f"{name}.tsv"
            table = read_table(path, text=_TEXT) if path.exists() else pd.DataFrame()
            for key in table.columns.intersection(self.swept):
                table[key] = table[key].map({v: value_text(v) for v in table[key].unique()})
            for side in ("", "other_"):
                if f"{side}method" in table:
                    table[f"{side}combination"] = _joined(table, side)
            self._tables[name] = table
        return self._tables[name]

    @cached_property
    def boards(self) -> list[Board]:
        """Every leaderboard, in the order of the study."""
        table, keys = self.table("leaderboard"), board_keys(self.swept)
        if table.empty:
            return []
        table = table.assign(colour=table["method"].map(self.colour), label=self.marked(table))
        return [
            Board(dict(zip(keys, map(str, values), strict=True)), rows)
            for values, rows in table.groupby(keys, sort=False)
        ]

    @property
    def main_boards(self) -> list[Board]:
        """The boards that figures show: with variants, those of the first."""
        first = [board.keys.get("variant") for board in self.boards[:1]]
        return [board for board in self.boards if board.keys.get("variant") in first]

    @property
    def design_boards(self) -> list[Board]:
        """The main boards of the first scoring rule: one for each design."""
        return [b for b in self.main_boards if b.keys["scoring"] == self.boards[0].keys["scoring"]]

    def in_variant(self, text: str) -> str:
        """Add to words about Table 1 which variant it shows, if the study has any."""
        first = list(self.manifest["study"]["variants"])[:1]
        return text + "".join(f" This is the first variant, {name}." for name in first)

    def settings_of(self, board: Board) -> list[Setting]:
        """List the first setting of each collection on a board."""
        rows = select(self.table("summary"), board.keys).drop_duplicates("collection")
        labels = ["collection", *self.swept]
        wanted = {tuple(map(value_text, row)) for row in rows[labels].to_numpy()}
        return [s for s in self.settings if tuple(map(value_text, s["labels"].values())) in wanted]

    def networks(self, setting: Setting, most: int = 1) -> list[Network]:
        """Load the first true networks of a setting."""
        with Archive(self.folder / "networks" / f"{setting['source']}.npz") as archive:
            return [archive.network(n) for n in range(min(most, len(setting["networks"])))]

    def experiment(self, setting: Setting) -> Experiment:
        """Load the data of a setting's first network."""
        with Archive(self.folder / "simulation" / f"{setting['first_batch']}.npz") as archive:
            return archive.experiment(f"0.{setting['protocol_number']}")

    @cached_property
    def combinations(self) -> pd.DataFrame:
        """The method and estimator of each combination, in the order of the study."""
        table = pd.DataFrame(self.manifest["combinations"], columns=["method", "estimator"])
        return table.assign(combination=_joined(table))

    @cached_property
    def labels(self) -> dict[str, str]:
        """The short name of each combination."""
        every = self.combinations
        short = {key: every[key].map(short_specs(every[key])) for key in ("method", "estimator")}
        names = _joined(pd.DataFrame(short))
        return distinct_labels(dict(zip(every["combination"], names, strict=True)))

    def marked(self, rows: pd.DataFrame) -> list[str]:
        """Label rows of a leaderboard, with their footnote marks."""
        pairs = zip(rows["combination"], flags_of(rows), strict=True)
        return [f"{self.labels[name]} {marks}".strip() for name, marks in pairs]

    def colour(self, method: str) -> str:
        """Give a method's colour, which is the same with every estimator and parameter."""
        return self._colours.get(name_in(method), NEUTRAL)

    @cached_property
    def _colours(self) -> dict[str, str]:
        fixed = dict.fromkeys(self.manifest["controls"], CONTROL) | self.style.colours
        ranked = [*self._best_first(), *self.combinations["method"]]
        names = [name for name in dict.fromkeys(map(name_in, ranked)) if name not in fixed]
        free = [colour for colour in self.style.palette if colour not in fixed.values()]
        usual = dict(zip(USUAL_ORDER, self.style.palette, strict=False))
        chosen = {name: usual[name] for name in names[: len(free)] if usual.get(name) in free}
        others = [name for name in names if name not in chosen]
        spare = [colour for colour in free if colour not in chosen.values()]
        return dict(zip(others, spare, strict=False)) | chosen | fixed

    def _best_first(self) -> list[str]:
        """List the methods under the first scoring rule, taking the designs in turn."""
        table = self.table("leaderboard")
        if table.empty:
            return []
        keys = board_keys(self.swept)
        table = select(table, {key: table[key].iloc[0] for key in keys if key != "design"})
        table = table[table["beats_controls"] != "control"].drop_duplicates([*keys, "method"])
        return list(in_turns(table, keys)["method"])


def _reading(study: dict[str, Any]) -> Reading | None:
    """Give the reading behind `table1.tsv`: with variants, that of the first."""
    if not study["table1"]:
        return None
    first: dict[str, Any] = next(iter(study["variants"].values()), {})
    return Reading(**merged(study["table1"], first.get("table1") or {}))


def _joined(table: pd.DataFrame, side: str = "") -> "pd.Series[str]":
    method, estimator = (table[side + key].astype(str) for key in ("method", "estimator"))
    return method.where(estimator == "", method + "/" + estimator)
