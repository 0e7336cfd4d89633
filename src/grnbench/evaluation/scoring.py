"""Scoring rules: how a matrix of scores is matched to the true edges."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from grnbench.core.arrays import Floats, Mask
from grnbench.core.errors import unknown
from grnbench.core.specs import name_in, parameters_of, settings_in

RULES = {
    "directed": "ordered pairs against the directed truth",
    "undirected": "unordered pairs, each by its stronger direction, against the undirected truth",
    "net": "unordered pairs, each by the absolute difference of its two directions, "
    "against the undirected truth",
}


@dataclass(frozen=True)
class Matched:
    """Genes × genes matrices: the scores, the truth, and the pairs that count."""

    values: Floats
    true: Mask
    counted: Mask
    unordered: bool


@dataclass(frozen=True)
class Scoring:
    """One of `RULES`, written `name` or `name:key=value`. Self-pairs never count."""

    name: str
    negative: Literal["keep", "zero", "absolute"] = "keep"
    """What becomes of a negative score."""

    @classmethod
    def of(cls, spec: str) -> "Scoring":
        """Read a rule as users write it."""
        name = name_in(spec).lower()
        if name not in RULES:
            raise unknown("scoring rule", name, RULES)
        return cls(name, **settings_in(spec, parameters_of(cls)))

    @property
    def directed(self) -> bool:
        """Whether the two directions of a pair count apart."""
        return self.name == "directed"

    def match(self, values: Floats, true: Mask, sources: Mask) -> Matched:
        """Apply the rule. `sources` marks the genes that may regulate."""
        if self.negative != "keep":
            values = np.maximum(values, 0) if self.negative == "zero" else np.abs(values)
        allowed = sources[:, None] & ~np.eye(len(values), dtype=np.bool_)
        if self.directed:
            return Matched(values, true & allowed, allowed, unordered=False)
        if not sources.all():
            values, true = np.where(allowed, values, np.nan), true & allowed
        joined = np.abs(values - values.T) if self.name == "net" else np.fmax(values, values.T)
        return Matched(joined, true | true.T, np.triu(allowed | allowed.T), unordered=True)
