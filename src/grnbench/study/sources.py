"""Where a study's experiments come from, and how they are batched into jobs."""

import math
from dataclasses import dataclass, field
from typing import Any

from grnbench.core.experiment import Experiment

PAIRS_PER_BATCH = 5_000_000
CASES_PER_BATCH = 250


@dataclass(eq=False)
class Source:
    """A set of networks: a collection at one point of its sweep, or a data set."""

    id: str
    name: str
    seed: int
    recipe: dict[str, Any]
    """How its networks are made: from a `collection`'s keys, or from `files`."""
    networks: list[str]
    genes: int
    protocols: list[dict[str, Any]] = field(default_factory=list)
    """The experiments made on each network; for a data set, its one `transform`."""
    readings: list[dict[str, Any]] | None = None
    """For a data set, how to read each network's experiment."""
    files: list[str] = field(default_factory=list)
    """The files that `readings` name."""
    notices: list[list[str]] = field(default_factory=list)
    """For each network that the user gave, what was noticed while its files were checked."""

    @property
    def has_truth(self) -> bool:
        """Whether its networks are known."""
        return bool(self.recipe)

    def batches(self) -> list["Batch"]:
        """Share the networks evenly among as few jobs as keep each job modest."""
        count = len(self.networks)
        room = min(PAIRS_PER_BATCH // self.genes**2, CASES_PER_BATCH) // len(self.protocols)
        size = math.ceil(count / math.ceil(count / max(1, room)))
        kind = "" if self.readings is None else "data"
        return [
            Batch(f"{self.id}.{kind}{number}", self, range(first, min(first + size, count)))
            for number, first in enumerate(range(0, count, size), start=1)
        ]


@dataclass(frozen=True)
class Batch:
    """The networks that one job works on."""

    id: str
    source: Source
    networks: range


def offered_by_design(design: str) -> set[str]:
    """Tell which needs of methods a simulated design meets."""
    special = {"time-series": "time-series", "steady-states": "samples"}
    return {"samples", special.get(design, "perturbations")}


def offered_by_data(experiment: Experiment) -> set[str]:
    """Tell which needs of methods an experiment meets."""
    met = {"samples": True, "time-series": experiment.runs, "perturbations": experiment.perturbs}
    return {need for need, is_met in met.items() if is_met}
